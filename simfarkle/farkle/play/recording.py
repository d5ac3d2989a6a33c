"""The record of one game of a tournament. The tournament's own kernel plays it."""

import random
from collections.abc import Sequence

from simfarkle.core.run.seeds import seed_key
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.graph import TurnGraph, throws
from simfarkle.farkle.model.loadouts import Loadout, pools_of
from simfarkle.farkle.model.record import Offer, PlayedTurn, Record, Roll
from simfarkle.farkle.play.arena import Arena, new_batch
from simfarkle.farkle.play.state import OVER, Game, new_games
from simfarkle.farkle.play.table_graph import table_graph
from simfarkle.farkle.play.weighted_rolls import Thrower
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import keeps_of

_LONGEST_TURN = 4096


def record_game(
    rules: Rules,
    field: Sequence[Policy],
    seed: int,
    trial: int,
    loadouts: Sequence[Loadout] = (),
) -> Record:
    pools = pools_of(loadouts)
    arena, starts = Arena(rules, field, len(field), pools=pools), new_games([range(len(field))])
    batch = new_batch(starts, seed_key(seed), trial, trial + 1, True, _LONGEST_TURN)
    (graph, own), unit = table_graph(rules, pools), house_of(rules, len(field)).unit
    source = random.Random(f"{seed} {trial}")
    throwers = [Thrower(rules, loadout, source) for loadout in loadouts if pools]
    before, turns = starts[0], list[PlayedTurn]()
    before["mover"] = trial % len(field)
    while not turns or before["status"] != OVER:
        batch.log[:] = -1
        while batch.lanes[0]["turns"] == before["turns"]:
            arena.advance(batch, 1)
        after = batch.lanes[0].copy()
        rolls, seat = list[Roll](), int(before["mover"])
        for phase, number, answer in batch.log[batch.log[:, 0] >= 0].tolist():
            if pools:
                column = graph.phases["twin"][phase] - own[pools[seat]].first_column
                rolls.append(
                    throwers[seat].roll(column, number, answer, rolls[-1] if rolls else None)
                )
            else:
                rolls.append(_fair_roll(graph, phase, number, answer))
        turns.append(_turn(graph, unit, before, after, rolls))
        before = after
    scores = [unit * score for score in before["scores"][: len(field)].tolist()]
    return Record(turns, scores, [n for n in range(len(field)) if int(batch.winners[0]) >> n & 1])


def _fair_roll(graph: TurnGraph, phase: int, number: int, answer: int) -> Roll:
    *misses, faces = throws(graph.rules, graph.phases[phase], number)
    keep = keeps_of(graph.rules, tuple(sorted(faces)))[answer - 1] if answer else None
    return Roll(faces, keep, tuple(face for (face,) in misses))


def _turn(graph: TurnGraph, unit: int, before: Game, after: Game, rolls: list[Roll]) -> PlayedTurn:
    seat, offer = int(before["mover"]), None
    if level := int(before["offer_level"]):
        offer = Offer(level * graph.step, int(graph.phases["dice"][before["offer_column"]]))
    return PlayedTurn(
        seat=seat,
        offer=offer,
        pressed=int(after["level"]) * graph.step
        > sum(keep.points for _, keep, *_ in rolls if keep),
        rolls=tuple(rolls),
        ending=int(after["action"]),
        score_before=unit * int(before["scores"][seat]),
        score=unit * int(after["scores"][seat]),
        begins_final_round=bool(after["last_turns"] and not before["last_turns"]),
    )
