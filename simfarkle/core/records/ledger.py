"""A judged game, and each player's account of it. No words but the moves' own.

A player's *value* is their chance of winning, or the score that they can expect. A roll changes it
by its *luck*, and a move lowers it by its *loss*, so that for each player

    end = start + luck - loss + unrecorded + others

where the last two are its changes over rolls of theirs that nobody noted, and over others' turns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.report.phrases import FINEST

WINS, POINTS = AIMS = "wins", "points"
MARKS = ("doubtful", "bad", "very bad")
WIN_LIMITS = (0.01, 0.025, 0.05)
"""The least loss for each mark, in any game. The `review` benchmark counts the marks they give."""


class Step(NamedTuple):
    """A roll and the move after it, or the answer to a press on offer."""

    roll: Sequence[int]
    """Empty for a press."""
    situation: str
    """As in "with 1 4 6"."""
    move: str
    best: str
    luck: float
    loss: float
    has_choice: bool
    for_the_win: bool = False
    """Whether it gave up points for a better chance of winning."""


class JudgedTurn(NamedTuple):
    steps: list[Step]
    noted: bool
    """Whether its dice are known from start to end."""
    error: float = 0.0
    """A loss up to this may be no loss at all."""
    ending_only: bool = False
    """Whether what was not noted came before its steps."""


class Play(NamedTuple):
    """What there is to judge a player's skill by."""

    loss: float
    turns: int
    decisions: int


class JudgedGame(NamedTuple):
    by: str
    turns: list[JudgedTurn]
    """The first player starts."""
    values: Floats
    """`[turn, seat]`: before each turn, and after the last."""
    scores: list[int]
    winners: list[int]
    """Their seats; none if the game is unfinished."""
    limits: Sequence[float]
    se: float = 0.0
    """The largest standard error of a value; 0 if all are exact."""
    notes: Sequence[str] = ()
    sheets: Sequence[int] = ()
    """The seats whose dice were taken for each turn's last."""

    def turns_of(self, seat: int) -> list[JudgedTurn]:
        return self.turns[seat :: len(self.scores)]

    def play_of(self, seat: int, whole: bool = True) -> Play:
        """Over the turns noted in `whole`, or else in part: the two cannot be compared."""
        turns = [turn for turn in self.turns_of(seat) if turn.steps and turn.noted == whole]
        steps = [step for turn in turns for step in turn.steps]
        loss = sum(step.loss for step in steps if not step.for_the_win)
        return Play(loss, len(turns), sum(step.has_choice for step in steps))

    def mark(self, turn: JudgedTurn, step: Step) -> str | None:
        passed = sum(step.loss >= limit for limit in self.limits) * is_mistake(turn, step)
        return MARKS[passed - 1] if passed else None


def is_mistake(turn: JudgedTurn, step: Step) -> bool:
    return step.loss > max(turn.error, FINEST) and not step.for_the_win


class Account(NamedTuple):
    start: float
    end: float
    luck: float
    loss: float
    unrecorded: float
    others: float
    decisions: int
    score: int
    even_luck: float
    """The start, less this player's losses, plus what the others' losses handed them. Its mean
    over games is the mean result, though in one game it can fall outside what a chance can be."""


def rivals_shares(values: Floats, mover: int) -> Floats:
    """By seat: how the others divide what the mover gains or gives up."""
    others = np.arange(len(values)) != mover
    weights = np.maximum(values, 1e-300) * others
    return np.asarray(weights / weights.sum())


def accounts_of(game: JudgedGame) -> list[Account]:
    players, changes = game.values.shape[1], np.diff(game.values, axis=0)
    even, accounts = game.values[0].copy(), []
    for number, turn in enumerate(game.turns):
        if loss := sum(step.loss for step in turn.steps):
            even[number % players] -= loss
            if game.by == WINS:
                even += loss * rivals_shares(game.values[number], number % players)
    for seat in range(players):
        turns, own = game.turns_of(seat), changes[seat::players, seat].tolist()
        steps = [step for turn in turns for step in turn.steps]
        unrecorded = sum(
            change - sum(step.luck - step.loss for step in turn.steps)
            for turn, change in zip(turns, own, strict=True)
            if not turn.noted
        )
        accounts.append(
            Account(
                start=float(game.values[0, seat]),
                end=float(game.values[-1, seat]),
                luck=float(sum(step.luck for step in steps)),
                loss=float(sum(step.loss for step in steps)),
                unrecorded=float(unrecorded),
                others=float(changes[np.arange(len(changes)) % players != seat, seat].sum()),
                decisions=sum(step.has_choice for step in steps),
                score=game.scores[seat],
                # Points from turns without dice are on the score all the same.
                even_luck=float(even[seat] + unrecorded * (game.by == POINTS)),
            )
        )
    return accounts
