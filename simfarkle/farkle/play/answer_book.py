"""Policies' answers for whole games: built-in ones at the outset, a user's as they are needed."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.policies.base import ask_yes_or_no, inconsistent
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.play.answer_pages import (
    PERFECT,
    POLICY,
    RANDOM,
    SLOT_WORDS,
    TABULATED,
    Pages,
    key_masks,
    store,
)
from simfarkle.farkle.play.one_turn import NO, YES
from simfarkle.farkle.play.state import (
    BANK_NOW,
    COLUMNS,
    KEEP_WHAT,
    OPENED,
    PRESS_IT,
    QUALIFIED,
    UNOPENED,
    Games,
    house_of,
    mean_first_roll,
)
from simfarkle.farkle.policies.built_in import Policy, Random
from simfarkle.farkle.policies.max_wins import MaxWins
from simfarkle.farkle.policies.plans import ask_keep
from simfarkle.farkle.policies.tabulation import banks_of, is_built_in, keeps_of, presses_of
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import reach

# Memory is taken from the system only as it is written. When either is full, all is forgotten.
HEAP_BYTES = 192 * 2**20
SLOTS = 2**20

_HOME_BYTES = 64 * 2**20
_MOST_HOME_LEVELS, _MOST_PAGE_LEVELS = 8192, 512
_METHODS = ("keep", "bank", "press")
_ALL_RECHECKED = 5000  # questions; after those, one batch in as many


def kind_of(policy: Policy) -> int:
    if isinstance(policy, Random):
        return RANDOM
    unchanged = isinstance(policy, MaxWins) and all(
        getattr(getattr(policy, name), "__func__", None) is getattr(MaxWins, name)
        for name in _METHODS
    )
    return PERFECT if unchanged else TABULATED


class AnswerBook:
    """Kernels on many threads may be `reading` the pages; `answer` waits until it is alone."""

    def __init__(self, rules: Rules, policies: Sequence[Policy], players: int) -> None:
        self._rules, self._policies, self._table = rules, policies, score_table(rules)
        classes = len(self._table.keeps)
        affordable = _HOME_BYTES // (3 * len(policies) * (classes + 2 * COLUMNS))
        levels = min(reach(rules), _MOST_HOME_LEVELS, affordable)
        # Few turns pass ten times an average first roll.
        usual = int(10 * mean_first_roll(rules) / self._table.step) + 8
        self.house = house_of(rules, players, levels)
        self.pages = Pages(
            policies=np.zeros(len(policies), POLICY),
            heap=np.zeros(_HOME_BYTES + HEAP_BYTES, np.uint8),
            slots=np.zeros((SLOTS, SLOT_WORDS), np.int64),
            masks=key_masks(),
            used=np.zeros(2, np.int64),
            home_levels=levels,
            page_levels=min(usual, levels, _MOST_PAGE_LEVELS),
        )
        self._largest_page = max(classes, self.pages.page_levels * COLUMNS)
        self.pages.used[0] = self._largest_page
        self._fill_home_pages()
        self._home_end = int(self.pages.used[0])
        self._asked = 0
        self._earliest: tuple[Games, list[int]] | None = None
        self._turnstile, self._readers, self._quiet = threading.Lock(), 0, threading.Condition()

    def _fill_home_pages(self) -> None:
        stages = [OPENED, UNOPENED, QUALIFIED][
            : 1 + bool(self._rules.opening) + self.house.opens_by_roll
        ]
        shared: dict[tuple[str, int], int] = {}
        for policy, record in zip(self._policies, self.pages.policies, strict=True):
            record["kind"], record["minds_the_finish"] = kind_of(policy), policy._minds_the_finish
            if record["kind"] != TABULATED:
                continue
            home = record["home"]
            home[PRESS_IT] = self._add_page(self._home_page(policy, PRESS_IT, OPENED))
            for stage in stages:
                home[BANK_NOW, stage] = self._add_page(self._home_page(policy, BANK_NOW, stage))
                common = is_built_in(policy, "keep") and policy._keep_rule != "simple"
                known = shared if common else {}
                if (policy._keep_rule, stage) not in known:
                    page = self._home_page(policy, KEEP_WHAT, stage)
                    known[policy._keep_rule, stage] = self._add_page(page)
                home[KEEP_WHAT, stage] = known[policy._keep_rule, stage]

    def _home_page(self, policy: Policy, question: int, stage: int) -> Ints:
        rules, levels, opened = self._rules, self.pages.home_levels, stage != UNOPENED
        page = np.zeros(
            (levels, self.house.classes if question == KEEP_WHAT else COLUMNS), np.uint8
        )
        if question == BANK_NOW:
            page[:] = self.house.forced[stage].reshape(page.shape)
        if not is_built_in(policy, _METHODS[question]):
            return page
        if question == KEEP_WHAT:
            places = keeps_of(policy, rules, levels, opened)
            page[:] = (places + 1) * (self.house.keep_count > 0)
        elif question == BANK_NOW:
            banks = banks_of(policy, rules, levels, opened)
            page[:, :6] = np.where(page[:, :6], page[:, :6], np.where(banks, YES, NO))
        else:
            page[:, :7] = np.where(presses_of(policy, rules, levels), YES, NO)
        return page

    def _add_page(self, page: Ints) -> int:
        place = int(self.pages.used[0])
        self.pages.heap[place : place + page.size] = page.reshape(-1)
        self.pages.used[0] += page.size
        return place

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
            answers, turns = self._ask(games)
            self._cross_examine(games, answers)
            with self._quiet:
                self._quiet.wait_for(lambda: not self._readers)
            cells = self._movers(games), games["question"]
            read = np.array([turn._game_read for turn in turns], np.uint8)
            np.bitwise_or.at(self.pages.policies["reads"], cells, read)
            self._make_room(len(games))
            clash = store(self.house, self.pages, games, np.array(answers, np.uint8))
            if clash >= 0:
                raise self._inconsistent(games[clash : clash + 1], turns[clash])

    @staticmethod
    def _movers(games: Games) -> Ints:
        policies: Ints = games["policies"][np.arange(len(games)), games["mover"]]
        return policies

    def _ask(self, games: Games) -> tuple[list[int], list[Turn]]:
        rules, table, players = self._rules, self._table, self.house.players
        order = (
            np.arange(len(games))[:, None],
            (games["mover"][:, None] + np.arange(players)) % players,
        )
        fields = ("question", "question_stage", "question_level", "question_column", "last_turns")
        answers, turns = [], []
        for number, scores, streaks, question, stage, level, column, last_turns in zip(
            self._movers(games).tolist(),
            games["scores"][order].tolist(),
            games["streaks"][order].tolist(),
            *(games[field].tolist() for field in fields),
            strict=True,
        ):
            policy = self._policies[number]
            turn = Turn(
                level * table.step,
                int(table.class_dice[column]) if question == KEEP_WHAT else column or 6,
                score=scores[0],
                opponents=scores[1:],
                opened=stage == OPENED,
                qualified=stage == QUALIFIED,
                last_turn=last_turns > 0,
                farkles=streaks[0],
                opponent_farkles=streaks[1:],
                rules=rules,
            )
            if question == KEEP_WHAT:
                answers.append(ask_keep(policy, turn, table.keeps[column]) + 1)
            else:
                answers.append(YES if ask_yes_or_no(policy, _METHODS[question], turn) else NO)
            turns.append(turn)
        return answers, turns

    def _cross_examine(self, games: Games, answers: list[int]) -> None:
        """Ask some again, in another order, to catch a coin; and the first, to catch a memory."""
        self._earliest = self._earliest or (games[:1], answers[:1])
        before, self._asked = self._asked, self._asked + len(games)
        if before < _ALL_RECHECKED:
            again = np.concatenate([games[::-1], self._earliest[0]])
            expected = answers[::-1] + self._earliest[1]
        elif before // _ALL_RECHECKED != self._asked // _ALL_RECHECKED:
            again, expected = (
                np.concatenate([games, self._earliest[0]]),
                answers + self._earliest[1],
            )
        else:
            return
        for index, (answer, turn) in enumerate(zip(*self._ask(again), strict=True)):
            if answer != expected[index]:
                raise self._inconsistent(again[index : index + 1], turn)

    def _inconsistent(self, games: Games, turn: Turn) -> Exception:
        policy = self._policies[self._movers(games)[0]]
        return inconsistent(policy, _METHODS[games["question"][0]], turn)

    def _make_room(self, count: int) -> None:
        heap, slots, used = self.pages.heap, self.pages.slots, self.pages.used
        wanted = used[0] + count * self._largest_page - self._home_end
        if wanted > HEAP_BYTES or used[1] + count > 0.7 * len(slots):
            heap[self._home_end : used[0]] = slots[:] = 0
            used[:] = self._home_end, 0
