"""A threshold for each number of dice: as text such as `350/250/never`, or in a CSV."""

import re
from collections.abc import Iterable

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike, read_csv
from simfarkle.core.inputs.parsing import Count, parse_count, plain_name, split_list
from simfarkle.farkle.keys import FEWEST_DICE, MOST_DICE

Thresholds = tuple[int | None, ...]
"""By the number of dice, from one. None is never."""
ThresholdsLike = str | Iterable[Count | None]

_NEVER = ("never", "", "-", "–", "—", "none", "null", "nan", "n/a", "na", "<na>", "inf")
_COLUMNS = {"dice": (), "bank_at": (), "press_from": ("press", "press_at")}
_COMMA_DECIMAL = re.compile(r"([0-9]+),0{1,2}")


def _threshold(value: object, what: str) -> int | None:
    if plain_name(value) in _NEVER:
        return None
    if isinstance(value, str) and (whole := _COMMA_DECIMAL.fullmatch(value)):
        value = whole[1]
    return parse_count(value, what, 0, limits.TARGET)


def parse_thresholds(value: object, what: str, fewest: int) -> Thresholds:
    """Whether there is one for each number of dice is known only once they meet some rules."""
    items = value.split("/") if isinstance(value, str) else split_list(value, what)
    blank = any(isinstance(item, str) and not item.strip() for item in items)
    if blank or not fewest <= len(items) <= MOST_DICE:
        example = "350/250/450/1050/3100" + "/never" * (fewest == FEWEST_DICE)
        raise SimfarkleError(
            f"{what} needs a threshold for each number of dice, from one up, as in {example}; "
            f"not {quoted(value)}."
        )
    return tuple(_threshold(item, f"A {what} threshold") for item in items)


def wrong_length(what: str, given: Thresholds, needed: int) -> SimfarkleError:
    return SimfarkleError(
        f"{what} needs {needed} thresholds under these rules, for 1 to {needed} dice; "
        f"{thresholds_text(given)} has {len(given)}."
    )


def thresholds_text(thresholds: Thresholds) -> str:
    return "/".join("never" if points is None else str(points) for points in thresholds)


def read_thresholds(path: PathLike) -> tuple[Thresholds, Thresholds | None]:
    """The `bank_at` column of a CSV, and its `press_from` column if it has one."""
    bank_at: dict[int, int | None] = {}
    press_from: dict[int, int | None] = {}
    rows = read_csv(
        path, "threshold table", _COLUMNS, ("dice", "bank_at"), ("bank_at", "press_from")
    )
    for line, cells in rows:
        where = f"{path}, line {line}"
        filled = [cell for cell in cells.values() if cell]
        if len(bank_at) >= FEWEST_DICE and len(filled) == 1 and not filled[0][0].isdigit():
            continue  # a footnote
        dice = _threshold(cells["dice"], f"{where}: dice")
        if dice is None or not 1 <= dice <= MOST_DICE:
            given = quoted(cells["dice"])
            raise SimfarkleError(f"{where}: dice must be 1 to {MOST_DICE}, not {given}.")
        if dice in bank_at:
            raise SimfarkleError(f"{where}: a second row for {dice} dice. Remove one.")
        bank_at[dice] = _threshold(cells["bank_at"], f"{where}: bank_at")
        if "press_from" in cells:
            press_from[dice] = _threshold(cells["press_from"], f"{where}: press_from")
    order = range(1, max([FEWEST_DICE, *bank_at]) + 1)
    if missing := [str(dice) for dice in order if dice not in bank_at]:
        raise SimfarkleError(
            f"{path} has no row for {', '.join(missing)} dice. It needs one for each number."
        )
    return tuple(map(bank_at.get, order)), tuple(map(press_from.get, order)) if press_from else None
