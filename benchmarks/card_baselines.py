"""The card games under their usual rules, as anybody would first write them in Python."""

import random

from simfarkle import golf, trash
from tests.plain_deck import Deck
from tests.trash import plain as plain_trash

_GOLF_VALUES = (0, *golf.Rules().values)
_TRASH = trash.Rules()


def _slot_for(card: int, cards: list[int], up: list[bool]) -> int | None:
    """As `threshold:4` places it."""
    loose = [n for n in range(6) if not (up[n] and up[n - 3] and cards[n] == cards[n - 3])]
    pairing = [n for n in loose if up[n - 3] and cards[n - 3] == card]
    if _GOLF_VALUES[card] > 2 and pairing:
        return pairing[0]
    if _GOLF_VALUES[card] > 4:
        return None
    if high := [n for n in loose if up[n] and _GOLF_VALUES[cards[n]] > 4]:
        return max(high, key=lambda n: _GOLF_VALUES[cards[n]])
    return next((n for n in loose if not up[n]), None)


def plain_golf_hole() -> list[int]:
    stock = list(range(1, 14)) * 4
    random.shuffle(stock)
    layouts = [[stock.pop() for _ in range(6)] for _ in range(3)]
    ups, pile = [[True, True, False, False, False, False] for _ in layouts], [stock.pop()]
    player, out = 0, None
    for _ in range(400):
        if player == out:
            break
        if not stock:
            stock, pile = pile[:-1], pile[-1:]
            random.shuffle(stock)
        cards, up = layouts[player], ups[player]
        card = pile.pop() if _slot_for(pile[-1], cards, up) is not None else stock.pop()
        if (slot := _slot_for(card, cards, up)) is not None:
            card, cards[slot], up[slot] = cards[slot], card, True
        pile.append(card)
        out = player if out is None and all(up) else out
        player = (player + 1) % 3
    return [
        sum(_GOLF_VALUES[card] for n, card in enumerate(cards) if card != cards[n - 3])
        for cards in layouts
    ]


class _QuickDeck(Deck):
    def shuffled(self, cards: list[int]) -> list[int]:
        random.shuffle(cards)
        return cards


def plain_trash_hand() -> object:
    return plain_trash.hand(_TRASH, 0, (10, 10), 0, (True, True), _QuickDeck)
