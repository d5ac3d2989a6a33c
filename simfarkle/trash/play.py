"""Hands and matches by the million."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.tournaments import no_outcomes
from simfarkle.core.run.jobs import Job, Tally
from simfarkle.core.run.played import Played
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import trial_stream
from simfarkle.trash.model.hand import NOBODY, Hands, deal_hand, new_hands, next_starter, play_turn
from simfarkle.trash.policies import Policy
from simfarkle.trash.rules import MOST_SLOTS, Rules

_ONE_HAND = MOST_SLOTS  # a goal that the first win reaches


@kernel
def _play_matches(
    hands: Hands,
    key: Bits,
    start: int,
    stop: int,
    sizes: tuple[int, int],
    goal: int,
    outcomes: Ints,
    each: Played,
) -> tuple[int, int, int]:
    """`each` is filled in too, unless it is empty."""
    hand = hands[0]
    table = hand.table
    played = turns = squares = 0
    for match in range(start, stop):
        first = starter = 0 if goal == _ONE_HAND else match % 2
        table.sizes[0], table.sizes[1] = sizes
        before = turns
        for number in range(2 * MOST_SLOTS):
            deal_hand(hand, trial_stream(key, match), number, starter)
            while hand.winner == NOBODY:
                play_turn(hand)
            played, turns, squares = played + 1, turns + table.turns, squares + table.turns**2
            table.sizes[hand.winner] -= 1
            if table.sizes[hand.winner] <= goal:
                break
            starter = next_starter(hand, starter)
        outcomes[first, 1 << hand.winner] += 1
        if len(each.turns):
            place = match - start
            each.starters[place], each.turns[place] = first, turns - before
            each.scores[0, place], each.scores[1, place] = table.sizes[0], table.sizes[1]
            each.winners[place] = 1 << hand.winner
    return played, turns, squares


@dataclass(frozen=True, eq=False)
class MatchPlayer:
    """Plays whole matches with the starter rotating, or, given `sizes`, single hands."""

    rules: Rules
    lineup: Lineup
    sizes: tuple[int, int] | None = None

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        return self._play(key, start, stop, Played.blank(2, 0))

    def each_game(self, key: Bits, start: int, stop: int) -> Played:
        self._play(key, start, stop, each := Played.blank(2, stop - start))
        return each

    def _play(self, key: Bits, start: int, stop: int, each: Played) -> Tally:
        hands, outcomes = new_hands(self.rules), no_outcomes(2)
        sizes = self.sizes or (self.rules.cards, self.rules.cards)
        goal = _ONE_HAND if self.sizes else self.rules.goal
        with self.lineup.seated(hands[0]["seats"]):
            counts = _play_matches(hands, key, start, stop, sizes, goal, outcomes, each)
        names = ("hands", "turns", "turn_squares")
        return {"outcomes": outcomes} | dict(zip(names, np.array(counts)[:, None], strict=True))


def matches_job(rules: Rules, field: Sequence[Policy], games: int) -> Job:
    arguments = job_arguments("tournament", rules, field)
    return Job(MatchPlayer(rules, Lineup(field, rules)), games, "games", arguments)
