"""Everybody's chance of winning between turns: all that advice, review and play need of a game.

A turn is solved against its *terminal values*, the mover's chance after each way of ending it.
`methods` chooses among the value functions.

In play, a lead in a final round is valued by each rival's chance of *catching* it. That is exact
with one rival to come, but for ties of three. With more, it takes each of them to play just to get
ahead, where they would really aim higher. `last_turns` solves that exactly.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, Edges, top_from, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import (
    Aftermath,
    House,
    States,
    end_turn,
    house_of,
    is_opened,
    mover_of,
    needed_to_finish,
    room_at,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, TurnValues, backward
from simfarkle.farkle.turn.reach import levels_to_bank, reach

EXACT, ESTIMATE = "exact", "estimate"
FARKLED, STOPPED = range(2)
HORIZON_CHANCE = 1e-9
"""Advice and review look as far ahead as a turn could get with this chance."""

LAST_TURNS_CUT_OFF = 1e-7
LEAST_OPENING_CHANCE = 1e-5
_MOST_CELLS = 20_000_000


class Accuracy(NamedTuple):
    """How far an answer may be off."""

    method: str = EXACT
    error: float = 0.0
    """Of a chance, as a root mean square over positions from play."""
    move_error: float = 0.0
    """Of the gap between two moves."""
    unsettled: float = 0.0
    """The most by which a best response differs from the table, where responses circle."""


class TerminalValues(NamedTuple):
    """Of several turns. Past a turn's top level, a bank is worth no more."""

    tops: Ints
    room: Ints
    bank: Floats
    """`[game, level, opened phase]`"""
    scoreless: Floats
    """`[game, FARKLED or STOPPED]`"""


class ValueFunction(ABC):
    """`turn` and `wins` take one state, and need no Numba once the tables are on disk."""

    accuracy = Accuracy()

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.graph = turn_graph(rules)
        self.house = house_of(rules, players)

    @abstractmethod
    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        """For the mover in each state, up to its top level."""

    @abstractmethod
    def wins(self, state: States, own: float | None = None) -> list[float]:
        """Everybody's chance before a fresh turn, in turn order.

        `own` is the mover's, if the turn has been solved already.
        """

    def turn(self, state: States, lowest: int = 0, highest: int = 0) -> TurnValues:
        """The mover's turn, good from a total of `lowest` to one keep past `highest`."""
        graph = turn_graph(self.rules, is_opened(state.scores[0, 0]))
        first, last = lowest // graph.step, max(highest, lowest) // graph.step
        tops = self.tops(state, reach(self.rules, HORIZON_CHANCE), last + graph.longest)
        terminal = self.terminal_values(state, tops, compiled=False)
        levels = np.arange(first, last + 2 * graph.longest + reach(self.rules))
        bank = terminal.bank[0, np.minimum(levels, terminal.tops[0])][:, graph.phases["twin"]]
        farkle, stop = terminal.scoreless[0]
        return backward(graph, Endings(bank, farkle, stop, 1.0, terminal.room[0]), first)

    def tops(self, states: States, horizon: int, reached: Ints | int = 0) -> Ints:
        """`horizon` levels past what is reached, on offer or needed; less if no more can matter."""
        graph, house = self.graph, self.house
        score, gate = states.scores[:, 0], graph.levels(graph.gate)
        ahead = (states.scores.max(axis=1) - score) // house.step + 1
        tops = np.maximum(states.offer_level, ahead * (states.last_turns > 0))
        tops = np.maximum(tops, np.maximum(reached, gate)) + horizon
        enough = -(-needed_to_finish(house, score, states.place, states.last_turns) // house.step)
        enough = np.where(states.last_turns == 1, ahead, enough + house.exact)
        return np.asarray(top_from(graph.period, np.minimum(tops, np.maximum(enough, gate))))

    def _blank(self, states: States, tops: Ints) -> TerminalValues:
        bank = np.empty((len(tops), tops.max() + 1, self.graph.edges.stage_phases))
        room = room_at(self.house, states.scores[:, 0])
        return TerminalValues(tops, room, bank, np.empty((len(tops), 2)))


class Catching(NamedTuple):
    """A last player's chances, by the units that would tie. Larger deficits are as the largest."""

    fresh: Floats
    """`[opened, deficit]`"""
    pressing: Floats
    """`[the deficit left after the total on offer, offer]`"""


@part
def catch_chance(catching: Catching, score: int, leader: int) -> float:
    deficit = min(max(leader - score, 0), catching.fresh.shape[1] - 1)
    return float(catching.fresh[int(is_opened(score)), deficit])


@part
def value_finish(
    house: House,
    edges: Edges,
    catching: Catching,
    scores: Ints,
    after: Aftermath,
    level: int,
    out: Floats,
) -> None:
    """By phase: the mover's chance after a turn that ends the game or leaves only last turns."""
    ties, holds = 1, 1.0
    for player in range(1, len(scores)):
        ties += scores[player] == after.score
        if scores[player] > after.score:
            holds = 0.0
    if holds and not after.over:
        for player in range(2, after.last_turns + 1):
            holds *= 1 - catch_chance(catching, scores[player], after.score)
    fresh = 0.0 if after.over else catch_chance(catching, scores[1], after.score)
    left = min(max(after.score - scores[1] - level * house.step, 0), len(catching.pressing) - 1)
    for phase in range(len(out)):
        offer, caught = edges.phases[phase]["offer"], fresh
        if after.may_press and not after.over and offer != NO_OFFER:
            caught = max(fresh, catching.pressing[left, offer])
        out[phase] = holds * (1 - caught) / ties


@part
def value_last_turn(
    house: House,
    edges: Edges,
    catching: Catching,
    states: States,
    game: int,
    terminal: TerminalValues,
) -> None:
    mover, scores = mover_of(states, game), states.scores[game]
    for place, ending in ((FARKLED, FARKLE), (STOPPED, STOP)):
        after, out = end_turn(house, mover, ending, 0), terminal.scoreless[game, place : place + 1]
        value_finish(house, edges, catching, scores, after, 0, out)
    for level in range(terminal.tops[game] + 1):
        after = end_turn(house, mover, BANK, level)
        value_finish(house, edges, catching, scores, after, level, terminal.bank[game, level])


def rough_shares(catching: Catching, scores: Ints, last_turns: Ints) -> Floats:
    """`[game, player]` in a final round: good enough to say whom a lucky turn costs."""
    best = scores.max(axis=1, keepdims=True)
    deficits = np.minimum(best - scores, catching.fresh.shape[1] - 1)
    chances = catching.fresh[is_opened(scores).astype(int), deficits]
    chances *= np.arange(scores.shape[1]) < last_turns[:, None]
    shares = chances + (scores == best) * (1 - chances[:, 1:]).prod(axis=1, keepdims=True)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def score_to_beat(house: House, state: States) -> int:
    """In a last turn: the best of those who have finished, or one that is sure to be beaten."""
    scores, left = state.scores[0], state.last_turns[0]
    after_a_farkle = np.maximum(scores[:left] - house.penalty * bool(house.streak), house.floor)
    return int(scores[left:].max(initial=after_a_farkle.max() - 1))


def last_turns_fit(rules: Rules, state: States, total: int) -> bool:
    graph, house = turn_graph(rules), house_of(rules, 2)
    beyond = reach(rules, LAST_TURNS_CUT_OFF) + total + graph.levels(graph.gate)
    scores, left = state.scores[0], state.last_turns[0]
    levels = beyond + (scores.max() - scores[:left].min()) // house.step
    bests = beyond * house.step + scores.max() - score_to_beat(house, state)
    bests = bests if left > 1 and not house.exact else 16
    return bool(left and bests * levels * graph.edges.stage_phases <= _MOST_CELLS)


def check_games_end(rules: Rules, pool: Pool = FAIR) -> None:
    graph = turn_graph(rules, pool=pool)
    beyond = levels_to_bank(graph) + 1 if pool else reach(rules, LEAST_OPENING_CHANCE / 10)
    levels = graph.levels(graph.gate) + graph.longest + beyond
    if (
        rules.exact_target
        and 1 not in graph.edges.keep_gain[graph.class_phase[graph.keep_class] == 0]
    ):
        raise SimfarkleError(
            f"exact_target would strand a player who is {graph.step:,} short, since no first roll "
            "of these dice scores just that. Use other dice, or leave the key out."
        )
    opens = backward(graph, Endings(np.ones((levels, len(graph.phases))), 0, 0, 1.0))
    if opens.roll[0, graph.edges.unopened] < LEAST_OPENING_CHANCE and not rules.exact_target:
        raise SimfarkleError(
            f"Under these rules fewer than one turn in {1 / LEAST_OPENING_CHANCE:,.0f} can make a "
            "first bank, so a game would hardly ever end. Lower opening or min_bank."
        )
