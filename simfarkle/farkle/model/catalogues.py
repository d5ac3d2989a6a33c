"""Dice by name: the built-in catalogues, users' own, and weights as people write them."""

import contextlib
import csv
import functools
import math
import os
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import Columns, PathLike, read_csv
from simfarkle.core.inputs.parsing import parse_switch, plain_name
from simfarkle.core.report.phrases import number_word
from simfarkle.farkle.keys import FACES
from simfarkle.farkle.model.pools import FAIR_DIE, Die, die_of

BUILT_IN = ("kcd2", "kcd1")
WEIGHTS = tuple(f"w{face}" for face in FACES)
_COLUMNS = {"name": (), **dict.fromkeys(WEIGHTS, ()), "joker": ("wild", "is_joker", "has_joker")}
_FACE_HEADING = (
    r"(w|p|weight|face|side|roll|chance|prob|probability|%)*(of)?\(?({}(s|\.0+)?|{})\)?"
    r"\(?(%|weight|chance)?\)?"
)
_SYNONYMS: Columns = {
    "name": re.compile("(die|dice)(name|type)?"),
    **{
        key: re.compile(_FACE_HEADING.format(face, f"{number_word(face)}(e?s)?|{pips}"))
        for key, face, pips in zip(WEIGHTS, FACES, "⚀⚁⚂⚃⚄⚅", strict=True)
    },
}
_GROUPED = re.compile("[1-9][0-9]{0,2}[.,][0-9]{3}")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|[+-]?(inf|infinity|nan)")


class NamedDie(NamedTuple):
    name: str
    die: Die
    weights: tuple[float, ...] = ()
    """As its catalogue has them."""


PLAIN_DIE = NamedDie("fair", FAIR_DIE)
_FAIR_NAMES = ("fair", "ordinary", "normal", "plain")
_FILLER = re.compile(r"^(the )?dic?e of |^the |[ _-]dic?e\b", re.IGNORECASE)


class Catalogue(NamedTuple):
    name: str
    dice: dict[str, NamedDie]
    """By `name_key`."""

    def find(self, name: str) -> NamedDie | None:
        """By its name, or else by the gist of it, if that fits only one kind of die."""
        for key in map(name_key, (name, _FILLER.sub("", name))):
            if key in self.dice:
                return self.dice[key]
        alike = [each for each in self.dice.values() if _gist(each.name) == _gist(name)]
        if len({each.die for each in alike}) == 1:
            return alike[0]
        return PLAIN_DIE if _gist(name) in _FAIR_NAMES else None

    def unknown(self, name: str) -> SimfarkleError:
        for other in BUILT_IN if self.name in BUILT_IN else ():
            if load_catalogue(other).find(name):
                return SimfarkleError(
                    f"{quoted(name)} is a die of {other}, not {self.name}: add --catalogue {other}."
                )
        names = [each.name for each in (*self.dice.values(), PLAIN_DIE)]
        said = str(unknown("die", name, map(str.lower, names))).partition(" Choose from: ")[0]
        return SimfarkleError(f"{said} The command 'farkle dice' lists the catalogue.")


def name_key(name: str) -> str:
    """One spelling, whatever the case, the spaces and the punctuation."""
    folded = unicodedata.normalize("NFKC", name.replace("\N{ACUTE ACCENT}", "")).casefold()
    return re.sub(r"[\s'’‘`\"_.-]+", "", folded)


def _gist(name: str) -> str:
    """Without "die" or "die of", and alike for "St" and "Saint", and with or without "'s"."""
    words = re.sub(r"^saint\b", "st", _FILLER.sub("", name).strip(), flags=re.IGNORECASE)
    return name_key(re.sub(r"s\b", "", words, flags=re.IGNORECASE))


def parse_weights(weights: Sequence[str], joker: bool, what: str) -> tuple[Die, tuple[float, ...]]:
    """`what` names the die in errors."""
    if len(weights) != len(FACES):
        raise SimfarkleError(
            f"{what} needs six weights, for the faces 1 to 6, as in 3:1:1:1:2:1; "
            f"not {len(weights)}."
        )
    if len({each.strip().endswith("%") for each in weights if each.strip(" 0.,%")}) > 1:
        raise SimfarkleError(f"{what}: write all its weights as percentages, or none.")
    # Beside a plain decimal it is one too; and if all are alike, either reading gives one die.
    unsure = [each for each in weights if _GROUPED.fullmatch(each.strip())]
    others = [each.strip() for each in weights if each not in unsure and each.strip(" 0")]
    if unsure and others and all(each.isdigit() for each in others):
        raise SimfarkleError(
            f"{what}: {quoted(unsure[0])} could be a decimal or be in thousands. Add a 0 to a "
            "decimal, or leave the mark out of a whole number."
        )
    numbers = tuple(_weight(each, face, what) for face, each in zip(FACES, weights, strict=True))
    if not any(numbers):
        raise SimfarkleError(f"{what}: its weights are all zero. Give some face a weight.")
    return die_of([Fraction(repr(number)) for number in numbers], joker), numbers


def _weight(typed: str, face: int, what: str) -> float:
    text = unicodedata.normalize("NFKC", typed).strip().lower().replace("−", "-")
    text, said = re.sub("(?<=[0-9]) (?=[0-9]{3}$)", "", text), f"{what}: the weight of face {face}"
    text = text.removesuffix("%").rstrip().replace(",", ".")
    if not _NUMBER.fullmatch(text):
        raise SimfarkleError(f"{said} must be a number, not {quoted(typed)}.")
    if not math.isfinite(number := float(text)):
        raise SimfarkleError(f"{said} must be finite, not {quoted(typed)}.")
    if number < 0:
        raise SimfarkleError(f"{said} cannot be negative, as {quoted(typed)} is.")
    return int(number) if number.is_integer() and number < 2**53 else number


def load_catalogue(source: PathLike | None) -> Catalogue:
    """A built-in one, by default the first, or a CSV file."""
    if source is None:
        source = BUILT_IN[0]
    if not isinstance(source, str | os.PathLike):
        raise SimfarkleError(f"catalogue must be kcd2, kcd1 or a file, not {quoted(source)}.")
    if isinstance(source, str) and (name := name_key(source)) in BUILT_IN:
        return _built_in(name)
    if isinstance(source, str) and re.fullmatch(r"[\w -]*", source) and not os.path.exists(source):
        raise SimfarkleError(f"{unknown('catalogue', source, BUILT_IN)} Or give a CSV file.")
    return Catalogue(os.fspath(source), _dice_in(source, _rows_of(source)))


def _rows_of(path: PathLike) -> list[tuple[int, dict[str, str]]]:
    """Beside our own headings, a column such as "1" or "Dice" is the user's."""
    with contextlib.suppress(SimfarkleError):
        return read_csv(path, "catalogue", _COLUMNS, ("name", *WEIGHTS), ())
    return read_csv(path, "catalogue", {**_COLUMNS, **_SYNONYMS}, ("name", *WEIGHTS), ())


@functools.cache
def _built_in(name: str) -> Catalogue:
    """Not by `read_csv`, whose decoder takes longer to import than advice takes to give."""
    path = Path(__file__).parents[1] / "catalogues" / f"{name}.csv"
    rows = csv.DictReader(path.read_text("utf-8").splitlines())
    return Catalogue(name, _dice_in(path, list(enumerate(rows, 2))))


def _dice_in(path: PathLike, rows: list[tuple[int, dict[str, str]]]) -> dict[str, NamedDie]:
    dice: dict[str, NamedDie] = {}
    if len(rows) > 1 and name_key(rows[-1][1]["name"]) in ("total", "totals", "sum"):
        rows.pop()
    marks = {cells.get("joker") for _, cells in rows}
    for line, cells in rows:
        where, name = f"{path}, line {line}", " ".join(cells["name"].split())
        if extra := [key for key in cells if re.fullmatch("w-?[0-9]+|7", plain_name(key))][6:]:
            raise SimfarkleError(f"{path} has a column {extra[0]}, but a die has six weights.")
        if not name_key(name) or len(name) > limits.NAME_LENGTH or re.search("[,;:]", name):
            raise SimfarkleError(
                f"{where}: a die needs a name of up to {limits.NAME_LENGTH} characters, with no "
                f"comma, semicolon or colon; not {quoted(name)}."
            )
        mark = cells.get("joker", "")
        if mark == "1" and "0" not in marks:
            raise SimfarkleError(
                f"{where}: the 1 under joker could be a seventh weight. Write yes for a joker."
            )
        joker = plain_name(mark) in ("x", "y", "j", "joker") or (
            plain_name(mark) not in ("", "n") and parse_switch(mark, f"{where}: joker")
        )
        weights = [cells[key] for key in WEIGHTS]
        read = NamedDie(name, *parse_weights(weights, joker, f"{where}, {quoted(name)}"))
        if name_key(name) == PLAIN_DIE.name and read.die != FAIR_DIE:
            raise SimfarkleError(f"{where}: {quoted(name)} always means a fair die. Rename it.")
        if dice.setdefault(name_key(name), read).die != read.die:
            raise SimfarkleError(f"{where}: a second die named {quoted(name)}. Rename one.")
    if not dice:
        raise SimfarkleError(f"The catalogue {path} has no dice. Add a row for each.")
    return dice
