"""The Farkle card"""

from collections.abc import Iterator

from benchmarks.measure import at_least
from simfarkle import farkle

GAMES = 2_000_000
_POINTS_ABOVE_PAR = {3: 2, 4: 2}


def figures() -> Iterator[str]:
    yield at_least("two players, against max-wins, exact", 100 * farkle.card().win_share, "%", 47.5)
    for players in range(2, 9):
        field = ["card", *["max-points"] * (players - 1)]
        own = farkle.tournament(field, games=GAMES, seed=2).rows[0]
        name = f"{players} players, against max-points (se {100 * own.se:.2f})"
        target = 100 / players + _POINTS_ABOVE_PAR.get(players, 0)
        yield at_least(name, 100 * own.win_share, "%", target)
    for preset in farkle.Rules.PRESETS:
        cards = [farkle.card(preset, players=players) for players in (2, 4)]
        sizes = [card._layout("pdf", paper).size for card in cards for paper in ("a4", "letter")]
        yield at_least(f"type for two and four players, {preset}", min(sizes), "points", 10)
