"""The numbers on the Farkle card, and the policy that plays them."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools, Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.game import house_of, needed_to_finish
from simfarkle.farkle.model.graph import NO_OFFER, may_bank, turn_graph
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import Table
from simfarkle.farkle.policies.card_fitting import (
    Margins,
    margins_by_wins,
    margins_of,
    sampled_scores,
)
from simfarkle.farkle.policies.threshold_tables import Thresholds
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules, without_penalty
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wins.grid import make_grid, usual_turns
from simfarkle.farkle.wins.values import solved_table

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
    graph = turn_graph(rules)
    games, shorter = [rules], _SHORTER_GAME_STEPS * graph.step
    if len(graph.edges.offer_phases):
        games.append(without_penalty(rules))
        if _SHORTER_GAME_TURNS * solve_turn(rules).expected <= shorter < house_of(rules, 2).points:
            games.append(Rules.load(games[-1], target=shorter))
    return next((game for game in games if solving_work(game) <= _MOST_WORK), None)


def solving_work(rules: Rules) -> float:
    """Roughly, the turn totals visited in a solve and an exact match; infinite if refused."""
    try:
        grid = make_grid(rules)
    except SimfarkleError:
        return math.inf
    sweep = usual_turns(grid) * (grid.size + grid.gate) + grid.tallest**2
    return sweep * (_SWEEPS if grid.house.streak else 1)


def near_tie_in_points(rules: Rules) -> int:
    return max(round(_NEAR_TIE_IN_TURNS * solve_turn(rules).expected), 1)


@functools.lru_cache(maxsize=16)
def card_plan(rules: Rules) -> CardPlan:
    game = game_to_solve(rules) if len(turn_graph(rules).edges.offer_phases) else None
    if game is not None and sampled_scores(game):
        try:
            stored = solved_table(
                "farkle-card", game, lambda: margins_by_wins(game)._asdict(), card=CARD_VERSION
            )
        except SimfarkleError:  # the solver refuses some rules only once it has tried them
            return _plan(rules, _by_points(rules), near_tie_in_points(rules), by_wins=False)
        return _plan(rules, stored, NEAR_TIE_IN_WINS, by_wins=True)
    return _plan(rules, _by_points(rules), near_tie_in_points(rules), by_wins=False)


def _by_points(rules: Rules) -> Arrays:
    solution = solve_turn(rules)
    levels, step = solution.levels, solution.graph.step
    bank_at = np.array([levels if n is None else n // step for n in solution.bank_at()])
    return margins_of(
        solution.graph, bank_at, solution.end[:levels], solution.roll[:levels]
    )._asdict()


def _plan(rules: Rules, stored: Arrays, near: float, by_wins: bool) -> CardPlan:
    margins, graph, house = Margins(**stored), turn_graph(rules), house_of(rules, 2)
    phases, step, period = graph.phases[graph.by_dice()], graph.step, graph.period
    levels = np.arange(len(margins.bank))[:, None]
    # A threshold is never reached where there is no choice, or where such a total wins outright.
    least = -(-np.maximum(margins.bank_at, phases["bank_from"]) // period) * period
    reached = (margins.bank_at < len(levels)) & (
        least * house.step < needed_to_finish(house, 0, 0, 0)
    )
    reached &= phases["roll_from"] < phases["bank_below"]
    bank_at = [
        int(level) * step if used else None for level, used in zip(least, reached, strict=True)
    ]
    pays = (margins.press >= 0) & may_bank(phases, levels) & (phases["offer"] != NO_OFFER)
    press_from = [int(by_level.argmax()) * step if by_level.any() else None for by_level in pays.T]
    possible = (levels * step >= least_totals(rules)) & (levels >= phases["bank_from"])

    def ties(thresholds: list[int | None], by_level: Floats) -> tuple[Span, ...]:
        close = (possible & (np.abs(by_level) < near))[::period]
        return tuple(_span(close[:, dice], n, graph.bank_step) for dice, n in enumerate(thresholds))

    spans = ties(bank_at, margins.bank), ties(press_from, margins.press)
    return CardPlan(tuple(bank_at), tuple(press_from), *spans, by_wins)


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
