"""Chromium, opening pages from files as a reader would."""

import contextlib
import shutil

import pytest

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
_FAULTS = """() => {
  const shown = [...document.body.querySelectorAll("*")].filter((each) => each.checkVisibility());
  const worded = shown.filter((each) =>
    [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => {
    const [r, g, b] = channels(colour).map((value) => (value / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (each) => {
    const colour = getComputedStyle(each).backgroundColor;
    return (channels(colour)[3] ?? 1) < 1 ? ground(each.parentElement) : colour;
  };
  const faint = (each) => {
    const ratio = light(getComputedStyle(each).color) / light(ground(each));
    return Math.max(ratio, 1 / ratio) < 4.5;
  };
  const scrolls = (each) =>
    getComputedStyle(each).overflowX === "auto" && each.scrollWidth > each.clientWidth;
  const faults = {
    tiny: worded.filter((each) => parseFloat(getComputedStyle(each).fontSize) < 12),
    faint: worded.filter(faint),
    "scrolls sideways": shown.filter(scrolls),
  };
  return Object.entries(faults).flatMap(([fault, found]) =>
    found.map((each) => `${fault}: ${each.textContent.slice(0, 40)}`));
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
    own = (f"{file.parent.as_uri()}/", "blob:")
    assert [url for url in requests if not url.startswith(own)] == []


def check_page(browser, file, width):
    with visit(browser, file, width) as page:
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(_FAULTS) == []
        images = page.evaluate("[...document.images].map((i) => [i.alt, i.naturalWidth])")
        assert images
        assert all(alt.strip() and pixels for alt, pixels in images)
        for link in page.evaluate("[...document.links].map((a) => a.getAttribute('href'))"):
            assert page.query_selector(link) if link[0] == "#" else (file.parent / link).is_file()
