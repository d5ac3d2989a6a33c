"""Policies that read the game, as decision trees: their positions are too many to ask one by one.

Each position that a tree cannot answer is put to the policy as usual, and then traced, which
answers every other position that takes the same path through the code.
"""

import contextlib
import random
from collections.abc import Sequence
from typing import Any

from simfarkle.core.compiled.parts import part
from simfarkle.core.inputs import limits
from simfarkle.core.policies.base import built_in_method
from simfarkle.core.policies.decision_trees import UNKNOWN, Forest, UntraceableError
from simfarkle.core.policies.examiner import Reads
from simfarkle.core.policies.purity import Purity
from simfarkle.core.policies.tracing import Trace, Traced, pinned
from simfarkle.farkle.model.game import House
from simfarkle.farkle.model.graph import TurnGraph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import Table
from simfarkle.farkle.policies.tabulation import KEEP_WHAT, QUESTIONS, READERS, Interview
from simfarkle.farkle.policies.view import WHOLE_GAME, Situation, Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep

_TOTAL, _LAST_TURN, _PLACE, _SEATS = range(1, 5)
"""Registers. From `_SEATS` on come each player's score and streak, the mover's first."""
_INPUTS = _SEATS - 1 + 2 * limits.DICE_PLAYERS
READ_BITS = WHOLE_GAME.bit_length()
"""A tree's reply is the answer, above so many bits for the parts of the game that were read."""

_MOST_PATHS = 20_000
"""A method with more, such as one that looks every score up, is asked as any other is."""
_SAMPLE, _SAMPLED_PATHS = 8, 32
"""So many positions are checked for each of the first paths, and one for each later path."""
_SHOWN = {
    *(name for name, member in vars(Turn).items() if isinstance(member, property)),
    *Keep.__annotations__,
    *Rules.model_fields,
}


@part
def show_total(registers: Any, total: int) -> None:
    registers[_TOTAL] = total


@part
def show_round(registers: Any, last_turn: bool, place: int) -> None:
    registers[_LAST_TURN], registers[_PLACE] = last_turn, place


@part
def show_player(registers: Any, after_mover: int, score: int, streak: int) -> None:
    registers[_SEATS + 2 * after_mover], registers[_SEATS + 2 * after_mover + 1] = score, streak


def _inputs(turn: Turn) -> list[int]:
    score, opponents, last_turn, streak, streaks, place = turn._game
    registers = [0] * (1 + _INPUTS)
    show_total(registers, turn._total)
    show_round(registers, last_turn, place)
    for seat, player in enumerate(zip((score, *opponents), (streak, *streaks), strict=True)):
        show_player(registers, seat, *player)
    return registers[1:]


class _TracedGame:
    """Stands in for a `Situation`. A switch must be a real boolean, so it is pinned when read."""

    def __init__(self, trace: Trace, game: Situation) -> None:
        def traced(first: int, values: Sequence[int]) -> list[Traced]:
            return [Traced(trace, first + 2 * seat, value) for seat, value in enumerate(values)]

        score, *opponents = traced(_SEATS, (game[0], *game[1]))
        streak, *streaks = traced(_SEATS + 1, (game[3], *game[4]))
        self._parts = (
            lambda: score,
            lambda: opponents,
            lambda: bool(Traced(trace, _LAST_TURN, game[2])),
            lambda: streak,
            lambda: streaks,
            lambda: pinned(Traced(trace, _PLACE, game[5])),
        )

    def __getitem__(self, part: int) -> Any:
        return self._parts[part]()


def _like(turn: Turn, total: Any, game: Any) -> Turn:
    other = Turn.__new__(Turn)
    for name in Turn.__slots__:
        setattr(other, name, getattr(turn, name))
    other._total, other._game, other._reads = total, game, Reads()
    return other


class TracedInterview(Interview):
    """Grows a tree for each question, from the first answer for which the policy reads the game."""

    def __init__(
        self,
        forest: Forest,
        policy: Policy,
        graph: TurnGraph,
        house: House,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        super().__init__(policy, graph, house, pools)
        self.roots = [0] * len(QUESTIONS)
        """By question: that of phase 0, or for keeps of class 0. It is 0 where there is no tree."""
        self._forest, self._policy, self._unit = forest, policy, house.unit
        self._traceable: dict[int, bool] = {}
        self._paths, self._pick = [0] * len(QUESTIONS), random.Random(0).choice

    def answer_at(self, question: int, turn: Turn, place: int) -> int:
        """`place` is the phase, or for a keep the class rolled."""
        if (reply := self._reply(question, turn, place)) != UNKNOWN:
            turn._reads.parts |= reply & WHOLE_GAME
            return reply >> READ_BITS
        if question not in self._traceable:
            self._traceable[question] = self._is_pure(question)
        answer = self.answer(question, turn, place)
        if self._traceable[question] and (self.roots[question] or turn._reads.parts):
            try:
                self._learn(question, turn, place, answer)
            except Exception:  # the plain call went well, so the fault is not the policy's
                self._traceable[question], self.roots[question] = False, 0
            else:
                self._check_a_sample(question, turn, place)
        return answer

    def fill_keeps(self, turn: Turn, phase: int, keeps: Any) -> None:
        for rolled in self._graph.classes(phase):
            keeps[rolled] = self.answer_at(KEEP_WHAT, turn, rolled)

    def _reply(self, question: int, turn: Turn, place: int) -> int:
        root = self.roots[question]
        return self._forest.reply(root + place, _inputs(turn)) if root else UNKNOWN

    def _is_pure(self, question: int) -> bool:
        """All the user's methods must be pure, since one could change what another reads."""
        policy, trusted = self._policy, list[object]((Table.bank, Policy.press))
        methods = {name for name in QUESTIONS if not built_in_method(policy, name)}
        methods.add(QUESTIONS[question])
        if policy._keep_rule == "most":
            trusted.append(Policy.keep)
        elif policy._keep_rule == "simple" and type(policy)._takes_most is Policy._takes_most:
            trusted.append(Policy.keep)
            methods.add("bank")  # which that rule asks
        with contextlib.suppress(Exception):  # a user's objects can raise anything
            Purity(policy, methods, _SHOWN, trusted)
            return True
        return False

    def _learn(self, question: int, turn: Turn, place: int, answer: int) -> None:
        def ask(turn: Turn, options: Any = None) -> int:
            method = getattr(self._policy, QUESTIONS[question])
            given = method(turn) if options is None else method(turn, options.copy())
            return READERS[question](given, options)

        trace = Trace(_INPUTS)
        traced = _like(turn, Traced(trace, _TOTAL, turn._total), _TracedGame(trace, turn._game))
        self._paths[question] += 1
        if self._put(question, traced, place, ask) != answer or self._paths[question] > _MOST_PATHS:
            raise UntraceableError
        if not self.roots[question]:
            places = self._graph.keeps if question == KEEP_WHAT else self._graph.phases
            self.roots[question] = self._forest.reserve(len(places))
        reply = answer << READ_BITS | traced._reads.parts
        self._forest.graft(self.roots[question] + place, trace.ending_in(reply))
        if self._reply(question, turn, place) != reply:  # as when NumPy's integers wrap
            raise UntraceableError

    def _check_a_sample(self, question: int, turn: Turn, place: int) -> None:
        """Of the tree against the policy, at totals and scores near these."""
        for _ in range(_SAMPLE if self._paths[question] <= _SAMPLED_PATHS else 1):
            other = self._varied(turn)
            reply = self._reply(question, other, place)
            if reply != UNKNOWN and reply >> READ_BITS != self.answer(question, other, place):
                raise self.examiner.inconsistent(QUESTIONS[question], other)

    def _varied(self, turn: Turn) -> Turn:
        def near(points: int, step: int) -> int:
            return points and max(points + step * self._pick((0, 0, 1, -1, 7, -7, 30)), step)

        score, opponents, *rest = turn._game
        game = near(score, self._unit), [near(each, self._unit) for each in opponents], *rest
        return _like(turn, near(turn._total, self._graph.step), game)
