"""The players of the built-in policies."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.engine.interface import Decide, Games, NotExactError, Player, Reading
from simfarkle.yahtzee.engine.simulate import find_pages, pick
from simfarkle.yahtzee.model.endgames import too_large
from simfarkle.yahtzee.model.tables import (
    bits_of,
    cards_of,
    count_open,
    empty_card,
    first_alike,
    legal_fills,
    row_cards,
    row_of,
    sets_of,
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
    """Its moves depend on the row alone, so each page is written once, when first reached.

    A large game has too many pages to keep, and seldom reaches one twice.
    """

    watches_rivals = False
    _TOGETHER = 1
    """So many pages of one card cost no more to write than one."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        if self.game.is_large:
            return
        row_card = row_cards(self.game)
        self._stand_in = self.alike(np.arange(len(row_card)))
        self._distinct = np.flatnonzero(np.bincount(self._stand_in))
        self._page_of = np.full(len(row_card), -1, np.int32)
        # Memory is not taken until it is written, and pages are written in order.
        self._book = blank_pages(self.game, len(self._distinct))
        self._written, self._lock = 0, threading.Lock()
        # Each card's distinct rows, cut into groups that are written together.
        cards = row_card[self._distinct]
        leads = (np.arange(len(cards)) - np.searchsorted(cards, cards)) % self._TOGETHER == 0
        self._group_starts = np.append(np.flatnonzero(leads), len(cards))
        self._group_of = np.cumsum(leads)[np.searchsorted(self._distinct, self._stand_in)] - 1

    def reading(self, games: Games, rivals: Sequence[Games]) -> Reading | None:
        if self.game.is_large:
            rows, which = np.unique(self.alike(games.rows), return_inverse=True)
            return Reading(self.pages(rows), which.astype(np.int32))
        numbers = np.empty(len(games.rows), np.int32)
        # No lock to read: a row gets its page's number only once that is written.
        if find_pages(self._page_of, games.rows, numbers):
            missing = np.flatnonzero(numbers < 0)
            rows = games.rows[missing]
            with self._lock:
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


class CardReader(BookPlayer):
    """Its moves take no solving, so in a large game it works out only those that it makes."""

    def keeps(self, cards: Any, rolls_left: Any, hands: Any) -> Ints:
        raise NotImplementedError

    def fills(self, rows: Any, hands: Any) -> Ints:
        raise NotImplementedError

    def reading(self, games: Games, rivals: Sequence[Games]) -> Reading | None:
        return None if self.game.is_large else super().reading(games, rivals)

    def begin_turn(self, games: Games, rivals: Sequence[Games]) -> Decide:
        if not self.game.is_large:
            return super().begin_turn(games, rivals)
        cards, rows = games.cards.astype(np.int64), games.rows.astype(np.int64)
        return lambda left: (
            self.keeps(cards, left, games.hands) if left else self.fills(rows, games.hands)
        )

    def pages(self, rows: Ints) -> Ints:
        game, pages = self.game, blank_pages(self.game, len(rows))
        cards, which = np.unique(cards_of(game, rows), return_inverse=True)
        rolls_left, hands = np.arange(1, game.rolls)[:, None], np.arange(game.hands)
        pages[:, 1:] = self.keeps(cards[:, None, None], rolls_left, hands)[which]
        pages[:, 0] = self._every_fill(rows)
        return pages

    def _every_fill(self, rows: Ints) -> Ints:
        """`[row, hand]`"""
        return self.fills(rows[:, None], np.arange(self.game.hands))


class OptimalPlayer(BookPlayer):
    stored_as, _TOGETHER = "optimal", LANES

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.values = best_values(rules)

    def alike(self, rows: Ints) -> Ints:
        return first_alike(self.rules, rows)

    def pages(self, rows: Ints) -> Ints:
        return best_pages(self.game, cards_of(self.game, rows), rows, self.values)


class ToWinPlayer(OptimalPlayer):
    """Among rivals, each turn is solved as it comes, against what every card has still to come."""

    watches_rivals = True
    _prospects: Prospects | None = None

    def prepare_for_rivals(self) -> None:
        self._prospects = self._prospects or whole_prospects(self.rules)

    def reading(self, games: Games, rivals: Sequence[Games]) -> Reading | None:
        if not rivals:
            return super().reading(games, rivals)
        order, sides = np.argsort(games.cards), (games, *rivals)
        rows = np.array([side.rows for side in sides], np.int64).T[order]
        scores = np.array([side.scores for side in sides], np.int64).T[order]
        prospects = self._prospects = self._prospects or whole_prospects(self.rules)
        pages = winning_pages(
            self.rules, prospects, games.cards[order].astype(np.int64), rows, scores
        )
        return Reading(pages, np.argsort(order).astype(np.int32))


class GreedyPlayer(BookPlayer):
    """Best play for someone to whom later turns are worth nothing."""

    stored_as = "greedy"

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._nothing = np.frombuffer(bytes(8 * int(self.game.first_row[-1])))

    def alike(self, rows: Ints) -> Ints:
        out_of_reach = self.game.row_upper[rows] + self.game.fill_upper.max() < self.game.threshold
        return np.where(out_of_reach, self.game.first_row[cards_of(self.game, rows)], rows)

    def pages(self, rows: Ints) -> Ints:
        return best_pages(self.game, cards_of(self.game, rows), rows, self._nothing)


class TargetPlayer(Player):
    """Its moves depend on the score too: too many positions to store, so each turn is solved."""

    watches_rivals = False

    def __init__(self, rules: Rules, target: int) -> None:
        super().__init__(rules)
        if self.game.is_large:
            raise too_large(rules, f"target:{target}", ", as advise --need")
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
        pages = best_pages(self.game, cards_of(self.game, rows), rows, values, left, self._table)
        for_points = self._for_points.begin_turn(games, rivals)

        def decide(rolls_left: int) -> Ints:
            moves = for_points(rolls_left)
            moves[at_stake] = pages[which, rolls_left, games.hands[at_stake]]
            return moves

        return decide


class RandomPlayer(Player):
    """Keeps each die on the toss of a coin, and fills any legal box."""

    stored_as = "random"
    watches_rivals = False

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        sets, tosses = sets_of(self.game), bits_of(np.arange(1 << rules.dice), rules.dice)
        faces = np.array(sets.rolls)[:, :, None] == np.arange(1, 7)
        self._keeps = np.full((self.game.hands, len(tosses)), sets.stand, np.uint16)
        self._keeps[: len(faces)] = np.minimum(sets.numbers(1 * tosses @ faces), sets.stand)

    def begin_turn(self, games: Games, rivals: Sequence[Games]) -> Decide:
        boxes_open, tosses = count_open(self.game, games.cards), self._keeps.shape[1]
        rolls = self.game.rolls
        first = max(_FIRST_WHIM, rolls * self.game.boxes) + rolls * boxes_open

        def one_of(counts: Ints, rolls_left: int) -> Ints:
            picks = np.empty_like(counts)
            pick(games.streams, first + rolls_left, counts, picks)
            return picks

        def decide(rolls_left: int) -> Ints:
            if rolls_left:
                return self._keeps[
                    games.hands, one_of(np.full_like(boxes_open, tosses), rolls_left)
                ]
            fills, legal = legal_fills(self.game, games.cards, games.hands)
            passed = np.cumsum(legal, axis=1, dtype=np.int8)
            boxes = (passed > one_of(passed[:, -1].astype(np.int64), 0)[:, None]).argmax(axis=1)
            return np.asarray(fills[np.arange(len(boxes)), boxes])

        return decide

    def fill_chances(self, rows: Ints) -> Floats:
        # Blind keeps leave the last roll as likely as the first, whether it stands on that or not.
        cards, which = np.unique(cards_of(self.game, rows), return_inverse=True)
        fills, legal = legal_fills(self.game, cards[:, None], np.arange(self.game.hands))
        by_hand = self.game.steps.chance
        if self.game.hands > len(by_hand):
            served = by_hand / self._keeps.shape[1]
            by_hand = np.append(by_hand - served, served)
        shares = legal * (by_hand / legal.sum(axis=2))[:, :, None]
        shape = len(cards), len(self.game.fill_box)
        cells = fills + shape[1] * np.arange(len(cards))[:, None, None]
        chances = np.bincount(cells.ravel(), shares.ravel(), shape[0] * shape[1])
        return chances.astype(np.float64).reshape(shape)[which]
