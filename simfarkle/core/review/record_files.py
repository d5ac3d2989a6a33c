"""What every game's record shares: its header, and a line for each turn under a player's name."""

import contextlib
import functools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import PathLike, read_text, replacing
from simfarkle.core.inputs.parsing import parse_count, plain_name
from simfarkle.core.report.commands import escaped, parse_setting, unescaped
from simfarkle.core.report.table import as_typed
from simfarkle.core.rules.base import GameRules

FORMAT = 1
R = TypeVar("R", bound=GameRules)

_HEADINGS = ("format", "game", "rules", "set", "players")
_COLON = re.compile(r"[:\uff1a]")
_COMMAS = r",;\uff0c、،"
_NAME = re.compile(rf'\s*(?:["“„][^"“”]*["“”]\s*(?=$|[{_COMMAS}])|[^{_COMMAS}]*)')
_QUOTED = re.compile(r'["“„](.*)["“”]', re.DOTALL)
_PLAIN_NAME = re.compile(r"[^\W_][\w ()'.-]*")
_UNWRITABLE = re.compile(r"""[#\\"“”„]|^['\s]|\s$""")
_LOOK_ALIKES = str.maketrans("\u2010–—−、،’\u0131", "----,,'i")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Transcript(Generic[R]):
    """A record with its header read. Only the game can read its turns."""

    path: Path
    rules: R
    players: list[str]
    lines: list[Line]

    def follow(self, play: Callable[[str], bool]) -> None:
        """Hand each turn's text, in plain characters, to `play`, which says if the game is over."""
        seats, ended = {name_key(name): seat for seat, name in enumerate(self.players)}, 0
        for turn, (number, text) in enumerate(self.lines):
            with _at(self.path, number):
                seat, moves = self._split(text, seats)
                if ended:
                    raise SimfarkleError(
                        f"the game ended on line {ended}. Remove this line, or check the rules."
                    )
                if seat != (due := turn % len(seats)):
                    fix = (
                        "A line may be missing" if turn else "List players from the one who starts"
                    )
                    raise SimfarkleError(
                        f"it is {self.players[due]}'s turn, not {self.players[seat]}'s. {fix}."
                    )
                ended = number * play(_plain(moves))

    def _split(self, text: str, seats: dict[str, int]) -> tuple[int, str]:
        if found := _turn_of(text, seats):
            return found
        name, *moves = _COLON.split(text, maxsplit=1)
        if not moves:
            raise SimfarkleError(
                f"cannot read {quoted(text)}. A turn starts with a name and a colon, as in "
                f"{self.players[0] + ':'!r}, and a comment with #."
            )
        if name_key(name) in _HEADINGS:
            raise SimfarkleError(f"{name_key(name)} belongs above the first turn.")
        raise unknown("player", name.strip(), self.players)


@contextlib.contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except SimfarkleError as error:
        raise SimfarkleError(f"{path}, line {line}: {error}") from None


def _plain(text: str) -> str:
    """Without what case, a phone's keyboard or another script's digits would add."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
        shown = (each for each in letters if unicodedata.category(each) != "Cf")
        text = "".join(str(unicodedata.decimal(each, each)) for each in shown)
    return " ".join(text.casefold().split())


def _unquoted(name: str) -> str:
    inner = _QUOTED.fullmatch(name.strip())
    return unescaped(inner[1]) if inner else " ".join(name.split())


def name_key(name: str) -> str:
    """The same for every way of typing one name."""
    return _plain(name).replace(" ", "")


def _turn_of(text: str, seats: dict[str, int]) -> tuple[int, str] | None:
    """The seat and the moves. A name may have colons of its own, so the longest counts."""
    for colon in reversed(list(_COLON.finditer(text, 0, 8 * limits.NAME_LENGTH))):
        if (key := name_key(_unquoted(text[: colon.start()]))) in seats:
            return seats[key], text[colon.end() :]
    return None


def read_record(source: PathLike, kind: type[R], given: R | None) -> Transcript[R]:
    """`given` are the rules for a record that names none."""
    path, text = Path(os.path.expanduser(source)), read_text(source, "record")
    typed = (line.partition("#")[0].strip() for line in text.splitlines())
    lines = [Line(number, line) for number, line in enumerate(typed, 1) if _plain(line)]
    header: dict[str, Line] = {}
    settings, players, count = list[Line](), list[str](), 0
    for number, line in lines:
        key, *value = _COLON.split(line, maxsplit=1)
        key = name_key(_unquoted(key))
        is_player = key in map(name_key, players)
        if not value or key not in _HEADINGS or (is_player and "=" not in line):
            break
        count, entry = count + 1, Line(number, value[0].strip())
        with _at(path, number):
            if key == "set":
                settings.append(entry)
            elif header.setdefault(key, entry) is not entry:
                raise SimfarkleError(
                    f"{key} is given twice, here and on line {header[key].number}."
                )
            elif key == "players":
                players = _parse_players(entry.text)
            elif key != "rules":
                _check_heading(key, entry.text, kind.GAME)
    if not players:
        raise _no_players(path, lines[count:], kind.GAME)
    rules = _read_rules(path, kind, given, header.get("rules"), settings)
    return Transcript(path, rules, players, lines[count:])


def _check_heading(key: str, value: str, game: str) -> None:
    if key == "format" and (number := parse_count(_plain(value), key, 1, 10**6)) > FORMAT:
        raise SimfarkleError(
            f"this record has format {number}, and this simfarkle reads up to {FORMAT}. Upgrade it."
        )
    if key == "game" and _plain(value) != game:
        raise SimfarkleError(f"the game is {quoted(value)}, but this command reviews {game!r}.")


def _no_players(path: Path, rest: Sequence[Line], game: str) -> SimfarkleError:
    fix = f"A record starts with lines such as 'game: {game}' and 'players: North, South'."
    if not rest:
        return SimfarkleError(f"The record {path} names no players. {fix}")
    number, text = rest[0]
    return SimfarkleError(f"{path}, line {number}: {quoted(text)} comes before any players. {fix}")


def _parse_players(text: str) -> list[str]:
    names, place = [], 0
    while place < len(text) and (found := _NAME.match(text, place)):
        names.append(_unquoted(found[0]))
        place = found.end() + 1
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


def _read_rules(
    path: Path, kind: type[R], given: R | None, named: Line | None, settings: Sequence[Line]
) -> R:
    rules: R = given or _preset(kind, kind.PRESETS[0])
    changes, lines = dict[str, str](), dict[str, int]()
    if named:
        with _at(path, named.number):
            rules = _named_rules(kind, path.parent, _unquoted(named.text))
    for number, text in settings:
        with _at(path, number):
            key, value = parse_setting(text, "set")
            if key in changes:
                raise SimfarkleError(f"{key} is set twice, here and on line {lines[key]}.")
        changes[key], lines[key] = value, number
    try:
        rules = _changed(rules, rules.extends, *changes.items())
    except SimfarkleError as error:
        words = re.findall(r"\w+", str(error))
        number = next((lines[word] for word in words if word in lines), settings[-1].number)
        raise SimfarkleError(f"{path}, line {number}: {error}") from None
    if named and given and (odd := differing_key(rules, given)):
        raise SimfarkleError(
            f"{path}, line {named.number}: the record names its own rules, and {odd} differs in "
            "those that you gave. Leave out --rules and --set, or change the record."
        )
    return rules


# A season's records mostly have the same header, and checking rules takes longer than a game.
@functools.lru_cache(maxsize=16)
def _preset(kind: Any, name: str) -> Any:
    return kind.load(name)


@functools.lru_cache(maxsize=16)
def _changed(rules: Any, _extends: str, *changes: tuple[str, str]) -> Any:
    return rules.load(rules, **dict(changes))


def _named_rules(kind: type[R], folder: Path, name: str) -> Any:
    if plain_name(name) in kind.PRESETS:
        return _preset(kind, plain_name(name))
    path = folder / name.replace("\\", "/")
    if os.path.isfile(path):
        return kind.load(path)
    beside = {file.name.casefold(): file for file in folder.glob("*.[tT][oO][mM][lL]")}
    file = beside.get(name.casefold()) or beside.get(f"{name}.toml".casefold())
    if file and file.is_file():
        return kind.load(file)
    raise unknown("preset, or rule file beside the record,", name, [*kind.PRESETS, *sorted(beside)])


def differing_key(rules: GameRules, other: GameRules) -> str | None:
    """The first under which they play differently."""
    keys = (key for key, value in rules if value != getattr(other, key))
    return next((key for key in keys if key not in ("name", "extends")), None)


def write_record(
    path: Path, rules: GameRules, players: Sequence[str], turns: Iterable[str]
) -> None:
    """The first of the players starts. Every key is spelled out, so the record stands alone."""
    keys = [name_key(name) for name in players]
    names = [
        _written(name if key and keys.count(key) == 1 else f"{name[:190]} [{seat}]")
        for seat, (name, key) in enumerate(zip(players, keys, strict=True), 1)
    ]
    lines = header_lines(rules)
    lines += [f"players: {', '.join(names)}", ""]
    lines += [f"{names[turn % len(names)]}: {text}" for turn, text in enumerate(turns)]
    data = "".join(f"{line}\n" for line in lines).encode()
    if len(data) > limits.FILE_BYTES:
        raise SimfarkleError(f"This game is too long for a record of {limits.FILE_BYTES:,} bytes.")
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _written(name: str) -> str:
    name = name[: limits.NAME_LENGTH]
    return name if _PLAIN_NAME.fullmatch(name) else f'"{escaped(name, _UNWRITABLE)}"'


def header_lines(rules: GameRules) -> list[str]:
    values = {key: value for key, value in rules.to_dict().items() if key != "extends"}
    lines = [f"format: {FORMAT}", f"game: {rules.GAME}", f"rules: {rules.extends}"]
    return lines + [
        f"set: {key}={escaped(as_typed(value), _UNWRITABLE) or 'none'}"
        for key, value in values.items()
    ]
