"""A decision that a player faces, and its legal moves."""

from collections.abc import Iterable
from typing import NamedTuple

from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.game import house_of, room_at
from simfarkle.farkle.model.graph import (
    BANK,
    FREE,
    NEVER,
    ROLL,
    WIN,
    TurnGraph,
    action_within,
    turn_graph,
)
from simfarkle.farkle.model.loadouts import Loadout, first_pool
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.standing import Standing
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
    if rules.final_round and not rules.exact_target:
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
    return moves_after(rules, total, roll, stage, room, standing is not None, pool, keeps)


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
