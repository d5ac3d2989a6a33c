"""Compiling a user's Python so that it gives Python's own answer, or none.

Numba reads Python loosely: integers wrap, `2 ** -1` is 0, an unset variable is 0. So a function is
compiled only if each operation in it is listed here, for operands on which Python, NumPy and Numba
agree; and it raises as soon as a number leaves the range in which they do. The caller then asks
Python. Nothing listed has a side effect.
"""

import inspect
import math
import operator as op
import re
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import analysis, compiler, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import DeadBranchPrune, IRProcessing
from numba.extending import overload, register_jitable

from simfarkle.core.inputs.errors import is_builtin_error

_LIMIT = 2**31
"""Below this, no product overflows, and an integer that Numba holds as a float is still exact."""


class Unfaithful(Exception):
    """Compiled, this might not mean what it does in Python."""


def compile_faithfully(function: Any, callers: tuple[Any, ...] = ()) -> Any:
    """A Numba function. Typing it, or calling it, raises wherever it could differ from Python."""
    _require(type(function) is FunctionType and function not in callers)
    code = function.__code__
    _require(not code.co_exceptiontable)  # an `except` would catch the guards
    _require(not code.co_kwonlyargcount and not code.co_flags & inspect.CO_VARARGS)
    _require(not vars(function) and is_plain(function.__defaults__ or ()))

    class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            self.state.callers = (*callers, function)
            steps = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            steps.passes = [step for step in steps.passes if step[0] is not DeadBranchPrune]
            steps.add_pass_after(_add_guards, IRProcessing)
            steps.add_pass_after(_check_operands, NopythonTypeInference)
            steps.finalize()
            return [steps]

    return numba.njit(function, boundscheck=True, pipeline_class=Pipeline)


def is_plain(value: Any) -> bool:
    """Whether compiled code may hold this as a constant."""
    if type(value) is tuple:
        return all(map(is_plain, value))
    if type(value) is np.ndarray:
        usual = value.dtype in (np.bool_, np.int64, np.float64)
        return usual and value.ndim > 0 and bool((np.abs(value * 1.0) < _LIMIT).all())
    if type(value) in (float, np.float64):
        return not math.isnan(value)
    return type(value) in (bool, np.bool_, int, np.int64) and -_LIMIT < value < _LIMIT


def _require(condition: object) -> None:
    if not condition:
        raise Unfaithful


def _small(value: Any) -> None:
    """Raises if the value is a number out of range."""


@overload(_small)  # type: ignore[untyped-decorator]
def _compiled_small(value: Any) -> Any:
    def check(value: Any) -> None:
        if not -_LIMIT < value < _LIMIT:
            raise Unfaithful

    def skip(value: Any) -> None:
        pass

    return check if isinstance(value, types.Number) else skip


@register_jitable  # type: ignore[untyped-decorator]
def _guard_shift(value: int, places: int) -> None:
    if not 0 <= places < 32:
        raise Unfaithful


@register_jitable  # type: ignore[untyped-decorator]
def _guard_power(base: int, power: int) -> None:
    _guard_shift(base, power)
    _small(float(base) ** power)


@register_jitable  # type: ignore[untyped-decorator]
def _int(value: float) -> int:
    _small(value)
    return int(value)


@register_jitable  # type: ignore[untyped-decorator]
def _round(value: float) -> int:
    _small(value)
    return round(value)


_GUARDS = {op.lshift: _guard_shift, op.rshift: _guard_shift, op.pow: _guard_power}


def _kind(kind: Any) -> str:
    """A type in brief: `b`, `i` or `f`; `(if)` for a tuple; `i2` for a 2-D array of integers."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseAnonymousTuple):
        return f"({''.join(map(_kind, kind))})"
    if isinstance(kind, types.Array):
        return f"{_kind(kind.dtype)}{kind.ndim}"
    letters = {types.boolean: "b", types.int64: "i", types.float64: "f", types.none: "-"}
    families = {types.SliceType: ":", types.RangeType: "R", types.IteratorType: "E"}
    family = (letter for base, letter in families.items() if isinstance(kind, base))
    return letters.get(kind) or next(family, "?")


# An `f` may be an integer in Python, and a `b` may be NumPy's, for which True + True is True.
# Sums and powers of floats are left out, since their last bit depends on who works them out.
_ROW = r"(\([if]+\)|[if]1)"
_SEQUENCE = r"(\(\S*\)|[bif]\d)"
_ITERABLE = rf"({_SEQUENCE}|R|E)"
_OPERANDS: dict[tuple[Any, ...], str] = {
    (op.add, op.sub, op.mul): "[if] [bif]|b [if]",
    (op.truediv,): "[if] [if]",
    (op.floordiv, op.mod, op.pow, op.lshift, op.rshift): "i i",
    (op.and_, op.or_, op.xor): r"i i|b b|b\d b\d",
    (op.eq, op.ne): "[bif] [bif]",
    (op.eq, op.ne, op.lt, op.le, op.gt, op.ge): r"[if]\d? [if]\d?",
    (op.neg, op.pos, abs, _round, float, math.sqrt): "[if]",
    (op.invert,): r"i|b\d",
    (op.not_, bool, _int): "[bif]",
    (op.contains,): f"{_ROW} [if]",
    ("index",): r"\([if]+\) [if]",
    ("getitem", "static_getitem"): rf"{_SEQUENCE} [i:]|[bif]\d \([i:]+\)",
    (slice,): "[i-]( [i-])*",
    (len, "exhaust_iter"): _SEQUENCE,
    (min, max): f"[if]( [if])+|{_ROW}",
    (sum,): r"\(i+\)|[bi]1",
    ("sum", "any", "all", np.sum, np.any, np.all, np.count_nonzero): r"[bi]\d",
    ("min", "max", "argmin", "argmax", np.min, np.max, np.argmin, np.argmax): r"[if]\d",
    ("shape", "size"): r"[bif]\d",
    (range,): "i( i)*",
    (enumerate,): f"{_ITERABLE}( i)?",
    (zip, "getiter"): f"{_ITERABLE}( {_ITERABLE})*",
}
_LISTED = [operation for operations in _OPERANDS for operation in operations]
_MOVES = ("build_tuple", "iternext", "pair_first", "pair_second")
"""These hand values on as they are."""


def _is_known(value: object) -> bool:
    inert = (
        value is None or type(value) is str or inspect.ismodule(value) or is_builtin_error(value)
    )
    return inert or is_plain(value) or any(value is listed for listed in _LISTED)


def _operator(expression: Any) -> Any:
    return expression.immutable_fn if expression.op == "inplace_binop" else expression.fn


def _step(run: Callable[[Any], Any]) -> Any:
    """A function of the compiler's state, as one of its passes."""
    members = {
        "_name": f"simfarkle{run.__name__}",
        "__init__": lambda self: FunctionPass.__init__(self),
        "run_pass": lambda self, state: run(state) or True,
    }
    return register_pass(False, False)(type(run.__name__, (FunctionPass,), members))


@_step
def _add_guards(state: Any) -> None:
    blocks = state.func_ir.blocks
    _require(not _may_read_unset(blocks))
    helpers: dict[Any, Any] = {int: _int, round: _round}
    for block in blocks.values():
        statements, block.body = block.body, []
        for statement in statements:
            _require(isinstance(statement, ir.Assign | ir.Jump | ir.Branch | ir.Return | ir.Raise))
            value: Any = statement.value if isinstance(statement, ir.Assign) else None
            if isinstance(value, ir.Const | ir.Global | ir.FreeVar) and not _is_known(value.value):
                _require(callable(value.value))
                if value.value not in helpers:
                    helpers[value.value] = compile_faithfully(value.value, state.callers)
                value.value = helpers[value.value]
            _require(not isinstance(value, ir.Yield))
            action = value.op if isinstance(value, ir.Expr) else ""
            _require(action != "make_function")
            if action.endswith("binop") and (guard := _GUARDS.get(_operator(value))):
                _append_call(block, guard, value.lhs, value.rhs)
            block.append(statement)
            # Negation leaves a size as it is, and `-math.inf` is a usual start for a search.
            if action.endswith(("binop", "call")) or (action == "unary" and value.fn is op.invert):
                _append_call(block, _small, statement.target)
    state.func_ir._definitions = ir_utils.build_definitions(blocks)


def _may_read_unset(blocks: dict[int, Any]) -> bool:
    """Whether some path reaches a read of a variable before any assignment to it."""
    variables = analysis.compute_use_defs(blocks)
    for name in set().union(*variables.usemap.values()):
        reached = [min(blocks)]
        for label in reached:
            if name in variables.usemap[label]:
                return True
            if name not in variables.defmap[label]:
                reached += set(blocks[label].terminator.get_targets()) - set(reached)
    return False


def _append_call(block: Any, guard: Any, *arguments: Any) -> None:
    at = block.loc
    function, nothing = block.scope.redefine("$guard", at), block.scope.redefine("$guarded", at)
    block.append(ir.Assign(ir.Global(guard.__name__, guard, at), function, at))
    block.append(ir.Assign(ir.Expr.call(function, arguments, (), at), nothing, at))


@_step
def _check_operands(state: Any) -> None:
    def kind(variable: Any) -> str:
        return _kind(state.typemap[variable.name])

    def alike(first: str, second: str) -> bool:
        """Numba gives a variable one type. An integer survives being a float; nothing else does."""
        return first.replace("i", "f") == second.replace("i", "f")

    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
    for block in state.func_ir.blocks.values():
        for returned in block.find_insts(ir.Return):
            _require(alike(kind(returned.value), _kind(state.return_type)))
            _require(not re.search("[E?]", kind(returned.value)))
        for statement in block.find_insts(ir.Assign):
            value, target = statement.value, statement.target
            # An iterator that is kept could be used again, part spent.
            _require("E" not in kind(target) or (kind(target) == "E" and target.name[0] == "$"))
            if isinstance(value, ir.Var):
                _require(alike(kind(value), kind(target)))
            elif isinstance(value, ir.Expr) and value.op in ("phi", "cast"):
                _require(all(alike(kind(each), kind(target)) for each in value.list_vars()))
            elif isinstance(value, ir.Expr) and (found := _operation(state, value)):
                operation, operands = found
                given = " ".join(map(_kind, operands))
                patterns = [pattern for key, pattern in _OPERANDS.items() if operation in key]
                _require(any(re.fullmatch(pattern, given) for pattern in patterns))


def _operation(state: Any, expression: Any) -> tuple[Any, list[Any]] | None:
    """What to look up in `_OPERANDS`, and its operands' types; None if there is no need."""

    def typed(*variables: Any) -> list[Any]:
        return [state.typemap[variable.name] for variable in variables]

    match expression.op:
        case "binop" | "inplace_binop":
            operands = typed(expression.lhs, expression.rhs)
            _require(expression.op == "binop" or not isinstance(operands[0], types.Array))
            return _operator(expression), operands
        case "unary":
            return expression.fn, typed(expression.value)
        case "getitem":
            return expression.op, typed(expression.value, expression.index)
        case "static_getitem":
            index = typed(expression.index_var) if expression.index_var else [types.int64]
            return expression.op, typed(expression.value) + index
        case "getiter" | "exhaust_iter":
            return expression.op, typed(expression.value)
        case "getattr":
            (owner,) = typed(expression.value)
            if isinstance(owner, types.Module):
                _require(_is_known(getattr(owner.pymod, expression.attr)))
                return None
            if expression.attr == "index" or expression.attr in getattr(owner, "fields", ()):
                return None
            return expression.attr, [owner]
        case "call":
            _require(not expression.vararg and not expression.varkwarg)
            if isinstance(typed(expression.func)[0], types.Dispatcher):  # a helper, checked in turn
                return None
            _require(not expression.kws)
            source = state.func_ir.get_definition(expression.func)
            operands = typed(*expression.args)
            if not isinstance(source, ir.Expr):
                exempt = source.value in (_small, *_GUARDS.values()) or is_builtin_error(
                    source.value
                )
                return None if exempt else (source.value, operands)
            _require(source.op == "getattr")
            (owner,) = typed(source.value)
            if isinstance(owner, types.Module):
                return getattr(owner.pymod, source.attr), operands
            return source.attr, [owner, *operands]
    _require(expression.op in _MOVES)
    return None
