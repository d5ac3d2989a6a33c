"""Playing cards as people type them. A card is its rank, 1 (ace) to 13 (king), or 14 (joker)."""

import numbers
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import items_of

Cards = str | int | Iterable[str | int | None]
"""Cards in order: `"7 K 10 q♠ ?"`, `"7KTQ?"` or `[7, "K", 10, 12, None]`."""

FACE_DOWN, JACK, RANKS, SUITS = 0, 11, 13, 4
JOKER = RANKS + 1
MAX_DECKS, MAX_JOKERS_A_DECK = 8, 4
NAMES = ("?", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "*")

_RANKS = {name.lower(): rank for rank, name in enumerate(NAMES)}
_RANKS |= {"ace": 1, "t": 10, "ten": 10, "jack": 11, "queen": 12, "king": 13, "x": FACE_DOWN}
_RANKS |= {"joker": JOKER, "🃏": JOKER}
_SUIT_SIGNS = dict(zip("shdc", "♠♥♦♣", strict=True))
_TYPOGRAPHY = str.maketrans("♠♥♦♣♤♡♢♧", "shdcshdc", "\ufe0e\ufe0f")
_GAP = re.compile(r"[\s,;/|]+|(?<=\S)-(?=\S)")
_CARD = re.compile(r"(joker|[*🃏?x])|(ace|ten|jack|queen|king|10|[2-9atjqk])([shdc]?)")


class Card(NamedTuple):
    rank: int
    suit: str = ""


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
        if text[:1] + text[-1:] in ("[]", "()"):
            text = re.sub("['\"]", "", text[1:-1])
        words = _GAP.split(text)
        wrong = [word for word in words if _CARD.sub("", word)]
        if not wrong:
            matches = [match for word in words for match in _CARD.findall(word)]
            return [Card(_RANKS[rank or suitless], suit) for suitless, rank, suit in matches]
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
