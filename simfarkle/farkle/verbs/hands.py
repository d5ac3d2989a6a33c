"""How results speak of weighted dice: whose they are, and a row for each hand that can be left."""

import functools
from collections.abc import Sequence
from typing import TypeVar

from simfarkle.core.policies.base import GamePolicy, policy_name
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row, rules_label
from simfarkle.farkle.model.graph import TurnGraph
from simfarkle.farkle.model.loadouts import Loadout, pools_of

R = TypeVar("R", bound=Result)
_rules_label = functools.lru_cache(maxsize=16)(rules_label)  # it reads the preset's file


def with_loadouts(result: R, loadouts: Sequence[Loadout]) -> R:
    """Its tables and charts name them beside the rules, unless every die is fair."""
    if pools_of(loadouts):
        texts = [*map(str, loadouts)]
        said = (
            f"Loadouts: {' against '.join(texts)}" if len({*texts}) > 1 else f"Loadout: {texts[0]}"
        )
        result._rules_named = f"{_rules_label(result.rules)}. {said}"
        result._headline |= {"loadouts": texts} if len(texts) > 1 else {"loadout": texts[0]}
    return result


def with_dice(
    names: Sequence[str], field: Sequence[GamePolicy], loadouts: Sequence[Loadout]
) -> list[str]:
    """The players' names. Where their dice differ, a policy in two seats is known by those."""
    if len({*pools_of(loadouts)}) < 2:
        return list(names)
    bare = [*map(policy_name, field)]
    full = [f"{name} with {loadout}" for name, loadout in zip(bare, loadouts, strict=True)]
    return [
        own if bare.count(name) > 1 and full.count(own) == 1 else numbered
        for numbered, name, own in zip(names, bare, full, strict=True)
    ]


def hand_rows(graph: TurnGraph, loadouts: Sequence[Loadout]) -> list[Row]:
    """The start of a row for each of the first player's hands, in the order of `by_dice`."""
    hands = [graph.hand(phase) for phase in graph.by_dice()]
    if not graph.pool:
        return [Row(dice=sum(hand)) for hand in hands]
    return [Row(dice=sum(hand), hand=loadouts[0].hand_text(hand)) for hand in hands]


def hand_of(row: Row) -> tuple[int, str | None]:
    return row.dice, row.get("hand")


def hand_columns(graph: TurnGraph, heading: str) -> list[Column]:
    return [Column("dice", heading), *[Column("hand", "Which")] * bool(graph.pool)]
