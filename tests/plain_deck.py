"""A plain stock and discard pile, shuffled from the same random numbers as the kernels' are."""

from tests.plain_streams import below, draw


class Deck:
    def __init__(self, stream, decks=1, jokers=0):
        self.stream, self.draws, self.reshuffles = stream, 0, 0
        cards = list(range(1, 14)) * 4 * decks + [14] * jokers * decks
        self.stock, self.pile = self.shuffled(cards), []

    def shuffled(self, cards):
        for last in reversed(range(len(cards))):
            other = below(draw(self.stream, self.draws), last + 1)
            cards[last], cards[other] = cards[other], cards[last]
            self.draws += 1
        return cards

    def draw(self):
        if not self.stock:
            self.stock, self.pile = self.shuffled(self.pile[:-1]), self.pile[-1:]
            self.reshuffles += 1
        return self.stock.pop()
