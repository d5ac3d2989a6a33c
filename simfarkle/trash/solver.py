"""A hand and a match, solved exactly, for two players who take every discard that fits.

A face-down card is as unknown as one in the stock, so drawing and lifting are the same act: the
mover sees one of the unseen cards. No card that either player needs is ever buried, and so the
stock never runs out. A state therefore only counts ranks:

    both       needed by both players; all four copies are unseen
    own        needed by one, since the other has placed it; three are unseen
    extra      needed by one, since the other has no such slot; four are unseen
    wilds      those in each layout; which they are, and where, makes no difference

With W(s) the mover's chance of winning, and s' the state after the card is placed:

    a card that the mover can place      W(s'), or 1 if that fills the layout
    a card that only the other can       1 - W(s' with the players swapped), or 0
    a dead card                          1 - W(s with the players swapped)

Every card seen leaves one fewer unseen, so one pass from 1 unseen card to all solves every size.

A first discard is the starter's first draw if it fits. If not, the starter moves on and buries it:
the one time that a needed card is lost, which turns an extra rank of the other's into an own one.
"""

import functools

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.notation import JOKER, RANKS, SUITS
from simfarkle.trash.rules import MOST_SLOTS, Rules, jokers, wild_ranks

_BOTH, _OWN, _EXTRA, _WILDS, _THEIR_OWN, _THEIR_EXTRA, _THEIR_WILDS = range(7)
_SWAPPED = [_BOTH, _THEIR_OWN, _THEIR_EXTRA, _THEIR_WILDS, _OWN, _EXTRA, _WILDS]
_UNIT = np.eye(7, dtype=np.int64)


def _face_down(states: Ints) -> Ints:
    """The mover's open slots."""
    return states[:, _BOTH] + states[:, _OWN] + states[:, _EXTRA] - states[:, _WILDS]


def _codes(states: Ints) -> Ints:
    return states @ (MOST_SLOTS + 1) ** np.arange(6, -1, -1)


def _every_state(wilds: int) -> Ints:
    """In the order of their codes."""
    ranks = np.indices((MOST_SLOTS + 1,) * 5, np.int8).reshape(5, -1).T
    ranks = ranks[(ranks.sum(axis=1) <= MOST_SLOTS) & ((ranks[:, 2] == 0) | (ranks[:, 4] == 0))]
    counts = min(wilds + 1, MOST_SLOTS)
    states = np.zeros((len(ranks), counts, counts, 7), np.int64)
    states[..., [_BOTH, _OWN, _EXTRA, _THEIR_OWN, _THEIR_EXTRA]] = ranks[:, None, None]
    states[..., _WILDS], states[..., _THEIR_WILDS] = np.indices((counts, counts))
    flat = states.reshape(-1, 7)
    going = (_face_down(flat) > 0) & (_face_down(flat[:, _SWAPPED]) > 0)
    flat = flat[going & (flat[:, _WILDS] + flat[:, _THEIR_WILDS] <= wilds)]
    return flat[np.argsort(_codes(flat))]


def solve_hands(rules: Rules) -> tuple[Floats, Floats]:
    """The starter's chance and the mean turns, by [starter's slots, other's slots]."""
    wilds = SUITS * sum(rank != JOKER for rank in wild_ranks(rules)) + jokers(rules)
    return _solve_hands(RANKS * SUITS + jokers(rules), wilds, rules.first_discard)


@functools.cache
def _solve_hands(deck: int, wilds: int, first_discard: bool) -> tuple[Floats, Floats]:
    states = _every_state(wilds)
    codes, swapped = _codes(states), states[:, _SWAPPED]

    def find(wanted: Ints) -> Ints:
        # A state that cannot occur is given no weight, so any index will do for it.
        return np.minimum(np.searchsorted(codes, _codes(wanted)), len(codes) - 1)

    def placings(before: Ints, theirs: bool) -> list[tuple[Ints, Ints, Bools, bool]]:
        """For each kind of card: its copies, the state after it, and whether it wins."""
        kinds = [(SUITS - 1) * before[:, _OWN], SUITS * before[:, _EXTRA]]
        changes = [-_UNIT[_OWN], -_UNIT[_EXTRA]]
        if not theirs:
            kinds += [SUITS * before[:, _BOTH], wilds - before[:, _WILDS] - before[:, _THEIR_WILDS]]
            changes += [_UNIT[_THEIR_OWN] - _UNIT[_BOTH], _UNIT[_WILDS]]
        return [
            (copies, find(before + change), _face_down(before) == 1, theirs)
            for copies, change in zip(kinds, changes, strict=True)
        ]

    own = placings(states, False)
    kinds, passed = own + placings(swapped, True), find(swapped)
    live = sum(copies for copies, *_ in kinds)
    win, turns = np.zeros(len(states)), np.zeros(len(states))
    for unseen in range(1, deck + 1):
        dead = unseen - live
        wins, later = dead * (1 - win[passed]), dead * (1 + turns[passed])
        if first_discard and unseen == deck:
            buried = find(states - _UNIT[_THEIR_EXTRA] + _UNIT[_THEIR_OWN])
            kinds = [*own, (SUITS * states[:, _THEIR_EXTRA], buried, np.zeros(1, bool), False)]
            wins, later = dead * win, dead * turns
        for copies, after, fills, theirs in kinds:
            chance = np.where(fills, 1, win[after])
            wins += copies * (1 - chance if theirs else chance)
            later += copies * (theirs + np.where(fills, 0, turns[after]))
        win, turns = (np.where(dead < 0, 0, total / unseen) for total in (wins, later))

    mover, other = np.indices((MOST_SLOTS + 1, MOST_SLOTS + 1))
    both = np.minimum(mover, other)[..., None]
    starts = both * _UNIT[_BOTH] + (mover[..., None] - both) * _UNIT[_EXTRA]
    starts += (other[..., None] - both) * _UNIT[_THEIR_EXTRA]
    return win[find(starts)], 1 + turns[find(starts)]


def solve_match(rules: Rules) -> tuple[Floats, Floats]:
    """The starter's chance in the match, and the mean hands to come, indexed as `solve_hands`."""
    hand = solve_hands(rules)[0]
    win, hands = np.zeros_like(hand), np.zeros_like(hand)
    win[rules.goal] = 1

    def then(starter: int, other: int, starts_again: bool) -> Floats:
        if starts_again:
            return np.array([win[starter, other], hands[starter, other]])
        return np.array([1 - win[other, starter], hands[other, starter]])

    sizes = range(rules.goal + 1, rules.cards + 1)
    for mover, other in sorted(((m, o) for m in sizes for o in sizes), key=sum):
        won = then(mover - 1, other, rules.next_starter == "winner")
        lost = then(mover, other - 1, rules.next_starter == "loser")
        chance, more = hand[mover, other] * won + (1 - hand[mover, other]) * lost
        win[mover, other], hands[mover, other] = chance, 1 + more
    return win, hands
