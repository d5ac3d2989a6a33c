"""Dice and playing cards as people type them. A card is its rank, 1 (ace) to 13 (king)."""

import functools
import itertools
import numbers
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted
from simfarkle.core.inputs.parsing import any_order, items_of

Dice = str | int | Iterable[int]
"""A roll in any order: `"115234"`, `"1 1 5"`, `115234` or `[1, 1, 5]`."""

DICE_IN_A_LINE = r"\[[^]]*]|\([^)]*\)|[0-9⚀-⚅](?:[-\s\ufe0e\ufe0f]*[0-9⚀-⚅])*[\ufe0e\ufe0f]?"
"""Finds what is meant for dice, where commas part one roll from the next."""
_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456", "\ufe0e\ufe0f")
_ROLL = re.compile(r"[1-6J](?:(?:\s*[,;]\s*|\s+-\s+|\s+|-)?[1-6J])*,?")

Cards = str | int | Iterable[str | int | None]
"""Cards in order: `"7 K 10 q♠ ?"`, `"7KTQ?"` or `[7, "K", 10, 12, None]`."""

FACE_DOWN, JACK, RANKS, SUITS = 0, 11, 13, 4
JOKER = RANKS + 1
MAX_DECKS, MAX_JOKERS_A_DECK = 8, 4
NAMES = ("?", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "*")

_RANKS = {name.lower(): rank for rank, name in enumerate(NAMES)}


def parse_dice(dice: object, fewest: int, most: int, joker: int | None = None) -> tuple[int, ...]:
    """The faces of a roll, sorted. `joker` is the face that a J stands for, if any."""
    faces = _faces(dice)
    if faces is None or ("J" in faces and not joker):
        raise SimfarkleError(
            f"Cannot read {quoted(dice)} as dice. Each die is a face from 1 to 6, "
            "as in 11523 or 1,1,5,2,3."
        )
    if not fewest <= len(faces) <= most:
        wanted = str(most) if fewest == most else f"{fewest} to {most}"
        raise SimfarkleError(f"Give {wanted} dice; {quoted(dice)} has {len(faces)}.")
    return tuple(sorted(joker if joker and face == "J" else int(face) for face in faces))


def _faces(dice: object) -> list[str] | None:
    if isinstance(dice, numbers.Integral) and abs(int(dice)) < 10**20:
        dice = str(dice)
    if isinstance(dice, str):
        text = dice.translate(_PIPS).strip().upper()
        if text[:1] + text[-1:] in ("[]", "()"):
            text = text[1:-1].strip()
        if text and not _ROLL.fullmatch(text):
            return None
        return re.findall("[1-6J]", text)
    if not isinstance(dice, Iterable) or isinstance(dice, bytes | dict):
        return None
    typed = items_of(any_order(dice), "dice")
    faces = [as_text(die).strip().removesuffix(".0").upper() for die in typed]
    return faces if set(faces) <= set("123456J") else None


def dice_text(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


def check_rolls(rolls: ArrayLike, fewest: int, most: int) -> Ints:
    """An array with a roll in each row, checked at the door because kernels check nothing."""
    try:
        array = np.asarray(rolls)
    except ValueError:
        raise SimfarkleError("Every roll must have the same number of dice.") from None
    if array.ndim != 2 or not fewest <= array.shape[1] <= most:
        wanted = str(most) if fewest == most else f"{fewest} to {most}"
        raise SimfarkleError(
            f"Rolls must be an array with one roll of {wanted} dice in each row; "
            f"this one has shape {array.shape}."
        )
    if array.dtype.kind not in "iuf":
        raise SimfarkleError(f"Rolls must be whole numbers from 1 to 6, not {array.dtype}.")
    if array.size and (array.dtype.kind == "f" or array.min() < 1 or array.max() > 6):
        wrong = np.argwhere(~np.isin(array, range(1, 7)))
        if len(wrong):
            row, column = wrong[0]
            raise SimfarkleError(f"Row {row} has a die of {array[row, column]}; faces are 1 to 6.")
    return array.astype(np.int8, copy=False)


def roll_numbers(rolls: Ints) -> Ints:
    """Each row's number among the 6ⁿ rolls: its faces less one, read as digits in base six."""
    result = np.zeros(len(rolls), np.int32)
    for column in rolls.T:
        result *= 6
        result += column
    result -= (6 ** rolls.shape[1] - 1) // 5
    return result


def every_roll(dice: int) -> Ints:
    """All 6ⁿ rolls, in the order of their numbers."""
    return np.ascontiguousarray(np.indices((6,) * dice, np.int8).reshape(dice, -1).T + 1)


@functools.cache
def distinct_rolls(dice: int) -> tuple[list[tuple[int, ...]], Ints]:
    """The rolls of n dice when order is ignored, and which of them each of the 6ⁿ is."""
    if not dice:
        return [()], np.zeros(1, np.int16)
    fewer, which = distinct_rolls(dice - 1)
    rolls = list(itertools.combinations_with_replacement(range(1, 7), dice))
    places = {roll: place for place, roll in enumerate(rolls)}
    grown = [[places[tuple(sorted((*roll, face)))] for face in range(1, 7)] for roll in fewer]
    return rolls, np.array(grown, np.int16)[which].reshape(-1)


_RANKS |= {"ace": 1, "t": 10, "ten": 10, "jack": 11, "queen": 12, "king": 13, "x": FACE_DOWN}
_RANKS |= {"joker": JOKER, "🃏": JOKER}
_SUIT_SIGNS = dict(zip("shdc", "♠♥♦♣", strict=True))
_TYPOGRAPHY = str.maketrans("♠♥♦♣♤♡♢♧", "shdcshdc", "\ufe0e\ufe0f")
_GAP = re.compile(r"[\s,;/|]+|(?<=\S)-(?=\S)")
_PYTHON_LIST = re.compile(r"\[.*]|\([^()]*,[^()]*\)", re.DOTALL)
_BRACKETS = re.compile(r"\(([^()]*)\)")
_CARD = re.compile(r"(joker|[*🃏?x])|(ace|ten|jack|queen|king|10|[2-9atjqk])([shdc]?)")


class Card(NamedTuple):
    rank: int
    suit: str = ""
    bracketed: bool = False
    """As in `(7)`, which is face down but known."""


def parse_cards(cards: object, what: str, count: int | None = None) -> list[Card]:
    """The cards in the order given. `what` names them in errors."""
    found = [card for item in items_of(cards, what) for card in _read(item, what)]
    if count is not None and len(found) != count:
        wanted = "one card" if count == 1 else f"{count} cards"
        raise SimfarkleError(f"{what}: give {wanted}; {quoted(cards)} has {len(found)}.")
    return found


def _read(item: object, what: str) -> list[Card]:
    if item is None:
        return [Card(FACE_DOWN)]
    if isinstance(item, numbers.Integral) and not isinstance(item, bool):
        if 0 <= int(item) <= JOKER:
            return [Card(int(item))]
    elif isinstance(item, str):
        text = item.strip().lower().translate(_TYPOGRAPHY)
        if _PYTHON_LIST.fullmatch(text):
            text = re.sub("['\"]", "", text[1:-1])
        stretches = [_GAP.split(stretch) for stretch in _BRACKETS.split(text)]
        wrong = [word for words in stretches for word in words if _CARD.sub("", word)]
        if not wrong:
            return [
                Card(_RANKS[rank or suitless], suit, bracketed=number % 2 == 1)
                for number, words in enumerate(stretches)
                for suitless, rank, suit in _CARD.findall(" ".join(words))
            ]
        item = wrong[0]
    raise SimfarkleError(
        f"{what}: cannot read {quoted(item)} as a card. Write A, 2 to 10 (or T), J, Q or K, "
        "with or without a suit; joker (or * in quotes); and ? for a face-down card."
    )


def check_copies(cards: Iterable[Card], decks: int, jokers: int = 0) -> None:
    """Refuse more copies of a rank, or of one card, than the decks hold, with `jokers` in each."""
    seen = [card for card in cards if card.rank]
    holds = "one deck holds" if decks == 1 else f"{decks} decks hold"
    advice = "Check the cards, or set decks."
    for rank, copies in Counter(card.rank for card in seen).items():
        if rank == JOKER and copies > jokers * decks:
            here = "is a joker" if copies == 1 else f"are {copies} jokers"
            raise SimfarkleError(
                f"There {here} here, but {holds} {jokers * decks or 'none'}. "
                "Check the cards, or set jokers."
            )
        if copies > SUITS * decks:
            raise SimfarkleError(
                f"There are {copies} {NAMES[rank]}s here, but {holds} {SUITS * decks}. {advice}"
            )
    for card, copies in Counter(card for card in seen if card.suit).items():
        if copies > decks:
            name = NAMES[card.rank] + _SUIT_SIGNS[card.suit]
            raise SimfarkleError(f"{name} is here {copies} times, but {holds} {decks}. {advice}")


def cards_text(ranks: Iterable[int]) -> str:
    return " ".join(NAMES[rank] for rank in ranks)
