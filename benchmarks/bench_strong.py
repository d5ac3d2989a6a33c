"""Golf: the strength of strong, on seeds that its tuning never used"""

from collections.abc import Iterator, Sequence

from benchmarks.measure import at_least, at_most
from scripts.tune_golf import ENDLESS, Learner, Lesson, tune
from simfarkle import golf
from simfarkle.core.games.contests import Contest
from simfarkle.core.run.runner import simulate
from simfarkle.golf.api.matches import GOLF
from simfarkle.golf.engine import margin_over_others
from simfarkle.golf.policies.strong import tuned_weights
from simfarkle.golf.policies.survey import Weights

SEED = 1
CHALLENGER_ROUNDS = 200


def _wins(name: str, field: Sequence[str], rules: str, games: int, target: float) -> str:
    row = golf.tournament(field, rules, games=games, seed=SEED).rows[0]
    return at_least(f"{name} (± {196 * row.se:.1f})", 100 * row.win_share, "%", target)


def _challenger() -> str:
    """It starts from the weights of `strong`, and learns only to beat two of them, by the hole."""
    rules, rivals = golf.Rules(), [golf.Strong(by="hole")] * 2

    def lesson(weights: Weights, _: object) -> Lesson:
        return Lesson(rules, [Learner(weights), *rivals], [ENDLESS])

    weights = tune(CHALLENGER_ROUNDS, start=tuned_weights(), first_rate=1e-3, lesson=lesson)
    field = [Learner(weights), *rivals]
    # In so long a match, it plays as it was taught: for its margin.
    long_match = rules.load(rules, holes=100)
    run = simulate(Contest(GOLF, field, long_match).job(2_000), seed=SEED, workers=None)
    behind = margin_over_others(run, 0, long_match.holes)
    return at_most(f"a challenger gains (± {behind.margin:.2f})", -behind.mean, "a hole", 0.15)


def figures() -> Iterator[str]:
    field = ["strong", "expected", "expected"]
    yield _wins("against two expected", field, "standard", 20_000, 86)
    for preset in ("four-card", "eight-card", "nine-card"):
        yield _wins(f"the same under {preset}", field, preset, 2_000, 55)
    yield _wins(
        "strong,by=hole against two expected",
        ["strong,by=hole", *field[1:]],
        "standard",
        20_000,
        83,
    )
    by_hole = ["strong", "strong,by=hole", "strong,by=hole"]
    yield _wins("against two strong,by=hole", by_hole, "standard", 20_000, 35)
    rules = golf.Rules.load("classic", flip_on_discard="must")
    for policy in ("strong,by=hole", "expected"):
        own, *others = golf.tournament(
            [policy, *["random"] * 3], rules, games=5_000, seed=SEED
        ).means
        yield f"{policy} beside three random: {own:.2f} a hole, margin {own - sum(others) / 3:.2f}"
    yield _challenger()
