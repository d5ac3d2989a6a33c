"""What a lead is worth in a final round, from each rival's chance of catching it.

That is exact with one rival to come, but for ties of three. With more, it takes each of them to
play just to get ahead, where they would really aim higher. `last_turns` solves that exactly.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import Aftermath, House, end_turn, is_opened
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, Edges
from simfarkle.farkle.model.states import States, mover_of
from simfarkle.farkle.wins.value_function import FARKLED, STOPPED, TerminalValues


class Catching(NamedTuple):
    """A last player's chances, by the units that would tie. Larger deficits are as the largest."""

    fresh: Floats
    """`[opened, deficit]`"""
    pressing: Floats
    """`[the deficit left after the total on offer, offer]`"""


@part
def catch_chance(catching: Catching, score: int, leader: int) -> float:
    deficit = min(max(leader - score, 0), catching.fresh.shape[1] - 1)
    return float(catching.fresh[int(is_opened(score)), deficit])


@part
def value_finish(
    house: House,
    edges: Edges,
    catching: Catching,
    scores: Ints,
    after: Aftermath,
    level: int,
    out: Floats,
) -> None:
    """By phase: the mover's chance after a turn that ends the game or leaves only last turns."""
    ties, holds = 1, 1.0
    for player in range(1, len(scores)):
        ties += scores[player] == after.score
        if scores[player] > after.score:
            holds = 0.0
    if holds and not after.over:
        for player in range(2, after.last_turns + 1):
            holds *= 1 - catch_chance(catching, scores[player], after.score)
    fresh = 0.0 if after.over else catch_chance(catching, scores[1], after.score)
    left = min(max(after.score - scores[1] - level * house.step, 0), len(catching.pressing) - 1)
    for phase in range(len(out)):
        offer, caught = edges.phases[phase]["offer"], fresh
        if after.may_press and not after.over and offer != NO_OFFER:
            caught = max(fresh, catching.pressing[left, offer])
        out[phase] = holds * (1 - caught) / ties


@part
def value_last_turn(
    house: House,
    edges: Edges,
    catching: Catching,
    states: States,
    game: int,
    terminal: TerminalValues,
) -> None:
    mover, scores = mover_of(states, game), states.scores[game]
    for place, ending in ((FARKLED, FARKLE), (STOPPED, STOP)):
        after, out = end_turn(house, mover, ending, 0), terminal.scoreless[game, place : place + 1]
        value_finish(house, edges, catching, scores, after, 0, out)
    for level in range(terminal.tops[game] + 1):
        after = end_turn(house, mover, BANK, level)
        value_finish(house, edges, catching, scores, after, level, terminal.bank[game, level])


def rough_shares(catching: Catching, scores: Ints, last_turns: Ints) -> Floats:
    """`[game, player]` in a final round: good enough to say whom a lucky turn costs."""
    best = scores.max(axis=1, keepdims=True)
    deficits = np.minimum(best - scores, catching.fresh.shape[1] - 1)
    chances = catching.fresh[is_opened(scores).astype(int), deficits]
    chances *= np.arange(scores.shape[1]) < last_turns[:, None]
    shares = chances + (scores == best) * (1 - chances[:, 1:]).prod(axis=1, keepdims=True)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
