"""Trash again, in plain Python, from the text of the rules."""

from tests.plain_deck import Deck
from tests.plain_streams import draw, trial_stream

WILDS = {"jacks": 11, "queens": 12, "kings": 13, "jokers": 14}


def hand(rules, stream, sizes, starter, takes, new_deck=Deck):
    """Those who filled their layouts, the first first; the turns taken; and the decks used."""
    wilds = [rank for name, rank in WILDS.items() if name in rules.wilds]
    seats = [(starter + place) % len(sizes) for place in range(len(sizes))]
    filled, turns, decks = [], 0, []

    def slot_for(card, layout):
        if card in wilds:
            return layout.index(None)
        if card > len(layout):
            return None
        lying = layout[card - 1]
        return card - 1 if lying is None or (lying in wilds and rules.wilds_move) else None

    while not filled:
        decks.append(deck := new_deck(stream, rules.decks, jokers=2 * (14 in wilds)))
        hidden = {player: [deck.draw() for _ in range(sizes[player])] for player in seats}
        shown, player = [[None] * size for size in sizes], starter
        if rules.first_discard:
            deck.pile.append(deck.draw())
        while not filled or (rules.last_turn and player != filled[0]):
            layout, turns = shown[player], turns + 1
            if deck.pile and slot_for(deck.pile[-1], layout) is not None and takes[player]:
                card = deck.pile.pop()
            else:
                card = deck.draw()
            while not all(layout) and (slot := slot_for(card, layout)) is not None:
                card, layout[slot] = layout[slot] or hidden[player][slot], card
            deck.pile.append(card)
            filled += [player] * all(layout)
            player = (player + 1) % len(sizes)
            if filled or deck.stock:
                continue
            if all(slot_for(card, each) is None for card in deck.pile for each in shown):
                stream = draw(stream, 2**64 - 1)
                break
    return filled, turns, decks


def match(rules, takes, seed, game):
    """The winners; and for each hand, what `hand` gives."""
    sizes, starter, hands = [rules.cards] * rules.players, game % rules.players, []
    while min(sizes) > rules.goal:
        hands.append(hand(rules, draw(trial_stream(seed, game), len(hands)), sizes, starter, takes))
        filled = hands[-1][0]
        sizes = [size - (player in filled) for player, size in enumerate(sizes)]
        starter = {"winner": filled[0], "loser": filled[0] + 1, "alternate": starter + 1}[
            rules.next_starter
        ] % rules.players
    return [player for player, size in enumerate(sizes) if size == rules.goal], hands
