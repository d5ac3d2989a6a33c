"""Farkle: whole games"""

from collections.abc import Iterator

from benchmarks.baselines import textbook_turns_per_second
from benchmarks.measure import at_most, best_seconds, rate
from simfarkle import farkle
from simfarkle.core.report.results import Result


class Chaser(farkle.Policy):
    def bank(self, turn: farkle.Turn) -> bool:
        return turn.dice <= 3 and turn.total >= 300 + (turn.opponents[0] - turn.score) // 20


class PythonChaser(farkle.Policy):
    """Asked in Python at each position, since code that could catch an error is never compiled."""

    def bank(self, turn: farkle.Turn) -> bool:
        try:
            return turn.dice <= 3 and turn.total >= 300 + (turn.opponents[0] - turn.score) // 20
        except ArithmeticError:
            return False


def exact_seconds(policy: farkle.Policy) -> float:
    def match(target: int) -> object:
        return farkle.tournament([policy, "bank:300"], farkle.Rules(target=target), exact=True)

    match(500)
    return best_seconds(lambda: match(5000), 1)


def turns_per_second(policy: farkle.Policy, games: int, repeats: int = 1) -> float:
    """On one core. The whole call counts."""

    def play(games: int) -> Result:
        return farkle.tournament([policy, "bank:300"], games=games, seed=1, workers=1)

    turns = games * play(10_000).turns
    return turns / best_seconds(lambda: play(games), repeats)


def figures() -> Iterator[str]:
    textbook = textbook_turns_per_second()
    for games, target in ((100_000, 8), (5_000_000, 10)):
        plain = turns_per_second(farkle.BankAt(350, 4), games, repeats=3)
        name = f"turns in a tournament of {games:,} games of thresholds, one core"
        yield rate(name, plain, "textbook loop", textbook, target)
    first, asked = (turns_per_second(policy, 200_000) for policy in (Chaser(), PythonChaser()))
    yield rate("a score-reading policy, from its first game", first, "in Python", asked, 10)
    exact = [exact_seconds(policy) for policy in (Chaser(), PythonChaser())]
    yield rate("the same, exact matches to 5,000", 1 / exact[0], "in Python", 1 / exact[1], 10)
    field = [farkle.BankAt(50 * n, dice) for n in range(1, 41) for dice in (None, 6, 5, 4, 3)]
    seconds = best_seconds(lambda: farkle.tournament(field, games=2000, round_robin=True), 1)
    yield at_most("round robin of 200 policies, 2,000 games a pair", seconds, "s", 60)
    yield at_most("the default search", best_seconds(lambda: farkle.search(seed=1), 1), "s", 60)
