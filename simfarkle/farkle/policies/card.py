"""The numbers on the Farkle card, and the policy that plays them."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools, Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.model.scoring import score_table
from simfarkle.farkle.policies.built_in import Policy, Table
from simfarkle.farkle.policies.card_fitting import Margins, margins_by_wins, sampled_scores
from simfarkle.farkle.policies.threshold_tables import Thresholds
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wins.grid import make_grid
from simfarkle.farkle.wins.values import SOLVER_VERSION

CARD_VERSION = 1
NEAR_TIE_IN_WINS = 0.001
_NEAR_TIE_IN_TURNS = 0.01
_MOST_WORK, _SWEEPS = 30_000_000, 10
"""The work of a target of about 300 steps, where a streak penalty counts as so many sweeps."""
_SHORTER_GAME_STEPS, _SHORTER_GAME_TURNS = 200, 8
"""A shorter game stands in if a target of so many steps is at least so many average turns."""

Span = tuple[int, int] | None
"""The lowest and highest turn totals at which the choice hardly matters."""


@dataclass(frozen=True)
class CardPlan:
    """Each tuple is by the dice to roll, from one."""

    bank_at: Thresholds
    press_from: Thresholds
    bank_ties: tuple[Span, ...]
    press_ties: tuple[Span, ...]
    by_wins: bool

    @functools.cached_property
    def table(self) -> Table:
        presses = any(points is not None for points in self.press_from)
        return Table(self.bank_at, keep="simple", press=self.press_from if presses else "never")


class Card(Policy):
    """What the printed card says, under whichever rules it is asked to play."""

    name = "card"
    _keep_rule = "simple"
    _minds_the_finish = True

    def bank(self, turn: Turn) -> bool:
        return card_plan(turn.rules).table.bank(turn)

    def press(self, turn: Turn) -> bool:
        return card_plan(turn.rules).table.press(turn)


def game_to_solve(rules: Rules) -> Rules | None:
    """These rules, if two players are quickly solved. Under a press the advice depends on that
    solution, so a simpler game may stand in: one with no penalty, or also a lower target."""
    games, shorter = [rules], _SHORTER_GAME_STEPS * score_table(rules).step
    if rules.press:
        games.append(Rules.load(rules, farkle_streak=0, streak_penalty=0, score_floor=0))
        if _SHORTER_GAME_TURNS * solve_turn(rules).expected <= shorter < rules.target:
            games.append(Rules.load(games[-1], target=shorter))
    return next((game for game in games if solving_work(game) <= _MOST_WORK), None)


def solving_work(rules: Rules) -> float:
    """Roughly, the turn totals visited in a solve and an exact match; infinite if refused."""
    try:
        grid = make_grid(rules)
    except SimfarkleError:
        return math.inf
    sweep = (grid.size * grid.streaks) ** 2 * (grid.size + grid.gate) + grid.tallest**2
    return sweep * (_SWEEPS if grid.penalized else 1)


def near_tie_in_points(rules: Rules) -> int:
    return max(round(_NEAR_TIE_IN_TURNS * solve_turn(rules).expected), 1)


@functools.lru_cache(maxsize=16)
def card_plan(rules: Rules) -> CardPlan:
    game = game_to_solve(rules) if rules.press else None
    if game is not None and sampled_scores(game):
        try:
            stored = card_table("farkle-card", game, lambda: margins_by_wins(game)._asdict())
        except SimfarkleError:  # the solver refuses some rules only once it has tried them
            return _plan(rules, _by_points(rules), near_tie_in_points(rules), by_wins=False)
        return _plan(rules, stored, NEAR_TIE_IN_WINS, by_wins=True)
    return _plan(rules, _by_points(rules), near_tie_in_points(rules), by_wins=False)


def card_table(
    kind: str, rules: Rules, build: Callable[[], Arrays], policy: str | None = None
) -> Arrays:
    keys = {key: value for key, value in rules.to_dict().items() if key != "name"}
    key = {"rules": keys, "policy": policy, "version": [SOLVER_VERSION, CARD_VERSION]}
    return cached(kind, key, rules.name, build)


def _by_points(rules: Rules) -> Arrays:
    solution = solve_turn(rules)
    levels, step = solution.levels, solution.table.step
    roll = solution.roll[:levels, 1:]
    free = np.roll((solution.may_bank & solution.may_roll)[:levels], -1, axis=1)
    bank = np.where(free, np.arange(levels)[:, None] * step - roll, np.nan)
    bank_at = np.array([levels if n is None else n // step for n in solution.bank_at()])
    return Margins(bank_at, bank, roll - solution.expected)._asdict()


def _plan(rules: Rules, stored: Arrays, near: float, by_wins: bool) -> CardPlan:
    margins, step = Margins(**stored), score_table(rules).step
    levels = len(margins.bank)
    bank_at = [int(level) * step if level < levels else None for level in margins.bank_at]
    lowest = max(score_table(rules).levels(rules.min_bank), 1)
    bank_at = [n and max(n, lowest * step) for n in bank_at]
    if not rules.final_round:  # any such total wins outright
        bank_at = [n if n and n < rules.target else None for n in bank_at]
    if rules.hot_dice != "optional":
        bank_at[5] = None

    press_from: list[int | None] = [None] * 6
    for dice in range((5 + rules.press_hot_dice) * rules.press):
        pays = np.flatnonzero(margins.press[lowest:, dice] >= 0)
        press_from[dice] = int(lowest + pays[0]) * step if len(pays) else None
    if rules.hot_dice == "forced" and (press_from[5] or 0) >= rules.hot_dice_from:
        press_from[5] = None  # such hot dice are never banked
    possible = np.arange(levels)[:, None] * step >= np.maximum(least_totals(rules), lowest * step)

    def ties(thresholds: list[int | None], by_level: Floats) -> tuple[Span, ...]:
        close = possible & (np.abs(by_level) < near)
        return tuple(_span(close[:, dice], n, step) for dice, n in enumerate(thresholds))

    return CardPlan(
        tuple(bank_at),
        tuple(press_from),
        ties(bank_at, margins.bank),
        ties(press_from, margins.press),
        by_wins,
    )


def _span(close: Bools, threshold: int | None, step: int) -> Span:
    """The run of close totals that touches the threshold, from below or above."""
    if threshold is None:
        return None
    low = high = threshold // step
    while low > 1 and close[low - 1]:
        low -= 1
    while high < len(close) and close[high]:
        high += 1
    return (low * step, (high - 1) * step) if low < high else None
