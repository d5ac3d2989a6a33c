"""The checks that questions about a turn share, and what a reader should know of the answers."""

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count, parse_counts
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.standing import Counts, Standing, parse_streak
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.streaks import farkle_cost


def parse_total(rules: Rules, turn_total: Count) -> int:
    total, step = parse_count(turn_total, "turn total", 0, limits.POINTS), turn_graph(rules).step
    if total % step:
        raise SimfarkleError(
            f"A turn total of {total:,} is impossible: these rules score in steps of {step:,}."
        )
    return total


def parse_stage(rules: Rules, unopened: bool, qualified: bool) -> int:
    if qualified and not (unopened and rules.opening_counts == "roll"):
        raise SimfarkleError("--qualified is for an unopened player under opening_counts=roll.")
    return turn_graph(rules).stage(not unopened, qualified)


def parse_farkle_cost(rules: Rules, farkles: Counts | None) -> tuple[float, list[str]]:
    """What the next farkle costs a player who minds points alone, and a note on that."""
    given = () if farkles is None else parse_counts(farkles, "farkles", 0, 1000)
    streak = next(iter([parse_streak(rules, count) for count in given]), None)
    if cost := farkle_cost(rules, streak):
        return cost, [f"With {streak} farkles in a row, values count the next as {-cost:,.2f}."]
    return cost, ["The penalty for a streak of farkles is ignored here."] * has_streak_penalty(
        rules
    )


def standing_text(rules: Rules, standing: Standing) -> str:
    text = "{:,} against {:,}".format(*standing.scores)
    if any(standing.farkles):
        text += ", with {} and {} farkles in a row".format(*standing.farkles)
    return text + f", in seat {standing.place + 1}" * rules.equal_turns


def notes_on_game(rules: Rules, standing: Standing) -> list[str]:
    mine, theirs = standing.scores
    if theirs >= rules.target:
        more = "nothing beats that" if rules.exact_target else "more win"
        return [f"This is your last turn: {theirs - mine:,} points tie, and {more}."]
    return ["The chances are exact, if both players play perfectly from here on."]
