"""The base of every game's `Rules`: frozen, checked data, from a preset or a rule file."""

import functools
import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted, unknown
from simfarkle.core.inputs.files import PathLike, read_text
from simfarkle.core.inputs.parsing import (
    has_thousands_dot,
    parse_choice,
    parse_count,
    parse_switch,
    plain_name,
)
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, as_toml, holds_tables, toml_key

Layer = tuple[Path, dict[str, Any]]

_SETTING = re.compile(r"\s*([A-Za-z][\w .-]*?)\s*=\s*(.*)")
_QUOTED_EXTENDS = re.compile(r"""^[ \t]*["']?extends["']?\s*=\s*["“„].*?["”“]""", re.I | re.M)
_MEANT_ESCAPE = re.compile(r"\\(\\|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")
_STRING_OR_COMMENT = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*"""
_PLUS = re.compile(rf"{_STRING_OR_COMMENT}|(?<=[=\[,\s])(\+[0-9][\w.+]*)")
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\u00a0": " "})


def read_layers(source: PathLike, kind: "type[GameRules]") -> tuple[str, list[Layer]]:
    """The preset that `source` rests on, and each file's settings, from the base upwards.

    The first preset is the game's default.
    """
    layers: list[Layer] = []
    presets = kind._preset_files()
    path = _locate(source, Path(), presets)
    while True:
        if any(os.path.realpath(path) == os.path.realpath(seen) for seen, _ in layers):
            circle = " -> ".join([*(seen.name for seen, _ in layers), path.name])
            raise SimfarkleError(f"These rule files extend each other in a circle: {circle}.")
        if len(layers) > limits.EXTENDS_DEPTH:
            raise SimfarkleError(f"{source} extends more than {limits.EXTENDS_DEPTH} files deep.")
        # Presets are known to be UTF-8, which spares quick commands the decoder's import.
        text = path.read_text("utf-8") if path in presets.values() else read_text(path, "rule file")
        settings = _read_settings(path, text, kind)
        layers.append((path, settings))
        parent = settings.pop("extends", None)
        if parent is None:
            break
        if not isinstance(parent, str):
            raise SimfarkleError(f"{path}: extends must name a preset or a file.")
        try:
            path = _locate(parent.replace("\\", "/"), path.parent, presets)
        except SimfarkleError as error:
            raise SimfarkleError(f"{path}: extends: {error}") from None
    used = [name for path, _ in layers for name, file in presets.items() if file == path]
    return (used or list(presets))[0], layers[::-1]


def _locate(source: PathLike, folder: Path, presets: Mapping[str, Path]) -> Path:
    if isinstance(source, str) and plain_name(source) in presets:
        return presets[plain_name(source)]
    path = folder / os.path.expanduser(source)
    if os.path.isfile(path) or path.suffix or len(Path(source).parts) > 1:
        return path
    raise unknown("preset or rule file", os.fspath(source), presets)


def _read_settings(path: Path, text: str, kind: "type[GameRules]") -> dict[str, Any]:
    if not text.strip():
        raise SimfarkleError(f"The rule file {path} is empty. Write each rule as key = value.")
    try:
        document = _parse_toml(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        shown = f": {quoted(text.split(chr(10))[int(line[1]) - 1])}" if line else ""
        raise SimfarkleError(
            f"{path} is not valid TOML. {error}{shown}. Write each rule once, as key = value."
        ) from None
    try:
        return canonical_keys(document, kind)
    except SimfarkleError as error:
        raise SimfarkleError(f"{path}: {error}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    text = _QUOTED_EXTENDS.sub(lambda line: _with_slashes(line[0]), text)
    try:
        return _loads(text)
    except tomllib.TOMLDecodeError:
        return _loads("".join(f"{_as_toml(line)}\n" for line in text.split("\n")))


def _loads(text: str) -> dict[str, Any]:
    """`+1000` is read as text, since TOML would drop the sign."""
    text = _PLUS.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], text)
    return tomllib.loads(text, parse_float=_decimal)


def _decimal(text: str) -> float | str:
    """`10.000` stays as it was typed, for its key to refuse."""
    return text if has_thousands_dot(text) else float(text)


def _with_slashes(line: str) -> str:
    """A Windows path typed as it is, where TOML would see a backspace or a tab."""
    return line.replace("\\", "/") if "\\" in _MEANT_ESCAPE.sub("", line) else line


def _as_toml(line: str) -> str:
    """Mend a line typed as one would after `--set`: `press = No`, `target = 10,000`."""
    try:
        tomllib.loads(line)
    except tomllib.TOMLDecodeError:
        line = line.translate(_TYPOGRAPHY)
        if setting := _SETTING.fullmatch(line):
            key, value = setting.groups()
            bare = value.partition("#")[0].strip()
            if bare and bare[0] not in "\"'[{":
                value = json.dumps(bare, ensure_ascii=False)
            return f'"{key}" = {value}'
    return line


def canonical_keys(settings: Mapping[str, Any], kind: "type[GameRules]") -> dict[str, Any]:
    """The settings under their keys' own spellings. `extra.AABB` is an entry in a key's table."""
    result: dict[str, Any] = {}
    dotted: dict[str, dict[str, Any]] = {}
    for typed, value in settings.items():
        name, dot, entry = as_text(typed).partition(".")
        if isinstance(value, dict) and plain_name(name) not in map(plain_name, kind.model_fields):
            tables = f" Only {listed(kind._TABLES)} may have one." if kind._TABLES else ""
            raise SimfarkleError(f"Rule keys are flat. Remove the heading [{typed}].{tables}")
        key = parse_key(name, kind)
        if dot and key not in kind._TABLES:
            raise SimfarkleError(f"{key} takes one value, so it has no {quoted(entry)}.")
        if key in result and not (dot and key in dotted):
            raise SimfarkleError(f"The rule key {key!r} is given twice. Remove one.")
        if dot:
            dotted.setdefault(key, {})[entry] = value
        result[key] = dotted.get(key, value)
    return result


def parse_key(typed: object, kind: "type[GameRules]", others: Sequence[str] = ()) -> str:
    """One of the rules' keys, or of the `others`."""
    keys = [*dict.fromkeys([*kind.model_fields, *others])]
    key = plain_name(typed).replace("-", "_")
    for names, reason in kind._NOT_KEYS.items():
        if key in names.split() and key not in keys:
            raise SimfarkleError(f"{kind.GAME.capitalize()} has no rule key {key!r}: {reason}.")
    return parse_choice(typed, "rule key", keys)


@dataclass(frozen=True)
class Reader(BeforeValidator):
    form: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What it takes, for a form's field."""


def read_with(parse: Callable[[object, str], object], kind: str = "text", **form: Any) -> Reader:
    """Annotate a key with the parser of its value, which is also told the key's name."""

    def validate(value: object, info: ValidationInfo) -> object:
        return parse(value, str(info.field_name))

    return Reader(validate, form={"kind": kind, **form})


def whole(low: int, high: int) -> BeforeValidator:
    return read_with(
        lambda value, key: parse_count(value, key, low, high), "whole", low=low, high=high
    )


def one_of(*choices: str) -> BeforeValidator:
    return read_with(
        lambda value, key: parse_choice(value, f"{key} value", choices), "choice", choices=choices
    )


SWITCH = read_with(parse_switch, "switch")
_MEND_OR_DROP = "Set that too, or leave this key out."


class GameRules(BaseModel):
    """A game's keys. The fields' defaults are the first of its `PRESETS`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    GAME: ClassVar[str]
    PRESETS: ClassVar[tuple[str, ...]]
    _HEADINGS: ClassVar[dict[str, str]] = {}
    """For rule files, by the key with which each group of keys starts."""
    _SIGNED: ClassVar[tuple[str, ...]] = ()
    """The keys on which a plus sign can only mean a positive number."""
    _TABLES: ClassVar[tuple[str, ...]] = ()
    """The keys whose values have names, and which a layer may change one by one."""
    _NOT_KEYS: ClassVar[dict[str, str]] = {}
    """Keys that people try, with spaces between, and what to tell them."""

    name: str
    extends: str = Field(exclude=True, repr=False)
    """The preset that these rules rest on, through however many files."""
    _stray_signs: frozenset[str] = frozenset()
    """The keys that were typed with a plus sign, which they drop."""

    def __init__(self, /, **keys: Any) -> None:
        keys = canonical_keys(keys, type(self))
        self._fill(**keys)
        self._refuse_faults(keys, self.extends)

    def _fill(self, /, **keys: Any) -> None:
        preset = parse_choice(keys.pop("extends", self.PRESETS[0]), "preset", self.PRESETS)
        _, layers = read_layers(preset, type(self))
        identity = {"name": _parse_name(keys.pop("name", preset)), "extends": preset}
        try:
            super().__init__(**self._stacked(*(each for _, each in layers), keys, identity))
        except ValidationError as errors:
            first = errors.errors()[0]
            cause = first.get("ctx", {}).get("error") or f"{first['loc'][0]}: {first['msg']}."
            raise SimfarkleError(str(cause)) from None
        self._stray_signs = frozenset(
            key
            for key, typed in keys.items()
            if key not in self._SIGNED and _has_plus(typed) and not _has_plus(getattr(self, key))
        )

    @classmethod
    def _stacked(cls, *layers: Mapping[str, Any]) -> dict[str, Any]:
        """The keys in force, where each layer of settings lies over the one before."""
        keys: dict[str, Any] = {}
        for layer in layers:
            for key, value in layer.items():
                merges = key in keys and key in cls._TABLES
                keys[key] = cls._laid_over(keys[key], value) if merges else value
        return keys

    @classmethod
    def _laid_over(cls, below: Any, table: Any) -> Any:
        """A table that names just what changes, with the rest from the one below it."""
        raise NotImplementedError

    def _entry(self, name: str) -> tuple[str, Any]:
        """For a sweep of one entry in a table: its own spelling, and its value."""
        raise NotImplementedError

    def _changes(self) -> dict[str, Any]:
        """The least settings that make these rules of their preset, the name aside."""
        preset = _preset(type(self), self.extends).to_dict() | {"name": self.name}
        return {key: value for key, value in self.to_dict().items() if value != preset[key]}

    @classmethod
    def load(cls, source: "Self | PathLike | None" = None, /, **overrides: Any) -> Self:
        """A preset, a TOML file or other rules (by default the first preset), with keys changed.

        A key that would have no effect is refused.
        """
        overrides = canonical_keys(overrides, cls)
        if source is None and cls._is_whole(overrides):
            return cls(**overrides)
        rules = cls._load_stored(source, overrides)
        rules._refuse_faults(overrides, source)
        return rules

    @classmethod
    def _load_stored(cls, source: "Self | PathLike | None", keys: Mapping[str, Any]) -> Self:
        """`load`, for keys from a stored file such as a record, which must always open."""
        rules = cls.__new__(cls)
        overrides = canonical_keys(keys, cls)
        if "extends" in overrides:
            raise SimfarkleError("extends belongs in a rule file. Name those rules directly.")
        if isinstance(source, cls):
            if not overrides:
                return source
            given = {key: value for key, value in source if key in source.model_fields_set}
            rules._fill(**cls._stacked(given, overrides))
            rules._stray_signs |= source._stray_signs - overrides.keys()
            return rules
        if source is None:
            source = cls.PRESETS[0]
        if not isinstance(source, str | os.PathLike):
            raise SimfarkleError(
                f"rules must be a preset, a file or {cls.GAME}.Rules, not {quoted(source)}."
            )
        preset, layers = read_layers(source, cls)
        path, top = layers[-1]
        identity = {"name": top.get("name", path.stem), "extends": preset}
        try:
            rules._fill(**cls._stacked(*(each for _, each in layers), identity, overrides))
        except SimfarkleError as error:
            culprit = str(error).removeprefix("Unknown ").split()[0].rstrip(":")
            files = [file for file, settings in layers if culprit in settings]
            if files and culprit not in overrides and files[-1] not in cls._preset_files().values():
                raise SimfarkleError(f"{files[-1]}: {error}") from None
            raise
        return rules

    @classmethod
    def _is_whole(cls, keys: Mapping[str, Any]) -> bool:
        """Whether they spell out some rules, as `to_dict` does, rather than change any."""
        return keys.keys() >= cls.model_fields.keys() - {"name", "extends"}

    def _refuse_faults(self, given: Mapping[str, Any], source: "Self | PathLike | None") -> None:
        if not given or self._is_whole(given):
            return
        for key, fault in self._faults().items():
            if key in given and (
                key in self._stray_signs or getattr(self, key) != getattr(self.load(source), key)
            ):
                raise SimfarkleError(fault)

    def _faults(self) -> dict[str, str]:
        """What to say of each key that does nothing, or not what it seems to.

        A key that is off, or as its preset has it, asks for nothing and so has no fault.
        """
        preset, faults = _preset(type(self), self.extends), {}
        changed = [key for key, value in self if value != getattr(preset, key)]
        if asking := [key for key in changed if key != "name" and not self._is_off(key)]:
            idle, senseless = self._idle_keys(), self._senseless_values()
            for key in asking:
                if key in idle:
                    faults[key] = f"{key} has no effect: it needs {idle[key]}. {_MEND_OR_DROP}"
                elif key in senseless:
                    faults[key] = f"{key} {senseless[key]}"
        for key in sorted(self._stray_signs):
            faults[key] = f"{key} is not added to anything. Write its whole value, with no + sign."
        return faults

    def _idle_keys(self) -> Mapping[str, str]:
        """The keys that play alike at any value, given the others, each with what it needs."""
        raise NotImplementedError

    def _senseless_values(self) -> Mapping[str, str]:
        """The keys whose values can hardly be meant, each with the cause and the fix."""
        return {}

    def _is_off(self, key: str) -> bool:
        return getattr(self, key) in (0, (), "none")

    # pydantic's own versions of these three check nothing, and kernels trust their rules.
    # `copy.replace` calls the first.

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        changes = canonical_keys(update or {}, type(self))
        if changes.get("extends") == self.extends:
            del changes["extends"]
        return self.load(super().model_copy(deep=deep), **changes)

    if not TYPE_CHECKING:

        def copy(self, *, update=None, deep=False):
            return self.model_copy(update=update, deep=deep)

        @classmethod
        def model_construct(cls, _fields_set=None, **values):
            return cls(**values)

        @classmethod
        def model_validate_strings(cls, obj, **options):  # older pydantic skips `__init__` here
            return cls.model_validate(obj, **options)

    @classmethod
    def _preset_files(cls) -> dict[str, Path]:
        folder = Path(__file__).parents[1] / cls.GAME / "presets"
        return {name: folder / f"{name}.toml" for name in cls.PRESETS}

    @classmethod
    def _preset_summaries(cls) -> dict[str, str]:
        return {
            name: file.read_text("utf-8").partition("\n")[0].removeprefix("# ")
            for name, file in cls._preset_files().items()
        }

    def to_dict(self) -> dict[str, Any]:
        """Every key, and `name`."""
        return self.model_dump(mode="json")

    def to_toml(self) -> str:
        """A rule file to edit, which loads as these rules. An empty table is left to add."""
        values = self.to_dict()
        lines = [f"name = {as_toml(values.pop('name'))}", f"extends = {as_toml(self.extends)}"]
        values.pop("extends", None)
        # Whatever follows a [heading] would belong to it.
        for key, value in sorted(values.items(), key=lambda item: holds_tables(item[1])):
            meaning = type(self).model_fields[key].description
            if key in self._HEADINGS:
                lines += ["", "", f"## {self._HEADINGS[key]}"]
            lines += ["", f"# {meaning}"]
            if not holds_tables(value):
                lines += [f"{key} = {as_toml(value)}"] if value != {} else []
                continue
            for name, table in value.items():
                lines += ["", f"[{key}.{toml_key(name)}]"]
                lines += [f"{own} = {as_toml(each)}" for own, each in table.items()]
        return "\n".join(lines) + "\n"

    def describe(self) -> Result:
        """The rules in words, and the game's presets."""
        presets = (f"  {name}: {summary}" for name, summary in self._preset_summaries().items())
        return Result(
            rules=self,
            title="The rules in force",
            rows=[{"rule": rule, "text": text} for rule, text in self._in_words().items()],
            columns=[Column("rule"), Column("text", "In words")],
            headline={"presets": list(self.PRESETS)},
            notes=["Presets:", *presets],
            verdict="Change a rule with --set key=value, or edit the file from --format toml.",
        )

    def _usual_keys(self) -> dict[str, Any]:
        """The values that a checkpoint leaves unsaid."""
        return self.load().to_dict()

    def _in_words(self) -> Mapping[str, str]:
        """Each rule in force, by its heading."""
        raise NotImplementedError


class CardRules(GameRules):
    """Those of a card game, in which the number of players is a rule."""

    players: int

    def _seating(self, players: int, hint: str = "that number") -> Self:
        """The rules for so many. Rules that name another number are refused, not changed."""
        if not 2 <= players <= limits.CARD_PLAYERS:
            raise SimfarkleError(
                f"{self.GAME.capitalize()} is for 2 to {limits.CARD_PLAYERS} players, "
                f"not {players}. Give {hint}."
            )
        if players == self.players:
            return self
        if "players" in self.model_fields_set:
            raise SimfarkleError(
                f"These rules are for {self.players} players, not {players}. "
                f"Give {hint}, or set players={players}."
            )
        return self.load(self, players=players)


@functools.cache
def _preset(kind: type[GameRules], name: str) -> GameRules:
    return kind.load(name)


def _has_plus(value: object) -> bool:
    return bool(re.search(r"(?<![\w.])\+\s*[0-9]", as_text(value)))


def _parse_name(value: object) -> str:
    name = as_text(value).strip() if isinstance(value, str | int) else ""
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise SimfarkleError(f"name must be text of 1 to {limits.NAME_LENGTH} characters.")
    return name.encode(errors="replace").decode()
