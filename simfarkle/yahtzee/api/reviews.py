"""Games that people played: the luck of each roll and the loss of each move."""

import contextlib
import functools
from collections.abc import Iterator, Sequence

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.inputs.patterns import Faces
from simfarkle.core.records.ledger import POINTS, WIN_LIMITS, WINS, JudgedGame, JudgedTurn, Step
from simfarkle.core.records.reading import Transcript
from simfarkle.core.records.reviewing import Records, review_records
from simfarkle.core.report.phrases import FINEST, counted
from simfarkle.core.report.results import Result
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.endgames import TooLargeError
from simfarkle.yahtzee.model.state import Sheet
from simfarkle.yahtzee.model.tables import row_of
from simfarkle.yahtzee.ranking import Positions, move_names, move_values
from simfarkle.yahtzee.records import CheckedTurn, Referee
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.points import best_values, fill_worths, optimum
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words

_LIMITS_IN_TURNS = (0.15, 0.3, 0.55)
"""The least loss for each mark, as a share of the best mean turn."""
_WIN_ROUNDS = 3
"""In so many last rounds, a move that gives up points to play for the win is no mistake."""
Move = Faces | str
"""A keep, or a box."""


def judge_by_points(game: Referee) -> JudgedGame:
    """A player's value is their score, and what best play expects of the boxes still open."""
    rules, (cards, uppers, scores) = game.rules, np.moveaxis(np.array(game.tables), 2, 0)
    values = scores + best_values(rules)[row_of(game.game, cards, uppers)]
    movers = np.arange(len(game.turns)), np.arange(len(game.turns)) % scores.shape[1]
    worths = scores[movers] + fill_worths(rules, cards[movers], uppers[movers])
    options = _options(game, range(len(game.turns)), worths)
    turns = _turns(game, values, options, [0.0] * len(game.turns))
    players = scores.shape[1]
    for number in range(max(len(rules.boxes) - _WIN_ROUNDS, 0) * players, len(turns)):
        if players > 1 and any(step.loss > FINEST for step in turns[number].steps):
            with contextlib.suppress(TooLargeError):
                turns[number] = _excused(game, number, turns[number], options[number])
    return JudgedGame(
        POINTS, turns, values, scores[-1].tolist(), _winners(game), point_limits(rules)
    )


def _excused(game: Referee, number: int, turn: JudgedTurn, points: Floats) -> JudgedTurn:
    """With the moves flagged that are right for the win, and beat the best for points at it."""
    _, worths, error = _chances(game, number)
    (chances,), steps = _options(game, [number], worths[:, None]), []
    made, places = _made(game.turns[number]), _moves(game.rules)[1]
    for step, move, for_points, wins in zip(turn.steps, made, points, chances, strict=True):
        chosen = wins[places[move]]
        gains = chosen > wins[np.nanargmax(for_points)] + FINEST
        is_right = chosen >= np.nanmax(wins) - max(error, FINEST)
        steps.append(step._replace(for_the_win=bool(gains and is_right)))
    return turn._replace(steps=steps)


def _chances(game: Referee, number: int) -> tuple[Floats, Floats, float]:
    """Everybody's before a turn, by seat; the mover's after each fill; and their error."""
    from simfarkle.yahtzee.value.chances import standard_error, table_chances

    table = game.tables[number]
    seat = number % len(table)
    method, worths, wins = table_chances(game.rules, table[seat:] + table[:seat])
    return np.roll(wins, seat), worths, standard_error(method, wins[0])


def point_limits(rules: Rules) -> list[float]:
    mean = optimum(rules) / len(rules.boxes)
    return [float(f"{share * mean:.1g}") for share in _LIMITS_IN_TURNS]


def judge_by_wins(game: Referee) -> JudgedGame:
    solved = [_chances(game, number) for number in range(len(game.turns) + (not game.over))]
    values, worths, errors = map(list, zip(*solved, strict=True))
    options, winners = _options(game, range(len(game.turns)), np.transpose(worths)), _winners(game)
    scores = [standing.score for standing in game.tables[-1]]
    if winners:
        values.append(np.isin(range(len(scores)), winners) / len(winners))
    turns = _turns(game, np.array(values), options, errors)
    return JudgedGame(WINS, turns, np.array(values), scores, winners, WIN_LIMITS, max(errors))


def _winners(game: Referee) -> list[int]:
    scores = [standing.score for standing in game.tables[-1]]
    return [seat for seat, score in enumerate(scores) if game.over and score == max(scores)]


@functools.lru_cache(maxsize=16)
def _moves(rules: Rules) -> tuple[list[Move], dict[Move, int]]:
    """In the order of `move_values`, and each one's place."""
    moves: list[Move] = [box or keep or () for _, keep, box in move_names(rules)]
    return moves, {move: place for place, move in enumerate(moves)}


def _made(turn: CheckedTurn) -> list[Move]:
    return [*turn.keeps, turn.box] if turn.rolls else []


def _rolls_left(rules: Rules, turn: CheckedTurn) -> Sequence[int]:
    """After each noted roll."""
    first = 0 if turn.from_the_start is False else rules.rolls - 1
    return range(first, first - len(turn.rolls), -1)


def _options(game: Referee, numbers: Sequence[int], worths: Floats) -> list[Floats]:
    """For each of these turns, `[roll, move]`: its value, given the turn's `worths[fill, :]`."""
    by_faces = dice_sets(game.rules.dice).roll_number
    rolled, turns = [], [game.turns[number] for number in numbers]
    for place, (number, turn) in enumerate(zip(numbers, turns, strict=True)):
        card, upper, _ = game.tables[number][number % len(game.tables[0])]
        for roll, left in zip(turn.rolls, _rolls_left(game.rules, turn), strict=True):
            rolled.append((place, card, upper, by_faces[roll], left, 0))
    owners, *columns = np.array(rolled, int).reshape(-1, 6).T
    values = move_values(game.game, Positions(*columns), worths[:, owners])
    return [values[owners == place] for place in range(len(turns))]


def _turns(
    game: Referee, values: Floats, options: Sequence[Floats], errors: Sequence[float]
) -> list[JudgedTurn]:
    turns = []
    for number, turn in enumerate(game.turns):
        seat, noted = number % values.shape[1], turn.from_the_start is not False
        sheet = Sheet(game.rules, game.tables[number][seat].card)
        before = float(values[number, seat]) if noted else None
        steps = list(_steps(sheet, turn, before, options[number]))
        turns.append(JudgedTurn(steps, noted and bool(steps), errors[number], not noted))
    return turns


def _steps(
    sheet: Sheet, turn: CheckedTurn, before: float | None, options: Floats
) -> Iterator[Step]:
    """Where the value `before` a roll is not known, neither is its luck."""
    (moves, places), lefts = _moves(sheet.rules), _rolls_left(sheet.rules, turn)
    for roll, left, move, worth in zip(turn.rolls, lefts, _made(turn), options, strict=True):
        best = int(np.nanargmax(worth))
        top, chosen = float(worth[best]), float(worth[places[move]])
        rerolls = counted(left, "roll") if left else "no rolls"
        yield Step(
            roll=roll,
            situation=f"with {dice_text(roll)} and {rerolls} left",
            move=_in_words(sheet, roll, left, move),
            best=_in_words(sheet, roll, left, moves[best] if top - chosen >= FINEST else move),
            luck=0.0 if before is None else top - before,
            loss=top - chosen,
            has_choice=bool(left or np.isfinite(worth).sum() > 1),
        )
        before = chosen


def _in_words(sheet: Sheet, roll: Faces, rolls_left: int, move: Move) -> str:
    if isinstance(move, str):
        hand = sheet.scored(dice_sets(len(roll)).roll_number[roll], rolls_left)
        return fill_in_words(move, sheet.options(hand)[move])
    return keep_in_words(move, len(roll))


def review(records: Records, rules: RulesLike = None, *, by: str | None = None) -> Result:
    """Luck and skill in the game of one record; or, given several, a table of the season.

    `by` is "points", the default, or "wins". `rules` are for records that name none.
    """
    return review_records(Rules, records, rules, by, POINTS, _new_referee, _judge)


def _new_referee(record: Transcript[Rules]) -> Referee:
    return Referee(record.rules, len(record.players), typed=not record.is_ours)


def _judge(game: Referee, aim: str) -> JudgedGame:
    sheets = game.find_sheets()
    judged = judge_by_wins(game) if aim == WINS else judge_by_points(game)
    return judged._replace(sheets=sheets)
