"""A final round, solved exactly for any number of players.

All that matters of those who have played is the best score, how many share it, and whether all have
opened. So each player to come has a turn solved for every best score, from the last player back.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    NEVER,
    NO_OFFER,
    STOP,
    TurnGraph,
    top_from,
    turn_graph,
)
from simfarkle.farkle.model.state import (
    House,
    Mover,
    States,
    end_turn,
    house_of,
    is_opened,
    room_at,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, backward
from simfarkle.farkle.turn.backward_simd import LANES, follow_turns, new_batch, solve_turns
from simfarkle.farkle.turn.keep_tree import TIE, keep_tree
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.value_function import (
    LAST_TURNS_CUT_OFF,
    Catching,
    TerminalValues,
    ValueFunction,
    score_to_beat,
)

_MOST_DEFICITS_SOLVED = 1024
_LEADERS = 1


class _Turns(NamedTuple):
    """One player's endings. Arrays are by `[whose chance, best score]`; the mover's is first."""

    bank: Floats
    """And by `[level, opened phase]`."""
    farkle: Floats
    stop: Floats


def _solve(
    graph: TurnGraph, turns: _Turns, room: Ints, opened: bool, whose: Sequence[int] = (0,)
) -> Floats:
    """`[whose chance, best score, level, phase of the mover's first stage]`: of rolling there."""
    edges, tree, (_, count, levels, phases) = graph.edges, keep_tree(graph), turns.bank.shape
    own, other = (new_batch(edges, tree, levels) for _ in range(2))
    start, rolls = 0 if opened else edges.unopened, np.zeros(turns.bank.shape)
    for first in range(0, count, LANES):
        lanes = np.minimum(first + np.arange(LANES), count - 1)
        used = min(LANES, count - first)
        own.room[0] = room[lanes]
        for player in whose:
            batch = other if player else own
            batch.bank[:] = turns.bank[player, lanes].reshape(LANES, -1).T
            batch.farkle[0], batch.stop[0] = turns.farkle[player, lanes], turns.stop[player, lanes]
            if player:
                follow_turns(edges, tree, own, other, levels - 1, opened)
            else:
                solve_turns(edges, tree, own, levels - 1, opened)
            solved = batch.roll.reshape(-1, len(edges.phases), LANES)[
                :levels, start : start + phases
            ]
            rolls[player, first : first + used] = solved[..., :used].transpose(2, 0, 1)
    return rolls


def _by_deficit(graph: TurnGraph, highest: _Turns, count: int) -> Floats:
    """As `_solve` for the last player, from the turn against the highest of `count` best scores."""
    own = _solve(graph, highest, np.full(1, NEVER), True)[0, 0]
    both = np.pad([own, np.maximum(1 - own, 0)], ((0, 0), (0, count - 1), (0, 0)), "edge")
    # Windows on one turn, since a copy for each best score would cost more than solving it.
    return np.moveaxis(sliding_window_view(both, len(own), axis=1), -1, 2)[:, ::-1]


class LastTurns(ValueFunction):
    """For one state. Chances are listed as the mover's, the leaders', then later players'."""

    def __init__(self, rules: Rules, state: States, reached: int, everybody: bool = True) -> None:
        """`reached` is the highest level at which the mover has a choice to make."""
        super().__init__(rules, state.scores.shape[1])
        house, best = self.house, score_to_beat(self.house, state)
        self._scores, self._streaks = state.scores[0], state.streaks[0]
        self._left = int(state.last_turns[0])
        beyond = max(self._scores.max(), self._scores[0] + reached * house.step) - best
        beyond += self.graph.gate // house.unit + reach(rules, LAST_TURNS_CUT_OFF) * house.step
        self._bests = best + np.arange(1 + beyond * (not house.exact and self._left > 1))
        self._leaders = (self._scores == best) & (np.arange(house.players) >= self._left)
        self._ties = max(int(self._leaders.sum()), 1)
        self._now = 0, self._ties, bool(is_opened(self._scores[self._left :]).all())
        self._solved: dict[tuple[int, int, bool], Floats] = {}
        self._everybody = everybody

    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        """With a top of its own: the level that passes any score which could matter."""
        bank, farkle, stop = (each[0] for each in self._endings(*self._now, np.arange(1)))
        top, room = np.array([bank.shape[1] - 1]), room_at(self.house, self._scores[:1])
        return TerminalValues(top, room, bank, np.stack([farkle, stop], axis=1))

    def wins(self, state: States, own: float | None = None) -> list[float]:
        assert self._everybody
        mover, held, *later = self._rolls(*self._now)[:, 0, 0, 0]
        wins = held * self._leaders / self._ties
        wins[: self._left] = mover, *later
        return [float(chance) for chance in wins]

    def _rolls(self, player: int, ties: int, opened: bool) -> Floats:
        if (player, ties, opened) not in self._solved:
            self._solved[player, ties, opened] = self._solve_player(player, ties, opened)
        return self._solved[player, ties, opened]

    def _solve_player(self, player: int, ties: int, opened: bool) -> Floats:
        score, bests = self._scores[player], self._possible_bests(player, ties)
        is_last = player == self._left - 1
        if is_last and self._only_the_deficit_counts(score):
            highest = self._endings(player, ties, opened, bests[-1:])
            return _by_deficit(self.graph, highest, len(bests))
        turns = self._endings(player, ties, opened, bests)
        room = np.full(len(bests), room_at(self.house, score))
        # Where all the chances are listed, the leaders' is what the others leave.
        whole = self._everybody or is_last
        solved = [whose for whose in range(len(turns.bank)) if not whole or whose != _LEADERS]
        rolls = _solve(self.graph, turns, room, is_opened(score), solved)
        if whole:
            rest = rolls[_LEADERS]
            rest += 1
            for whose in solved:
                rest -= rolls[whose]
            np.maximum(rest, 0, out=rest)
        return rolls

    def _possible_bests(self, player: int, ties: int) -> Ints:
        """Above the present best. A new one can be shared only by those who have played since."""
        return np.arange(len(self._bests) if ties <= player else 1)

    def _only_the_deficit_counts(self, score: int) -> bool:
        """Whether a point more to beat is to the last player just a point less in the turn."""
        graph, house = self.graph, self.house
        is_plain = not (turn_graph(self.rules, True).gate or house.exact or house.streak)
        trails = is_opened(score) and score < self._bests[0]
        return is_plain and trails and graph.period == house.step == 1

    def _endings(self, player: int, ties: int, opened: bool, bests: Ints) -> _Turns:
        """`opened`: whether all those who have played, or have no turn left, have."""
        house, graph, score = self.house, self.graph, self._scores[player]
        passing = (self._bests[-1] - score) // house.step + 1
        top = top_from(graph.period, max(passing, graph.levels(graph.gate)))
        levels = np.arange(top + 1)
        bank = self._after(player, ties, opened, bests, BANK, levels)
        farkle, stop = (
            self._after(player, ties, opened, bests, how, levels[:1]) for how in (FARKLE, STOP)
        )
        return _Turns(bank, farkle[..., 0, 0], stop[..., 0, 0])

    def _after(
        self, player: int, ties: int, opened: bool, bests: Ints, ending: int, levels: Ints
    ) -> Floats:
        """`[whose chance, best score, level, opened phase]`."""
        left, later = self._left - player, self._scores[player + 1 : self._left]
        others_opened = opened and bool(is_opened(later).all())
        next_score = self._scores[(player + 1) % len(self._scores)]
        mover = Mover(
            self._scores[player], self._streaks[player], 0, left, others_opened, next_score
        )
        after = end_turn(self.house, mover, ending, levels)
        scores, offers = after.score - self._bests[0], levels * after.may_press
        shape = 2 + len(later) * self._everybody, len(bests), len(levels)
        chances = np.zeros((*shape, self.graph.edges.stage_phases))

        def then(tied: int, has_opened: bool, best: Ints, offer: Ints) -> Floats:
            """The leaders' chance, then the later players', as the next turn begins."""
            if left == 1:
                return np.ones((1, *np.broadcast_shapes(best.shape, offer.shape), 1))
            rolls = self._rolls(player + 1, tied, opened and has_opened)
            values = _with_presses(self.graph, rolls, np.minimum(best, rolls.shape[1] - 1), offer)
            return values[[1, 0, *range(2, len(values))][: shape[0] - 1]]

        # Nobody banks short of the lead unless hot dice make them, so mostly no such offer arises.
        forced = self.graph.phases["roll_from"].any()
        for has_opened in (False, True):
            if not len(at := np.flatnonzero(is_opened(after.score) == has_opened)):
                continue
            span = slice(at[0], at[-1] + 1)
            behind = offers[span] if forced else np.zeros(1, int)
            chances[1:, :, span] = then(ties, has_opened, bests[:, None], behind)
            if not len(at := at[scores[at] >= 0]):
                continue
            alone = then(1, has_opened, scores[at], offers[at])
            ahead = np.concatenate([alone[:1], 0 * alone[:1], alone[1:]])[:, None]
            passed = (scores[at] > bests[:, None])[..., None]
            np.copyto(chances[:, :, at[0] : at[-1] + 1], ahead, where=passed)
            if len(at := at[(bests[0] <= scores[at]) & (scores[at] <= bests[-1])]):
                tied = then(ties + 1, has_opened, scores[at], offers[at])
                each = tied[:1] / (ties + 1)
                chances[:, scores[at] - bests[0], at] = np.concatenate(
                    [each, ties * each, tied[1:]]
                )
        return chances


def _with_presses(graph: TurnGraph, rolls: Floats, best: Ints, offer: Ints) -> Floats:
    """`[whose chance, ..., phase of the bank]`, once the mover has chosen whether to press."""
    fresh, edges = rolls[:, best, 0, :1], graph.edges
    offers = edges.phases["offer"][: edges.stage_phases]
    if not len(edges.offer_phases):
        return fresh
    levels = np.minimum(offer, rolls.shape[2] - 1)
    pressing = rolls[:, best, levels][..., edges.offer_phases[offers]]
    takes = (pressing[0] > fresh[0] + TIE) & (offers != NO_OFFER) & (offer > 0)[..., None]
    return np.where(takes, pressing, fresh)


def solve_catching(rules: Rules) -> Catching:
    graph, house = turn_graph(rules), house_of(rules, 2)
    gate, horizon = graph.levels(graph.gate), reach(rules, 1e-6)
    deficits = np.arange((gate + horizon) * house.step)
    # Past the gate only the points still needed matter, so one turn serves every press.
    tie = graph.period * -(-(gate + horizon) // graph.period)
    levels = np.arange(tie + graph.longest + reach(rules))
    bank = np.repeat(_shares(house, levels, tie * house.step)[:, None], len(graph.phases), axis=1)
    rolls = backward(graph, Endings(bank, 0, 0, 1.0, tie if house.exact else len(levels))).roll
    by_deficit = rolls[np.maximum(tie - -(-deficits // house.step), 0)]
    fresh, phases = np.tile(by_deficit[:, 0], (2, 1)), graph.edges.stage_phases
    if len(deficits) <= _MOST_DEFICITS_SOLVED:
        levels = np.arange(top_from(graph.period, gate + horizon) + 1)
        bank = np.repeat(_shares(house, levels, deficits[:, None])[None, ..., None], phases, axis=3)
        turns = _Turns(bank, *np.zeros((2, 1, len(deficits))))
        room = room_at(house, house.target - deficits)
        fresh = np.stack(
            [_solve(graph, turns, room, opened)[0, :, 0, 0] for opened in (False, True)]
        )
    return Catching(fresh, np.ascontiguousarray(by_deficit[:, graph.edges.offer_phases]))


def _shares(house: House, levels: Ints, deficit: Ints | int) -> Floats:
    return np.asarray((1 + np.sign(levels * house.step - deficit)) / 2)
