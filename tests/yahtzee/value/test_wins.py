"""The chances against rivals: reference figures, the plain game, and the estimate's error."""

import random

import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.yahtzee.model.tables import empty_card, game_tables, row_of
from simfarkle.yahtzee.value import chances, estimate
from tests.yahtzee import plain, plain_wins, tables
from tests.yahtzee.test_house_rules import house

pytestmark = pytest.mark.kernels

SMALL = yahtzee.Rules.load(
    "official", boxes="ones,twos,threes,full-house,large,yahtzee", upper_threshold=16
)


def seeds(quick, slow):
    later = (pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))
    return pytest.mark.parametrize("seed", [*range(quick), *later])


def values(advice):
    return {row.box or tuple(row.keep): row.value for row in advice.rows}


def player(rules, chooser, left):
    """A sheet and a score that the plain game reaches, often by Yahtzees."""
    sheet, score = plain.Sheet(rules.boxes), 0
    while len(sheet.open) > left:
        rolled = chooser.choice(plain.rolls_of(rules.dice))
        dice = chooser.choice([rolled, (chooser.randint(1, 6),) * rules.dice])
        box = chooser.choice(list(plain.options(rules, sheet, dice)))
        points, sheet = plain.fill(rules, sheet, dice, box)
        score += points
    return sheet, score


def arguments(*players):
    own, *rivals = ({**sheet._asdict(), "score": score} for sheet, score in players)
    return {**own, "rivals": rivals}


@pytest.mark.parametrize(
    ("dice", "left", "boxes", "upper", "rival", "lead", "best"),
    [
        ("23366", 2, "large,sixes", 48, "open=chance,full-house", -30,
         {(6, 6): 0.322697, (3, 6, 6): 0.293356}),
        ("22556", 1, "chance", None, "open=chance", 0, {(5, 5, 6): 0.431223}),
        ("14455", 0, "ones,fours,full-house", 50, "open=fives,yahtzee,large; upper=49", 5,
         {"ones": 0.450236, "full-house": 0.420407}),
        ("22345", 2, "twos,large,yahtzee", 57, "open=threes,4ofk; upper=54", -35,
         {(2, 3, 4, 5): 0.443515, (2, 2): 0.431314}),
    ],
)  # fmt: skip
def test_reference_positions(dice, left, boxes, upper, rival, lead, best):
    advice = yahtzee.advise(
        dice,
        rolls_left=left,
        open=boxes,
        upper=upper,
        score=170 + lead,
        rivals=f"score=170;{rival}",
    )
    assert dict(list(values(advice).items())[: len(best)]) == approx(best, abs=1e-6)
    assert (advice.objective, advice.method, advice.se) == ("win", "exact", 0)


def check_duel(rules, chooser, left, fewer):
    (sheet, score), (other, theirs) = players = [
        player(rules, chooser, left - n) for n in (0, fewer)
    ]
    solver, dice = plain_wins.Solver(rules), chooser.choice(plain.ROLLS)
    rolls_left = chooser.randrange(rules.rolls)
    advice = yahtzee.advise(dice, rules, rolls_left=rolls_left, **arguments(*players))
    expected = solver.moves(
        sheet, lambda p, after: 1 - solver.duel(other, after, theirs - score - p), dice, rolls_left
    )
    assert values(advice) == approx(expected, abs=1e-12)
    result, win = (
        yahtzee.solve(rules, **arguments(*players)),
        solver.duel(sheet, other, score - theirs),
    )
    assert (result.method, result.wins) == ("exact", approx([win, 1 - win], abs=1e-12))


@seeds(4, 20)
def test_two_players_under_mixed_rules(seed):
    check_duel(house(seed), random.Random(seed), 2, seed % 2)


@seeds(1, 6)
def test_two_players_with_bonuses_and_jokers_in_the_balance(seed):
    check_duel(SMALL, random.Random(seed), 3, 1 - seed // 4)


@pytest.mark.slow
def test_two_players_with_four_boxes_each():
    rules = yahtzee.Rules.load("free-joker", boxes="ones,small,large,yahtzee", upper_threshold=3)
    check_duel(rules, random.Random(0), 4, 0)


@pytest.mark.parametrize("others", [(40,), (40, 40), (40, 9, 40, 40), (0,), (1000,)])
def test_rivals_who_have_finished(others):
    rules = yahtzee.Rules(boxes="ones,twos,full-house,large,yahtzee", yahtzee=1000, upper_bonus=0)
    solver, sheet = plain_wins.Solver(rules), plain.Sheet(("large-straight",))
    position = {"open": sheet.open, "score": 0, "rivals": [f"score={each}" for each in others]}
    result, win = yahtzee.solve(rules, **position), solver.against_scores(sheet, 0, others)
    rest = [(1 - win) * plain_wins.share(each, [*others[:n], *others[n + 1 :], -1])
            for n, each in enumerate(others)]  # fmt: skip
    assert (result.method, result.wins) == ("exact", approx([win, *rest], abs=1e-12))
    dice = (1, 2, 2, 3, 4)
    expected = solver.moves(
        sheet, lambda p, after: solver.against_scores(after, p, others), dice, 1
    )
    assert values(yahtzee.advise(dice, rules, rolls_left=1, **position)) == approx(expected)


def test_a_tie_can_be_all_that_is_left():
    result = yahtzee.solve(open="yahtzee", score=150, rivals=["score=200"] * 2)
    assert result.win == approx(0.046028643 / 3)


@pytest.mark.parametrize(("score", "chance"), [(60, 0), (290, 1)])
@pytest.mark.parametrize("rivals", [1, 2])
def test_points_decide_a_game_that_is_decided(score, chance, rivals):
    position = {"rolls_left": 2, "open": "chance,full-house"}
    rival = "score=180; open=small,3ofk"
    advice = yahtzee.advise("23366", **position, score=score, rivals=[rival] * rivals)
    assert list(values(advice)) == list(values(yahtzee.advise("23366", **position)))
    assert [row.value for row in advice.rows] == approx([chance] * len(advice.rows), abs=1e-13)


@pytest.mark.parametrize("seats", [3, 4, 8])
def test_the_estimate_against_every_way_to_end(seats):
    rules = yahtzee.Rules(boxes="ones,small,large", small_straight=2, large_straight=3)
    chooser, solver = random.Random(seats), plain_wins.Solver(rules)
    left = [2] * (seats - 1) + [1] if seats < 8 else [1] * 4 + [0] * 4
    (sheet, score), *rivals = players = [player(rules, chooser, count) for count in left]

    def worth(points, after):
        return solver.estimate([(after, score + points), *rivals])

    advice = yahtzee.advise("12346", rules, rolls_left=1, **arguments(*players))
    assert values(advice) == approx(solver.moves(sheet, worth, (1, 2, 3, 4, 6), 1), abs=1e-4)
    result = yahtzee.solve(rules, **arguments(*players))
    assert result.win == approx(solver.turn(sheet, worth), abs=1e-4)
    assert (result.method, sum(result.wins)) == ("estimate", approx(1))
    assert 0.01 < result.win < 0.99
    assert 0 < result.se <= chances.ERROR_AT_EVENS


def test_prospects_for_points_are_the_distribution_of_best_play():
    game = game_tables(SMALL)
    spans, above = estimate.solve_prospects(SMALL, np.True_, aimed_boxes=0).values()
    low, start, width = spans[row_of(game, empty_card(game), 0)]
    expected = 1 - np.cumsum(yahtzee.solve(SMALL).distribution)
    found = np.zeros(len(expected))
    found[:low], found[low : low + width] = 1, above[start : start + width] / estimate.SURE
    assert found == approx(expected, abs=5e-5)


def test_the_whole_table_gives_what_a_part_does(monkeypatch):
    position = arguments(*(player(SMALL, random.Random(n), 5) for n in range(3)))
    part = yahtzee.solve(SMALL, **position).wins
    monkeypatch.setattr(estimate, "prospects_of", lambda rules, _: estimate.whole_prospects(rules))
    assert yahtzee.solve(SMALL, **position).wins == part


def test_a_table_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 1000)
    with pytest.raises(SimfarkleError, match="lower the bonuses"):
        yahtzee.solve(SMALL, rivals="open=upper,lower")


@pytest.mark.slow
def test_the_estimate_is_within_its_error_of_exact_chances(monkeypatch):
    rules = yahtzee.Rules()
    positions = list(tables.from_play(rules, 2, [16, 17] * 10))
    estimates = np.array([chances.table_chances(rules, table).wins[0] for table in positions])
    monkeypatch.setattr(chances, "MOST_EXACT_BOXES", 5)
    errors = estimates - [chances.table_chances(rules, table).wins[0] for table in positions]
    stated = np.array([chances.standard_error("estimate", each) for each in estimates])
    assert 0 < (errors**2).sum() < (stated**2).sum()


@pytest.mark.slow
def test_the_estimate_is_within_its_error_of_what_happens():
    rules = yahtzee.Rules()
    positions = list(tables.from_play(rules, 3, range(8, 38, 2)))
    assert tables.error_at_evens(rules, positions, 4000) < chances.ERROR_AT_EVENS
