"""Two policies' exact chances of beating each other, with no sampling."""

import itertools
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.progress import progress
from simfarkle.farkle.exact_match.flow import (
    UNFINISHED,
    USED,
    Flow,
    play_last_turns,
    play_once,
    play_pairs,
)
from simfarkle.farkle.exact_match.walk import NEGLIGIBLE, Match, new_walk
from simfarkle.farkle.model.decisions import new_decision
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.roster import Roster
from simfarkle.farkle.policies.tabulation import ASKED, PLANNED
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.two.grid import make_grid

TOLERANCE = 1e-9
MAX_SWEEPS = 2000


class ExactWins(NamedTuple):
    """Each pair is for the games that the first policy starts, then for those that it does not."""

    wins: tuple[float, float]
    """The first policy's, with ties split."""
    unfinished: tuple[float, float]
    """The chance that the game never ends."""


def exact_wins(first: Policy, second: Policy, rules: Rules) -> ExactWins:
    game = _Game([first, second], rules)
    matches = [(0,), (1,)] if game.grid.house.equal_turns else [(0, 1)]
    with progress("Playing out every game", len(matches)) as advance:

        def play_out() -> Floats:
            with game.roster.asked():
                return np.hstack([_drain(game, starters, advance) for starters in matches])

        outcome = game.roster.shielded(play_out)
    wins, unfinished = np.clip(outcome[[0, UNFINISHED]], 0, 1)
    unfinished[unfinished < TOLERANCE] = 0  # left over from the cut-offs
    return ExactWins((float(wins[0]), float(wins[1])), (float(unfinished[0]), float(unfinished[1])))


def _drain(game: "_Game", starters: tuple[int, ...], advance: Callable[[float], None]) -> Floats:
    """`[player or UNFINISHED, starter]`. Penalties send games back, so they take many sweeps. Once
    each sweep ends the same share of them in the same way, the rest are known to follow suit."""
    game.begin(starters)
    outcome, left, to_show = game.flow.outcome[:, : len(starters)], np.ones(len(starters)), 1.0
    paces: list[Floats] = []
    idle = 0
    for _ in range(MAX_SWEEPS):
        before, share = outcome.copy(), to_show * (0.2 if game.grid.house.streak else 1)
        game.sweep(advance, share)
        to_show -= share
        paces.append((outcome - before) / np.maximum(left, NEGLIGIBLE))
        left = game.flow.waiting.reshape(-1, 2).sum(axis=0)[: len(starters)]
        ending = paces[-1].sum(axis=0)
        idle = idle + 1 if (ending * left).max() < NEGLIGIBLE * left.max() else 0
        # A game that can still end has had time to, from the highest score to the floor and back.
        if left.max() < TOLERANCE / 10 or idle > game.grid.size + game.grid.streaks:
            outcome[UNFINISHED] += left
            return outcome
        if len(paces) > 3 and ending.min() > 0:
            drift = np.abs(np.diff(paces[-3:], axis=0)).max(axis=(0, 1))
            if (left * drift < TOLERANCE * ending**2).all():
                settled: Floats = outcome + left * paces[-1] / ending
                return settled
    raise SimfarkleError(
        f"Penalties make these policies' games too long to work out in {MAX_SWEEPS:,} sweeps. "
        "Leave out --exact to simulate them."
    )


class _Game:
    def __init__(self, policies: list[Policy], rules: Rules) -> None:
        self.grid, graph = make_grid(rules), turn_graph(rules)
        levels = -(-(self.grid.size + self.grid.gate) // self.grid.house.step) + reach(rules)
        self.roster = Roster(rules, policies, 2, levels)
        if PLANNED in self.roster.sources:
            raise SimfarkleError(
                "The estimate solves every turn anew, which is too slow for --exact. Leave it out."
            )
        largest = np.zeros(len(graph.phases), np.int64)
        np.maximum.at(largest, graph.class_phase[graph.keep_class], graph.edges.keep_gain)
        asking = self.roster.players, np.array([new_decision()])
        self.match = Match(self.grid, graph.edges, *asking, largest, levels, 0)
        self.walks = new_walk(self.match), new_walk(self.match)
        self.offers_a_sum = 2 * self.grid.size * levels * bool(len(graph.edges.offer_phases))

    def begin(self, starters: tuple[int, ...]) -> None:
        """With one game for each of these players to start."""
        self.match = self.match._replace(starter=starters[0])
        by_deficit = (self.roster.sources != ASKED).all(axis=1)
        self.flow, zero = _new_flow(self.match, by_deficit), -self.grid.house.floor
        self.flow.waiting[starters, 0, 0, zero, zero, range(len(starters))] = 1

    def sweep(self, advance: Callable[[float], None], share: float) -> None:
        grid, house, walk = self.grid, self.grid.house, self.walks[0]
        # In order of the farkles so far, since a farkle adds one.
        streaks = sorted(itertools.product(range(grid.streaks), repeat=2), key=sum)
        sums = grid.size + self.flow.waiting.shape[4] - 1
        for both in range(2 * house.floor, 2 * house.floor + sums):
            if not house.streak:
                self._make_room()
                play_pairs(self.match, self.flow, *self.walks, both)
            if house.streak or sums > 2 * grid.size:
                for streak, other_streak in streaks:
                    self._make_room()
                    play_once(self.match, self.flow, walk, both, streak, other_streak)
            if self.roster.stopped:
                raise CancelledError
            advance(share / sums)
        for deficit in np.flatnonzero(self.flow.last_waiting.any(axis=(0, 1, 3))).tolist():
            play_last_turns(self.match, self.flow, walk, deficit)

    def _make_room(self) -> None:
        """For as many offers as one kernel call can make. Untouched memory costs nothing."""
        flow = self.flow
        used = int(flow.pool[USED])
        if used + self.offers_a_sum <= len(flow.links):
            return
        if flow.offers[:used].nbytes > limits.TABLE_BYTES:
            raise SimfarkleError(
                f"Following every press of these policies needs over {limits.TABLE_BYTES >> 30} "
                "GB. Lower the target, or leave out --exact."
            )
        links = np.zeros((2 * (used + self.offers_a_sum), 2), np.int32)
        offers = np.zeros((len(links), *flow.offers.shape[1:]), np.float32)
        links[:used], offers[:used] = flow.links[:used], flow.offers[:used]
        self.flow = flow._replace(links=links, offers=offers)


def _new_flow(match: Match, by_deficit: Bools) -> Flow:
    grid, house, offers = match.grid, match.grid.house, len(match.edges.offer_phases)
    size, streaks, beyond = grid.size, grid.streaks, match.levels * house.last_turns
    others = size + beyond * house.step * (not by_deficit.all())
    return Flow(
        waiting=np.zeros((2, streaks, streaks, size, others, 2)),
        first_offer=np.zeros((2, streaks, size, others), np.int32),
        links=np.zeros((1, 2), np.int32),
        offers=np.zeros((1, offers, 2), np.float32),
        pool=np.array([0, 1]),
        by_deficit=by_deficit,
        last_waiting=np.zeros((2, 2, size + beyond * house.step, 2)),
        last_offers=np.zeros((2, 2, 2 * size, beyond * bool(offers), offers, 2)),
        outcome=np.zeros((3, 2)),
    )
