"""Solving three-player Farkle: last turns first, then the sets of scores by falling sum."""

import functools
import itertools
import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.progress import notice, progress
from simfarkle.core.run.cache import Arrays, Slot
from simfarkle.farkle.model.graph import Edges, turn_graph
from simfarkle.farkle.model.state import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES
from simfarkle.farkle.turn.keep_tree import keep_tree
from simfarkle.farkle.value.three.numbering import (
    Chances,
    Cube,
    all_offers,
    all_turns,
    trio_of,
    value_turn,
    work,
)
from simfarkle.farkle.value.three.rotations import (
    TOLERANCE,
    TRIO,
    Game,
    Space,
    Trios,
    new_space,
    solve_each,
    solve_rotations,
)
from simfarkle.farkle.value.value_function import Catching, TerminalValues, value_last_turn

SAVE_SECONDS = 60
MAX_SWEEPS = 400
_WORK_A_SECOND = 1e7
"""On one core; roughly."""


_SWEEP, _SUMS_DONE, _STEP, _BEFORE, _UNSETTLED = range(5)
"""The items of the solver's `state`. The last is of the sweep under way."""


def solve_chances(rules: Rules, cube: Cube, workers: int, draft: Slot) -> Arrays:
    """Takes up the `draft` if there is one, and keeps it up to date."""
    graph, saved = turn_graph(rules), draft.load()
    arrays = saved or {
        "wins": np.full((all_turns(cube), 2), 1 / 3),
        "gains": np.zeros((all_offers(cube), len(graph.edges.offer_phases), 2), np.float32),
        "state": np.array([0, 0, 1, np.inf, 0]),
    }
    if (minutes := work(rules, cube) / _WORK_A_SECOND / workers / 60) > 1:
        notice(f"This takes about {minutes:.0f} minutes in all. If stopped, it goes on from there.")
    game = Game(cube, graph.edges, keep_tree(graph), Chances(arrays["wins"], arrays["gains"]))
    with ThreadPoolExecutor(workers) as pool, progress("Solving for three players", 1) as advance:
        crew, state, began = _Crew(game, pool, workers), arrays["state"], time.monotonic()
        try:
            for trios in () if saved else _last_turns(cube):
                crew.each(trios, 1.0)
            for _ in _sweeps(crew, state, advance):
                if time.monotonic() > began + SAVE_SECONDS:
                    draft.save(arrays)
                    began = time.monotonic()
        except KeyboardInterrupt:
            pool.shutdown(cancel_futures=True)
            if state[_SWEEP] or state[_SUMS_DONE]:
                draft.save(arrays)
            raise
    unsettled = state[_UNSETTLED:].copy()
    return {"wins": arrays["wins"], "gains": arrays["gains"], "unsettled": unsettled}


def _sweeps(crew: "_Crew", state: Floats, advance: Callable[[float], None]) -> Iterator[None]:
    """Yields after each sum. A streak penalty lowers scores, so it takes many sweeps."""
    cube, shown = crew.game.cube, 0.0
    sums = 3 * cube.size - 2
    while state[_SWEEP] < MAX_SWEEPS:
        for done in range(int(state[_SUMS_DONE]), sums):
            left = _solve_sum(crew, sums - 1 - done, state[_STEP])
            state[_UNSETTLED], state[_SUMS_DONE] = max(state[_UNSETTLED], left.max()), done + 1
            sweeps = state[_SWEEP] + (done + 1) / sums
            share = 1 - 0.9**sweeps if cube.house.streak else sweeps**2 * (3 - 2 * sweeps)
            advance(share - shown)
            shown = share
            yield
        if not cube.house.streak or state[_UNSETTLED] < TOLERANCE or state[_STEP] < 1 / 100:
            return
        if state[_SWEEP] % 10 == 9:  # with no headway in ten sweeps, best responses are circling
            state[_STEP] /= 2 if state[_UNSETTLED] > 0.9 * state[_BEFORE] else 1
            state[_BEFORE] = state[_UNSETTLED]
        state[_SWEEP] += 1
        state[_SUMS_DONE] = state[_UNSETTLED] = 0
    raise SimfarkleError(
        f"The solution has not settled after {MAX_SWEEPS:,} sweeps, because penalties make these "
        "games so long. Use the estimate (--method estimate)."
    )


def _solve_sum(crew: "_Crew", total: int, step: float) -> Floats:
    """Of scores counted from the floor. Returns what is left unsettled in each set."""
    cube = crew.game.cube
    own, following = np.indices((cube.size, cube.size)).reshape(2, -1)
    scores = np.stack([own, following, total - own - following])
    scores = scores[:, (scores[2] >= 0) & (scores[2] < cube.size)]
    if not (cube.house.streak or cube.house.equal_turns):
        numbers = [
            np.ravel_multi_index(tuple(np.roll(scores, n, 0)), (cube.size,) * 3) for n in range(3)
        ]
        scores = scores[:, numbers[0] == np.min(numbers, axis=0)]
    trios = np.zeros(scores.shape[1], TRIO)
    trios["own"], trios["next"], trios["previous"] = scores + cube.house.floor
    if not cube.house.streak:
        return crew.rotations(trios)
    # The longest streaks first. Where a farkle leaves them as they were, turns read each other.
    changes = []
    for streaks in sorted(itertools.product(range(cube.streaks), repeat=3), key=sum, reverse=True):
        trios["own_streak"], trios["next_streak"], trios["previous_streak"] = streaks
        for trios["place"] in reversed(range(1 + 2 * cube.house.equal_turns)):
            changes.append(crew.each(trios, step, together=cube.streaks > 1))
    return np.array([max(changes)])


def _last_turns(cube: Cube) -> Iterator[Trios]:
    """The very last, then those before them. Any scores with the same gaps will do."""
    if not cube.deficits:
        return
    opened, tied, deficit = np.indices((2, 2, 2 * cube.deficits - 1)).reshape(3, -1)
    trios = np.zeros(len(deficit), TRIO)
    trios["own"], trios["previous"], trios["last_turns"] = opened, opened + deficit + 1, 1
    trios["next"] = trios["previous"] - 1 + tied
    yield trios
    scores = range(cube.house.floor, cube.house.target)
    pairs = {(a - b, a > 0, b > 0): (a, b) for a, b in itertools.product(scores, repeat=2)}
    own, following = np.repeat(np.array(list(pairs.values())), cube.deficits - 1, axis=0).T
    ahead = np.maximum(own, following) + np.tile(np.arange(1, cube.deficits), len(pairs))
    trios = np.zeros(len(own), TRIO)
    trios["own"], trios["next"], trios["previous"], trios["last_turns"] = own, following, ahead, 2
    yield trios[ahead - np.minimum(own, following) < cube.deficits]


def _lots(trios: Trios) -> list[Trios]:
    """Small enough to keep threads level and Ctrl-C prompt."""
    size = LANES * min(len(trios) // 1000 + 1, 8)
    return np.split(trios, range(size, len(trios), size))


class _Crew:
    """Shares out turns that do not depend on each other, so any number of threads agree."""

    def __init__(self, game: Game, pool: ThreadPoolExecutor, threads: int) -> None:
        self.game, self._pool = game, pool
        self._spaces: queue.SimpleQueue[tuple[Space, Space, Space]] = queue.SimpleQueue()
        for _ in range(threads):
            self._spaces.put((new_space(game), new_space(game), new_space(game)))

    def each(self, trios: Trios, step: float, together: bool = True) -> float:
        solve = functools.partial(self._each, step)
        lots = _lots(trios)
        return max(self._pool.map(solve, lots) if together else map(solve, lots))

    def rotations(self, trios: Trios) -> Floats:
        lots = _lots(trios)
        return np.concatenate(list(self._pool.map(self._rotations, lots)))

    def _each(self, step: float, trios: Trios) -> float:
        spaces = self._spaces.get()
        try:
            return solve_each(self.game, spaces[0], trios, step)
        finally:
            self._spaces.put(spaces)

    def _rotations(self, trios: Trios) -> Floats:
        spaces, left = self._spaces.get(), np.zeros(len(trios))
        try:
            solve_rotations(self.game, spaces, trios, left)
        finally:
            self._spaces.put(spaces)
        return left


@kernel(_nrt=False)
def value_turns(
    cube: Cube,
    edges: Edges,
    chances: Chances,
    catching: Catching,
    states: States,
    terminal: TerminalValues,
    spare: Floats,
) -> None:
    """A real game's lead can pass those in the table, so last turns go by `catching`."""
    for game in range(len(terminal.tops)):
        if states.last_turns[game]:
            value_last_turn(cube.house, edges, catching, states, game, terminal)
        else:
            value_turn(cube, edges, chances, trio_of(states, game), terminal, game, spare)
