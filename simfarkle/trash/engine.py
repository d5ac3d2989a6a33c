"""Hands and matches by the million."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.seating import Played, new_roster, take_seats
from simfarkle.core.run.streams import trial_stream
from simfarkle.trash.hand import NOBODY, Hands, deal_hand, new_hands, next_starter, play_turn
from simfarkle.trash.policies import Policy
from simfarkle.trash.rules import MOST_SLOTS, Rules

_ONE_HAND = MOST_SLOTS  # a goal that the first win reaches


@kernel
def _play_matches(
    hands: Hands,
    roster: NDArray[np.void],
    key: Bits,
    start: int,
    goal: int,
    seats: Ints,
    starters: Ints,
    turns: Ints,
    slots: Ints,
    winners: Ints,
) -> tuple[int, int]:
    """Play on from `slots`. Returns the number of hands, and the sum of their turns' squares."""
    hand = hands[0]
    table = hand.table
    played = squares = 0
    for match in range(len(turns)):
        take_seats(hand.seats, roster, seats, match)
        starter = starters[match]
        table.sizes[0], table.sizes[1] = slots[0, match], slots[1, match]
        for number in range(2 * MOST_SLOTS):
            deal_hand(hand, trial_stream(key, start + match), number, starter)
            while hand.winner == NOBODY:
                play_turn(hand)
            played += 1
            turns[match] += table.turns
            squares += table.turns**2
            table.sizes[hand.winner] -= 1
            if table.sizes[hand.winner] <= goal:
                break
            starter = next_starter(hand, starter)
        slots[0, match], slots[1, match] = table.sizes[0], table.sizes[1]
        winners[match] = 1 << hand.winner
    return played, squares


class TrashEngine:
    """Plays whole matches; or, given `sizes`, single hands that the first seat starts."""

    least_chunk = 1

    def __init__(
        self,
        rules: Rules,
        field: Sequence[Policy],
        players: int,
        sizes: tuple[int, int] | None = None,
    ) -> None:
        self._rules, self._lineup, self._sizes = rules, Lineup(field, rules), sizes

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        hands, roster = new_hands(self._rules), new_roster(len(self._lineup.minds))
        starters, goal = np.arange(start, stop) % 2, self._rules.goal
        slots = np.full((2, stop - start), self._rules.cards)
        if self._sizes:
            slots.T[:], starters[:], goal = self._sizes, 0, _ONE_HAND
        turns, winners = np.zeros_like(starters), np.zeros_like(starters)
        with self._lineup.seated(roster):
            played, squares = _play_matches(
                hands, roster, key, start, goal, seats, starters, turns, slots, winners
            )
        counts = {"hands": np.array([played]), "turn_squares": np.array([squares])}
        return Played(seats, starters, turns, slots, winners, counts)

    def tally(self, games: Played) -> Tally:
        return {**games.counts, "turns": games.lengths()[:1]}
