"""From a key and its values to the games that a sweep sets side by side, all checked at once."""

import functools
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from simfarkle.core.games.contests import Game
from simfarkle.core.inputs.errors import SimfarkleError, unknown
from simfarkle.core.inputs.parsing import Count, parse_count, plain_name
from simfarkle.core.policies.opponents import fill_seats
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.table import Rules, as_typed, changed_keys, rules_label
from simfarkle.core.sweeps.values import parse_rule_sets, parse_values

PLAYERS, RULES = "players", "rules"


class Variant(NamedTuple):
    value: Any
    rules: Rules
    habits: Sequence[Any]
    """The policy in each seat but the strong player's."""

    @property
    def players(self) -> int:
        return len(self.habits) + 1


def parse_key(rules: Rules, text: object) -> str:
    keys = [*dict.fromkeys([*rules.to_dict(), PLAYERS, RULES])]
    keys.remove("name")
    if (key := plain_name(text).replace("-", "_")) not in keys:
        raise unknown("rule key", text, keys)
    return key


def variants_of(
    game: Game,
    rules: Rules,
    key: str,
    values: object,
    habits: Sequence[Any],
    players: Count | None,
) -> list[Variant]:
    def seated(value: object, rules: Rules, count: Count | None) -> Variant:
        if count is None and len(habits) == 1:
            count = getattr(rules, PLAYERS, None)
        seats = fill_seats(habits, count, game.most_players)
        return Variant(value, game.for_players(rules, len(seats) + 1), seats)

    if key == RULES:
        return [seated(name, each, players) for name, each in _rule_sets(rules, values)]
    if key != PLAYERS:
        if need := rules._idle_keys().get(key):
            raise SimfarkleError(f"{key} has no effect under these rules: it needs {need}.")
        tried = parse_values(values, functools.partial(_is_allowed, rules, key))
        sets = [rules.load(rules, **{key: value}) for value in tried]
        return [seated(each.to_dict()[key], each, players) for each in sets]
    if players is not None:
        raise SimfarkleError("The values give the number of players. Leave out --players.")
    if game.most_players == 2:
        raise SimfarkleError(f"{rules.GAME.capitalize()} is for 2 players only. Sweep another key.")
    counts = [parse_count(n, PLAYERS, 2, game.most_players) for n in parse_values(values)]
    named = hasattr(rules, PLAYERS)
    return [seated(n, rules.load(rules, players=n) if named else rules, n) for n in counts]


def _is_allowed(rules: Rules, key: str, value: int) -> bool:
    try:
        rules.load(rules, **{key: value})
    except SimfarkleError:
        return False
    return True


def _rule_sets(rules: Rules, values: object) -> list[tuple[str, Rules]]:
    """Each with the keys that were set for all, and with a name that no other has."""
    shared, sources = _set_for_all(rules), parse_rule_sets(values)
    names = [rules_label(rules.load(source)) for source in sources]
    names = [
        name if names.count(name) == 1 else _told_apart(name, source, number)
        for number, (name, source) in enumerate(zip(names, sources, strict=True), 1)
    ]
    sets = [rules._load_stored(source, shared) for source in sources]
    for key in shared:
        if all(key in each._faults() for each in sets):
            raise SimfarkleError(sets[0]._faults()[key])
    return list(zip(names, sets, strict=True))


def _told_apart(name: str, source: object, number: int) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"{name} ({number})"


def _set_for_all(rules: Rules) -> dict[str, Any]:
    if (rules.name, rules.extends) != (rules.PRESETS[0],) * 2:
        raise SimfarkleError(
            f"The values give the rules, so list {rules.name} among them and leave out --rules. "
            "--set changes a key in all of them."
        )
    given = rules.model_fields_set - {"name", "extends"}
    return {key: value for key, value in rules.to_dict().items() if key in given}


def rules_named(rules: Rules, key: str, variants: Sequence[Variant]) -> str:
    """What the variants have in common, which is never the swept key."""
    if key != RULES:
        changes = [each for each in changed_keys(rules) if not each.startswith(f"{key}=")]
        said = changes and rules.name == rules.extends
        return f"{rules.name} with {', '.join(changes)}" if said else str(rules.name)
    names = listed(each.value for each in variants) if len(variants) < 5 else "as listed"
    shared = ", ".join(f"{key}={as_typed(value)}" for key, value in _set_for_all(rules).items())
    return f"{names}, each with {shared}" if shared else names
