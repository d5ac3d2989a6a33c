"""Fitting the two cards. The long one goes on from the short one, with more lines.

So few rules cannot follow up a keep as best play would. So each draft is fitted to the games of
the one before, with moves valued by how that draft goes on. The best mean wins. In a large game,
later turns are valued as best play goes on, and the means are simulated.
"""

import functools
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.core.run.jobs import seed_key
from simfarkle.yahtzee.engine.exact import policy_keep_values, policy_values, policy_worths, sample
from simfarkle.yahtzee.engine.interface import Games, Player
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.model.dice import dice_sets, points_table
from simfarkle.yahtzee.model.tables import (
    empty_card,
    game_tables,
    row_of,
)
from simfarkle.yahtzee.policies.card_lines import (
    NO_FIT,
    KeepLine,
    every_line,
    trimmed,
)
from simfarkle.yahtzee.policies.card_plan import Pars, Plan, PlanPlayer, options_of
from simfarkle.yahtzee.policies.card_search import TRUST_WORTH, ParSearch, fit_list, zeros_in_order
from simfarkle.yahtzee.policies.players import OptimalPlayer
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.value.points import best_fills, best_values, fill_worths, optimum

_FIT_VERSION = 9
_AIM = 0.96
"""Of the optimum. A short card that falls short of it gets more drafts."""
_PAR_GAMES = 4000
_SLIGHT_LOSS, _GLARING_LOSS = 1.0, 2.0
_MADE_COPIES, _PIECE = 2, 500


class _Size(NamedTuple):
    rules: int
    word_worth: float
    """The share of a game's points that each word of a line must save, to be worth its place."""
    first_roll_weight: float
    games: int
    drafts: int
    most_drafts: int


_SHORT = _Size(10, 0.000015, first_roll_weight=0.03, games=1200, drafts=3, most_drafts=8)
_LONG = _Size(18, 0.000003, first_roll_weight=0.1, games=2400, drafts=3, most_drafts=3)


class CardPlayer(PlanPlayer):
    def __init__(self, rules: Rules, short: bool = False) -> None:
        plan = card_plan(rules, short)
        super().__init__(rules, plan)
        said = repr([[line.text() for line in plan.lines], plan.pars])
        self.stored_as = f"card {zlib.crc32(said.encode()):x}"


@functools.lru_cache(maxsize=16)
def card_plan(rules: Rules, short: bool) -> Plan:
    lines = every_line(rules)
    return _plan(rules, lines, _fitted(rules, lines, short))


def _fitted(rules: Rules, lines: Sequence[KeepLine], short: bool) -> Arrays:
    def fit() -> Arrays:
        if short:
            return _fit(rules, lines, _SHORT, None)
        return _fit(rules, lines, _LONG, _fitted(rules, lines, short=True))

    # The cached numbers point into the list of lines, so they last only as long as that does.
    texts = "".join(line.text() for line in lines)
    key = cache_key(rules, lines=zlib.crc32(texts.encode()), fit=_FIT_VERSION, short=short)
    return cached("yahtzee-card", key, rules_label(rules), fit)


def _plan(rules: Rules, lines: Sequence[KeepLine], fitted: Arrays) -> Plan:
    pars = Pars(np.array(fitted["pars"]), *fitted["bonus"].tolist())
    return Plan(trimmed([lines[number] for number in fitted["lines"]], rules), pars)


def _fit(rules: Rules, lines: Sequence[KeepLine], size: _Size, first: Arrays | None) -> Arrays:
    game = game_tables(rules)
    start = row_of(game, empty_card(game), 0)
    drafts: list[tuple[float, Arrays]] = []

    def tried(draft: Arrays) -> tuple[Player, Floats]:
        player = PlanPlayer(rules, _plan(rules, lines, draft))
        values = best_values(rules) if game.is_large else policy_values(player)
        drafts.append(
            (sample(player, start).mean if game.is_large else values[start].round(9), draft)
        )
        return player, values

    player, values = tried(first) if first else (OptimalPlayer(rules), best_values(rules))
    pars, chosen = (
        (_plan(rules, lines, first).pars, first["lines"].tolist()) if first else (None, [])
    )
    with progress("Writing the card", size.most_drafts) as advance:
        for number in range(size.most_drafts):
            pars = _fit_pars(player, values, number, pars)
            # One rule chooses the box, and another may speak of the bonus.
            room = size._replace(rules=size.rules - 1 - pars.minds_the_bonus)
            chosen = _fit_lines(player, values, number, lines, room, chosen)
            fitted = {"lines": chosen, "pars": pars.by_box, "bonus": [pars.weight, pars.penalty]}
            player, values = tried(
                {name: np.array(each, np.int64) for name, each in fitted.items()}
            )
            advance(1)
            is_enough = game.is_large or max(mean for mean, _ in drafts) >= _AIM * optimum(rules)
            if number + 1 >= size.drafts and is_enough:
                break
    return max(drafts, key=lambda draft: draft[0])[1]


def _fit_pars(player: Player, values: Floats, seed: int, before: Pars | None) -> Pars:
    # The first draft only has to find the form of the rules, for which fewer games do.
    cards, uppers, rolls = _sample_turns(player, seed, _PAR_GAMES if before else _SHORT.games)
    options = options_of(player.rules, cards, uppers, rolls[:, 0])
    search = ParSearch(player.rules, options, policy_worths(player, values, cards, uppers))
    if not before:
        return search.afresh()
    # New pars change the games that they were fitted to, so go only half way.
    found = search.climb(before)
    steps = found.by_box - before.by_box
    halfway = found._replace(by_box=found.by_box - np.trunc(steps / 2).astype(int))
    return max(halfway, found, key=lambda pars: len(zeros_in_order(player.rules, pars)))


def _fit_lines(
    player: Player,
    values: Floats,
    seed: int,
    lines: Sequence[KeepLine],
    size: _Size,
    before: list[int],
) -> list[int]:
    rules, rerolls = player.rules, player.rules.rolls - 1
    if not rerolls:
        return []
    turns = _sample_turns(player, seed, size.games), *[_made_last_turns(rules)] * _MADE_COPIES
    cards, uppers, rolls = map(np.concatenate, zip(*turns, strict=True))
    partial = player.game.steps.partial
    losses: Floats = np.empty((len(cards), rerolls, partial + 1))
    for some in np.array_split(np.arange(len(cards)), len(cards) // _PIECE):
        kept = policy_keep_values(player, values, cards[some], uppers[some]).transpose(2, 0, 1)
        standing = np.take_along_axis(kept, partial + rolls[some, 1:, None], axis=2)
        losses[some] = (standing - np.dstack([kept[:, :, :partial], standing])) / size.games
    losses = losses.reshape(-1, partial + 1)
    left = np.tile(np.arange(1, rules.rolls), len(cards))
    costs = _line_costs(rules, lines, (cards.repeat(rerolls), left, rolls[:, 1:].ravel()), losses)
    costs, losses = _with_first_rolls(rules, lines, costs, losses, size.first_roll_weight)
    # Each line pays for its words, at a position of its own.
    for number, (line, (fitting, own)) in enumerate(zip(lines, costs, strict=True)):
        price = size.word_worth * optimum(rules) * len(line.text().split())
        costs[number] = np.append(fitting, np.int32(len(losses) + number)), np.append(own, price)
    fallback = np.append(losses[:, 0], np.zeros(len(lines)))
    return list(fit_list(costs, fallback, size.rules, 1e-6, before))


def _with_first_rolls(
    rules: Rules,
    lines: Sequence[KeepLine],
    costs: list[tuple[Ints, Floats]],
    losses: Floats,
    weight: float,
) -> tuple[list[tuple[Ints, Floats]], Floats]:
    """A game's first roll is what everybody asks about. So what a line loses there against best
    play counts many times, unless it is slight; and a glaring loss counts more."""
    game = game_tables(rules)
    rolls = np.arange(game.steps.rolls)
    lost = _opening_losses(rules)
    faults = np.maximum(lost - _SLIGHT_LOSS, 0) * weight + (lost > _GLARING_LOSS)
    first = faults * TRUST_WORTH * optimum(rules)
    own = _line_costs(rules, lines, (empty_card(game), rules.rolls - 1, rolls), first)
    joined = [
        (np.append(fitting, more + np.int32(len(losses))), np.append(lost, more_lost))
        for (fitting, lost), (more, more_lost) in zip(costs, own, strict=True)
    ]
    return joined, np.vstack([losses, first])


def _made_last_turns(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """Each box alone, with the best rolls for it. They are rare, but a reader who is told to break
    one up will not trust the rest."""
    game = game_tables(rules)
    points = points_table(rules)[0, : game.steps.rolls]
    rolls, boxes = np.nonzero(points == points.max(axis=0))
    uppers = game.row_upper[game.first_row[1 << boxes]]
    return 1 << boxes, uppers, np.repeat(rolls[:, None], rules.rolls, axis=1)


def _opening_losses(rules: Rules) -> Floats:
    """`[roll, keep or stand]`: what it loses on the game's first roll."""
    game, sets = game_tables(rules), dice_sets(rules.dice)
    card = np.array([empty_card(game)])
    last = best_fills(game, card, fill_worths(rules, card, 0 * card))
    values = sets.turn_values(last, rules.rolls)[-1, :, 0]
    offered = np.column_stack([values[: sets.partial] * sets.within, values[sets.partial :]])
    return np.asarray(offered.max(axis=1, keepdims=True) - offered)


def _sample_turns(player: Player, seed: int, games: int) -> tuple[Ints, Ints, Ints]:
    """Every turn's card, upper subtotal and `[turn, rolls left]` roll; with none left, its hand."""
    seen = []

    def watch(seat: int, side: Games, rolls_left: int, moves: Ints) -> None:
        seen.append(np.array([side.cards, side.uppers, side.hands], np.int64))

    play_games([player], seed_key(seed), 0, games, watch)
    by_roll = [np.hstack(seen[first :: player.game.rolls]) for first in range(player.game.rolls)]
    cards, uppers, _ = by_roll[0]
    hands = np.stack([positions[2] for positions in reversed(by_roll)], axis=1)
    hands[:, 1:] %= player.game.steps.rolls
    return cards, uppers, hands


def _line_costs(
    rules: Rules, lines: Sequence[KeepLine], position: Sequence[Any], losses: Floats
) -> list[tuple[Ints, Floats]]:
    """For each line: the positions where it fits, and what it loses in them."""
    costs: list[tuple[Ints, Floats]] = []
    for line in lines:
        keeps = line.keeps(rules, *position)
        fitting = np.flatnonzero(keeps != NO_FIT).astype(np.int32)
        costs.append((fitting, losses[fitting, keeps[fitting]]))
    return costs
