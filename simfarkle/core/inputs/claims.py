"""The files that one command reads and writes. No output may be any other of them."""

import contextlib
import os
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from simfarkle.core.inputs.errors import SimfarkleError


class _Claims(NamedTuple):
    """What each file is to the command, such as "rule file"."""

    inputs: dict[Path, str]
    outputs: dict[Path, str]


_claims: ContextVar[_Claims] = ContextVar("claims")


@contextlib.contextmanager
def guards_inputs() -> Iterator[None]:
    """Around a command, or on a verb that writes a file. A verb within a command is part of it."""
    token = _claims.set(_current())
    try:
        yield
    finally:
        _claims.reset(token)


def claim_input(path: Path, what: str) -> None:
    inputs, outputs = _current()
    for output in outputs:
        if _is_same(output, path):
            raise _taken(output, path, what)
    inputs[path] = what


def claim_output(path: Path, what: str) -> None:
    """One output may be claimed many times."""
    inputs, outputs = _current()
    others = {other: role for other, role in outputs.items() if role != what}
    for other, role in (inputs | others).items():
        if _is_same(path, other):
            raise _taken(path, other, role)
    outputs[path] = what


def _current() -> _Claims:
    return _claims.get(_Claims({}, {}))


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # not written yet
        return Path(os.path.realpath(one)) == Path(os.path.realpath(other))


def _taken(output: Path, other: Path, what: str) -> SimfarkleError:
    alias = "" if other == output else f", {other}"
    return SimfarkleError(
        f"Cannot write {output}: it is also this command's {what}{alias}. Choose another name."
    )
