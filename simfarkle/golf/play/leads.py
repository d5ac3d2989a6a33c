"""The card with other leads for going out, each meeting the same deals and the same rivals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import Holes, deal_hole, margin_of, new_holes, play_out
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.card import Card
from simfarkle.golf.rules import Rules


@kernel
def _first_seats_margins(holes: Holes, key: Bits, start: int, margins: Ints) -> int:
    """Returns how many holes stalled."""
    hole, stalled = holes[0], 0
    for trial in range(start, start + len(margins)):
        deal_hole(hole, trial_stream(key, trial), np.int64(0), trial % hole.table.players)  # type: ignore[arg-type]
        play_out(hole)
        margins[trial - start] = margin_of(hole, np.int64(0))  # type: ignore[arg-type]
        stalled += hole.stalled
    return stalled


@dataclass(frozen=True, eq=False)
class LeadPlayer:
    """Tallies, by lead, what it saves in margin over the card's own, which comes first."""

    rules: Rules
    lineups: Sequence[Lineup]

    @classmethod
    def of(cls, rules: Rules, leads: Sequence[int], rival: Policy) -> "LeadPlayer":
        field = [Card(), *[rival] * (rules.players - 1)]
        lineups = [Lineup(field, rules) for _ in range(1 + len(leads))]
        for lineup, lead in zip(lineups[1:], leads, strict=True):
            lineup.minds[0]["behind"] = -lead
        return cls(rules, lineups)

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        holes, stalled = new_holes(self.rules), np.zeros(len(self.lineups), np.int64)
        margins = np.zeros((len(self.lineups), stop - start), np.int64)
        for index, lineup in enumerate(self.lineups):
            with lineup.seated(holes[0]["seats"]):
                stalled[index] = _first_seats_margins(holes, key, start, margins[index])
        saved = margins[0] - margins[1:]
        return {"sums": saved.sum(axis=1), "squares": (saved**2).sum(axis=1), "stalled": stalled}
