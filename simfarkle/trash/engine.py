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
from simfarkle.trash.hand import Hands, deal_hand, end_hand, new_hands, next_starter, play_turn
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
) -> tuple[int, int, int]:
    """Play on from `slots`. Returns the number of hands, the sum of their turns' squares, and in
    how many of the matches' last hands several layouts were filled."""
    hand = hands[0]
    table = hand.table
    played = squares = shared = 0
    for match in range(len(turns)):
        take_seats(hand.seats, roster, seats, match)
        starter, number, reached = starters[match], 0, 0
        for player in range(table.players):
            table.sizes[player] = slots[player, match]
        while not reached:
            deal_hand(hand, trial_stream(key, start + match), number, starter)
            while not hand.over:
                play_turn(hand)
            turns[match] += table.turns
            squares += table.turns**2
            reached, starter, number = end_hand(hand, goal), next_starter(hand), number + 1
        for player in range(table.players):
            slots[player, match] = table.sizes[player]
        winners[match] = 1 << table.winner if goal == _ONE_HAND else reached
        played += number
        shared += reached & (reached - 1) != 0
    return played, squares, shared


class TrashEngine:
    """Plays whole matches; or, given `sizes`, single hands that the first seat starts."""

    least_chunk = 1

    def __init__(
        self, rules: Rules, field: Sequence[Policy], players: int, sizes: Sequence[int] = ()
    ) -> None:
        self._rules, self._lineup, self._sizes = rules, Lineup(field, rules), sizes

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        rules = self._rules
        hands, roster = new_hands(rules), new_roster(len(self._lineup.minds))
        starters, goal = np.arange(start, stop) % rules.players, rules.goal
        slots = np.full((rules.players, stop - start), rules.cards)
        if self._sizes:
            slots.T[:], starters[:], goal = self._sizes, 0, _ONE_HAND
        turns, winners = np.zeros_like(starters), np.zeros_like(starters)
        with self._lineup.seated(roster):
            played, squares, shared = _play_matches(
                hands, roster, key, start, goal, seats, starters, turns, slots, winners
            )
        counts = {"hands": np.array([played]), "turn_squares": np.array([squares])}
        if rules.last_turn:
            counts["shared"] = np.array([shared])
        return Played(seats, starters, turns, slots, winners, counts)

    def tally(self, games: Played) -> Tally:
        return {**games.counts, "turns": games.lengths()[:1]}
