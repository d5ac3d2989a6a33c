"""The positions on which a card is judged: those of games in which everybody follows one."""

import numpy as np

from simfarkle.core.arrays import Floats, Ints, as_int
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.run.streams import draw
from simfarkle.farkle.model.game import House, house_of, is_opened, room_at
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    FREE,
    ROLL,
    WIN,
    Edges,
    action_within,
    too_large,
    turn_graph,
)
from simfarkle.farkle.model.scenes import Scenes, next_scenes
from simfarkle.farkle.policies.card_sheet import (
    Sheet,
    card_banks,
    card_keep,
    outlook_of,
    press_from,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.turn.sampling import roll_class

_GAMES, _MOST_ROUNDS = 1000, 60
_LATE_TURNS, _LATE_FAVOUR = 4, 3.0
"""Positions so many average turns from the end are few but varied, so more of them are taken."""


@kernel(_nrt=False)
def _play_turns(
    sheet: Sheet, house: House, edges: Edges, scenes: Scenes, streams: Ints, ends: Ints
) -> None:
    """`ends` gets the endings, the levels and the phases."""
    for game in range(len(streams)):
        scores, step = scenes.scores[game], house.step * house.unit
        outlook = outlook_of(sheet, house, scores, 0, scenes.place[game], scenes.last_turns[game])
        phase, room = 0 if is_opened(scores[0]) else edges.unopened, room_at(house, scores[0])
        level, depth, action = 0, 0, ROLL
        offer, pressed = scenes.offer_level[game], phase + scenes.offer_phase[game]
        if offer and offer * step >= press_from(sheet, outlook, edges.phases[pressed].dice):
            level, phase = offer, pressed
        while action == ROLL:
            bits, dice = draw(streams[game], depth), edges.phases[phase].dice
            rolled = as_int(roll_class(edges.phases[phase], edges.sampler, bits))
            most = edges.keep_start[rolled] + too_large(edges, rolled, room - level)
            stop = edges.keep_start[rolled + 1]
            if edges.class_wins[rolled] or most == stop:
                action = WIN if edges.class_wins[rolled] else FARKLE
                break
            keep = card_keep(sheet, house, edges, outlook, level, dice, most, stop)
            level, phase, depth = level + edges.keep_gain[keep], edges.keep_phase[keep], depth + 1
            action = action_within(edges.phases[phase], level, room)
            if action == FREE:
                banks = card_banks(sheet, house, outlook, level * step, edges.phases[phase].dice)
                action = BANK if banks else ROLL
        ends[0, game], ends[1, game], ends[2, game] = action, level, phase


def played_scenes(rules: Rules, players: int, sheet: Sheet) -> Scenes:
    """Every turn of some games. In a long game they start from level scores all along the way."""
    house, edges = house_of(rules, players), turn_graph(rules).edges
    random, seen = np.random.default_rng(0), list[Scenes]()
    scenes = Scenes(*np.zeros((2, _GAMES, players), np.int64), *np.zeros((4, _GAMES), np.int64))
    if house.points > _MOST_ROUNDS / 2 * solve_turn(rules).expected:
        banks = turn_graph(rules).bank_step // house.unit
        scenes.scores[:] = random.integers(-(-house.target // banks), size=(_GAMES, 1)) * banks
    while len(scenes.place) and len(seen) < _MOST_ROUNDS * players:
        seen.append(scenes)
        streams = random.integers(2**64, size=len(scenes.place), dtype=np.uint64)
        ends = np.zeros((3, len(streams)), np.int64)
        _play_turns(sheet, house, edges, scenes, streams, ends)
        scenes, over, _ = next_scenes(house, edges, scenes, *ends)
        scenes = scenes.take(~over)
    return Scenes(*map(np.concatenate, zip(*seen, strict=True)))


def sample_of(rules: Rules, played: Scenes, count: int) -> tuple[Scenes, Floats]:
    """Some of them, in order of the mover's score, and for how many turns of a player's game each
    stands."""
    house = house_of(rules, played.scores.shape[1])
    to_go = house.points - played.scores.max(axis=1) * house.unit
    favour = np.where(to_go < _LATE_TURNS * solve_turn(rules).expected, _LATE_FAVOUR, 1.0)
    order = np.lexsort((played.scores[:, 1:].max(axis=1), played.scores[:, 0]))
    along = np.cumsum(favour[order])
    taken = order[np.searchsorted(along, (np.arange(count) + 0.5) * along[-1] / count)]
    return played.take(taken), along[-1] / (count * favour[taken] * _GAMES * house.players)
