"""One game, told roll by roll from its record, with its scorecard."""

from simfarkle.core.games.contests import shuffles
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, check_output, guards_inputs
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.records.reading import write_record
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import resolve_seed
from simfarkle.core.run.seating import Seating
from simfarkle.yahtzee.boxes import UPPER
from simfarkle.yahtzee.engine.simulate import record_game
from simfarkle.yahtzee.model.tables import game_tables
from simfarkle.yahtzee.policies.built_in import PoliciesLike, many_policies, seat_players
from simfarkle.yahtzee.records import PlayedTurn, turn_text
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.wording import box_heading, fill_in_words, keep_in_words


@guards_inputs()
def replay(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    seed: Count | None = None,
    game: Count = 1,
    shuffle: bool | None = None,
    record: PathLike | None = None,
) -> Result:
    """Game number `game` of the tournament with this seed. By default, `optimal` plays alone.

    `record` is a file to save it in, for `review`.
    """
    path = None if record is None else check_output(record)
    rules, seed = Rules.load(rules), resolve_seed(seed)
    trial = parse_count(game, "game", 1, limits.TRIALS) - 1
    field, names = many_policies(policies, ["optimal"])
    if len(field) > limits.DICE_PLAYERS:
        raise SimfarkleError(f"A game seats 1 to {limits.DICE_PLAYERS} policies, not {len(field)}.")
    seating = Seating(len(field), len(field), shuffles(shuffle, len(field)))
    players = seat_players(field, rules, together=len(field) > 1)
    turns, order = record_game(players, seating, seed, trial)
    if path:
        played = (turns[seat][number] for number in range(len(rules.boxes)) for seat in order)
        write_record(path, rules, [names[seat] for seat in order], map(turn_text, played))
    scores = [own[-1].score for own in turns]
    winners = [name for name, score in zip(names, scores, strict=True) if score == max(scores)]
    ending = "scores" if len(field) == 1 else "wins with" if len(winners) == 1 else "tie with"
    cards = [_scorecard(rules, own) for own in turns]
    return Result(
        rules=rules,
        title=f"Game {trial + 1:,} (seed {seed})",
        rows=[
            _told(number + 1, names[seat], turns[seat][number])
            for number in range(len(rules.boxes))
            for seat in order
        ],
        columns=[
            Column("round"),
            *([Column("policy")] if len(field) > 1 else []),
            Column("play"),
            Column("score", format=","),
        ],
        headline={
            "seed": seed,
            "game": trial + 1,
            "scores": scores,
            "winners": winners,
            "scorecards": cards,
        },
        notes=[*_scorecard_lines(names, cards), ""],
        verdict=f"{listed(winners)} {ending} {max(scores):,}.",
    )


def _told(number: int, name: str, turn: PlayedTurn) -> Row:
    moves = [keep_in_words(keep, len(turn.rolls[0])) for keep in turn.keeps]
    moves.append(fill_in_words(turn.box, turn.points))
    steps = [f"{dice_text(roll)}, {move}" for roll, move in zip(turn.rolls, moves, strict=True)]
    bonuses = {"Yahtzee": turn.yahtzee_bonus, "upper": turn.upper_bonus}
    steps += [f"{kind} bonus {points}" for kind, points in bonuses.items() if points]
    return Row(round=number, policy=name, play="; ".join(steps), **turn._asdict())


def _scorecard(rules: Rules, turns: list[PlayedTurn]) -> dict[str, int]:
    points = {turn.box: turn.points for turn in turns}
    card = {box: points[box] for box in rules.boxes if box in UPPER}
    if game_tables(rules).threshold:
        card["upper-bonus"] = sum(turn.upper_bonus for turn in turns)
    card |= {box: points[box] for box in rules.boxes if box not in UPPER}
    if rules.yahtzee_bonus and "yahtzee" in rules.boxes:
        card["yahtzee-bonus"] = sum(turn.yahtzee_bonus for turn in turns)
    return card | {"total": turns[-1].score}


def _scorecard_lines(names: list[str], cards: list[dict[str, int]]) -> list[str]:
    widths = [max(len(name), 5) for name in names]
    grid = {"Scorecard": names} | {
        box_heading(line): [f"{card[line]:,}" for card in cards] for line in cards[0]
    }
    return [
        "  ".join([heading.ljust(max(map(len, grid))), *map(str.rjust, cells, widths)])
        for heading, cells in grid.items()
    ]
