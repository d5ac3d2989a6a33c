"""What questions about a turn share: their checks, their notes, and words for weighted dice."""

import contextlib
import functools
from collections.abc import Sequence
from typing import TypeVar

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count, parse_counts
from simfarkle.core.policies.base import GamePolicy, policy_name
from simfarkle.core.report.phrases import chance_digits, listed, number_word
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row, rules_label
from simfarkle.farkle.keys import has_seats, has_streak_penalty
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.model.loadouts import Loadout, pools_of
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.state import (
    Counts,
    Standing,
    house_of,
    is_last_turn,
    parse_streak,
    state_of,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import farkle_cost, long_run
from simfarkle.farkle.turn.reach import EndlessTurnError
from simfarkle.farkle.value.value_function import ESTIMATE, Accuracy
from simfarkle.farkle.wording import far_from_the_end

R = TypeVar("R", bound=Result)
_rules_label = functools.lru_cache(maxsize=16)(rules_label)  # it reads the preset's file


def parse_total(rules: Rules, turn_total: Count) -> int:
    total, step = parse_count(turn_total, "turn total", 0, limits.POINTS), turn_graph(rules).step
    if total % step:
        raise SimfarkleError(
            f"A turn total of {total:,} is impossible: these rules score in steps of {step:,}."
        )
    return total


def parse_cap(cap: Count | None) -> int | None:
    return None if cap is None else parse_count(cap, "cap", 1, limits.POINTS)


def parse_need(rules: Rules, cap: Count | None) -> int | None:
    """A cap that, under an exact target, is to be landed on."""
    need, step = parse_cap(cap), turn_graph(rules).step
    if need and rules.exact_target and need % step:
        raise SimfarkleError(
            f"Nobody needs exactly {need:,}: these rules score in steps of {step:,}. Check --cap."
        )
    return need


def cap_note(cap: int | None) -> list[str]:
    return [] if cap is None else [f"The turn counts for at most {cap:,} points."]


def notes_on_need(rules: Rules, need: int | None) -> list[str]:
    if need and rules.exact_target:
        return [f"With exactly {need:,} to go, no keep may take the turn total past that."]
    return cap_note(need) + far_from_the_end(rules)


def parse_stage(rules: Rules, unopened: bool, qualified: bool) -> int:
    if qualified and not (unopened and rules.opening_counts == "roll"):
        raise SimfarkleError("--qualified is for an unopened player under opening_counts=roll.")
    return turn_graph(rules).stage(not unopened, qualified)


def parse_own_streak(rules: Rules, farkles: Counts | None) -> int | None:
    """The farkles in a row of a player who minds points alone."""
    given = () if farkles is None else parse_counts(farkles, "farkles", 0, 1000)
    if len(given) > 1:
        raise SimfarkleError("Others' farkles matter only with the scores. Give just your own.")
    return parse_streak(rules, given[0]) if given else None


def farkle_cost_and_note(rules: Rules, streak: int | None, pool: Pool) -> tuple[float, list[str]]:
    if cost := farkle_cost(rules, streak, pool):
        return cost, [f"With {streak} farkles in a row, values count the next as {-cost:,.2f}."]
    if has_streak_penalty(rules) and rules.streak_penalty == "all":
        return cost, ["What a streak of farkles costs depends on your score, so it is left out."]
    return cost, []


def long_run_of(rules: Rules, pool: Pool) -> tuple[float, tuple[float, ...]] | None:
    """As `long_run`. Dice that only a cap lets us solve have none."""
    with contextlib.suppress(EndlessTurnError):
        return long_run(rules, pool)
    return None


def _listed(numbers: Sequence[int]) -> str:
    return listed(f"{number:,}" for number in numbers)


def standing_text(rules: Rules, standing: Standing) -> str:
    own, *others = standing.scores
    text = f"{own:,} against {_listed(others)}" if others else f"{own:,}"
    if any(standing.farkles):
        text += f", with {_listed(standing.farkles)} farkles in a row"
    return text + place_text(rules, standing)


def place_text(rules: Rules, standing: Standing) -> str:
    """Where the game stands, if that matters, to follow other words."""
    places = [f"round {standing.round} of {rules.rounds}"] if rules.rounds else []
    if has_seats(rules) and len(standing.scores) > 1:
        places.append(f"seat {standing.place + 1}")
    return f", in {' and '.join(places)}" if places else ""


def notes_on_game(rules: Rules, standing: Standing, accuracy: Accuracy) -> list[str]:
    (mine, *others), notes = standing.scores, []
    left = int(state_of(rules, standing).last_turns[0])
    if is_last_turn(house_of(rules, len(standing.scores)), left):
        more = (
            "nothing beats that" if rules.exact_target else "more win" if left == 1 else "more lead"
        )
        behind = max(others) - mine
        where = f"{behind:,} points tie, and {more}" if behind > 0 else "nobody is ahead of you"
        notes.append(f"This is your last turn: {where}.")
        notes += [f"{number_word(left - 1).capitalize()} more will play after you."] * (left > 1)
    if accuracy.method == ESTIMATE:
        return [
            *notes,
            "The chances are estimates, for a table where everybody plays to win. Their "
            f"error is about {100 * accuracy.error:.1f} percentage points, and that of the gap "
            f"between two moves {100 * accuracy.move_error:.2f}.",
        ]
    if len(others) == 1:
        return notes or ["The chances are exact, if both players play perfectly from here on."]
    notes.append("The chances are exact, if each player makes the most of their own from here on.")
    if accuracy.unsettled:
        notes.append(
            "At some scores best responses go round in a circle, and are mixed; a chance there is "
            f"unsettled by up to {accuracy.unsettled:{chance_digits('.2%', accuracy.unsettled)}}."
        )
    return notes


def alone_objective(rules: Rules) -> tuple[str, str]:
    """Its key, and a heading for its figures."""
    return ("points", "Points to come") if rules.rounds else ("turns", "Turns to play")


def with_loadouts(result: R, loadouts: Sequence[Loadout]) -> R:
    """Its tables and charts name them beside the rules, unless every die is fair."""
    if pools_of(loadouts):
        texts = [*map(str, loadouts)]
        said = (
            f"Loadouts: {' against '.join(texts)}" if len({*texts}) > 1 else f"Loadout: {texts[0]}"
        )
        result._rules_named = f"{result._rules_named or _rules_label(result.rules)}. {said}"
        result._headline |= {"loadouts": texts} if len(texts) > 1 else {"loadout": texts[0]}
    return result


def with_dice(
    names: Sequence[str], field: Sequence[GamePolicy], loadouts: Sequence[Loadout]
) -> list[str]:
    """The players' names. Where their dice differ, a policy in two seats is known by those."""
    if len({*pools_of(loadouts)}) < 2:
        return list(names)
    bare = [*map(policy_name, field)]
    full = [f"{name} with {loadout}" for name, loadout in zip(bare, loadouts, strict=True)]
    return [
        own if bare.count(name) > 1 and full.count(own) == 1 else numbered
        for numbered, name, own in zip(names, bare, full, strict=True)
    ]


def hand_rows(graph: TurnGraph, loadouts: Sequence[Loadout]) -> list[Row]:
    """The start of a row for each of the first player's hands, in the order of `by_dice`."""
    hands = [graph.hand(phase) for phase in graph.by_dice()]
    if not graph.pool:
        return [Row(dice=sum(hand)) for hand in hands]
    return [Row(dice=sum(hand), hand=loadouts[0].hand_text(hand)) for hand in hands]


def hand_of(row: Row) -> tuple[int, str | None]:
    return row.dice, row.get("hand")


def hand_columns(graph: TurnGraph, heading: str) -> list[Column]:
    return [Column("dice", heading), *[Column("hand", "Which")] * bool(graph.pool)]
