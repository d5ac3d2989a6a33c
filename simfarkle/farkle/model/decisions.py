"""What a kernel shows a policy when it asks for a move, and what the policy may answer."""

import math

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.farkle.keys import FACES, MOST_DICE

QUESTIONS = ("keep", "bank", "press")
KEEP_WHAT, BANK_NOW, PRESS_IT = range(3)
NO, YES, EITHER = range(3)
"""`EITHER` is the toss of a coin."""
ANY_KEEP = 255
"""Each legal keep, with equal chance."""

_MOST_FAIR_CLASSES = math.comb(MOST_DICE + len(FACES) - 1, MOST_DICE)

DECISION = np.dtype(
    [
        # The game, as in `States`.
        ("scores", np.int64, limits.DICE_PLAYERS),
        ("streaks", np.int64, limits.DICE_PLAYERS),
        ("place", np.int64),
        ("last_turns", np.int64),
        # The turn, in the player's own graph. For a press, these are of the offer.
        ("question", np.int64),
        ("level", np.int64),
        ("phase", np.int64),
        ("legal", np.int64),  # a bit for `NO` and one for `YES`
        # Keeps are asked for some classes of the phase at once, and answered in `keeps`, each by
        # its place among its class's. One that would pass an exact target gives way to the next.
        ("first_class", np.int64),
        ("stop_class", np.int64),
        ("keeps", np.uint8, _MOST_FAIR_CLASSES),
    ],
    align=True,
)


def new_decision() -> np.void:
    """One for each thread."""
    decision: np.void = np.zeros(1, DECISION)[0]
    decision["legal"] = 1 << NO | 1 << YES
    return decision
