"""A user's method as a tree of sums and tests, which a kernel follows with no compile.

A tree holds only the paths that Python has been seen to take. It has no answer off them, nor where
a number leaves the range in which floats are exact, as on a division by zero. Python is then asked.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import as_int
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.parts import part

UNSEEN, LEAF, LESS, AT_MOST, EQUAL, BUCKET, PIN = range(7)
"""A test has a branch for no and one for yes. A `PIN` tests for one value of many, and leads on no
to the pin of another. A `BUCKET` before them keeps those chains short."""
ADD, SUBTRACT, MULTIPLY, DIVIDE, QUOTIENT, REMAINDER, ABSOLUTE, FLOOR, ROUND = range(7, 16)
"""`QUOTIENT` and `REMAINDER` are for integers alone."""

LIMIT = 2.0**52
"""Below this, floats hold integers exactly, and the floors of their quotients too."""
REGISTERS, CONSTANT = 128, 0
"""Register `CONSTANT` holds that of the node in hand. The inputs follow it, and then results."""
UNKNOWN = -1
_BUCKETS = 31
_BRANCHES = {LEAF: 0, LESS: 2, AT_MOST: 2, EQUAL: 2, PIN: 2, BUCKET: _BUCKETS}
_NODES = 2**21  # memory is taken from the system only as it is written

NODE = np.dtype(
    [
        ("operation", np.uint8),
        ("left", np.uint8),  # registers, as are the next two
        ("right", np.uint8),
        ("result", np.uint8),
        ("branches", np.uint32),  # where the first is; the others follow it
        ("constant", np.float64),  # a leaf's is its reply
    ]
)
Nodes = NDArray[np.void]


class Step(NamedTuple):
    operation: int
    left: int = CONSTANT
    right: int = CONSTANT
    result: int = CONSTANT
    constant: float = 0.0


Path = Sequence[tuple[Step, int]]
"""Each step with the branch taken. The last is a leaf."""


@part
def bucket_of(value: float) -> int:
    return math.floor(value * 64) % _BUCKETS


@part
def _worked_out(operation: int, left: float, right: float) -> Any:
    if operation == ADD:
        return left + right
    if operation == SUBTRACT:
        return left - right
    if operation == MULTIPLY:
        return left * right
    if operation == DIVIDE:
        return left / right
    if operation == QUOTIENT:
        return np.floor(left / right)
    if operation == REMAINDER:
        return left - right * np.floor(left / right)
    if operation == ABSOLUTE:
        return abs(left)
    return np.floor(left) if operation == FLOOR else np.rint(left)


@part
def follow(nodes: Nodes, root: int, registers: Any) -> int:
    """The reply for the inputs in these registers, or `UNKNOWN`."""
    place = np.uint64(root)
    while True:
        node = nodes[place]
        operation, registers[CONSTANT] = node.operation, node.constant
        if operation <= LEAF:
            return as_int(node.constant) if operation == LEAF else UNKNOWN
        left, right, place = registers[node.left], registers[node.right], np.uint64(node.branches)
        if operation >= ADD:
            registers[node.result] = result = _worked_out(operation, left, right)
            if not abs(result) < LIMIT:
                return UNKNOWN
        elif operation == BUCKET:
            place += np.uint64(bucket_of(left))
        else:
            less, equal = left < right, left == right
            place += np.uint64(less & (operation <= AT_MOST) | equal & (operation >= AT_MOST))


@kernel(_nrt=False)
def _follow(nodes: Nodes, root: int, registers: Any) -> int:
    return follow(nodes, root, registers)


class UntraceableError(Exception):
    """No tree can hold what the method does."""


class Forest:
    """The trees of one table. No kernel may be following them while they grow."""

    def __init__(self) -> None:
        self.nodes: Nodes = np.zeros(_NODES, NODE)
        self._steps: dict[int, tuple[Step, int]] = {}  # the same, for Python to read quickly
        self._registers, self._used = np.zeros(REGISTERS), 1

    def reserve(self, count: int) -> int:
        """The first of so many unseen nodes, which is never 0."""
        if self._used + count > len(self.nodes):
            raise UntraceableError
        self._used += count
        return self._used - count

    def reply(self, root: int, inputs: Sequence[int]) -> int:
        self._registers[1 : 1 + len(inputs)] = inputs
        return _follow(self.nodes, root, self._registers)

    def graft(self, place: int, path: Path) -> None:
        """Add a path from this root."""
        for step, branch in path:
            while (found := self._node(place, step))[0] != step:
                if not step.operation == found[0].operation == PIN or step.left != found[0].left:
                    raise UntraceableError
                place = found[1]
            place = found[1] + branch

    def _node(self, place: int, otherwise: Step) -> tuple[Step, int]:
        """The step there and its first branch. An unseen node becomes this step."""
        if place not in self._steps:
            branches = self.reserve(_BRANCHES.get(otherwise.operation, 1))
            self._steps[place] = otherwise, branches
            self.nodes[place] = *otherwise[:-1], branches, otherwise.constant
        return self._steps[place]
