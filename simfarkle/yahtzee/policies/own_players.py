"""A user's policy, asked as positions are reached.

An answer is stored for every position that agrees in what the policy looked at: for all cards if it
read only the dice, for this card if it read the boxes, and not at all if it read the score.
"""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.dice import parse_dice
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.policies.base import ask, inconsistent, misbehaved
from simfarkle.yahtzee.boxes import parse_box
from simfarkle.yahtzee.model.keeps import KEEP_NUMBER, PARTIAL, ROLL_COUNT, STAND, WITHIN
from simfarkle.yahtzee.model.sheets import Sheet
from simfarkle.yahtzee.play.exact import NotExactError
from simfarkle.yahtzee.play.simulate import Games
from simfarkle.yahtzee.policies.built_in import READ_DICE, READ_HISTORY, Policy, Turn, own_methods
from simfarkle.yahtzee.policies.players import Decide, Player

MOST_QUESTIONS = 10_000_000
"""An exact mean is not attempted if it would ask the policy more often than this."""

_UNKNOWN = 255
_ALWAYS_CHECKED, _CHECK_EVERY = 2000, 64
_OFFERED = WITHIN.tolist()
_ONE_AT_A_TIME = threading.RLock()  # users' code need not be thread-safe


class OwnPlayer(Player):
    def __init__(self, policy: Policy, base: Player, known: Ints | None = None) -> None:
        """`base` makes the moves for which the policy has no method."""
        super().__init__(base.rules)
        self._policy, self._base = policy, base
        methods = own_methods(policy)
        self._stages = [left for left in range(3) if ("keep" if left else "box") in methods]
        shape = len(self.game.first_row) - 1, 3, ROLL_COUNT
        self._known = np.full(shape, _UNKNOWN, np.uint8) if known is None else np.array(known)
        self._sheets: dict[int, Sheet] = {}
        self._questions = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._policy, self._base, self._known)

    def begin_turn(self, games: Games) -> Decide:
        base = self._base.begin_turn(games) if len(self._stages) < 3 else None

        def decide(rolls_left: int) -> Ints:
            if base and rolls_left not in self._stages:
                return base(rolls_left)
            with _ONE_AT_A_TIME:
                moves: Ints = self._known[games.cards, rolls_left, games.rolls]
                missing = np.flatnonzero(moves == _UNKNOWN)
                moves[missing] = list(self._ask_games(games, missing, rolls_left))
            return moves

        return decide

    def _ask_games(self, games: Games, which: Ints, rolls_left: int) -> Iterator[int]:
        columns = games.cards, games.rolls, games.uppers, games.scores, games.yahtzees
        for card, roll, upper, score, yahtzee in np.array(columns).T[which].tolist():
            move = self._known.item(card, rolls_left, roll)
            if move == _UNKNOWN:
                move = self._ask(card, roll, rolls_left, (upper, score, yahtzee))[0]
            yield move

    def alike(self, rows: Ints) -> Ints:
        if len(self._stages) < 3:
            return self._base.alike(rows)
        return self.game.first_row[self.row_card[rows]]

    def pages(self, rows: Ints) -> Ints:
        cards = self.row_card[rows]
        shape = len(rows), 3, ROLL_COUNT
        pages = self._base.pages(rows) if len(self._stages) < 3 else np.empty(shape, np.uint8)
        for card in np.unique(cards).tolist():
            self._ask_card(card)
        pages[:, self._stages] = self._known[cards][:, self._stages]
        return pages

    def _ask_card(self, card: int) -> None:
        # A game of zeros, but for any Yahtzee that the card records, is a possible history.
        yahtzee = card >= self.game.yahtzee_bit
        history = 0, self.rules.yahtzee * yahtzee, yahtzee
        for rolls_left in self._stages:
            for roll in np.flatnonzero(self._known[card, rolls_left] == _UNKNOWN).tolist():
                if self._ask(card, roll, rolls_left, history)[1] == READ_HISTORY:
                    raise NotExactError("reads upper, score or has_yahtzee")
        cards = np.count_nonzero(np.diff(self.game.first_row)) if len(self._sheets) == 100 else 0
        if cards * self._questions / 100 > MOST_QUESTIONS:
            raise NotExactError(f"would have to be asked over {MOST_QUESTIONS:,} times")

    def _ask(
        self, card: int, roll: int, rolls_left: int, history: tuple[int, int, int]
    ) -> tuple[int, int]:
        """The move, and how much of the turn it rests on."""
        sheet = self._sheets.get(card) or self._sheets.setdefault(card, Sheet(self.rules, card))
        turn = Turn(sheet, roll, rolls_left, history)
        answer = self._keep if rolls_left else self._box
        move = answer(turn)
        self._questions += 1
        checked = self._questions < _ALWAYS_CHECKED or self._questions % _CHECK_EVERY == 0
        if checked and answer(turn) != move:
            raise inconsistent(self._policy, "keep" if rolls_left else "box", turn)
        if turn._read == READ_DICE and rolls_left:
            self._known[:, rolls_left, roll] = move
        elif turn._read != READ_HISTORY:
            self._known[card, rolls_left, roll] = move
        return move, turn._read

    def _keep(self, turn: Turn) -> int:
        answer = ask(self._policy, "keep", turn)
        try:
            keep = KEEP_NUMBER[_faces(answer)]
        except SimfarkleError:
            keep = None
        if keep == PARTIAL + turn._roll:
            return STAND
        if keep is None or keep >= PARTIAL or not _OFFERED[turn._roll][keep]:
            problem = f"returned {quoted(answer)}, not some of the dice rolled"
            raise misbehaved(self._policy, "keep", turn, problem)
        return keep

    def _box(self, turn: Turn) -> int:
        answer = ask(self._policy, "box", turn)
        fill = turn._sheet.fill(turn._roll, answer) if isinstance(answer, str) else None
        if fill is None and isinstance(answer, str):
            with contextlib.suppress(SimfarkleError):
                fill = turn._sheet.fill(turn._roll, parse_box(answer, self.rules.boxes))
        if fill is None:
            problem = f"returned {quoted(answer)}, not one of turn.options"
            raise misbehaved(self._policy, "box", turn, problem)
        return fill


def _faces(answer: object) -> tuple[int, ...]:
    if isinstance(answer, list | tuple) and all(type(die) is int for die in answer):
        faces = tuple(sorted(answer))
        if faces in KEEP_NUMBER:
            return faces
    return parse_dice(answer, 0, 5)
