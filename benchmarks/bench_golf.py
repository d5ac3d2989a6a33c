"""Golf: holes and advice"""

from collections.abc import Iterator

from benchmarks.card_baselines import plain_golf_hole
from benchmarks.measure import at_least, at_most, best_seconds, rate, run_command
from simfarkle import golf

PLAIN_HOLES = 3_000
POSITIONS = {
    "standard": "7x2xKx --opponent 99xxxx --opponent Ax4xx5",
    "four-card": "'x x (7) (2)' --opponent xxxx --opponent xxxx",
    "eight-card": "7x2xxxxx --opponent 99xxxxxx --opponent Ax4xxxxx",
    "nine-card": "7x2xKxxxx --opponent 99x3xxxxx --opponent Ax4xx5xxx",
}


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
    yield at_least("threshold:4, one core", ours, "holes/s", 1_900_000)
    yield rate("threshold:4 holes", ours, "plain Python", plain, 40)
    yield rate("expected holes", holes_per_second(["expected"] * 3, 200_000), "threshold:4", ours)
    field = ["strong", "expected", "expected"]
    strong = holes_per_second(field, 30_000)
    yield at_least("strong against two expected", strong, "holes/s", 25_000)
    yield at_least("three strong", holes_per_second(["strong"] * 3, 10_000), "holes/s", 2_000)
    compiled = holes_per_second([Lowball(), "threshold:4", "threshold:4"], 2_000_000, 1)
    uncompiled = holes_per_second([Uncompiled(), "threshold:4", "threshold:4"], 2_000, 1)
    yield rate("a user's class, compiled", compiled, "as plain Python", uncompiled)
    yield at_most("golf score", run_command("golf score 7 K 2 7 J A", repeats=3)[0], "s", 1)
    for preset, position in POSITIONS.items():
        advise = f"golf advise {position} --discard 4 --rules {preset}"
        yield at_most(f"advise, {preset}", run_command(advise, repeats=2)[0], "s", 2)
        for_the_match = run_command(f"{advise} --scores 30,25,41 --hole 5", repeats=2)[0]
        yield at_most("the same for the match", for_the_match, "s", 2)
