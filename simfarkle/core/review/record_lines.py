"""One line of a record, as people type it or a spreadsheet saves it. `lines.js` is its twin."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.report.commands import unescaped

_EDGES = re.compile(r"^[\s,;]+|(?<![\s,;])[\s,;]+$")
_EMPTY_CELL = re.compile(r'(?<![^,;\t])""(?![^,;\t])')
_CELL = re.compile(r'"((?:[^"]|"")*)"')
_UNCOMMENTED = re.compile(r'(?:["“„][^"“”]*["“”]|[^#])*')
_LABEL_END = re.compile(r"[:\uff1a,;\t]")
_COMMAS = r",;\uff0c、،"
_NAME = re.compile(rf'\s*(?:["“„][^"“”]*["“”]\s*(?=$|[{_COMMAS}])|[^{_COMMAS}]*)')
_JOINERS = re.compile(r'(["“„][^"“”]*["“”])|,?\s(?:and|&|vs\.?)\s|(?<=[^\s,;])\t+', re.IGNORECASE)
_QUOTED = re.compile(r'["“„](.*)["“”]', re.DOTALL)
_LOOK_ALIKES = str.maketrans("\u2010–—−、،’\u0131", "----,,'i")


class Line(NamedTuple):
    number: int
    text: str


def lines_of(text: str) -> list[Line]:
    """Those that say something. A comment at the end of one is still there."""
    lines = (Line(number, _cell(line)) for number, line in enumerate(text.splitlines(), 1))
    return [line for line in lines if plain(uncommented(line.text))]


def _cell(text: str) -> str:
    """Without a spreadsheet's empty columns, or the quotes that it puts round a whole cell."""
    text = _EDGES.sub("", _EMPTY_CELL.sub("", text))
    inner = _CELL.fullmatch(text)
    return inner[1].replace('""', '"').strip() if inner else text


def uncommented(text: str) -> str:
    found = _UNCOMMENTED.match(text)
    assert found
    return _EDGES.sub("", found[0])


def plain(text: str) -> str:
    """Without what case, a phone's keyboard or another script's digits would add."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
        shown = (each for each in letters if unicodedata.category(each) != "Cf")
        text = "".join(str(unicodedata.decimal(each, each)) for each in shown)
    return " ".join(text.casefold().split())


def unquoted(name: str) -> str:
    inner = _QUOTED.fullmatch(name.strip())
    return unescaped(inner[1].replace('""', '"')) if inner else " ".join(name.split())


def name_key(name: str) -> str:
    """The same for every way of typing one name."""
    return plain(name).replace(" ", "")


def labelled(line: str) -> tuple[str, str]:
    """What comes before the first colon, or in the first column; and the rest."""
    label, *rest = _LABEL_END.split(line, maxsplit=1)
    if label.count('"') == 1:  # the colon is within the cell's quotes
        return label.replace('"', ""), _EDGES.sub("", "".join(rest).removeprefix('"'))
    return unquoted(label), _EDGES.sub("", "".join(rest))


def value_of(rest: str) -> str:
    return _cell(uncommented(rest))


def turn_of(line: str, keys: Sequence[str]) -> tuple[int, str] | None:
    """The seat and the moves. A name may have colons and commas of its own: the longest counts."""
    for end in reversed(list(_LABEL_END.finditer(line, 0, 8 * limits.NAME_LENGTH))):
        key, moves = name_key(unquoted(line[: end.start()])), line[end.end() :]
        if end[0] == ";" or (end[0] == "\t" and key in keys):  # the rolls may be in columns too
            moves = moves.replace(end[0], ",")
        if key not in keys:
            key = key.removesuffix(":")
        if key in keys:
            return keys.index(key), plain(_EDGES.sub("", moves.partition("#")[0].replace('"', "")))
    return None


def parse_players(rest: str, lines: Sequence[Line], is_ours: bool) -> list[str]:
    """Whether `and`, `#` or a quoted comma is part of a name is settled by the turns' names."""

    def turns_named(text: str) -> int:
        keys = [name_key(name) for name in _names(text)]
        return sum(turn_of(line.text, keys) is not None for line in lines)

    typed = uncommented(rest)
    likeliest = typed if is_ours else _parted(typed)
    readings = dict.fromkeys([likeliest, typed, _parted(_cell(typed)), _parted(_cell(rest))])
    names = _names(max(readings, key=turns_named) if len(readings) > 1 else typed)
    if not 1 <= len(names) <= limits.DICE_PLAYERS:
        raise SimfarkleError(
            f"give 1 to {limits.DICE_PLAYERS} players, with commas between, not {len(names)}."
        )
    keys = [name_key(name) for name in names]
    for name, key in zip(names, keys, strict=True):
        if not key or len(name) > limits.NAME_LENGTH:
            raise SimfarkleError(f"each name must have 1 to {limits.NAME_LENGTH} characters.")
        if keys.count(key) > 1:
            raise SimfarkleError(f"two players are called {quoted(name)}. Tell them apart.")
    return [name.encode(errors="replace").decode() for name in names]


def _parted(text: str) -> str:
    return _JOINERS.sub(lambda found: found[1] or ",", text)


def _names(text: str) -> list[str]:
    names, place = [], 0
    while place < len(text) and (found := _NAME.match(text, place)):
        names.append(unquoted(found[0]))
        place = found.end() + 1
    return names
