"""A hole as one player knows it in the middle of play, checked as it was typed; and its moves."""

import functools
import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import (
    FACE_DOWN,
    JOKER,
    RANKS,
    SUITS,
    Card,
    Cards,
    check_copies,
    parse_cards,
)
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.phrases import number_word
from simfarkle.golf.keys import slot_count
from simfarkle.golf.model.hole import start_turn
from simfarkle.golf.model.scoring import as_set, slot_grid
from simfarkle.golf.model.table import (
    BY_RANK,
    FLIP,
    FLIP_INSTEAD,
    KNOCK,
    NO_SLOT,
    NOBODY,
    PLACE,
    TAKE,
)
from simfarkle.golf.rules import Rules
from simfarkle.golf.wording import slots_text

_DRAW = {KNOCK: 0, FLIP_INSTEAD: NO_SLOT, TAKE: 0}


class Layout(NamedTuple):
    """Its ranks, and its sets of slots, which mean what the table's do."""

    ranks: list[int]
    face_down: int
    blind: int
    private: int
    kept: int


class Move(NamedTuple):
    action: str
    slot: int | None
    answers: Mapping[int, int]
    """By question."""


@dataclass(frozen=True)
class Position:
    rules: Rules
    layouts: Sequence[Layout]
    """That of the player to move, and then the others in turn order."""
    pile: list[int]
    """From the top down."""
    held: int
    """The card drawn, or 0."""
    first_out: int

    @property
    def card(self) -> int:
        return self.held or self.pile[0]

    def unseen(self) -> list[int]:
        """By rank, the copies that the player cannot place."""
        ranks = [rank for layout in self.layouts for rank in layout.ranks]
        seen = np.bincount([*ranks, *self.pile, self.held], minlength=BY_RANK)
        copies = np.where(np.arange(BY_RANK) == JOKER, self.rules.jokers, SUITS) * self.rules.decks
        return [0, *(copies - seen)[1:].tolist()]

    def after_drawing(self, rank: int) -> "Position":
        return replace(self, held=rank)

    def set_up(self, hole: Record) -> None:
        """The cards that the player does not know stay `FACE_DOWN`, and are in the stock too."""
        table, deck = hole["table"], hole["deck"]
        for player, layout in enumerate(self.layouts):
            slots = slice(1, 1 + len(layout.ranks))
            hole["cards"][player, slots] = table["shown"][player, slots] = layout.ranks
            for name in Layout._fields[1:]:
                table[name][player] = getattr(layout, name)
        table["unseen"] = self.unseen()
        stock = np.repeat(np.arange(BY_RANK), table["unseen"])
        deck["in_stock"], deck["stock"][: len(stock)] = len(stock), stock
        deck["in_pile"], deck["pile"][: len(self.pile)] = len(self.pile), self.pile[::-1]
        table["first_out"], table["card"] = self.first_out, self.card
        if self.held:
            table["question"], table["legal"] = PLACE, as_set([NO_SLOT, *self._replaceable()])
        else:
            start_turn(table)

    def _face_down(self) -> list[int]:
        slots = slot_grid(self.rules).ravel().tolist()
        return [slot for slot in slots if self.layouts[0].face_down >> slot & 1]

    def _replaceable(self) -> list[int]:
        every = list(range(1, slot_count(self.rules) + 1))
        return every if self.rules.replace == "any" else self._face_down()

    def moves(self) -> list[Move]:
        return list(self._placings() if self.held else self._beginnings())

    def _beginnings(self) -> Iterator[Move]:
        yield Move("draw", None, _DRAW)
        for slot in self._replaceable():
            yield Move("take", slot, _DRAW | {TAKE: 1, PLACE: slot})
        for slot in self._face_down() if self.rules.flip_as_turn else ():
            yield Move("flip", slot, _DRAW | {FLIP_INSTEAD: slot})
        if self.rules.knock and self.first_out == NOBODY:
            yield Move("knock", None, {KNOCK: 1})

    def _placings(self) -> Iterator[Move]:
        rule, face_down = self.rules.flip_on_discard, self._face_down()
        for slot in self._replaceable():
            yield Move("swap", slot, {PLACE: slot})
        if rule in ("never", "optional") or (rule == "must-but-last" and len(face_down) == 1):
            yield Move("discard", None, {PLACE: NO_SLOT, FLIP: NO_SLOT})
        for slot in face_down if rule != "never" else ():
            yield Move("discard", slot, {PLACE: NO_SLOT, FLIP: slot})

    @functools.cached_property
    def kinds_of_move(self) -> list[list[Move]]:
        """Those that differ only by a symmetry of the layout are of one kind."""
        kinds: dict[Hashable, list[Move]] = {}
        for move in self.moves():
            kinds.setdefault(self._likeness(move), []).append(move)
        return list(kinds.values())

    def _likeness(self, move: Move) -> Hashable:
        if move.slot is None:
            return move.action
        rules, layout, grid = self.rules, self.layouts[0], slot_grid(self.rules)

        def cells(slots: Sequence[int]) -> tuple[tuple[int, ...], ...]:
            return tuple(
                (layout.ranks[slot - 1], layout.face_down >> slot & 1, slot == move.slot)
                for slot in slots
            )

        if rules.cancel in ("anywhere", "none"):
            return move.action, cells([move.slot])
        if rules.cancel == "columns":
            return move.action, *sorted(cells(grid[:, (move.slot - 1) % rules.columns].tolist()))
        turned = [grid.T] if rules.rows == rules.columns and not rules.matched_columns else []
        return move.action, min(
            tuple(sorted(cells(column) for column in each[list(rows)].T.tolist()))
            for each in (grid, *turned)
            for rows in itertools.permutations(range(rules.rows))
        )


def read_position(
    rules: Rules,
    players: Sequence[Cards],
    discard: Cards | None,
    drawn: Cards | None,
    knocked: Count | None,
) -> Position:
    names = ["Your layout", *(f"Opponent {number}" for number in range(1, len(players)))]
    slots = slot_count(rules)
    hands = [parse_cards(cards, name, slots) for cards, name in zip(players, names, strict=True)]
    pile = [] if discard is None else parse_cards(discard, "discard")
    held = [] if drawn is None else parse_cards(drawn, "drawn", 1)
    if not pile and not held:
        raise SimfarkleError("Give the top discard (--discard), or the card you drew (--drawn).")
    if any(card.rank == FACE_DOWN for card in pile + held):
        raise SimfarkleError("Discards and a drawn card are face up. Leave out any you forget.")
    cards = [card for each in (*hands, pile, held) for card in each]
    check_copies(cards, rules.decks, rules.jokers)
    if len(cards) > rules.decks * (SUITS * RANKS + rules.jokers):
        raise SimfarkleError("These discards leave too few cards to lie face down. Check the pile.")
    layouts = [
        _layout(rules, hand, name, is_own=not player)
        for player, (hand, name) in enumerate(zip(hands, names, strict=True))
    ]
    first_out = _first_out(rules, layouts, knocked)
    return Position(
        rules, layouts, [card.rank for card in pile], held[0].rank if held else 0, first_out
    )


def _layout(rules: Rules, hand: Sequence[Card], name: str, is_own: bool) -> Layout:
    slots = range(1, len(hand) + 1)
    unknown = as_set([slot for slot in slots if hand[slot - 1].rank == FACE_DOWN])
    bracketed = as_set([slot for slot in slots if hand[slot - 1].bracketed])
    every = as_set(slots)
    if is_own or not rules.peek:
        _check_the_opening(rules, every ^ unknown, name)
    if not rules.peek:
        if bracketed not in (0, every):
            raise SimfarkleError(
                f"{name}: a card in brackets is face down but known, which needs peek=true."
            )
        return Layout([card.rank for card in hand], unknown, unknown, 0, 0)

    nothing_turns_up = rules.flip_on_discard == "never" and not rules.flip_as_turn
    face_down = every if nothing_turns_up else unknown | bracketed
    if is_own:
        # Some may have come from the pile, but rivals are never given more than they surely know.
        private, kept = face_down & ~unknown, 0
    else:
        kept = unknown & bracketed
        private = kept | unknown & _peeked(rules, every & ~unknown | kept)
    return Layout([card.rank for card in hand], face_down, unknown & ~private, private, kept)


def _peeked(rules: Rules, seen: int) -> int:
    """The slots that a rival looked at first, as far as can be told from those since `seen`."""
    if isinstance(rules.turn_up_slots, tuple):
        return as_set(rules.turn_up_slots)
    slots = sorted(range(1, slot_count(rules) + 1), key=lambda slot: not seen >> slot & 1)
    return as_set(slots[: rules.turn_up])


def _check_the_opening(rules: Rules, known: int, name: str) -> None:
    which = f"{number_word(rules.turn_up)} card{'s' if rules.turn_up > 1 else ''}"
    enough = known.bit_count() >= rules.turn_up
    if isinstance(rules.turn_up_slots, tuple):
        which, enough = slots_text(rules.turn_up_slots), not as_set(rules.turn_up_slots) & ~known
    if not enough:
        done = f"peeks at {which}" if rules.peek else f"turns {which} up"
        raise SimfarkleError(
            f"{name}: everyone {done} before play. Give the cards, or set turn_up."
        )


def _first_out(rules: Rules, layouts: Sequence[Layout], knocked: Count | None) -> int:
    all_up = f"{number_word(slot_count(rules))} cards up"
    if not layouts[0].face_down:
        raise SimfarkleError(f"With {all_up} you have no turn left. Write ? for face down.")
    # Anyone with every card up who sits later got there on a last turn.
    out = [player for player, layout in enumerate(layouts) if not layout.face_down]
    if knocked is not None:
        if not rules.knock:
            raise SimfarkleError(
                "Nobody knocks under these rules. Set knock=true, or no --knocked."
            )
        knocker = parse_count(knocked, "knocked, the opponent's number,", 1, len(layouts) - 1)
        if out and out[0] <= knocker:
            raise SimfarkleError(
                f"Opponent {out[0]} has {all_up}, and so went out first. Leave out --knocked."
            )
        out = [knocker]
    if out and not rules.final_turn:
        raise SimfarkleError("An opponent has gone out, so this hole is over: no final_turn.")
    return out[0] if out else NOBODY
