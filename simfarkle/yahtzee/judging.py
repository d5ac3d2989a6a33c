"""The luck of each roll and the loss of each move in a refereed game, by points or by wins."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.report.digits import FINEST
from simfarkle.core.report.phrases import counted
from simfarkle.core.review.ledger import POINTS, WIN_LIMITS, WINS, JudgedGame, JudgedTurn, Step
from simfarkle.yahtzee.model.keeps import ROLL_NUMBER, Faces
from simfarkle.yahtzee.model.referee import CheckedTurn, Referee
from simfarkle.yahtzee.model.sheets import Sheet
from simfarkle.yahtzee.model.tables import row_of
from simfarkle.yahtzee.ranking import Positions, move_names, move_values
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.points import best_values, fill_worths, optimum
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words

_LIMITS_IN_TURNS = (0.15, 0.3, 0.55)
"""The least loss for each mark, as a share of the best mean turn."""
Move = Faces | str
"""A keep, or a box."""


def judge_by_points(game: Referee) -> JudgedGame:
    """A player's value is their score, and what best play expects of the boxes still open."""
    rules, (cards, uppers, scores) = game.rules, np.moveaxis(np.array(game.tables), 2, 0)
    values = scores + best_values(rules)[row_of(game.game, cards, uppers)]
    movers = np.arange(len(game.turns)), np.arange(len(game.turns)) % scores.shape[1]
    worths = scores[movers] + fill_worths(rules, cards[movers], uppers[movers])
    turns = _turns(game, values, worths, [0.0] * len(game.turns))
    return JudgedGame(
        POINTS, turns, values, scores[-1].tolist(), _winners(game), point_limits(rules)
    )


def point_limits(rules: Rules) -> list[float]:
    mean = optimum(rules) / len(rules.boxes)
    return [float(f"{share * mean:.1g}") for share in _LIMITS_IN_TURNS]


def judge_by_wins(game: Referee) -> JudgedGame:
    from simfarkle.yahtzee.solver.wins.chances import standard_error, table_chances

    values, errors, winners = [], [], _winners(game)
    worths = np.zeros((len(game.game.fill_box), len(game.tables)))
    for number, table in enumerate(game.tables[: len(game.turns) + (not game.over)]):
        seat = number % len(table)
        method, worths[:, number], wins = table_chances(game.rules, table[seat:] + table[:seat])
        values.append(np.roll(wins, seat))
        errors.append(standard_error(method, wins[0]))
    scores = [standing.score for standing in game.tables[-1]]
    if winners:
        values.append(np.isin(range(len(scores)), winners) / len(winners))
    turns = _turns(game, np.array(values), worths, errors)
    return JudgedGame(WINS, turns, np.array(values), scores, winners, WIN_LIMITS, max(errors))


def _winners(game: Referee) -> list[int]:
    scores = [standing.score for standing in game.tables[-1]]
    return [seat for seat, score in enumerate(scores) if game.over and score == max(scores)]


@functools.lru_cache(maxsize=16)
def _moves(rules: Rules) -> tuple[list[Move], dict[Move, int]]:
    """In the order of `move_values`, and each one's place."""
    moves: list[Move] = [box or keep or () for _, keep, box in move_names(rules)]
    return moves, {move: place for place, move in enumerate(moves)}


def _turns(
    game: Referee, values: Floats, worths: Floats, errors: Sequence[float]
) -> list[JudgedTurn]:
    """`worths[fill, turn]` is the mover's value once that turn has ended so."""
    rules, players = game.rules, values.shape[1]
    movers = [table[number % players] for number, table in enumerate(game.tables)]
    rolled = [
        (number, mover.card, mover.upper, ROLL_NUMBER[roll], rules.rolls - place, 0)
        for number, (turn, mover) in enumerate(zip(game.turns, movers, strict=False))
        for place, roll in enumerate(turn.rolls, 1)
    ]
    owners, *columns = np.array(rolled, int).reshape(-1, 6).T
    options, turns = iter(move_values(game.game, Positions(*columns), worths[:, owners])), []
    for number, turn in enumerate(game.turns):
        sheet, before = Sheet(rules, movers[number].card), values[number, number % players]
        steps = list(_steps(sheet, turn, float(before), options))
        turns.append(JudgedTurn(steps, bool(steps), errors[number]))
    return turns


def _steps(
    sheet: Sheet, turn: CheckedTurn, before: float, options: Iterator[Floats]
) -> Iterator[Step]:
    """`options` gives every move's value, for one roll after another."""
    (moves, places), left = _moves(sheet.rules), sheet.rules.rolls
    made: list[Move] = [*turn.keeps, turn.box]
    for roll, move, worth in zip(turn.rolls, made, options, strict=False):
        best, left = int(np.nanargmax(worth)), left - 1
        top, chosen = float(worth[best]), float(worth[places[move]])
        rerolls = counted(left, "roll") if left else "no rolls"
        yield Step(
            roll=roll,
            situation=f"with {dice_text(roll)} and {rerolls} left",
            move=_in_words(sheet, roll, move),
            best=_in_words(sheet, roll, moves[best] if top - chosen >= FINEST else move),
            luck=top - before,
            loss=top - chosen,
            has_choice=bool(left or np.isfinite(worth).sum() > 1),
        )
        before = chosen


def _in_words(sheet: Sheet, roll: Faces, move: Move) -> str:
    if isinstance(move, str):
        return fill_in_words(move, sheet.options(ROLL_NUMBER[roll])[move])
    return keep_in_words(move)
