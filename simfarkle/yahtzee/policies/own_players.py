"""A user's policy, asked as positions are reached.

An answer is stored for every position that agrees in what the policy looked at: for all cards if it
read only the dice, for this card if it read the boxes, and not at all if it read a score or
its rivals. A large game has too many cards for answers by card.
"""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import parse_dice
from simfarkle.core.policies.base import GamePolicy
from simfarkle.core.policies.determinism import BadAnswerError, DeterminismCheck
from simfarkle.yahtzee.boxes import parse_box
from simfarkle.yahtzee.engine.interface import Decide, Games, NotExactError, Player
from simfarkle.yahtzee.model.dice import DiceSets, dice_sets
from simfarkle.yahtzee.model.state import Sheet, open_boxes
from simfarkle.yahtzee.model.tables import cards_of
from simfarkle.yahtzee.policies.view import HISTORY, RIVALS, Turn
from simfarkle.yahtzee.value.pages import blank_pages, move_type

MOST_QUESTIONS = 10_000_000
"""An exact mean is not attempted if it would ask the policy more often than this."""

_ALONE = np.zeros((0, 4), np.int64)
_ONE_AT_A_TIME = threading.RLock()  # users' code need not be thread-safe


class OwnPlayer(Player):
    def __init__(
        self, policy: GamePolicy, methods: list[str], base: Player, known: Ints | None = None
    ) -> None:
        """`base` makes the moves for which the policy has no method."""
        super().__init__(base.rules)
        self._policy, self._methods, self._base = policy, methods, base
        self._checked = DeterminismCheck(policy, {"keep": _keep, "box": _fill})
        rolls = self.game.rolls
        self._stages = [left for left in range(rolls) if ("keep" if left else "box") in methods]
        self._needs_base = len(self._stages) < rolls
        cards, kind = (
            1 if self.game.is_large else len(self.game.first_row) - 1,
            move_type(self.game),
        )
        self._unknown = np.iinfo(kind).max
        if known is None:
            known = np.full((cards, rolls, self.game.hands), self._unknown, kind)
            known[:, 1:, self.game.steps.rolls :] = self.game.steps.partial  # served hands stand
        self._known = np.array(known)
        self._sheets: dict[int, Sheet] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._policy, self._methods, self._base, self._known)

    def begin_turn(self, games: Games, rivals: Sequence[Games]) -> Decide:
        base = self._base.begin_turn(games, rivals) if self._needs_base else None
        last_turn = len(open_boxes(self.rules, int(games.cards[0]))) == 1

        def decide(rolls_left: int) -> Ints:
            if base and rolls_left not in self._stages:
                return base(rolls_left)
            with _ONE_AT_A_TIME:
                moves: Ints = self._known[games.cards % len(self._known), rolls_left, games.hands]
                missing = np.flatnonzero(moves == self._unknown)
                moves[missing] = list(self._ask_games(games, rivals, missing, rolls_left))
                if last_turn:
                    self._checked.check_unchanged()
            return moves

        return decide

    def _ask_games(
        self, games: Games, rivals: Sequence[Games], which: Ints, rolls_left: int
    ) -> Iterator[int]:
        if not len(which):
            return
        sides = np.array([(s.cards, s.uppers, s.scores, s.yahtzees) for s in (games, *rivals)])
        own, others = np.vstack([games.hands, sides[0]]).T[which], sides[1:].transpose(2, 0, 1)
        for (hand, card, upper, score, yahtzee), seen in zip(
            own.tolist(), others[which], strict=True
        ):
            move = self._known.item(card % len(self._known), rolls_left, hand)
            if move == self._unknown:
                move = self._ask(card, hand, rolls_left, (upper, score, yahtzee), seen)[0]
            yield move

    def alike(self, rows: Ints) -> Ints:
        if self._needs_base:
            return self._base.alike(rows)
        return self.game.first_row[cards_of(self.game, rows)]

    def pages(self, rows: Ints) -> Ints:
        cards = cards_of(self.game, rows)
        pages = self._base.pages(rows) if self._needs_base else blank_pages(self.game, len(rows))
        for card in np.unique(cards).tolist():
            self._ask_card(card)
        self._checked.check_unchanged()
        pages[:, self._stages] = self._known[cards][:, self._stages]
        return pages

    def _ask_card(self, card: int) -> None:
        # A game of zeros, but for any Yahtzee that the card records, is a possible history.
        yahtzee = card >= self.game.yahtzee_bit
        history = 0, self.rules.yahtzee * yahtzee, yahtzee
        for rolls_left in self._stages:
            for hand in np.flatnonzero(self._known[card, rolls_left] == self._unknown).tolist():
                read = self._ask(card, hand, rolls_left, history, _ALONE)[1]
                if read & HISTORY:
                    raise NotExactError("reads upper, score or has_yahtzee")
                if read & RIVALS:
                    raise NotExactError("reads rivals")
        cards = np.count_nonzero(np.diff(self.game.first_row)) if len(self._sheets) == 100 else 0
        if cards * sum(self._checked.asked.values()) / 100 > MOST_QUESTIONS:
            raise NotExactError(f"would have to be asked over {MOST_QUESTIONS:,} times")

    def _ask(
        self,
        card: int,
        hand: int,
        rolls_left: int,
        history: tuple[int, int, int],
        rivals: Ints,
    ) -> tuple[int, int]:
        """The move, and the parts of the turn that it rests on."""
        if not (sheet := self._sheets.get(card)):
            sheet = Sheet(self.rules, card)
            if not self.game.is_large:
                self._sheets[card] = sheet
        turn = Turn(sheet, hand, rolls_left, history, rivals)
        move = self._checked.ask("keep" if rolls_left else "box", turn, turn)
        if not (read := turn._reads.parts) and rolls_left:
            self._known[:, rolls_left, hand] = move
        elif not read & (HISTORY | RIVALS) and not self.game.is_large:
            self._known[card, rolls_left, hand] = move
        return move, read


def _keep(answer: object, turn: Turn) -> int:
    with contextlib.suppress(SimfarkleError):
        sets = dice_sets(len(turn.dice))
        keep = sets.keep_number[_faces(answer, sets)]
        if keep == sets.partial + turn._hand or (
            keep < sets.partial and sets.within[turn._hand, keep]
        ):
            return min(keep, sets.stand)
    raise BadAnswerError("some of the dice rolled")


def _fill(answer: object, turn: Turn) -> int:
    if isinstance(answer, str):
        with contextlib.suppress(SimfarkleError):
            box = answer if answer in turn._sheet.open else parse_box(answer, turn.rules.boxes)
            if (fill := turn._sheet.fill(turn._hand, box)) is not None:
                return fill
    raise BadAnswerError("one of turn.options")


def _faces(answer: object, sets: DiceSets) -> tuple[int, ...]:
    if isinstance(answer, list | tuple) and all(type(die) is int for die in answer):
        faces = tuple(sorted(answer))
        if faces in sets.keep_number:
            return faces
    return parse_dice(answer, 0, sets.dice)
