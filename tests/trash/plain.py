"""Trash again, in plain Python, from the text of the rules."""

from tests.plain_deck import Deck
from tests.plain_streams import draw, trial_stream

WILDS = {"jacks": 11, "queens": 12, "kings": 13, "jokers": 14}


def hand(deck, sizes, starter, takes, wilds=(), first_discard=False):
    """The winner, and the turns taken."""
    hidden = {p: [deck.draw() for _ in range(sizes[p])] for p in (starter, 1 - starter)}
    shown = [[None] * size for size in sizes]
    if first_discard:
        deck.pile.append(deck.draw())

    def slot_for(card, layout):
        if card in wilds:
            return layout.index(None)
        return card - 1 if card <= len(layout) and layout[card - 1] != card else None

    player, turns = starter, 0
    while True:
        layout, turns = shown[player], turns + 1
        if deck.pile and slot_for(deck.pile[-1], layout) is not None and takes[player]:
            card = deck.pile.pop()
        else:
            card = deck.draw()
        while (slot := slot_for(card, layout)) is not None:
            card, layout[slot] = layout[slot] or hidden[player][slot], card
            if all(layout):
                return player, turns
        deck.pile.append(card)
        player = 1 - player


def match(rules, takes, seed, game):
    """Each hand's winner, turns and reshuffles."""
    sizes, starter, hands = [rules.cards] * 2, game % 2, []
    wilds = [rank for name, rank in WILDS.items() if name in rules.wilds]
    while min(sizes) > rules.goal:
        deck = Deck(draw(trial_stream(seed, game), len(hands)), jokers=2 * (14 in wilds))
        winner, turns = hand(deck, sizes, starter, takes, wilds, rules.first_discard)
        hands.append((winner, turns, deck.reshuffles))
        sizes[winner] -= 1
        starter = {"winner": winner, "loser": 1 - winner, "alternate": 1 - starter}[
            rules.next_starter
        ]
    return hands
