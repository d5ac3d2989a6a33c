"""The base of every game's `Rules`: frozen, checked data that loads from a preset or a file."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import parse_choice, parse_count, parse_switch
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.core.rules.rule_files import canonical_keys, read_layers


def read_with(parse: Callable[[object, str], object]) -> BeforeValidator:
    """Annotate a key with the parser of its value, which is also told the key's name."""

    def validate(value: object, info: ValidationInfo) -> object:
        return parse(value, str(info.field_name))

    return BeforeValidator(validate)


def whole(low: int, high: int) -> BeforeValidator:
    return read_with(lambda value, key: parse_count(value, key, low, high))


def one_of(*choices: str) -> BeforeValidator:
    return read_with(lambda value, key: parse_choice(value, f"{key} value", choices))


SWITCH = read_with(parse_switch)


class GameRules(BaseModel):
    """A game's keys. The fields' defaults are the first of its `PRESETS`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    GAME: ClassVar[str]
    PRESETS: ClassVar[tuple[str, ...]]
    _HEADINGS: ClassVar[dict[str, str]] = {}
    """For rule files, by the key with which each group of keys starts."""

    name: str
    extends: str = Field(exclude=True, repr=False)
    """The preset that these rules rest on, through however many files."""

    def __init__(self, /, **keys: Any) -> None:
        keys = canonical_keys(keys, list(type(self).model_fields))
        preset = parse_choice(keys.pop("extends", self.PRESETS[0]), "preset", self.PRESETS)
        _, layers = read_layers(preset, self._preset_files(), list(type(self).model_fields))
        base = {key: value for _, settings in layers for key, value in settings.items()}
        name = _parse_name(keys.pop("name", preset))
        try:
            super().__init__(**{**base, **keys, "name": name, "extends": preset})
        except ValidationError as errors:
            first = errors.errors()[0]
            cause = first.get("ctx", {}).get("error") or f"{first['loc'][0]}: {first['msg']}."
            raise SimfarkleError(str(cause)) from None

    @classmethod
    def load(cls, source: "Self | PathLike | None" = None, /, **overrides: Any) -> Self:
        """A preset, a TOML file or other rules (by default the first preset), with keys changed."""
        return cls._load_stored(source, overrides)

    @classmethod
    def _load_stored(cls, source: "Self | PathLike | None", keys: Mapping[str, Any]) -> Self:
        """`load`, for keys from a stored file such as a record, which must always open."""
        fields = list(cls.model_fields)
        overrides = canonical_keys(keys, fields)
        if "extends" in overrides:
            raise SimfarkleError("extends belongs in a rule file. Name those rules directly.")
        if isinstance(source, cls):
            given = {key: value for key, value in source if key in source.model_fields_set}
            return cls(**given | overrides) if overrides else source
        if source is None:
            source = cls.PRESETS[0]
        if not isinstance(source, str | os.PathLike):
            raise SimfarkleError(
                f"rules must be a preset, a file or {cls.GAME}.Rules, not {quoted(source)}."
            )
        preset, layers = read_layers(source, cls._preset_files(), fields)
        path, top = layers[-1]
        merged = {key: value for _, settings in layers for key, value in settings.items()}
        merged |= {"name": top.get("name", path.stem), "extends": preset} | overrides
        try:
            return cls(**merged)
        except SimfarkleError as error:
            culprit = str(error).removeprefix("Unknown ").split()[0].rstrip(":")
            files = [file for file, settings in layers if culprit in settings]
            if files and culprit not in overrides and files[-1] not in cls._preset_files().values():
                raise SimfarkleError(f"{files[-1]}: {error}") from None
            raise

    # pydantic's own versions of these three check nothing, and kernels trust their rules.
    # `copy.replace` calls the first.

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        changes = canonical_keys(update or {}, list(type(self).model_fields))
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
        folder = Path(__file__).parents[2] / cls.GAME / "presets"
        return {name: folder / f"{name}.toml" for name in cls.PRESETS}

    def to_dict(self) -> dict[str, Any]:
        """Every key, and `name`."""
        return self.model_dump(mode="json")

    def to_toml(self) -> str:
        """A rule file to edit, which loads as these rules."""
        values = self.to_dict()
        lines = [f"name = {_toml(values.pop('name'))}", f"extends = {_toml(self.extends)}"]
        values.pop("extends", None)
        for key, value in values.items():
            meaning = type(self).model_fields[key].description
            if key in self._HEADINGS:
                lines += ["", "", f"## {self._HEADINGS[key]}"]
            lines += ["", f"# {meaning}", f"{key} = {_toml(value)}"]
        return "\n".join(lines) + "\n"

    def describe(self) -> Result:
        """The rules in words, and the game's presets."""
        notes = ["Presets:"]
        for name, file in self._preset_files().items():
            summary = file.read_text("utf-8").partition("\n")[0].removeprefix("# ")
            notes.append(f"  {name}: {summary}")
        return Result(
            rules=self,
            title="The rules in force",
            rows=[{"rule": rule, "text": text} for rule, text in self._in_words().items()],
            columns=[Column("rule"), Column("text", "In words")],
            headline={"presets": list(self.PRESETS)},
            notes=notes,
            verdict="Change a rule with --set key=value, or edit the file from --format toml.",
        )

    def _usual_keys(self) -> dict[str, Any]:
        """The values that a checkpoint leaves unsaid."""
        return self.load().to_dict()

    def _in_words(self) -> Mapping[str, str]:
        """Each rule in force, by its heading."""
        raise NotImplementedError


def _parse_name(value: object) -> str:
    name = as_text(value).strip() if isinstance(value, str | int) else ""
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise SimfarkleError(f"name must be text of 1 to {limits.NAME_LENGTH} characters.")
    return name.encode(errors="replace").decode()


def _toml(value: object) -> str:
    # JSON's strings, numbers, booleans and arrays are TOML's too, but for a bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
