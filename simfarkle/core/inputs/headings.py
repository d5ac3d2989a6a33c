"""Which of a table's columns are ours, which are the user's own, and which are slips."""

import difflib
import itertools
import re
from collections.abc import Mapping, Sequence

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import plain_name

Columns = Mapping[str, Sequence[str] | re.Pattern[str]]
"""Our columns, each with the words that would be slips for it, or a pattern for its synonyms."""


def column_named(heading: object, columns: Columns) -> str | None:
    """Our name for the column, however its words were joined; None for the user's own."""
    typed = _letters(heading)
    for name, others in columns.items():
        if typed == _letters(name) or (isinstance(others, re.Pattern) and others.fullmatch(typed)):
            return name
    return None


def refuse_slips(headings: Sequence[object], columns: Columns) -> None:
    """Refuse a heading that looks meant for a missing column, which would be left at a default."""
    found = [column_named(heading, columns) for heading in headings]
    own = dict.fromkeys(each for each, name in zip(headings, found, strict=True) if not name)
    missing = [name for name in columns if name not in found]
    for heading, name in itertools.product(own, missing):
        others = columns[name]
        words = map(_letters, (name, *(() if isinstance(others, re.Pattern) else others)))
        if any(_is_slip(_letters(heading), word) for word in words):
            raise SimfarkleError(
                f"Unknown column {quoted(heading)}. Did you mean {name!r}? "
                "Rename it, or drop it if it is your own."
            )


def _letters(name: object) -> str:
    return plain_name(name).replace("-", "")


def _is_slip(typed: str, word: str) -> bool:
    """Strict enough that `seed` is no slip for `need`, nor `file` for `filled`."""
    if len(typed) == len(word) and typed[0] == word[0]:
        changed = sum(a != b for a, b in zip(typed, word, strict=True))
        if changed <= 1 or (changed == 2 and sorted(typed) == sorted(word)):
            return True
    return difflib.SequenceMatcher(None, typed, word).ratio() >= 0.85
