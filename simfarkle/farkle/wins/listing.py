"""Writing down perfect play: each turn is solved once more, and each total's choices are noted.

The choices at a total are hashed as they are made, so a row is spelled out only when it is new.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.compiled.lanes import add_scaled, flip_bits, if_above
from simfarkle.core.progress import progress
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import (
    ROWS,
    WAITING,
    Batch,
    KeepTree,
    keep_tree,
    lane_rows,
    new_batch,
    solve_turns,
)
from simfarkle.farkle.wins.grid import Grid
from simfarkle.farkle.wins.lanes import LANES, load, spread, store
from simfarkle.farkle.wins.moves import number_last_turn, number_turn
from simfarkle.farkle.wins.pairs import lay_banks, lay_endings, lay_last_turns
from simfarkle.farkle.wins.values import TIE, Values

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
    """Working space, and what is needed to turn the tree's nodes back into keeps."""

    bonus: Floats
    """By node: too little to matter, but it settles ties for the keep with more points."""
    mark: Floats
    """By node, at random: stands for its keep in a hash."""
    weight: Floats
    """By node, at random, where a roll's path ends; else 0."""
    bits: Ints
    """At random, for each bank and each press."""
    chosen: Floats
    """By slot: the mark of the best keep on the path to a node."""
    hashes: Ints
    found: Ints
    """`[lane, level]`: rows."""
    keep_start: Ints


def record_moves(rules: Rules, grid: Grid, values: Values) -> Arrays:
    table = score_table(rules)
    tree = keep_tree(table, grid)
    batch, nodes = new_batch(grid, tree), len(tree.parent)
    random, lands = np.random.default_rng(0), tree.lands[0, 0]
    notes = _Notes(
        bonus=TIE * np.unique(lands, return_inverse=True)[1] / len(np.unique(lands)),
        mark=random.random(nodes),
        weight=random.random(nodes) * (tree.chance > 0),
        bits=random.integers(2**52, size=12),
        chosen=lane_rows(len(batch.best)),
        hashes=np.zeros((1, LANES), np.int64),
        found=np.zeros((LANES, len(batch.bank) // 6), np.uint32),
        keep_start=table.keep_start,
    )
    book = _new_book(1, len(table.keeps))
    deficits = values.last_wins.shape[1] * grid.final_round
    turns = number_last_turn(grid.size, grid.streaks, 0, deficits)
    spans = np.zeros((turns, 1 + bool(grid.qualifying), 2), np.int64)
    rows, used = np.empty(0, np.uint32), 0
    with progress("Listing the best moves", turns) as advance:
        for numbers, top in _laid_batches(grid, values, batch, deficits):
            solve_turns(grid, tree, batch, top)
            for waiting in range(1 + bool(grid.qualifying and batch.score[0] <= grid.zero)):
                size = len(numbers) * (top + 1)
                if book.used[0] + LANES * (top + 1) > len(book.hashes):
                    book = _grown(book, 2 * (int(book.used[0]) + LANES * (top + 1)))
                if used + size > len(rows):
                    rows.resize(int(1.25 * (used + size)), refcheck=False)
                _note_choices(tree, batch, notes, book, top, waiting)
                rows[used : used + size] = notes.found[: len(numbers), : top + 1].reshape(-1)
                spans[numbers, waiting, 0] = np.arange(used, used + size, top + 1)
                spans[numbers, waiting, 1] = top
                used += size
            advance(len(numbers))
    choices = {key: getattr(book, key)[: book.used[0]] for key in ("keeps", "banks", "presses")}
    return {"spans": spans, "rows": rows[:used], **choices}


def _laid_batches(
    grid: Grid, values: Values, batch: Batch, deficits: int
) -> Iterator[tuple[Ints, int]]:
    """Sets the batch up for every turn in order. Yields the turns' numbers and their top level."""
    size, streaks, lanes = grid.size, grid.streaks, np.arange(LANES)
    for both in range(2 * size - 1):
        highest = min(both, size - 1)
        for first in range(both - highest, highest + 1, LANES):
            batch.score[:] = np.minimum(first + lanes, highest)
            batch.other[:] = both - batch.score
            scores = np.arange(first, min(first + LANES, highest + 1))
            for theirs in range(streaks):
                top = lay_banks(grid, values, batch, theirs)
                for streak in range(streaks):
                    lay_endings(grid, values, batch, streak, theirs)
                    yield number_turn(size, streaks, scores, both - scores, streak, theirs), top
    for opened in (0, 1):
        for first in range(0, deficits, LANES):
            top = lay_last_turns(grid, batch, opened, first, deficits)
            behind = np.arange(first, min(first + LANES, deficits))
            yield number_last_turn(size, streaks, opened, behind), top


def _new_book(rows: int, classes: int) -> _Book:
    return _Book(
        used=np.ones(1, np.int64),
        slots=np.zeros(1 << (_SPARE_SLOTS * rows).bit_length(), np.uint32),
        hashes=np.zeros(rows, np.int64),
        keeps=np.zeros((rows, classes), np.uint8),
        banks=np.zeros((rows, 6), bool),
        presses=np.zeros((rows, 6), bool),
    )


def _grown(book: _Book, rows: int) -> _Book:
    larger = _new_book(rows, book.keeps.shape[1])
    for name in ("used", "hashes", "keeps", "banks", "presses"):
        old = getattr(book, name)
        getattr(larger, name)[: len(old)] = old
    _fill_slots(larger)
    return larger


@inline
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


@kernel(_nrt=False)
def _note_choices(
    tree: KeepTree, batch: Batch, notes: _Notes, book: _Book, top: int, waiting: int
) -> None:
    """Ties go to the keep with more points, to banking, and to starting fresh."""
    lands, best, tie = tree.lands[0, waiting], batch.best, spread(TIE)
    nodes, chosen = len(tree.parent), notes.chosen
    fresh = add_scaled(load(batch.roll, 0), 1.0, tie)
    for level in range(top + 1):
        digest = spread(0.0)
        for node in range(1, nodes):
            kept, parent = load(batch.after, ROWS * level + lands[node]), tree.parent[node]
            kept, others = add_scaled(kept, 1.0, spread(notes.bonus[node])), load(best, parent)
            mark = if_above(kept, others, spread(notes.mark[node]), load(chosen, parent))
            store(best, tree.slot[node], if_above(kept, others, kept, others))
            store(chosen, tree.slot[node], mark)
            digest = add_scaled(digest, notes.weight[node], mark)
        for left in range(6):
            roll = load(batch.roll, ROWS * level + WAITING * waiting + left)
            bank = add_scaled(load(batch.bank, 6 * level + left), 1.0, tie)
            digest = if_above(bank, roll, flip_bits(digest, notes.bits[left]), digest)
            flipped = flip_bits(digest, notes.bits[6 + left])
            digest = if_above(roll, fresh, flipped, digest)
        store(notes.hashes, 0, digest)
        for lane in range(LANES):
            slot = _slot(book, notes.hashes[0, lane])
            if not book.slots[slot]:
                book.slots[slot] = row = book.used[0]
                book.used[0] += 1
                book.hashes[row] = notes.hashes[0, lane]
                _spell_out(tree, batch, notes, book, row, level, lane, waiting)
            notes.found[lane, level] = book.slots[slot]


@inline
def _spell_out(
    tree: KeepTree,
    batch: Batch,
    notes: _Notes,
    book: _Book,
    row: int,
    level: int,
    lane: int,
    waiting: int,
) -> None:
    for roll_class in range(book.keeps.shape[1]):
        first, best = notes.keep_start[roll_class], -np.inf
        for keep in range(first, notes.keep_start[roll_class + 1]):
            node = tree.keep_node[keep]
            kept = batch.after[ROWS * level + tree.lands[0, waiting, node], lane]
            if kept + notes.bonus[node] > best:
                best, book.keeps[row, roll_class] = kept + notes.bonus[node], keep - first
    for left in range(6):
        roll = batch.roll[ROWS * level + WAITING * waiting + left, lane]
        book.banks[row, left] = batch.bank[6 * level + left, lane] + TIE > roll
        book.presses[row, left] = roll > batch.roll[0, lane] + TIE
