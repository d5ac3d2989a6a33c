"""Seeded mixtures of every key: each verb against the plain game."""

import random

import pandas as pd
import pytest
from pytest import approx

from simfarkle import yahtzee
from simfarkle.core.run.jobs import seed_key
from simfarkle.yahtzee.boxes import BUILT_IN
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.policies import players
from simfarkle.yahtzee.policies.built_in import seat_players
from tests.yahtzee import plain
from tests.yahtzee.policies.test_card import play_from_the_page
from tests.yahtzee.policies.test_policies import BestBoxes, Collector, commonest

pytestmark = pytest.mark.kernels
PLAIN_PRESETS = [name for name in yahtzee.Rules.PRESETS if not yahtzee.Rules.load(name).own_boxes]


def house(seed, boxes=None):
    """By default a small card, whose first box and rolls come round in turn with the seed."""
    chooser = random.Random(seed)
    first = BUILT_IN[6 + seed % 9]
    others = [box for box in BUILT_IN if box != first]
    preset = chooser.choice(PLAIN_PRESETS)
    keys = {
        "boxes": boxes or {first, chooser.choice(others), *["yahtzee"] * (seed % 3 == 0)},
        "rolls": 1 + seed % 5,
        "three_of_a_kind": chooser.choice(["sum", "matching", 17]),
        "four_of_a_kind": chooser.choice(["sum", "matching", 40, 0]),
        "full_house": chooser.choice(["sum", 25]),
        "five_alike_full_house": chooser.random() < 0.5,
        "straights": chooser.choice(["runs", "fixed"]),
        "joker": chooser.choice(["none", "free", "forced"]),
        "yahtzee_bonus": chooser.choice([0, 60]),
        "upper_threshold": chooser.randint(3, 12),
    }
    return yahtzee.Rules._load_stored(preset, keys)  # as a file does, since some keys are idle


every_house = pytest.mark.parametrize(
    "seed", [*range(10), *(pytest.param(n, marks=pytest.mark.slow) for n in range(10, 45))]
)


class FirstBox(yahtzee.Policy):
    def box(self, turn):
        return next(iter(turn.options))


@every_house
def test_solving_and_advice(seed):
    rules = house(seed)
    solver, sheet, left = plain.Solver(rules), plain.Sheet(rules.boxes), rules.rolls - 1
    result = yahtzee.solve(rules)
    assert result.expected == approx(solver.start(sheet, None))
    assert sum(n * chance for n, chance in enumerate(result.distribution)) == approx(
        result.expected
    )

    dice, last = random.Random(seed).choice(plain.ROLLS), plain.Sheet(rules.boxes[-1:])
    for own, need in ((sheet, None), (last, 15)):
        expected = {box: solver.box(own, need, dice, box) for box in own.open}
        for keep in plain.keeps(dice) - {dice} if left else ():
            expected[keep] = solver.keep(own, need, keep, left)
        position = {"rolls_left": left, "open": own.open, "upper": 0, "need": need}
        rows = yahtzee.advise(dice, rules, **position).rows
        assert {row.box or tuple(row.keep): row.value for row in rows} == approx(expected)
        best = yahtzee.advise_many(pd.DataFrame([{"dice": dice, **position}]), rules)
        assert best.value[0] == approx(max(expected.values()))


@every_house
def test_scores_and_odds(seed):
    rules = house(seed, BUILT_IN)
    expected = [[plain.points(rules, box, dice) for box in rules.boxes] for dice in plain.ROLLS]
    assert yahtzee.score_many(plain.ROLLS, rules).tolist() == expected
    place = 6 + seed % 9
    alone = yahtzee.Rules.load(rules, boxes=rules.boxes[place])
    solver, sheet = plain.Solver(alone), plain.Sheet(alone.boxes)
    assert yahtzee.odds(None, rules).rows[place].mean_points == approx(solver.start(sheet, None))
    from_dice = solver.roll(sheet, None, (2, 3, 3, 4, 6), rules.rolls - 1)
    assert yahtzee.odds("23346", rules).rows[place].mean_points == approx(from_dice)


@every_house
def test_games_on_a_full_card_match_the_plain_game(seed):
    def box(sheet, dice):
        options = plain.options(rules, sheet, dice)
        return max(options, key=options.get)

    rules = house(seed, BUILT_IN)
    expected = [plain.play(rules, lambda _, d, left: commonest(d), box, 7, n) for n in range(30)]
    assert (
        play_games(seat_players([Collector()], rules), seed_key(7), 0, 30)[0].tolist() == expected
    )
    replay = yahtzee.replay([Collector()], rules, seed=7, game=3)
    assert replay.scores == expected[2:3]
    assert max(len(row.rolls) for row in replay.rows) == rules.rolls


@every_house
def test_simulated_means_agree_with_exact_ones(seed):
    rules = house(seed)
    field = ["optimal", "greedy", "random", Collector, BestBoxes, FirstBox]
    rows = yahtzee.compare(field, rules, games=20_000, seed=seed).rows
    for row in rows:
        assert row.mean == approx(row.exact_mean, abs=4.5 * row.se)
        assert row.exact_mean <= rows[0].exact_mean + 1e-9
    aiming = players.TargetPlayer(rules, 25)
    reached = (play_games([aiming], seed_key(seed), 0, 10_000) >= 25).mean()
    assert reached == approx(aiming.chance, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_the_card_plays_as_its_words_say(seed):
    rules = house(seed)
    played = play_games(seat_players([yahtzee.Card()], rules), seed_key(1), 0, 100)[0]
    assert play_from_the_page(rules, 100) == played.tolist()


@pytest.mark.parametrize("rolls", range(1, 6))
def test_the_random_policy_uses_no_draw_twice_and_none_of_the_dices(rolls, monkeypatch):
    def pick(streams, numbers, counts, picks):
        used.append(int(numbers[0]))
        picks[:] = 0

    used = list(range(rolls * len(BUILT_IN)))
    monkeypatch.setattr(players, "pick", pick)
    play_games(
        [players.RandomPlayer(yahtzee.Rules(rolls=rolls, boxes=BUILT_IN))], seed_key(1), 0, 1
    )
    assert len(set(used)) == len(used) == 2 * rolls * len(BUILT_IN)


@pytest.mark.parametrize("preset", PLAIN_PRESETS)
def test_nothing_hangs_on_the_preset_underneath(preset):
    rules = house(4, "pair,3ofk,small")
    moved = yahtzee.Rules(**{**rules.to_dict(), "extends": preset})
    assert moved.describe().rows == rules.describe().rows
    assert (yahtzee.score_many(plain.ROLLS, moved) == yahtzee.score_many(plain.ROLLS, rules)).all()
