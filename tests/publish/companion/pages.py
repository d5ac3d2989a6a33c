"""Companion pages, and a phone that opens them."""

import contextlib
import re
from pathlib import Path

from simfarkle import farkle, yahtzee
from simfarkle.publish.companion.part import Companion

DRIVER = Path(__file__).with_name("driver.js").read_text("utf-8")
FARKLE = farkle.Rules(target=2000, opening=0)
YAHTZEE = yahtzee.Rules.load("official")
_SEEDED = "{ let n = 1; Math.random = () => (n = (n * 48271) % 2147483647) / 2147483647; }"
_IDLE = "!document.querySelector('.working')?.textContent"
PHONE = {"width": 360, "height": 560}


def build(folder, rules, players=2):
    part = Companion(rules, players)
    part.make(folder)
    assert not part.left_out
    return folder / f"{part.stem}.html"


@contextlib.contextmanager
def phone(browser, **options):
    """Its pages must raise no error, and ask for nothing but what is published with them."""
    context, faults = browser.new_context(**{"viewport": PHONE} | options), []
    context.add_init_script(_SEEDED)
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: faults.append(error.error.stack))
    own = re.compile(r"blob:|(file://.*|http://127\.0\.0\.1:\d+)/[\w.-]+($|#)")
    context.on("request", lambda sent: own.match(sent.url) or faults.append(sent.url))
    yield context
    context.close()
    assert faults == []


class Tab:
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.goto(address.as_uri() if isinstance(address, Path) else address)
        self.page.wait_for_selector("h1")

    def press(self, *names):
        for name in names:
            named = {"name": re.compile(f"^{re.escape(name)}(, |$)")}
            button, link = (self.page.get_by_role(role, **named) for role in ("button", "link"))
            follows = button.or_(link).first.get_attribute("href")
            button.or_(link).first.click()
            if follows:
                self.page.wait_for_timeout(40)
        return self

    def start(self, names, *settings, waits=True):
        while len(names) != (count := self.page.locator(".player").count()):
            self.press("Add a player" if len(names) > count else "Remove player 1")
        for seat, name in enumerate(names, 1):
            self.page.get_by_label(f"Name of player {seat}").fill(name)
        self.press(*settings, "Start")
        return self.solved() if waits else self

    def solved(self):
        """Once nothing more is being worked out."""
        self.page.wait_for_function(_IDLE, timeout=240_000)
        return self

    def edit(self):
        """The form of a new game's rules, with every key."""
        self.page.evaluate("document.querySelectorAll('details').forEach((own) => own.open = true)")
        return self

    def type_rule(self, key, text):
        self.edit().page.locator(f"input[name={key}]").fill(text)
        return self

    def choose_file(self, label, text, name):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        self.edit().page.get_by_label(label).set_input_files(file)
        self.page.wait_for_function("!document.querySelector('[type=file]')?.value")
        return self

    def new_game(self, rules):
        return self.visit("new").choose_file("Import a rule file", rules.to_toml(), "ours.toml")

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path().read_text("utf-8")

    def drive(self, steps):
        return self.page.evaluate(f"(steps) => {{\n{DRIVER}\nreturn drive(steps);\n}}", steps)

    def dice(self, faces):
        self.drive([("dice", faces)])
        return self

    def bank(self, points, leaving=""):
        """As a result, on the page's own keys."""
        if self.page.get_by_role("button", name="Just the result").count():
            self.press("Just the result")
        left = [f"Leaving {leaving} dice"] * bool(leaving)
        return self.press(*str(points), *left, f"Bank {points:,}")

    def text(self, selector):
        return " ".join(" ".join(self.page.locator(selector).all_text_contents()).split())

    def scores(self):
        return [number(text) for text in self.page.locator(".board b").all_text_contents()]

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("h1")
        return self

    def visit(self, screen):
        """Another screen of the same game."""
        self.page.evaluate(f"location.hash = location.hash.replace(/^#\\w+/, '#{screen}')")
        self.page.evaluate("new Promise((drawn) => setTimeout(drawn, 30))")
        return self

    def record(self):
        text = self.visit("review").page.locator(".record").text_content()
        self.visit("play")
        return text

    def paste(self, record):
        self.visit("open").page.get_by_label("Or paste one here").fill(record)
        return self.press("Open").solved()

    def accounts(self):
        """By seat: luck, loss and the number of decisions."""
        cards = self.visit("review").solved().page.locator(".account").all()
        return [
            (
                *map(number, card.locator("dd").all_text_contents()[1:]),
                int(card.locator("dt").last.text_content().split()[2].replace(",", "")),
            )
            for card in cards
        ]


def number(text):
    value = float(text.replace("−", "-").replace(",", "").strip("<>%"))
    return value / 100 if text.endswith("%") else value
