"""Patterns of dice, from their text: a digit is that face, and unlike characters are unlike."""

import functools
import itertools


@functools.cache
def showing(pattern, dice):
    """The sets among the dice that are this pattern."""
    found = set()
    for some in set(itertools.permutations(dice, len(pattern))):
        pairs = set(zip(pattern, some, strict=True))
        one_to_one = len(pairs) == len(set(pattern)) == len(set(some))
        if one_to_one and all(mark.isalpha() or int(mark) == die for mark, die in pairs):
            found.add(tuple(sorted(some)))
    return found
