"""Single rolls: what one scores, and the odds for each number of dice."""

from collections.abc import Callable
from fractions import Fraction

from simfarkle.core.inputs.dice import Dice, dice_text, parse_dice
from simfarkle.core.report.results import Column, Result, Row
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.verbs.charts import turns as charts


def score(dice: Dice, rules: RulesLike = None) -> Result:
    """Every keep that a roll offers. `points` is the best one's; 0 for a farkle."""
    rules, faces = Rules.load(rules), parse_dice(dice, 1, 6)
    table = score_table(rules)
    keeps = table.keeps[table.class_of(faces)]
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
    table = score_table(rules)
    rows = []
    for dice in range(1, 7):
        farkles = hot = points = 0
        for roll_class in range(table.class_start[dice], table.class_start[dice + 1]):
            keeps, count = table.keeps[roll_class], int(table.class_rolls[roll_class])
            farkles += count * (not keeps)
            hot += count * any(not keep.dice_left for keep in keeps)
            points += count * keeps[0].points if keeps else 0
        rolls = 6**dice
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
