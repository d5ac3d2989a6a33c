"""Finding and reading presets and rule files, through every `extends`."""

import json
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import PathLike, read_text
from simfarkle.core.inputs.parsing import has_thousands_dot, parse_choice, plain_name

Layer = tuple[Path, dict[str, Any]]

_SETTING = re.compile(r"\s*([A-Za-z][\w -]*?)\s*=\s*(.*)")
_QUOTED_EXTENDS = re.compile(r"""^[ \t]*["']?extends["']?\s*=\s*["“„].*?["”“]""", re.I | re.M)
_MEANT_ESCAPE = re.compile(r"\\(\\|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")
_STRING_OR_COMMENT = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*"""
_PLUS = re.compile(rf"{_STRING_OR_COMMENT}|(?<=[=\[,\s])(\+[0-9][\w.+]*)")
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\u00a0": " "})


def read_layers(
    source: PathLike, presets: Mapping[str, Path], keys: Sequence[str]
) -> tuple[str, list[Layer]]:
    """The preset that `source` rests on, and each file's settings, from the base upwards.

    The first preset is the game's default.
    """
    layers: list[Layer] = []
    path = _locate(source, Path(), presets)
    while True:
        if any(os.path.realpath(path) == os.path.realpath(seen) for seen, _ in layers):
            circle = " -> ".join([*(seen.name for seen, _ in layers), path.name])
            raise SimfarkleError(f"These rule files extend each other in a circle: {circle}.")
        if len(layers) > limits.EXTENDS_DEPTH:
            raise SimfarkleError(f"{source} extends more than {limits.EXTENDS_DEPTH} files deep.")
        # Presets are known to be UTF-8, which spares quick commands the decoder's import.
        text = path.read_text("utf-8") if path in presets.values() else read_text(path, "rule file")
        settings = _read_settings(path, text, keys)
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


def _read_settings(path: Path, text: str, keys: Sequence[str]) -> dict[str, Any]:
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
        return canonical_keys(document, keys)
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


def canonical_keys(settings: Mapping[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    """The settings under their keys' own spellings."""
    result: dict[str, Any] = {}
    for typed, value in settings.items():
        if isinstance(value, dict) and plain_name(typed) not in map(plain_name, keys):
            raise SimfarkleError(f"Rule keys are flat. Remove the heading [{typed}].")
        key = parse_choice(typed, "rule key", keys)
        if key in result:
            raise SimfarkleError(f"The rule key {key!r} is given twice. Remove one.")
        result[key] = value
    return result
