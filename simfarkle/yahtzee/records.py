"""A played turn, its line in a record (`22333 keep 333, 33335 threes`), and its referee."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.notation import DICE_IN_A_LINE, dice_text, parse_dice
from simfarkle.core.inputs.patterns import Faces
from simfarkle.core.report.phrases import counted, listed, number_word
from simfarkle.yahtzee.boxes import box_label, named_box, parse_box
from simfarkle.yahtzee.model.state import Standing, nearest, open_boxes
from simfarkle.yahtzee.model.tables import (
    bonus_for,
    card_after,
    empty_card,
    game_tables,
    hand_of,
    legal_fills,
    points_for,
    sets_of,
)
from simfarkle.yahtzee.rules import Rules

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

_FEWEST_ON_A_SHEET = 3


class PlayedTurn(NamedTuple):
    rolls: list[list[int]]
    keeps: list[list[int]]
    """After each roll but the last."""
    box: str
    points: int
    upper_bonus: int
    yahtzee_bonus: int
    score: int
    """Once the turn is over."""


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


def parse_turn(text: str, rules: Rules) -> WrittenTurn:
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
            if _ends_in_a_box(text[found.start(1) :], rules):  # such as one called "hold em"
                break
            raise SimfarkleError("keep must be followed by the dice kept, or by none.")
        rolls.append(_whole_roll(found[1], keeps, rules.dice))
        keeps.append(
            parse_dice(found[2], 1, len(found[2])) if found[2] else rolls[-1] * bool(found[4])
        )
        place = found.end()
    rest = _START.sub("", text[place:].rstrip(".!"), count=1)
    if bonus := None if _ends_in_a_box(rest, rules) else _BONUS.search(rest):
        rest = rest[: bonus.start()]
    claimed = int(bonus[1]) if bonus and bonus[1] else bool(bonus)
    before, box, points = _split_ending(rest, rules, keeps)
    if before.isdecimal() and len(before) < 5 and not rolls and points is None:
        return WrittenTurn([], [], box, int(before), claimed, None)
    stood = bool(keeps) and keeps[-1] == rolls[-1]
    if before or (rolls and not stood) or not (rolls or points is not None):
        rolls.append(_whole_roll(before, keeps, rules.dice))
    while len(rolls) > 1 and rolls[-1] == rolls[-2] == keeps[len(rolls) - 2]:
        rolls.pop()
    from_the_start = bool(keeps) if keeps or skipped else None
    return WrittenTurn(rolls, keeps[: max(len(rolls) - 1, 0)], box, points, claimed, from_the_start)


def _ends_in_a_box(text: str, rules: Rules) -> bool:
    return bool(rules.own_boxes) and any(_readings(text, rules, None))


def _whole_roll(text: str, keeps: Sequence[Faces], dice: int) -> Faces:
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
    if len(faces) != dice:
        kept = f", with the {dice_text(keeps[-1])} that you kept" if keeps and keeps[-1] else ""
        count = number_word(dice)
        raise SimfarkleError(f"{dice_text(faces)} is not {count} dice. Write all {count}{kept}.")
    return faces


def _split_ending(text: str, rules: Rules, keeps: Sequence[Faces]) -> tuple[str, str, int | None]:
    """What comes before the box, the box, and any points after it."""
    readings = list(_readings(text, rules, None))
    if not readings and (points := _POINTS.search(text)):
        readings = list(_readings(text[: points.start()], rules, int(points[1])))
    if readings:
        # Some names start with a digit, which may as well be the last of the dice.
        before, box, total = max(readings, key=lambda each: _fits(each[0], keeps, rules.dice))
        return before, parse_box(box, rules.boxes), total
    name = re.search(r"[^\W\d].*", text)
    if name is None:
        raise SimfarkleError(f"the turn must end in the box that it filled, {_EXAMPLE}.")
    if re.match(r"keep|kept", name[0]):
        raise SimfarkleError(f"a keep must follow a roll's dice, {_EXAMPLE}.")
    parse_box(name[0], rules.boxes)
    raise SimfarkleError(f"cannot read {quoted(text)}. Write a turn {_EXAMPLE}.")


def _readings(text: str, rules: Rules, points: int | None) -> Iterator[tuple[str, str, int | None]]:
    for place, letter in enumerate(text):
        name, before = text[place:], text[:place]
        if letter.isspace() or not named_box(name, rules.boxes):
            continue
        joined = letter.isdigit() and before[-1:].isdigit()
        # A bare digit names a box only where it cannot be a die, or part of the points.
        if name.isdigit() and (joined or len(before.split()) != 1 or len(before.strip()) == 4):
            continue
        before = _JOINER.sub("", before, count=1)
        if not re.search(r"[^\W\d]", before) and (not joined or _fits(before, [()], rules.dice)):
            yield before, name, points


def _fits(before: str, keeps: Sequence[Faces], dice: int) -> bool:
    with contextlib.suppress(SimfarkleError):
        return (not keeps and before.isdecimal() and len(before) < 4) or bool(
            parse_dice(before, dice, dice)
        )
    return False


def turn_text(turn: PlayedTurn) -> str:
    keeps = (f"keep {''.join(map(str, keep)) or 'none'}" for keep in turn.keeps)
    moves = zip(turn.rolls, [*keeps, box_label(turn.box).lower()], strict=True)
    return ", ".join(f"{''.join(map(str, roll))} {move}" for roll, move in moves)


class CheckedTurn(NamedTuple):
    rolls: list[Faces]
    keeps: list[Faces]
    box: str
    from_the_start: bool | None
    """False where only the last roll is noted. A lone roll, with None, is taken for the first."""


class Referee:
    def __init__(self, rules: Rules, players: int, typed: bool = False) -> None:
        """`typed` is for a record that a person wrote."""
        self._typed = typed
        self.rules, self.game = rules, game_tables(rules)
        self.tables = [[Standing(empty_card(self.game), 0, 0)] * players]
        """By seat: before each turn, and after the last."""
        self.turns: list[CheckedTurn] = []
        self._written: list[WrittenTurn] = []

    @property
    def over(self) -> bool:
        return len(self.turns) == len(self.rules.boxes) * len(self.tables[0])

    def play(self, text: str) -> bool:
        """One more turn. Returns whether the game is over."""
        self._written.append(parse_turn(text, self.rules))
        self._follow(self._written[-1])
        return self.over

    def _follow(self, written: WrittenTurn) -> None:
        game, table = self.game, [*self.tables[-1]]
        seat = len(self.turns) % len(table)
        card, upper, score = table[seat]
        self._check_rolls(written)
        written = self._with_start_told(card, written)
        fill = self._fill(card, written)
        gain = int(game.fill_upper[fill])
        score += int(points_for(game, card, fill) + bonus_for(game, upper, gain))
        table[seat] = Standing(int(card_after(game, card, fill)), upper + gain, score)
        self.tables.append(table)
        from_the_start = self.rules.rolls == 1 or written.from_the_start
        self.turns.append(CheckedTurn(written.rolls, written.keeps, written.box, from_the_start))

    def find_sheets(self) -> list[int]:
        """Whoever types several lone rolls and never a keep has noted each box's final dice.

        Returns their seats.
        """
        players, seats = len(self.tables[0]), []
        for seat in range(players if self._typed else 0):
            own = self.turns[seat::players]
            starts = [turn.from_the_start for turn in own if turn.rolls]
            if starts.count(None) >= _FEWEST_ON_A_SHEET and not any(starts):
                seats.append(seat)
        if seats:  # those dice then earn nothing for a first roll
            del self.tables[1:], self.turns[:]
            for number, written in enumerate(self._written):
                is_final = number % players in seats
                self._follow(written._replace(from_the_start=False) if is_final else written)
        return seats

    def _hand(self, written: WrittenTurn) -> int:
        is_first = len(written.rolls) == 1 and written.from_the_start is not False
        roll = sets_of(self.game).roll_number[written.rolls[-1]]
        return int(hand_of(self.game, roll, (self.rules.rolls - 1) * is_first))

    def _with_start_told(self, card: int, written: WrittenTurn) -> WrittenTurn:
        """Where a box pays more on the first roll, a lone roll's points say whether it was that."""
        if len(written.rolls) != 1 or written.points is None or written.from_the_start:
            return written
        box, ways = self.rules.boxes.index(written.box), {}
        for is_first in (False, True):
            way = written._replace(from_the_start=is_first)
            fills, _ = legal_fills(self.game, card, self._hand(way))
            ways[int(self.game.fill_points[fills[box]])] = way
        return ways.get(written.points, written) if len(ways) > 1 else written

    def _check_rolls(self, written: WrittenTurn) -> None:
        if len(written.rolls) > self.rules.rolls:
            raise SimfarkleError(
                f"a turn has at most {counted(self.rules.rolls, 'roll')}, not {len(written.rolls)}."
            )
        for (roll, following), keep in zip(
            itertools.pairwise(written.rolls), written.keeps, strict=True
        ):
            kept = dice_text(keep)
            if not _holds(roll, keep):
                raise SimfarkleError(f"{kept} is not among {dice_text(roll)}. Keep some of those.")
            if keep == roll:
                raise SimfarkleError("keeping all the dice ends the turn, so name the box next.")
            if not _holds(following, keep):
                raise SimfarkleError(
                    f"the next roll must have the {kept} that you kept, "
                    f"but {dice_text(following)} does not."
                )

    def _fill(self, card: int, written: WrittenTurn) -> int:
        game, rules, label = self.game, self.rules, box_label(written.box)
        box, still_open = rules.boxes.index(written.box), open_boxes(rules, card)
        if written.box not in still_open:
            raise SimfarkleError(
                f"{label} is already filled. Open: {listed(map(box_label, still_open))}."
            )
        hands = np.array([self._hand(written)]) if written.rolls else np.arange(game.hands)
        fills, legal = legal_fills(game, card, hands)
        if not legal[:, box].any():
            allowed = listed(map(box_label, itertools.compress(rules.boxes, legal[0])), "or")
            raise SimfarkleError(
                f"this Yahtzee is a forced joker: it must go in {allowed}, not {label}."
            )
        # Those without a Yahtzee come first.
        possible = sorted(set(fills[legal[:, box], box].tolist()))
        points = game.fill_points[possible]
        if written.points is not None and written.points not in points:
            if written.rolls:
                dice = dice_text(written.rolls[-1])
                raise SimfarkleError(f"{dice} scores {points[0]} in {label}, not {written.points}.")
            raise SimfarkleError(
                f"{label} cannot score {written.points:,}; the nearest is "
                f"{nearest(np.unique(points), written.points)}. For dice, write them all."
            )
        possible = [fill for fill in possible if written.points in (None, game.fill_points[fill])]
        if not written.bonus:
            return int(possible[0])
        bonus = int(points_for(game, card, possible[-1]) - game.fill_points[possible[-1]])
        if not bonus or not (written.bonus is True or written.bonus == bonus):
            earned = f"a Yahtzee bonus of {bonus:,}" if bonus else "no Yahtzee bonus"
            raise SimfarkleError(
                f"this turn earns {earned}. "
                "Leave out the bonus of the upper section, which is added for you."
            )
        return int(possible[-1])


def _holds(roll: Faces, keep: Faces) -> bool:
    return all(keep.count(face) <= roll.count(face) for face in keep)
