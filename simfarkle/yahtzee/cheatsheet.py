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
from simfarkle.yahtzee.boxes import box_label
from simfarkle.yahtzee.engine.exact import outcome_of
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.dice import dice_sets, serves
from simfarkle.yahtzee.model.tables import empty_card, game_tables
from simfarkle.yahtzee.policies.card_fitting import CardPlayer, card_plan
from simfarkle.yahtzee.policies.card_lines import NO_FIT, KeepLine
from simfarkle.yahtzee.policies.card_plan import Pars, Plan, pace_dice
from simfarkle.yahtzee.policies.card_search import zeros_in_order
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.points import optimum
from simfarkle.yahtzee.wording import box_heading, rules_in_words

_MOST_PAR_ROWS = 10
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


def _sections(rules: Rules, plan: Plan) -> list[Section]:
    pars = Section("Par", (_par_table(rules, plan.pars),), "right")
    return [*[_keeps(rules, plan)] * (rules.rolls > 1), _boxes(rules, plan.pars), pars]


def _keeps(rules: Rules, plan: Plan) -> Section:
    how = Text(
        "Before every reroll, follow the first rule that fits. If it fits in two ways, keep more "
        f"dice, or else higher ones. If none fits, roll all {number_word(rules.dice)}."
        + _SERVED
        * serves(rules)
    )
    return Section("Which dice to keep", (how, with_examples(rules, plan.lines)))


def _boxes(rules: Rules, pars: Pars) -> Section:
    steps = [
        "Fill the box where your points beat par by most, or miss it by least. "
        "In a tie, take the box higher on the score sheet."
    ]
    if order := [box_label(box) for box in zeros_in_order(rules, pars)]:
        steps[0] += f" With nothing to score early on, give up {', then '.join(order)}."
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
    """The two sections side by side, as far as the rules have both. A long card is halved."""
    cells = [
        (box_heading(box), str(par)) for box, par in zip(rules.boxes, pars.by_box, strict=True)
    ]
    cut, headings = len(upper_faces(rules)), ("Upper box", "Lower box")
    if len(cells) - cut > _MOST_PAR_ROWS:
        cut, headings = len(cells) // 2, ("Box", "Box")
    halves = cells[:cut], cells[cut:]
    header = [(heading, "Par") for heading, half in zip(headings, halves, strict=True) if half]
    rows = itertools.zip_longest(*filter(None, halves), fillvalue=("", ""))
    return Table(sum(header, ()), tuple(sum(row, ()) for row in rows))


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
    outcome = outcome_of(CardPlayer(rules, short))
    sections = _sections(rules, card_plan(rules, short))
    game, best = _TITLES.get(rules.extends, "Yahtzee"), optimum(rules)
    spec = enough_digits(",.1f", (outcome.mean, best))
    count = sum(len(b.steps) for part in sections for b in part.blocks if isinstance(b, Steps))
    share = f" ({outcome.mean / best:.1%} of the best)" if best else ""
    mean, exact = f"{outcome.mean:{spec}}", "Both are exact."
    if outcome.se:
        mean += f" ± {Z95 * outcome.se:{spec}}"
        exact = f"The first is from {outcome.games[0]:,} simulated games, and the second exact."
    page = Page(
        title=f"{game} in {counted(count, 'rule')}" if short else f"How to play {game} well",
        aim="This advice aims for the most points.",
        rules=tuple(rules_in_words(rules).items()),
        sections=tuple(sections),
        cost=f"This card averages {mean} points a game{share}, where perfect play "
        f"averages {best:{spec}}. {exact}",
        large_print=short,
    )
    headline = {"objective": "points", "mean": outcome.mean, "se": outcome.se, "best_mean": best}
    return Content(page, headline, options=["--short"] * short)
