"""Policies as kernels ask them: for each question a table, or the code that answers it.

Built-in answers are entered at the outset, and a user's as they are needed. An answer for which the
policy read the scores holds for no other game, so it goes into a memo. A method that keeps giving
such answers is compiled, if that cannot change them.
"""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

import numpy as np

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.answers import (
    Closure,
    PythonAnswer,
    call_answer,
    compile_method,
    explained,
    plain_values,
    to_fixed_tuple,
    with_item,
)
from simfarkle.core.jit.kernels import inline
from simfarkle.core.policies.base import policy_name
from simfarkle.core.progress import notice
from simfarkle.core.run.jobs import POLL_SECONDS
from simfarkle.farkle.model.decisions import (
    ANY_KEEP,
    BANK_NOW,
    DECISION,
    EITHER,
    KEEP_WHAT,
    NO,
    PRESS_IT,
    QUESTIONS,
)
from simfarkle.farkle.model.graph import BANK, OPENED, QUALIFIED, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import House, house_of
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.card_plan import card_plan
from simfarkle.farkle.policies.card_sheet import card_answer
from simfarkle.farkle.policies.tabulation import (
    ASKED,
    CARDED,
    PERFECT,
    PLANNED,
    RANDOM,
    TABLED,
    VALUED,
    Adapter,
    finishes,
    sources,
    sources_at,
    tabulate,
    tabulate_presses,
)
from simfarkle.farkle.policies.view import GAME_PARTS, Situation
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.playing import PLAYER
from simfarkle.farkle.value.two.values import best_moves, perfect_answer
from simfarkle.farkle.value.two.weighted import best_worths, worthiest_answer

UNASKED = 254
_COMPILED_AFTER = 1000
"""So many answers in the memo show that compiling a method would pay."""
_MEMO_SIZE = 2**20

R = TypeVar("R")


class Answers(NamedTuple):
    keeps: Ints
    """`[level, class]`: the keep's place."""
    banks: Ints
    """`[level, phase]`, as is `presses`."""
    presses: Ints
    otherwise: Ints
    """By question: the address of whatever answers the rest."""


def _tabled_answer(decision: Record, parameters: Any) -> int:
    answers, question, level = parameters[0], decision.question, decision.level
    if level < len(answers.keeps) and question == KEEP_WHAT:
        keeps, highest = answers.keeps[level, decision.first_class :], np.uint8(0)
        for place in range(decision.stop_class - decision.first_class):
            decision.keeps[place] = keeps[place]
            highest = max(highest, keeps[place])
        if highest != UNASKED:
            return NO
    elif level < len(answers.keeps):
        answer = (answers.banks if question == BANK_NOW else answers.presses)[level, decision.phase]
        if answer != UNASKED:
            return int(answer)
    return call_answer(answers.otherwise[question], decision, 0)  # type: ignore[no-any-return]


class PolicyTable:
    """For one policy in games under this `house`. It may be asked on several threads."""

    def __init__(
        self, policy: Policy, graph: TurnGraph, house: House, levels: int, pools: tuple[Pool, ...]
    ) -> None:
        self._policy, self._graph, self._house, self._pools = policy, graph, house, pools
        self._python, self._lock = PythonAnswer(self._answer, DECISION), threading.Lock()
        self.answers = _tabulated(policy, graph, levels, self._python.address)
        self.answer = Closure(_tabled_answer, DECISION, self.answers)
        self.entered = 0
        """How many answers Python has added to the table."""
        self.stopped = False
        """Once it is, the next question for Python ends the games."""
        self._memo: dict[tuple[Any, ...], Any] = {}
        self._read = [0] * len(QUESTIONS)
        """By question: the parts of the game that it has ever read."""
        self._memoised = [0] * len(QUESTIONS)
        self._compiled: dict[int, Any] = {}

    @functools.cached_property
    def _adapter(self) -> Adapter:
        return Adapter(self._policy, self._graph, self._house, self._pools)

    @property
    def is_slow(self) -> bool:
        """Whether Python is asked about game after game, so that more threads would only queue."""
        return any(
            count >= _COMPILED_AFTER and question not in self._compiled
            for question, count in enumerate(self._memoised)
        )

    def check_unchanged(self) -> None:
        """Before the games that it has played are counted."""
        with self._lock:
            if "_adapter" in vars(self):
                self._adapter.checked.check_unchanged()

    def _answer(self, decision: Record) -> int:
        if self.stopped:
            raise CancelledError
        scores, streaks, place, last_turns, question, level, phase, _, first, stop, _ = (
            decision.item()
        )
        players = self._house.players
        score, *opponents = [each * self._house.unit for each in scores[:players].tolist()]
        streak, *others = streaks[:players].tolist()
        left = last_turns if self._house.rounds else min(last_turns, 1)
        game = score, tuple(opponents), left, streak, tuple(others), place
        classes = range(first, stop) if question == KEEP_WHAT else range(1)
        with self._lock:
            moves = self._memo.get(self._key(question, level, phase, classes, game))
            moves = moves or self._ask(question, level, phase, classes, game)
        if question != KEEP_WHAT:
            return int(moves[0])
        decision["keeps"][: len(moves)] = moves
        return NO

    def _key(
        self, question: int, level: int, phase: int, classes: range, game: Situation
    ) -> tuple[Any, ...]:
        read = self._read[question]
        seen = (value for part, value in zip(GAME_PARTS, game, strict=True) if read & part)
        return question, level, phase, classes.start, classes.stop, read, *seen

    def _ask(
        self, question: int, level: int, phase: int, classes: range, game: Situation
    ) -> list[int]:
        turn = self._adapter.turn(game, level, phase)
        moves = [self._adapter.answer(question, turn, rolled) for rolled in classes]
        if not turn._reads.parts and level < len(self.answers.keeps):
            first = classes.start if question == KEEP_WHAT else phase
            self.answers[question][level, first : first + len(moves)] = moves
            self.entered += 1
            return moves
        if len(self._memo) >= _MEMO_SIZE:
            self._memo.clear()
        self._read[question] |= turn._reads.parts
        self._memo[self._key(question, level, phase, classes, game)] = moves
        self._memoised[question] += bool(turn._reads.parts)
        if self._memoised[question] == _COMPILED_AFTER and turn._reads.parts:
            self._compile(question)
        return moves

    def _compile(self, question: int) -> None:
        name = QUESTIONS[question]
        method, view_of = getattr(self._policy, name), _viewer(self._graph, self._house)
        try:
            compiled, address = compile_method(
                method, view_of, DECISION, self._python.address, bool
            )
        except Exception:  # Numba refuses Python in many ways
            notice(f"{policy_name(self._policy)}: {name}() does not compile, so it runs as Python.")
        else:
            self._compiled[question], self.answers.otherwise[question] = compiled, address


def _tabulated(policy: Policy, graph: TurnGraph, levels: int, python: int) -> Answers:
    keeps, actions = tabulate(policy, graph, levels)
    presses = tabulate_presses(policy, graph, levels)
    tables = [
        np.array(each[:levels], np.uint8, order="C") for each in (keeps, actions == BANK, presses)
    ]
    for table, source in zip(tables, sources(policy, graph.pool), strict=True):
        if source != TABLED:
            table[:] = UNASKED
    tables[KEEP_WHAT][:, (graph.keep_counts < 2) | graph.edges.class_wins] = 0
    return Answers(tables[KEEP_WHAT], tables[BANK_NOW], tables[PRESS_IT], np.full(3, python))


class _View(NamedTuple):
    """Stands in for a `Turn` in a compiled method."""

    total: int
    dice: int
    opened: bool
    qualified: bool
    score: int
    opponents: tuple[int, ...]
    last_turn: bool
    farkles: int
    opponent_farkles: tuple[int, ...]
    seat: int | None
    round: int | None
    rules: Any


def _viewer(graph: TurnGraph, house: House) -> Callable[[Record], _View]:
    dice, stages = graph.phases["dice"].copy(), graph.phases["stage"].copy()
    step, unit, rivals, has_seats = graph.step, house.unit, house.players - 1, house.equal_turns
    rules, rounds = plain_values(dict(graph.rules)), house.rounds

    @inline
    def view_of(decision: Record) -> _View:
        opponents = to_fixed_tuple(decision.scores[1:], rivals)
        for rival in range(rivals):
            opponents = with_item(opponents, rival, opponents[rival] * unit)
        return _View(
            decision.level * step,
            dice[decision.phase],
            stages[decision.phase] == OPENED,
            stages[decision.phase] == QUALIFIED,
            decision.scores[0] * unit,
            opponents,
            0 < decision.last_turns <= rivals + 1,
            decision.streaks[0],
            to_fixed_tuple(decision.streaks[1:], rivals),
            decision.place + 1 if has_seats else None,
            rounds - (decision.last_turns - 1) // (rivals + 1) if rounds else None,
            rules,
        )

    return view_of


def _random_answer(decision: Record, parameters: Any) -> int:
    if decision.question == KEEP_WHAT:
        for place in range(decision.stop_class - decision.first_class):
            decision.keeps[place] = ANY_KEEP
    return EITHER


class Roster:
    """A `PLAYER` for each policy. A `PLANNED` answer is left blank, for each thread to fill in."""

    def __init__(
        self,
        rules: Rules,
        policies: Sequence[Policy],
        players: int,
        levels: int,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        """Tables have so many `levels`. `pools` are by policy, unless all dice are fair."""
        self._rules, self._policies, self.house = rules, policies, house_of(rules, players)
        self._held: list[tuple[Pool, ...]] = [(pool,) for pool in pools] or [()] * len(policies)
        if players == 2 and (len(pools) == 2 or len({*pools}) == 1):
            self._held = [*zip(pools, reversed(pools), strict=True)]
        self.graphs = [turn_graph(rules, pool=pool) for pool in pools or [FAIR] * len(policies)]
        pairs = zip(policies, self._held, strict=True)
        self.sources = np.array(
            [sources_at(policy, rules, players, held) for policy, held in pairs]
        )
        self.players = np.zeros(len(policies), PLAYER)
        self.tables: dict[int, PolicyTable] = {}
        self._answers: list[Closure] = []
        self._one_thread = threading.Lock()
        self.stopped = False
        """Whether `shielded` work should give up."""
        for number, (policy, player) in enumerate(zip(policies, self.players, strict=True)):
            player["finishes"] = finishes(policy, self.graphs[number].pool)
            kinds = np.where(self.sources[number] == ASKED, TABLED, self.sources[number])
            for source in {*kinds.tolist()} - {PLANNED}:
                self._answers.append(answer := self._answer(number, source, levels))
                player["code"][kinds == source] = answer.code
                player["parameters"][kinds == source] = answer.parameters.address

    def _answer(self, number: int, source: int, levels: int) -> Closure:
        rules, house, graph = self._rules, self.house, self.graphs[number]
        if source == RANDOM:
            return Closure(_random_answer, DECISION, (0,))
        if source == PERFECT:
            return Closure(perfect_answer, DECISION, (best_moves(rules), graph.edges))
        if source == CARDED:
            sheet = card_plan(rules, house.players).sheet
            return Closure(card_answer, DECISION, (sheet, house, graph.edges))
        if source == VALUED:
            sides = self._perfect_sides()
            parameters = best_worths(rules, sides), graph.edges, sides.index(self._held[number])
            return Closure(worthiest_answer, DECISION, parameters)
        table = PolicyTable(self._policies[number], graph, house, levels, self._held[number])
        self.tables[number] = table
        return table.answer

    def _perfect_sides(self) -> tuple[Any, ...]:
        """With weighted dice: those of each perfect player and their rival."""
        perfect = np.flatnonzero((self.sources == VALUED).any(axis=1)).tolist()
        if len(self._held[0]) == 1:
            raise SimfarkleError(
                f"{policy_name(self._policies[perfect[0]])} is solved against one rival's dice. "
                "Give everybody the same loadout, or play two policies at a time."
            )
        return tuple(dict.fromkeys(self._held[number] for number in perfect))

    @contextlib.contextmanager
    def asked(self) -> Iterator[None]:
        """Around the kernels that ask these players."""
        slow = any(table.is_slow for table in self.tables.values())
        with self._one_thread if slow else contextlib.nullcontext(), explained():
            yield
        for table in self.tables.values():
            table.check_unchanged()

    def shielded(self, work: Callable[[], R]) -> R:
        """Do it on another thread: a Ctrl-C that met a kernel's call to Python would be lost."""
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(work)
            try:
                while not result.done():
                    wait([result], POLL_SECONDS)
            except BaseException:
                self.stopped = True
                for table in self.tables.values():
                    table.stopped = True
                raise
        return result.result()
