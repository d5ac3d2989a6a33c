"""From what a shell hands over to what a verb takes."""

import glob
import os

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.commands import unescaped

spaced, with_commas = " ".join, ",".join


def matching_files(names: list[str]) -> list[str]:
    """With `*` and `?` expanded, which the shells of Windows leave to the program."""
    files = []
    for name in names:
        if os.path.lexists(name) or not {"*", "?"} & set(name):
            files.append(name)
        elif matches := glob.glob(os.path.expanduser(name).replace("[", "[[]")):
            files += sorted(matches)
        else:
            raise SimfarkleError(f"No file matches {name}.")
    return files


def unescaped_dice(loadouts: list[str]) -> list[str]:
    """As a card's command gives them."""
    return [unescaped(loadout) for loadout in loadouts]


def unescaped_path(path: str) -> str:
    """A path on Windows may only seem to hold an escape."""
    return path if os.path.exists(os.path.expanduser(path)) else unescaped(path)


def swept_values(parameter: str, values: list[str]) -> str | list[str]:
    """Commas part the values of one word. Among several words, each is one value."""
    if parameter.lower() == "rules":
        values = matching_files(values)
    return values[0] if len(values) == 1 else values
