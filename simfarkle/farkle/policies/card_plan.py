"""The numbers on the Farkle card: for some rules and a size of table, or for a loadout.

With a loadout, each hand has a *bonus*: what rolling it adds at a middling turn total. A player
takes the keep whose points and bonus add up to most; but the most points, if they would then bank.
"""

import contextlib
import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.graph import (
    BANK,
    NEVER,
    NO_OFFER,
    STOP,
    TurnGraph,
    may_bank,
    turn_graph,
)
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.position import least_totals
from simfarkle.farkle.model.state import house_of, needed_to_finish
from simfarkle.farkle.policies.base import Thresholds, reached_at
from simfarkle.farkle.policies.built_in import Table
from simfarkle.farkle.policies.card_sheet import STRETCH, USUAL, Sheet, plain_sheet
from simfarkle.farkle.rules import Rules, without_penalty
from simfarkle.farkle.turn.backward import Choices, chosen
from simfarkle.farkle.turn.choices import forward
from simfarkle.farkle.turn.points import solve_thresholds, solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.estimate.general import weights_digest
from simfarkle.farkle.value.rounds.layers import make_layers
from simfarkle.farkle.value.two.grid import make_grid, usual_turns
from simfarkle.farkle.value.two.values import solved_table

CARD_VERSION = 2
STATES = 2000
"""On how many positions a card is judged. Tests that need no strength lower it."""
_MOST_WORK, _SWEEPS = 30_000_000, 10
"""The work of a target of about 300 steps, where a streak penalty counts as so many sweeps."""
_MATCH_TOTALS = 50
"""An exact match, which a game of rounds does not have, takes this many times a solve."""
_SHORTER_GAME_STEPS, _SHORTER_GAME_TURNS = 200, 8
"""A shorter game stands in if a target of so many steps is at least so many average turns."""

_MIDDLING = (0.15, 0.3, 0.45, 0.65, 0.9)
"""The totals tried, in average turns."""
_MOST_CELLS = 2**23


@dataclass(frozen=True, eq=False)
class CardPlan:
    """Each tuple is by the dice to roll, from one."""

    players: int
    sheet: Sheet
    """All that is played. The thresholds below are its table."""
    bank_at: Thresholds
    press_from: Thresholds
    by_wins: bool
    """Whether the table is. The rest of the sheet always is."""

    @functools.cached_property
    def table(self) -> Table:
        presses = any(points is not None for points in self.press_from)
        return Table(self.bank_at, keep="simple", press=self.press_from if presses else "never")


def _has_press(rules: Rules) -> bool:
    return bool(len(turn_graph(rules).edges.offer_phases))


def game_to_solve(rules: Rules) -> Rules | None:
    """The two-player game in which the card's cost is worked out. Under a press the table depends
    on that solution, so a simpler game may stand in."""
    if _has_press(rules):
        return _game_to_fit(rules)
    return rules if solving_work(rules) <= _MOST_WORK else None


def _game_to_fit(rules: Rules) -> Rules | None:
    """The first that is quickly solved for two: this, with no penalty, or also a lower target."""
    games, shorter = [rules, without_penalty(rules)], _SHORTER_GAME_STEPS * turn_graph(rules).step
    if (
        not rules.rounds
        and _SHORTER_GAME_TURNS * solve_turn(rules).expected <= shorter < rules.target
    ):
        games.append(Rules.load(games[-1], target=shorter))
    return next((game for game in games if solving_work(game) <= _MOST_WORK), None)


def solving_work(rules: Rules) -> float:
    """Roughly, the turn totals visited in a solve and an exact match; infinite if refused."""
    try:
        if rules.rounds:
            layers = make_layers(rules)
            return int(layers.starts[-1]) * layers.longest / _MATCH_TOTALS
        grid = make_grid(rules)
    except SimfarkleError:
        return math.inf
    sweep = usual_turns(grid) * (grid.size + grid.gate) + grid.tallest**2
    return sweep * (_SWEEPS if grid.house.streak else 1)


def first_bank_wins(rules: Rules) -> bool:
    """Whether no opened player can be short of the target."""
    return house_of(rules, 2).points <= turn_graph(rules).step


def card_key(players: int) -> dict[str, object]:
    """What a stored card depends on, beside the rules."""
    key: dict[str, object] = {"card": CARD_VERSION, "players": players, "states": STATES}
    if players > 2:
        key |= {"model": weights_digest()}
    return key


@functools.lru_cache(maxsize=16)
def card_plan(rules: Rules, players: int) -> CardPlan:
    game, by_wins = _game_to_fit(rules) if players == 2 else rules, players > 2 or _has_press(rules)
    if game is not None and not first_bank_wins(game):
        with contextlib.suppress(SimfarkleError):  # some rules are refused only once tried
            stored = _fitted(game, players, by_wins)
            sheet = Sheet(*(stored[field].copy() for field in Sheet._fields))
            if game.target < rules.target:
                sheet.limits[STRETCH] = game.target
            return _plan(rules, players, sheet, by_wins)
    return _plan(rules, players, _sheet_by_points(rules), False)


def _fitted(rules: Rules, players: int, fits_table: bool) -> Arrays:
    def fit() -> Arrays:
        from simfarkle.farkle.policies.card_fitting import fit_sheet

        return fit_sheet(rules, players, _sheet_by_points(rules), STATES, fits_table)._asdict()

    return solved_table("farkle-card", rules, fit, **card_key(players))


def _sheet_by_points(rules: Rules) -> Sheet:
    solution = solve_turn(rules)
    graph, roll = solution.graph, solution.roll[: solution.levels]
    phases = graph.phases[graph.by_dice()]
    pays = (roll >= roll[0, 0])[:, graph.by_dice()] & (phases["offer"] != NO_OFFER)
    pays &= may_bank(phases, np.arange(len(roll))[:, None])
    press = np.where(pays.any(axis=0), pays.argmax(axis=0) * graph.step, NEVER)
    return plain_sheet(_numbers(solution.bank_at()), press)


def _numbers(thresholds: Thresholds | list[int | None]) -> Ints:
    return np.array([NEVER if points is None else points for points in thresholds])


def _plan(rules: Rules, players: int, sheet: Sheet, by_wins: bool) -> CardPlan:
    """The sheet's table is put as the page prints it."""
    graph, house = turn_graph(rules, True), house_of(rules, players)
    phases, step, period = graph.phases[graph.by_dice()], graph.step, graph.period

    def bankable(points: Ints, used: Bools) -> Thresholds:
        levels = -(-np.maximum(-(-points // step), phases["bank_from"]) // period) * period
        used = used & (points < NEVER)
        return tuple(int(n) * step if use else None for n, use in zip(levels, used, strict=True))

    # A threshold is never reached where there is no choice, or where such a total wins outright.
    least = np.maximum(sheet.bank[USUAL], phases["bank_from"] * step)
    short = least // house.unit < needed_to_finish(house, 0, 0, 0)
    bank_at = bankable(sheet.bank[USUAL], short & (phases["roll_from"] < phases["bank_below"]))
    press_from = bankable(sheet.press, phases["offer"] != NO_OFFER)
    sheet.bank[USUAL], sheet.press[:] = _numbers(bank_at), _numbers(press_from)
    sheet.press[sheet.press <= least_totals(rules)] = -NEVER  # "any total", whatever a line adds
    return CardPlan(players, sheet, bank_at, press_from, by_wins)


class LoadoutCard(NamedTuple):
    """Each is by hand, from one die up."""

    bank_at: Thresholds
    bonus: tuple[int, ...]


@functools.lru_cache(maxsize=16)
def loadout_card(rules: Rules, pool: Pool) -> LoadoutCard:
    solved, graph = solve_thresholds(rules, True, 0.0, pool), turn_graph(rules, True, pool)
    bank_at, cards = tuple(solved.bank_at()), []
    for share in _MIDDLING:
        level = min(graph.levels(max(int(share * solved.expected), 1)), solved.levels - 1)
        after = solved.after[level, graph.by_dice()]
        bonus = np.round((after - min(after.min(), level * graph.step)) / graph.step).astype(int)
        cards.append(LoadoutCard(bank_at, tuple((bonus * graph.step).tolist())))
    levels = min(reach(rules, 1e-3, pool), _MOST_CELLS // len(graph.keeps))
    size = levels + graph.longest
    actions = chosen(graph.forced(size), reached_at(graph, size, bank_at))
    actions[levels:] = STOP

    def mean(card: LoadoutCard) -> float:
        return forward(graph, Choices(card_keeps(graph, card, actions), actions), None, None).mean

    return max(cards, key=mean)


def card_keeps(graph: TurnGraph, card: LoadoutCard, actions: Ints) -> Ints:
    """`[level, class]`, as places, for a player with these actions."""
    edges, starts = graph.edges, graph.edges.keep_start[graph.scoring]
    bonus = np.array(card.bonus)[edges.keep_phase % len(graph.hands) - 1]
    best = np.lexsort((-(edges.keep_gain * graph.step + bonus), graph.keep_class))[starts]
    lands, which = np.unique(graph.lands[best], return_inverse=True)
    levels = np.arange(len(actions) - graph.longest)[:, None] * len(graph.phases)
    keeps = np.zeros((len(levels), len(graph.keeps)), np.uint8)
    rolls_on = (actions.take(levels + lands) != BANK).take(which, axis=1)
    keeps[:, graph.scoring] = (best - starts).astype(np.uint8) * rolls_on
    return keeps
