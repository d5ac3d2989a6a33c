"""The content of the printed card, as plain data. The policy `card` plays this and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.yahtzee.boxes import box_label, face_of
from simfarkle.yahtzee.model.keeps import KEEPS, ROLL_CHANCE, ROLL_COUNT, ROLLS, SIZES, STAND, Faces
from simfarkle.yahtzee.model.tables import empty_card, game_tables, upper_faces
from simfarkle.yahtzee.play.exact import Outcome, built_in_outcome
from simfarkle.yahtzee.policies.card.fitting import card_plan, opening_losses
from simfarkle.yahtzee.policies.card.patterns import NO_FIT, TIE_RULE, KeepLine, first_that_fits
from simfarkle.yahtzee.policies.card.plan import Prices
from simfarkle.yahtzee.policies.card.search import first_zeros
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.solver.points import optimum
from simfarkle.yahtzee.wording import rules_in_words

_OTHERWISE = "If no line fits, roll all five again."


@dataclass(frozen=True)
class Line:
    text: str
    dice: Faces
    kept: tuple[bool, ...]


@dataclass(frozen=True)
class Section:
    key: str
    heading: str
    intro: str
    lines: tuple[Line, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    """Its header row first."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class CardPage:
    rules_in_words: dict[str, str]
    sections: tuple[Section, ...]
    mean: float
    optimum: float


def card_page(rules: RulesLike = None) -> CardPage:
    rules = Rules.load(rules)
    plan, outcome = card_plan(rules), built_in_outcome("card", rules)
    later = Section(
        "keeps",
        "Every later roll",
        "Follow the first line that fits. Look twice a turn, even if you kept all five.",
        _with_examples(rules, plan.later),
        notes=(_OTHERWISE, TIE_RULE),
    )
    sections = [_opening(rules, plan.opening), later, _boxes(rules, plan.prices)]
    if game_tables(rules).threshold:
        sections.append(_bonus(rules, outcome))
    return CardPage(rules_in_words(rules), tuple(sections), outcome.mean, optimum(rules))


def _opening(rules: Rules, lines: Sequence[KeepLine]) -> Section:
    rolls = np.arange(ROLL_COUNT)
    keeps = first_that_fits(lines, rules, empty_card(game_tables(rules)), 2, rolls)
    losses = opening_losses(rules)[rolls, keeps]
    best = int((losses < 1e-9).sum())
    record = f"This is the best keep for all {ROLL_COUNT} rolls."
    if best < ROLL_COUNT:
        record = (
            f"This is the best keep for {best} of the {ROLL_COUNT} rolls; "
            f"the rest cost {losses @ ROLL_CHANCE:.1g} points a game."
        )
    return Section(
        "opening",
        "The first roll of the game",
        "Follow the first line that fits.",
        _with_examples(rules, lines),
        notes=(_OTHERWISE, TIE_RULE, record),
    )


def _with_examples(rules: Rules, lines: Sequence[KeepLine]) -> tuple[Line, ...]:
    """Each line with a likely roll, if possible one that no earlier line takes on an empty card."""
    card, rolls = empty_card(game_tables(rules)), np.arange(ROLL_COUNT)
    taken, shown = np.zeros(ROLL_COUNT, bool), []
    for line in lines:
        keeps = line.keeps(rules, card, line.rolls_left or 2, rolls)
        fits = keeps != NO_FIT
        fewest_kept = -SIZES[keeps * fits]
        roll = np.lexsort((ROLL_CHANCE, fewest_kept, ~taken, fits))[-1]
        dice = ROLLS[roll]
        keep = dice if keeps[roll] == STAND else KEEPS[keeps[roll]]
        kept = tuple(
            dice[: place + 1].count(die) <= keep.count(die) for place, die in enumerate(dice)
        )
        shown.append(Line(line.text(), dice, kept))
        taken |= fits
    return tuple(shown)


def _boxes(rules: Rules, prices: Prices) -> Section:
    table, early = [("Box", "Price", "Except")], f"with {prices.early} or more boxes open"
    times = f"points × {prices.weight}, " * (prices.weight > 1)
    for box, usual, special in zip(rules.boxes, prices.usual, prices.special, strict=True):
        exception = f"{early}: price {special}" if special != usual else "–"
        if face_of(box) and game_tables(rules).threshold:
            exception = f"chasing the bonus: {times}price {special}"
        table.append((box_label(box).capitalize(), str(usual), exception))
    excepts = any(row[2] != "–" for row in table[1:])
    order = [box_label(box) for box in first_zeros(rules, prices)]
    notes = ["In a tie, take the box nearer the top. Count a joker at what it pays."]
    if rules.joker == "none":
        notes = ["In a tie, take the box nearer the top."]
    if order:
        notes.append(
            f"So a zero goes in the cheapest open box: at the start, {', then '.join(order)}."
        )
    return Section(
        "boxes",
        "Which box to fill, or give up",
        "Take each open box's price from the points that you would score there. "
        "Fill the box that comes out highest, even if that is below zero.",
        table=tuple(row if excepts else row[:2] for row in table),
        notes=tuple(notes),
    )


def _bonus(rules: Rules, outcome: Outcome) -> Section:
    faces = upper_faces(rules)
    counts = _pace(faces, rules.upper_threshold)
    pace = [count * face for count, face in zip(counts, faces, strict=True)]
    return Section(
        "bonus",
        "The pace for the bonus",
        f"{rules.upper_threshold} in the upper section earns {rules.upper_bonus:,}. These scores "
        f"make {sum(pace)}; whatever one box falls short, another must make up.",
        table=(("Box", *(f"{face}s" for face in faces)), ("Pace", *map(str, pace))),
        notes=(
            "You are chasing the bonus until you have it, or until five of each open face "
            "would not be enough.",
            f"This card earns it in {outcome.fills[:, :, 1].sum():.0%} of games.",
        ),
    )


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
