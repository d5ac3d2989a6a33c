"""What a game's `Rules` say of themselves, from which a page makes its editor and its checks."""

from simfarkle.core.rules import GameRules, Reader
from simfarkle.publish.companion.packing import Data

_FIRST = {
    "farkle": ["target", "opening", "press", "final_round", "straight", "three_pairs"],
    "yahtzee": ["yahtzee_bonus", "joker", "upper_bonus"],
    "golf": ["holes", "columns", "jokers", "values", "going_out_penalty"],
    "trash": ["goal", "wilds", "last_turn"],
}
"""The keys that families differ on most."""


def schema_of(kind: type[GameRules]) -> Data:
    keys = [
        {
            "key": key,
            "about": field.description,
            "heading": kind._HEADINGS.get(key, ""),
            "form": next(
                (each.form for each in field.metadata if isinstance(each, Reader)), {"kind": "text"}
            ),
        }
        for key, field in kind.model_fields.items()
        if key not in ("name", "extends")
    ]
    return {
        "game": kind.GAME,
        "keys": keys,
        "first": _FIRST[kind.GAME],
        "tables": kind._TABLES,
        "signed": kind._SIGNED,
        "not_keys": kind._NOT_KEYS,
        "presets": {
            name: {"about": about, "rules": kind.load(name).to_dict() | {"extends": name}}
            for name, about in kind._preset_summaries().items()
        },
    }
