"""The game kernel against the plain game, on the same dice."""

import random

import numpy as np
import pytest
from pytest import approx

from simfarkle import farkle
from simfarkle.core.report.estimates import share_error
from simfarkle.core.run.jobs import seed_key
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import new_games
from simfarkle.farkle.policies.text import one_policy
from tests.farkle import plain
from tests.farkle.house_rules import random_rules, with_further_keys, with_inventions
from tests.farkle.plain_game import PlainGame

pytestmark = pytest.mark.kernels


class Nosy(farkle.Policy):
    """Every part of the position changes what it does."""

    def mood(self, turn):
        seen = (turn.score, *turn.opponents, turn.farkles, *turn.opponent_farkles, turn.last_turn)
        return hash(
            (
                *seen,
                turn.total,
                turn.dice,
                turn.opened,
                turn.qualified,
                turn.seat or 0,
                turn.round or 0,
            )
        )

    def keep(self, turn, options):
        return options[self.mood(turn) % len(options)]

    def bank(self, turn):
        return self.mood(turn) % 3 > 0

    def press(self, turn):
        return self.mood(turn) % 2 > 0


class Chaser(farkle.Policy):
    """Reads more of the game as it goes on, so its memo is keyed anew in mid-run."""

    def bank(self, turn):
        if turn.total < 400 or turn.dice == 1:
            return turn.dice < 3
        return turn.score < 1000 or turn.score + turn.total > turn.opponents[-1] - 500


class Blind(farkle.Policy):
    def keep(self, turn, options):
        return options[-1] if turn.total < 200 and turn.opened else options[0]

    def bank(self, turn):
        return turn.total >= 100 * turn.dice

    def press(self, turn):
        return turn.dice >= 3


FIELD = [
    "bank:300",
    "bank:350,roll-with=4,press=always",
    "max-points",
    "max-points,keep=simple",
    "table:300/200/500/900/2000/never,keep=simple,press=900/700/500/300/never",
    "table:350/250/450/1050/3100/3000,press=never",
    "random",
    Nosy,
    Chaser,
    Blind,
]


def random_game_rules(seed):
    pick = random.Random(-seed - 1).choice
    return random_rules(
        seed,
        target=pick([1000, 2525, 4000]),
        final_round=pick([True, False]),
        farkle_streak=pick([0, 1, 2, 3]),
        streak_penalty=pick([175, 500, "all"]),
        score_floor=pick([0, -300, -2500]),
    )


def assert_same_games(rules, field, seed, games):
    field = [one_policy(policy) for policy in field]
    starts = new_games(rules, [range(len(field))])
    (winners,), (turns,), scores = Arena(rules, field, len(field)).play(
        starts, seed_key(seed), 5, 5 + games
    )
    for number in range(games):
        game = PlainGame(rules, field, seed, 5 + number)
        expected = sum(1 << seat for seat in game.play())
        assert (winners[number], turns[number]) == (expected, game.turns), number
        assert scores[:, 0, number].tolist() == game.scores


@pytest.mark.parametrize("seed", range(21))
def test_random_house_rules(seed):
    players = 2 + seed % 7
    field = random.Random(seed).sample(FIELD, players)
    assert_same_games(random_game_rules(seed), field, seed, 60 // players)


def further_game_rules(seed):
    """Kinder than those above, since few dice would make the games endless."""
    pick, rules = random.Random(seed).choice, random_game_rules(seed)
    kinder = {key: min(getattr(rules, key), 300) for key in ("opening", "min_bank")}
    streak = {"farkle_streak": pick([0, 3, 4]), "streak_penalty": pick([100, "all"])}
    keys = {"target": pick([600, 1200]), **kinder, **streak}
    return with_further_keys(farkle.Rules._load_stored(rules, keys), seed)


@pytest.mark.parametrize(
    "seed", [*range(14), *(pytest.param(n, marks=pytest.mark.slow) for n in range(14, 28))]
)
def test_random_mixtures_of_the_further_keys(seed):
    rules, players = further_game_rules(seed), 2 + seed % 4
    table = farkle.Table([300, 200, 500, 900, 2000, None, 400][: rules.dice], keep="simple")
    field = random.Random(seed).sample([*FIELD[:4], table, *FIELD[6:]], players)
    assert_same_games(rules, field, seed, 40 // players)


@pytest.mark.parametrize("seed", range(8))
def test_invented_rules(seed):
    rules = with_inventions(further_game_rules(seed), seed, rounds=[0, 1, 3, 6][seed % 4])
    players = 2 + seed % 3
    field = random.Random(seed).sample([*FIELD[:4], *FIELD[6:]], players)
    assert_same_games(rules, field, seed, 40 // players)


@pytest.mark.parametrize("preset", farkle.Rules.PRESETS)
def test_presets(preset):
    rules = farkle.Rules.load(preset)
    assert_same_games(rules, [FIELD[1], FIELD[4 if rules.dice == 6 else 3]], 1, 40)


def test_a_users_policies_over_many_games():
    assert_same_games(farkle.Rules(target=2000), [Chaser, Blind], 2, 600)


def test_turn_totals_beyond_the_tables():
    """In steps of one point, no table reaches a total of 9,000."""
    rules = farkle.Rules(five=51, straight=9000, three_pairs=9000, target=12_000)
    assert_same_games(
        rules, ["bank:20000,roll-with=4", "bank:350,roll-with=6", Chaser, Blind], 3, 20
    )


def test_one_point_steps():
    assert_same_games(farkle.Rules(five=51, target=3000), [FIELD[0], Chaser], 4, 30)


@pytest.mark.parametrize("seed", [0, 1, 4, 9, *range(10, 16)])
def test_a_replay_tells_the_plain_game(seed):
    rules = random_game_rules(seed) if seed < 10 else further_game_rules(seed)
    field = [one_policy(policy) for policy in (FIELD[1], FIELD[2], Nosy)]
    for number in range(3):
        told, game = (
            farkle.replay(field, rules, game=number + 1, seed=seed, shuffle=False),
            PlainGame(rules, field, seed, number),
        )
        assert told.winners == [repr(field[seat]) for seat in game.play()]
        assert (told.scores, told.turns) == (game.scores, game.turns)
        for roll, alike in zip(
            (row.roll for row in told.rows if row.roll), game.rolls, strict=True
        ):
            assert len(roll) == len(alike)
            assert plain.keeps(rules, tuple(roll)) == plain.keeps(rules, tuple(alike))
        last_scores = {row.policy: row.score for row in told.rows}
        assert all(game.scores[n] == last_scores.get(repr(p), 0) for n, p in enumerate(field))


def plain_share(rules, scores, farkles, rollouts, first_turn, seat=1):
    shares = []
    for number in range(rollouts):
        game = PlainGame(
            rules, [farkle.MaxPoints()] * len(scores), 7, number, scores, farkles, seat
        )
        winners = game.play(lambda game=game: first_turn(game))
        shares.append((0 in winners) / max(len(winners), 1))
    return np.mean(shares), share_error(np.std(shares, ddof=1), rollouts)


@pytest.mark.parametrize(
    ("keys", "scores", "farkles"),
    [
        ({}, [1500, 1800, 900], [0, 0, 0]),
        ({}, [1700, 1500, 2100, 2300], [0, 0, 0, 0]),
        ({"opening_counts": "roll", "opening": 200}, [0, 600, 0], [0, 0, 0]),
        (
            {"farkle_streak": 2, "streak_penalty": "all", "final_round": False},
            [900, 700, 800],
            [1, 1, 0],
        ),
    ],
)
def test_rollouts_play_the_plain_game_from_each_move(keys, scores, farkles):
    rules = farkle.Rules(target=2000, **keys)
    position = {"scores": scores, "farkles": farkles, "rollouts": 40, "seed": 7}
    advice = farkle.advise("11346", rules, turn_total=100, **position)
    assert len(advice.rows) == (4 if scores[0] else 3)
    for row in advice.rows:
        total, left = 100 + 100 * len(row.keep), 5 - len(row.keep)

        def first_turn(game, total=total, left=left, action=row.action):
            qualified = not game.opened() and total == 300
            return game.turn(total, left, qualified) if action == "roll" else ("bank", total, left)

        assert (row.value, row.se) == approx(plain_share(rules, scores, farkles, 40, first_turn))
    if min(scores):
        for row in farkle.press(3, 600, rules, **position).rows:
            start = (600, 3) if row.action == "press" else (0, 6)
            share, _ = plain_share(rules, scores, farkles, 40, lambda g, s=start: g.turn(*s))
            assert row.value == approx(share)


@pytest.mark.parametrize(
    ("scores", "seat"),
    [([1500, 1800, 900], 1), ([1500, 1800, 900], 3), ([0, 1800, 2000], 2), ([1500, 2000, 900], 3)],
)
def test_rollouts_know_the_seat_and_an_unopened_press(scores, seat):
    rules = farkle.Rules(target=2000, equal_turns=True, press_unopened=True)
    for row in farkle.press(3, 600, rules, scores=scores, seat=seat, rollouts=60, seed=7).rows:
        start = (600, 3) if row.action == "press" else (0, 6)
        share, _ = plain_share(rules, scores, None, 60, lambda g, s=start: g.turn(*s), seat)
        assert row.value == approx(share)
