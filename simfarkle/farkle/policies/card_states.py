"""The positions on which a card is judged: those of games in which everybody follows one."""

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints, Record
from simfarkle.core.compiled.answers import Closure
from simfarkle.core.compiled.jit import kernel
from simfarkle.farkle.model.decisions import DECISION, new_decision
from simfarkle.farkle.model.game import House, house_of
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.states import States, joined_states, new_states, pass_the_dice
from simfarkle.farkle.policies.card_sheet import Sheet, card_answer
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.playing import FRESH, NO_LOG, Dice, dice_of, play_turn, player_of
from simfarkle.farkle.turn.points import solve_turn

_GAMES, _MOST_ROUNDS = 1000, 60
_LATE_TURNS, _LATE_FAVOUR = 4, 3.0
"""Positions so many average turns from the end are few but varied, so more of them are taken."""


@kernel(_nrt=False)
def _play_turns(
    house: House,
    dice: Dice,
    player: Record,
    states: States,
    decision: Record,
    streams: Ints,
    log: Ints,
    over: Bools,
) -> None:
    for game in range(len(streams)):
        ending, level, phase = play_turn(
            house, dice, player, states, game, decision, streams[game], FRESH, log
        )
        over[game] = pass_the_dice(house, dice.edges, states, game, ending, level, phase) > 0


def played_states(rules: Rules, players: int, sheet: Sheet) -> States:
    """Every turn of some games. In a long game they start from level scores all along the way."""
    house, dice = house_of(rules, players), dice_of(turn_graph(rules))
    answer = Closure(card_answer, DECISION, (sheet, house, dice.edges))
    random, seen = np.random.default_rng(0), list[States]()
    states = new_states(players, _GAMES)
    if house.points > _MOST_ROUNDS / 2 * solve_turn(rules).expected:
        banks = turn_graph(rules).bank_step // house.unit
        states.scores[:] = random.integers(-(-house.target // banks), size=(_GAMES, 1)) * banks
    while len(states.place) and len(seen) < _MOST_ROUNDS * players:
        seen.append(states.copy())
        streams = random.integers(2**64, size=len(states.place), dtype=np.uint64)
        over = np.zeros(len(streams), bool)
        _play_turns(house, dice, player_of(answer), states, new_decision(), streams, NO_LOG, over)
        states = states.take(~over)
    return joined_states(seen)


def sample_of(rules: Rules, played: States, count: int) -> tuple[States, Floats]:
    """Some of them, in order of the mover's score, and for how many turns of a player's game each
    stands."""
    house = house_of(rules, played.scores.shape[1])
    to_go = house.points - played.scores.max(axis=1) * house.unit
    favour = np.where(to_go < _LATE_TURNS * solve_turn(rules).expected, _LATE_FAVOUR, 1.0)
    order = np.lexsort((played.scores[:, 1:].max(axis=1), played.scores[:, 0]))
    along = np.cumsum(favour[order])
    taken = order[np.searchsorted(along, (np.arange(count) + 0.5) * along[-1] / count)]
    return played.take(taken), along[-1] / (count * favour[taken] * _GAMES * house.players)
