"""Follows a written game by the rules, and says what is wrong with a turn that breaks them."""

import itertools
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.phrases import counted, listed
from simfarkle.yahtzee.boxes import box_label
from simfarkle.yahtzee.model.keeps import ROLL_COUNT, ROLL_NUMBER, Faces
from simfarkle.yahtzee.model.notation import WrittenTurn, parse_turn
from simfarkle.yahtzee.model.scorecard import nearest, open_boxes
from simfarkle.yahtzee.model.standings import Standing
from simfarkle.yahtzee.model.tables import (
    bonus_for,
    card_after,
    empty_card,
    game_tables,
    legal_fills,
    points_for,
)
from simfarkle.yahtzee.rules import Rules

_FEWEST_ON_A_SHEET = 3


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

    @property
    def over(self) -> bool:
        return len(self.turns) == len(self.rules.boxes) * len(self.tables[0])

    def play(self, text: str) -> bool:
        """One more turn. Returns whether the game is over."""
        game, table, written = self.game, [*self.tables[-1]], parse_turn(text, self.rules.boxes)
        seat = len(self.turns) % len(table)
        card, upper, score = table[seat]
        self._check_rolls(written)
        fill = self._fill(card, written)
        gain = int(game.fill_upper[fill])
        score += int(points_for(game, card, fill) + bonus_for(game, upper, gain))
        table[seat] = Standing(int(card_after(game, card, fill)), upper + gain, score)
        self.tables.append(table)
        from_the_start = self.rules.rolls == 1 or written.from_the_start
        self.turns.append(CheckedTurn(written.rolls, written.keeps, written.box, from_the_start))
        return self.over

    def find_sheets(self) -> list[int]:
        """Whoever types several lone rolls and never a keep has noted each box's final dice.

        Returns their seats.
        """
        players, seats = len(self.tables[0]), []
        for seat in range(players if self._typed else 0):
            own = self.turns[seat::players]
            starts = [turn.from_the_start for turn in own if turn.rolls]
            if starts.count(None) >= _FEWEST_ON_A_SHEET and not any(starts):
                self.turns[seat::players] = [turn._replace(from_the_start=False) for turn in own]
                seats.append(seat)
        return seats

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
                raise SimfarkleError("keeping all five dice ends the turn, so name the box next.")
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
        rolls = [ROLL_NUMBER[written.rolls[-1]]] if written.rolls else np.arange(ROLL_COUNT)
        fills, legal = legal_fills(game, card, rolls)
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
                f"{nearest(np.unique(points), written.points)}. For dice, write all five."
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
