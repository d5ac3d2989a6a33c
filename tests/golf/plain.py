"""Golf again, in plain Python, from the text of the rules and policies. Slots count from 0."""

from collections import Counter
from fractions import Fraction

from tests.plain_deck import Deck
from tests.plain_streams import draw, trial_stream

JOKER = 14


def across(slot):
    return (slot + 3) % 6


class Hole:
    def __init__(self, rules, deck, starter):
        self.rules, self.deck, self.player = rules, deck, starter
        order = [(starter + place) % rules.players for place in range(rules.players)]
        self.cards = {player: [deck.draw() for _ in range(6)] for player in order}
        self.up = {player: [False] * 6 for player in order}
        deck.pile.append(deck.draw())
        self.turns, self.out, self.stalled = 0, None, False

    def value(self, card):
        return self.rules.joker_value if card == JOKER else self.rules.values[card - 1]

    def column(self, one, other):
        if one == other:
            return {2: self.rules.pair_of_twos, JOKER: self.rules.pair_of_jokers}.get(one, 0)
        return self.value(one) + self.value(other)

    def score(self, player):
        return sum(map(self.column, self.cards[player][:3], self.cards[player][3:]))

    def seen(self, offset=0):
        player = (self.player + offset) % self.rules.players
        return [
            c if up else None for c, up in zip(self.cards[player], self.up[player], strict=True)
        ]

    def unseen(self):
        hidden = [self.cards[p][s] for p in self.cards for s in range(6) if not self.up[p][s]]
        return Counter(self.deck.stock + hidden)

    def play(self, policies):
        for _ in policies:
            for slot in policies[self.player].opening[: self.rules.turn_up]:
                self.up[self.player][slot] = True
            self.player = (self.player + 1) % len(policies)
        while self.player != self.out and (self.out is None or self.rules.final_turn):
            if self.turns == self.rules.max_turns:
                self.stalled = True
                break
            self.turn(policies[self.player])
            if self.out is None and all(self.up[self.player]):
                self.out = self.player
            self.player, self.turns = (self.player + 1) % len(policies), self.turns + 1
        scores = [self.score(player) for player in range(len(policies))]
        if self.out is not None and any(score < scores[self.out] for score in scores):
            scores[self.out] += self.rules.going_out_penalty
        return scores

    def turn(self, policy):
        cards, up, pile = self.cards[self.player], self.up[self.player], self.deck.pile
        if self.rules.flip_as_turn and policy.flips_instead(self, pile[-1]):
            up[up.index(False)] = True
            return
        taken = policy.take(self, pile[-1])
        card = pile.pop() if taken else self.deck.draw()
        slot = policy.place(self, card, taken)
        if slot is not None:
            card, cards[slot], up[slot] = cards[slot], card, True
        elif self.rules.flip_on_discard == "must" or (
            self.rules.flip_on_discard == "optional" and policy.flips(self)
        ):
            up[up.index(False)] = True
        self.deck.pile.append(card)


def match(rules, policies, seed, game):
    """Each hole of a tournament's match, played, with its scores."""
    for number in range(rules.holes):
        deck = Deck(draw(trial_stream(seed, game), 2 * number), rules.decks, rules.jokers)
        hole = Hole(rules, deck, (game + number) % rules.players)
        yield hole, hole.play(policies)


class Threshold:
    opening = (0, 1)

    def __init__(self, limit):
        self.limit = limit

    def flips(self, hole):
        return False

    def flips_instead(self, hole, card):
        return False

    def take(self, hole, card):
        return self.place(hole, card, False) is not None

    def place(self, hole, card, taken):
        seen = hole.seen()
        unpaired = [s for s in range(6) if seen[s] and seen[s] != seen[across(s)]]
        pairing = [across(slot) for slot in unpaired if seen[slot] == card]
        if hole.value(card) > 2 and pairing:
            return min(pairing)
        if hole.value(card) > self.limit:
            return None
        high = [slot for slot in unpaired if hole.value(seen[slot]) > self.limit]
        return max(high, key=lambda slot: hole.value(seen[slot])) if high else seen.index(None)


class Expected(Threshold):
    def __init__(self):
        pass

    @staticmethod
    def gains(hole):
        unseen, seen = hole.unseen(), hole.seen()
        count = unseen.total()
        half = {
            card: Fraction(sum(n * hole.column(card, c) for c, n in unseen.items()), count)
            for card in range(1, JOKER + 1)
        }
        ways = [(n * (m - (c == d)), c, d) for c, n in unseen.items() for d, m in unseen.items()]
        half[None] = Fraction(sum(n * hole.column(c, d) for n, c, d in ways), count**2 - count or 1)

        def worth(one, other):
            return hole.column(one, other) if one and other else half[one or other]

        return lambda card: [
            worth(seen[slot], seen[across(slot)]) - worth(card, seen[across(slot)])
            for slot in range(6)
        ]

    def take(self, hole, card):
        gains, unseen = self.gains(hole), hole.unseen()
        drawing = Fraction(sum(n * max(0, *gains(c)) for c, n in unseen.items()), unseen.total())
        return max(gains(card)) > 0 and max(gains(card)) >= drawing

    def place(self, hole, card, taken):
        gains = self.gains(hole)(card)
        return gains.index(max(gains)) if max(gains) > 0 else None
