"""The Yahtzee card as a page to print."""

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.report.digits import enough_digits
from simfarkle.core.report.printing.page import Block, Dice, Page, Section, Steps, Table, Text
from simfarkle.core.report.printing.result import Content, PrintedCard, make_card
from simfarkle.yahtzee.printed import content as card_page
from simfarkle.yahtzee.rules import Rules, RulesLike


def card(
    rules: RulesLike = None, *, output: PathLike | None = None, paper: str = "a4"
) -> PrintedCard:
    """One page of advice, which the policy `card` plays. `output` is a .pdf, .svg or .png."""
    loaded = Rules.load(rules)
    return make_card(loaded, output, paper, lambda: _content(loaded))


def _content(rules: Rules) -> Content:
    words = card_page.card_page(rules)
    spec = enough_digits(",.1f", (words.mean, words.optimum))
    page = Page(
        title=f"How to play {'Yatzy' if rules.extends == 'yatzy' else 'Yahtzee'} well",
        aim="This advice aims for the most points. In each example, the dark dice are kept.",
        rules=tuple(words.rules_in_words.items()),
        sections=tuple(map(_section, words.sections)),
        cost=f"This card averages {words.mean:{spec}} points a game, where perfect play averages "
        f"{words.optimum:{spec}}. Both are exact.",
    )
    return Content(page, {"objective": "points", "mean": words.mean, "best_mean": words.optimum})


def _section(section: card_page.Section) -> Section:
    blocks: list[Block] = [Text(section.intro)]
    if section.lines:
        blocks.append(Steps(tuple((ln.text, Dice(ln.dice, ln.kept)) for ln in section.lines)))
    if section.table:
        blocks.append(Table(section.table[0], section.table[1:]))
    if section.notes:
        blocks.append(Text(" ".join(section.notes)))
    on_the_left = section.key in ("opening", "boxes")
    return Section(section.heading, tuple(blocks), "left" if on_the_left else "right")
