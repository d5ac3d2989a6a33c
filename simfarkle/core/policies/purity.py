"""Whether a user's method may be traced: it changes nothing, reads nothing that changes, and cannot
tell a traced number from a real one. All that its code names must be data, a function listed here,
or code of which the same holds. A list that grows by `+=` gets past, but not past the examiner.
"""

import bisect
import builtins
import dis
import inspect
import itertools
import math
from collections.abc import Collection
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from simfarkle.core.inputs.errors import is_builtin_error
from simfarkle.core.policies.decision_trees import UntraceableError

_HARMLESS = (
    *(abs, all, any, bool, divmod, enumerate, float, int, len, max, min, pow, range, reversed),
    *(dict, list, round, sorted, sum, super, tuple, zip, bisect.bisect_left, bisect.bisect_right),
    *(math.ceil, math.exp, math.floor, math.log, math.log2, math.log10, math.sqrt, math.tanh),
    *(math.trunc, dict.get, dict.items, dict.keys, dict.values),
    *(list.count, list.index, tuple.count, tuple.index),
)
_ATOMS = (bool, int, float, str, range, type(None), np.bool_, np.int64, np.float64)
_COLLECTIONS = (tuple, list, dict, set, frozenset)
_UNCALLED = {
    f"__{name}__"
    for name in (
        *("init", "post_init", "new", "init_subclass", "repr", "str", "eq", "hash", "replace"),
        *("setattr", "delattr", "reduce", "getstate", "setstate", "getnewargs", "annotate_func"),
    )
}
"""Special methods that classes often have, and that working out a move has no call for."""
_READS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR")
_BARRED = (
    *("STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR", "DELETE_DEREF"),
    *("PUSH_EXC_INFO", "MATCH_CLASS", "LOAD_BUILD_CLASS"),
)
_MOST_VALUES = 100_000
_HEAP_TYPE = 1 << 9
_MISSING = object()


class Purity:
    """Raises `UntraceableError` unless these methods are pure."""

    def __init__(
        self,
        policy: object,
        methods: Collection[str],
        shown: Collection[str],
        trusted: Collection[Any],
    ) -> None:
        """`shown` are the attributes of its arguments; `trusted`, our functions that trace well."""
        self._trusted = {id(each) for each in (*_HARMLESS, *trusted)}
        self._seen: dict[int, object] = {}
        self._names = set(methods)
        # Code does not say whose attribute it reads, so every name is looked up on every owner.
        self._owners: list[Any] = [(), [], {}, set(), 0, 0.0]
        self._admit(policy)
        found, progress = set(shown), None
        while progress != (progress := (len(self._seen), len(self._names), len(self._owners))):
            for owner, name in [(owner, name) for owner in self._owners for name in self._names]:
                for value in self._attributes(owner, name):
                    found.add(name)
                    self._admit(value)
        _require(self._names <= found)

    def _attributes(self, owner: Any, name: str) -> list[Any]:
        found = [inspect.getattr_static(owner, name, _MISSING)]
        if isinstance(found[0], MemberDescriptorType) or name in getattr(
            type(owner), "_fields", ()
        ):
            return [getattr(owner, name, None)]
        if id(super) in self._seen:
            found += [vars(kind).get(name, _MISSING) for kind in type(owner).__mro__]
        return [value for value in found if value is not _MISSING]

    def _admit(self, value: Any) -> None:
        kind = type(value)
        if kind in _ATOMS or id(value) in self._seen:
            return
        self._seen[id(value)] = value
        _require(len(self._seen) < _MOST_VALUES)
        if id(value) in self._trusted or is_builtin_error(value):
            return
        if kind in _COLLECTIONS:
            _require(len(value) < _MOST_VALUES)
            self._admit_all(*value, *(value.values() if kind is dict else ()))
        elif kind is FunctionType:
            self._admit_function(value)
        elif kind in (property, staticmethod):
            self._admit(value.fget if kind is property else value.__func__)
        elif kind is np.ndarray:
            _require(value.dtype.type in _ATOMS and value.size < _MOST_VALUES)
            self._owners.append(value)
        else:
            if kind is not ModuleType:
                self._admit_instance(value)
            self._owners.append(value)

    def _admit_all(self, *values: Any) -> None:
        for value in values:
            self._admit(value)

    def _admit_instance(self, value: Any) -> None:
        for kind in type(value).__mro__:
            if kind not in (object, tuple, SimpleNamespace):
                _require(kind.__flags__ & _HEAP_TYPE)  # or else it is written in C
                _require(not {"__getattr__", "__get__"} & vars(kind).keys())
                for name, member in vars(kind).items():
                    if name.startswith("__") and name not in _UNCALLED and callable(member):
                        self._admit(member)
        if isinstance(value, tuple):
            self._admit_all(*value)

    def _admit_function(self, function: FunctionType) -> None:
        code = function.__code__
        self._admit_all(function.__defaults__, function.__kwdefaults__, vars(function))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if name != "__class__":  # that is for `super`
                self._admit(cell.cell_contents)
        self._admit_code(code, function)

    def _admit_code(self, code: CodeType, function: FunctionType) -> None:
        after_singleton = False
        instructions = [*dis.get_instructions(code)]
        for each, following in itertools.pairwise(instructions + instructions[:1]):
            action, subject = each.opname, each.argval
            if action == "LOAD_GLOBAL":
                value = function.__globals__.get(subject, getattr(builtins, subject, None))
                if type(value) is type and following.opname in _READS:  # read, and never called
                    self._owners.append(value)
                else:
                    self._admit(value)
            elif action in _READS:
                self._names.add(subject)
            elif isinstance(subject, CodeType):
                self._admit_code(subject, function)
            else:
                _require(each.opcode not in dis.hasname and action not in _BARRED)
                _require(action != "STORE_DEREF" or subject not in function.__code__.co_freevars)
                _require(action != "IS_OP" or after_singleton)
            singleton = action == "LOAD_CONST" and type(subject) in (bool, type(None))
            after_singleton = singleton or action == "LOAD_COMMON_CONSTANT"


def _require(condition: object) -> None:
    if not condition:
        raise UntraceableError
