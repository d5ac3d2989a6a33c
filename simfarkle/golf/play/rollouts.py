"""Several moves from one position, each played to the end of the hole on the same hidden cards."""

from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.inputs.cards import FACE_DOWN
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.run.deck import deal, shuffle_by
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import Holes, make_move, margin_of, play_out, points_of
from simfarkle.golf.model.table import BY_SLOT

UNSCRIPTED = -1
_POSITION, _DEALT, _PLAYED = range(3)


@kernel
def _roll_out(
    holes: Holes,
    key: Bits,
    start: int,
    stop: int,
    scripts: Ints,
    margins: Ints,
    points: Ints,
) -> int:
    dealt, played = holes[_DEALT], holes[_PLAYED]
    stalled = 0
    for trial in range(start, stop):
        holes[_DEALT] = holes[_POSITION]
        shuffle_by(dealt.deck, trial_stream(key, trial))
        for player in range(dealt.table.players):
            for slot in range(1, BY_SLOT):
                if dealt.cards[player, slot] == FACE_DOWN:
                    dealt.cards[player, slot] = deal(dealt.deck)
        mover = dealt.table.player
        for move in range(len(scripts)):
            holes[_PLAYED] = holes[_DEALT]
            for step in range(scripts.shape[1]):
                if scripts[move, step] != UNSCRIPTED:
                    make_move(played, scripts[move, step])
            play_out(played)
            margins[move, trial - start] = margin_of(played, mover)
            points[move] += points_of(played, mover)
            stalled += played.stalled
    return stalled


@dataclass(frozen=True, eq=False)
class RolloutPlayer:
    position: Holes
    """One hole, whose stock holds the face-down cards too."""
    lineup: Lineup
    scripts: Ints
    """Each move, as the answers that make it."""

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        holes = np.repeat(self.position, 3)
        margins = np.zeros((len(self.scripts), stop - start), np.int64)
        points = np.zeros(len(self.scripts), np.int64)
        with self.lineup.seated(holes[_POSITION]["seats"]):
            stalled = _roll_out(holes, key, start, stop, self.scripts, margins, points)
        moments = {"sums": margins.sum(axis=1), "products": margins @ margins.T}
        return {**moments, "points": points, "stalled": np.array([stalled])}
