"""What every game's policies share: a name, loading from a file, and blame when one misbehaves."""

import hashlib
import inspect
import os
import re
import sys
import tokenize
import traceback
import types
import uuid
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import read_text
from simfarkle.core.inputs.parsing import items_of


class GamePolicy:
    """The base of each game's `Policy`. Set `name` to label it in tables and charts."""

    name: str = ""
    _revision = 1
    """Raised when a built-in policy comes to play differently, so that checkpoints can tell."""

    def __repr__(self) -> str:
        return str(self.name or type(self).__name__)


P = TypeVar("P", bound=GamePolicy)

_FILE_POLICY = re.compile(r"(.+\.py)(?::(.*))?", re.IGNORECASE)


def policy_name(policy: GamePolicy) -> str:
    return str(policy.name or type(policy).__name__)


def resolve_policy(policy: object, base: type[P], parse: Callable[[str], P]) -> P:
    """A policy object, from one, its class, `FILE.py:Name`, or the text that `parse` reads."""
    if isinstance(policy, str):
        text = policy.strip()
        file = _FILE_POLICY.fullmatch(text)
        return _load(file[1], file[2], base) if file else parse(text)
    if isinstance(policy, type) and issubclass(policy, base):
        try:
            return policy()
        except Exception as error:
            raise SimfarkleError(
                f"Cannot make the policy {policy.__name__} with no arguments: {_summary(error)}"
            ) from error
    if not isinstance(policy, base):
        raise SimfarkleError(
            f"{quoted(policy)} is not a policy. Give policy text or a subclass of {_public(base)}."
        )
    return policy


def given_policies(policies: object) -> list[Any]:
    """One policy, or a list, array or Series of them, as a list. It is empty if none is given."""
    return [] if policies is None else items_of(policies, "policies")


def resolve_policies(
    policies: object, base: type[P], parse: Callable[[str], P]
) -> tuple[list[P], list[str]]:
    """Policy objects, with a name for each. A repeated name gets a number."""
    given = given_policies(policies)
    if not 1 <= len(given) <= limits.POLICIES:
        raise SimfarkleError(f"Give 1 to {limits.POLICIES} policies, not {len(given)}.")
    resolved = [resolve_policy(policy, base, parse) for policy in given]
    names: list[str] = []
    for policy in resolved:
        name, number = policy_name(policy), 1
        while name in names:
            number += 1
            name = f"{policy_name(policy)} ({number})"
        names.append(name)
    return resolved, names


def _public(base: type) -> str:
    return f"{base.__module__.split('.')[1]}.Policy"


def _load(path: str, name: str | None, base: type[P]) -> P:
    source = read_text(path, "policy file")
    module = types.ModuleType(f"simfarkle_policy_{uuid.uuid4().hex}")
    module.__file__ = os.path.abspath(path)
    # Dataclasses look their module up while they are made. Afterwards it must not be found,
    # so that a cluster is sent the policy's code and not a name that workers cannot import.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise SimfarkleError(f"The policy file {path} failed to run: {_summary(error)}") from error
    finally:
        del sys.modules[module.__name__]
    found = [key for key, value in vars(module).items() if _defines(value, base, module)]
    if not found and name not in vars(module):
        raise SimfarkleError(f"{path} defines no subclass of {_public(base)}.")
    if not name:
        raise SimfarkleError(f"Name the policy after the file, as in {path}:{found[0]}.")
    if name not in vars(module):
        raise unknown(f"policy in {path}:", name, found)
    return resolve_policy(vars(module)[name], base, _no_text)


def _no_text(text: str) -> Any:
    raise SimfarkleError(f"{quoted(text)} is text, not a policy class or object.")


def _defines(value: object, base: type, module: types.ModuleType) -> bool:
    if isinstance(value, type):
        return issubclass(value, base) and value.__module__ == module.__name__
    return isinstance(value, base)


def _summary(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line = f" (line {frames[-1].lineno})" if len(frames) > 1 else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{line}"


def ask(policy: GamePolicy, method: str, position: object, *more: object) -> Any:
    """Call a policy's method. If it raises, name the policy and the position."""
    try:
        return getattr(policy, method)(position, *more)
    except (Exception, SystemExit) as error:
        raise misbehaved(policy, method, position, f"raised {_summary(error)}") from error


def ask_yes_or_no(policy: GamePolicy, method: str, position: object, *more: object) -> bool:
    answer = ask(policy, method, position, *more)
    if not isinstance(answer, bool | np.bool_):
        raise misbehaved(policy, method, position, f"returned {quoted(answer)}, not True or False")
    return bool(answer)


def misbehaved(policy: GamePolicy, method: str, position: object, what: str) -> SimfarkleError:
    return SimfarkleError(f"Policy {policy_name(policy)}: {method}() {what}, at {position}.")


def inconsistent(policy: GamePolicy, method: str, position: object) -> SimfarkleError:
    return SimfarkleError(
        f"{misbehaved(policy, method, position, 'gave two different answers')}\n"
        "A policy must depend on its arguments alone: no memory and no randomness."
    )


def job_arguments(
    verb: str, rules: Any, policies: Sequence[GamePolicy], **more: object
) -> dict[str, Any]:
    """A `Job`'s `arguments`: what a checkpoint must share with the run that resumes it."""
    # Keys at their defaults are left out, so that adding a key never strands a checkpoint.
    usual = {**type(rules).load().to_dict(), "name": rules.name}
    keys = {key: value for key, value in rules.to_dict().items() if value != usual[key]}
    identities = [_identity(policy) for policy in policies]
    if revised := {policy_name(each): each._revision for each in policies if each._revision > 1}:
        more["revisions"] = revised
    return {"command": f"{rules.GAME} {verb}", "rules": keys, "policies": identities, **more}


def _identity(policy: GamePolicy) -> str:
    """A built-in policy's text; for a user's own, also a digest of its code and settings."""
    own = [
        kind for kind in type(policy).__mro__[:-1] if not kind.__module__.startswith("simfarkle.")
    ]
    if not own:
        return policy_name(policy)
    parts = []
    for members in [*map(vars, own), vars(policy)]:
        for key, value in sorted(members.items()):
            if inspect.isfunction(value):
                try:
                    parts.append(inspect.getsource(value))
                except (OSError, SyntaxError, tokenize.TokenError):
                    parts.append(repr((value.__code__.co_code, value.__code__.co_names)))
            elif not key.startswith("_") and isinstance(value, int | float | str | tuple | list):
                parts.append(re.sub(r" at 0x\w+", "", f"{key}={value!r}"))
    return f"{policy_name(policy)} {hashlib.sha256(repr(parts).encode()).hexdigest()[:12]}"
