"""The small parts of a report: lists and counts, a figure's digits, and commands to print."""

import heapq
import json
import math
import re
from collections import Counter
from collections.abc import Iterable

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import plain_name

FINEST = 1e-7
"""Exact figures that are nearer than this are too close to call."""

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_BARE = re.compile(r"[A-Za-z0-9_+=:,./-]+")
# What some shell acts on even between double quotes, and a quote that `--set` would strip.
_ACTIVE = re.compile(r"""["$`\\!%“”„]|(?<==)'""")
_ESCAPES = re.compile(r"(\\u[0-9a-fA-F]{4})+")
_PATTERNS = {
    "AA": "a pair",
    "AABB": "two different pairs",
    "AABBCC": "three different pairs",
    "AAABBB": "three each of two faces",
}


def listed(words: Iterable[str], joiner: str = "and") -> str:
    words = list(words)
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(phrase: str) -> str:
    """The rest keeps its case, since it may be a user's text."""
    return phrase[:1].upper() + phrase[1:]


def number_word(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if abs(count) == 1 else plural or noun + 's'}".replace(
        "-", "−", count < 0
    )


def pattern_in_words(pattern: str) -> str:
    """A combination of dice, as `parse_pattern` spells it."""
    digits = "".join(filter(str.isdigit, pattern))
    counts = list(Counter(filter(str.isalpha, pattern)).values())
    if pattern in _PATTERNS:
        return _PATTERNS[pattern]
    if len(pattern) == 1:
        return f"a single {digits or 'die'}"
    if not counts:
        is_run = len(digits) > 2 and digits in "123456"
        return f"{digits[0]}-{digits[-1]}" if is_run else " ".join(digits)
    if not digits and len(counts) == 1:
        return f"{number_word(counts[0])} alike"
    if not digits and max(counts) == 1:
        return f"{number_word(len(counts))} different faces"
    parts = [" ".join(digits) or f"{number_word(counts.pop(0))} of one face"]
    return listed([*parts, *(f"{number_word(count)} of another" for count in counts)])


def lead(figures: Iterable[float]) -> float:
    """By how much the highest figure tops the next; infinite if it stands alone."""
    best, *others = heapq.nlargest(2, figures) or [0]
    return best - others[0] if others else math.inf


def too_close(figures: Iterable[float]) -> bool:
    return lead(figures) < FINEST


def enough_digits(spec: str, figures: Iterable[float]) -> str:
    """A format such as ",.2f" or ".2%", widened to tell the highest figure from the next."""
    gap, (start, rest) = lead(figures), spec.split(".")
    if not FINEST <= gap < math.inf:
        return spec
    needed = math.floor(-math.log10(gap)) + 1 - 2 * (rest[-1] == "%")
    return f"{start}.{max(int(rest[:-1]), needed)}{rest[-1]}"


def chance_digits(spec: str, chance: float) -> str:
    """The format, widened so that a chance does not pass for none or for a certainty."""
    return enough_digits(spec, (min(chance, 1 - chance), 0))


def rounded_chance(chance: float) -> str:
    """In whole percent, where rounding never makes it look like none, or like a certainty."""
    text = f"{chance:.0%}"
    if text == "0%" and chance > 0:
        return "<1%"
    return ">99%" if text == "100%" and chance < 1 - 1e-12 else text


def chance_in_full(chance: float) -> str:
    """A percentage with three digits that count, however small it is."""
    places = 2 - math.floor(math.log10(100 * chance)) if chance > 0 else 0
    return f"{chance:.{max(places, 0)}%}"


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
    key, dot, entry = key.partition(".")
    return plain_name(key).replace("-", "_") + dot + entry.strip(), unescaped(value)
