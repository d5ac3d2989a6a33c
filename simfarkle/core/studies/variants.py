"""From a key and its values, as people type them, to the games that a sweep sets side by side."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from simfarkle.core.games.contests import Game
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted
from simfarkle.core.inputs.parsing import (
    Count,
    any_order,
    parse_count,
    split_list,
    thousands_comma,
)
from simfarkle.core.policies.base import fill_seats
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.table import Rules, as_typed, changed_keys, rules_label
from simfarkle.core.rules import parse_key

MOST_VALUES = 200

PLAYERS, RULES = "players", "rules"


def _is_number(value: object) -> bool:
    return isinstance(value, int)


def parse_values(values: object, allows: Callable[[object], bool] = _is_number) -> list[Any]:
    """From a list, or from text such as "0,300,500" or "0:1000:250".

    "1,500" is refused if it could be one value, which is to say one that the key `allows`.
    """
    if isinstance(values, str):
        _refuse_thousands(values, allows)
    parsed: list[Any] = []
    for item in values.split(",") if isinstance(values, str) else _few(any_order(values)):
        is_range = isinstance(item, str) and ":" in item and not allows(item)
        parsed += _parse_range(str(item)) if is_range else [_plain(item)]
        if len(parsed) > MOST_VALUES:
            raise SimfarkleError(f"A sweep takes at most {MOST_VALUES} values. Use a larger step.")
    if not parsed or "" in parsed:
        raise SimfarkleError("Give the values to sweep, as in 0,300,500 or 0:1000:250.")
    return parsed


def _refuse_thousands(text: str, allows: Callable[[int], bool]) -> None:
    if re.search(r"[0-9],0[0-9]{2}\b", text):
        raise thousands_comma("values", text)
    for thousands, rest in re.findall(r"(?<![0-9.])([1-9][0-9]?),([0-9]{3})\b", text):
        # 25, 50 and 75 are scores in their own right, as in 50,100.
        if int(thousands) % 25 and allows(int(thousands + rest)):
            raise SimfarkleError(
                f"{thousands},{rest} could be one value or two. Write {thousands}{rest} with no "
                "comma, or part the values with spaces."
            )


def _few(values: object) -> Iterable[object]:
    return values[: MOST_VALUES + 1] if isinstance(values, range) else split_list(values, "values")


def _parse_range(text: str) -> Sequence[int | str]:
    ends = text.split(":")
    if len(ends) != 3:
        raise SimfarkleError(f"A range is FROM:TO:STEP, as in 0:1000:250; not {quoted(text)}.")
    first = parse_count(ends[0], "A range's start", -limits.TARGET, limits.TARGET)
    last = parse_count(ends[1], "A range's end", first, limits.TARGET)
    step = parse_count(ends[2], "A range's step", 1, limits.TARGET)
    numbers = range(first, last + 1, step)[: MOST_VALUES + 1]
    return [f"+{number}" for number in numbers] if text.lstrip().startswith("+") else numbers


def _plain(value: Any) -> Any:
    """Text for a whole number as that number, and NumPy's values as Python's."""
    if not isinstance(value, str):
        return value.tolist() if hasattr(value, "tolist") else value
    if value.lstrip().startswith("+"):  # to the rules, it means more than its number
        return value.strip()
    try:
        return parse_count(value, "value", -limits.TARGET, limits.TARGET)
    except SimfarkleError:
        return value.strip()


def parse_rule_sets(values: object) -> list[Any]:
    """Presets, files or rules. Neither a colon nor a number means anything in a file's name."""
    if isinstance(values, BaseModel) or (isinstance(values, str) and os.path.isfile(values)):
        return [values]
    sets = split_list(any_order(values), "rules")
    if not 0 < len(sets) <= MOST_VALUES or "" in sets:
        raise SimfarkleError(f"Give 1 to {MOST_VALUES} presets or rule files to sweep.")
    return sets


class Variant(NamedTuple):
    value: Any
    rules: Rules
    habits: Sequence[Any]
    """The policy in each seat but the strong player's."""

    @property
    def players(self) -> int:
        return len(self.habits) + 1


def parse_swept(rules: Rules, text: object) -> str:
    """A key; or an entry in its table, as in `extra.AABB`."""
    name, dot, entry = as_text(text).partition(".")
    key = parse_key(name, type(rules), (PLAYERS, RULES))
    if key not in (*rules.to_dict(), PLAYERS, RULES) or key == "name":
        raise SimfarkleError(f"{key} is no rule of play. To compare presets, sweep rules.")
    if dot and key not in rules._TABLES:
        raise SimfarkleError(f"{key} takes one value, so it has no {quoted(entry)}.")
    return f"{key}.{rules._entry(entry)[0]}" if dot else key


def _value_of(rules: Rules, swept: str) -> Any:
    key, dot, entry = swept.partition(".")
    return rules._entry(entry)[1] if dot else rules.to_dict()[key]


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
        return [seated(_value_of(each, key), each, players) for each in sets]
    if players is not None:
        raise SimfarkleError("The values give the number of players. Leave out --players.")
    counts = [parse_count(n, PLAYERS, 2, game.most_players) for n in parse_values(values)]
    named = hasattr(rules, PLAYERS)
    return [seated(n, rules.load(rules, players=n) if named else rules, n) for n in counts]


def _is_allowed(rules: Rules, key: str, value: object) -> bool:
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
        if "." in key and any(each.startswith(key.partition(".")[0]) for each in changes):
            changes.append(f"but for {key}")
        said = changes and rules.name == rules.extends
        return f"{rules.name} with {', '.join(changes)}" if said else str(rules.name)
    names = listed(each.value for each in variants) if len(variants) < 5 else "as listed"
    shared = ", ".join(f"{key}={as_typed(value)}" for key, value in _set_for_all(rules).items())
    return f"{names}, each with {shared}" if shared else names
