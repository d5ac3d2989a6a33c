"""The values of a sweep, as people type them."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pydantic import BaseModel

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import any_order, parse_count, split_list, thousands_comma

MOST_VALUES = 200


def parse_values(values: object, allows: Callable[[int], bool] = lambda value: True) -> list[Any]:
    """From a list, or from text such as "0,300,500" or "0:1000:250".

    "1,500" is refused if it could be one value, which is to say one that the key `allows`.
    """
    if isinstance(values, str):
        _refuse_thousands(values, allows)
    parsed: list[Any] = []
    for item in values.split(",") if isinstance(values, str) else _few(any_order(values)):
        parsed += _parse_range(item) if isinstance(item, str) and ":" in item else [_plain(item)]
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
