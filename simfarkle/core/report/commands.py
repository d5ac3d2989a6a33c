"""Commands to print, which mean the same in sh, cmd.exe and PowerShell."""

import json
import re
from collections.abc import Iterable

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import plain_name

_BARE = re.compile(r"[A-Za-z0-9_+=:,./-]+")
# What some shell acts on even between double quotes, and a quote that `--set` would strip.
_ACTIVE = re.compile(r"""["$`\\!%“”„]|(?<==)'""")
_ESCAPES = re.compile(r"(\\u[0-9a-fA-F]{4})+")


def command_line(words: Iterable[str]) -> str:
    """Double quotes are all that the shells share, so what those cannot hold is escaped."""
    return " ".join(word if _BARE.fullmatch(word) else f'"{escaped(word)}"' for word in words)


def escaped(word: str, active: re.Pattern[str] = _ACTIVE) -> str:
    word = active.sub(lambda match: escape(match[0]), word)
    return "".join(c if c.isprintable() or c > "\uffff" else escape(c) for c in word)


def escape(character: str) -> str:
    """One past U+FFFF takes two, as in JSON."""
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2)
    return "".join(f"\\u{unit}" for unit in units.split())


def unescaped(value: str) -> str:
    """Text in which `\\u0024` is a dollar sign, as it is in a rule file."""
    return _ESCAPES.sub(lambda match: json.loads(f'"{match[0]}"'), value)


def parse_setting(setting: str, what: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise SimfarkleError(f"{what} takes key=value, not {quoted(setting)}.")
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = value[1:-1]
    return plain_name(key).replace("-", "_"), unescaped(value)
