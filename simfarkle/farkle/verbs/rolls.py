"""Single rolls: what one scores, and the odds for each number of dice."""

import functools
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.dice import (
    Dice,
    check_rolls,
    dice_text,
    distinct_rolls,
    parse_dice,
    roll_numbers,
)
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.keys import MOST_DICE
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import keeps_of, wins_at_once
from simfarkle.farkle.verbs.charts import turns as charts
from simfarkle.farkle.wording import number_word, tries_in_words


def score(dice: Dice, rules: RulesLike = None) -> Result:
    """Every keep that a roll offers. `points` is the best one's; 0 for a farkle."""
    rules = Rules.load(rules)
    faces = parse_dice(dice, 1, rules.dice)
    keeps, verdict = keeps_of(rules, faces), "Farkle: nothing scores."
    if len(faces) == 1 and rules.last_die_tries > 1:
        verdict = f"Nothing scores. {tries_in_words(rules)}."
    if keeps:
        hot = "" if keeps[0].dice_left else ", with hot dice"
        verdict = f"The most is {keeps[0].points:,}, for {dice_text(keeps[0].dice)}{hot}."
    return Result(
        rules=rules,
        title=f"What {dice_text(faces)} can score",
        rows=[
            {"keep": list(keep.dice), "points": keep.points, "dice_left": keep.dice_left}
            for keep in keeps
        ],
        columns=[Column("keep"), Column("points", format=","), Column("dice_left")],
        headline={"points": keeps[0].points if keeps else 0},
        notes=["This throw wins the game at once."] * wins_at_once(rules, faces),
        verdict=verdict,
    )


def odds(rules: RulesLike = None) -> Result:
    """By the dice rolled: the chance of a farkle and of hot dice, and the best keep's mean."""
    rules = Rules.load(rules)
    graph, rows = turn_graph(rules, opened=True), []
    for dice, phase in enumerate(graph.by_dice(), 1):
        sampled = np.bincount(_classes_by_roll(graph, dice))
        rolls = int(sampled.sum())
        offers = [(graph.keeps[rolled], int(sampled[rolled])) for rolled in graph.classes(phase)]
        farkles = sum(count for keeps, count in offers if not keeps)
        hot = sum(count for keeps, count in offers if any(not keep.dice_left for keep in keeps))
        points = sum(count * keeps[0].points for keeps, count in offers if keeps)
        rows.append(
            Row(dice=dice, farkle=farkles / rolls, hot_dice=hot / rolls, mean_points=points / rolls)
        )
    notes = [f"{tries_in_words(rules)}; its row counts them all."] * (rules.last_die_tries > 1)
    all_dice, few = number_word(rules.dice).capitalize(), min(3, rules.dice - 1)
    if instant := graph.phases["instant"][0]:
        notes.append(f"{all_dice} dice win at once in one throw of {1 / instant:,.0f}.")
    return Result(
        rules=rules,
        title="The odds of one roll",
        rows=rows,
        columns=[
            Column("dice"),
            Column("farkle", format=".2%"),
            Column("farkle", "Exactly", _fraction("farkle")),
            Column("hot_dice", format=".2%"),
            Column("hot_dice", "Exactly", _fraction("hot_dice")),
            Column("mean_points", format=",.1f"),
        ],
        notes=notes,
        verdict=(
            f"{all_dice} dice farkle in {rows[-1].farkle:.1%} of rolls, "
            f"{number_word(few)} in {rows[few - 1].farkle:.1%}."
        ),
        chart=charts.draw_odds,
    )


def _fraction(key: str) -> Callable[[Row], str]:
    return lambda row: str(Fraction(round(row[key] * 6**MOST_DICE), 6**MOST_DICE))


def _classes_by_roll(graph: TurnGraph, dice: int) -> Ints:
    phase = graph.phases[graph.phase(dice)]
    return graph.edges.sampler[phase["first_roll"] :][: phase["rolls"]]


def roll(count: Count, dice: Count = 6, seed: Count | None = None) -> Ints:
    """`count` rolls of `dice` dice, as an array with a roll in each row."""
    from simfarkle.core.run.rolling import roll_dice

    return roll_dice(count, parse_count(dice, "dice", 1, MOST_DICE), seed)


def score_many(rolls: ArrayLike, rules: RulesLike = None) -> Ints:
    """The points of the best keep in each row of `rolls`; 0 for a farkle."""
    rules = Rules.load(rules)
    checked = check_rolls(rolls, 1, rules.dice)
    return _points_by_roll(rules, checked.shape[1]).take(roll_numbers(checked))


@functools.lru_cache(maxsize=8)
def _points_by_roll(rules: Rules, dice: int) -> Ints:
    distinct, which = distinct_rolls(dice)
    offers = (keeps_of(rules, roll) for roll in distinct)
    points: Ints = np.array([keeps[0].points if keeps else 0 for keeps in offers])[which]
    return points
