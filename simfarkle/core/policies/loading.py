"""From what users give, such as `bank:350,roll-with=4` or `FILE.py:Name`, to policies."""

import builtins
import contextlib
import functools
import importlib
import os
import pkgutil
import re
import sys
import threading
import types
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, NamedTuple, TypeVar

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, summary, unknown
from simfarkle.core.inputs.files import claim_input, read_text
from simfarkle.core.inputs.parsing import items_of, parse_choice, plain_name, thousands_comma
from simfarkle.core.policies.base import GamePolicy, is_library, policy_name

_SWAPPING = threading.RLock()

P = TypeVar("P", bound=GamePolicy)

_FILE_POLICY = re.compile(r"(.+\.py)(?::(.*))?", re.IGNORECASE)
_NAME_OPTION = re.compile(r"[,:]\s*name\s*=(.*?)(?=,[\w -]+=|\Z)", re.IGNORECASE | re.DOTALL)


class Siblings:
    """They are in `sys.modules` only while the file imports. So another folder's file gets its
    own, and a cluster is sent their code and not a name that workers cannot import."""

    def __init__(self, folder: str) -> None:
        self._folder, self._modules = folder, dict[str, ModuleType]()
        self._names = {each.name for each in pkgutil.iter_modules([folder])} - {"__main__"}
        self._open = False
        importlib.invalidate_caches()

    def import_(self, name: str, *more: Any, **keywords: Any) -> ModuleType:
        """The file's `__import__`, for a method may import as it plays."""
        beside = name.partition(".")[0] in self._names
        with self.importable() if beside else contextlib.nullcontext():
            return __import__(name, *more, **keywords)

    @contextlib.contextmanager
    def importable(self) -> Iterator[None]:
        with _SWAPPING:
            if self._open:
                yield
                return
            loaded = {name for name in self._names & sys.modules.keys() if not is_library(name)}
            hidden = _take_out({n for n in loaded if n in self._modules or not self._holds(n)})
            before, self._open = set(sys.modules), True
            sys.modules.update(self._modules)
            sys.path.insert(0, self._folder)
            try:
                yield
            finally:
                new = sys.modules.keys() - before
                self._modules = _take_out({n for n in new if "." not in n and self._holds(n)})
                sys.path.remove(self._folder)
                sys.modules.update(hidden)
                self._open = False
                for name in self._modules.keys() & hidden.keys():
                    # A cluster would be sent the name, which is another module's.
                    self._modules[name].__name__ = f"{name} in {self._folder}"

    def files(self) -> list[Path]:
        files = (getattr(module, "__file__", None) for module in self._modules.values())
        return [Path(file) for file in files if file]

    def _holds(self, name: str) -> bool:
        """Whether the loaded module or package of this name is from the folder."""
        spec = getattr(sys.modules[name], "__spec__", None)
        places = spec and (spec.submodule_search_locations or [spec.origin or ""])
        return any(
            os.path.realpath(os.path.dirname(each)) == self._folder for each in places or () if each
        )


def _take_out(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}


class Kind(NamedTuple):
    make: Callable[..., Any]
    example: str = ""
    """Of its value, if it takes one."""
    options: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    """Words that may stand in place of a value, each for a keyword that is then True."""


def given_policies(policies: object) -> list[Any]:
    """One policy, or a list, array or Series of them, as a list. It is empty if none is given."""
    return [] if policies is None else items_of(policies, "policies")


def _without_name(text: str) -> tuple[str, str | None]:
    """Policy text less its `name=`, which any policy takes; and that name."""
    names = _NAME_OPTION.findall(text)
    if len(names) > 1:
        raise SimfarkleError(f"{quoted(text)} gives name twice. Remove one.")
    return _NAME_OPTION.sub("", text), names[0] if names else None


@dataclass(frozen=True)
class Catalogue(Generic[P]):
    """A game's built-in policies, by the word that starts their text."""

    base: type[P]
    kinds: Mapping[str, Kind]
    named_as_typed: bool = False

    def one(self, policy: object) -> P:
        """From a policy, its class, its text, or `FILE.py:Name`."""
        name = None
        if isinstance(policy, str):
            policy, name = _without_name(policy)
            file = _FILE_POLICY.fullmatch(policy.strip())
            policy = self._load(file[1], file[2]) if file else self._parse(policy.strip())
        if isinstance(policy, type) and issubclass(policy, self.base):
            kind = policy
            try:
                policy = kind()
            except Exception as error:
                raise SimfarkleError(
                    f"Cannot make the policy {kind.__name__} with no arguments: {summary(error)}"
                ) from error
        if not isinstance(policy, self.base):
            raise SimfarkleError(
                f"{quoted(policy)} is not a policy. Give policy text or a subclass of {self._name}."
            )
        policy._call_it(name)
        policy._check()
        return policy

    def many(self, policies: object, default: Iterable[str] = ()) -> tuple[list[P], list[str]]:
        """With a name for each. A repeated name gets a number."""
        given = given_policies(policies) or list(default)
        if not 1 <= len(given) <= limits.POLICIES:
            raise SimfarkleError(f"Give 1 to {limits.POLICIES} policies, not {len(given)}.")
        field, names = [self.one(policy) for policy in given], list[str]()
        for policy in field:
            name, number = policy_name(policy), 1
            while name in names:
                number += 1
                name = f"{policy_name(policy)} ({number})"
            names.append(name)
        return field, names

    @property
    def _name(self) -> str:
        return f"{self.base.__module__.split('.')[1]}.Policy"

    def _parse(self, text: str) -> object:
        head, rest = re.split(r"[:,]|$", text, maxsplit=1)
        if (word := plain_name(head)) not in self.kinds:
            examples = [f"{n}:{kind.example}".rstrip(":") for n, kind in self.kinds.items()]
            examples += [f"{n}:{each}" for n, kind in self.kinds.items() for each in kind.switches]
            raise unknown("policy", text, [*examples, "FILE.py:Name"])
        make, example, allowed, switches = self.kinds[word]
        value, *settings = re.split(r"(?:^|,)(?=[\w -]+=)", rest)
        value = value.strip()
        if re.search(r"[0-9],[0-9]{3}\b", rest) and "." not in value:
            raise thousands_comma("policy", text)
        if example and not value:
            raise SimfarkleError(f"The policy {word} needs a value, as in {word}:{example}.")
        if value and switches:
            make = functools.partial(
                make, **{parse_choice(value, f"kind of {word}", switches): True}
            )
        elif value and not example:
            raise SimfarkleError(f"The policy {word} takes no value, but got {quoted(value)}.")
        if settings and not allowed:
            raise SimfarkleError(f"The policy {word} takes no options but name.")
        options: dict[str, str] = {}
        for key, _, choice in (setting.partition("=") for setting in settings):
            key = parse_choice(key.strip(), f"{word} option", (*allowed, "name")).replace("-", "_")
            if key in options:
                raise SimfarkleError(f"{quoted(text)} gives {key} twice. Remove one.")
            options[key] = choice.strip()
        policy = make(value, **options) if example else make(**options)
        if self.named_as_typed:
            policy._name_by_text(text)
        return policy

    def _load(self, path: str, name: str | None) -> object:
        source = read_text(path, "policy file")
        module = types.ModuleType(f"simfarkle_policy_{uuid.uuid4().hex}")
        module.__file__, defined = os.path.abspath(path), vars(module)
        # Dataclasses look their module up while they are made. Afterwards it must not be found,
        # so that a cluster is sent the policy's code and not a name that workers cannot import.
        sys.modules[module.__name__] = module
        siblings = Siblings(os.path.dirname(os.path.realpath(path)))
        defined["__builtins__"] = vars(builtins) | {"__import__": siblings.import_}
        try:
            with siblings.importable():
                exec(compile(source, module.__file__, "exec"), defined)
        except (Exception, SystemExit) as error:
            raise SimfarkleError(
                f"The policy file {path} failed to run: {summary(error)}"
            ) from error
        finally:
            del sys.modules[module.__name__]
        for file in siblings.files():
            claim_input(file, "policy file")
        found = [key for key, value in defined.items() if self._defines(module, value)]
        if not found and name not in defined:
            raise SimfarkleError(f"{path} defines no subclass of {self._name}.")
        if not name:
            raise SimfarkleError(f"Name the policy after the file, as in {path}:{found[0]}.")
        if name not in defined:
            raise unknown(f"policy in {path}:", name, found)
        return defined[name]

    def _defines(self, module: types.ModuleType, value: object) -> bool:
        if isinstance(value, type):
            return issubclass(value, self.base) and value.__module__ == module.__name__
        return isinstance(value, self.base)
