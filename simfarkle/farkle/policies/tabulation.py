"""Where a policy's answers come from: tables computed in bulk, or questions put to it in Python."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import built_in_method
from simfarkle.core.policies.determinism import BadAnswerError, DeterminismCheck, Reads, yes_or_no
from simfarkle.core.progress import progress
from simfarkle.farkle.model.decisions import ANY_KEEP, BANK_NOW, KEEP_WHAT, PRESS_IT, QUESTIONS
from simfarkle.farkle.model.graph import BANK, FREE, OPENED, ROLL, STOP, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import House
from simfarkle.farkle.policies.base import Policy, by_hand, reached_at
from simfarkle.farkle.policies.built_in import MaxPoints, Random, Table
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.policies.card_plan import card_keeps, card_plan, loadout_card
from simfarkle.farkle.policies.card_sheet import always_kept, kept_to_bank
from simfarkle.farkle.policies.to_win import MaxWins, ToWin
from simfarkle.farkle.policies.view import Held, Situation, Turn, unchecked_turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.backward import Choices, backward, chosen
from simfarkle.farkle.turn.choices import Outcome, best_keeps, forward, simple_keeps
from simfarkle.farkle.turn.points import TIE, points_endings, solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.methods import check_weighted
from simfarkle.farkle.value.value_function import EXACT

TABLED, ASKED, RANDOM, PERFECT, PLANNED, CARDED, VALUED = range(7)
"""`VALUED` is `PERFECT` at a table with weighted dice."""

_SOURCES: dict[object, int] = {
    **dict.fromkeys((Policy.keep, Policy.press, Table.bank, MaxPoints.bank), TABLED),
    **dict.fromkeys((Random.keep, Random.bank, Random.press), RANDOM),
    **dict.fromkeys((MaxWins.keep, MaxWins.bank, MaxWins.press), PERFECT),
    **dict.fromkeys((ToWin.keep, ToWin.bank, ToWin.press), PLANNED),
    **dict.fromkeys((Card.bank, Card.press), CARDED),
}

_CELLS_AT_ONCE = 2**24
_MOST_WEIGHTED_CELLS = 2**27
"""Levels times classes, in one policy's table."""


def sources(policy: Policy, pool: Pool = FAIR) -> list[int]:
    """By question. A method that the user wrote is always `ASKED`."""
    found = [_SOURCES.get(built_in_method(policy, name), ASKED) for name in QUESTIONS]
    if pool:  # the card for a loadout is a table
        found = [TABLED if source == CARDED else source for source in found]
    if found[KEEP_WHAT] == TABLED and policy._keep_rule == "simple" and found[BANK_NOW] != TABLED:
        own_card = found[BANK_NOW] == CARDED and isinstance(policy, Card)
        found[KEEP_WHAT] = CARDED if own_card else ASKED
    return found


def sources_at(
    policy: Policy, rules: Rules, players: int, pools: tuple[Pool, ...] = ()
) -> list[int]:
    """At such a table, where `to-win` may come down to `max-wins`. `pools` are `Held`'s."""
    if pools:
        found = [VALUED if n in (PERFECT, PLANNED) else n for n in sources(policy, pools[0])]
        if VALUED in found:
            check_weighted(rules, players, getattr(policy, "_method", EXACT))
        return found
    found = sources(policy)
    if (
        rules.rounds
    ):  # perfect play has too many moves to list, so its turns are solved as they come
        return [PLANNED if source == PERFECT else source for source in found]
    if isinstance(policy, ToWin) and (players, policy._method_at(rules, players)) == (2, EXACT):
        return [PERFECT if source == PLANNED else source for source in found]
    return found


def finishes(policy: Policy, pool: Pool = FAIR) -> list[bool]:
    """Whether games overrule its keep, and its bank, at the finish."""
    keeps, banks, _ = (built_in_method(policy, name) is not None for name in QUESTIONS)
    minds = policy._minds_the_finish and banks
    return [minds and keeps, minds and sources(policy, pool)[BANK_NOW] != CARDED]


def tabulate(policy: Policy, graph: TurnGraph, levels: int) -> Choices:
    """Its `TABLED` choices. Other actions are left `FREE`; other keeps are the first, or any."""
    source, size = sources(policy, graph.pool), levels + graph.longest
    keeps: Ints = np.zeros((levels, len(graph.keeps)), np.uint8)
    actions, opened = graph.forced(size), not graph.edges.unopened
    if built_in_method(policy, "bank") is MaxPoints.bank:
        total = (levels if graph.pool else size) * graph.step
        solved = solve_turn(graph.rules, opened, total=total, pool=graph.pool)
        least = solved.roll[:size] - TIE
        actions = chosen(actions, np.arange(size)[:, None] * graph.step >= least)
    elif source[BANK_NOW] == TABLED and isinstance(policy, Table):
        thresholds = by_hand(policy._bank_from(graph.rules), graph.pool)
        actions = chosen(actions, reached_at(graph, size, thresholds))
    elif source[BANK_NOW] == TABLED and built_in_method(policy, "bank") is Card.bank:
        actions = chosen(
            actions, reached_at(graph, size, loadout_card(graph.rules, graph.pool).bank_at)
        )
    if source[KEEP_WHAT] == RANDOM:
        keeps[:] = ANY_KEEP
    elif source[KEEP_WHAT] == TABLED and policy._keep_rule == "best":
        keeps = best_keeps(graph.rules, opened, levels, graph.pool)
    elif source[KEEP_WHAT] == TABLED and graph.pool and _keeps_by_card(policy):
        keeps = card_keeps(graph, loadout_card(graph.rules, graph.pool), actions)
    elif source[KEEP_WHAT] == TABLED and policy._keep_rule == "simple":
        keeps = simple_keeps(graph, actions)
    return Choices(keeps, actions)


def _keeps_by_card(policy: Policy) -> bool:
    return isinstance(policy, Card) and policy._keep_rule == "simple"


def tabulate_presses(policy: Policy, graph: TurnGraph, levels: int) -> Any:
    """`[level on offer, phase]`: whether it presses, if that is `TABLED`."""
    if not len(graph.edges.offer_phases) or sources(policy, graph.pool)[PRESS_IT] != TABLED:
        return np.zeros((levels, len(graph.phases)), bool)
    opened, unopened = (
        reached_at(graph, levels, policy._press_from(graph.rules, has, graph.pool))
        for has in (True, False)
    )
    return np.where(graph.phases["stage"] == OPENED, opened, unopened)


class Adapter:
    """Puts the graph's positions to one policy."""

    def __init__(
        self,
        policy: Policy,
        graph: TurnGraph,
        house: House | None = None,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        """With no `house`, turns are played outside a game, and so far from any target."""
        self._exact_target = house.points if house and house.exact else 0
        self.checked = DeterminismCheck(policy, dict(zip(QUESTIONS, _READERS, strict=True)))
        self._asks = [functools.partial(self.checked.ask, name) for name in QUESTIONS]
        self._graph, self._in_game = graph, house is not None
        self._phases = graph.phases[["dice", "stage"]].tolist()
        self._held = [Held(pools, n % len(graph.hands)) for n in range(len(graph.phases))]

    def turn(self, game: Situation, level: int, phase: int) -> Turn:
        """The position in this game. Its `_reads` tell how widely the answers about it hold."""
        dice, stage = self._phases[phase]
        return unchecked_turn(
            self._graph.rules,
            game,
            level * self._graph.step,
            dice,
            stage,
            Reads(),
            self._held[phase],
        )

    def answer(self, question: int, turn: Turn, rolled: int = 0) -> int:
        """Yes or no; or, for the class rolled, the place of the keep."""
        ask = self._asks[question]
        if question != KEEP_WHAT:
            return ask(turn)
        options = every = list(self._graph.keeps[rolled])
        if self._exact_target:  # reading the score notes that the answer depends on it
            spare = self._exact_target - turn.score - turn.total
            options = [keep for keep in every if keep.points <= spare]
        if len(options) > 1 and not (self._in_game and self._graph.edges.class_wins[rolled]):
            return len(every) - len(options) + ask(turn, options)
        return 0

    def fill_keeps(self, turn: Turn, phase: int, keeps: Ints) -> None:
        """For every class of the phase."""
        classes = self._graph.classes(phase)
        keeps[classes.start : classes.stop] = [self.answer(KEEP_WHAT, turn, n) for n in classes]


def _place_among(answer: object, options: list[Keep]) -> int:
    for place, option in enumerate(options):
        if answer is option:
            return place
    if isinstance(answer, Keep) and answer in options:
        return options.index(answer)
    plain = [Keep(option.dice, option.points, option.dice_left) for option in options]
    if isinstance(answer, Keep) and answer in plain:  # it does not say which dice
        return plain.index(answer)
    offered = ", ".join("".join(map(str, option.dice)) for option in options)
    raise BadAnswerError(f"one of its options ({offered})")


_READERS: tuple[Callable[[Any, Any], int], ...] = _place_among, yes_or_no, yes_or_no
"""By question: each turns what a method returned into a number, or refuses it."""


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
