"""Sixteen turns are solved at once, one in each lane."""

from simfarkle.core.compiled.lanes import of_width

LANES = 16
load, store, spread = of_width(LANES)
