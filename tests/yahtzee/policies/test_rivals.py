"""Policies that watch their rivals: `to-win`, and users' own."""

import pickle

import cloudpickle
import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.core.games.contests import Games
from simfarkle.core.run.jobs import seed_key
from simfarkle.core.run.seating import Seating
from simfarkle.yahtzee.engine.simulate import YahtzeeEngine, play_games
from simfarkle.yahtzee.policies.built_in import seat_players
from tests.yahtzee import plain, tables
from tests.yahtzee.policies.test_policies import RULES, Collector, commonest

pytestmark = pytest.mark.kernels


def nosy_keep(dice, rivals):
    """Every field of every rival, and their order, changes some keep."""
    seen = [
        place * (score + upper + has_yahtzee + sum(map(len, open)))
        for place, (score, open, upper, has_yahtzee) in enumerate(rivals, 1)
    ]
    return commonest(dice) if sum(seen) % 3 else dice[:1]


class Nosy(Collector):
    def keep(self, turn):
        return nosy_keep(turn.dice, turn.rivals)


@pytest.mark.parametrize("seats", [1, 2, 3, 8])
def test_policies_see_their_rivals_as_at_a_real_table(seats):
    def keep(sheet, dice, left, rivals):
        return nosy_keep(dice, [(score, *other) for other, score in rivals])

    def box(sheet, dice):
        options = plain.options(RULES, sheet, dice)
        return max(options, key=options.get)

    expected = [plain.play_table(RULES, keep, box, 7, trial, seats) for trial in range(5, 45)]
    players = seat_players([Nosy()] * seats, RULES)
    assert play_games(players, seed_key(7), 5, 45).T.tolist() == expected


def test_reading_rivals_leaves_no_exact_mean():
    assert "it reads rivals" in str(yahtzee.compare([Nosy], RULES, games=10))


def test_to_win_plays_what_advice_estimates():
    losses = []

    class Checked(yahtzee.ToWin):
        def keep(self, turn):
            keep = tuple(super().keep(turn))
            names = "rolls_left", "open", "upper", "has_yahtzee", "score", "rivals"
            if (position := tuple(getattr(turn, name) for name in names)) not in asked:
                asked.add(position)
                keywords = dict(zip(names, position, strict=True))
                rows = yahtzee.advise(turn.dice, RULES, **keywords).rows
                losses.append(min(r.loss for r in rows if tuple(r.keep or ()) == keep and not r.box)
                              if len(keep) < 5 else min(r.loss for r in rows if r.box))  # fmt: skip
            return keep

    asked = set()
    for game in (1, 2):
        own, built_in = (
            yahtzee.replay([policy, "optimal", "greedy"], RULES, seed=1, game=game, shuffle=False)
            for policy in (Checked, "to-win")
        )
        assert [row.play for row in own.rows] == [row.play for row in built_in.rows]
    assert losses == approx([0] * 16, abs=1e-4)


def second_seats_gain(rules, games):
    """Over the half that `optimal` wins there. Both get the same dice, which narrows the error."""
    optimal, to_win = seat_players([yahtzee.Optimal(), yahtzee.ToWin()], rules)
    table = tables.new_table(rules, 2)
    base, won = (
        tables.shares(tables.play_on([optimal, second], table, range(games), 1))[1]
        for second in (optimal, to_win)
    )
    return (won - base).mean(), (won - base).std() / games**0.5


def test_to_win_beats_play_for_points():
    gain, se = second_seats_gain(RULES, 50_000)
    assert gain > 5 * se


def test_alone_it_plays_for_points():
    result = yahtzee.compare(["to-win", "optimal"], RULES, games=200, seed=1)
    assert result.rows[0].mean == result.rows[1].mean
    assert "to-win has no rivals here" in str(result)
    with pytest.raises(SimfarkleError, match="rivals' cards"):
        yahtzee.evaluate("to-win", RULES)


def test_tallies_do_not_depend_on_chunks_or_on_pickling():
    field = [yahtzee.ToWin(), Nosy(), yahtzee.ToWin()]
    engine = YahtzeeEngine(seat_players(field, RULES, together=True))
    match, key = Games(engine, Seating(3, 3, shuffle=True)), seed_key(3)
    parts = match(key, 0, 7), pickle.loads(cloudpickle.dumps(match))(key, 7, 200)
    for name, sums in match(key, 0, 200).items():
        assert np.array_equal(sums, parts[0][name] + parts[1][name])


@pytest.mark.slow
def test_the_second_seat_wins_over_51_percent_under_yatzy():
    gain, se = second_seats_gain(yahtzee.Rules.load("yatzy"), 40_000)
    assert 0.5 + gain - 3 * se > 0.51
