"""What policies share: a name, an identity for checkpoints, and in card games their questions."""

import hashlib
import inspect
import re
import sys
import tokenize
from collections.abc import Sequence
from typing import Any, ClassVar, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import Count, parse_count

P = TypeVar("P")


class GamePolicy:
    """The base of each game's `Policy`. Set `name` to label it in tables and charts."""

    name: str = ""
    _revision = 1
    """Raised when a built-in policy comes to play differently, so that checkpoints can tell."""
    _text: str = ""
    _unnamed: str = ""
    """What it was called before it was given a name, which still says how it plays."""

    def _call_it(self, name: object) -> None:
        if name is None:
            return
        if not isinstance(name, str) or not name.strip():
            raise SimfarkleError(
                f"A policy's name must be some text, as in name=Cautious; not {quoted(name)}."
            )
        # Not by assignment: a user's policy may be a frozen dataclass.
        vars(self).update(_unnamed=unnamed(self), name=name.strip())

    def _name_by_text(self, text: str) -> None:
        self.name = self._text = text

    def _check(self) -> None:
        """Refuse a policy that could not be played as it is written."""

    def __repr__(self) -> str:
        return policy_name(self)


class Named(GamePolicy):
    """A built-in policy whose only setting is what tables and charts call it."""

    def __init__(self, *, name: str | None = None) -> None:
        self._call_it(name)


def is_ours(kind: object) -> bool:
    return str(getattr(kind, "__module__", "")).startswith("simfarkle.")


def is_library(module: str) -> bool:
    """Whether it is Python's, ours or installed, and so no code of the user's."""
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = "site-packages" in file or "dist-packages" in file
    return installed or package == "simfarkle" or package in sys.stdlib_module_names


def policy_name(policy: GamePolicy) -> str:
    """A user's subclass never goes by the name of the built-in policy that it changes."""
    kinds = type(policy).__mro__
    built_in = [policy._text, *(vars(kind).get("name") for kind in kinds if is_ours(kind))]
    names = [policy.name, type(policy).name]
    if not is_ours(kinds[0]):
        names = [name for name in names if name not in built_in]
    elif _has_own_methods(policy) and policy.name in built_in:
        return f"{policy.name} (altered)"
    return str(next(filter(None, names), kinds[0].__name__))


def unnamed(policy: GamePolicy) -> str:
    """What it would be called without `name=`."""
    return str(policy._unnamed or policy.name or type(policy).__name__)


def settings(policy: GamePolicy) -> dict[str, Any]:
    """Its attributes, apart from what it is called."""
    return {key: value for key, value in vars(policy).items() if key not in ("name", "_unnamed")}


def _has_own_methods(policy: GamePolicy) -> bool:
    return any(callable(value) and key[0] != "_" for key, value in vars(policy).items())


def built_in_method(policy: GamePolicy, name: str) -> Any:
    """Our function behind this method; None if a user's class, mixin or attribute replaces it."""
    method = getattr(policy, name)
    ours = getattr(method, "__self__", None) is policy and is_ours(method.__func__)
    return method.__func__ if ours else None


def job_arguments(
    verb: str, rules: Any, policies: Sequence[GamePolicy], **more: object
) -> dict[str, Any]:
    """A `Job`'s `arguments`: what a checkpoint must share with the run that resumes it."""
    # Keys at their defaults are left out, so that adding a key never strands a checkpoint.
    usual = {**rules._usual_keys(), "name": rules.name}
    keys = {key: value for key, value in rules.to_dict().items() if value != usual[key]}
    identities = [identity(policy) for policy in policies]
    if revised := [each for each in policies if each._revision > 1]:
        more["revisions"] = {each._unnamed or policy_name(each): each._revision for each in revised}
    return {"command": f"{rules.GAME} {verb}", "rules": keys, "policies": identities, **more}


def identity(policy: GamePolicy) -> str:
    """A built-in policy's text; for a user's own, also a digest of its code and settings."""
    name = unnamed(policy)
    own = [kind for kind in type(policy).__mro__[:-1] if not is_ours(kind)]
    if not own and not _has_own_methods(policy):
        return name
    parts = []
    for members in [*map(vars, own), settings(policy) if policy._unnamed else vars(policy)]:
        for key, value in sorted(members.items()):
            if inspect.isfunction(value):
                try:
                    parts.append(inspect.getsource(value))
                except (OSError, SyntaxError, tokenize.TokenError):
                    parts.append(repr((value.__code__.co_code, value.__code__.co_names)))
            elif not key.startswith("_") and isinstance(value, int | float | str | tuple | list):
                parts.append(re.sub(r" at 0x\w+", "", f"{key}={value!r}"))
    return f"{name} {hashlib.sha256(repr(parts).encode()).hexdigest()[:12]}"


class CardPolicy(GamePolicy):
    """A user's subclass answers each question with a method; a built-in one has a kernel."""

    _QUESTIONS: ClassVar[dict[str, type]]
    """Each question's method and the type of its answer, in the order of the questions' numbers."""

    def __init_subclass__(cls) -> None:
        if cls._kernel is CardPolicy._kernel:
            return
        if "_kernel" in vars(cls):
            for question in cls._QUESTIONS:
                setattr(cls, question, _compiled_whole)
        refuse_overrides(cls)

    def _asked(self, rules: Any) -> list[str]:
        """The first of `_QUESTIONS`: as many as these rules need."""
        return list(self._QUESTIONS)

    @staticmethod
    def _viewer(rules: Any) -> tuple[np.dtype[Any], Any]:
        """The type of the game's table, and the kernel that turns one into a user's `View`."""
        raise NotImplementedError

    @staticmethod
    def _kernel() -> Any:
        """A built-in policy's `answer(table, mind)`."""
        return None

    def _mind(self, rules: Any) -> NDArray[np.void] | None:
        """One record of settings for the kernel, if it has any."""
        return None


def refuse_overrides(policy: CardPolicy | type[CardPolicy]) -> None:
    """A kernel would ignore them, whether they are on a subclass, a mixin or the object."""
    if policy._kernel is CardPolicy._kernel:
        return
    kind = policy if isinstance(policy, type) else type(policy)
    for question in policy._QUESTIONS:
        owners = [policy, *(base for base in kind.__mro__ if not is_ours(base))]
        if any(vars(each).get(question, _compiled_whole) is not _compiled_whole for each in owners):
            raise SimfarkleError(
                f"{kind.__name__} cannot change {question}() of a built-in policy, which is "
                "compiled whole. Subclass Policy instead."
            )


def _compiled_whole(self: CardPolicy, view: Any) -> NoReturn:
    raise SimfarkleError(f"The built-in policy {self} is compiled whole, so it has no such method.")


def fill_seats(others: Sequence[P], players: Count | None, most: int) -> list[P]:
    """The other seats, in turn order. A single opponent fills them all."""
    seats = len(others) + 1 if players is None else parse_count(players, "players", 2, most)
    if len(others) not in (1, seats - 1):
        raise SimfarkleError(
            f"{seats} players need {seats - 1} opponents, or one to fill every seat; "
            f"--against gives {len(others)}."
        )
    if seats > most:
        raise SimfarkleError(f"Give at most {most - 1} opponents, not {len(others)}.")
    return [*others] * ((seats - 1) // len(others))
