"""The players of the built-in policies."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.engine.interface import Decide, Games, NotExactError, Player, Reading
from simfarkle.yahtzee.engine.simulate import find_pages, pick
from simfarkle.yahtzee.model.dice import KEEP_NUMBER, ROLL_CHANCE, ROLL_COUNT, ROLLS, STAND
from simfarkle.yahtzee.model.tables import (
    bits_of,
    empty_card,
    first_alike,
    legal_fills,
    row_of,
)
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.estimate import Prospects, whole_prospects, winning_pages
from simfarkle.yahtzee.value.needs import most_to_come, need_table
from simfarkle.yahtzee.value.pages import best_pages, blank_pages
from simfarkle.yahtzee.value.points import best_values
from simfarkle.yahtzee.value.turn import LANES

_FIRST_WHIM = 64  # or later, to lie past the draws of the dice
_PAGES_AT_ONCE = 1024  # few enough to be copied into the book from the processor's cache


class BookPlayer(Player):
    """Its moves depend on the row alone, so each page is written once, when first reached."""

    watches_rivals = False
    _TOGETHER = 1
    """So many pages of one card cost no more to write than one."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._stand_in = self.alike(np.arange(len(self.row_card)))
        self._distinct = np.flatnonzero(np.bincount(self._stand_in))
        self._page_of = np.full(len(self.row_card), -1, np.int32)
        # Memory is not taken until it is written, and pages are written in order.
        self._book = blank_pages(self.game, len(self._distinct))
        self._written, self._lock = 0, threading.Lock()
        # Each card's distinct rows, cut into groups that are written together.
        cards = self.row_card[self._distinct]
        leads = (np.arange(len(cards)) - np.searchsorted(cards, cards)) % self._TOGETHER == 0
        self._group_starts = np.append(np.flatnonzero(leads), len(cards))
        self._group_of = np.cumsum(leads)[np.searchsorted(self._distinct, self._stand_in)] - 1

    def reading(self, games: Games, rivals: Sequence[Games]) -> Reading:
        numbers = np.empty(len(games.rows), np.int32)
        with self._lock:
            if find_pages(self._page_of, games.rows, numbers):
                missing = np.flatnonzero(numbers < 0)
                rows = games.rows[missing]
                self._write(self._stand_in[rows])
                numbers[missing] = self._page_of[rows] = self._page_of[self._stand_in[rows]]
        return Reading(self._book, numbers)

    def _write(self, rows: Ints) -> None:
        rows = self._with_neighbours(rows[self._page_of[rows] < 0])
        for start in range(0, len(rows), _PAGES_AT_ONCE):
            some = rows[start : start + _PAGES_AT_ONCE]
            first, end = self._written, self._written + len(some)
            self._book[first:end] = self.pages(some)
            self._page_of[some], self._written = np.arange(first, end), end

    def _with_neighbours(self, rows: Ints) -> Ints:
        groups = np.flatnonzero(np.bincount(self._group_of[rows]) > 0)
        places = self._group_starts[groups, None] + np.arange(self._TOGETHER)
        return np.asarray(self._distinct[places[places < self._group_starts[groups + 1, None]]])


class OptimalPlayer(BookPlayer):
    stored_as, _TOGETHER = "optimal", LANES

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.values = best_values(rules)

    def alike(self, rows: Ints) -> Ints:
        return first_alike(self.rules)[rows]

    def pages(self, rows: Ints) -> Ints:
        return best_pages(self.game, self.row_card[rows], rows, self.values)


class ToWinPlayer(OptimalPlayer):
    """Among rivals, each turn is solved as it comes, against what every card has still to come."""

    watches_rivals = True
    _prospects: Prospects | None = None

    def prepare_for_rivals(self) -> None:
        self._prospects = self._prospects or whole_prospects(self.rules)

    def reading(self, games: Games, rivals: Sequence[Games]) -> Reading:
        if not rivals:
            return super().reading(games, rivals)
        order, sides = np.argsort(games.cards), (games, *rivals)
        rows = np.array([side.rows for side in sides], np.int64).T[order]
        scores = np.array([side.scores for side in sides], np.int64).T[order]
        prospects = self._prospects = self._prospects or whole_prospects(self.rules)
        pages = winning_pages(self.rules, prospects, self.row_card[rows[:, 0]], rows, scores)
        return Reading(pages, np.argsort(order).astype(np.int32))


class GreedyPlayer(BookPlayer):
    """Best play for someone to whom later turns are worth nothing."""

    stored_as = "greedy"

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._nothing = np.frombuffer(bytes(8 * len(self.row_card)))

    def alike(self, rows: Ints) -> Ints:
        out_of_reach = self.game.row_upper[rows] + self.game.fill_upper.max() < self.game.threshold
        return np.where(out_of_reach, self.game.first_row[self.row_card[rows]], rows)

    def pages(self, rows: Ints) -> Ints:
        return best_pages(self.game, self.row_card[rows], rows, self._nothing)


class TargetPlayer(Player):
    """Its moves depend on the score too: too many positions to store, so each turn is solved."""

    watches_rivals = False

    def __init__(self, rules: Rules, target: int) -> None:
        super().__init__(rules)
        start, self._most = row_of(self.game, empty_card(self.game), 0), most_to_come(rules)
        self._target, self._for_points = target, OptimalPlayer(rules)
        reach = target if target <= self._most[start] else 1
        self._table = need_table(rules, np.array([start]), np.array([reach]))
        self.chance = float(self._table.chance(start, target))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules, self._target)

    def fill_chances(self, rows: Ints) -> Floats:
        raise NotExactError("depends on the score so far")

    def begin_turn(self, games: Games, rivals: Sequence[Games]) -> Decide:
        needs = self._target - games.scores.astype(np.int64)
        at_stake = np.flatnonzero((needs > 0) & (needs <= self._most[games.rows]))
        codes = games.rows[at_stake] * np.int64(self._target + 1) + needs[at_stake]
        distinct, which = np.unique(codes, return_inverse=True)
        rows, left = np.divmod(distinct, self._target + 1)
        values = self._for_points.values
        pages = best_pages(self.game, self.row_card[rows], rows, values, left, self._table)
        for_points = self._for_points.begin_turn(games, rivals)

        def decide(rolls_left: int) -> Ints:
            moves = for_points(rolls_left)
            moves[at_stake] = pages[which, rolls_left, games.rolls[at_stake]]
            return moves

        return decide


class RandomPlayer(Player):
    """Keeps each die on the toss of a coin, and fills any legal box."""

    stored_as = "random"
    watches_rivals = False

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        subsets = [np.flatnonzero(bits).tolist() for bits in bits_of(np.arange(32), 5)]
        numbers = [[KEEP_NUMBER[tuple(roll[i] for i in s)] for s in subsets] for roll in ROLLS]
        self._keeps = np.minimum(numbers, STAND).astype(np.uint8)
        self._box_count = bits_of(np.arange(self.game.yahtzee_bit), self.game.boxes).sum(axis=1)

    def begin_turn(self, games: Games, rivals: Sequence[Games]) -> Decide:
        boxes_open = self._box_count[games.cards & empty_card(self.game)]
        rolls = self.game.rolls
        first = max(_FIRST_WHIM, rolls * self.game.boxes) + rolls * boxes_open

        def one_of(counts: Ints, rolls_left: int) -> Ints:
            picks = np.empty_like(counts)
            pick(games.streams, first + rolls_left, counts, picks)
            return picks

        def decide(rolls_left: int) -> Ints:
            if rolls_left:
                return self._keeps[games.rolls, one_of(np.full_like(boxes_open, 32), rolls_left)]
            fills, legal = legal_fills(self.game, games.cards, games.rolls)
            passed = np.cumsum(legal, axis=1, dtype=np.int8)
            boxes = (passed > one_of(passed[:, -1].astype(np.int64), 0)[:, None]).argmax(axis=1)
            return np.asarray(fills[np.arange(len(boxes)), boxes])

        return decide

    def fill_chances(self, rows: Ints) -> Floats:
        # Blind keeps leave the last roll as likely as the first.
        cards, which = np.unique(self.row_card[rows], return_inverse=True)
        fills, legal = legal_fills(self.game, cards[:, None], np.arange(ROLL_COUNT))
        shares = legal * (ROLL_CHANCE / legal.sum(axis=2))[:, :, None]
        shape = len(cards), len(self.game.fill_box)
        cells = fills + shape[1] * np.arange(len(cards))[:, None, None]
        chances = np.bincount(cells.ravel(), shares.ravel(), shape[0] * shape[1])
        return chances.astype(np.float64).reshape(shape)[which]
