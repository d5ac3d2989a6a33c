"""Commands to print, which mean the same in sh, cmd.exe and PowerShell."""

import re
from collections.abc import Iterable

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import plain_name

_BARE = re.compile(r"[A-Za-z0-9_+=:,./-]+")
# What some shell acts on even between double quotes, and a quote that `--set` would strip.
_ACTIVE = re.compile(r"""["$`\\!%“”„]|(?<==)'""")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def command_line(words: Iterable[str]) -> str:
    """Double quotes are all that the shells share, so what those cannot hold is escaped."""
    return " ".join(word if _BARE.fullmatch(word) else f'"{escaped(word)}"' for word in words)


def escaped(word: str, active: re.Pattern[str] = _ACTIVE) -> str:
    word = active.sub(lambda match: _escape(match[0]), word)
    return "".join(c if c.isprintable() or c > "\uffff" else _escape(c) for c in word)


def _escape(character: str) -> str:
    return f"\\u{ord(character):04x}"


def unescaped(value: str) -> str:
    """A value of `--set`, in which `\\u0024` is a dollar sign, as it is in a rule file."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)


def parse_setting(setting: str, what: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise SimfarkleError(f"{what} takes key=value, not {quoted(setting)}.")
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = value[1:-1]
    return plain_name(key).replace("-", "_"), unescaped(value)
