"""Choosing the card's lines and prices, under any rules.

What a policy loses against the optimum is the sum of what its moves lose, over the positions that
it meets. So the card is fitted to lose least on the positions of some fixed games: first those of
best play, then also those that its own first draft gets into.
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
from simfarkle.yahtzee.engine.interface import Games, Player
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.tables import empty_card, game_tables
from simfarkle.yahtzee.policies.card_lines import (
    NO_FIT,
    KeepLine,
    later_lines,
    opening_lines,
    trimmed,
)
from simfarkle.yahtzee.policies.card_plan import Plan, PlanPlayer, Prices, fit_list, fit_prices
from simfarkle.yahtzee.policies.players import OptimalPlayer
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.value.points import best_fills, fill_worths

MOST_OPENING_LINES, MOST_LATER_LINES = 13, 15
_FIT_VERSION = 4
_TURNS = 10_000
_PIECE = 500
# A line must save this many points a game to earn its place on the page.
_OPENING_WORTH, _LATER_WORTH = 0.0002, 0.02
_NO_LINES = np.zeros(0, np.int64)


class _Turns(NamedTuple):
    cards: Ints
    uppers: Ints
    rolls: Ints
    """`[turn, rolls left]`; with none left, the hand."""
    losses: Floats
    """`[turn, rolls left - 1, keep or stand]`"""


class CardPlayer(PlanPlayer):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, card_plan(rules))
        self.stored_as = f"card {zlib.crc32(self._plan.identity().encode()):x}"


@functools.lru_cache(maxsize=8)
def card_plan(rules: Rules) -> Plan:
    # The cached numbers point into the lists of lines, so they last only as long as those do.
    texts = [line.text() for line in [*opening_lines(rules), *later_lines(rules)]]
    key = cache_key(rules, lines=zlib.crc32("".join(texts).encode()), fit=_FIT_VERSION)
    fitted = cached("yahtzee-card", key, rules_label(rules), lambda: _fit(rules))
    return _plan(rules, fitted)


def _plan(rules: Rules, fitted: Arrays) -> Plan:
    opening, later = opening_lines(rules), later_lines(rules)
    return Plan(
        [opening[number] for number in fitted["opening"]],
        trimmed([later[number] for number in fitted["later"]], rules),
        Prices(
            fitted["usual"], fitted["special"], *(int(fitted[n][0]) for n in ("weight", "early"))
        ),
    )


def opening_losses(rules: Rules) -> Floats:
    """`[roll, keep or stand]`: what it loses on the game's first roll."""
    game = game_tables(rules)
    cards = np.full(game.steps.rolls, empty_card(game))
    rolls = np.repeat(np.arange(len(cards))[:, None], rules.rolls, axis=1)
    return _keep_losses(rules, cards, 0 * cards, rolls)[:, -1]


def _fit(rules: Rules) -> Arrays:
    fitted: Arrays = {"opening": _fit_opening(rules)}
    player: Player = OptimalPlayer(rules)
    samples = []
    with progress("Writing the card", 2) as advance:
        for draft in range(2):
            samples.append(_sample(player, draft))
            turns = _Turns(*map(np.concatenate, zip(*samples, strict=True)))
            fitted["later"] = _fit_later(rules, turns)
            prices = fit_prices(rules, turns.cards, turns.uppers, turns.rolls[:, 0])
            fitted |= {key: np.atleast_1d(value) for key, value in vars(prices).items()}
            player = PlanPlayer(rules, _plan(rules, fitted))
            advance(1)
    return fitted


def _fit_opening(rules: Rules) -> Ints:
    if rules.rolls == 1:
        return _NO_LINES
    game = game_tables(rules)
    position = empty_card(game), rules.rolls - 1, np.arange(game.steps.rolls)
    losses = opening_losses(rules) * game.steps.chance[:, None]
    costs = line_costs(rules, opening_lines(rules), position, losses)
    return fit_list(costs, losses[:, 0], MOST_OPENING_LINES, _OPENING_WORTH)


def _fit_later(rules: Rules, turns: _Turns) -> Ints:
    game, count, rerolls = game_tables(rules), len(turns.cards), rules.rolls - 1
    cards, rolls_left = turns.cards.repeat(rerolls), np.tile(np.arange(1, rules.rolls), count)
    is_later = (cards != empty_card(game)) | (rolls_left < rerolls)
    if not is_later.any():
        return _NO_LINES
    losses = turns.losses.reshape(len(cards), -1) * (is_later * game.boxes / count)[:, None]
    position = cards, rolls_left, turns.rolls[:, 1:].ravel()
    costs = line_costs(rules, later_lines(rules), position, losses)
    return fit_list(costs, losses[:, 0], MOST_LATER_LINES, _LATER_WORTH)


def sample_turns(player: Player, seed: int, games: int) -> tuple[Ints, Ints, Ints]:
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


def _sample(player: Player, seed: int) -> _Turns:
    cards, uppers, rolls = sample_turns(player, seed, _TURNS // player.game.boxes)
    pieces = np.array_split(np.arange(len(cards)), len(cards) // _PIECE)
    losses = [_keep_losses(player.rules, cards[p], uppers[p], rolls[p]) for p in pieces]
    return _Turns(cards, uppers, rolls, np.concatenate(losses))


def _keep_losses(rules: Rules, cards: Ints, uppers: Ints, rolls: Ints) -> Floats:
    last = best_fills(game_tables(rules), cards, fill_worths(rules, cards, uppers))
    sets = dice_sets(rules.dice)
    values = sets.turn_values(last, rules.rolls).transpose(2, 0, 1)
    standing = np.take_along_axis(values, sets.partial + rolls[:, 1:, None], axis=2)
    kept = values[:, :, : sets.partial] * sets.within[rolls[:, 1:]]
    offered = np.concatenate([kept, standing], axis=2)
    losses: Floats = offered.max(axis=2, keepdims=True) - offered
    return losses


def line_costs(
    rules: Rules, lines: Sequence[KeepLine], position: Sequence[Any], losses: Floats
) -> list[tuple[Ints, Floats]]:
    """For each line: the positions where it fits, and what it loses in them."""
    costs: list[tuple[Ints, Floats]] = []
    for line in lines:
        keeps = line.keeps(rules, *position)
        fitting = np.flatnonzero(keeps != NO_FIT).astype(np.int32)
        costs.append((fitting, losses[fitting, keeps[fitting]]))
    return costs
