"""A *book* is all that a page needs to keep score under some rules.

Saved games store their book, so a key here may be added, but never changed or removed.
"""

import base64
import hashlib
import itertools
import json
import zlib
from typing import Any

import numpy as np

from simfarkle import farkle, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.core.records.reading import header_lines
from simfarkle.core.report.table import printable, rules_label
from simfarkle.core.rules import GameRules
from simfarkle.farkle.keys import FACES
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.position import bank_ways
from simfarkle.farkle.model.state import house_of
from simfarkle.farkle.referee import LONGEST_CHECKED
from simfarkle.farkle.scoring import keeps_of, wins_at_once
from simfarkle.yahtzee.boxes import box_label, face_of
from simfarkle.yahtzee.model.dice import dice_sets, points_table
from simfarkle.yahtzee.model.tables import game_tables

MOST = 2**16 - 1

Data = dict[str, Any]
_PHASE_FIELDS = (
    "dice",
    "stage",
    "twin",
    "bank_from",
    "bank_every",
    "bank_below",
    "roll_from",
    "offer",
)


def packed(values: Any) -> str:
    """Whole numbers up to `MOST`: their differences, low bytes before high ones, compressed."""
    steps = np.diff(np.ravel(values).astype("<u2"), prepend=np.uint16(0)).astype("<u2")
    return base64.b64encode(zlib.compress(steps.view(np.uint8).reshape(-1, 2).T.tobytes())).decode()


def packed_chances(chances: Any) -> str:
    """As angles, which tell apart the chances nearest to 0 and to 1."""
    return packed(np.rint(MOST * np.arcsin(np.sqrt(np.clip(chances, 0, 1))) / (np.pi / 2)))


def listed_values(values: Any) -> Any:
    """Small arrays go as they are, to seven digits."""
    return np.char.mod("%.7g", values).astype(float).tolist()


def _book(rules: GameRules, **keys: Any) -> Data:
    """Its `id` is the same wherever play is: under any name, and once later releases add keys."""
    usual = type(rules)().to_dict()
    changed = {key: value for key, value in rules.to_dict().items() if value != usual[key]}
    played = json.dumps(changed | {"name": "", "extends": ""}, sort_keys=True)
    return {
        "id": hashlib.sha256(played.encode()).hexdigest()[:16],
        "label": printable(rules_label(rules)),
        "words": [[row.rule, row.text] for row in rules.describe().rows],
        "header": header_lines(rules),
        **keys,
    }


def _text(faces: tuple[int, ...]) -> str:
    return "".join(map(str, faces))


def farkle_book(rules: farkle.Rules) -> Data:
    graph, house = turn_graph(rules), house_of(rules, 2)
    stages, counts = range(len(graph.phases) // graph.edges.stage_phases), range(1, rules.dice + 1)
    rolls = [roll for n in counts for roll in itertools.combinations_with_replacement(FACES, n)]
    ways = (bank_ways(rules, LONGEST_CHECKED) @ (1 << np.arange(rules.dice))).tolist()
    return _book(
        rules,
        house=house._asdict(),
        step=graph.step,
        tries=rules.last_die_tries,
        opening=rules.opening,
        most_points=limits.POINTS,
        phases=[{key: int(phase[key]) for key in _PHASE_FIELDS} for phase in graph.phases],
        unopened=graph.edges.unopened,
        keeps={
            _text(roll): [
                [
                    _text(keep.dice),
                    keep.points // graph.step,
                    *(graph.phase_after(s, keep) for s in stages),
                ]
                for keep in keeps_of(rules, roll)
            ]
            for roll in rolls
        },
        winning_rolls=[_text(roll) for roll in rolls if wins_at_once(rules, roll)],
        bank_ways=bytes(ways).hex(),
    )


def yahtzee_book(rules: yahtzee.Rules) -> Data:
    game, points = game_tables(rules), points_table(rules)
    has_box, rolls = "yahtzee" in rules.boxes, [*map(_text, dice_sets(rules.dice).rolls)]
    plain, served = points[0, : len(rolls)], points[0, -len(rolls) :]
    return _book(
        rules,
        dice=rules.dice,
        rolls=rules.rolls,
        boxes=[{"name": box, "label": box_label(box), "face": face_of(box)} for box in rules.boxes],
        points=dict(zip(rolls, plain.tolist(), strict=True)),
        joker_points={
            roll: points[1, n].tolist() for n, roll in enumerate(rolls) if len({*roll}) == 1
        },
        first_roll=(served - plain).max(axis=0).tolist(),
        joker=rules.joker if has_box else "none",
        threshold=game.threshold,
        upper_bonus=game.upper_bonus,
        yahtzee_bonus=rules.yahtzee_bonus * has_box,
    )
