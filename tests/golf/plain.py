"""Golf again, in plain Python, from the text of the rules and policies. Slots count from 0."""

from collections import Counter
from fractions import Fraction

from tests.plain_deck import Deck
from tests.plain_streams import below, draw, trial_stream

JOKER = 14


def value(rules, card):
    return rules.joker_value if card == JOKER else rules.values[card - 1]


def lines_of(rules):
    """The columns, and then any rows that can cancel."""
    size = rules.rows * rules.columns
    columns = [list(range(first, size, rules.columns)) for first in range(rules.columns)]
    rows = [list(range(first, first + rules.columns)) for first in range(0, size, rules.columns)]
    return {"columns": columns, "lines": columns + rows}.get(rules.cancel, [])


def cancelling(rules, cards):
    """Each group of slots that scores 0. An unknown card is None, and cancels nothing."""
    if rules.cancel != "anywhere":
        return [n for n in lines_of(rules) if cards[n[0]] and len({cards[s] for s in n}) == 1]
    alike = [[s for s, card in enumerate(cards) if card == rank] for rank in set(cards) if rank]
    return [pair for slots in alike for pair in zip(slots[::2], slots[1::2], strict=False)]


def counting(rules, cards):
    """The slots of the known cards that are not cancelled."""
    cancelled = {slot for group in cancelling(rules, cards) for slot in group}
    return [slot for slot, card in enumerate(cards) if card and slot not in cancelled]


def score(rules, cards):
    groups = cancelling(rules, cards)
    points = sum(value(rules, cards[slot]) for slot in counting(rules, cards))
    special = {2: rules.pair_of_twos, JOKER: rules.pair_of_jokers}
    points += sum(special.get(cards[group[0]], 0) for group in groups)
    columns = Counter(cards[g[0]] for g in groups if g in lines_of(rules)[: rules.columns])
    for count in columns.values():
        points += (0, *rules.matched_columns[: count - 1])[-1]
    return points


def completes(rules, cards, slot, card):
    """Whether the card would make one more group there, with those of its rank."""
    before = [each if each == card else None for each in cards]
    return len(cancelling(rules, put(before, slot, card))) > len(cancelling(rules, before))


def put(cards, slot, card):
    return [*cards[:slot], card, *cards[slot + 1 :]]


class Hole:
    def __init__(self, rules, deck, starter, luck=0):
        self.rules, self.deck, self.player, self.luck = rules, deck, starter, luck
        self.slots = range(rules.rows * rules.columns)
        order = [(starter + place) % rules.players for place in range(rules.players)]
        self.cards = {player: [deck.draw() for _ in self.slots] for player in order}
        self.up = {player: [False for _ in self.slots] for player in order}
        self.seen_by = {player: [set() for _ in self.slots] for player in order}
        deck.pile.append(deck.draw())
        self.turns, self.out, self.stalled = 0, None, False

    def value(self, card):
        return value(self.rules, card)

    def seen(self, offset=0):
        """A layout as the player to move knows it."""
        owner = (self.player + offset) % self.rules.players
        known = zip(self.cards[owner], self.seen_by[owner], strict=True)
        return [card if self.player in seers else None for card, seers in known]

    def unseen(self):
        hidden = [
            card
            for owner, cards in self.cards.items()
            for card, seers in zip(cards, self.seen_by[owner], strict=True)
            if self.player not in seers
        ]
        return Counter(self.deck.stock + hidden)

    def face_down(self):
        return [slot for slot in self.slots if not self.up[self.player][slot]]

    def replaceable(self):
        return self.face_down() if self.rules.replace == "face-down" else list(self.slots)

    def turn_up(self, slot):
        self.up[self.player][slot], self.seen_by[self.player][slot] = True, set(self.cards)

    def open(self, policies):
        rules, opened = self.rules, 0
        for _ in policies:
            left = list(self.slots)
            if isinstance(rules.turn_up_slots, tuple):
                left = [slot - 1 for slot in rules.turn_up_slots]
            for count in range(rules.turn_up):
                if rules.turn_up_slots == "chosen":
                    slot = policies[self.player].opening[count]
                else:
                    slot = left.pop(below(draw(self.luck, 2 + opened), len(left)))
                opened += 1
                if rules.peek:
                    self.seen_by[self.player][slot] = {self.player}
                else:
                    self.turn_up(slot)
            self.player = (self.player + 1) % len(policies)

    def play(self, policies):
        self.open(policies)
        while self.player != self.out and (self.out is None or self.rules.final_turn):
            if self.turns == self.rules.max_turns:
                self.stalled = True
                break
            self.turn(policies[self.player])
            if self.out is None and all(self.up[self.player]):
                self.out = self.player
            self.player, self.turns = (self.player + 1) % len(policies), self.turns + 1
        scores = [score(self.rules, self.cards[player]) for player in range(len(policies))]
        if self.out is not None and any(each < scores[self.out] for each in scores):
            penalty = self.rules.going_out_penalty
            scores[self.out] += max(scores[self.out], 0) if penalty == "double" else penalty
        return scores

    def turn(self, policy):
        rules, cards, pile = self.rules, self.cards[self.player], self.deck.pile
        if rules.knock and self.out is None and policy.knocks(self, pile[-1]):
            self.out = self.player
            return
        if rules.flip_as_turn and policy.flips_instead(self, pile[-1]):
            self.turn_up(self.face_down()[0])
            return
        taken = policy.take(self, pile[-1])
        card = pile.pop() if taken else self.deck.draw()
        slot = policy.place(self, card, taken)
        if slot is not None:
            assert slot in self.replaceable()
            card, cards[slot] = cards[slot], card
            self.up[self.player][slot] = not rules.peek
            everybody = taken or not rules.peek
            self.seen_by[self.player][slot] = set(self.cards) if everybody else {self.player}
        elif rules.flip_on_discard != "never":
            but_last = rules.flip_on_discard == "must-but-last" and len(self.face_down()) > 1
            if rules.flip_on_discard == "must" or but_last or policy.flips(self):
                self.turn_up(self.face_down()[0])
        self.deck.pile.append(card)


def match(rules, policies, seed, game, totals=None, first=0):
    """Each hole of a tournament's match, played, with its scores."""
    stream, totals = trial_stream(seed, game), totals or [0] * rules.players
    for number in range(first, rules.holes):
        deck = Deck(draw(stream, 2 * number), rules.decks, rules.jokers)
        starter = (game + number - first) % rules.players
        hole = Hole(rules, deck, starter, draw(stream, 2 * number + 1))
        scores = hole.play(policies)
        yield hole, scores
        totals = [total + points for total, points in zip(totals, scores, strict=True)]
        if rules.score_limit and max(totals) >= rules.score_limit:
            break


class Threshold:
    opening = range(12)

    def __init__(self, limit):
        self.limit = limit

    def knocks(self, hole, card):
        return None not in hole.seen()

    def flips(self, hole):
        return False

    def flips_instead(self, hole, card):
        return False

    def take(self, hole, card):
        return self.place(hole, card, False) is not None

    def place(self, hole, card, taken):
        rules, seen = hole.rules, hole.seen()
        slots = [s for s in hole.replaceable() if not seen[s] or s in counting(rules, seen)]
        pairing = [slot for slot in slots if completes(rules, seen, slot, card)]
        if hole.value(card) > 2 and pairing:
            if rules.cancel != "anywhere":
                return pairing[0]
            slots = pairing
        elif hole.value(card) > self.limit:
            return None
        high = [slot for slot in slots if seen[slot] and hole.value(seen[slot]) > self.limit]
        if high:
            return max(high, key=lambda slot: hole.value(seen[slot]))
        return next((slot for slot in slots if not seen[slot]), None)


class Expected(Threshold):
    """For columns of two, with no bonus for matching them."""

    def __init__(self):
        pass

    @staticmethod
    def gains(hole):
        rules, unseen, seen = hole.rules, hole.unseen(), hole.seen()
        count = unseen.total()

        def column(one, other):
            if one == other:
                return {2: rules.pair_of_twos, JOKER: rules.pair_of_jokers}.get(one, 0)
            return hole.value(one) + hole.value(other)

        half = {
            card: Fraction(sum(n * column(card, c) for c, n in unseen.items()), count or 1)
            for card in range(1, JOKER + 1)
        }
        ways = [(n * (m - (c == d)), c, d) for c, n in unseen.items() for d, m in unseen.items()]
        half[None] = Fraction(sum(n * column(c, d) for n, c, d in ways), count**2 - count or 1)

        def worth(card, slot):
            other = seen[slot - rules.columns]
            return column(card, other) if card and other else half[card or other]

        return lambda card: {s: worth(seen[s], s) - worth(card, s) for s in hole.replaceable()}

    def take(self, hole, card):
        gains, unseen = self.gains(hole), hole.unseen()
        drawing = sum(n * max(0, *gains(c).values()) for c, n in unseen.items())
        best = max(gains(card).values())
        return best > 0 and best * unseen.total() >= drawing

    def place(self, hole, card, taken):
        gains = self.gains(hole)(card)
        return max(gains, key=gains.get) if max(gains.values()) > 0 else None
