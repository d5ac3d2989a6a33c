"""The seats that one player faces."""

from collections.abc import Sequence
from typing import TypeVar

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count

P = TypeVar("P")


def fill_seats(others: Sequence[P], players: Count | None, most: int) -> list[P]:
    """The other seats, in turn order. A single opponent fills them all."""
    seats = len(others) + 1 if players is None else parse_count(players, "players", 2, most)
    if len(others) not in (1, seats - 1):
        raise SimfarkleError(
            f"{seats} players need {seats - 1} opponents, or one to fill every seat; "
            f"--against gives {len(others)}."
        )
    if seats > most:
        raise SimfarkleError(
            f"Give at most {most - 1} opponent{'s' * (most > 2)}, not {len(others)}."
        )
    return [*others] * ((seats - 1) // len(others))
