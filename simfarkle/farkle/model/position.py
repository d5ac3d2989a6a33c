"""A decision that a player faces, its legal moves, and whether it can arise."""

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import (
    BANK,
    FREE,
    NEVER,
    NO_OFFER,
    ROLL,
    WIN,
    Phase,
    TurnGraph,
    action_within,
    may_bank,
    may_roll,
    turn_graph,
)
from simfarkle.farkle.model.loadouts import Loadout, first_pool
from simfarkle.farkle.model.pools import FAIR, Hand, Pool
from simfarkle.farkle.model.state import Standing, house_of, room_at
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, keeps_of, wins_at_once
from simfarkle.farkle.wording import dice_count, faces_text


class Position(NamedTuple):
    rules: Rules
    total: int
    """Before the roll; or on offer."""
    dice: int
    roll: Faces | None
    """Sorted. None where the question is whether to press."""
    stage: int
    standing: Standing | None = None
    """Without it, the aim is points."""
    farkle_cost: float = 0.0
    """In points, beyond the turn total."""
    cap: int | None = None
    """The points still needed: the turn counts for no more."""
    loadouts: tuple[Loadout, ...] = ()
    """In turn order."""
    shown: Faces = ()
    """With those: the roll in the order of the mover's."""


class Move(NamedTuple):
    keep: Keep | None
    """None for a press, or at level 0 for a fresh start."""
    action: int
    level: int
    phase: int
    """In which the action is taken."""


def last_total(rules: Rules, unopened: bool = False) -> int:
    """The turn total past which nobody rolls, whatever their score: banked, it wins, or no keep may
    pass it. There is none where a final round lets a rival do better."""
    if rules.rounds or (rules.final_round and not rules.exact_target):
        return NEVER
    house = house_of(rules, 2)
    return rules.target - (house.floor * house.unit if unopened else 0)


def within_the_game(
    graph: TurnGraph, stage: int, bank_at: Iterable[int | None], last: int
) -> list[int | None]:
    """Thresholds by hand, with none past the first total from `last` on that may be banked."""
    phases = graph.phases[graph.by_dice(stage)]
    levels = -(-phases["bank_from"].clip(min=graph.levels(last)) // graph.period) * graph.period
    levels[phases["bank_below"] < NEVER] = NEVER
    latest = [last if graph.rules.exact_target else n * graph.step for n in levels.tolist()]
    totals = (min(own or NEVER, most) for own, most in zip(bank_at, latest, strict=True))
    return [total if total < NEVER else None for total in totals]


def room_of(position: Position) -> int:
    """The highest level that a keep may reach."""
    rules, standing = position.rules, position.standing
    if standing is None:
        exact_cap = rules.exact_target and position.cap
        return exact_cap // turn_graph(rules).step if exact_cap else NEVER
    house = house_of(rules, len(standing.scores))
    return int(room_at(house, standing.scores[0] // house.unit))


def farkle_chance(position: Position, move: Move) -> float:
    """Of the roll that follows this move. A keep that would pass an exact target is none."""
    edges = turn_graph(position.rules, pool=first_pool(position.loadouts)).edges
    spare, phase = room_of(position) - move.level, edges.phases[move.phase]
    chance = 0.0
    for rolled in range(phase["first_class"], phase["stop_class"]):
        gains = edges.keep_gain[edges.keep_start[rolled] : edges.keep_start[rolled + 1]]
        if not edges.class_wins[rolled] and not (gains <= spare).any():
            chance += float(edges.class_chance[rolled])
    return chance


def banks_enough(position: Position, move: Move) -> bool:
    """Whether it banks the points still needed."""
    total = move.level * turn_graph(position.rules).step
    return move.action == BANK and total >= (position.cap or NEVER)


def legal_moves(position: Position) -> list[Move]:
    rules, total, dice, roll, stage, standing, *_ = position
    if roll is None:
        graph = turn_graph(rules)
        return press_moves(graph, stage, total // graph.step, dice)
    pool, room = first_pool(position.loadouts), room_of(position)
    keeps = position.loadouts[0].keeps(rules, position.shown) if pool else None
    in_a_game = standing is not None and (len(standing.scores) > 1 or not rules.rounds)
    return moves_after(rules, total, roll, stage, room, in_a_game, pool, keeps)


def press_moves(graph: TurnGraph, stage: int, level: int, dice: int) -> list[Move]:
    """The press, and then the fresh start."""
    offered = Move(None, ROLL, level, graph.phase(dice, stage))
    return [offered, Move(None, ROLL, 0, graph.phase(graph.dice, stage))]


def moves_after(
    rules: Rules,
    total: int,
    roll: Faces,
    stage: int,
    room: int,
    in_a_game: bool,
    pool: Pool = FAIR,
    keeps: Iterable[Keep] | None = None,
) -> list[Move]:
    """More points first, and banking before rolling. Weighted dice need their `keeps` given."""
    graph, moves = turn_graph(rules, pool=pool), []
    if in_a_game and wins_at_once(rules, roll):
        return [Move(Keep(roll, 0, 0), WIN, total // graph.step, 0)]
    for keep in keeps_of(rules, roll) if keeps is None else keeps:
        level, phase = (total + keep.points) // graph.step, graph.phase_after(stage, keep)
        if level > room:
            continue
        forced = int(action_within(graph.phases[phase], level, room))
        actions = (BANK, ROLL) if forced == FREE else (forced,)
        moves += [Move(keep, action, level, phase) for action in actions]
    return moves


def move_in_words(graph: TurnGraph, move: Move, why_it_stops: str = "", which: str = "") -> str:
    if move.keep is None:
        return "press" if move.level else "start fresh"
    if move.action == ROLL:
        ending = f"roll {dice_count(int(graph.phases['dice'][move.phase]))}"
    else:
        ending = (
            f"bank {move.level * graph.step:,}"
            if move.action == BANK
            else f"end the turn{why_it_stops}"
        )
    return f"keep {faces_text(move.keep.dice)}{which} and {ending}"


def _can_arise(rules: Rules, level: int, pool: Pool = FAIR) -> Bools:
    """`[level, opened phase]`, to this level at least: whether a keep can lead there."""
    return _walk(turn_graph(rules, True, pool), 1 << level.bit_length())


@functools.lru_cache(maxsize=16)
def _walk(graph: TurnGraph, levels: int) -> Bools:
    steps = np.unique(graph.lands * len(graph.phases) + graph.class_phase[graph.keep_class])
    lands, rolled = np.divmod(steps, len(graph.phases))
    goes_on = _goes_on(graph.phases, np.arange(levels)[:, None])
    kept = np.zeros((levels + graph.longest, len(graph.phases)), bool)
    for level in range(levels):
        made = (kept[level] & goes_on[level])[rolled] if level else rolled == 0
        kept[level:].reshape(-1)[lands[made]] = True
    return kept[:levels]


def _goes_on(phases: Phase, level: Any) -> Any:
    """A press may roll hot dice that their owner could not."""
    return may_roll(phases, level) | may_bank(phases, level) & (phases["offer"] != NO_OFFER)


def _arises_and(holds: Callable[[Phase, int], Any], rules: Rules, total: int, dice: int) -> bool:
    graph = turn_graph(rules, opened=True)
    level, phases = total // graph.step, graph.phases
    return bool(
        (_can_arise(rules, level)[level] & holds(phases, level))[phases["dice"] == dice].any()
    )


def can_roll(rules: Rules, total: int, dice: int) -> bool:
    """Whether anyone ever rolls so many dice on this turn total."""
    return _arises_and(_goes_on, rules, total, dice) if total else dice == turn_graph(rules).dice


def can_roll_hand(rules: Rules, total: int, pool: Pool, hand: Hand) -> bool:
    """The same for weighted dice."""
    graph = turn_graph(rules, True, pool)
    level, number = total // graph.step, graph.hands.index(hand)
    if not total:
        return number == 0
    rolls = _can_arise(rules, level, pool)[level] & _goes_on(graph.phases, level)
    return bool(rolls[number :: len(graph.hands)].any())


def can_offer(rules: Rules, total: int, dice: int) -> bool:
    """Whether a bank of this total can leave so many dice."""
    return _arises_and(may_bank, rules, total, dice)


def least_totals(rules: Rules, pool: Pool = FAIR) -> list[float]:
    """By the hand to roll, from one die up: the least turn total at which it can be left."""
    graph = turn_graph(rules, True, pool)
    kept = _can_arise(rules, graph.dice * graph.longest, pool)
    kept = kept @ (graph.phases["twin"][:, None] % len(graph.hands) == graph.by_dice())
    return [int(left.argmax()) * graph.step if left.any() else math.inf for left in kept.T]
