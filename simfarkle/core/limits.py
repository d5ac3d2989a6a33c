"""Sizes past which input is refused. Each is far above what real games need."""

FILE_BYTES = 1_000_000
EXTENDS_DEPTH = 20
NAME_LENGTH = 200
POINTS = 1_000_000
TARGET = 10_000_000
TRIALS = 10**12
ARRAY_ROWS = 10**9
POLICIES = 500
WORKERS = 1024
SEED = 2**64 - 1
TABLE_BYTES = 2 * 2**30
CACHE_BYTES = 4 * 2**30
