"""Policies as kernels ask them: for each question, the code that answers it."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.answers import Closure, explained
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import policy_name
from simfarkle.core.run.jobs import POLL_SECONDS
from simfarkle.farkle.model.decisions import ANY_KEEP, DECISION, EITHER, KEEP_WHAT
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.card_plan import card_plan
from simfarkle.farkle.policies.card_sheet import card_answer
from simfarkle.farkle.policies.policy_table import PolicyTable
from simfarkle.farkle.policies.tabulation import (
    ASKED,
    CARDED,
    PERFECT,
    PLANNED,
    RANDOM,
    TABLED,
    VALUED,
    finishes,
    sources_at,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.playing import PLAYER
from simfarkle.farkle.wins.moves import best_moves, perfect_answer
from simfarkle.farkle.wins.worths import best_worths, worthiest_answer

R = TypeVar("R")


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
