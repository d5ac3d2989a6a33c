"""Commands to print, which mean the same in sh, cmd.exe and PowerShell."""

import re
from collections.abc import Iterable

_BARE = re.compile(r"[A-Za-z0-9_+=:,./-]+")
# What some shell acts on even between double quotes, and a quote that `--set` would strip.
_ACTIVE = re.compile(r"""["$`\\!%“”„]|(?<==)'""")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def command_line(words: Iterable[str]) -> str:
    """Double quotes are all that the shells share, so what those cannot hold is escaped."""
    return " ".join(word if _BARE.fullmatch(word) else f'"{_escaped(word)}"' for word in words)


def _escaped(word: str) -> str:
    word = _ACTIVE.sub(lambda match: _escape(match[0]), word)
    return "".join(c if c.isprintable() or c > "\uffff" else _escape(c) for c in word)


def _escape(character: str) -> str:
    return f"\\u{ord(character):04x}"


def unescaped(value: str) -> str:
    """A value of `--set`, in which `\\u0024` is a dollar sign, as it is in a rule file."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
