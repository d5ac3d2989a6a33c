"""Solving two-player Farkle, by falling sum of the scores, and writing down its perfect moves.

To list the moves, each turn is solved once more. The choices at a level are hashed as they are
made, so a row is spelled out only when it is new.
Ties go to the keep with more points, to banking, and to starting fresh.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import add, add_scaled, aligned_rows, flip_bits, if_above, larger
from simfarkle.core.jit.parts import part
from simfarkle.core.progress import notice, progress
from simfarkle.core.run.cache import Arrays
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.farkle.model.graph import TurnGraph, may_bank, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import is_opened
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, Batch, load, solve_turns, spread, store
from simfarkle.farkle.turn.keep_tree import TIE, keep_tree
from simfarkle.farkle.value.two.grid import (
    Grid,
    Seat,
    Values,
    all_offers,
    all_turns,
    keeps_weighed,
    places,
    turn_number,
    usual_turns,
)
from simfarkle.farkle.value.two.kernels import (
    SEARCH_ROWS,
    TOLERANCE,
    Duel,
    Turns,
    new_turns,
    seat_last_turns,
    solve_and_save,
    solve_pairs,
    sweep_pairs,
    value_endings,
)
from simfarkle.farkle.value.value_function import check_games_end

MAX_SWEEPS = 1000
_REMEMBERED_SWEEPS = 8
_DRAFT_TOLERANCE, _SURPRISE = 10 * TOLERANCE, 10
KEEPS_A_SECOND = 3 * 10**9
"""Roughly, of `keeps_weighed`, on each core."""
_LABEL = "Solving for two players"
_Task = tuple[int, Sequence[int]]
"""The first of some pairs' lower scores, and the places in which to solve them."""

_SPARE_SLOTS = 4


def solve_values(
    rules: Rules, grid: Grid, workers: Count | None, pools: tuple[Pool, ...] = ()
) -> Values:
    graphs = [turn_graph(rules, pool=pool) for pool in dict.fromkeys(pools or [FAIR])]
    for graph in graphs:
        check_games_end(rules, graph.pool)
    threads = min(resolve_workers(workers), -(-grid.size // (2 * LANES)))
    if (minutes := keeps_weighed(rules, grid, pools) / KEEPS_A_SECOND / threads / 60) > 1:
        notice(f"These dice will take about {round(minutes) + 1} minutes to solve, once.")
    values, duels = _blank_values(graphs[0], grid), list[Duel]()
    for place, graph in enumerate(graphs):
        duels.append(duel := _sparing_duel(graph, grid, values))
        turns = new_turns(duel)
        for opened, first in itertools.product((0, 1), range(0, grid.deficits, LANES)):
            seat_last_turns(grid, turns, opened, first, place)
            solve_and_save(duel, turns)
    with ThreadPoolExecutor(threads) as pool, progress(_LABEL, 1) as advance:
        sweep = _Sweep((duels[0], duels[-1]), pool, threads, advance)
        if not grid.house.streak:
            sweep(1.0)
            return values
        draft = sweep
        if all(_more_is_better(graph, grid) and _hot_dice_are_free(graph) for graph in graphs):
            duels = [_sparing_duel(graph, grid, values, only_hot=True) for graph in graphs]
            draft = _Sweep((duels[0], duels[-1]), pool, threads, advance)
        _sweep_until_settled(draft, sweep, values.wins[: usual_turns(grid)])
    return values


def new_duel(graph: TurnGraph, grid: Grid, values: Values) -> Duel:
    return Duel(grid, graph.edges, keep_tree(graph, _more_is_better(graph, grid)), values)


def _sparing_duel(graph: TurnGraph, grid: Grid, values: Values, only_hot: bool = False) -> Duel:
    steady = _more_is_better(graph, grid)
    tree = keep_tree(graph, steady, only_hot)._replace(spares_rolls=int(steady))
    return Duel(grid, graph.edges, tree, values)


def _hot_dice_are_free(graph: TurnGraph) -> bool:
    """Whether they may be banked or rolled. With fair dice, nothing is then likely to beat them."""
    return not graph.pool and graph.banks_freely and not graph.phases["roll_from"][0]


def _more_is_better(graph: TurnGraph, grid: Grid) -> bool:
    """Whether extra points never hurt. They can tempt a press, start the final round, pass an
    exact target, or turn a turn that would have ended into one that must go on."""
    steady = graph.more_is_better and not grid.house.exact
    return bool(steady and not len(graph.edges.offer_phases) and not grid.house.last_turns)


def _blank_values(graph: TurnGraph, grid: Grid) -> Values:
    scores = np.arange(grid.size)
    rough = 0.5 + 0.5 * np.tanh(3 * (scores[:, None] - scores) / grid.size)
    wins: list[Any] = [
        np.tile(rough.reshape(-1), places(grid) * grid.streaks**2),
        np.zeros(2 * grid.deficits * (1 + grid.unlike)),
        [0, 0.5, 1],
    ]
    gains = np.zeros((all_offers(grid), len(graph.edges.offer_phases)), np.float32)
    return Values(np.concatenate(wins), gains)


class _Sweep:
    """One pass down the sums. The pairs of a sum do not depend on each other, so threads share
    them, and the result is the same for any number of threads."""

    def __init__(
        self,
        duels: tuple[Duel, Duel],
        pool: ThreadPoolExecutor,
        threads: int,
        advance: Callable[[float], None],
    ) -> None:
        """`duels` are by the mover's place."""
        self.duels, self.grid, self.pool, self.advance = duels, duels[0].grid, pool, advance
        self.slopes = np.zeros((2, self.grid.size, self.grid.size))
        self.spaces = [
            (self._new_turns(), self._new_turns(), np.zeros((SEARCH_ROWS, LANES)))
            for _ in range(threads)
        ]

    def _new_turns(self) -> tuple[Turns, Turns]:
        first = new_turns(self.duels[0])
        return first, new_turns(self.duels[1]) if self.grid.unlike else first

    def __call__(self, share: float) -> None:
        floor, highest = self.grid.house.floor, self.grid.house.target - 1
        for both in range(2 * highest, 2 * floor - 1, -1):
            lowest = max(both - highest, floor)
            tasks = self._tasks(range(lowest, both // 2 + 1, LANES), both)
            waiting = iter(tasks)
            helpers = range(1, min(len(self.spaces), len(tasks)))
            jobs = [self.pool.submit(self._work, thread, both, waiting) for thread in helpers]
            try:
                self._work(0, both, waiting)
            finally:
                list(waiting)  # after Ctrl-C, this leaves the helpers nothing more to start
            for job in jobs:
                job.result()
            self.advance(share * (both - 2 * lowest + 1) / self.grid.size**2)

    def _tasks(self, firsts: range, both: int) -> list[_Task]:
        every = range(places(self.grid))
        if not self.grid.unlike or self.grid.house.streak:
            return [(first, every) for first in firsts]
        # Level scores are saved from both places, so one thread must have both.
        level: list[_Task] = [(firsts[-1], every)] * (both % 2 == 0)
        return level + [(n, [place]) for n in firsts[: len(firsts) - len(level)] for place in every]

    def _work(self, thread: int, both: int, waiting: Iterator[_Task]) -> None:
        behind, ahead, search = self.spaces[thread]
        for first, some_places in waiting:
            if self.grid.house.streak:
                sweep_pairs(self.duels, behind, ahead, both, first)
                continue
            for place in some_places:
                sides = self.duels[place], self.duels[1 - place], behind[place], ahead[1 - place]
                slopes = self.slopes[place * self.grid.unlike]
                solve_pairs(*sides, search, slopes, both, first, place)


def _sweep_until_settled(draft: _Sweep, exact: _Sweep, wins: Floats) -> None:
    """Start each sweep from the blend of recent ones that would have changed least (Anderson).

    The `draft` may weigh fewer keeps, so the last word goes to the `exact` sweep.
    """
    results: list[Floats] = []
    changes: list[Floats] = []
    sweep, to_show, change = draft, 1.0, 1.0
    for done in range(MAX_SWEEPS):
        # For the progress bar: assume that digits go on settling at the pace so far.
        pace = max((1 - math.log10(change)) / (done + 2), 0.01)
        share = to_show / (1 + math.log10(change / TOLERANCE) / pace)
        before = wins.copy()
        sweep(share)
        to_show -= share
        results = [*results[1 - _REMEMBERED_SWEEPS :], wins.copy()]
        changes = [*changes[1 - _REMEMBERED_SWEEPS :], wins - before]
        previous, change = change, float(np.abs(changes[-1]).max())
        if change < TOLERANCE:
            if sweep is exact:
                return
            sweep, results, changes, change = exact, [], [], TOLERANCE
            continue
        if change < _DRAFT_TOLERANCE:
            sweep = exact
        elif change > _SURPRISE * previous:  # the draft had missed a keep
            results, changes = results[-1:], changes[-1:]
        # einsum, since BLAS would start threads of its own and sum in an order that varies.
        overlaps = np.array([[np.einsum("i,i", a, b) for a in changes] for b in changes])
        sizes = np.sqrt(overlaps.diagonal())
        scaled = overlaps / np.outer(sizes, sizes) + 1e-10 * np.eye(len(sizes))
        weights = np.linalg.solve(scaled, 1 / sizes) / sizes
        wins[:] = np.clip(np.einsum("k,ki", weights / weights.sum(), results), 0, 1)
    raise SimfarkleError(
        f"The solution has not settled after {MAX_SWEEPS:,} sweeps, because penalties make these "
        "games so long. Lower streak_penalty, min_bank or the target."
    )


class _Book(NamedTuple):
    """The distinct rows so far. Row 0 is unused, so that 0 marks an empty slot."""

    used: Ints
    slots: Ints
    """Rows, placed by their hashes."""
    hashes: Ints
    keeps: Ints
    banks: Bools
    presses: Bools


class _Notes(NamedTuple):
    """Working space."""

    bonus: Floats
    """By where a keep lands: too little to matter, but it settles ties."""
    mark: Floats
    """By node, at random: stands for its keep in a hash."""
    weight: Floats
    """By node, at random, where a roll's path ends; else 0."""
    bits: Ints
    """`[banks or presses, phase]`, at random."""
    chosen: Floats
    """By slot: the mark of the best keep on the path to a node."""
    hashes: Ints
    found: Ints
    """`[lane, level]`: rows."""


def list_moves(rules: Rules, grid: Grid, values: Values) -> Arrays:
    graph = turn_graph(rules)
    edges, tree = graph.edges, keep_tree(graph)
    duel, random = Duel(grid, edges, tree, values), np.random.default_rng(0)
    turns, bonus = new_turns(duel), np.zeros(graph.lands.max() + 1)
    order = edges.keep_gain * edges.stage_phases + edges.keep_phase % edges.stage_phases
    kinds, ranks = np.unique(order, return_inverse=True)
    bonus[graph.lands] = TIE * ranks / len(kinds)
    notes = _Notes(
        bonus=bonus,
        mark=random.random(len(tree.chance)),
        weight=random.random(len(tree.chance)) * (tree.chance > 0),
        bits=random.integers(2**52, size=(2, edges.stage_phases)),
        chosen=aligned_rows(len(turns.batch.best), LANES),
        hashes=np.zeros((2, LANES), np.int64),
        found=np.zeros((LANES, len(turns.batch.bank) // edges.stage_phases), np.uint32),
    )
    book, stages = _new_book(duel, 1), len(edges.phases) // edges.stage_phases
    spans = np.zeros((all_turns(grid), stages, 2), np.int64)
    rows, used = np.empty(0, np.uint32), 0
    with progress("Listing the best moves", len(spans)) as advance:
        for count in _seatings(grid, turns):
            seat = Seat(*(turns.seats[field][:count] for field in Seat._fields))
            numbers, opened = turn_number(grid, seat), is_opened(seat.score) | (stages == 1)
            top = value_endings(duel, turns)
            solve_turns(edges, tree, turns.batch, top, bool(opened.all()))
            for stage in range(stages):
                lanes = np.flatnonzero(opened == (stage == 0))
                if not (size := len(lanes) * (top + 1)):
                    continue
                if book.used[0] + LANES * (top + 1) > len(book.hashes):
                    book = _grown(duel, book, 2 * (int(book.used[0]) + LANES * (top + 1)))
                if used + size > len(rows):
                    rows.resize(int(1.25 * (used + size)), refcheck=False)
                _note_choices(duel, turns.batch, notes, book, top, stage, lanes)
                rows[used : used + size] = notes.found[lanes, : top + 1].reshape(-1)
                spans[numbers[lanes], stage, 0] = np.arange(used, used + size, top + 1)
                spans[numbers[lanes], stage, 1] = top
                used += size
            advance(count)
    choices = {key: getattr(book, key)[: book.used[0]] for key in ("keeps", "banks", "presses")}
    return {"spans": spans, "rows": rows[:used], **choices}


def _seatings(grid: Grid, turns: Turns) -> Iterator[int]:
    """Seats every turn, a batch at a time, and yields how many of the lanes differ."""
    floor, target, seats = grid.house.floor, grid.house.target, turns.seats
    for both in range(2 * floor, 2 * target - 1):
        highest = min(both - floor, target - 1)
        for first in range(both - highest, highest + 1, LANES):
            seats["score"] = np.minimum(first + np.arange(LANES), highest)
            seats["other"] = both - seats["score"]
            for seats["place"], seats["streak"], seats["other_streak"] in itertools.product(
                range(places(grid)), range(grid.streaks), range(grid.streaks)
            ):
                yield min(LANES, highest + 1 - first)
    for opened, first in itertools.product((0, 1), range(0, grid.deficits, LANES)):
        seat_last_turns(grid, turns, opened, first)
        yield min(LANES, grid.deficits - first)


def _new_book(duel: Duel, rows: int) -> _Book:
    return _Book(
        used=np.ones(1, np.int64),
        slots=np.zeros(1 << (_SPARE_SLOTS * rows).bit_length(), np.uint32),
        hashes=np.zeros(rows, np.int64),
        keeps=np.zeros((rows, duel.edges.stage_classes), np.uint8),
        banks=np.zeros((rows, duel.edges.stage_phases), bool),
        presses=np.zeros((rows, duel.edges.stage_phases), bool),
    )


def _grown(duel: Duel, book: _Book, rows: int) -> _Book:
    grown = _new_book(duel, rows)
    for name in ("used", "hashes", "keeps", "banks", "presses"):
        old = getattr(book, name)
        getattr(grown, name)[: len(old)] = old
    _fill_slots(grown)
    return grown


@part
def _slot(book: _Book, digest: int) -> int:
    """Where this hash's row is, or would go."""
    last = len(book.slots) - 1
    slot = digest & last
    while book.slots[slot] and book.hashes[book.slots[slot]] != digest:
        slot = (slot + 1) & last
    return slot


@kernel(_nrt=False)
def _fill_slots(book: _Book) -> None:
    for row in range(1, book.used[0]):
        book.slots[_slot(book, book.hashes[row])] = row


@part
def _hash_level(duel: Duel, batch: Batch, notes: _Notes, start: int, level: int) -> None:
    """Of the stage whose first phase is `start`, into `notes.hashes[0]`."""
    edges, tree, best, chosen = duel.edges, duel.tree, batch.best, notes.chosen
    here, phases, digest = len(edges.phases) * level, edges.stage_phases, spread(0.0)
    for node in range(np.uint64(tree.start[start]), np.uint64(tree.start[start + phases])):
        lands, parent = np.uint64(tree.lands[node]), tree.parent[node]
        kept = add(load(batch.after, here + tree.lands[node]), spread(notes.bonus[lands]))
        mark = if_above(kept, load(best, parent), spread(notes.mark[node]), load(chosen, parent))
        store(best, tree.slot[node], larger(kept, load(best, parent)))
        store(chosen, tree.slot[node], mark)
        digest = add_scaled(digest, notes.weight[node], mark)
    fresh = add(load(batch.roll, start), spread(TIE))
    for phase in range(phases):
        roll = load(batch.roll, here + start + phase)
        if may_bank(edges.phases[start + phase], level):
            bank = add(load(batch.bank, phases * level + phase), spread(TIE))
            digest = if_above(bank, roll, flip_bits(digest, notes.bits[0, phase]), digest)
        digest = if_above(roll, fresh, flip_bits(digest, notes.bits[1, phase]), digest)
    store(notes.hashes, 0, digest)


@kernel(_nrt=False)
def _note_choices(
    duel: Duel, batch: Batch, notes: _Notes, book: _Book, top: int, stage: int, lanes: Ints
) -> None:
    for level in range(top + 1):
        store(notes.hashes, 1, load(notes.hashes, 0))
        _hash_level(duel, batch, notes, stage * duel.edges.stage_phases, level)
        for lane in lanes:
            digest = notes.hashes[0, lane]
            if level and digest == notes.hashes[1, lane]:
                notes.found[lane, level] = notes.found[lane, level - 1]
                continue
            slot = _slot(book, digest)
            if not book.slots[slot]:
                book.slots[slot] = row = book.used[0]
                book.used[0], book.hashes[row] = row + 1, digest
                _spell_out(duel, batch, notes, book, row, stage, level, lane)
            notes.found[lane, level] = book.slots[slot]


@part
def _spell_out(
    duel: Duel,
    batch: Batch,
    notes: _Notes,
    book: _Book,
    row: int,
    stage: int,
    level: int,
    lane: int,
) -> None:
    edges, phases = duel.edges, duel.edges.stage_phases
    here, start = len(edges.phases) * level, stage * phases
    for column in range(edges.stage_classes):
        rolled, best = stage * edges.stage_classes + column, -np.inf
        for keep in range(edges.keep_start[rolled], edges.keep_start[rolled + 1]):
            lands = len(edges.phases) * edges.keep_gain[keep] + edges.keep_phase[keep]
            kept = batch.after[here + lands, lane] + notes.bonus[lands]
            if kept > best:
                best, book.keeps[row, column] = kept, keep - edges.keep_start[rolled]
    for phase in range(phases):
        roll = batch.roll[here + start + phase, lane]
        bank = batch.bank[phases * level + phase, lane]
        book.banks[row, phase] = may_bank(edges.phases[start + phase], level) and bank + TIE > roll
        book.presses[row, phase] = roll > batch.roll[start, lane] + TIE
