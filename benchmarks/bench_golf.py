"""Golf: holes, the strength of strong, and advice"""

from collections.abc import Iterator

from benchmarks.card_baselines import plain_golf_hole
from benchmarks.measure import at_least, at_most, best_seconds, rate, run_command
from simfarkle import golf

PLAIN_HOLES = 3_000
FURTHER_RULES = (
    {"extends": "classic"},
    {"jokers": 2},
    {"turn_up": 1},
    {"turn_up": 0},
    {"flip_as_turn": True},
    {"going_out_penalty": 10},
)


class Lowball(golf.Policy):
    def take(self, view: golf.View) -> bool:
        return view.values[view.card] <= 3

    def place(self, view: golf.View) -> int:
        return view.cards.index(0) + 1 if view.values[view.card] <= 3 else 0


class Uncompiled(Lowball):
    def take(self, view: golf.View) -> bool:
        return super().take(view)

    def place(self, view: golf.View) -> int:
        return super().place(view)


def holes_per_second(field: list[golf.Policy | str], deals: int, repeats: int = 3) -> float:
    """The whole call counts, and so does compiling a user's policy."""
    golf.compare(field, deals=1)
    return deals / best_seconds(lambda: golf.compare(field, deals=deals, workers=1), repeats)


def figures() -> Iterator[str]:
    plain = PLAIN_HOLES / best_seconds(lambda: [plain_golf_hole() for _ in range(PLAIN_HOLES)])
    ours = holes_per_second(["threshold:4"] * 3, 3_000_000)
    yield at_least("threshold:4, one core", ours, "holes/s", 2_000_000)
    yield rate("threshold:4 holes", ours, "plain Python", plain, 40)
    yield rate("expected holes", holes_per_second(["expected"] * 3, 200_000), "threshold:4", ours)
    field = ["strong", "expected", "expected"]
    strong = holes_per_second(field, 30_000)
    yield at_least("strong against two expected", strong, "holes/s", 25_000)
    yield at_least("three strong", holes_per_second(["strong"] * 3, 10_000), "holes/s", 2_000)
    wins = golf.tournament(field, games=3_000, seed=1).rows[0].win_share
    yield at_least("strong wins against two expected", 100 * wins, "%", 45)
    for keys in FURTHER_RULES:
        wins = golf.tournament(field, golf.Rules(**keys), games=3_000, seed=1).rows[0]
        label = " ".join(f"{key}={value}" for key, value in keys.items())
        yield at_least(f"the same, with {label}", 100 * wins.win_share, "%", 70)
    compiled = holes_per_second([Lowball(), "threshold:4", "threshold:4"], 2_000_000, 1)
    uncompiled = holes_per_second([Uncompiled(), "threshold:4", "threshold:4"], 2_000, 1)
    yield rate("a user's class, compiled", compiled, "as plain Python", uncompiled)
    yield at_most("golf score", run_command("golf score 7 K 2 7 J A", repeats=3)[0], "s", 1)
    advise = "golf advise 7x2xKx --opponent 99xxxx --opponent Ax4xx5 --discard 4"
    yield f"golf advise: {run_command(advise, repeats=2)[0]:.1f} s"
