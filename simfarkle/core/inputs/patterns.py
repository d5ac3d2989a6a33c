"""The notation for a combination of dice, such as `AABB` or `1234`.

A digit is that face. A letter is any face: unlike letters are unlike faces, and none is one of the
pattern's digits. Order does not matter.
"""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable

from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted

Faces = tuple[int, ...]

_DIGITS, _LETTERS = "123456", "ABCDEF"


def parse_pattern(typed: object, what: str) -> str:
    """In one spelling: the digits in order, then the letters from A, the commonest first."""
    text = re.sub(r"[\s'\"]", "", as_text(typed)).upper()
    if not re.fullmatch("[0-9A-Z]+", text):
        raise SimfarkleError(
            f"{what}: cannot read {quoted(typed)} as a pattern. Write a digit for a face and a "
            "letter for any face, as in 1234 or AABB."
        )
    digits = sorted(filter(str.isdigit, text))
    if strangers := [digit for digit in digits if digit not in _DIGITS]:
        raise SimfarkleError(
            f"{what}: {quoted(typed)} has a {strangers[0]}, but a die's faces are 1 to 6."
        )
    if len(set(text)) > len(_DIGITS):
        raise SimfarkleError(
            f"{what}: {quoted(typed)} needs {len(set(text))} different faces, and a die has six."
        )
    counts = sorted(Counter(filter(str.isalpha, text)).values(), reverse=True)
    return "".join([*digits, *map(str.__mul__, _LETTERS, counts)])


def parse_patterns(typed: Iterable[object], what: str) -> tuple[str, ...]:
    patterns = tuple(parse_pattern(each, what) for each in typed)
    for pattern, count in Counter(patterns).items():
        if count > 1:
            raise SimfarkleError(f"{what} gives the pattern {pattern} twice. Remove one.")
    return patterns


def check_lengths(patterns: Iterable[str], dice: int, what: str) -> None:
    for pattern in patterns:
        if len(pattern) > dice:
            raise SimfarkleError(
                f"{what}: {quoted(pattern)} needs {len(pattern)} dice, and these rules have "
                f"{dice}. Shorten it, or set dice."
            )


@functools.lru_cache(maxsize=256)
def showing(pattern: str) -> dict[Faces, int]:
    """Every sorted set of dice that is just this pattern, with the face of its first character."""
    letters = list(dict.fromkeys(filter(str.isalpha, pattern)))
    free = [digit for digit in _DIGITS if digit not in pattern]
    found = {}
    for faces in itertools.permutations(free, len(letters)):
        dice = list(map(int, pattern.translate(str.maketrans("".join(letters), "".join(faces)))))
        found[tuple(sorted(dice))] = dice[0]
    return found
