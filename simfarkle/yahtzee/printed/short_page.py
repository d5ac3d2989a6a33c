"""The card to remember, in sections. The policy `card:short` plays this and nothing else."""

import itertools

from simfarkle.core.report.printing.page import Section, Steps, Table, Text
from simfarkle.yahtzee.boxes import UPPER, box_label
from simfarkle.yahtzee.policies.card.pars import Pars, pace_dice
from simfarkle.yahtzee.policies.card.short import ShortPlan
from simfarkle.yahtzee.printed.examples import with_examples
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.wording import NUMBERS


def short_sections(rules: Rules, plan: ShortPlan) -> list[Section]:
    pars = Section("Par", (_par_table(rules, plan.pars),), "right")
    return [*[_keeps(rules, plan)] * (rules.rolls > 1), _boxes(rules, plan.pars), pars]


def _keeps(rules: Rules, plan: ShortPlan) -> Section:
    how = Text(
        "Before every reroll, follow the first rule that fits. If it fits in two ways, keep more "
        "dice, or else higher ones. If none fits, roll all five."
    )
    return Section("Which dice to keep", (how, with_examples(rules, plan.lines)))


def _boxes(rules: Rules, pars: Pars) -> Section:
    steps = [
        "Fill the box where your points beat par by most, or miss it by least. "
        "In a tie, take the box higher on the score sheet."
    ]
    if pars.minds_the_bonus:
        steps.append(f"Until the upper bonus is won or out of reach, {_bonus_words(rules, pars)}.")
    return Section("Which box to fill", (Steps(tuple((step, None) for step in steps)),), "left")


def _bonus_words(rules: Rules, pars: Pars) -> str:
    words = "an upper box counts"
    if pars.weight > 1:
        times = {2: "double", 3: "triple"}[pars.weight]
        words = f"points over or under par count {times} in an upper box"
    if pars.penalty:
        words += f", less {pars.penalty}" if pars.weight > 1 else f" {pars.penalty} less"
        words += (
            " if filling it loses you the pace. You have the pace while your upper total, plus "
            f"{NUMBERS[pace_dice(rules)]} of each open face, reaches {rules.upper_threshold}"
        )
    return words


def _par_table(rules: Rules, pars: Pars) -> Table:
    """The two sections side by side, as far as the rules have both."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for box, par in zip(rules.boxes, pars.by_box, strict=True):
        heading = "Upper box" if box in UPPER else "Lower box"
        sections.setdefault(heading, []).append((box_label(box).capitalize(), str(par)))
    rows = itertools.zip_longest(*sections.values(), fillvalue=("", ""))
    header = tuple(head for heading in sections for head in (heading, "Par"))
    return Table(header, tuple(tuple(itertools.chain(*row)) for row in rows))
