"""Tables from play, and what then happens at them: for measuring the estimate and `to-win`."""

import numpy as np

from simfarkle import yahtzee
from simfarkle.core.run.jobs import seed_key
from simfarkle.yahtzee.engine.interface import place
from simfarkle.yahtzee.engine.simulate import deal_sides, play_turn
from simfarkle.yahtzee.model.state import Standing
from simfarkle.yahtzee.model.tables import boxes_left, empty_card, game_tables
from simfarkle.yahtzee.policies.built_in import seat_players
from simfarkle.yahtzee.value.chances import table_chances


def new_table(rules, seats):
    return [Standing(empty_card(game_tables(rules)), 0, 0)] * seats


def play_on(players, table, trials, seed, turns=None):
    """Each side after so many turns from this table; by default, at the end."""
    game, trials = players[0].game, np.array(trials)
    sides = [
        place(game, deal_sides(game, seed_key(seed), trials, np.full_like(trials, seat)), *standing)
        for seat, standing in enumerate(table)
    ]
    for turn in range(sum(boxes_left(game, each.card) for each in table))[:turns]:
        seat = turn % len(table)
        play_turn(players[seat], sides[seat], sides[seat + 1 :] + sides[:seat])
    return sides


def shares(sides):
    """`[seat, game]`"""
    scores = np.array([side.scores for side in sides])
    won = scores == scores.max(axis=0)
    return won / won.sum(axis=0)


def from_play(rules, seats, turns):
    """For each number of turns played by `to-win`, a table from another game, the mover first."""
    players = seat_players([yahtzee.ToWin()] * seats, rules)
    for trial, played in enumerate(turns):
        sides = play_on(players, new_table(rules, seats), [trial], 1, played)
        table = [Standing(*(int(each[0]) for each in (s.cards, s.uppers, s.scores))) for s in sides]
        yield table[played % seats :] + table[: played % seats]


def error_at_evens(rules, tables, games):
    """The stated chances' root-mean-square error against rollouts, less the rollouts' own noise."""
    players, squares, spread = seat_players([yahtzee.ToWin()] * len(tables[0]), rules), 0, 0
    for seed, table in enumerate(tables, 2):
        stated = np.array(table_chances(rules, table).wins)
        seen = shares(play_on(players, table, range(games), seed))
        squares += ((stated - seen.mean(axis=1)) ** 2 - seen.var(axis=1, ddof=1) / games).sum()
        spread += 4 * (stated * (1 - stated)).sum()
    return (max(squares, 0) / spread) ** 0.5
