"""Whether a user's policy answers from the position alone, or remembers, or tosses a coin."""

import collections
import contextlib
import dis
import functools
import gc
import inspect
import io
import itertools
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError, quoted, summary
from simfarkle.core.policies.base import GamePolicy, is_library, is_ours, policy_name

_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR")
_ADDERS = ("append", "extend", "add")
_LOOK_UPS = {"BINARY_SUBSCR", "[]", "get", "setdefault"}
_BY_NAME = {"getattr", "hasattr", "globals", "vars", "__dict__"}
_SPECIAL = ("__call__", "__getattr__", "__getitem__", "__contains__", "__iter__", "__next__")
"""Methods that run without being named."""


_Place = tuple[int, str]
"""Which scope, and the name there. Scope 0 is the policy's own attributes."""

_OFTEN_CHECKED, _ALWAYS_CHECKED, _THEN_EVERY = 32, 2000, 64
_REPEATS, _REMEMBERED = 8, 251
_RULE = "A dice policy must depend on its arguments alone: no memory and no randomness."


class Snapshot(pickle.Pickler):
    """The `content` of a value and of all that it holds, to compare with a later one."""

    def __init__(self, value: object, caches: bool = False) -> None:
        """With `caches`, what cached properties hold counts too."""
        super().__init__(buffer := io.BytesIO())
        self._caches = caches
        self.met: list[Any] = []
        """Every object but plain numbers, text and containers."""
        self.fixed: dict[int, Any] = {}
        """By id, those that count only as themselves: code, files, locks, our own rules."""
        self.content = b""
        with contextlib.suppress(RecursionError):  # too deep to copy as well
            self.dump(value)
            self.content = buffer.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        self.met.append(value)
        if not _is_fixed(value):
            with contextlib.suppress(Exception):  # a lock or a generator cannot be taken apart
                return tuple, (), self._parts(value)
        self.fixed[id(value)] = value
        running = isinstance(value, Iterator) and not isinstance(value, io.IOBase)
        return tuple, (), (id(value), running and (repr(value), gc.get_referents(value)))

    def _parts(self, value: Any) -> object:
        if isinstance(value, collections.defaultdict) and value.default_factory:
            usual = Snapshot(value.default_factory()).content  # a mere look-up stores this
            return [pair for pair in value.items() if Snapshot(pair[1]).content != usual]
        if inspect.ismethod(value):
            return value.__func__, value.__self__
        reduced: list[Any] = [*value.__reduce_ex__(4), None]
        make, arguments, state, *items = reduced
        if not self._caches and (cached := cached_in(value)):
            state = {name: each for name, each in state.items() if name not in cached} or None
        return make, arguments, state, [list(each) for each in items if isinstance(each, Iterator)]


def _is_fixed(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return not value.flags.writeable
    if is_ours(type(value)):
        return not isinstance(value, GamePolicy | dict)
    if not inspect.ismethod(value) and "__wrapped__" in getattr(value, "__dict__", ()):
        return is_library(str(type(value).__module__))  # it may keep a cache
    return isinstance(value, type | FunctionType | ModuleType | io.IOBase)


def cached_in(value: object) -> list[str]:
    """Its cached properties that have been worked out."""
    return [
        name
        for name in getattr(value, "__dict__", ())
        if isinstance(getattr(type(value), name, None), functools.cached_property)
    ]


class Memory:
    """All that these methods read but their arguments: attributes, globals, closures and defaults.

    Code does not say whose attribute it reads, so every name is looked up on every owner. What
    `functools.cache` holds is left out, and so is a log: something that is only ever added to.
    """

    def __init__(self, policy: GamePolicy, methods: Iterable[str], dice: bool = False) -> None:
        """Of a `dice` policy, every attribute counts, read or not; but a memo kept outside it does
        not, since questions that are repeated would show what it does to an answer."""
        self._policy, self._dice = policy, dice
        self._scanned, self._memo_sizes = set[str](), dict[_Place, int]()
        self._attributes = {*methods, *_SPECIAL}
        self.names = set[str]()
        """The globals and attributes that the code reads."""
        self._packages = {
            kind.__module__.partition(".")[0] for kind in type(policy).__mro__ if not is_ours(kind)
        } - sys.stdlib_module_names
        self._met: dict[int, object] = {}
        self._scopes: list[tuple[Mapping[str, Any], set[str]]] = [(vars(policy), self._attributes)]
        self._cells: list[tuple[str, Any]] = []
        self._meet(policy)
        searched = set[_Place]()
        while new := {place: value for place, value in self._values() if place not in searched}:
            searched.update(new)
            for each in Snapshot(list(new.values())).met:
                self._meet(each)
        self._before = self._contents()
        for place, value in self._values():
            if dice and place[0] and place[1] not in self._scanned and type(value) in (dict, set):
                self._memo_sizes[place] = len(value)
        self.holds_policy = any(value is policy for _, value in self._values())
        """Whether the code knows the object by another way than `self`."""

    def changed(self) -> str | None:
        """The name of something that is not as it was."""
        now = self._contents()
        for name in cached_in(self._policy):
            self._before.setdefault((0, name), now.get((0, name), b""))
        values = dict(self._values())
        for place, _ in sorted(now.items() ^ self._before.items()):
            if not self._has_only_grown(place, values.get(place)):
                return place[1]
        self._before = now
        self._memo_sizes = {place: len(values[place]) for place in self._memo_sizes}
        return None

    def _has_only_grown(self, place: _Place, memo: Any) -> bool:
        if place not in self._memo_sizes or type(memo) not in (dict, set):
            return False
        if any(isinstance(key, str) for key in memo):  # a flag or a setting, and not a position
            return False
        if isinstance(memo, set):
            return True
        older = dict(itertools.islice(memo.items(), self._memo_sizes[place]))
        return Snapshot(older).content == self._before[place]

    def _contents(self) -> dict[_Place, bytes]:
        return {place: Snapshot(value).content for place, value in self._values()}

    def _values(self) -> Iterator[tuple[_Place, Any]]:
        for number, (scope, names) in enumerate(self._scopes):
            every = self._dice and not number
            for name in list(scope) if every else names & scope.keys():
                yield (number, name), scope[name]
        for number, (name, cell) in enumerate(self._cells, 1):
            with contextlib.suppress(ValueError):  # it is empty
                yield (-number, name), cell.cell_contents
        for name in getattr(self._policy, "__slots__", ()):
            yield (0, name), getattr(self._policy, name, None)

    def _meet(self, value: Any) -> None:
        if id(value) in self._met:
            return
        self._met[id(value)] = value
        if isinstance(value, ModuleType):
            self._scopes.append((self._members(value), self._attributes))
        elif isinstance(value, type):
            for kind in value.__mro__:
                self._meet(kind)
            if self._is_users(value.__module__):
                self._scopes.append((vars(value), self._attributes))
        elif isinstance(value, FunctionType) and self._is_users(value.__globals__.get("__name__")):
            self._meet_function(value)
        else:
            self._meet(type(value))
            if isinstance(value, random.SystemRandom):
                self.names.add("SystemRandom")
            for name in ("__wrapped__", "fget", "func"):  # a decorated function
                if inspect.getattr_static(value, name, None) is not None:
                    self._meet(getattr(value, name))

    def _is_users(self, module: object) -> bool:
        return str(module).partition(".")[0] in self._packages or not is_library(str(module))

    def _members(self, module: ModuleType) -> Mapping[str, Any]:
        if self._is_users(module.__name__):
            return vars(module)
        # A library's state is its own affair, but for the generator behind `random.choice`.
        members = {"random": np.random} if module is np else vars(module)
        return {
            name: each
            for name, each in list(members.items())
            if isinstance(each, ModuleType) or "random" in module.__name__.split(".")
        }

    def _meet_function(self, function: FunctionType) -> None:
        code, read = function.__code__, _read_by(function.__code__)
        self._attributes |= read.attributes
        self._scanned |= read.scanned
        self.names |= read.globals | read.attributes
        parameters = reversed(code.co_varnames[: code.co_argcount])
        defaults = dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False))
        self._scopes += [
            (function.__globals__, read.globals),
            (defaults | (function.__kwdefaults__ or {}), read.locals),
            (vars(function), self._attributes),
        ]
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        self._cells += [(name, cell) for name, cell in cells if name in read.locals]
        for name in read.modules:
            with contextlib.suppress(Exception):  # the policy will meet that error for itself
                self._meet(function.__builtins__["__import__"](name))


class _Read(NamedTuple):
    globals: set[str]
    locals: set[str]
    attributes: set[str]
    modules: set[str]
    scanned: set[str]
    """Those that are used for more than looking up a key."""


@functools.lru_cache(maxsize=1024)
def _read_by(code: CodeType) -> _Read:
    """The names that it loads, other than to store in them."""
    read, steps = _Read(set(), set(), set(), set(), set()), list(dis.get_instructions(code))
    # In `log.append(x)` and `calls[x] += 1`, what is loaded starts where the store does.
    stores = {
        _start(step)
        for step in steps
        if "STORE" in step.opname or (step.opname in _ATTRIBUTES and step.argval in _ADDERS)
    }
    look_ups = {
        _start(step)
        for step, after in itertools.pairwise(steps)
        if after.opname == "CONTAINS_OP"
        or _LOOK_UPS & {step.opname, step.argrepr, str(step.argval)}
    }
    for before, step in itertools.pairwise(steps):
        action, subject, stored = step.opname, step.argval, _start(step) in stores
        if isinstance(subject, CodeType):
            for names, inner in zip(read, _read_by(subject), strict=True):
                names.update(inner)
        elif action.startswith("IMPORT"):
            (read.modules if action == "IMPORT_NAME" else read.attributes).add(subject)
        elif action == "LOAD_CONST":
            if isinstance(subject, str) and _BY_NAME.intersection(code.co_names):
                read.globals.add(subject)
                read.attributes.add(subject)
                read.scanned.add(subject)
        elif "LOAD" in action and isinstance(subject, tuple):  # two steps in one
            read.locals.update(subject[stored:])
            read.scanned.update(subject[stored:])
        elif "LOAD" in action and action != "LOAD_CLOSURE" and not stored:
            if _start(step) not in look_ups:
                read.scanned.add(subject)
            if action not in _ATTRIBUTES:
                (read.globals if action == "LOAD_GLOBAL" else read.locals).add(subject)
            elif before.argval not in ("view", "turn"):  # `view.cards` is not the policy's `cards`
                read.attributes.add(subject)
    return read


def _start(step: dis.Instruction) -> object:
    """Where its expression starts. Without columns, no two instructions start together."""
    at = step.positions
    return (at.lineno, at.col_offset) if at and at.col_offset is not None else step.offset


class Reads:
    """What a policy has read of a position, as bits. Copies of the position share it."""

    __slots__ = ("parts",)

    def __init__(self) -> None:
        self.parts = 0

    def __deepcopy__(self, memo: object) -> "Reads":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self.parts = -1  # there is no telling what is read of a pickled copy
        return Reads, ()


class BadAnswerError(Exception):
    """The message says what the answer should have been."""


def yes_or_no(answer: object, allowed: object) -> bool:
    if not isinstance(answer, bool | np.bool_):
        raise BadAnswerError("True or False")
    return bool(answer)


Read = Callable[[Any, Any], int]
"""`read(answer, allowed)` gives the move as a number, or raises `BadAnswerError`."""


def ask_once(policy: GamePolicy, name: str, read: Read, position: object, allowed: Any) -> int:
    """The move of the method with this name. A list of what is `allowed` is shown to it too."""
    try:
        method = getattr(policy, name)
        answer = method(position, allowed.copy()) if type(allowed) is list else method(position)
    except (Exception, SystemExit) as error:
        raise blame(policy, f"{name}() raised {summary(error)}, at {position}.") from error
    try:
        return read(answer, allowed)
    except BadAnswerError as wanted:
        fault = f"{name}() returned {quoted(answer)}, not {wanted}, at {position}."
        raise blame(policy, fault) from None


def blame(policy: GamePolicy, fault: str) -> SimfarkleError:
    return SimfarkleError(f"Policy {policy_name(policy)}: {fault}")


def is_due(asked: int) -> bool:
    """Whether to look for a memory after so many questions: often at first, then ever less."""
    return asked <= _OFTEN_CHECKED or asked.bit_count() == 1


class DeterminismCheck:
    """Asks a dice policy. It watches for a memory, and asks some questions again for a coin."""

    def __init__(self, policy: GamePolicy, readers: Mapping[str, Read]) -> None:
        """`readers` are by the name of the method."""
        self._policy, self._readers = policy, readers
        self._memory = Memory(policy, readers, dice=True)
        self._earlier: dict[str, list[tuple[Any, Any, int]]] = {name: [] for name in readers}
        self.asked = dict.fromkeys(readers, 0)
        self._unchecked = False

    def ask(self, name: str, position: object, allowed: Any = None) -> int:
        """Call `check_unchanged` before the answers are used."""
        policy, read, earlier = self._policy, self._readers[name], self._earlier[name]
        move, self._unchecked = ask_once(policy, name, read, position, allowed), True
        asked = self.asked[name] = self.asked[name] + 1
        if asked <= _ALWAYS_CHECKED or not asked % _THEN_EVERY:
            this = position, allowed, move
            if len(earlier) < _REMEMBERED:
                earlier.append(this)
            repeats = _REPEATS if asked <= _OFTEN_CHECKED else 1
            for shown, offered, expected in [earlier[asked // 2 % len(earlier)], this] * repeats:
                if ask_once(policy, name, read, shown, offered) != expected:
                    raise self.inconsistent(name, shown)
            if is_due(asked):
                self.check_unchanged(f", at {position}")
        return move

    def check_unchanged(self, where: str = "") -> None:
        if self._unchecked and (name := self._memory.changed()):
            fault = f"`{name}` changed as it played, so it could give two different answers{where}."
            raise blame(self._policy, f"{fault}\n{_RULE} For a cache, use functools.cache.")
        self._unchecked = False

    def inconsistent(self, name: str, position: object) -> SimfarkleError:
        return blame(self._policy, f"{name}() gave two different answers, at {position}.\n{_RULE}")
