import functools
import random

import pandas as pd
import pytest
import yatzy_solver
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.yahtzee import ranking
from simfarkle.yahtzee.value import needs
from tests.yahtzee import plain

PEERS = {
    "basic": "american+no-bonus",
    "official": "american+forced-joker",
    "free-joker": "american",
    "yatzy": "yatzy-scandinavian",
}


def values(rows):
    return {row["box"] or tuple(row["keep"]): row["value"] for row in rows}


@pytest.mark.parametrize(
    ("dice", "rolls_left", "expected"),
    [
        ("22333", 0, {"full-house": 246.4151, "threes": 241.7942}),
        ("55666", 0, {"three-of-a-kind": 246.8678, "full-house": 246.4151}),
        ("16666", 0, {"sixes": 261.0590}),
        ("22333", 2, {(3, 3, 3): 249.4187}),
        ("12344", 2, {(4, 4): 244.0543}),
    ],
)
def test_first_turns(dice, rolls_left, expected):
    found = values(yahtzee.advise(dice, rolls_left=rolls_left).rows)
    assert next(iter(found)) == next(iter(expected))
    assert {move: found[move] for move in expected} == approx(expected, abs=1e-4)


def random_position(rules, chooser):
    boxes = chooser.sample(rules.boxes, chooser.randint(1, len(rules.boxes)))
    filled = [face for face, box in enumerate(plain.UPPER, 1) if box not in boxes]
    dice = chooser.choices(range(1, 7), k=5)
    return {
        "dice": sorted(dice[:1] * 5 if chooser.random() < 0.2 else dice),
        "rolls_left": chooser.randrange(3),
        "open": boxes,
        "upper": sum(face * chooser.randint(0, 5) for face in filled),
        "has_yahtzee": "yahtzee" not in boxes and chooser.random() < 0.5,
    }


@pytest.mark.slow
@pytest.mark.parametrize("preset", PEERS)
def test_every_option_agrees_with_the_peer(preset):
    rules, chooser = yahtzee.Rules.load(preset), random.Random(preset)
    variant = yatzy_solver.Variant(PEERS[preset])
    peer = yatzy_solver.Solver.build(variant)
    five = {"five_of_a_kind": "yahtzee", "yatzy": "yahtzee"}
    boxes = {name: five.get(name, name.replace("_", "-")) for name in variant.categories}
    positions = [random_position(rules, chooser) for _ in range(1000)]
    ours = yahtzee.advise_many(pd.DataFrame(positions), rules, every_move=True)
    by_position = [[] for _ in positions]
    for number, row in zip(ours.index, ours.to_dict("records"), strict=True):
        by_position[number].append(row)
    for position, rows in zip(positions, by_position, strict=True):
        filled = ",".join(name for name in boxes if boxes[name] not in position["open"]) or "-"
        situation = (
            f"dice {' '.join(map(str, position['dice']))} | rolls {position['rolls_left']} | "
            f"upper {min(position['upper'], 63)} | filled {filled}"
        )
        if rules.yahtzee_bonus and "yahtzee" not in position["open"]:
            situation += f" | five_of_a_kind {50 * position['has_yahtzee']}"
        theirs = {}
        for action, value in peer.option_values(situation):
            verb, *words = action.replace(" -", "").split()
            theirs[boxes[words[0]] if verb == "score" else tuple(map(int, words))] = value
        assert values(rows) == approx(theirs, abs=1e-9, rel=0), situation


def test_needing_points_changes_the_box():
    assert yahtzee.advise("11112", open="yahtzee,chance").best.box == "yahtzee"
    advice = yahtzee.advise("11112", open="yahtzee,chance", need=41)
    assert (advice.objective, advice.best.box) == ("need", "chance")
    assert advice.best.value == approx(0.04603, abs=1e-5)


@pytest.mark.parametrize("need", [1, 5000])
def test_points_decide_when_the_need_is_sure_or_hopeless(need):
    position = {"open": "fours,chance,yahtzee", "upper": 0, "rolls_left": 1}
    advice = yahtzee.advise("12446", need=need, **position)
    assert advice.best.keep == yahtzee.advise("12446", **position).best.keep
    assert advice.best.value == approx(float(need == 1))


@pytest.mark.kernels
@pytest.mark.parametrize(("need", "has_yahtzee"), [(30, False), (70, False), (150, True)])
def test_need_against_plain_recursion(need, has_yahtzee):
    rules = yahtzee.Rules.load(
        "official", boxes="twos,fours,full-house,yahtzee", upper_threshold=18
    )
    sheet, dice = plain.Sheet(("fours", "full-house"), 6, has_yahtzee), (2, 2, 4, 4, 4)
    solver = plain.Solver(rules)
    expected = {box: solver.box(sheet, need, dice, box) for box in sheet.open}
    expected |= {keep: solver.keep(sheet, need, keep, 2) for keep in plain.keeps(dice) - {dice}}
    advice = yahtzee.advise(dice, rules, rolls_left=2, need=need, **sheet._asdict())
    assert values(advice.rows) == approx(expected, abs=1e-12)


def keep_every_table(monkeypatch):
    monkeypatch.setattr(ranking, "need_table", functools.partial(needs.need_table, on_the_spot=0))


def test_a_kept_table_agrees_with_one_solved_on_the_spot(monkeypatch):
    rules = yahtzee.Rules.load("official", boxes="ones,sixes,yahtzee,chance", upper_threshold=20)
    position = {"rolls_left": 1, "filled": "ones", "upper": 2, "need": 120}
    fresh = yahtzee.advise("56666", rules, **position).rows
    keep_every_table(monkeypatch)
    with monkeypatch.context() as tight, pytest.raises(SimfarkleError, match="over the limit"):
        tight.setattr(limits, "TABLE_BYTES", 100)
        yahtzee.advise("56666", rules, **position)
    assert yahtzee.advise("56666", rules, **position).rows == fresh
    yahtzee.advise("56666", rules, need=300)
    monkeypatch.delattr(needs, "_solve")  # the whole game's table now answers
    assert yahtzee.advise("56666", rules, **position).rows == fresh


def test_a_long_shots_table_serves_the_rest_of_its_game_and_no_other(monkeypatch):
    rules = yahtzee.Rules.load("official", boxes="ones,sixes,yahtzee,chance", yahtzee_bonus=301)
    position = {"rolls_left": 1, "filled": "yahtzee", "has_yahtzee": True, "upper": 0}
    fresh = {n: yahtzee.advise("56666", rules, need=n, **position).rows for n in (660, 330)}
    keep_every_table(monkeypatch)
    yahtzee.advise("56666", rules, need=710)
    with monkeypatch.context() as solved:
        solved.delattr(needs, "_solve")
        assert yahtzee.advise("56666", rules, need=660, **position).rows == fresh[660]
    assert yahtzee.advise("56666", rules, need=330, **position).rows == fresh[330]


def test_a_frame_is_advised_as_its_rows_would_be():
    positions = [
        {"dice": 22333, "rolls_left": 2},
        {"dice": "1 1 1 1 2", "open": ["yahtzee", "chance"], "need": 41},
        {"dice": [6, 6, 6, 2, 1], "filled": "ones, 2s", "upper": 7, "rolls_left": 1},
    ]
    frame = pd.DataFrame(positions, index=list("abc"))
    every, best = yahtzee.advise_many(frame, every_move=True), yahtzee.advise_many(frame)
    for label, position in zip("abc", positions, strict=True):
        advice = yahtzee.advise(**position)
        assert values(every.loc[label].to_dict("records")) == approx(values(advice.rows))
        assert best.loc[label, "value"] == approx(advice.best.value)
    assert yahtzee.advise_many(frame[:0]).empty
    with pytest.raises(SimfarkleError, match="Row 'c': An upper subtotal of 99"):
        yahtzee.advise_many(frame.assign(upper=[0, None, 99]))


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"filled": "fives", "upper": 7}, "impossible with only fives filled.*5 or 10"),
        ({"upper": 3}, "No upper box is filled"),
        ({"filled": "fives"}, "--upper"),
        ({"open": "ones,chance", "filled": "chance"}, "chance cannot be both open and filled"),
        ({"open": "ones", "filled": "chance"}, "neither open nor filled"),
        ({"filled": "upper,lower"}, "card is full"),
        ({"has_yahtzee": True}, "but it is open"),
        ({"rolls_left": 3}, "0 to 2"),
        ({"need": 0}, "need must be from 1"),
    ],
)
def test_impossible_positions(position, message):
    with pytest.raises(SimfarkleError, match=message):
        yahtzee.advise("12345", **position)


@pytest.mark.parametrize("every_move", [False, True])
def test_positions_beside_their_answers(every_move):
    given = {"dice": ["22333", "12344", "66666"], "rolls_left": [2, 0, 1], "box": ["a", "b", "c"]}
    positions = pd.DataFrame({**given, "box_given": [1, 2, 3]}, index=["x", "y", "x"])
    answers = yahtzee.advise_many(positions, every_move=every_move)
    both = yahtzee.advise_many(positions, every_move=every_move, with_positions=True)
    assert list(both) == ["dice", "rolls_left", "box_given_given", "box_given", *answers]
    assert both[list(answers)].equals(answers)
    best = both.drop_duplicates("dice")
    assert best.iloc[:, :4].to_numpy().tolist() == positions.to_numpy().tolist()
    assert best.iloc[-1].box == "yahtzee"
    assert list(yahtzee.advise_many(positions[:0], with_positions=True)) == list(both)
