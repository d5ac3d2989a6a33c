"""The tests' plain card games, shuffled by the standard library so that they are not held back."""

import random

from simfarkle import golf
from tests.golf import plain as plain_golf
from tests.plain_deck import Deck
from tests.trash import plain as plain_trash

_RULES, _THRESHOLDS = golf.Rules(), [plain_golf.Threshold(4)] * 3


class QuickDeck(Deck):
    def shuffled(self, cards: list[int]) -> list[int]:
        random.shuffle(cards)
        return cards


def plain_golf_hole() -> list[int]:
    return plain_golf.Hole(_RULES, QuickDeck(0), 0).play(_THRESHOLDS)


def plain_trash_hand() -> tuple[int, int]:
    return plain_trash.hand(QuickDeck(0), (10, 10), 0, (True, True))
