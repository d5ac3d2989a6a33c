"""A policy's choices in an opened player's fresh turn, outside any game, and what they score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.progress import progress
from simfarkle.farkle.model.decisions import BANK_NOW, KEEP_WHAT
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, STOP, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.card_plan import card_plan
from simfarkle.farkle.policies.card_sheet import always_kept, kept_to_bank
from simfarkle.farkle.policies.tabulation import (
    ASKED,
    CARDED,
    PERFECT,
    PLANNED,
    Adapter,
    sources,
    tabulate,
)
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Choices, backward
from simfarkle.farkle.turn.forward import Outcome, forward
from simfarkle.farkle.turn.keep_rules import simple_keeps
from simfarkle.farkle.turn.points import points_endings
from simfarkle.farkle.turn.reach import reach

_CELLS_AT_ONCE = 2**24
_MOST_WEIGHTED_CELLS = 2**27
"""Levels times classes, in one policy's table."""


class Plan(NamedTuple):
    choices: Choices
    outcome: Outcome
    read_game: bool
    """The policy looked at the scores, and so was judged at `stand_in_score` alone."""


def stand_in_score(rules: Rules) -> int:
    """Each player's score when a turn is played outside a game: the least that has opened."""
    graph = turn_graph(rules)
    return -(-max(rules.opening, rules.min_bank, 1) // graph.bank_step) * graph.bank_step


def _card_choices(rules: Rules, players: int) -> Choices:
    """Where no score matters."""
    graph, plan = turn_graph(rules, opened=True), card_plan(rules, players)
    keeps, actions = tabulate(plan.table, graph, reach(rules))
    rolling_on = simple_keeps(graph, np.full_like(actions, ROLL))
    dice = graph.phases["dice"][graph.class_phase]
    keeps = np.where(kept_to_bank(plan.sheet, dice, False), keeps, rolling_on)
    left = np.array([each[0].dice_left if each else 0 for each in graph.keeps])
    return Choices(keeps * ~always_kept(plan.sheet, graph.most_gain * graph.step, left), actions)


def card_mean(rules: Rules, players: int) -> float:
    """The points of a fresh turn by the card for so many players."""
    keeps, actions = choices = _card_choices(rules, players)
    actions[len(keeps) :] = STOP
    return forward(turn_graph(rules, opened=True), choices, None, None).mean


def make_plan(policy: Policy, rules: Rules, pool: Pool = FAIR) -> Plan:
    """A user's policy is asked only about the positions that it reaches."""
    graph, score = turn_graph(rules, True, pool), stand_in_score(rules)
    carded, levels = sources(policy, pool)[BANK_NOW] == CARDED, reach(rules, pool=pool)
    if pool and levels * len(graph.keeps) > _MOST_WEIGHTED_CELLS:
        raise SimfarkleError(
            f"With these dice, a policy has {levels * len(graph.keeps):,} rolls to decide on, and "
            f"the limit is {_MOST_WEIGHTED_CELLS:,}.\nA tournament still works, as does thresholds "
            "with --cap."
        )
    keeps, actions = choices = (
        _card_choices(rules, 2) if carded else tabulate(policy, graph, levels)
    )
    actions[len(keeps) :] = STOP
    game = score, (score,), False, 0, (), 0
    adapter, turns = Adapter(policy, graph, None, (pool,) * 2 * bool(pool)), list[Turn]()

    def fill_keeps(level: int, phase: int) -> None:
        turns.append(adapter.turn(game, level, phase))
        adapter.fill_keeps(turns[-1], phase, keeps[level])
        advance(len(graph.classes(phase)))

    def fill_action(level: int, phase: int) -> None:
        turns.append(adapter.turn(game, level, phase))
        actions[level, phase] = BANK if adapter.answer(BANK_NOW, turns[-1]) else ROLL

    asked = [source in (ASKED, PERFECT, PLANNED) for source in sources(policy, pool)]
    with progress("Asking the policy", keeps.size) as advance:
        outcome = forward(
            graph,
            choices,
            fill_keeps if asked[KEEP_WHAT] else None,
            fill_action if asked[BANK_NOW] else None,
        )
    adapter.checked.check_unchanged()
    actions[asked[BANK_NOW] & (actions == FREE)] = ROLL  # never reached
    return Plan(choices, outcome, any(turn._reads.parts for turn in turns))


def mean_points(policies: Sequence[Policy], rules: Rules) -> Floats:
    """Of many built-in policies at once: the means of their plans, without the distributions."""
    graph, levels = turn_graph(rules, opened=True), reach(rules)
    endings, means = points_endings(rules, True, levels), []
    at_once = max(_CELLS_AT_ONCE // (levels * len(graph.keeps)), 1)
    for first in range(0, len(policies), at_once):
        field = [tabulate(policy, graph, levels) for policy in policies[first : first + at_once]]
        bank = np.broadcast_to(endings.bank, (len(field), *endings.bank.shape))
        choices = Choices(*map(np.stack, zip(*field, strict=True)))
        means.append(backward(graph, endings._replace(bank=bank), 0, choices).roll[:, 0, 0])
    return np.concatenate(means)
