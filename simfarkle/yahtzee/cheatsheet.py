"""The two Yahtzee cards as pages to print. `card` and `card:short` play just what they say."""

import itertools
from collections.abc import Sequence

import numpy as np

from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.parsing import reads_switches
from simfarkle.core.printing.page import Dice, Page, Section, Steps, Table, Text
from simfarkle.core.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.phrases import counted, enough_digits, number_word
from simfarkle.yahtzee.boxes import UPPER, box_label, face_of
from simfarkle.yahtzee.engine.exact import outcome_of
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.dice import dice_sets, serves
from simfarkle.yahtzee.model.tables import empty_card, game_tables
from simfarkle.yahtzee.policies.card_fitting import CardPlayer, card_plan, opening_losses
from simfarkle.yahtzee.policies.card_lines import NO_FIT, TIE_RULE, KeepLine, first_that_fits
from simfarkle.yahtzee.policies.card_plan import Prices, first_zeros
from simfarkle.yahtzee.policies.short_card import (
    Pars,
    ShortCardPlayer,
    ShortPlan,
    pace_dice,
    short_plan,
)
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.points import Outcome, optimum
from simfarkle.yahtzee.wording import TIMES, box_heading, rules_in_words

_OTHERWISE = "If no line fits, roll all {} again."
_SERVED = " Keeping all the dice of a first roll ends the turn."
_TITLES = {"yatzy": "Yatzy", "yacht": "Yacht", "generala": "Generala", "maxi-yatzy": "Maxi Yatzy"}


def with_examples(rules: Rules, lines: Sequence[KeepLine]) -> Steps:
    """Each line with a likely roll that few earlier lines take, and no straight that it spoils.
    Where a line must choose between two faces, the roll shows that choice."""
    sets, card = dice_sets(rules.dice), empty_card(game_tables(rules))
    runs = [set(range(low, low + 4)) for low in (1, 2, 3)]
    has_run = [any(run <= set(dice) for run in runs) for dice in sets.rolls]
    rolls, earlier, shown = np.arange(len(has_run)), np.zeros(len(has_run), int), []
    for line in lines:
        keeps = line.keeps(rules, card, line.rolls_left or 2, rolls)
        fitting = keeps != NO_FIT
        kept = np.where(keeps[:, None] == sets.stand, sets.held, sets.counts[keeps * fitting])
        sizes = kept.sum(axis=1)
        spoils, chooses = has_run & (sizes < 4), (sets.held - kept).max(axis=1) > 1
        order = sets.chance, chooses, -np.maximum(sizes, 2), ~spoils, earlier == 0, fitting
        roll = np.lexsort(order)[-1]
        dice = sets.rolls[roll]
        dark = [
            dice[: place + 1].count(die) <= kept[roll, die - 1] for place, die in enumerate(dice)
        ]
        shown.append((line.text(), Dice(dice, tuple(map(bool, dark)))))
        earlier += fitting
    return Steps(tuple(shown))


def short_sections(rules: Rules, plan: ShortPlan) -> list[Section]:
    pars = Section("Par", (_par_table(rules, plan.pars),), "right")
    return [*[_keeps(rules, plan)] * (rules.rolls > 1), _short_boxes(rules, plan.pars), pars]


def _keeps(rules: Rules, plan: ShortPlan) -> Section:
    how = Text(
        "Before every reroll, follow the first rule that fits. If it fits in two ways, keep more "
        f"dice, or else higher ones. If none fits, roll all {number_word(rules.dice)}."
        + _SERVED
        * serves(rules)
    )
    return Section("Which dice to keep", (how, with_examples(rules, plan.lines)))


def _short_boxes(rules: Rules, pars: Pars) -> Section:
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
            f"{number_word(pace_dice(rules))} of each open face, reaches {rules.upper_threshold}"
        )
    return words


def _par_table(rules: Rules, pars: Pars) -> Table:
    """The two sections side by side, as far as the rules have both."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for box, par in zip(rules.boxes, pars.by_box, strict=True):
        heading = "Upper box" if box in UPPER else "Lower box"
        sections.setdefault(heading, []).append((box_heading(box), str(par)))
    rows = itertools.zip_longest(*sections.values(), fillvalue=("", ""))
    header = tuple(head for heading in sections for head in (heading, "Par"))
    return Table(header, tuple(tuple(itertools.chain(*row)) for row in rows))


@guards_inputs()
@reads_switches
def card(
    rules: RulesLike = None,
    *,
    short: bool = False,
    output: PathLike | None = None,
    paper: str = "a4",
) -> PrintedCard:
    """One page of advice, which the policy `card` plays. `output` is a .pdf, .svg or .png.

    The `short` card has at most ten rules and one table, and `card:short` plays it.
    """
    loaded = Rules.load(rules)
    return make_card(loaded, output, paper, lambda: _content(loaded, short))


def _content(rules: Rules, short: bool) -> Content:
    outcome = outcome_of(ShortCardPlayer(rules) if short else CardPlayer(rules))
    sections = short_sections(rules, short_plan(rules)) if short else _sections(rules, outcome)
    game, best = _TITLES.get(rules.extends, "Yahtzee"), optimum(rules)
    spec = enough_digits(",.1f", (outcome.mean, best))
    count = sum(len(b.steps) for part in sections for b in part.blocks if isinstance(b, Steps))
    share = f" ({outcome.mean / best:.1%} of the best)" if short and best else ""
    mean, exact = f"{outcome.mean:{spec}}", "Both are exact."
    if outcome.se:
        mean += f" ± {Z95 * outcome.se:{spec}}"
        exact = f"The first is from {outcome.games[0]:,} simulated games, and the second exact."
    page = Page(
        title=f"{game} in {counted(count, 'rule')}" if short else f"How to play {game} well",
        aim="This advice aims for the most points."
        + " In each example, the dark dice are kept." * (rules.rolls > 1),
        rules=tuple(rules_in_words(rules).items()),
        sections=tuple(sections),
        cost=f"This card averages {mean} points a game{share}, where perfect play "
        f"averages {best:{spec}}. {exact}",
        large_print=short,
    )
    headline = {"objective": "points", "mean": outcome.mean, "se": outcome.se, "best_mean": best}
    return Content(page, headline, options=["--short"] * short)


def _sections(rules: Rules, outcome: Outcome) -> list[Section]:
    plan = card_plan(rules)
    sections = [_opening(rules, plan.opening)] if rules.rolls > 1 else []
    if rules.rolls > 2 or (rules.rolls == 2 and len(rules.boxes) > 1):
        sections.append(_later(rules, plan.later))
    sections.append(_boxes(rules, plan.prices))
    if game_tables(rules).threshold:
        sections.append(_bonus(rules, outcome))
    return sections


def _notes(rules: Rules) -> str:
    return f"{_OTHERWISE.format(number_word(rules.dice))} {TIE_RULE}"


def _opening(rules: Rules, lines: Sequence[KeepLine]) -> Section:
    chances = dice_sets(rules.dice).chance
    rolls = np.arange(len(chances))
    keeps = first_that_fits(lines, rules, empty_card(game_tables(rules)), rules.rolls - 1, rolls)
    losses = opening_losses(rules)[rolls, keeps]
    best = int((losses < 1e-9).sum())
    record = f"This is the best keep for all {len(rolls)} rolls."
    if best < len(rolls):
        record = (
            f"This is the best keep for {best} of the {len(rolls)} rolls; "
            f"the rest cost {losses @ chances:.1g} points a game."
        )
    steps, notes = with_examples(rules, lines), Text(f"{_notes(rules)} {record}")
    return Section(
        "The first roll of the game",
        (Text("Follow the first line that fits."), steps, notes),
        "left",
    )


def _later(rules: Rules, lines: Sequence[KeepLine]) -> Section:
    again = (
        f" Look {TIMES[rules.rolls - 1]} a turn, even if you kept all {number_word(rules.dice)}."
    )
    again = _SERVED if serves(rules) else again * (rules.rolls > 2)
    how, notes = Text(f"Follow the first line that fits.{again}"), Text(_notes(rules))
    heading = "Every later roll" if rules.rolls > 2 else "The first roll of every later turn"
    return Section(heading, (how, with_examples(rules, lines), notes), "right")


def _boxes(rules: Rules, prices: Prices) -> Section:
    table, early = [("Box", "Price", "Except")], f"with {prices.early} or more boxes open"
    times = f"points × {prices.weight}, " * (prices.weight > 1)
    for box, usual, special in zip(rules.boxes, prices.usual, prices.special, strict=True):
        exception = f"{early}: price {special}" if special != usual else "–"
        if face_of(box) and game_tables(rules).threshold:
            exception = f"chasing the bonus: {times}price {special}"
        table.append((box_heading(box), str(usual), exception))
    excepts = any(row[2] != "–" for row in table[1:])
    order = [box_label(box) for box in first_zeros(rules, prices)]
    notes = ["In a tie, take the box nearer the top. Count a joker at what it pays."]
    if rules.joker == "none":
        notes = ["In a tie, take the box nearer the top."]
    if order:
        notes.append(
            f"So a zero goes in the cheapest open box: at the start, {', then '.join(order)}."
        )
    how = Text(
        "Take each open box's price from the points that you would score there. "
        "Fill the box that comes out highest, even if that is below zero."
    )
    header, *rows = (row if excepts else row[:2] for row in table)
    return Section(
        "Which box to fill, or give up",
        (how, Table(header, tuple(rows)), Text(" ".join(notes))),
        "left",
    )


def _bonus(rules: Rules, outcome: Outcome) -> Section:
    faces = upper_faces(rules)
    counts = _pace(faces, rules.upper_threshold)
    pace = [count * face for count, face in zip(counts, faces, strict=True)]
    rate = outcome.fills[:, :, 1].sum()
    share = "under 1%" if rate < 0.01 else "over 99%" if rate > 0.99 else f"{rate:.0%}"
    blocks = (
        Text(
            f"{rules.upper_threshold} in the upper section earns {rules.upper_bonus:,}. These "
            f"scores make {sum(pace)}; whatever one box falls short, another must make up."
        ),
        Table(("Box", *(f"{face}s" for face in faces)), (("Pace", *map(str, pace)),)),
        Text(
            f"You are chasing the bonus until you have it, or until {number_word(rules.dice)} of "
            f"each open face would not be enough. This card earns it in {share} of games."
        ),
    )
    return Section("The pace for the bonus", blocks, "right")


def _pace(faces: Sequence[int], threshold: int) -> list[int]:
    """As even a count of each face as reaches the threshold, with any extra dice high."""
    each, short = divmod(threshold, sum(faces))
    counts = [each] * len(faces)
    while short > 0:
        spare = [index for index, count in enumerate(counts) if count == each]
        index = next((index for index in spare if faces[index] >= short), spare[-1])
        counts[index] += 1
        short -= faces[index]
    return counts
