"""Seats drawn anew for each game, so that who follows whom evens out."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below, draw, trial_stream


@kernel
def drawn_seats(key: Bits, start: int, stop: int, players: int) -> Ints:
    """`[game, seat]`: the policy that sits there. A game's dice come from its draw 0 alone."""
    seats = np.empty((stop - start, players), np.int64)
    for game in range(stop - start):
        for seat in range(players):
            other = below(draw(trial_stream(key, start + game), 1 + seat), seat + 1)
            seats[game, seat] = seats[game, other]
            seats[game, other] = seat
    return seats
