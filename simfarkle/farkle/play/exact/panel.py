"""Two policies as the exact evaluator sees them: tables, filled in as positions are reached.

A user's policy may read the scores, which makes too many positions to list beforehand. So the
kernel calls back into Python for an answer, and keeps it while all that the policy read stays so.
"""

import ctypes
from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.compiled.jit import inline
from simfarkle.core.policies.base import ask_yes_or_no, inconsistent
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.policies import tabulation
from simfarkle.farkle.policies import view as position
from simfarkle.farkle.policies.built_in import Policy, Random
from simfarkle.farkle.policies.max_wins import MaxWins
from simfarkle.farkle.policies.plans import ask_keep
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.grid import Grid

TABLED, ASKED, RANDOM, PERFECT = range(4)
KEEP, BANK, PRESS = range(3)
OPENED, UNOPENED, QUALIFIED = range(3)
ANY_KEEP = 255
"""In place of a keep: each of them with equal chance."""

_METHODS = ("keep", "bank", "press")
# A *situation* is the game around a turn, packed into one integer at these bits.
_SCORE, _OTHER, _LAST, _STREAK, _OTHER_STREAK, _END = 0, 20, 44, 45, 50, 55
_FIELDS = {
    position.SCORE: (_SCORE, _OTHER),
    position.OPPONENTS: (_OTHER, _LAST),
    position.LAST_TURN: (_LAST, _STREAK),
    position.FARKLES: (_STREAK, _OTHER_STREAK),
    position.OPPONENT_FARKLES: (_OTHER_STREAK, _END),
}
_BITS_READ = [
    sum(2**high - 2**low for part, (low, high) in _FIELDS.items() if read & part)
    for read in range(2 ** len(_FIELDS))
]
_UNASKED, _FAILED = -1, -1
_RECHECKS = 300


class Players(NamedTuple):
    """A *cell* is `[player, method, stage, level, dice left]`, where a stage is `OPENED` or so."""

    kind: Ints
    minds_the_finish: Bools
    has_opening: bool
    keeps: Ints
    """`[player, stage, level, class]`."""
    answers: Bools
    """By cell, as are the next two."""
    read: Ints
    """The bits of the situation on which the answer depends."""
    seen: Ints
    """What those bits were."""
    situation: Ints
    """One item: that of the turn being played."""
    callback: int


@inline
def pack_situation(score: int, other: int, last: bool, streak: int, other_streak: int) -> int:
    scores = score << _SCORE | other << _OTHER | last << _LAST
    return scores | streak << _STREAK | other_streak << _OTHER_STREAK


def _typed_call(_: Any, address: Any, argument: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        function = ir.FunctionType(ir.IntType(64), [ir.IntType(64)]).as_pointer()
        return builder.call(builder.inttoptr(values[0], function), values[1:])

    return types.int64(types.int64, types.int64), emit


_call = intrinsic(_typed_call)


@inline
def answer(players: Players, player: int, method: int, stage: int, level: int, left: int) -> bool:
    """For `KEEP` the answers are in `players.keeps` afterwards."""
    cell = (((player * 3 + method) * 3 + stage) * players.keeps.shape[2] + level) * 6 + left
    situation = players.situation[0]
    if players.kind[player] == ASKED and situation & players.read[cell] != players.seen[cell]:
        reply = _call(players.callback, cell)
        if reply != _FAILED:
            players.answers[cell], players.read[cell] = reply & 1, reply >> 1
            players.seen[cell] = situation & players.read[cell]
    return bool(players.answers[cell])


def kind_of(policy: Policy) -> int:
    if isinstance(policy, Random):
        return RANDOM
    if all(getattr(getattr(policy, m), "__func__", None) is getattr(MaxWins, m) for m in _METHODS):
        return PERFECT
    return TABLED if all(tabulation.is_built_in(policy, m) for m in _METHODS) else ASKED


class Panel:
    """Builds `players`, and answers the kernel's questions."""

    def __init__(self, policies: Sequence[Policy], rules: Rules, grid: Grid, levels: int) -> None:
        self.policies, self.rules, self.grid, self.levels = policies, rules, grid, levels
        self.table = score_table(rules)
        self.error: BaseException | None = None
        self.given: list[tuple[int, int, int]] = []
        self.replies = self._replies()
        self.callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(self.replies.send)
        keeps = np.zeros((2, 3, levels, len(self.table.keeps)), np.uint8)
        answers = np.zeros((2, 3, 3, levels, 6), bool)
        seen = np.zeros(answers.shape, np.int64)
        kinds = [kind_of(policy) for policy in policies]
        for player, policy in enumerate(policies):
            if kinds[player] == RANDOM:
                keeps[player] = ANY_KEEP
            elif kinds[player] != PERFECT:
                self._tabulate(policy, keeps[player], answers[player], seen[player])
        self.players = Players(
            kind=np.array(kinds),
            minds_the_finish=np.array([policy._minds_the_finish for policy in policies]),
            has_opening=bool(rules.opening),
            keeps=keeps,
            answers=answers.reshape(-1),
            read=np.zeros(answers.size, np.int64),
            seen=seen.reshape(-1),
            situation=np.zeros(1, np.int64),
            callback=ctypes.cast(self.callback, ctypes.c_void_p).value or 0,
        )
        next(self.replies)

    def _tabulate(self, policy: Policy, keeps: Ints, answers: Bools, seen: Ints) -> None:
        steps = np.arange(self.levels) * self.grid.unit // self.table.step
        own = [not tabulation.is_built_in(policy, method) for method in _METHODS]
        levels = int(steps[-1]) + 1
        seen[own] = _UNASKED
        for stage in range(3 if self.grid.qualifying else 2 if self.rules.opening else 1):
            opened = stage in (OPENED, QUALIFIED)
            if not own[KEEP]:
                keeps[stage] = tabulation.keeps_of(policy, self.rules, levels, opened)[steps]
            if not own[BANK]:
                answers[BANK, stage] = tabulation.banks_of(policy, self.rules, levels, opened)[
                    steps
                ]
            if not own[PRESS] and stage == OPENED:
                by_dice = tabulation.presses_of(policy, self.rules, levels)[steps]
                answers[PRESS, stage] = by_dice[:, [6, 1, 2, 3, 4, 5]]

    def _turn(self, situation: int) -> Turn:
        score, other, last, streak, theirs = (
            situation >> low & 2 ** (high - low) - 1 for low, high in _FIELDS.values()
        )
        return Turn(
            0,
            6,
            score=self.grid.points(score),
            opponents=(self.grid.points(other),),
            last_turn=bool(last),
            farkles=streak,
            opponent_farkles=(theirs,),
            rules=self.rules,
        )

    def _ask(self, turn: Turn, cell: int) -> int:
        """A yes or no, or a digest of the keeps. `turn` is reused, since there are millions."""
        row, left = divmod(cell, 6)
        question, level = divmod(row, self.levels)
        policy, method, stage = self.policies[question // 9], question // 3 % 3, question % 3
        turn._total, turn._dice, turn._game_read = level * self.grid.unit, left or 6, 0
        turn._opened, turn._qualified = stage == OPENED, stage == QUALIFIED
        if method != KEEP:
            return ask_yes_or_no(policy, _METHODS[method], turn)
        first, stop = self.table.class_start[turn._dice : turn._dice + 2]
        offered = self.table.keeps[first:stop]
        places = [ask_keep(policy, turn, keeps) if len(keeps) > 1 else 0 for keeps in offered]
        self.players.keeps[question // 9, stage, level, first:stop] = places
        return hash(tuple(places))

    def _replies(self) -> Generator[int, int, None]:
        """A generator, because it resumes inside its `try`: ctypes would swallow a Ctrl-C that
        arrived as a plain function was entered."""
        now, situation, turn = self.players.situation.data, 0, self._turn(0)
        try:
            cell = yield 0
            while True:
                if now[0] != situation:
                    situation = now[0]
                    turn = self._turn(situation)
                given = self._ask(turn, cell)
                if len(self.given) < _RECHECKS:
                    self.given.append((situation, cell, given))
                cell = yield _BITS_READ[turn._game_read] << 1 | given & 1
        except GeneratorExit:
            return
        except BaseException as error:
            self.error = error
        while True:
            yield _FAILED

    def raise_any_error(self) -> None:
        if self.error:
            raise self.error

    def cross_examine(self) -> None:
        """Ask the first questions again, in another order, to catch a coin or a counter."""
        for situation, cell, given in self.given[::-1] * (_RECHECKS // max(len(self.given), 1)):
            turn = self._turn(situation)
            if self._ask(turn, cell) != given:
                question = cell // 6 // self.levels
                raise inconsistent(self.policies[question // 9], _METHODS[question // 3 % 3], turn)
