"""Writing down perfect play: each turn is solved once more, and each level's choices are noted.

The choices at a level are hashed as they are made, so a row is spelled out only when it is new.
Ties go to the keep with more points, to banking, and to starting fresh.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.lanes import add, add_scaled, aligned_rows, flip_bits, if_above, larger
from simfarkle.core.compiled.parts import part
from simfarkle.core.progress import progress
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.game import is_opened
from simfarkle.farkle.model.graph import may_bank, turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, Batch, load, solve_turns, spread, store
from simfarkle.farkle.turn.keep_tree import TIE, keep_tree
from simfarkle.farkle.wins.batches import Duel, Turns, value_endings, new_turns, seat_last_turns
from simfarkle.farkle.wins.grid import Grid, Seat, Values, all_turns, places, turn_number

_SPARE_SLOTS = 4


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
        roll, bank = (
            batch.roll[here + start + phase, lane],
            batch.bank[phases * level + phase, lane],
        )
        book.banks[row, phase] = may_bank(edges.phases[start + phase], level) and bank + TIE > roll
        book.presses[row, phase] = roll > batch.roll[start, lane] + TIE
