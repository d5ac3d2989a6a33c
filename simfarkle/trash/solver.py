"""A hand and a match, solved exactly, for two players who take every discard that fits.

A face-down card is as unknown as one in the stock, so drawing and lifting are the same act: the
mover sees one of the unseen cards. No card that either player needs is ever buried, and so the
stock never runs out. A state therefore only counts ranks:

    both       needed by both players; all four copies are unseen
    own        needed by one, since the other has placed it; three are unseen
    extra      needed by one, since the other has no such slot; four are unseen
    jacks      wild ones in each layout; which slots they cover makes no difference

With W(s) the mover's chance of winning, and s' the state after the card is placed:

    a card that the mover can place      W(s'), or 1 if that fills the layout
    a card that only the other can       1 - W(s' with the players swapped), or 0
    a dead card                          1 - W(s with the players swapped)

Every card seen leaves one fewer unseen, so one pass from 1 to 52 unseen cards solves every size.
"""

import functools

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.cards import RANKS, SUITS
from simfarkle.trash.rules import MOST_SLOTS, Rules

_BOTH, _OWN, _EXTRA, _JACKS, _THEIR_OWN, _THEIR_EXTRA, _THEIR_JACKS = range(7)
_SWAPPED = [_BOTH, _THEIR_OWN, _THEIR_EXTRA, _THEIR_JACKS, _OWN, _EXTRA, _JACKS]
_UNIT = np.eye(7, dtype=np.int64)


def _face_down(states: Ints) -> Ints:
    """The mover's open slots."""
    return states[:, _BOTH] + states[:, _OWN] + states[:, _EXTRA] - states[:, _JACKS]


def _codes(states: Ints) -> Ints:
    return states @ (MOST_SLOTS + 1) ** np.arange(6, -1, -1)


def _every_state(wilds: int) -> Ints:
    """In the order of their codes."""
    ranks = np.indices((MOST_SLOTS + 1,) * 5, np.int8).reshape(5, -1).T
    ranks = ranks[(ranks.sum(axis=1) <= MOST_SLOTS) & ((ranks[:, 2] == 0) | (ranks[:, 4] == 0))]
    states = np.zeros((len(ranks), wilds + 1, wilds + 1, 7), np.int64)
    states[..., [_BOTH, _OWN, _EXTRA, _THEIR_OWN, _THEIR_EXTRA]] = ranks[:, None, None]
    states[..., _JACKS], states[..., _THEIR_JACKS] = np.indices((wilds + 1, wilds + 1))
    flat = states.reshape(-1, 7)
    going = (_face_down(flat) > 0) & (_face_down(flat[:, _SWAPPED]) > 0)
    flat = flat[going & (flat[:, _JACKS] + flat[:, _THEIR_JACKS] <= wilds)]
    return flat[np.argsort(_codes(flat))]


@functools.cache
def solve_hands(wild_jacks: bool) -> tuple[Floats, Floats]:
    """The starter's chance and the mean turns, by [starter's slots, other's slots]."""
    wilds = SUITS * wild_jacks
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
            kinds += [SUITS * before[:, _BOTH], wilds - before[:, _JACKS] - before[:, _THEIR_JACKS]]
            changes += [_UNIT[_THEIR_OWN] - _UNIT[_BOTH], _UNIT[_JACKS]]
        return [
            (copies, find(before + change), _face_down(before) == 1, theirs)
            for copies, change in zip(kinds, changes, strict=True)
        ]

    kinds, passed = placings(states, False) + placings(swapped, True), find(swapped)
    live = sum(copies for copies, *_ in kinds)
    win, turns = np.zeros(len(states)), np.zeros(len(states))
    for unseen in range(1, RANKS * SUITS + 1):
        dead = unseen - live
        wins, later = dead * (1 - win[passed]), dead * (1 + turns[passed])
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
    hand = solve_hands(rules.wilds == "jacks")[0]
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
