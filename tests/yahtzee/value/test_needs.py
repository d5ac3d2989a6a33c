import numpy as np
import pytest
from pytest import approx

from simfarkle import yahtzee
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.tables import empty_card, game_tables, row_cards, row_of
from simfarkle.yahtzee.policies import players
from simfarkle.yahtzee.value import needs, points
from simfarkle.yahtzee.value.points import best_fills, fill_outcomes

pytestmark = pytest.mark.kernels

RULES = [
    yahtzee.Rules.load("official", boxes="twos,fives,sixes,large,yahtzee", upper_threshold=31),
    yahtzee.Rules.load("yatzy", boxes="ones,threes,fours,pair", upper_threshold=20, rolls=2),
]


def every_need(rules):
    return needs.every_need(rules, np.ones(game_tables(rules).first_row[-1], bool))


@pytest.mark.parametrize("rules", RULES)
def test_each_chance_is_one_turn_from_the_later_ones(rules):
    game, table, random = game_tables(rules), every_need(rules), np.random.default_rng(1)
    rows = random.choice(np.flatnonzero(row_cards(game) & empty_card(game)), 1500)
    cards, need = row_cards(game)[rows], random.integers(1, needs.most_to_come(rules)[rows] + 3)
    gained, after = fill_outcomes(game, cards, game.row_upper[rows])
    last_roll = best_fills(game, cards, table.chance(after, need - gained))
    assert table.chance(rows, need) == approx(
        dice_sets(5).whole_turn(last_roll, game.rolls), abs=1e-13
    )


@pytest.mark.parametrize("rules", RULES)
def test_leaving_out_needs_that_cannot_arise_changes_no_chance(rules):
    whole, most, random = every_need(rules), needs.most_to_come(rules), np.random.default_rng(2)
    for count in [1, 1, 2, 3] * 10:
        rows = random.choice(np.flatnonzero(most), count)
        need = random.integers(most[rows] // 2, most[rows]) + 1
        table = needs.need_table(rules, rows, need)
        assert (table.chance(rows, need) == whole.chance(rows, need)).all()


def test_nor_any_move_towards_a_target(monkeypatch):
    rules, game = RULES[0], game_tables(RULES[0])
    player = players.TargetPlayer(rules, 130)
    assert player._table.skipped[row_of(game, empty_card(game), 0)] > 0
    monkeypatch.setattr(players, "need_table", lambda *_: every_need(rules))
    field = player, players.TargetPlayer(rules, 130)
    ours, theirs = (play_games([each], np.uint64(1), 0, 3000) for each in field)
    assert (ours == theirs).all()


@pytest.mark.parametrize("rules", RULES)
def test_rows_that_need_the_same_dice_for_the_bonus_have_the_same_moves(rules):
    rows, player = np.arange(game_tables(rules).first_row[-1]), players.OptimalPlayer(rules)
    rows = rows[row_cards(player.game) & empty_card(player.game) > 0]
    assert (player.alike(rows) != rows).any()
    assert (player.pages(player.alike(rows)) == player.pages(rows)).all()


def test_threads_change_no_chance(monkeypatch):
    alone = every_need(RULES[0]).chances
    monkeypatch.setattr(points, "resolve_workers", lambda _: 3)
    every_row = np.ones(game_tables(RULES[0]).first_row[-1], bool)
    assert (needs.every_need(RULES[0], every_row, piece=100).chances == alone).all()
