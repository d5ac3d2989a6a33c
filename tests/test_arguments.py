"""Python's arguments mean what they say, or are refused."""

import inspect
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.run import streams
from tests import plain_streams

SHORT = farkle.Rules(target=500, opening=0)
LAYOUTS = ["K 5 ? ? ? ?", "2 9 ? ? ? ?", "3 8 ? ? ? ?"]


def switches():
    for game in (farkle, yahtzee, trash, golf):
        for verb in filter(inspect.isfunction, (getattr(game, name) for name in game.__all__)):
            parameters = inspect.signature(verb).parameters.values()
            needed = sum(each.default is each.empty for each in parameters)
            for each in parameters:
                if isinstance(each.default, bool):
                    assert each.kind is each.KEYWORD_ONLY
                    yield verb, needed, each.name


@pytest.mark.parametrize(("verb", "needed", "switch"), list(switches()))
def test_every_switch_is_read(verb, needed, switch):
    for value in ("maybe", 2, [False]):
        with pytest.raises(SimfarkleError, match=f"{switch} must be true or false"):
            verb(*[None] * needed, **{switch: value})


def test_switches_mean_what_they_say():
    on, off = (farkle.thresholds(unopened=value).to_dict() for value in (True, False))
    assert on != off
    for value in ("false", "No", "0", 0, 0.0, np.False_, None):
        assert farkle.thresholds(unopened=value).to_dict() == off
    for value in ("true", "yes", 1, np.True_):
        assert farkle.thresholds(unopened=value).to_dict() == on


@pytest.mark.parametrize(
    "call",
    [
        lambda: farkle.Table({350, 250, 450, 1050, 3100, None}),
        lambda: farkle.BankAt(300, press=frozenset({1250, 900, 700, 500, 350})),
        lambda: farkle.Rules(three_of_a_kind={1000, 200, 300, 400, 500, 600}),
        lambda: farkle.advise("15", SHORT, scores={300, 100}),
        lambda: farkle.solve(SHORT, farkles={1, 0}),
        lambda: farkle.tournament({"bank:300", "bank:500"}),
        lambda: farkle.search(against={"bank:300", "bank:500"}),
        lambda: yahtzee.replay({"greedy", "random"}),
        lambda: trash.solve(cards={10, 8}),
        lambda: trash.simulate({"take", "draw"}),
        lambda: golf.Rules(values=set(range(13))),
        lambda: golf.score({1, 2, 3, 4, 5, 6}),
        lambda: golf.advise(LAYOUTS[0], opponents=set(LAYOUTS[1:]), discard="4"),
        lambda: golf.advise(LAYOUTS[0], opponents=LAYOUTS[1:], discard={"4", "7"}),
    ],
)
def test_a_set_is_refused_where_order_matters(call):
    with pytest.raises(SimfarkleError, match="a set has none"):
        call()


def test_a_set_will_do_where_it_does_not():
    assert yahtzee.Rules(boxes={"chance", "ones"}).boxes == ("ones", "chance")
    assert yahtzee.score({1, 2, 3, 4, 6}).rows == yahtzee.score("12346").rows
    rows = farkle.sweep("bank:X", {1000, 50, 300}, by="points").rows
    assert rows == farkle.sweep("bank:X", [50, 300, 1000], by="points").rows
    field = ["bank:300", "bank:500"]
    assert len({str(farkle.compare(kind(field), turns=99, seed=1)) for kind in (set, list)}) == 1


def test_a_frame_is_not_read_as_its_headings():
    with pytest.raises(SimfarkleError, match="one column"):
        farkle.Table(pd.DataFrame([[350, 250, 450, 1050, 3100, 9000]]))


def test_no_opponents():
    with pytest.raises(SimfarkleError, match="each opponent's layout"):
        golf.advise(LAYOUTS[0], opponents=None, discard="4")


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda p: farkle.compare(p, turns=50, seed=1), ["bank:300", "bank:500"]),
        (lambda p: farkle.tournament(p, SHORT, games=50, seed=1), ["bank:300", "bank:500"]),
        (
            lambda p: farkle.sweep("bank:X", [300], SHORT, against=p, games=50, seed=1),
            ["bank:300", "bank:500"],
        ),
        (lambda p: yahtzee.compare(p, games=50, seed=1), ["greedy", "random"]),
        (lambda p: trash.simulate(p, hands=50, seed=1), ["take", "draw"]),
        (lambda p: golf.compare(p, deals=50, seed=1), ["random", "threshold:4"]),
    ],
)
def test_policies_may_be_a_series_or_an_array(call, field):
    for given in (pd.Series(field, index=[7, 3]), np.array(field), pd.Index(field), iter(field)):
        assert call(given).rows == call(field).rows


@pytest.mark.parametrize(
    ("column", "meant"),
    [
        ("rolls_lft", "rolls_left"),
        ("Rolls remaining", "rolls_left"),
        ("opne", "open"),
        ("opem", "open"),
        ("filed", "filled"),
        ("uper", "upper"),
        ("has_yatzee", "has_yahtzee"),
        ("needs", "need"),
        ("dise", "dice"),
    ],
)
def test_a_misspelt_column_is_refused(column, meant):
    columns = {column: [1]} | ({} if meant == "dice" else {"dice": ["22333"]})
    with pytest.raises(SimfarkleError, match=f"'{column}'. Did you mean '{meant}'"):
        yahtzee.advise_many(pd.DataFrame(columns))


def test_the_users_own_columns_are_left_alone():
    plain = pd.DataFrame({"dice": ["22333"], "rolls_left": 1, "open": "chance,yahtzee", "upper": 0})
    own = ["player", "seed", "file", "failed", "round", "upper_bonus", "dice2", "opens", "", 0]
    full = plain.rename(columns={"rolls_left": "RollsLeft"}).join(pd.DataFrame(1, [0], own))
    assert yahtzee.advise_many(full).equals(yahtzee.advise_many(plain))


def test_roll_needs_little_more_than_its_result():
    farkle.roll(1, seed=1)
    tracemalloc.start()
    rolls = farkle.roll(3_000_000, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * rolls.nbytes


def test_each_roll_is_the_first_of_its_trial_however_many_are_asked_for():
    rolls = yahtzee.roll(300_000, seed=1)
    for trial in range(0, len(rolls), 9973):
        bits = plain_streams.draw(plain_streams.trial_stream(1, trial), 0)
        assert tuple(rolls[trial]) == plain_streams.faces(bits, 5)


def test_more_rolls_than_memory_holds(monkeypatch):
    monkeypatch.setattr(streams.limits, "ARRAY_ROWS", 10**18)
    with pytest.raises(SimfarkleError, match="memory"):
        farkle.roll(10**18)
