"""Single rolls: what one scores, and the odds for each number of dice."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.dice import Dice, check_rolls, dice_text, parse_dice, roll_numbers
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.keys import DICE
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import keeps_of
from simfarkle.farkle.verbs.charts import turns as charts


def score(dice: Dice, rules: RulesLike = None) -> Result:
    """Every keep that a roll offers. `points` is the best one's; 0 for a farkle."""
    rules, faces = Rules.load(rules), parse_dice(dice, 1, DICE)
    keeps = keeps_of(rules, faces)
    verdict = "Farkle: nothing scores."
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
        verdict=verdict,
    )


def odds(rules: RulesLike = None) -> Result:
    """For 1 to 6 dice: the chance of a farkle and of hot dice, and the best keep's mean points."""
    rules = Rules.load(rules)
    graph, rows = turn_graph(rules, opened=True), []
    for dice, phase in enumerate(graph.by_dice(), 1):
        rolls, sampled = 6**dice, np.bincount(_classes_by_roll(graph, dice))
        offers = [(graph.keeps[rolled], int(sampled[rolled])) for rolled in graph.classes(phase)]
        farkles = sum(count for keeps, count in offers if not keeps)
        hot = sum(count for keeps, count in offers if any(not keep.dice_left for keep in keeps))
        points = sum(count * keeps[0].points for keeps, count in offers if keeps)
        rows.append(
            Row(dice=dice, farkle=farkles / rolls, hot_dice=hot / rolls, mean_points=points / rolls)
        )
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
        verdict=f"Six dice farkle in {rows[5].farkle:.1%} of rolls, three in {rows[2].farkle:.1%}.",
        chart=charts.draw_odds,
    )


def _fraction(key: str) -> Callable[[Row], str]:
    return lambda row: str(Fraction(round(row[key] * 6**row.dice), 6**row.dice))


def _classes_by_roll(graph: TurnGraph, dice: int) -> Ints:
    phase = graph.phases[graph.phase(dice)]
    return graph.edges.sampler[phase["first_roll"] :][: phase["rolls"]]


def roll(count: Count, dice: Count = DICE, seed: Count | None = None) -> Ints:
    """`count` rolls of `dice` dice, as an array with a roll in each row."""
    from simfarkle.core.run.rolling import roll_dice

    return roll_dice(count, parse_count(dice, "dice", 1, DICE), seed)


def score_many(rolls: ArrayLike, rules: RulesLike = None) -> Ints:
    """The points of the best keep in each row of `rolls`; 0 for a farkle."""
    checked, graph = check_rolls(rolls, 1, DICE), turn_graph(Rules.load(rules), opened=True)
    by_roll: Ints = (graph.most_gain * graph.step)[_classes_by_roll(graph, checked.shape[1])]
    return by_roll.take(roll_numbers(checked))
