"""A hand and a match, solved exactly, for two players who take every discard that fits.

A face-down card is as unknown as one in the stock, so drawing and lifting are the same act: the
mover sees one of the unseen cards. No card that either player needs is ever buried, and so the
stock never runs out. A state therefore only counts ranks:

    both       needed by both players; every copy is unseen
    own        needed by one, since the other has placed it; all but one are unseen
    extra      needed by one, since the other has no such slot; every copy is unseen
    wilds      those in each layout; which they are, and where, makes no difference

With W(s) the mover's chance of winning, and s' the state after the card is placed:

    a card that the mover can place      W(s'), or 1 if that fills the layout
    a card that only the other can       1 - W(s' with the players swapped), or 0
    a dead card                          1 - W(s with the players swapped)

Every card seen leaves one fewer unseen, so one pass from 1 unseen card to all solves every size.

A first discard is the starter's first draw if it fits. If not, the starter moves on and buries it:
the one time that a needed card is lost, which turns an extra rank of the other's into an own one.

Under `last_turn`, W has four parts: to win alone, to win while the other fills too, and the same
two ways to lose. With more players needed cards get buried, and with wilds that stay put the order
of the open slots matters, so neither comes down to these counts.
"""

import functools
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.notation import JOKER, SUITS
from simfarkle.trash.rules import MOST_SLOTS, Rules, jokers, pack_size, wild_ranks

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


class Hands(NamedTuple):
    """By [starter's slots, other's slots]."""

    outcomes: Floats
    """By outcome first, from the starter's best to their worst."""
    turns: Floats

    @property
    def win(self) -> Floats:
        return self.outcomes[: len(self.outcomes) // 2].sum(axis=0)  # type: ignore[no-any-return]

    @property
    def shared(self) -> Floats:
        """The chance that both fill their layouts."""
        return self.outcomes[1:-1].sum(axis=0)  # type: ignore[no-any-return]


class _Placing(NamedTuple):
    """One kind of card, in each state."""

    copies: Ints
    after: Ints
    """The state after it, from the side of whoever placed it."""
    fills: Bools
    theirs: bool


def is_solvable(rules: Rules) -> bool:
    return rules.players == 2 and (rules.wilds_move or not wild_ranks(rules))


def solve_hands(rules: Rules) -> Hands:
    copies = SUITS * rules.decks
    wilds = copies * sum(rank != JOKER for rank in wild_ranks(rules)) + jokers(rules)
    return _solve_hands(pack_size(rules), copies, wilds, rules.first_discard, rules.last_turn)


def _last_turns(pack: int, copies: int, wilds: int) -> Floats:
    """The chance of filling a layout in one turn, whose first card may be the discard or a draw.

    It is by [unseen cards, open slots, ranks with every copy unseen, own ranks, unseen wilds].
    """
    sizes = MOST_SLOTS + 1
    whole, own, loose = np.ogrid[:sizes, :sizes, : wilds + 1]
    kinds = copies * whole, (copies - 1) * own, loose
    chain = np.zeros((sizes, sizes, sizes, wilds + 1))
    chain[0], chances = 1, np.zeros((pack + 1, *chain.shape))
    for unseen in range(1, pack + 1):
        drawn = chain.copy()
        chain[1:] = (
            sum(n * np.roll(drawn[:-1], 1, axis) for axis, n in enumerate(kinds, 1)) / unseen
        )
        chances[unseen] = chain + (1 - sum(kinds) / unseen) * drawn
    return chances


@functools.cache
def _solve_hands(pack: int, copies: int, wilds: int, first_discard: bool, last_turn: bool) -> Hands:
    states = _every_state(wilds)
    codes, swapped = _codes(states), states[:, _SWAPPED]
    last_turns = _last_turns(pack, copies, wilds) if last_turn else None

    def find(wanted: Ints) -> Ints:
        # A state that cannot occur is given no weight, so any index will do for it.
        return np.minimum(np.searchsorted(codes, _codes(wanted)), len(codes) - 1)

    def loose_wilds(before: Ints) -> Ints:
        return wilds - before[:, _WILDS] - before[:, _THEIR_WILDS]

    def placings(before: Ints, theirs: bool) -> list[_Placing]:
        kinds = [(copies - 1) * before[:, _OWN], copies * before[:, _EXTRA]]
        changes = [-_UNIT[_OWN], -_UNIT[_EXTRA]]
        if not theirs:
            kinds += [copies * before[:, _BOTH], loose_wilds(before)]
            changes += [_UNIT[_THEIR_OWN] - _UNIT[_BOTH], _UNIT[_WILDS]]
        return [
            _Placing(count, before + change, (_face_down(before) == 1) & (count > 0), theirs)
            for count, change in zip(kinds, changes, strict=True)
        ]

    def filled(after: Ints, unseen: int) -> Floats:
        if last_turns is None:
            return np.array([[1.0], [0.0]])
        other = after[:, _SWAPPED]
        whole = other[:, _BOTH] + other[:, _EXTRA]
        too = last_turns[unseen, _face_down(other), whole, other[:, _OWN], loose_wilds(other)]
        return np.array([1 - too, too, 0 * too, 0 * too])

    own = placings(states, False)
    kinds = [(each, find(each.after)) for each in own + placings(swapped, True)]
    live, passed = sum(each.copies for each, _ in kinds), find(swapped)
    outcomes, turns = np.zeros((4 if last_turn else 2, len(states))), np.zeros(len(states))
    for unseen in range(1, pack + 1):
        dead = unseen - live
        total, later = dead * outcomes[::-1, passed], dead * (1 + turns[passed])
        if first_discard and unseen == pack:
            buried = states - _UNIT[_THEIR_EXTRA] + _UNIT[_THEIR_OWN]
            never = np.zeros(len(states), bool)
            burying = _Placing(copies * states[:, _THEIR_EXTRA], buried, never, False)
            kinds = [*kinds[: len(own)], (burying, find(buried))]
            total, later = dead * outcomes, dead * turns
        for (count, after, fills, theirs), index in kinds:
            chances = outcomes[:, index]
            chances[:, fills] = filled(after[fills], unseen - 1)
            total += count * (chances[::-1] if theirs else chances)
            later += count * (theirs + np.where(fills, last_turn, turns[index]))
        outcomes, turns = (np.where(dead < 0, 0, sums / unseen) for sums in (total, later))

    mover, other = np.indices((MOST_SLOTS + 1, MOST_SLOTS + 1))
    both = np.minimum(mover, other)[..., None]
    starts = both * _UNIT[_BOTH] + (mover[..., None] - both) * _UNIT[_EXTRA]
    starts += (other[..., None] - both) * _UNIT[_THEIR_EXTRA]
    return Hands(outcomes[:, find(starts)], 1 + turns[find(starts)])


def solve_match(rules: Rules) -> tuple[Floats, Floats]:
    """The starter's chance in the match, and the mean hands to come, indexed as `Hands` are."""
    outcomes = solve_hands(rules).outcomes
    win, hands = np.zeros((2, *outcomes.shape[1:]))
    win[rules.goal] = 1
    win[rules.goal, rules.goal] = 1 / 2

    def then(starter: int, other: int, starts_again: bool) -> Floats:
        if starts_again:
            return np.array([win[starter, other], hands[starter, other]])
        return np.array([1 - win[other, starter], hands[other, starter]])

    sizes = range(rules.goal + 1, rules.cards + 1)
    on_winning, on_losing = rules.next_starter == "winner", rules.next_starter == "loser"
    for mover, other in sorted(((m, o) for m in sizes for o in sizes), key=sum):
        after = [then(mover - 1, other, on_winning), then(mover, other - 1, on_losing)]
        if rules.last_turn:
            after[1:1] = [then(mover - 1, other - 1, again) for again in (on_winning, on_losing)]
        chance, more = outcomes[:, mover, other] @ np.array(after)
        win[mover, other], hands[mover, other] = chance, 1 + more
    return win, hands
