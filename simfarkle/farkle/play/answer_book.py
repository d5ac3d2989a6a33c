"""Policies' answers for whole games: built-in ones at the outset, a user's as they are needed."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.policies.decision_trees import Forest
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.play.answer_pages import POLICY, SLOT_WORDS, Pages, key_masks, store
from simfarkle.farkle.play.one_turn import NO, YES
from simfarkle.farkle.play.state import Games, by_stage, make_track, mean_first_roll, scenes_of
from simfarkle.farkle.play.table_graph import table_graph
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.tabulation import (
    ASKED,
    BANK_NOW,
    KEEP_WHAT,
    PLANNED,
    PRESS_IT,
    QUESTIONS,
    TABLED,
    finishes,
    sources_at,
    tabulate,
    tabulate_presses,
)
from simfarkle.farkle.policies.traced import TracedInterview
from simfarkle.farkle.policies.view import WHOLE_GAME, Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.reach import reach

# Memory is taken from the system only as it is written. When either is full, all is forgotten.
HEAP_BYTES = 192 * 2**20
SLOTS = 2**20

_HOME_BYTES, _WEIGHTED_HOME_BYTES = 64 * 2**20, 1024 * 2**20
_MOST_HOME_LEVELS, _MOST_PAGE_LEVELS = 8192, 512


def _is_paged(record: np.void) -> bool:
    return bool(np.isin(record["sources"], (TABLED, ASKED)).all() and not record["traced"].any())


class AnswerBook:
    """Kernels on many threads may be `reading` the pages; `answer` waits until it is alone."""

    def __init__(
        self,
        rules: Rules,
        policies: Sequence[Policy],
        players: int,
        held: Sequence[tuple[Pool, ...]] = (),
    ) -> None:
        """`held` is by policy, unless all dice are fair: its own, and any one rival's."""
        pools, held = [each[0] for each in held], held or [()] * len(policies)
        graph, dice = table_graph(rules, pools)
        self._graph, self._own = graph, [dice[pool] for pool in pools or [FAIR] * len(policies)]
        classes, phases = graph.edges.stage_classes, graph.edges.stage_phases
        home_bytes = _WEIGHTED_HOME_BYTES if pools else _HOME_BYTES
        affordable = home_bytes // (3 * len(policies) * (classes + 4 * phases + 8))
        levels = min(max(reach(rules, pool=pool) for pool in dice), _MOST_HOME_LEVELS, affordable)
        if pools:  # their pages take long to fill, and no sane turn goes far past the target
            house = house_of(rules, players)
            needed = (house.target - house.floor) // house.step + graph.levels(graph.gate)
            levels = min(levels, (1 + 2 * rules.final_round) * needed + graph.longest + 1)
        # Few turns pass ten times an average first roll.
        usual = int(10 * mean_first_roll(rules) / graph.step) + 8
        self.track = make_track(graph, pools, players, levels)
        forest = Forest()
        self.pages = Pages(
            policies=np.zeros(len(policies), POLICY),
            heap=np.zeros(home_bytes + HEAP_BYTES, np.uint8),
            slots=np.zeros((SLOTS, SLOT_WORDS), np.int64),
            masks=key_masks(),
            used=np.zeros(2, np.int64),
            home_levels=levels,
            page_levels=min(usual, levels, _MOST_PAGE_LEVELS),
            nodes=forest.nodes,
        )
        self._largest_page = max(classes, self.pages.page_levels << self.track.column_bits)
        self.pages.used[0] = self._largest_page
        for policy, record, own in zip(policies, self.pages.policies, held, strict=True):
            record["sources"] = sources_at(policy, rules, players, own)
        self._fill_home_pages(policies)
        self._home_end = int(self.pages.used[0])
        self._interviews = [
            TracedInterview(forest, policy, own.graph, self.track.house, pools)
            for policy, own, pools in zip(policies, self._own, held, strict=True)
        ]
        self._layouts = np.array(
            [
                (*firsts, own.edges.stage_phases, own.edges.stage_classes)
                for own, *firsts in self._own
            ]
        )
        self._turnstile, self._readers, self._quiet = threading.Lock(), 0, threading.Condition()

    def _fill_home_pages(self, policies: Sequence[Policy]) -> None:
        levels, width = self.pages.home_levels, 1 << self.track.column_bits
        forced, classes = self.track.forced.reshape(-1), self._graph.edges.stage_classes
        shared: dict[object, Ints] = {}
        for number, (policy, record) in enumerate(zip(policies, self.pages.policies, strict=True)):
            graph, column, first_class = self._own[number]
            record["finishes"], record["first_column"] = finishes(policy, graph.pool), column
            record["plans"] = PLANNED in record["sources"]
            record["paged"] = _is_paged(record)
            tabled, home = record["sources"] == TABLED, record["home"][:, : len(self.track.forced)]
            keeps, actions = tabulate(policy, graph, levels)
            presses = np.where(tabulate_presses(policy, graph, levels), YES, NO) * tabled[PRESS_IT]
            home[PRESS_IT] = self._add_pages(by_stage(graph, presses), column, width)
            home[BANK_NOW] = self._add_pages(by_stage(graph, actions[:levels]), column, width)
            self.pages.heap[home[BANK_NOW, 0] :][: len(forced)] |= forced
            common = tabled[KEEP_WHAT] and policy._keep_rule != "simple"
            if (kind := (policy._keep_rule, column) if common else number) not in shared:
                answers = (keeps + np.uint8(1)) * (tabled[KEEP_WHAT] & (graph.keep_counts > 0))
                shared[kind] = self._add_pages(by_stage(graph, answers), first_class, classes)
            home[KEEP_WHAT] = shared[kind]

    def _add_pages(self, answers: Ints, first: int, width: int) -> Ints:
        """One for each stage, with these answers in the columns from `first` on."""
        (stages, levels, columns), place = answers.shape, int(self.pages.used[0])
        pages = self.pages.heap[place:][: stages * levels * width].reshape(stages, levels, width)
        pages[..., first : first + columns] = answers
        self.pages.used[0] += pages.size
        return np.arange(place, place + pages.size, pages[0].size)

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        with self._turnstile, self._quiet:
            self._readers += 1
        try:
            yield
        finally:
            with self._quiet:
                self._readers -= 1
                self._quiet.notify_all()

    def answer(self, games: Games) -> None:
        """Put each of these games' question to the policy that is to move, and file the answer."""
        with self._turnstile:
            movers = games["policies"][np.arange(len(games)), games["mover"]]
            with self._quiet:
                self._quiet.wait_for(lambda: not self._readers)
            try:
                answers, turns = self._ask(games, movers)
            finally:
                for mover in np.unique(movers).tolist():
                    self._note_trees(mover)
            read = np.array([turn._reads.parts & WHOLE_GAME for turn in turns], np.uint8)
            np.bitwise_or.at(self.pages.policies["reads"], (movers, games["question"]), read)
            self._make_room(len(games))
            clash = store(self.track, self.pages, games, np.array(answers, np.uint8))
            if clash >= 0:
                examiner = self._interviews[movers[clash]].examiner
                raise examiner.inconsistent(QUESTIONS[games["question"][clash]], turns[clash])

    def check(self) -> None:
        """Refuse a policy that has changed, before its games are used. Not while `reading`."""
        with self._turnstile:
            for interview in self._interviews:
                interview.examiner.check_unchanged()

    def _note_trees(self, policy: int) -> None:
        record, roots = self.pages.policies[policy], self._interviews[policy].roots
        if record["traced"].tolist() == (traced := [root > 0 for root in roots]):
            return
        first_column, first_class, phases, classes = self._layouts[policy]
        for question, root in enumerate(roots):
            first, width = (
                (first_class, classes) if question == KEEP_WHAT else (first_column, phases)
            )
            record["roots"][question] = root - first + width * np.arange(3)
        record["traced"] = traced
        record["paged"] = _is_paged(record)

    def _ask(self, games: Games, movers: Ints) -> tuple[list[int], list[Turn]]:
        graph, house, edges = self._graph, self.track.house, self._graph.edges
        scenes = scenes_of(house, games)
        stages, columns = (games[f"question_{n}"].astype(int) for n in ("stage", "column"))
        keeping = games["question"] == KEEP_WHAT
        classes = (stages * edges.stage_classes + columns) * keeping
        phases = np.where(
            keeping, graph.class_phase[classes], stages * edges.stage_phases + columns
        )
        # Each policy is asked about its own graph.
        first_column, first_class, own_phases, own_classes = self._layouts[movers].T
        phases = stages * own_phases + phases % edges.stage_phases - first_column
        classes = (stages * own_classes + columns - first_class) * keeping
        points = scenes.scores * house.unit
        fields = (games[field] for field in ("question", "question_level", "last_turns", "order"))
        described = movers, points, scenes.streaks, phases, classes
        answers, turns = [], []
        for mover, scores, streaks, phase, rolled, question, level, last_turns, order in zip(
            *(column.tolist() for column in (*described, *fields)), strict=True
        ):
            game = scores[0], scores[1:], last_turns > 0, streaks[0], streaks[1:], order
            interview = self._interviews[mover]
            turns.append(turn := interview.turn(game, level, phase))
            place = rolled if question == KEEP_WHAT else phase
            answers.append(interview.answer_at(question, turn, place) + 1)
        return answers, turns

    def _make_room(self, count: int) -> None:
        heap, slots, used = self.pages.heap, self.pages.slots, self.pages.used
        wanted = used[0] + count * self._largest_page - self._home_end
        if wanted > HEAP_BYTES or used[1] + count > 0.7 * len(slots):
            heap[self._home_end : used[0]] = slots[:] = 0
            used[:] = self._home_end, 0
