"""Three or more at a table: `to-win`, shuffled seats, and rollouts against named rivals."""

import pickle

import numpy as np
import pytest
from pytest import approx

from simfarkle import farkle
from simfarkle.core.run.jobs import seed_key
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import new_games
from simfarkle.farkle.policies.text import one_policy
from tests.farkle.engine.test_games import assert_same_games
from tests.farkle.plain_game import PlainGame

pytestmark = pytest.mark.kernels
SMALL = farkle.Rules(target=800, dice=4, opening=200)


class Timid(farkle.ToWin):
    def press(self, turn):
        return False


@pytest.mark.parametrize(
    "keys",
    [{}, {"exact_target": True, "equal_turns": True, "press_unopened": True, "bank_step": 100}],
)
def test_the_kernel_plays_to_win_as_its_methods_answer(keys):
    field = ["to-win", "to-win,method=estimate", Timid()]
    assert_same_games(farkle.Rules.load(SMALL, **keys), field, 1, 25)


def test_exact_players_win_as_often_as_solved():
    played = farkle.tournament(["to-win"] * 3, SMALL, games=40_000, seed=1)
    assert played.seats == approx(farkle.solve(SMALL, players=3).wins, abs=4 * played.seats_se[0])


def test_for_two_it_is_max_wins():
    rows = [
        farkle.tournament([p, "bank:300"], SMALL, games=2000, seed=1).rows
        for p in ("to-win", "max-wins")
    ]
    assert rows[0][0].win_share == rows[1][0].win_share
    assert farkle.tournament(["to-win", "max-wins"], SMALL, exact=True).rows[0].win_share == approx(
        0.5
    )


def test_games_do_not_depend_on_how_they_are_shared_out():
    arena = Arena(SMALL, [farkle.ToWin(), farkle.MaxPoints()], 4)
    starts, key = new_games(SMALL, [[0, 1, 0, 1]]), seed_key(1)
    whole, travelled = arena.play(starts, key, 0, 300), pickle.loads(pickle.dumps(arena))
    parts = [travelled.play(starts, key, *span) for span in ((0, 7), (7, 300))]
    for all_at_once, *in_parts in zip(whole, *parts, strict=True):
        assert (np.concatenate(in_parts, axis=-1) == all_at_once).all()


def test_a_replay_follows_its_tournament_when_seats_are_drawn():
    field = ["to-win", "bank:300", "random"]
    told = [farkle.replay(field, SMALL, game=n, seed=3, shuffle=True) for n in range(1, 13)]
    played = farkle.tournament(field, SMALL, games=12, seed=3, shuffle=True)
    for place, row in enumerate(played.rows):
        won = [game for game in told if row.policy in game.winners]
        assert row.win_share == approx(sum(1 / len(game.winners) for game in won) / 12)
        assert all(game.scores[place] == max(game.scores) for game in won)
    firsts = [(game.rows[0].policy in game.winners) / len(game.winners) for game in told]
    assert played.seats[0] == approx(np.mean(firsts))


def test_whom_you_follow_matters_until_the_seats_are_drawn():
    field = ["bank:300", "max-points", "max-points"]
    fixed, drawn = (
        farkle.tournament(field, games=60_000, seed=1, shuffle=s) for s in (False, True)
    )
    assert abs(fixed.rows[1].win_share - fixed.rows[2].win_share) > 0.02
    assert drawn.rows[1].win_share == approx(drawn.rows[2].win_share, abs=0.014)
    assert "play alike" in fixed.verdict
    assert "is best" not in fixed.verdict
    assert "the seats drawn anew" in repr(drawn)


@pytest.mark.parametrize("rivals", [["bank:1000"], ["bank:200", "bank:1000,press=never"]])
def test_rollouts_seat_the_rivals_in_the_order_given(rivals):
    scores = [500, 400, 600][: len(rivals) + 1]
    advice = farkle.press(2, 300, SMALL, scores=scores, against=rivals, rollouts=80, seed=7)
    field = [farkle.MaxPoints(), *map(one_policy, rivals)]
    games = [PlainGame(SMALL, field, 7, number, scores).play() for number in range(80)]
    (fresh,) = (row for row in advice.rows if row.action == "fresh")
    assert fresh.value == approx(np.mean([(0 in seats) / len(seats) for seats in games]))
    assert (advice.method, advice.against) == ("rollouts", rivals)


def test_one_class_with_two_settings_is_two_policies():
    class From(farkle.Policy):
        def __init__(self, least):
            self._least = least

        def bank(self, turn):
            return turn.total >= self._least

    verdict = farkle.tournament(
        [From(300), From(3000), "random"], SMALL, games=2000, seed=1
    ).verdict
    assert verdict.startswith("From is best")
