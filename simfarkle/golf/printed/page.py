"""The Golf card as a page to print."""

import dataclasses

from simfarkle.core.inputs.cards import NAMES
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.report.printing.page import (
    Block,
    Page,
    Place,
    PlayingCards,
    Section,
    Steps,
    Text,
)
from simfarkle.core.report.printing.result import Content, PrintedCard, make_card
from simfarkle.golf.printed import content as card_page
from simfarkle.golf.rules import Rules, RulesLike

_SLOTS = PlayingCards((("1", "2", "3"), ("4", "5", "6")), face_down=True)


def card(
    rules: RulesLike = None, *, output: PathLike | None = None, paper: str = "a4"
) -> PrintedCard:
    """One page of advice, which the policy `card` plays. `output` is a .pdf, .svg or .png."""
    loaded = Rules.load(rules)
    return make_card(loaded, output, paper, lambda: _content(loaded))


def _content(rules: Rules) -> Content:
    words = card_page.card_page(rules)
    start, saving, *later = words.sections
    values = PlayingCards(
        (tuple(NAMES[rank] for rank, _ in enumerate(rules.values, 1)),),
        tuple(str(value).replace("-", "−") for value in rules.values),
    )
    page = Page(
        title="How to play Golf well",
        aim="This advice aims for a lower score than the other players'.",
        rules=tuple(words.rules_in_words.items()),
        sections=(
            Section("What each card scores", (values,)),
            _section(start, "left", _SLOTS),
            _section(saving, "left"),
            *(_section(section, "right") for section in later),
        ),
        cost=f"{words.cost_sentence} That is measured over {words.cost.games:,} simulated matches "
        f"(seed {words.cost.seed}), with 95% intervals.",
    )
    cost = dataclasses.asdict(words.cost)
    return Content(page, {"objective": "points", **cost})


def _section(section: card_page.Section, place: Place, *pictures: Block) -> Section:
    first, *more = section.sentences
    said = Steps(tuple((line, None) for line in section.sentences)) if more else Text(first)
    return Section(section.heading, (said, *pictures), place)
