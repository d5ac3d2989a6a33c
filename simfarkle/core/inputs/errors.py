"""The one exception that users see, and the wording that its messages share."""

import difflib
import traceback
from collections.abc import Iterable


class SimfarkleError(ValueError):
    """Bad input of any kind: dice, numbers, rules, files, or a policy that misbehaves."""


def as_text(value: object) -> str:
    try:
        return str(value)
    except ValueError:  # Python refuses to print integers of thousands of digits
        return "a huge number"


def quoted(value: object, width: int = 60) -> str:
    """A user's value as it should appear in a message: on one line, and not too long."""
    text = repr(value) if isinstance(value, str) else as_text(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def unknown(what: str, name: object, choices: Iterable[str]) -> SimfarkleError:
    """The error for a name that is not among the choices, with the nearest one if any is near."""
    choices = list(choices)
    typed = as_text(name).lower()[:80]
    swapped = [choice for choice in choices if sorted(choice.lower()) == sorted(typed)]
    near = swapped or difflib.get_close_matches(typed, choices, n=1)
    hint = f"Did you mean {near[0]!r}?" if near else f"Choose from: {', '.join(choices)}."
    return SimfarkleError(f"Unknown {what} {quoted(name)}. {hint}")


def is_builtin_error(value: object) -> bool:
    builtin = isinstance(value, type) and value.__module__ == "builtins"
    return builtin and issubclass(value, Exception)  # type: ignore[arg-type]


def summary(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line = f" (line {frames[-1].lineno})" if len(frames) > 1 else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{line}"
