"""Two policies' exact chances of beating each other, with no sampling."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.progress import progress
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.play.exact.flow import (
    UNFINISHED,
    USED,
    Flow,
    play_last_turns,
    play_once,
    play_pairs,
)
from simfarkle.farkle.play.exact.panel import ASKED, PERFECT, Panel
from simfarkle.farkle.play.exact.walk import ROWS, Rolls, Spread, Walk
from simfarkle.farkle.policies.built_in import Policy
from simfarkle.farkle.policies.max_wins import best_moves
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import reach
from simfarkle.farkle.wins.grid import Grid, make_grid
from simfarkle.farkle.wins.moves import NO_MOVES

NEGLIGIBLE = 1e-13
"""A position less likely than this is not played on."""
TOLERANCE = 1e-9
MAX_SWEEPS = 2000


class ExactWins(NamedTuple):
    """Each pair is for the games that the first policy starts, then for those that it does not."""

    wins: tuple[float, float]
    """The first policy's, with ties split."""
    unfinished: tuple[float, float]
    """The chance that the game never ends."""


def exact_wins(
    first: Policy, second: Policy, rules: Rules, workers: Count | None = None
) -> ExactWins:
    """`workers` is for solving the rules, should either policy be `max-wins`."""
    game = _Game([first, second], rules, workers)
    with progress("Playing out every game", 1) as advance:
        outcome = _drain(game, advance)
    game.panel.cross_examine()
    wins, unfinished = np.clip(outcome[[0, UNFINISHED]], 0, 1)
    unfinished[unfinished < TOLERANCE] = 0  # left over from the cut-offs
    return ExactWins((float(wins[0]), float(wins[1])), (float(unfinished[0]), float(unfinished[1])))


def _drain(game: "_Game", advance: Callable[[float], None]) -> Floats:
    """`[player or UNFINISHED, starter]`. Penalties send games back, so they take many sweeps. Once
    each sweep ends the same share of them in the same way, the rest are known to follow suit."""
    outcome, left, to_show = game.flow.outcome, np.ones(2), 1.0
    paces: list[Floats] = []
    idle = 0
    for _ in range(MAX_SWEEPS):
        before, share = outcome.copy(), to_show * (0.2 if game.grid.penalized else 1)
        game.sweep(advance, share)
        to_show -= share
        paces.append((outcome - before) / np.maximum(left, NEGLIGIBLE))
        left = game.flow.waiting.reshape(-1, 2).sum(axis=0)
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
    def __init__(self, policies: list[Policy], rules: Rules, workers: Count | None) -> None:
        self.grid = grid = make_grid(rules)
        rolls = _rolls(rules, grid)
        self.panel = Panel(policies, rules, grid, rolls.levels)
        kinds = self.panel.players.kind
        moves = best_moves(rules, workers) if PERFECT in kinds else NO_MOVES
        self.shared = grid, rolls, self.panel.players, moves
        self.flow = _new_flow(grid, rolls, ASKED in kinds)
        self.walks = _new_walk(rolls), _new_walk(rolls)
        self.offers_a_sum = 2 * grid.size * rolls.levels * bool(grid.pressable)

    def sweep(self, advance: Callable[[float], None], share: float) -> None:
        grid, walk = self.grid, self.walks[0]
        # In order of the farkles so far, since a farkle adds one.
        streaks = sorted(itertools.product(range(grid.streaks), repeat=2), key=sum)
        sums = grid.size + self.flow.waiting.shape[4] - 1
        for both in range(sums):
            if not grid.penalized:
                self._make_room()
                play_pairs(*self.shared, self.flow, *self.walks, both)
            if grid.penalized or sums > 2 * grid.size:
                for streak, other_streak in streaks:
                    self._make_room()
                    play_once(*self.shared, self.flow, walk, both, streak, other_streak)
            self.panel.raise_any_error()
            advance(share / sums)
        for deficit in np.flatnonzero(self.flow.last_waiting.any(axis=(0, 1, 3))).tolist():
            play_last_turns(*self.shared, self.flow, walk, deficit)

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
        offers = np.zeros((len(links), 6, 2), np.float32)
        links[:used], offers[:used] = flow.links[:used], flow.offers[:used]
        self.flow = flow._replace(links=links, offers=offers)


def _rolls(rules: Rules, grid: Grid) -> Rolls:
    table = score_table(rules)
    scale = table.step // grid.unit
    largest = np.zeros(7, np.int64)
    np.maximum.at(largest, table.class_dice[table.keep_class], table.keep_gain * scale)
    return Rolls(
        class_start=table.class_start,
        class_chance=table.class_chance,
        keep_start=table.keep_start,
        keep_gain=table.keep_gain * scale,
        keep_left=table.keep_left,
        farkle_chance=table.farkle_chance,
        largest=largest,
        longest=int(largest.max()),
        levels=grid.size + grid.gate + reach(rules) * scale,
        negligible=NEGLIGIBLE,
    )


def _new_flow(grid: Grid, rolls: Rolls, reads_last_turns: bool) -> Flow:
    size, streaks, beyond = grid.size, grid.streaks, rolls.levels * grid.final_round
    others = size + beyond * reads_last_turns
    waiting = np.zeros((2, streaks, streaks, size, others, 2))
    waiting[:, 0, 0, grid.zero, grid.zero] = np.eye(2)
    return Flow(
        waiting=waiting,
        first_offer=np.zeros((2, streaks, size, others), np.int32),
        links=np.zeros((1, 2), np.int32),
        offers=np.zeros((1, 6, 2), np.float32),
        pool=np.array([0, 1]),
        last_waiting=np.zeros((2, 2, size + beyond, 2)),
        last_offers=np.zeros((2, 2 * size, beyond * bool(grid.pressable), 6, 2)),
        outcome=np.zeros((3, 2)),
    )


def _new_walk(rolls: Rolls) -> Walk:
    levels = rolls.levels + rolls.longest + 1
    return Walk(
        chances=np.zeros((ROWS * levels, 3)),
        banked=np.zeros((6 * levels, 3)),
        ended=np.zeros((4, 3)),
        highest=np.zeros(1, np.int64),
        spread=Spread(
            places=np.zeros(len(rolls.class_chance), np.uint8),
            needed=np.full(6, -1),
            entries=np.zeros(6, np.int64),
            lands=np.zeros((6, len(rolls.keep_gain)), np.uint32),
            chance=np.zeros((6, len(rolls.keep_gain))),
            winning=np.zeros(6),
            entry=np.zeros(ROWS * (rolls.longest + 1), np.int64),
        ),
    )
