"""Numbers, names and lists, as people type them."""

import functools
import inspect
import numbers
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, ParamSpec, TypeVar

from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted, unknown

Count = int | float | str
"""A whole number, or text for one: `10000`, `1e6`, `"10,000"`, `"2.5M"`."""

P = ParamSpec("P")
R = TypeVar("R")

_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,_ '])[0-9]{3}(\1[0-9]{3})*(\.0+)?")
_PLAIN = re.compile(r"([+-]?(?:[0-9]+(?:_[0-9]+)*)(?:\.[0-9]+)?(?:e\+?[0-9]{1,2})?) ?([kmb]?)")
_DOT_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+")
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_TYPOGRAPHY = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_count(value: object, what: str, low: int, high: int) -> int:
    """A whole number from `low` to `high`. `what` names it in errors."""
    number = _decimal(value, what)
    if number is None or not number.is_finite() or number != number.to_integral_value():
        raise SimfarkleError(f"{what} must be a whole number, not {quoted(value)}.")
    if not low <= number <= high:
        raise SimfarkleError(f"{what} must be from {low:,} to {high:,}, not {quoted(value)}.")
    return int(number)


def _decimal(value: object, what: str) -> Decimal | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    if isinstance(value, numbers.Real):
        return Decimal(float(value))
    if not isinstance(value, str) or len(value) > 40:
        return None
    text = value.translate(_TYPOGRAPHY).strip().lower()
    if has_thousands_dot(text):
        raise SimfarkleError(
            f"{what}: {quoted(value)} could be a decimal or have a thousands dot. "
            "Write the whole number without the dot."
        )
    if grouped := _GROUPED.fullmatch(text):
        return Decimal(text.replace(grouped[1], ""))
    plain = _PLAIN.fullmatch(text)
    return Decimal(plain[1]) * _SCALES[plain[2]] if plain else None


def has_thousands_dot(text: str) -> bool:
    return bool(_DOT_GROUPED.fullmatch(text))


def items_of(value: Any, what: str) -> list[Any]:
    """The items of a list, array or Series, in order. Anything else is a single item."""
    if isinstance(value, set | frozenset) and len(value) > 1:
        raise SimfarkleError(f"{what}: the order matters, and a set has none. Give a list.")
    if hasattr(value, "columns") and hasattr(value, "shape"):
        raise SimfarkleError(f"{what}: give one column, not a whole DataFrame.")
    if getattr(value, "ndim", None) == 0:
        return [value.item()]
    many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return list(value) if many else [value]


def any_order(value: R) -> R | list[Any]:
    """Where order does not matter, a set will do. It is sorted, to be the same in every run."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=lambda item: (len(as_text(item)), as_text(item)))
    return value


def split_list(value: object, what: str) -> list[object]:
    """The items of a sequence, or of text in which commas part them."""
    if isinstance(value, str):
        text = value.strip()
        if text[:1] + text[-1:] in ("[]", "()"):
            text = text[1:-1]
        return [item.strip() for item in text.split(",")]
    return [value] if isinstance(value, dict) else items_of(value, what)


def parse_counts(value: object, what: str, low: int, high: int) -> tuple[int, ...]:
    """A list of whole numbers. Commas part the items, so none may hold a thousands comma."""
    items = split_list(value, what)
    if isinstance(value, str) and any(re.fullmatch(r"0[0-9]{2}", str(item)) for item in items[1:]):
        raise thousands_comma(what, value)
    return tuple(parse_count(item, what, low, high) for item in items)


def is_table(value: object) -> bool:
    """Whether it gives values by name, as `parse_table` reads them."""
    return isinstance(value, Mapping) or (isinstance(value, str) and bool({":", "="} & set(value)))


def parse_table(value: object, what: str, example: str) -> list[tuple[str, Any]]:
    """Names with their values, from a mapping, pairs, or text such as `K:0,2:2`."""
    if isinstance(value, Mapping):
        return [(as_text(name).strip(), each) for name, each in value.items()]
    if isinstance(value, tuple | list) and all(_is_pair(item) for item in value):
        return [(as_text(name).strip(), each) for name, each in value]
    if plain_name(value) in ("none", "{}"):
        return []
    text = value.strip().removeprefix("{").removesuffix("}") if isinstance(value, str) else ""
    if re.search(r"[0-9],[0-9]{3}\s*(,|$)", text):
        raise thousands_comma(what, text)
    pairs = [re.split("[:=]", item) for item in text.split(",")]
    if any(len(pair) != 2 for pair in pairs):
        raise SimfarkleError(
            f"{what} takes names with their values, as in {example}; not {quoted(value)}."
        )
    return [(name.strip(" '\""), each.strip(" '\"")) for name, each in pairs]


def _is_pair(item: object) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2


def thousands_comma(what: str, text: str) -> SimfarkleError:
    return SimfarkleError(
        f"{what}: commas part the items in {quoted(text)}, so a number cannot hold a "
        "thousands comma. Write 1000 or 1k, not 1,000."
    )


def plain_name(text: object) -> str:
    """A name in one spelling, whatever its case and however its words were joined."""
    return re.sub(r"[\s_-]+", "-", as_text(text).strip().lower())


def parse_choice(value: object, what: str, choices: Sequence[str]) -> str:
    """The choice that `value` names."""
    for choice in choices:
        if plain_name(choice) == plain_name(value):
            return choice
    raise unknown(what, value, choices)


def parse_switch(value: object, what: str) -> bool:
    if isinstance(value, bool):
        return value
    switch = {**_SWITCHES, "1": True, "0": False}.get(plain_name(value).removesuffix(".0"))
    if switch is None:
        raise SimfarkleError(f"{what} must be true or false, not {quoted(value)}.")
    return switch


def reads_switches(function: Callable[P, R]) -> Callable[P, R]:
    """Parse each keyword whose default is True or False. None is the keyword left out."""
    parameters = inspect.signature(function).parameters.values()
    switches = {each.name: each.default for each in parameters if isinstance(each.default, bool)}

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        for name, default in switches.items():
            given = keywords.get(name)
            keywords[name] = default if given is None else parse_switch(given, name)
        return function(*arguments, **keywords)

    return checked
