"""Trash: hands, and the exact solver"""

from collections.abc import Iterator

from benchmarks.card_baselines import plain_trash_hand
from benchmarks.measure import at_least, at_most, best_seconds, rate, run_command
from simfarkle import trash

HANDS, PLAIN_HANDS = 2_000_000, 20_000


def figures() -> Iterator[str]:
    trash.simulate(hands=1)
    ours = HANDS / best_seconds(lambda: trash.simulate(hands=HANDS, workers=1))
    plain = PLAIN_HANDS / best_seconds(lambda: [plain_trash_hand() for _ in range(PLAIN_HANDS)])
    yield at_least("take against take, one core", ours, "hands/s", 1_000_000)
    yield rate("hands", ours, "plain Python", plain, 40)
    five = HANDS / best_seconds(lambda: trash.simulate(["take"] * 5, hands=HANDS, workers=1), 1)
    yield rate("hands for five", five, "for two", ours)
    for line in (
        "trash solve",
        "trash solve --set wilds=jacks",
        "trash solve --set last_turn=true",
    ):
        yield at_most(line, run_command(line, repeats=3)[0], "s", 1)
