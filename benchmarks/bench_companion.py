"""The companion, on a processor slowed fourfold"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import at_most
from simfarkle import farkle, yahtzee
from simfarkle.publish.companion.part import Companion
from tests.publish.browser import chromium
from tests.publish.companion.pages import Tab, build, phone
from tests.publish.companion.scripts import farkle_script, yahtzee_script

_TABLES = [
    (farkle, "miami", 2, 12),
    (farkle, "miami", 4, 4),
    (farkle, "miami", 8, 1),
    (farkle, "facebook", 2, 4),
    (yahtzee, "official", 2, 10),
    (yahtzee, "yatzy", 4, 3),
]
"""With the number of players, and of games."""
_SOLVES = [
    (farkle, "Farkle for points and for any table", {"opening": 350}, 4, 2),
    (farkle, "Farkle for two", {"opening": 350}, 2, 180),
    (yahtzee, "13 boxes", {"extends": "official"}, 2, 30),
    (yahtzee, "15 boxes", {"extends": "yatzy"}, 2, 120),
]
_FIELDS = {farkle: ["max-points", "bank:350,roll-with=4"], yahtzee: ["optimal"] * 2}
_SEEN = "new MutationObserver(() => { if (document.querySelector('h1')) "
_SEEN += "window.ready ??= performance.now() }).observe(document, {childList: true, subtree: true})"


def figures() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        yield from _solves(browser, Path(folder))
        for game, preset, players, games in _TABLES:
            rules, record = game.Rules.load(preset), Path(folder, "game.txt")
            part = Companion(rules, players)
            part.make(Path(folder))
            page, scripts = Path(folder, f"{part.stem}.html"), []
            for number in range(1, games + 1):
                field = (_FIELDS[game] * 4)[:players]
                game.replay(field, rules, seed=1, game=number, record=record)
                scripts.append((farkle_script if game is farkle else yahtzee_script)(record))
            label = f"{preset} for {players}"
            yield at_most(f"{label}: size", page.stat().st_size / 1e6, "MB", 2.5)
            with phone(browser) as context:
                yield from _waits(label, context, page, scripts[0])
                yield from _losses(label, context, page, scripts)


def _solves(browser, folder) -> Iterator[str]:
    """Chromium slows only a page's main thread, so these are four times what the others take."""
    pages = {game: build(folder, game.Rules()) for game in (farkle, yahtzee)}
    for game, label, keys, players, most in _SOLVES:
        with phone(browser) as context:
            tab = Tab(context, pages[game]).new_game(game.Rules(**keys))
            tab.start(list("ABCD"[:players]), waits=False)
            began = time.perf_counter()
            tab.solved()
            yield at_most(f"Solving {label}", 4 * (time.perf_counter() - began), "s", most)


def _waits(label, context, page, script) -> Iterator[str]:
    context.add_init_script(_SEEN)
    tab = Tab(context, page)
    context.new_cdp_session(tab.page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    yield at_most(f"{label}: ready", tab.reload().page.evaluate("ready") / 1000, "s", 2)
    waits = sorted(tab.start(script.names, "Always").drive(script.steps)["waits"])
    yield f"{label}: half of {len(waits):,} taps are answered in {statistics.median(waits):.0f} ms"
    yield at_most(f"{label}: 99 in 100", waits[len(waits) * 99 // 100], "ms", 150)
    yield at_most(f"{label}: the slowest", waits[-1], "ms", 150)
    tab.page.close()


def _losses(label, context, page, scripts) -> Iterator[str]:
    found = []
    for script in scripts:
        tab = Tab(context, page).visit("new").start(script.names, "Always")
        found += script.compare(tab.drive(script.steps)["seen"])
        tab.page.close()
    for kind in dict.fromkeys(each[0] for each in found):
        losses, errors = zip(*(each[1:] for each in found if each[0] == kind), strict=True)
        scale, unit = (1, "points") if kind == "points" else (100, "percentage points")
        yield (
            f"{label}, {len(losses):,} decisions ({kind}): a move loses "
            f"{scale * statistics.mean(losses):.5f} {unit} against advise; values are off by "
            f"{scale * statistics.mean(errors):.3f}, and at most {scale * max(errors):.3f}"
        )
