"""Holes played more than one way on the same cards: forked at a decision, or with other leads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.bits import count_bits, lowest_bit
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import (
    Holes,
    copy_hole,
    deal_hole,
    make_move,
    margin_of,
    new_holes,
    next_answer,
    play_out,
)
from simfarkle.golf.model.scoring import completing, rank_values, with_scoring
from simfarkle.golf.model.table import (
    FLIP_INSTEAD,
    KNOCK,
    NOBODY,
    OVER,
    PLACE,
    TAKE,
    TURN_UP,
    holding,
    replaceable,
)
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.card_fitting import (
    CardWith,
    card_numbers,
    first_seats_margins,
    lead_name,
)
from simfarkle.golf.policies.prices import ROUNDING, count_unseen, price_layout
from simfarkle.golf.policies.simple_players import EXPECTED_MIND
from simfarkle.golf.rules import Rules

OPENING, DISCARD, GOING_OUT = range(3)
LEAD_BANDS, BANDS_BEHIND = 10, 4
_NO_FORK = -1


@inline
def _lead(table: Record, mind: Record) -> float:
    """Expected points ahead of the best opponent. It leaves the player's own prices in the mind."""
    count_unseen(table, mind.scoring, mind.odds)
    lowest: float = math.inf
    for other in range(table.players):
        if other != table.player:
            price_layout(table, mind.scoring, mind.odds, table.shown[other], mind.prices)
            lowest = min(lowest, mind.prices.score)
    price_layout(table, mind.scoring, mind.odds, table.shown[table.player], mind.prices)
    return float(lowest - mind.prices.score)


@inline
def _band_of(lead: float, band: int) -> int:
    return min(max(int(np.floor(lead / band)) + BANDS_BEHIND, 0), LEAD_BANDS - 1)


@kernel
def _fork(hole: Record, mind: Record, topic: int, band: int, trial: int) -> tuple[int, int, int]:
    """If this decision is the topic's: its case, and the two answers."""
    table = hole.table
    own, down = table.shown[table.player], table.face_down[table.player]
    if topic == OPENING and table.question == TURN_UP and count_bits(table.legal) < table.slots:
        return own[1] - 1, 2, 1 + table.columns
    if topic == DISCARD and table.question == TAKE:
        pairs = completing(hole.scoring, holding(table, own, table.card))
        return table.card - 1 + table.ranks * (pairs & replaceable(table, table.player) != 0), 1, 0
    if topic != GOING_OUT or table.first_out != NOBODY:
        return _NO_FORK, 0, 0
    if table.peek:
        # One may knock on any turn, so the deals take the early turns one after another.
        if table.question == KNOCK and table.turns >= trial % (table.slots * table.players):
            return _band_of(_lead(table, mind), band), 1, 0
    elif table.question == PLACE and count_bits(down) == 1 and table.legal != down:
        slot, lead = lowest_bit(down), _lead(table, mind)
        gain = mind.prices.worth[slot, FACE_DOWN] - mind.prices.worth[slot, table.card]
        if gain > -ROUNDING:
            table.legal ^= down
            waiting = next_answer(hole)
            table.legal ^= down
            return _band_of(lead + gain, band), slot, waiting
    return _NO_FORK, 0, 0


@kernel
def _play_forks(
    holes: Holes, minds: Holes, key: Bits, start: int, stop: int, topic: int, band: int, tally: Ints
) -> None:
    hole, twin = holes[0], holes[1]
    table = hole.table
    for trial in range(start, stop):
        # Only the starter meets a discard that nobody chose to throw.
        starter = 0 if topic == DISCARD else trial % table.players
        deal_hole(hole, trial_stream(key, trial), np.int64(0), starter)  # type: ignore[arg-type]
        case = _NO_FORK
        while table.question != OVER:
            while topic == DISCARD and table.question in (KNOCK, FLIP_INSTEAD):
                make_move(hole, np.int64(0))  # type: ignore[arg-type]
            if table.player == 0 or topic == GOING_OUT:
                case, first, second = _fork(hole, minds[0], topic, band, trial)
                if case != _NO_FORK:
                    break
            make_move(hole, next_answer(hole))
        if case != _NO_FORK:
            player = table.player
            copy_hole(twin, hole)
            for branch, answer in ((hole, first), (twin, second)):
                make_move(branch, answer)
                play_out(branch)
            saved = margin_of(twin, player) - margin_of(hole, player)
            tally[0, case] += 1
            tally[1, case] += saved
            tally[2, case] += saved * saved
            tally[3, case] += hole.stalled + twin.stalled


@dataclass(frozen=True, eq=False)
class ForkPlayer:
    """Tallies, by case, what the first answer saves in margin over the second."""

    rules: Rules
    lineup: Lineup
    topic: int
    band: int
    """The width in points of each band of leads."""

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        cases = 2 * len(rank_values(self.rules))
        holes, tally = new_holes(self.rules, 2), np.zeros((4, cases), np.int64)
        minds = with_scoring(EXPECTED_MIND, self.rules)
        with self.lineup.seated(holes[0]["seats"]):
            _play_forks(holes, minds, key, start, stop, self.topic, self.band, tally)
        return dict(zip(("forks", "sums", "squares", "stalled"), tally, strict=True))


@dataclass(frozen=True, eq=False)
class LeadPlayer:
    """Tallies, by lead, what it saves in margin over the card's own, which comes first."""

    rules: Rules
    lineups: Sequence[Lineup]

    @classmethod
    def of(cls, rules: Rules, leads: Sequence[int], rival: Policy) -> "LeadPlayer":
        own, rivals = card_numbers(rules), [rival] * (rules.players - 1)
        cards = [own, *(own | {lead_name(rules): lead} for lead in leads)]
        return cls(rules, [Lineup([CardWith(card), *rivals], rules) for card in cards])

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        holes, stalled = new_holes(self.rules), np.zeros(len(self.lineups), np.int64)
        margins = np.zeros((len(self.lineups), stop - start), np.int64)
        for index, lineup in enumerate(self.lineups):
            with lineup.seated(holes[0]["seats"]):
                stalled[index] = first_seats_margins(holes, key, start, margins[index])
        saved = margins[0] - margins[1:]
        return {"sums": saved.sum(axis=1), "squares": (saved**2).sum(axis=1), "stalled": stalled}
