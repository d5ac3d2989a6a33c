"""Whole games between policies: the one way in to the game kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.games.shares import WHOLE_WIN, share_table
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import policy_name
from simfarkle.core.report.estimates import Shares
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.runner import Run
from simfarkle.core.run.seating import Seating
from simfarkle.core.run.seeds import Bits
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.play.answer_book import AnswerBook
from simfarkle.farkle.play.one_turn import Solved
from simfarkle.farkle.play.shortcut import Shortcut
from simfarkle.farkle.play.side_by_side import Batch, play_games, play_planned
from simfarkle.farkle.play.state import (
    ASKING,
    GAME,
    MAX_PLAYERS,
    PLANNING,
    PLAYING,
    Games,
    scenes_of,
)
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.max_wins import MaxWins
from simfarkle.farkle.policies.tabulation import CARDED, PERFECT, VALUED, sheet_for
from simfarkle.farkle.policies.to_win import ToWin
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.estimate.model import Model
from simfarkle.farkle.wins.methods import EXACT
from simfarkle.farkle.wins.moves import NO_MOVES, best_moves
from simfarkle.farkle.wins.planning import NO_PLAN, Planner
from simfarkle.farkle.wins.worths import NO_WORTHS, Worths, best_worths

_LANES, _PLANNED_SEATS = 512, 1536
_FIRST_SEATS_SHARE = share_table(MAX_PLAYERS)[0].astype(np.uint32)
_SWEEPS = 2000  # a few milliseconds, so that a thread with questions never waits long


def check_seats(policies: Sequence[Policy], players: int) -> None:
    for policy in policies:
        if players > 2 and isinstance(policy, MaxWins):
            raise SimfarkleError(
                f"{policy_name(policy)} is solved for two players, not {players}. "
                "Use to-win, or play pairs with --round-robin."
            )


class Arena:
    """Plays games among these policies, on any number of threads."""

    def __init__(
        self,
        rules: Rules,
        policies: Sequence[Policy],
        players: int,
        model: Model | None = None,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        """`pools` are by policy, unless all dice are fair."""
        check_seats(policies, players)
        self.players, self._rules, self._policies, self._model = players, rules, policies, model
        self._pools, held = pools, list[tuple[Pool, ...]]((pool,) for pool in pools)
        if players == 2 and (len(pools) == 2 or len({*pools}) == 1):
            held = [*zip(pools, reversed(pools), strict=True)]
        self._book = AnswerBook(rules, policies, players, held)
        self._shortcut, records = Shortcut(self._book), self._book.pages.policies
        self._moves = Solved(
            best_moves(rules) if PERFECT in records["sources"] else NO_MOVES,
            NO_PLAN,
            sheet_for(policies if CARDED in records["sources"] else (), rules, players),
            self._worths(held),
        )
        self._methods = [
            policy._method_at(rules, players) if plans and isinstance(policy, ToWin) else ""
            for policy, plans in zip(policies, records["plans"], strict=True)
        ]
        self._planners = {method: self._planner(method) for method in {*self._methods} - {""}}

    def _worths(self, held: Sequence[tuple[Pool, ...]]) -> Worths:
        records = self._book.pages.policies
        if not (perfect := np.flatnonzero((records["sources"] == VALUED).any(axis=1)).tolist()):
            return NO_WORTHS
        if len(held[0]) == 1:
            raise SimfarkleError(
                f"{policy_name(self._policies[perfect[0]])} is solved against one rival's dice. "
                "Give everybody the same loadout, or play two policies at a time."
            )
        sides = tuple(dict.fromkeys(held[policy] for policy in perfect))
        records["side"][perfect] = [sides.index(held[policy]) for policy in perfect]
        return best_worths(self._rules, sides)

    def _planner(self, method: str) -> Planner:
        from simfarkle.farkle.wins.appraisers import Estimated, ExactForThree

        if method == EXACT:
            return Planner(self._rules, self.players, ExactForThree(self._rules))
        appraiser = Estimated(self._rules, self.players, self._model)
        self._model = appraiser.model
        return Planner(self._rules, self.players, appraiser)

    @property
    def least_chunk(self) -> int:
        """The fewest games that keep the lanes of solved turns full."""
        return _PLANNED_SEATS // self.players if self._planners else 1

    def __reduce__(self) -> tuple[Any, ...]:
        """Tables do not travel: another machine makes its own. The small model does."""
        return Arena, (self._rules, self._policies, self.players, self._model, self._pools)

    def play(
        self,
        starts: Games,
        key: Bits,
        first: int,
        stop: int,
        rotates: bool = True,
        paired: bool = True,
    ) -> tuple[Ints, Ints]:
        """`[start, game]`: a bit for each seat that won or tied, and the turns played.

        Every game is played from every start; or, unless `paired`, each from its own.
        """
        batch = new_batch(starts, key, first, stop, rotates, paired=paired)
        self._finish(batch)
        return batch.winners.reshape(len(starts), -1), batch.turns.reshape(len(starts), -1)

    def play_scored(
        self, starts: Games, key: Bits, first: int, stop: int, rotates: bool, paired: bool = True
    ) -> tuple[Ints, Ints, Ints]:
        """What `play` gives, flattened, and the final scores by `[seat, game]`."""
        batch = new_batch(starts, key, first, stop, rotates, paired=paired, scored=self.players)
        self._finish(batch)
        return batch.winners, batch.turns, batch.scores

    def _finish(self, batch: Batch) -> None:
        for piece in self._shortcut.pieces(batch):
            while not self.advance(piece, _SWEEPS):
                pass

    def advance(self, batch: Batch, sweeps: int) -> bool:
        """Play on for at most so many turns in each lane. Returns whether all is played."""
        book = self._book
        with book.reading():
            if play_games(book.track, book.pages, self._moves, batch, sweeps):
                return True
            if self._planners:
                self._play_planned(batch)
        asking = np.flatnonzero(batch.lanes["status"] == ASKING)
        if len(asking):
            book.answer(batch.lanes.take(asking))
            batch.lanes["status"][asking] = PLAYING
        return False

    def _play_planned(self, batch: Batch) -> None:
        book, waiting = self._book, np.flatnonzero(batch.lanes["status"] == PLANNING)
        methods = np.take(
            self._methods, batch.lanes["policies"][waiting, batch.lanes["mover"][waiting]]
        )
        for method, planner in self._planners.items():
            if len(lanes := waiting[methods == method]):
                scenes = scenes_of(book.track.house, batch.lanes.take(lanes))
                for games, some, laid, plan in planner.lots(scenes):
                    moves = self._moves._replace(plan=plan)
                    play_planned(book.track, book.pages, moves, batch, lanes[games], some, laid)


def new_batch(
    starts: Games,
    key: Bits,
    first: int,
    stop: int,
    rotates: bool,
    logged_rolls: int = 0,
    paired: bool = True,
    scored: int = 0,
) -> Batch:
    games = len(starts) * (stop - first if paired else 1)
    lanes = min(games, _LANES)
    return Batch(
        key=np.uint64(key),
        first=first,
        rotates=rotates,
        starts=np.require(starts, requirements="W"),
        paired=paired,
        winners=np.zeros(games, np.uint8),
        turns=np.zeros(games, np.int32),
        scores=np.zeros((scored, games), np.int64),
        dealt=np.zeros(1, np.int64),
        lanes=np.zeros(lanes, GAME),
        going=np.zeros(lanes, np.uint32),
        rolled=np.zeros(lanes, np.uint32),
        log=np.zeros((logged_rolls, 3), np.int64),
        under_way=np.zeros(0, GAME),
    )


@dataclass(frozen=True)
class FirstSeat:
    """A job's `play`: seat 0's share of the wins from each of several starts, on the same dice."""

    arena: Arena
    starts: Games
    rotates: bool
    first_game: int = 0
    shuffle: bool = False
    """Whether the other seats are drawn anew for each game."""

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        start, stop = self.first_game + start, self.first_game + stop
        if self.shuffle:
            winners = self._play_shuffled(key, start, stop)
        else:
            winners, _ = self.arena.play(self.starts, key, start, stop, self.rotates)
        sums = np.zeros(len(winners), np.int64)
        products = np.zeros((len(winners), len(winners)), np.int64)
        add_moments(_FIRST_SEATS_SHARE[winners], stop - start, sums, products)
        return {"sums": sums, "products": products}

    def _play_shuffled(self, key: Bits, start: int, stop: int) -> Ints:
        others = self.arena.players - 1
        order = 1 + Seating(others, others, shuffle=True).seats(key, start, stop).T
        winners = np.empty((len(self.starts), stop - start), np.uint8)
        for place, policies in enumerate(self.starts["policies"]):
            games = self.starts[place : place + 1].repeat(stop - start)
            games["policies"][:, 1 : 1 + others] = policies[order]
            played, _ = self.arena.play(games, key, start, stop, self.rotates, paired=False)
            winners[place] = played[:, 0]
        return winners

    @staticmethod
    def shares(run: Run) -> Shares:
        return Shares(run.trials, run.tally["sums"], run.tally["products"], 1 / WHOLE_WIN)
