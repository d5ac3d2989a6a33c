"""Holes played more than one way on the same cards: forked at a decision, or with other leads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import (
    Holes,
    deal_hole,
    make_move,
    margin_of,
    new_holes,
    next_answer,
    play_out,
)
from simfarkle.golf.model.scoring import COLUMNS, SLOTS, rank_values
from simfarkle.golf.model.table import (
    BY_SLOT,
    FLIP_INSTEAD,
    NO_SLOT,
    NOBODY,
    OVER,
    PLACE,
    TAKE,
    TURN_UP,
    partner,
)
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.card import Card
from simfarkle.golf.policies.value import STRONG_MIND, survey
from simfarkle.golf.rules import Rules

OPENING, DISCARD, GOING_OUT = range(3)
LEAD_BANDS, BANDS_BEHIND = 10, 4
_NO_FORK = -1


@inline
def _lead_on_going_out(table: Record, mind: Record, slot: int) -> float:
    """Expected points ahead of the best opponent; NaN if the card in hand is no gain there."""
    own = table.shown[table.player]
    survey(table, mind, table.player)
    lead: float = mind.worth[FACE_DOWN, own[partner(slot)]]
    lead -= mind.worth[table.card, own[partner(slot)]]
    if lead < 0:
        return math.nan
    for column in range(1, COLUMNS + 1):
        lead -= mind.worth[own[column], own[partner(column)]]
    best: float = math.inf
    for other in range(table.players):
        if other != table.player:
            best = min(best, mind.their_score[other])
    return float(lead + best)


@kernel
def _fork(hole: Record, mind: Record, topic: int, band: int) -> tuple[int, int, int]:
    """If this decision is the topic's: its case, and the two answers."""
    table = hole.table
    own, down = table.shown[table.player], table.face_down[table.player]
    if topic == OPENING and table.question == TURN_UP and down == SLOTS - 1:
        return own[1] - 1, 2, partner(1)
    if topic == DISCARD and table.question == TAKE:
        pairs = False
        for slot in range(1, BY_SLOT):
            pairs |= own[slot] == table.card and own[partner(slot)] != table.card
        return table.card - 1 + table.ranks * pairs, 1, 0
    if topic == GOING_OUT and table.question == PLACE and down == 1 and table.first_out == NOBODY:
        slot = 1
        while own[slot] != FACE_DOWN:
            slot += 1
        lead = _lead_on_going_out(table, mind, slot)
        if not np.isnan(lead):
            table.legal ^= 1 << slot
            case = min(max(int(np.floor(lead / band)) + BANDS_BEHIND, 0), LEAD_BANDS - 1)
            return case, slot, next_answer(hole)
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
            if topic == DISCARD and table.question == FLIP_INSTEAD:
                make_move(hole, np.int64(NO_SLOT))  # type: ignore[arg-type]
            if table.player == 0 or topic == GOING_OUT:
                case, first, second = _fork(hole, minds[0], topic, band)
                if case != _NO_FORK:
                    break
            make_move(hole, next_answer(hole))
        if case != _NO_FORK:
            player, holes[1] = table.player, holes[0]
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
        with self.lineup.seated(holes[0]["seats"]):
            # Only going out needs a mind, and that of `strong`, to measure the lead.
            going_out = self.topic == GOING_OUT
            minds = self.lineup.minds[0].copy() if going_out else np.zeros(1, STRONG_MIND)
            _play_forks(holes, minds, key, start, stop, self.topic, self.band, tally)
        return dict(zip(("forks", "sums", "squares", "stalled"), tally, strict=True))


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
