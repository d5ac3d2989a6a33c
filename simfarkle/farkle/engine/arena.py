"""Whole games between policies: the one way in to the game kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints, remainders
from simfarkle.core.games.contests import WHOLE_WIN, share_table
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.answers import Packed, have_one_type
from simfarkle.core.policies.base import policy_name
from simfarkle.core.report.estimates import Shares
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.runner import Run
from simfarkle.core.run.seating import Played, Seating
from simfarkle.farkle.engine.games import (
    PLAYING,
    Games,
    Starts,
    Table,
    deal,
    final_scores,
    games_from,
    mean_first_roll,
    most_rounds,
    new_games,
    play_on,
    play_planned,
)
from simfarkle.farkle.engine.lockstep import Lockstep
from simfarkle.farkle.model.decisions import new_decision
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import Standing, house_of
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.roster import Roster
from simfarkle.farkle.policies.tabulation import PLANNED
from simfarkle.farkle.policies.to_win import MaxWins, ToWin
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.playing import NO_LOG, dice_of
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.methods import value_function
from simfarkle.farkle.value.planning import Planner
from simfarkle.farkle.value.value_function import ValueFunction

_PIECE, _PLANNED_SEATS = 6144, 1536
_TABLE_BYTES, _WEIGHTED_TABLE_BYTES, _MOST_LEVELS = 64 * 2**20, 1024 * 2**20, 8192
_MOST_CLASSES = 350_000
"""Eight loadouts of six unlike dice have under 200,000."""
_FIRST_SEATS_SHARE = share_table(limits.DICE_PLAYERS)[0].astype(np.uint32)


def check_seats(policies: Sequence[Policy], players: int) -> None:
    for policy in policies:
        if players > 2 and isinstance(policy, MaxWins):
            raise SimfarkleError(
                f"{policy_name(policy)} is solved for two players, not {players}. "
                "Use to-win, or play pairs with --round-robin."
            )


class Arena:
    """Plays games among these policies, on any number of threads."""

    def __init__(
        self,
        rules: Rules,
        policies: Sequence[Policy],
        players: int,
        pools: tuple[Pool, ...] = (),
        value_functions: dict[str, ValueFunction] | None = None,
    ) -> None:
        """`pools` are by policy, unless all dice are fair."""
        check_seats(policies, players)
        self.players, self._rules, self._policies = players, rules, policies
        self._pools = pools
        levels = _table_levels(rules, len(policies), players, pools)
        self.roster = roster = Roster(rules, policies, players, levels, pools)
        self._dice = {graph: Packed(dice_of(graph)) for graph in dict.fromkeys(roster.graphs)}
        assert have_one_type(each.value for each in self._dice.values())
        self._table = Table(
            house=roster.house,
            most_turns=players * most_rounds(rules),
            players=roster.players,
            plans=(roster.sources == PLANNED).any(axis=1),
            dice=np.array([self._dice[graph].address for graph in roster.graphs]),
            any_dice=dice_of(roster.graphs[0]),
        )
        # Few turns pass ten times an average first roll.
        usual = int(10 * mean_first_roll(rules) / roster.graphs[0].step) + 8
        self._lockstep = None if rules.rounds else Lockstep.of(roster, min(usual, levels))
        self._methods = [
            policy._method_at(rules, players)
            if plans and isinstance(policy, ToWin | MaxWins)
            else ""
            for policy, plans in zip(policies, self._table.plans, strict=True)
        ]
        self._value_functions = value_functions or {
            method: value_function(rules, players, method) for method in self._methods if method
        }
        self._planners = {method: Planner(each) for method, each in self._value_functions.items()}

    @property
    def least_chunk(self) -> int:
        """The fewest games that keep the lanes of solved turns full."""
        return _PLANNED_SEATS // self.players if self._planners else 1

    def __reduce__(self) -> tuple[Any, ...]:
        """Tables do not travel: another machine makes its own."""
        arguments = self._rules, self._policies, self.players, self._pools, self._value_functions
        return Arena, arguments

    def play(
        self,
        starts: Starts,
        key: Bits,
        first: int,
        stop: int,
        rotates: bool = True,
        paired: bool = True,
    ) -> tuple[Ints, Ints, Ints]:
        """By `[start, game]`: a bit for each winning seat, the turns, and by seat the scores.

        Every game is played from every start; or, unless `paired`, each from its own.
        """
        each = stop - first if paired else 1
        count = len(starts.policies) * each
        winners, turns = np.empty(count, np.uint8), np.empty(count, np.int64)
        scores = np.empty((self.players, count), np.int64)
        for piece in (np.s_[at : at + _PIECE] for at in range(0, count, _PIECE)):
            places = np.arange(*piece.indices(count))
            trials = first + (remainders(places, each) if paired else places)
            games = deal(starts.take(places // each), np.uint64(key), trials, rotates)
            self.play_quickly(games)
            self.play_on(games)
            winners[piece], turns[piece] = games.winners, games.turns
            scores[:, piece] = final_scores(self.roster.house, games)
        return (
            winners.reshape(-1, each),
            turns.reshape(-1, each),
            scores.reshape(self.players, -1, each),
        )

    def play_quickly(self, games: Games) -> None:
        """As far as the fast loop can."""
        if self._lockstep:
            self._lockstep.play(self._table, games)

    def play_on(self, games: Games, log: Ints = NO_LOG) -> None:
        """To their ends; or, with a `log` for its rolls, for one turn of one game."""
        table, decision, turns = self._table, new_decision(), int(games.turns[0])
        with self.roster.asked():
            play_on(table, games, 0, len(games.turns), decision, False, log)
            while (waiting := np.flatnonzero(games.winners == PLAYING)).size:
                if len(log) and games.turns[0] > turns:
                    return
                self._play_planned(games, waiting, decision, log)

    def _play_planned(self, games: Games, waiting: Ints, decision: np.void, log: Ints) -> None:
        methods = np.take(self._methods, games.policies[waiting, games.movers[waiting]])
        planned = self.roster.sources == PLANNED
        for method, planner in self._planners.items():
            if not len(own := waiting[methods == method]):
                continue
            for lot, states, terminal, plan in planner.lots(games.states.take(own)):
                players = self.roster.players.copy()
                players["code"][planned] = planner.answer.code
                players["parameters"][planned] = planner.answer.parameters.address
                table = self._table._replace(players=players)
                play_planned(table, games, own[lot], decision, plan, states, terminal, log)


def _table_levels(rules: Rules, policies: int, players: int, pools: tuple[Pool, ...]) -> int:
    """How far a policy's table reaches. Past that, it is asked in Python."""
    graphs = [turn_graph(rules, pool=pool) for pool in dict.fromkeys(pools or [FAIR])]
    if sum(graph.edges.stage_classes for graph in graphs) > _MOST_CLASSES:
        raise SimfarkleError(
            f"These loadouts have over {_MOST_CLASSES:,} kinds of roll between them, which is "
            "the limit. Play fewer at a time."
        )
    row = max(len(graph.keeps) + 2 * len(graph.phases) for graph in graphs)
    affordable = (_WEIGHTED_TABLE_BYTES if pools else _TABLE_BYTES) // (policies * row)
    levels = min(max(reach(rules, pool=graph.pool) for graph in graphs), _MOST_LEVELS, affordable)
    if not pools:
        return levels
    # Their tables take long to fill, and no sane turn goes far past the target.
    house, longest = house_of(rules, players), max(graph.longest for graph in graphs)
    needed = (house.target - house.floor) // house.step + graphs[0].levels(graphs[0].gate)
    return min(levels, (1 + 2 * bool(house.last_turns)) * needed + longest + 1)


@dataclass(frozen=True)
class FirstSeat:
    """A job's `play`: seat 0's share of the wins from each of several starts, on the same dice."""

    arena: Arena
    starts: Starts
    rotates: bool
    first_game: int = 0
    shuffle: bool = False
    """Whether the other seats are drawn anew for each game."""

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        start, stop = self.first_game + start, self.first_game + stop
        if self.shuffle:
            winners = self._play_shuffled(key, start, stop)
        else:
            winners, *_ = self.arena.play(self.starts, key, start, stop, self.rotates)
        sums = np.zeros(len(winners), np.int64)
        products = np.zeros((len(winners), len(winners)), np.int64)
        add_moments(_FIRST_SEATS_SHARE[winners], stop - start, sums, products)
        return {"sums": sums, "products": products}

    def _play_shuffled(self, key: Bits, start: int, stop: int) -> Ints:
        others = self.arena.players - 1
        order = 1 + Seating(others, others, shuffle=True).seats(key, start, stop).T
        winners = np.empty((len(self.starts.policies), stop - start), np.uint8)
        for place, policies in enumerate(self.starts.policies):
            games = self.starts.take([place] * (stop - start))
            games.policies[:, 1:] = policies[order]
            played, *_ = self.arena.play(games, key, start, stop, self.rotates, paired=False)
            winners[place] = played[:, 0]
        return winners

    @staticmethod
    def shares(run: Run) -> Shares:
        return Shares(run.trials, run.tally["sums"], run.tally["products"], 1 / WHOLE_WIN)


class FarkleEngine:
    """From a `standing`, the first policy always moves first. `pools` are by policy."""

    def __init__(
        self,
        rules: Rules,
        field: Sequence[Policy],
        players: int,
        standing: Standing | None = None,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        self._rules, self._standing = rules, standing
        self._arena = Arena(rules, field, players, pools=pools)
        self.least_chunk = self._arena.least_chunk

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        starts = new_games(self._rules, seats.T)
        starters = remainders(np.arange(start, stop), len(seats))
        if self._standing:
            starts, starters = games_from(self._rules, 1, self._standing), np.zeros_like(starters)
            starts.policies[:] = seats.T
        winners, turns, scores = self._arena.play(
            starts, key, start, stop, rotates=not self._standing, paired=seats.shape[1] == 1
        )
        return Played(
            seats, starters, turns.ravel(), scores.reshape(len(seats), -1), winners.ravel()
        )

    def tally(self, games: Played) -> Tally:
        return {"turns": games.lengths()}
