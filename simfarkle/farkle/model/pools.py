"""Dice as kinds and counts, and their rolls in classes that offer the same keeps."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.keys import FACES, JOKER, Faces
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, keeps_of, wins_at_once

MOST_ROLLS = 200_000
"""Six unlike dice have 117,649."""
_ASIDE, _IDLE = 0, JOKER + 1
"""In place of a face: a die that is not rolled, and one that is in no keep."""


class Die(NamedTuple):
    weights: tuple[int, ...]
    """In lowest terms, so that dice that roll alike are equal."""
    joker: bool = False
    """Whether its 1 is one."""

    @property
    def faces(self) -> Faces:
        return (JOKER, *FACES[1:]) if self.joker else FACES

    @property
    def chances(self) -> list[float]:
        return [weight / sum(self.weights) for weight in self.weights]


FAIR_DIE = Die((1,) * len(FACES))

Pool = tuple[tuple[Die, int], ...]
"""A player's kinds of dice with their counts, the best to roll first."""
FAIR: Pool = ()
"""Stands for as many fair dice as the rules have."""
Hand = tuple[int, ...]
"""The dice to roll, as a count for each kind of a pool."""


def die_of(weights: Sequence[Fraction], joker: bool) -> Die:
    scale = math.lcm(*(weight.denominator for weight in weights))
    whole = [int(weight * scale) for weight in weights]
    return Die(tuple(weight // math.gcd(*whole) for weight in whole), joker and whole[0] > 0)


def _merit(die: Die) -> tuple[Fraction, bool, Die]:
    """Roughly how good it is to roll. It only settles which die a simple policy sets aside."""
    return Fraction(die.weights[0] + die.weights[4], sum(die.weights)), die.joker, die


def pool_of(dice: Iterable[Die]) -> Pool:
    counts = Counter(dice)
    if set(counts) == {FAIR_DIE}:
        return FAIR
    return tuple((die, counts[die]) for die in sorted(counts, key=_merit, reverse=True))


@functools.lru_cache(maxsize=64)
def hands_of(counts: Hand) -> tuple[Hand, ...]:
    """All the dice, and then by size from one die up, with the better dice first."""
    full, *others, _ = itertools.product(*(range(count, -1, -1) for count in counts))
    return full, *sorted(others, key=sum)


def spelled_out(pool: Pool, dice: int) -> Pool:
    """With `FAIR` as a pool like any other."""
    return pool or ((FAIR_DIE, dice),)


def counts_of(pool: Pool, dice: int) -> Hand:
    return tuple(count for _, count in spelled_out(pool, dice))


def dice_argument(pools: Sequence[Pool]) -> dict[str, list[str]]:
    """What a stored table or checkpoint says of the players' dice: nothing, if all are fair."""
    texts = [
        ", ".join(
            f"{count} {'J' * die.joker}{':'.join(map(str, die.weights))}" for die, count in pool
        )
        for pool in pools
    ]
    return {"loadouts": [text or "fair" for text in texts]} if any(pools) else {}


def roll_count(pool: Pool) -> int:
    """How many rolls can be told apart, over all its hands."""
    return math.prod(math.comb(count + len(FACES), count) for _, count in pool)


class RollClasses(NamedTuple):
    """Classes are in the order of `hands_of`, and keeps in that of their classes."""

    hand_start: Ints
    chance: Floats
    wins: Bools
    keep_counts: Ints
    scored: list[Keep]
    """What the keeps show and score, whichever dice they are."""
    keep_scored: Ints
    """By keep: its place in `scored`."""
    keep_hand: Ints
    """By keep: the hand that it leaves."""
    roll_class: Ints
    """By roll, as in `roll_faces`. It is -1 for one that cannot fall."""


@functools.lru_cache(maxsize=4096)
def _offer(rules: Rules, roll: Faces) -> tuple[tuple[Keep, ...], bool]:
    return keeps_of(rules, roll), wins_at_once(rules, roll)


def check_size(pool: Pool) -> None:
    if roll_count(pool) > MOST_ROLLS:
        raise SimfarkleError(
            f"These dice have {roll_count(pool):,} different rolls, and the limit is "
            f"{MOST_ROLLS:,}. Use fewer kinds of dice."
        )


@functools.cache
def _throws(count: int) -> tuple[Ints, Ints]:
    """Of up to so many dice alike, whatever their order: `[throw, die]` as sides from 1, and in
    how many ways each can fall."""
    throws = list(itertools.combinations_with_replacement((_ASIDE, *FACES), count))
    ways = [
        math.factorial(count - throw.count(_ASIDE))
        // math.prod(math.factorial(n) for side, n in Counter(throw).items() if side != _ASIDE)
        for throw in throws
    ]
    return np.array(throws), np.array(ways)


def roll_faces(pool: Pool) -> Ints:
    """`[die, roll]`, over all hands, with 0 for a die set aside. Roll 0 has none to roll."""
    sizes = [len(_throws(count)[0]) for _, count in pool]
    rows = []
    for kind, (die, count) in enumerate(pool):
        faces = np.array((_ASIDE, *die.faces), np.uint8)[_throws(count)[0].T]
        faces = np.repeat(faces, math.prod(sizes[kind + 1 :]), axis=1)
        rows.append(np.tile(faces, math.prod(sizes[:kind])))
    return np.concatenate(rows)


@functools.lru_cache(maxsize=1024)
def kind_chances(rules: Rules, die: Die, count: int) -> tuple[Floats, Floats]:
    """Of each throw of up to so many of one kind: beside other kinds, and with no other."""
    (throws, ways), chances = _throws(count), np.array([1.0, *die.chances])
    beside = ways * chances[throws].prod(axis=1)
    if rules.last_die_tries == 1:
        return beside, beside
    # Of a lone die's tries, the first that scores counts.
    scores = np.array([bool(keeps_of(rules, (face,))) for face in die.faces])
    missed = chances[1:][~scores].sum() ** np.arange(rules.last_die_tries)
    alone = beside.copy()
    alone[1 : 1 + len(FACES)] *= np.where(scores, missed.sum(), missed[-1])
    return beside, alone


def roll_chances(rules: Rules, pool: Pool) -> Floats:
    """By roll: its chance, given its hand."""
    chances, lone = np.ones(1), []
    for die, count in pool[::-1]:
        beside, alone = kind_chances(rules, die, count)
        lone.append((len(chances), alone))
        chances = np.outer(beside, chances).reshape(-1)
    for stride, alone in lone:
        chances[: stride * len(alone) : stride] = alone
    return chances


class _Offers(NamedTuple):
    """By what a roll shows, in order of `codes`."""

    codes: Ints
    wins: Bools
    counting: Ints
    """`[roll, face]`: the face if it is in some keep or a winning roll, or else `_IDLE`."""
    scored: list[Keep]
    start: Ints
    """Where a roll's ways of keeping start, in the next three."""
    way_place: Ints
    """Among the roll's keeps."""
    way_scored: Ints
    way_dice: Ints
    """A bit for each die kept, in order of face."""


_FACE_CODES = np.array([0, *(9**face for face in range(JOKER))], np.int32)
"""Their sum tells a roll of up to eight dice from any other."""


@functools.lru_cache(maxsize=8)
def _offers(rules: Rules, jokers: int) -> _Offers:
    rolls = [
        (*real, *(JOKER,) * wild)
        for wild in range(jokers + 1)
        for size in range(rules.dice - wild + 1)
        for real in itertools.combinations_with_replacement(FACES, size)
    ][1:]
    faces = np.array([(*roll, *(_ASIDE,) * (rules.dice - len(roll))) for roll in rolls])
    order = np.argsort(_FACE_CODES[faces].sum(axis=1))
    faces, offers = faces[order], [_offer(rules, rolls[n]) for n in order.tolist()]
    scored: dict[Keep, int] = {}
    roll, place, number = np.array(
        [
            (roll, place, scored.setdefault(keep, len(scored)))
            for roll, (keeps, _) in enumerate(offers)
            for place, keep in enumerate(keeps)
        ]
    ).T
    kept = np.array([(*keep.dice, *(_ASIDE,) * (rules.dice - len(keep.dice))) for keep in scored])
    counting = np.full((len(faces), _IDLE), _IDLE, np.uint8)
    counting[roll[:, None], kept[number]] = kept[number]
    wins = np.array([wins for _, wins in offers])
    counting[wins] = np.arange(_IDLE)  # a roll can win at once with dice that score nothing
    counting[:, _ASIDE] = _ASIDE

    subsets = _FACE_CODES[faces] @ _subsets(rules.dice)
    rolled = np.arange(2**rules.dice) < 1 << (faces != _ASIDE).sum(axis=1)[:, None]
    wanted = _FACE_CODES[kept].sum(axis=1)[number]
    keep, dice = np.nonzero((subsets[roll] == wanted[:, None]) & rolled[roll])
    start = np.searchsorted(roll[keep], np.arange(len(faces) + 1))
    ways = place[keep], number[keep], dice
    return _Offers(subsets[:, -1], wins, counting, list(scored), start, *ways)


def _subsets(dice: int) -> Ints:
    """`[die, subset]`: whether it is in."""
    return np.asarray(np.arange(2**dice) >> np.arange(dice)[:, None] & 1, np.int32)


@functools.lru_cache(maxsize=32)
def pool_classes(rules: Rules, pool: Pool) -> RollClasses:
    check_size(pool)
    counts, chances = [count for _, count in pool], roll_chances(rules, pool)
    offers = _offers(rules, sum(count for die, count in pool if die.joker))
    possible = np.flatnonzero(chances)[1:]
    faces, kinds = roll_faces(pool).take(possible, axis=1), np.repeat(range(len(pool)), counts)
    shown = np.searchsorted(offers.codes, _FACE_CODES.take(faces).sum(axis=0, dtype=np.int32))

    # A hand's code, like a class's, is a sum over its dice that no other hand's equals.
    strides, hands = np.cumprod([1, *np.add(counts, 1)]), np.array(hands_of(tuple(counts)))
    hand_by_code = np.zeros(strides[-1], np.int64)
    hand_by_code[hands @ strides[:-1]] = range(len(hands))
    codes, scale, row = np.zeros(len(possible), np.int64), 1, shown * _IDLE
    for kind, count in enumerate(counts):
        digits = np.array([0, *(scale * (count + 1) ** face for face in range(_IDLE))])
        for die in faces[kinds == kind]:
            codes += digits.take(offers.counting.take(row + die))
        scale *= (count + 1) ** _IDLE
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    held = strides[kinds] @ (faces[:, first] != _ASIDE)
    order = np.argsort(hand_by_code[held], kind="stable")
    first, held, which = first[order], held[order], np.argsort(order)[which]

    # Each way of keeping, in each class, sets aside the dice that show those faces.
    shown, by_face = shown[first], np.argsort(faces[:, first].T - np.uint8(1), axis=1)
    ways = np.diff(offers.start)[shown]
    rolled = np.repeat(np.arange(len(first)), ways)
    way = np.arange(len(rolled)) + np.repeat(offers.start[shown] - np.cumsum(ways) + ways, ways)
    aside = strides[kinds].astype(np.float32)[by_face] @ _subsets(rules.dice).astype(np.float32)
    left = hand_by_code[held[rolled] - aside[rolled, offers.way_dice[way]].astype(np.int64)]
    ranks = (rolled << rules.dice | offers.way_place[way]) * len(hands) + left
    keeps = np.unique(ranks, return_index=True)[1]

    roll_class = np.full(len(chances), -1, np.int32)
    roll_class[possible] = which
    return RollClasses(
        hand_start=np.searchsorted(hand_by_code[held], np.arange(len(hands) + 1)),
        chance=np.asarray(np.bincount(which, chances[possible]), float),
        wins=offers.wins[shown],
        keep_counts=np.bincount(rolled[keeps], minlength=len(first)),
        scored=offers.scored,
        keep_scored=offers.way_scored[way[keeps]],
        keep_hand=left[keeps],
        roll_class=roll_class,
    )
