"""Lists and counts, as a sentence has them."""

from collections.abc import Iterable


def listed(words: Iterable[str], joiner: str = "and") -> str:
    words = list(words)
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if abs(count) == 1 else plural or noun + 's'}".replace(
        "-", "−", count < 0
    )
