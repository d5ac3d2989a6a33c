"""Single rolls and the dice that make them: what one scores, the odds, and the catalogue."""

import functools
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import (
    Dice,
    check_rolls,
    distinct_rolls,
    parse_dice,
    roll_numbers,
)
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.phrases import chance_digits, counted, number_word
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.api import charts, weighted_charts
from simfarkle.farkle.api.questions import hand_columns, hand_rows, with_loadouts
from simfarkle.farkle.keys import FACES, JOKER, MOST_DICE
from simfarkle.farkle.model.catalogues import BUILT_IN, WEIGHTS, load_catalogue
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.model.loadouts import LoadoutsLike, first_pool, parse_loadouts
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import keeps_of, wins_at_once
from simfarkle.farkle.wording import face_names, faces_text, tries_in_words


def score(dice: Dice, rules: RulesLike = None) -> Result:
    """Every keep that a roll offers; J is a joker. `points` is the best one's, or 0."""
    rules = Rules.load(rules)
    faces = parse_dice(dice, 1, rules.dice, JOKER)
    keeps, verdict = keeps_of(rules, faces), "Farkle: nothing scores."
    if len(faces) == 1 and rules.last_die_tries > 1:
        verdict = f"Nothing scores. {tries_in_words(rules)}."
    if keeps:
        hot = "" if keeps[0].dice_left else ", with hot dice"
        verdict = f"The most is {keeps[0].points:,}, for {faces_text(keeps[0].dice)}{hot}."
    return Result(
        rules=rules,
        title=f"What {faces_text(faces)} can score",
        rows=[
            {"keep": face_names(keep.dice), "points": keep.points, "dice_left": keep.dice_left}
            for keep in keeps
        ],
        columns=[Column("keep"), Column("points", format=","), Column("dice_left")],
        headline={"points": keeps[0].points if keeps else 0},
        notes=["This throw wins the game at once."] * wins_at_once(rules, faces),
        verdict=verdict,
    )


def odds(
    rules: RulesLike = None,
    *,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
) -> Result:
    """By the dice rolled: the chance of a farkle and of hot dice, and the best keep's mean.

    With a `loadout`, there is a row for each `hand` of its dice.
    """
    rules = Rules.load(rules)
    loadouts = parse_loadouts(rules, loadout, catalogue)
    graph = turn_graph(rules, True, first_pool(loadouts))
    rows = [
        Row(hand | each)
        for hand, each in zip(hand_rows(graph, loadouts), roll_odds(graph), strict=True)
    ]
    notes = [f"{tries_in_words(rules)}; its row counts them all."] * (rules.last_die_tries > 1)
    all_dice, few = number_word(rules.dice).capitalize(), min(3, rules.dice - 1)
    if instant := graph.phases["instant"][0]:
        notes.append(f"{all_dice} dice win at once in one throw of {1 / instant:,.0f}.")
    columns = hand_columns(graph, "Dice")
    for key in ("farkle", "hot_dice"):
        exactly = [Column(key, "Exactly", _fraction(key))] * (not graph.pool)
        columns += [
            Column(key, format=chance_digits(".2%", rows[-1][key]) if graph.pool else ".2%")
        ]
        columns += exactly
    some = sorted(row.farkle for row in rows if row.dice == few)
    spread = " to ".join(dict.fromkeys(f"{chance:.1%}" for chance in (some[0], some[-1])))
    spec = chance_digits(".1%", rows[-1].farkle) if graph.pool else ".1%"
    result = Result(
        rules=rules,
        title="The odds of one roll",
        rows=rows,
        columns=[*columns, Column("mean_points", format=",.1f")],
        notes=notes,
        verdict=(
            f"{all_dice} dice farkle in {rows[-1].farkle:{spec}} of rolls, "
            f"{number_word(few)} in {spread}."
        ),
        chart=charts.draw_odds,
    )
    if graph.pool:
        result._chart = functools.partial(
            weighted_charts.draw_odds, [row.farkle for row in odds(rules).rows]
        )
    return with_loadouts(result, loadouts)


def roll_odds(graph: TurnGraph) -> list[Row]:
    """By hand, from one die up."""
    hot, rows = np.zeros(len(graph.keeps), bool), []
    hot[graph.keep_class[graph.phases["dice"][graph.edges.keep_phase] == graph.dice]] = True
    figures = np.stack([graph.keep_counts == 0, hot, graph.most_gain * graph.step])
    weights = graph.edges.class_chance
    if not graph.pool:  # whole throws are counted, so that chances are exact to the last digit
        weights = np.round(weights * 6**MOST_DICE)
    for own in map(graph.classes, graph.by_dice()):
        means = (figures[:, own] @ weights[own] / weights[own].sum()).tolist()
        rows.append(Row(zip(("farkle", "hot_dice", "mean_points"), means, strict=True)))
    return rows


def _fraction(key: str) -> Callable[[Row], str]:
    return lambda row: str(Fraction(round(row[key] * 6**MOST_DICE), 6**MOST_DICE))


def roll(count: Count, dice: Count = 6, seed: Count | None = None) -> Ints:
    """`count` rolls of `dice` dice, as an array with a roll in each row."""
    from simfarkle.core.run.streams import roll_dice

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


def dice(rules: RulesLike = None, *, catalogue: PathLike | None = None) -> Result:
    """The dice of "kcd2" (the default), "kcd1" or a CSV file. The rows are such a file's."""
    rules, found = Rules.load(rules), load_catalogue(catalogue)
    rows = [
        Row(name=name, **dict(zip(WEIGHTS, weights, strict=True)), joker=die.joker)
        for name, die, weights in found.dice.values()
    ]
    notes = ["On a joker die, the 1 is a joker."] * any(row.joker for row in rows)
    if found.name in BUILT_IN:
        notes.append(
            "Patches have changed some dice. For weights of your own, save --format csv, edit it, "
            "and give it as --catalogue."
        )
    return Result(
        rules=rules,
        title=f"The dice of {found.name}, with the chance of each face",
        rows=rows,
        columns=[
            Column("name", "Die"),
            *(
                Column(key, str(face), functools.partial(_chance, key))
                for face, key in zip(FACES, WEIGHTS, strict=True)
            ),
            Column("name", "Joker", lambda row: "yes" * row.joker),
        ],
        headline={"catalogue": found.name},
        notes=notes,
        verdict=f"{counted(len(rows), 'kind')} of dice. Name them in --loadout or --have.",
        rules_named="any",
    )


def _chance(key: str, row: Row) -> str:
    most = max(row[each] for each in WEIGHTS)
    return f"{row[key] / most / sum(row[each] / most for each in WEIGHTS):.1%}"
