"""Numbers that note what is done with them, so that one call of a method yields a path of its tree.

Python itself works out every value. Comparisons give real booleans, and note the branch taken.
For whatever a tree cannot work out, such as an index or a root, the operand is *pinned*: the path
then holds for that value of it alone.
"""

import dis
import math
import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from simfarkle.core.policies import decision_trees as trees
from simfarkle.core.policies.decision_trees import CONSTANT, LIMIT, Path, Step, UntraceableError

_MOST_STEPS = 256
_WHOLE, _FLOATS = (bool, int, np.int64), (float, np.float64)
_INFIX = dis.opmap["BINARY_OP"]


class Trace:
    def __init__(self, inputs: int) -> None:
        self._path: list[tuple[Step, int]] = []
        self._registers = 1 + inputs

    def note(self, step: Step, branch: int = 0) -> None:
        if len(self._path) == _MOST_STEPS:
            raise UntraceableError
        self._path.append((step, branch))

    def result(self, step: Step, value: Any) -> "Traced":
        """Note a step that works out this value."""
        if self._registers == trees.REGISTERS or not -LIMIT < value < LIMIT:
            raise UntraceableError
        self.note(step._replace(result=self._registers))
        self._registers += 1
        return Traced(self, self._registers - 1, value)

    def ending_in(self, reply: int) -> Path:
        return [*self._path, (Step(trees.LEAF, constant=reply), 0)]


def pinned(number: Any) -> Any:
    """Its plain value."""
    if type(number) is not Traced:
        return number
    trace, register, value = number.trace, number.register, number.value
    trace.note(Step(trees.BUCKET, register), trees.bucket_of(float(value)))
    trace.note(Step(trees.PIN, register, constant=float(value)), 1)
    return value


def _plain(number: Any) -> Any:
    return number.value if type(number) is Traced else number


def _step(operation: int, left: Any, right: Any) -> Step | None:
    """None if a tree cannot hold the operands."""
    registers, constant = [], 0.0
    for each in (left, right):
        if type(each) in _FLOATS or (type(each) in _WHOLE and -LIMIT < each < LIMIT):
            constant = float(each)
        elif type(each) is not Traced:
            return None
        registers.append(each.register if type(each) is Traced else CONSTANT)
    return Step(operation, registers[0], registers[1], constant=constant)


def _test(function: Callable[[Any, Any], Any], operation: int, swap: bool = False) -> Any:
    def method(self: "Traced", other: Any) -> Any:
        if not (step := _step(operation, *((other, self) if swap else (self, other)))):
            return function(pinned(self), other)
        outcome = function(self.value, _plain(other))
        self.trace.note(step, bool(outcome) != (function is operator.ne))
        return outcome

    return method


def _arithmetic(function: Callable[[Any, Any], Any], operation: int = 0) -> tuple[Any, Any]:
    """The method and its reflection. Without an `operation`, the operands are pinned."""

    def work_out(trace: Trace, left: Any, right: Any) -> Any:
        value = function(_plain(left), _plain(right))
        whole = type(value) in _WHOLE
        if operation == trees.ADD and not whole:
            # Only `+` will do: `sum` carries the rounding errors of real floats, and not of ours.
            caller = sys._getframe(2)
            if caller.f_code.co_code[caller.f_lasti] != _INFIX:
                raise UntraceableError
        listed = operation and (whole or operation not in (trees.QUOTIENT, trees.REMAINDER))
        if listed and (step := _step(operation, left, right)):
            return trace.result(step, value)
        return function(pinned(left), pinned(right))

    return (
        lambda self, other: work_out(self.trace, self, other),
        lambda self, other: work_out(self.trace, other, self),
    )


def _unary(function: Callable[[Any], Any], operation: int) -> Any:
    return lambda self: self.trace.result(Step(operation, self.register), function(self.value))


def _when_pinned(function: Callable[..., Any]) -> Any:
    return lambda *operands: function(*map(pinned, operands))


def _refused(*_: object) -> Any:
    raise UntraceableError


class Traced:
    """An integer or a float that depends on the position."""

    __slots__ = ("register", "trace", "value")
    __array_ufunc__ = None  # so that NumPy's numbers leave their operators to ours

    def __init__(self, trace: Trace, register: int, value: Any) -> None:
        self.trace, self.register, self.value = trace, register, value

    __lt__, __gt__ = _test(operator.lt, trees.LESS), _test(operator.gt, trees.LESS, swap=True)
    __le__, __ge__ = _test(operator.le, trees.AT_MOST), _test(operator.ge, trees.AT_MOST, swap=True)
    __eq__, __ne__ = _test(operator.eq, trees.EQUAL), _test(operator.ne, trees.EQUAL)

    __add__, __radd__ = _arithmetic(operator.add, trees.ADD)
    __sub__, __rsub__ = _arithmetic(operator.sub, trees.SUBTRACT)
    __mul__, __rmul__ = _arithmetic(operator.mul, trees.MULTIPLY)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv, trees.DIVIDE)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv, trees.QUOTIENT)
    __mod__, __rmod__ = _arithmetic(operator.mod, trees.REMAINDER)
    __abs__, __floor__ = _unary(abs, trees.ABSOLUTE), _unary(math.floor, trees.FLOOR)
    _nearest = _unary(round, trees.ROUND)

    __divmod__, __rdivmod__ = _arithmetic(divmod)
    _power, __rpow__ = _arithmetic(operator.pow)
    __and__, __rand__ = _arithmetic(operator.and_)
    __or__, __ror__ = _arithmetic(operator.or_)
    __xor__, __rxor__ = _arithmetic(operator.xor)
    __lshift__, __rlshift__ = _arithmetic(operator.lshift)
    __rshift__, __rrshift__ = _arithmetic(operator.rshift)
    __index__, __invert__ = _when_pinned(operator.index), _when_pinned(operator.invert)
    __float__, __hash__ = _when_pinned(float), _when_pinned(hash)
    __repr__ = __str__ = __format__ = __array__ = _refused

    def __pow__(self, power: Any) -> Any:
        if type(self.value) is type(power) is int and 1 <= power <= 3:
            return math.prod([self] * power)
        return self._power(power)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __pos__(self) -> "Traced":
        return self

    def __neg__(self) -> Any:
        return self * -1

    def __ceil__(self) -> Any:
        return -math.floor(-self)

    def __trunc__(self) -> Any:
        return math.ceil(self) if self < 0 else math.floor(self)

    def __int__(self) -> int:
        return int(pinned(math.trunc(self)))

    def __round__(self, digits: Any = None) -> Any:
        return self._nearest() if digits is None else round(pinned(self), pinned(digits))
