"""One turn of a game, under every rule and for every policy: the general loop.

A turn has a stream with a draw for each roll. A policy is asked through the addresses in its
`PLAYER` record, so this compiles once, whoever plays.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, Record, as_int
from simfarkle.core.jit.answers import REFUSED, Closure, IllegalMove, call_answer
from simfarkle.core.jit.lanes import high_word
from simfarkle.core.jit.parts import part
from simfarkle.core.run.jobs import Bits
from simfarkle.core.run.streams import below, draw
from simfarkle.farkle.model.decisions import ANY_KEEP, BANK_NOW, EITHER, KEEP_WHAT, PRESS_IT, YES
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    FREE,
    ROLL,
    WIN,
    Edges,
    Phase,
    TurnGraph,
    action_within,
    may_bank,
    too_large,
)
from simfarkle.farkle.model.state import (
    House,
    States,
    best_rival,
    is_last_turn,
    is_opened,
    needed_to_finish,
    room_at,
)

CHOICE_DRAWS = 1 << 23
"""A random policy's choices come from the far half of a turn's draws."""
ALIAS = np.dtype([("below", np.uint32), ("classes", np.uint32, 2)])

NO_KEEP = -1
FRESH = FREE, 0, 0
"""Stands for a turn that is not resumed."""
NO_LOG = np.zeros((0, 2), np.int64)

PLAYER = np.dtype(
    [
        ("code", np.intp, 3),  # by question: the addresses of a `Closure`
        ("parameters", np.intp, 3),
        ("finishes", np.uint8, 2),  # whether `winning_keep` and `finishing_action` overrule it
    ],
    align=True,
)


@functools.lru_cache(maxsize=16)
def alias_table(graph: TurnGraph) -> NDArray[np.void]:
    """A phase's classes are drawn equally often. Each stands if 32 further bits are `below` its
    own, and otherwise gives way to the other of its `classes`."""
    sizes = graph.phases["stop_class"] - graph.phases["first_class"]
    shares = (graph.edges.class_chance * sizes[graph.class_phase]).tolist()
    others = list(range(len(shares)))
    for own in map(graph.classes, range(len(graph.phases))):
        short = [rolled for rolled in own if shares[rolled] < 1]
        over = [rolled for rolled in own if shares[rolled] >= 1]
        while short and over:
            filled = short.pop()
            others[filled] = over[-1]
            shares[over[-1]] -= 1 - shares[filled]
            if shares[over[-1]] < 1:
                short.append(over.pop())
    table = np.empty(len(shares), ALIAS)
    table["below"] = np.clip(np.round(np.multiply(shares, 2**32)), 0, 2**32 - 1)
    table["classes"] = np.column_stack([np.arange(len(shares)), others])
    return table


@part
def roll_class(phase: Phase, aliases: NDArray[np.void], bits: Bits) -> int:
    first = np.uint64(phase["first_class"])
    count = np.uint64(phase["stop_class"]) - first
    drawn = aliases[first + high_word(bits, count)]
    # An index, since a conditional would become a branch that is often mispredicted.
    rolled: int = drawn["classes"][np.uint64(bits * count >> np.uint64(32) >= drawn["below"])]
    return rolled


def packed_phases(phases: NDArray[np.void]) -> NDArray[np.void]:
    """All that `roll_class` reads of them, packed close for the fastest loops."""
    fields = ["first_class", "stop_class"]
    return phases[fields].astype([(field, np.uint32) for field in fields])


def player_of(answer: Closure) -> np.void:
    """One who answers every question so. Keep the closure for as long as the player plays."""
    player: np.void = np.zeros(1, PLAYER)[0]
    player["code"], player["parameters"] = answer.code, answer.parameters.address
    return player


class Dice(NamedTuple):
    """A player's graph, with the means of drawing its rolls."""

    edges: Edges
    aliases: NDArray[np.void]


def dice_of(graph: TurnGraph) -> Dice:
    return Dice(graph.edges, alias_table(graph))


@part
def ask(player: Record, decision: Record, question: int, level: int, phase: int) -> int:
    decision.question, decision.level, decision.phase = question, level, phase
    answer: int = call_answer(player.code[question], decision, player.parameters[question])
    if answer == REFUSED:
        raise IllegalMove
    return answer


@part
def winning_keep(house: House, edges: Edges, needed: int, level: int, rolled: int) -> int:
    """The place of the first keep that can be banked to finish, if there is one."""
    for keep in range(edges.keep_start[rolled], edges.keep_start[rolled + 1]):
        after = level + edges.keep_gain[keep]
        if after * house.step < needed:
            break  # the rest score less
        phase = edges.phases[edges.keep_phase[keep]]
        if after == needed if house.exact else may_bank(phase, after):
            return int(keep - edges.keep_start[rolled])
    return NO_KEEP


@part
def finishing_action(house: House, needed: int, level: int, last_turns: int, behind: int) -> int:
    """Take an outright win; on a last turn, roll until strictly ahead. Otherwise `FREE`.

    In a last round, to be just ahead is no reason to stop while others are still to play.
    """
    if is_last_turn(house, last_turns):
        ahead = FREE if house.rounds and last_turns > 1 else BANK
        return ahead if level * house.step > behind else ROLL
    return BANK if level * house.step >= needed else FREE


@part
def _toss(stream: Bits, depth: int, question: int, options: int) -> int:
    return below(draw(stream, CHOICE_DRAWS + 3 * depth + question), options)


@part
def _says_yes(answer: int, stream: Bits, depth: int, question: int) -> bool:
    return (_toss(stream, depth, question, 2) if answer == EITHER else answer) == YES


@part
def _observe(house: House, states: States, game: int, decision: Record) -> None:
    for player in range(house.players):
        decision.scores[player] = states.scores[game, player]
        decision.streaks[player] = states.streaks[game, player]
    decision.place, decision.last_turns = states.place[game], states.last_turns[game]


@part
def play_turn(
    house: House,
    dice: Dice,
    player: Record,
    states: States,
    game: int,
    decision: Record,
    stream: Bits,
    resumed: tuple[int, int, int],
    log: Ints,
) -> tuple[int, int, int]:
    """The mover's turn, to its ending, level and phase.

    It goes on from the action, level and phase that are `resumed`, or else is `FRESH`.
    Each roll that fits in the `log` is noted as its class and its keep's place.
    """
    edges, score, last_turns = dice.edges, states.scores[game, 0], states.last_turns[game]
    needed = needed_to_finish(house, score, states.place[game], last_turns)
    room, depth = room_at(house, score), 0
    _observe(house, states, game, decision)
    action, level, phase = resumed
    if action == FREE:
        action, level, phase = ROLL, 0, 0 if is_opened(score) else edges.unopened
        offer, pressed = states.offer_level[game], phase + states.offer_phase[game]
        if offer and _says_yes(
            ask(player, decision, PRESS_IT, offer, pressed), stream, 0, PRESS_IT
        ):
            level, phase = offer, pressed

    while action == ROLL:
        rolled = as_int(roll_class(edges.phases[phase], dice.aliases, draw(stream, depth)))
        illegal = too_large(edges, rolled, room - level) if house.exact else 0
        options = edges.keep_start[rolled + 1] - edges.keep_start[rolled] - illegal
        place = NO_KEEP
        if options and not edges.class_wins[rolled]:
            if player.finishes[KEEP_WHAT]:
                place = winning_keep(house, edges, needed, level, rolled)
            if place == NO_KEEP and options > 1:
                decision.first_class, decision.stop_class = rolled, rolled + 1
                ask(player, decision, KEEP_WHAT, level, phase)
                place = as_int(decision.keeps[0])
            if place == ANY_KEEP:
                place = illegal + _toss(stream, depth, KEEP_WHAT, options)
            place = max(place, illegal)
        if depth < len(log):
            log[depth, 0], log[depth, 1] = rolled, place
        if place == NO_KEEP:
            return WIN if edges.class_wins[rolled] else FARKLE, level, phase

        keep = edges.keep_start[rolled] + place
        level, phase = level + edges.keep_gain[keep], edges.keep_phase[keep]
        action = action_within(edges.phases[phase], level, room)
        if action == FREE and player.finishes[BANK_NOW]:
            behind = best_rival(states, game) - score if last_turns else 0
            action = finishing_action(house, needed, level, last_turns, behind)
        if action == FREE:
            answer = ask(player, decision, BANK_NOW, level, phase)
            action = BANK if _says_yes(answer, stream, depth, BANK_NOW) else ROLL
        depth += 1
    return action, level, phase
