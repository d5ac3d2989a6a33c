"""Seeds, and the keys that kernels take in their place. `streams` turns a key into draws."""

import secrets

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.parsing import Count, parse_count

STREAM_VERSIONS = {"farkle": 2, "yahtzee": 1, "trash": 1, "golf": 1}
"""Raise a game's whenever the same seed would play it differently: checkpoints record it."""

Bits = np.uint64


def resolve_seed(seed: Count | None) -> int:
    """The seed given, or a fresh one small enough for any JSON reader to hold exactly."""
    return secrets.randbelow(2**53) if seed is None else parse_count(seed, "seed", 0, limits.SEED)


def seed_key(seed: int) -> Bits:
    """What kernels take in place of a seed. Neighbouring seeds get unrelated keys."""
    return np.uint64(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
