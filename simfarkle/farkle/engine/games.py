"""Games under way, and the kernels that play them on by the general loop.

A game's first draw is the key of its turns, each of which is a trial with a draw for every roll.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Ints, Record, remainders
from simfarkle.core.jit.answers import unpack
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.run.jobs import Bits
from simfarkle.core.run.streams import draw, trial_stream
from simfarkle.farkle.model.graph import FREE, turn_graph
from simfarkle.farkle.model.state import (
    House,
    Standing,
    States,
    house_of,
    new_states,
    pass_the_dice,
    state_of,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.playing import Dice, play_turn
from simfarkle.farkle.value.planning import LANE, Plan, solve_group
from simfarkle.farkle.value.value_function import TerminalValues

PLAYING = -1
_FEWEST_ROUNDS, _MOST_ROUNDS, _ROUNDS_TO_SPARE = 1000, 1_000_000, 40


class Starts(NamedTuple):
    """Positions from which games are played."""

    states: States
    policies: Ints
    """`[start, seat]`"""
    resumed: Ints
    """`[start, 3]`: the action, level and phase of a turn in hand; or `FRESH`."""

    def take(self, starts: Ints | list[int]) -> "Starts":
        policies, resumed = self.policies.take(starts, axis=0), self.resumed.take(starts, axis=0)
        return Starts(self.states.take(starts), policies, resumed)


class Games(NamedTuple):
    """`Starts`, as they are played on."""

    states: States
    policies: Ints
    resumed: Ints
    streams: Ints
    movers: Ints
    """The seat to move."""
    turns: Ints
    """Completed so far."""
    winners: Ints
    """`PLAYING`; and then a bit for each seat that won or tied, or none if it was stopped."""
    last: Ints
    """One item of 3: the ending, level and phase of the latest turn in any of them."""


class Table(NamedTuple):
    """The rules and the players. Its arrays are by policy."""

    house: House
    most_turns: int
    players: NDArray[np.void]
    plans: Bools
    """Whether its turns must be solved before they are played."""
    dice: Ints
    """The address of its `Packed` dice, which are of the type of `any_dice`."""
    any_dice: Dice


def mean_first_roll(rules: Rules) -> float:
    """The mean points of the best keep from all the dice: the scale of these rules."""
    graph = turn_graph(rules, opened=True)
    first = graph.classes(0)
    return graph.step * float(graph.edges.class_chance[first] @ graph.most_gain[first])


def most_rounds(rules: Rules) -> int:
    """Turns each, after which a game counts as unfinished: far more than sane play needs."""
    rounds = int(_ROUNDS_TO_SPARE * house_of(rules, 2).points / mean_first_roll(rules))
    return min(max(rounds, _FEWEST_ROUNDS), _MOST_ROUNDS)


def new_games(rules: Rules, lineups: Ints | Sequence[Sequence[int]]) -> Starts:
    """A game yet to start for each row of policy numbers, which are in the order of the seats."""
    count, players = np.shape(lineups)
    policies = np.array(lineups, np.int64, order="C")
    return Starts(
        new_states(house_of(rules, players), count), policies, np.zeros((count, 3), np.int64)
    )


def games_from(rules: Rules, count: int, standing: Standing) -> Starts:
    """Copies of a game in which seat 0 is to move, and policy 0 has every seat."""
    players = len(standing.scores)
    states = state_of(rules, standing).take([0] * count)
    return new_games(rules, np.zeros((count, players), int))._replace(states=states)


def deal(starts: Starts, key: Bits, trials: Ints, rotates: bool) -> Games:
    """A game from each start. If it `rotates`, seat `trial % players` moves first."""
    movers = remainders(trials, starts.policies.shape[1] if rotates else 1)
    streams, winners = np.empty(len(trials), np.uint64), np.full_like(trials, PLAYING)
    _draw_streams(key, trials, streams)
    return Games(*starts, streams, movers, np.zeros_like(trials), winners, np.zeros(3, np.int64))


@kernel
def _draw_streams(key: Bits, trials: Ints, streams: Ints) -> None:
    for game in range(len(trials)):
        streams[game] = draw(trial_stream(key, trials[game]), 0)


def final_scores(house: House, games: Games) -> Ints:
    """`[seat, game]`, in points."""
    after_mover = remainders(np.arange(house.players)[:, None] - games.movers, house.players)
    rows = np.arange(0, games.states.scores.size, house.players)
    return house.unit * games.states.scores.take(rows + after_mover)


@kernel(_nrt=False)
def play_on(
    table: Table,
    games: Games,
    first: int,
    stop: int,
    decision: Record,
    solved: bool | np.bool_,
    log: Ints,
) -> None:
    """Play these games until each is over, or waits for its mover's turn to be solved.

    With `solved`, the first turn has been. With a `log`, only one turn is played.
    """
    house, states, players = table.house, games.states, table.house.players
    for game in range(first, stop):
        ready, mover, turns = solved, games.movers[game], games.turns[game]
        resumed = games.resumed[game, 0], games.resumed[game, 1], games.resumed[game, 2]
        while games.winners[game] == PLAYING:
            policy = games.policies[game, mover]
            if table.plans[policy] and not ready:
                break
            dice, player = unpack(table.dice[policy], table.any_dice), table.players[policy]
            stream = trial_stream(games.streams[game], turns)
            end = play_turn(house, dice, player, states, game, decision, stream, resumed, log)
            winners = pass_the_dice(house, dice.edges, states, game, end[0], end[1], end[2])
            ready, resumed, turns = False, (FREE, 0, 0), turns + 1
            if winners or (turns >= table.most_turns and not states.last_turns[game]):
                by_seat = (winners << players | winners) >> (players - mover)
                games.winners[game] = by_seat & (1 << players) - 1
            mover = (mover + 1) * (mover + 1 < players)
            if len(log):
                games.last[0], games.last[1], games.last[2] = end
                break
        games.movers[game], games.turns[game], games.resumed[game, 0] = mover, turns, resumed[0]


@kernel(_nrt=False)
def play_planned(
    table: Table,
    games: Games,
    waiting: Ints,
    decision: Record,
    plan: Plan,
    states: States,
    terminal: TerminalValues,
    log: Ints,
) -> None:
    """Solve the turn for which each of these games is `waiting`, and play on."""
    first = 0
    while first < len(waiting):
        count = solve_group(table.any_dice.edges, plan, states, terminal, first)
        for lane in range(count):
            plan.at[LANE], game = lane, waiting[first + lane]
            play_on(table, games, game, game + 1, decision, np.bool_(True), log)
        first += count
