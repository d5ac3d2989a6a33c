"""A game's record, as people type it or a spreadsheet saves it: a header, and a line a turn.

The phone reads lines with a twin of this, `lines.js`.
"""

import contextlib
import functools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import PathLike, read_text, replacing
from simfarkle.core.inputs.parsing import parse_count, plain_name
from simfarkle.core.report.phrases import escaped, parse_setting, unescaped
from simfarkle.core.report.table import as_typed
from simfarkle.core.rules import GameRules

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

FORMAT = 1
R = TypeVar("R", bound=GameRules)

_HEADINGS = ("format", "game", "rules", "set", "players")
_REMARKS = ("title", "date", "time", "place", "location", "event", "note", "notes")
_COLUMN_HEADS = ("player", "name")
_OTHER_NAMES = {"farkel": "farkle", "10000": "ten-thousand", "10,000": "ten-thousand"}
_LIKE_A_RULE = re.compile(r"^(rules?|set)\b|(?<!^sep)=|\.toml")
_PLAIN_NAME = re.compile(r"[^\W_][\w ()'.-]*")
_UNWRITABLE = re.compile(r"""[#\\"“”„]|^['\s]|\s$""")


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


@dataclass(frozen=True)
class Transcript(Generic[R]):
    """A record with its header read. Only the game can read its turns."""

    path: Path
    rules: R
    players: list[str]
    lines: list[Line]
    is_ours: bool
    """Whether `replay` or the phone wrote it, and so left nothing out without saying so."""

    def follow(self, play: Callable[[str], bool]) -> None:
        """Hand each turn's text, in plain characters, to `play`, which says if the game is over."""
        keys, ended = [name_key(name) for name in self.players], 0
        for turn, (number, text) in enumerate(self.lines):
            with _at(self.path, number):
                if not (found := turn_of(text, keys)):
                    raise self._not_a_turn(uncommented(text))
                seat, moves = found
                if ended:
                    raise SimfarkleError(
                        f"the game ended on line {ended}. Remove this line, or check the rules."
                    )
                if seat != (due := turn % len(keys)):
                    fix = (
                        "A line may be missing" if turn else "List players from the one who starts"
                    )
                    raise SimfarkleError(
                        f"it is {self.players[due]}'s turn, not {self.players[seat]}'s. {fix}."
                    )
                if play(moves):
                    ended = number

    def _not_a_turn(self, text: str) -> SimfarkleError:
        name, moves = labelled(text)
        if name_key(name) in (*_HEADINGS, *_REMARKS):
            return SimfarkleError(f"{name_key(name)} belongs above the first turn.")
        if moves and not re.search(r"[0-9]{3}", name):
            return unknown("player", name, self.players)
        return SimfarkleError(
            f"cannot read {quoted(text)}. A turn starts with a name and a colon, as in "
            f"{self.players[0] + ':'!r}, and a comment with #."
        )


@contextlib.contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except SimfarkleError as error:
        raise SimfarkleError(f"{path}, line {line}: {error}") from None


@dataclass
class _Header:
    kind: type[GameRules]
    headings: dict[str, Line] = field(default_factory=dict)
    settings: dict[str, Line] = field(default_factory=dict)
    """Both hold their values."""
    titles: list[Line] = field(default_factory=list)
    players: list[str] = field(default_factory=list)

    @property
    def is_ours(self) -> bool:
        """Every release has spelled out all the keys that it had, which is most of today's."""
        spelled_out = 2 * len(self.settings) > len(self.kind.model_fields)
        return spelled_out and "name" in self.settings and "format" in self.headings

    def add(self, line: Line, lines: Sequence[Line]) -> bool:
        """Returns False where the turns begin."""
        label, rest = labelled(line.text)
        key, value = name_key(label), value_of(rest)
        if key in map(name_key, self.players) and (key != "set" or "=" not in value):
            return False
        if key == "set":
            key, value = parse_setting(value, "set")
            _note_once(self.settings, key, Line(line.number, value), "set")
        elif key in _HEADINGS:
            _note_once(self.headings, key, Line(line.number, value), "given")
            if key == "players":
                self.players = parse_players(rest, lines, self.is_ours)
        elif self.players and key not in (*_REMARKS, *_COLUMN_HEADS):
            return False
        elif key == "title" or key not in _REMARKS:
            self.titles.append(line)
        return True


def _note_once(lines: dict[str, Line], key: str, line: Line, how: str) -> None:
    if lines.setdefault(key, line) is not line:
        raise SimfarkleError(f"{key} is {how} twice, here and on line {lines[key].number}.")


def read_record(source: PathLike, kind: type[R], given: R | None) -> Transcript[R]:
    """`given` are the rules for a record that names none."""
    path, lines = Path(os.path.expanduser(source)), lines_of(read_text(source, "record"))
    header, count = _Header(kind), 0
    for line in lines:
        with _at(path, line.number):
            if not header.add(line, lines):
                break
        count += 1
    if version := header.headings.get("format"):
        with _at(path, version.number):
            _check_format(version.text)
    if not header.players:
        raise _no_players(path, header)
    rules = _read_rules(path, kind, given, header)
    for number, text in header.titles:
        with _at(path, number):
            _check_title(text, header, rules)
    return Transcript(path, rules, header.players, lines[count:], header.is_ours)


def _check_format(text: str) -> None:
    if (number := parse_count(plain(text), "format", 1, 10**6)) > FORMAT:
        raise SimfarkleError(
            f"this record has format {number}, and this simfarkle reads up to {FORMAT}. Upgrade it."
        )


def _no_players(path: Path, header: _Header) -> SimfarkleError:
    game = header.kind.GAME
    fix = f"A record starts with lines such as 'game: {game}' and 'players: North, South'."
    for number, text in header.titles:
        if re.search(r"[0-9]", labelled(text)[1]):
            return SimfarkleError(
                f"{path}, line {number}: {quoted(text)} comes before any players. {fix}"
            )
    return SimfarkleError(f"The record {path} names no players. {fix}")


def _check_title(line: str, header: _Header, rules: GameRules) -> None:
    """A title is passed over, so it must not be a turn or a rule that has gone astray."""
    text = plain(uncommented(line))
    if turn_of(line, [name_key(name) for name in header.players]):
        raise SimfarkleError(f"{quoted(line)} comes before any players. Put 'players:' above it.")
    key = plain_name(labelled(text)[0].rstrip("0123456789 ")).replace("-", "_")
    is_key = key in type(rules).model_fields and key not in (*_COLUMN_HEADS, rules.GAME)
    if is_key or _LIKE_A_RULE.search(text):
        raise SimfarkleError(
            f"{quoted(line)} looks like a rule. Write 'rules: NAME' or 'set: KEY=VALUE', "
            "or start a comment with #."
        )
    for preset in rules.PRESETS[1:]:
        mentioned = re.search(rf"\b{preset.replace('-', '.')}\b", text)
        if mentioned and preset != rules.extends and "rules" not in header.headings:
            raise SimfarkleError(
                f"the title mentions {preset}. Add 'rules: {preset}', or 'rules: {rules.extends}'."
            )


def game_names(kind: type[GameRules]) -> dict[str, str]:
    """What `game:` may say, as a `name_key`, and the preset that it implies, if any."""
    names = {kind.GAME: "", **{preset: preset for preset in kind.PRESETS}}
    names |= {preset.replace("-", ""): preset for preset in kind.PRESETS}
    return names | {name: names[same] for name, same in _OTHER_NAMES.items() if same in names}


def _implied_preset(kind: type[GameRules], game: str) -> str:
    preset = game_names(kind).get(name_key(unquoted(game)).rstrip("!®"))
    if preset is None:
        raise SimfarkleError(f"the game is {quoted(game)}, but this command reviews {kind.GAME!r}.")
    return preset


def _read_rules(path: Path, kind: type[R], given: R | None, header: _Header) -> R:
    game, named, implied = header.headings.get("game"), header.headings.get("rules"), ""
    if game:
        with _at(path, game.number):
            implied = _implied_preset(kind, game.text)
    rules: R = given or _preset(kind, implied or kind.PRESETS[0])
    if named:
        with _at(path, named.number):
            rules = _named_rules(kind, path.parent, unquoted(named.text))
    if game and implied and implied != rules.extends:
        raise SimfarkleError(
            f"{path}, line {game.number}: the game is {quoted(game.text)}, but the rules are "
            f"{rules.extends}. Use the rules {implied}, or write 'game: {kind.GAME}'."
        )
    settings = header.settings
    try:
        rules = _changed(rules, rules.extends, *((key, settings[key].text) for key in settings))
    except SimfarkleError as error:
        culprits = (word for word in re.findall(r"\w+", str(error)) if word in settings)
        number = settings[next(culprits, [*settings][-1])].number
        raise SimfarkleError(f"{path}, line {number}: {error}") from None
    if given is None:
        return rules
    # A record's `set:` may change a preset that was given, but not what was given on top of it.
    if odd := differing_key(rules, given, None if named else _own_keys(given)):
        raise SimfarkleError(
            f"{path}, line {(settings.get(odd) or header.headings['rules']).number}: the record "
            f"names its own rules, and {odd} differs in those that you gave. "
            "Leave out --rules and --set, or change the record."
        )
    return rules if differing_key(rules, given) else given


def _own_keys(rules: GameRules) -> set[str]:
    """Those that were set on top of the preset."""
    preset = _preset(type(rules), rules.extends)
    inherited = (
        key for key in preset.model_fields_set if getattr(rules, key) == getattr(preset, key)
    )
    return rules.model_fields_set.difference(inherited)


# A season's records mostly have the same header, and checking rules takes longer than a game.
@functools.lru_cache(maxsize=16)
def _preset(kind: Any, name: str) -> Any:
    return kind.load(name)


@functools.lru_cache(maxsize=16)
def _changed(rules: Any, _extends: str, *changes: tuple[str, str]) -> Any:
    return rules._load_stored(rules, dict(changes))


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


def differing_key(rules: GameRules, other: GameRules, among: set[str] | None = None) -> str | None:
    """The first under which they play differently."""
    keys = (key for key, value in rules if value != getattr(other, key))
    playing = (key for key in keys if key not in ("name", "extends"))
    return next((key for key in playing if among is None or key in among), None)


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
