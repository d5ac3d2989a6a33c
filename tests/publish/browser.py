"""Chromium, opening pages from files as a reader would."""

import contextlib
import random
import shutil

import pytest

from simfarkle import farkle

PHONE, DESKTOP = 360, 1280
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_ASK = """([dice, total, situation]) => {
  const byId = (id) => document.getElementById(id);
  byId("clear").click();
  for (const face of dice) byId(`add-${face}`).click();
  byId("situation").value = situation;
  byId("turn-total").value = total;
  byId("turn-total").dispatchEvent(new Event("input"));
  const words = (cell) => cell.firstElementChild?.getAttribute("aria-label") ?? cell.textContent;
  const rows = [...byId("moves").tBodies[0].rows].map((row) => [...row.cells].map(words));
  return [byId("verdict").textContent, rows];
}"""


@contextlib.contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        pytest.skip("no browser: install Chromium, and put it on PATH, to test the site")
    api = pytest.importorskip("playwright.sync_api", reason="no playwright to drive the browser")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_OFFLINE)
        yield browser
        browser.close()


@contextlib.contextmanager
def visit(browser, file, width=DESKTOP):
    """The page, which must log no error and ask for nothing outside its folder."""
    context = browser.new_context(
        viewport={"width": width, "height": 800}, has_touch=width == PHONE, offline=True
    )
    page, faults, requests = context.new_page(), [], []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    yield page
    context.close()
    assert faults == []
    assert [url for url in requests if not url.startswith(f"{file.parent.as_uri()}/")] == []


def check_page(browser, file, width):
    with visit(browser, file, width) as page:
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        images = page.evaluate("[...document.images].map((i) => [i.alt, i.naturalWidth])")
        assert images
        assert all(alt.strip() and pixels for alt, pixels in images)
        for link in page.evaluate("[...document.links].map((a) => a.getAttribute('href'))"):
            assert page.query_selector(link) if link[0] == "#" else (file.parent / link).is_file()


def check_adviser(page, rules, rolls):
    """Seeded rolls get the moves that `advise` gives, in its order and with its values."""
    chance = random.Random(7)
    step, highest = page.evaluate("[ADVISER.step, ADVISER.highest]")
    counts = [*range(1, rules.dice), *[rules.dice] * 3]
    for _ in range(rolls):
        dice = [chance.randint(1, 6) for _ in range(chance.choice(counts))]
        total = chance.choice(
            [0, highest, *(chance.randrange(0, n, step) for n in (600, 4000) * 3)]
        )
        unopened = bool(rules.opening) and chance.random() < 0.4
        advice = farkle.advise(dice, rules, turn_total=total, unopened=unopened)
        verdict, rows = page.evaluate(_ASK, [dice, total, int(unopened)])
        assert len(rows) == len(advice.rows)
        for (keep, action, value, loss), move in zip(rows, advice.rows, strict=True):
            assert keep == " ".join(map(str, move.keep))
            assert action.startswith("roll") == (move.action == "roll")
            shown = [float(text.replace(",", "")) for text in (value, loss)]
            assert shown == pytest.approx([move.value, move.loss], abs=0.00501, rel=0)
        assert verdict.partition("end the turn")[0] == advice.verdict.partition("end the turn")[0]
