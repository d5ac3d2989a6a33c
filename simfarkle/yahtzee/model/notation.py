"""A turn as a line of a record: `22333 keep 333, 33335 threes`. Its grammar alone."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simfarkle.core.inputs.dice import DICE_IN_A_LINE, dice_text, parse_dice
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.yahtzee.boxes import box_label, named_box, parse_box
from simfarkle.yahtzee.model.keeps import Faces
from simfarkle.yahtzee.model.record import PlayedTurn

_GAP = r"(?:[,;\s]|(?:re)?roll(?:ed|s)?|then|and)*"
_KEEP = rf"(?:keeps?|kept|holds?|held)\s*(?:({DICE_IN_A_LINE})|(none|nothing)|(all))?"
_ROLL = re.compile(rf"{_GAP}({DICE_IN_A_LINE})[,;\s]*{_KEEP}")
_START = re.compile(_GAP)
_ELLIPSIS = re.compile(r"\. ?\.[.,;\s]*")
_JOINER = re.compile(r"[,;:=\s]*(?:(?:points|pts|score|take|in|for|as|to)\s*)*$")
_BONUS = re.compile(r"[,\s]*(?:\+\s*([0-9]{1,4})\s*(?:bonus)?|\+?\s*bonus)$")
_POINTS = re.compile(r"(?<![\s,:=(0-9])[\s,:=(]*(?:for\s*)?([0-9]{1,4})\s*(?:points|pts)?\)?$")
_LONGEST = 400
_EXAMPLE = "as in '22333 keep 333, 33335 threes'"


class WrittenTurn(NamedTuple):
    rolls: list[Faces]
    """None were noted if it is empty."""
    keeps: list[Faces]
    """After each roll but the last."""
    box: str
    points: int | None
    bonus: int | bool
    """Whether the line claims a Yahtzee bonus; or its points, where it gives them."""
    from_the_start: bool | None
    """True where a keep is noted, and False after `...`; None where the line does not say."""


def parse_turn(text: str, boxes: Sequence[str]) -> WrittenTurn:
    """From text in lower case."""
    if len(text) > _LONGEST:
        raise SimfarkleError(f"the line is too long for one turn. Write one a line, {_EXAMPLE}.")
    if skipped := _ELLIPSIS.match(text):
        text = text[skipped.end() :]
    if _ELLIPSIS.search(text.rstrip(".")) or (skipped and _ROLL.match(text)):
        raise SimfarkleError("... stands for all but the last roll, as in '..., 11456 yahtzee'.")
    rolls, keeps, place = list[Faces](), list[Faces](), 0
    while found := _ROLL.match(text, place):
        if not any(found.groups()[1:]):
            raise SimfarkleError("keep must be followed by the dice kept, or by none.")
        rolls.append(_five(found[1], keeps))
        keeps.append(
            parse_dice(found[2], 1, len(found[2])) if found[2] else rolls[-1] * bool(found[4])
        )
        place = found.end()
    rest = _START.sub("", text[place:].rstrip(".!"), count=1)
    if bonus := _BONUS.search(rest):
        rest = rest[: bonus.start()]
    claimed = int(bonus[1]) if bonus and bonus[1] else bool(bonus)
    before, box, points = _split_ending(rest, boxes, keeps)
    if before.isdecimal() and len(before) < 5 and not rolls and points is None:
        return WrittenTurn([], [], box, int(before), claimed, None)
    stood = bool(keeps) and keeps[-1] == rolls[-1]
    if before or (rolls and not stood) or not (rolls or points is not None):
        rolls.append(_five(before, keeps))
    while len(rolls) > 1 and rolls[-1] == rolls[-2] == keeps[len(rolls) - 2]:
        rolls.pop()
    from_the_start = bool(keeps) if keeps or skipped else None
    return WrittenTurn(rolls, keeps[: max(len(rolls) - 1, 0)], box, points, claimed, from_the_start)


def _five(text: str, keeps: Sequence[Faces]) -> Faces:
    if not text:
        what = "the roll after the last keep" if keeps else "its dice, or its points"
        raise SimfarkleError(f"give {what} before the box, {_EXAMPLE} or '12 threes'.")
    if len(parts := re.split("[,;]", text)) > 1 and text[0] not in "[(":
        if all(len(part.strip()) == 1 for part in parts):
            raise SimfarkleError("commas part the rolls, so write each roll's dice without them.")
        raise SimfarkleError(
            f"say what you kept of {quoted(parts[0])}, {_EXAMPLE}, or 'keep none'."
        )
    faces = parse_dice(text, 1, len(text))
    if len(faces) != 5:
        kept = f", with the {dice_text(keeps[-1])} that you kept" if keeps and keeps[-1] else ""
        raise SimfarkleError(f"{dice_text(faces)} is not five dice. Write all five{kept}.")
    return faces


def _split_ending(
    text: str, boxes: Sequence[str], keeps: Sequence[Faces]
) -> tuple[str, str, int | None]:
    """What comes before the box, the box, and any points after it."""
    readings = list(_readings(text, None))
    if not readings and (points := _POINTS.search(text)):
        readings = list(_readings(text[: points.start()], int(points[1])))
    if readings:
        # Some names start with a digit, which may as well be the last of the dice.
        before, box, total = max(readings, key=lambda each: _fits(each[0], keeps))
        return before, parse_box(box, boxes), total
    name = re.search(r"[^\W\d].*", text)
    if name is None:
        raise SimfarkleError(f"the turn must end in the box that it filled, {_EXAMPLE}.")
    if re.match(r"keep|kept", name[0]):
        raise SimfarkleError(f"a keep must follow a roll's five dice, {_EXAMPLE}.")
    parse_box(name[0], boxes)
    raise SimfarkleError(f"cannot read {quoted(text)}. Write a turn {_EXAMPLE}.")


def _readings(text: str, points: int | None) -> Iterator[tuple[str, str, int | None]]:
    for place, letter in enumerate(text):
        name, before = text[place:], text[:place]
        if letter.isspace() or not named_box(name):
            continue
        joined = letter.isdigit() and before[-1:].isdigit()
        # A bare digit names a box only where it cannot be a die, or part of the points.
        if name.isdigit() and (joined or len(before.split()) != 1 or len(before.strip()) == 4):
            continue
        before = _JOINER.sub("", before, count=1)
        if not re.search(r"[^\W\d]", before) and (not joined or _fits(before, [()])):
            yield before, name, points


def _fits(before: str, keeps: Sequence[Faces]) -> bool:
    with contextlib.suppress(SimfarkleError):
        return (not keeps and before.isdecimal() and len(before) < 4) or bool(
            parse_dice(before, 5, 5)
        )
    return False


def turn_text(turn: PlayedTurn) -> str:
    keeps = (f"keep {''.join(map(str, keep)) or 'none'}" for keep in turn.keeps)
    moves = zip(turn.rolls, [*keeps, box_label(turn.box).lower()], strict=True)
    return ", ".join(f"{''.join(map(str, roll))} {move}" for roll, move in moves)
