"""The random streams again, in plain integers, so that plain games can meet the kernels' dice."""

import numpy as np

WORD = 2**64
GOLDEN = 0x9E3779B97F4A7C15


def trial_stream(seed, trial):
    key = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return (key + trial * (2**24 + 43) * GOLDEN) % WORD


def draw(stream, index):
    bits = (stream + index * GOLDEN) % WORD
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def below(bits, count):
    return (bits >> 16) * count >> 48


def faces(bits, dice):
    number = below(bits, 6**dice)
    return tuple(number // 6**place % 6 + 1 for place in reversed(range(dice)))
