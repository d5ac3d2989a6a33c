"""The short card: a few lines for every roll, and a par for each box.

So few rules cannot follow up a keep as best play would. So each draft is fitted to the games of
the one before, with moves valued by how that draft goes on. The best mean wins. In a large game,
later turns are valued as best play goes on, and the means are simulated.
"""

import functools
import math
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.yahtzee.boxes import UPPER, face_of
from simfarkle.yahtzee.engine.exact import policy_keep_values, policy_values, policy_worths, sample
from simfarkle.yahtzee.engine.interface import Player
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.dice import points_table
from simfarkle.yahtzee.model.tables import (
    bits_of,
    cards_of,
    empty_card,
    game_tables,
    legal_fills,
    row_of,
)
from simfarkle.yahtzee.policies.card_fitting import line_costs, sample_turns
from simfarkle.yahtzee.policies.card_lines import KeepLine, first_that_fits, short_lines, trimmed
from simfarkle.yahtzee.policies.card_plan import best_step, first_prices, fit_list, zeroed_cards
from simfarkle.yahtzee.policies.players import CardReader, OptimalPlayer
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.value.points import best_values, optimum

_FILLS = 2048
_ILLEGAL = np.int32(-(2**30))
_WEIGHTS = (1, 2, 3)
_PASSES, _LONGEST_STEP = 6, 100
_NOISE = 1e-6
_PACE_WORTH = 0.002
"""The share of a game's points that a word on the pace must save, to be worth remembering."""

MOST_RULES = 10
_FIT_VERSION = 3
_AIM = 0.96
"""Of the optimum. A card that falls short of it gets more drafts."""
_DRAFTS, _MOST_DRAFTS = 3, 8
_LINE_GAMES, _PAR_GAMES = 1200, 4000
_MADE_COPIES, _PIECE = 2, 500
_WORD_WORTH = 0.000015
"""The share of a game's points that each word of a line must save, to be worth remembering."""


class Options(NamedTuple):
    """`[box, position]`: what a reader knows of each box."""

    fills: Ints
    points: Ints
    legal: Bools
    chased: Bools
    """It is an upper box, and the bonus is neither won nor out of reach."""
    loses_pace: Bools


class Pars(NamedTuple):
    by_box: Ints
    weight: int
    """How many times a chased box's result counts."""
    penalty: int
    """For losing the pace."""

    @property
    def minds_the_bonus(self) -> bool:
        return self.weight > 1 or self.penalty > 0

    def ranks(self, options: Options) -> Ints:
        """`[box, position]`: its result and its fill, in one number that sorts as they do."""
        results = options.points - self.by_box.astype(np.int32)[:, None]
        results += (self.weight - 1) * results * options.chased
        results -= np.int32(self.penalty) * options.loses_pace
        # Fills are in the order of their boxes, so a tie goes to the earlier box.
        ranks: Ints = np.where(options.legal, _FILLS * results - options.fills, _ILLEGAL)
        return ranks


def fills_of(ranks: Ints) -> Ints:
    return -ranks % _FILLS


def pace_dice(rules: Rules) -> int:
    """How many of each face earn the bonus."""
    return math.ceil(rules.upper_threshold / max(sum(upper_faces(rules)), 1))


def lead_on_pace(rules: Rules, cards: Any, uppers: Any) -> Ints:
    """How far past the threshold `pace_dice` of each open face would go."""
    faces = np.array(upper_faces(rules), int)
    by_card = pace_dice(rules) * (bits_of(np.arange(1 << len(faces)), len(faces)) @ faces)
    lead: Ints = uppers + by_card[cards % len(by_card)] - rules.upper_threshold
    return lead


def options_of(rules: Rules, cards: Any, uppers: Any, rolls: Any) -> Options:
    game, faces = game_tables(rules), np.array([face_of(box) for box in rules.boxes])[:, None]
    cards, uppers, rolls = (each.ravel() for each in np.broadcast_arrays(cards, uppers, rolls))
    fills, legal = legal_fills(game, cards, rolls)
    fills, legal = fills.T.astype(np.int32, order="C"), legal.T.copy()
    points = game.fill_points.astype(np.int32)[fills]
    chased = (faces > 0) & (row_of(game, cards, uppers) > game.first_row[cards])
    lead = lead_on_pace(rules, cards, uppers)
    loses_pace = chased & (lead >= 0) & (lead + points < pace_dice(rules) * faces)
    return Options(fills, points, legal, chased, loses_pace)


class ParSearch:
    """For the whole numbers that lose least on some last rolls, and give up the right box first."""

    def __init__(self, rules: Rules, options: Options, fill_worths: Floats) -> None:
        self._rules, game = rules, game_tables(rules)
        worths = np.take_along_axis(fill_worths, options.fills, axis=0)
        points = np.where(options.legal, options.points, -np.inf).T
        prices = first_prices(points, worths.T, np.indices(points.shape)[1], game.boxes)
        self._start = prices - prices.min()
        # Few games take a zero early, yet that is what a reader looks up first. So one more
        # position scores in no box, and best play's choice there is worth a point a game.
        zeroed, given_up = (each[:1] for each in zeroed_cards(rules))
        blank = options_of(rules, zeroed, 0, 0)
        blank = blank._replace(points=0 * blank.points, loses_pace=blank.chased)
        self._options = Options._make(map(np.hstack, zip(options, blank, strict=True)))
        right = np.arange(game.boxes)[:, None] == given_up
        self._worths = np.hstack([worths * game.boxes / worths.shape[1], right])
        self._upper, self._fill_box = np.isin(rules.boxes, UPPER), game.fill_box

    def afresh(self) -> Pars:
        """Of every form that the word on the bonus can take, the best."""
        if not game_tables(self._rules).threshold:
            return self.climb(Pars(self._start, 1, 0))
        plain = [self.climb(Pars(self._start, weight, 0)) for weight in _WEIGHTS]
        guess, price = self._rules.upper_bonus // 4 + 1, _PACE_WORTH * optimum(self._rules)
        paced = [self.climb(pars._replace(penalty=guess)) for pars in plain]
        return max(plain + paced, key=lambda pars: self._mean(pars) - price * (pars.penalty > 0))

    def climb(self, pars: Pars) -> Pars:
        """Moves a par, a section's pars, all of them or the penalty, for as long as that helps."""
        groups = [*np.eye(len(self._upper), dtype=bool), self._upper, ~self._upper]
        for _ in range(_PASSES):
            before = pars
            for group in filter(np.any, groups):
                chased = self._options.chased[group.argmax()]
                scale = 1 + (pars.weight - 1) * chased
                step = self._best_step(pars, group[:, None], scale, pars.by_box[group].min())
                pars = pars._replace(by_box=pars.by_box + step * group)
            if pars.penalty:
                step = self._best_step(pars, self._options.loses_pace, 1, pars.penalty)
                pars = pars._replace(penalty=pars.penalty + step)
            # This shift changes no choice while the bonus is chased, so no single step finds it.
            shift = np.where(self._upper, 1, pars.weight)
            shifted = [pars._replace(by_box=pars.by_box + step * shift) for step in (0, 1, -1)]
            pars = max((each for each in shifted if each.by_box.min() >= 0), key=self._mean)
            if pars.penalty == before.penalty and (pars.by_box == before.by_box).all():
                break
        return pars

    def _mean(self, pars: Pars) -> float:
        return round(float(self._worth(pars.ranks(self._options).max(axis=0)).sum()), 6)

    def _worth(self, ranks: Ints) -> Floats:
        boxes = self._fill_box.take(fills_of(ranks), mode="clip")
        return self._worths[boxes, np.arange(len(ranks))]

    def _best_step(self, pars: Pars, moved: Bools, scale: Any, room: int) -> int:
        """What to add to a number, now `room`, that lowers the `moved` results by `scale` each."""
        ranks = pars.ranks(self._options)
        own, rival = (np.where(side, ranks, _ILLEGAL).max(axis=0) for side in (moved, ~moved))
        gains = (self._worth(own) - self._worth(rival)) * (np.minimum(own, rival) > _ILLEGAL)
        return best_step((own - rival) // (_FILLS * scale), gains, -room, _LONGEST_STEP, _NOISE)


class ShortPlan(NamedTuple):
    lines: list[KeepLine]
    pars: Pars


class ShortPlanPlayer(CardReader):
    def __init__(self, rules: Rules, plan: ShortPlan) -> None:
        self._plan = plan
        super().__init__(rules)

    def keeps(self, cards: Any, rolls_left: Any, hands: Any) -> Ints:
        return first_that_fits(self._plan.lines, self.rules, cards, rolls_left, hands)

    def fills(self, rows: Any, hands: Any) -> Ints:
        game = self.game
        return fills_of(self._ranks(cards_of(game, rows), game.row_upper[rows], hands))

    def _ranks(self, cards: Ints, uppers: Ints, hands: Ints) -> Ints:
        options = options_of(self.rules, cards, uppers, hands)
        best: Ints = self._plan.pars.ranks(options).max(axis=0)
        return best.reshape(np.broadcast(cards, hands).shape)

    @functools.cached_property
    def _section_ranks(self) -> tuple[Ints, Ints]:
        """`[upper row, hand]` and `[lower boxes, hand]`."""
        game, hands = self.game, np.arange(self.game.hands)
        rows = np.arange(game.first_row[game.upper_bits + 1])[:, None]
        lower = np.arange(0, game.yahtzee_bit, game.upper_bits + 1)[:, None]
        upper = self._ranks(cards_of(game, rows), game.row_upper[rows], hands)
        return upper, self._ranks(lower, 0 * lower, hands)

    def alike(self, rows: Ints) -> Ints:
        # A card's first row has the bonus settled. The others differ only in the pace to lose.
        cards = cards_of(self.game, rows)
        chasing = np.minimum(rows, self.game.first_row[cards] + 1)
        if not self._plan.pars.penalty:
            return chasing
        on_pace = lead_on_pace(self.rules, cards, self.game.row_upper[rows]) >= 0
        return np.where(on_pace, rows, chasing)

    def _every_fill(self, rows: Ints) -> Ints:
        """But for jokers, each section's best box depends on that section alone."""
        game, cards = self.game, cards_of(self.game, rows)
        if game.is_large:
            return super()._every_fill(rows)
        upper, lower = self._section_ranks
        lower_boxes = (cards & empty_card(game)) // (game.upper_bits + 1)
        fills = fills_of(np.maximum(upper[rows % len(upper)], lower[lower_boxes]))
        fills[:, game.yahtzees] = self.fills(rows[:, None], game.yahtzees)
        return fills


class ShortCardPlayer(ShortPlanPlayer):
    def __init__(self, rules: Rules) -> None:
        plan = short_plan(rules)
        super().__init__(rules, plan)
        said = repr([[line.text() for line in plan.lines], plan.pars])
        self.stored_as = f"card:short {zlib.crc32(said.encode()):x}"


@functools.lru_cache(maxsize=8)
def short_plan(rules: Rules) -> ShortPlan:
    lines = short_lines(rules)
    # The cached numbers point into the list of lines, so they last only as long as that does.
    texts = "".join(line.text() for line in lines)
    key = cache_key(rules, lines=zlib.crc32(texts.encode()), fit=_FIT_VERSION)
    fitted = cached("yahtzee-short-card", key, rules_label(rules), lambda: _fit(rules, lines))
    return _plan(rules, lines, fitted)


def _plan(rules: Rules, lines: Sequence[KeepLine], fitted: Arrays) -> ShortPlan:
    pars = Pars(np.array(fitted["pars"]), *fitted["bonus"].tolist())
    return ShortPlan(trimmed([lines[number] for number in fitted["lines"]], rules), pars)


def _fit(rules: Rules, lines: Sequence[KeepLine]) -> Arrays:
    game, drafts = game_tables(rules), []
    start = row_of(game, empty_card(game), 0)
    player: Player = OptimalPlayer(rules)
    values, chosen, pars = best_values(rules), list[int](), None
    with progress("Writing the short card", _MOST_DRAFTS) as advance:
        for draft in range(_MOST_DRAFTS):
            pars = _fit_pars(player, values, draft, pars)
            # One rule chooses the box, and another may speak of the bonus.
            most = MOST_RULES - 1 - pars.minds_the_bonus
            chosen = _fit_lines(player, values, draft, lines, most, chosen)
            fitted = {"lines": chosen, "pars": pars.by_box, "bonus": [pars.weight, pars.penalty]}
            arrays: Arrays = {name: np.array(each, np.int64) for name, each in fitted.items()}
            player = ShortPlanPlayer(rules, _plan(rules, lines, arrays))
            values = values if game.is_large else policy_values(player)
            mean = sample(player, start).mean if game.is_large else values[start].round(9)
            drafts.append((mean, arrays))
            advance(1)
            is_enough = game.is_large or max(mean for mean, _ in drafts) >= _AIM * optimum(rules)
            if len(drafts) >= _DRAFTS and is_enough:
                break
    return max(drafts, key=lambda draft: draft[0])[1]


def _fit_pars(player: Player, values: Floats, seed: int, before: Pars | None) -> Pars:
    # The first draft only has to find the form of the rules, for which fewer games do.
    cards, uppers, rolls = sample_turns(player, seed, _PAR_GAMES if before else _LINE_GAMES)
    options = options_of(player.rules, cards, uppers, rolls[:, 0])
    search = ParSearch(player.rules, options, policy_worths(player, values, cards, uppers))
    if not before:
        return search.afresh()
    # New pars change the games that they were fitted to, so go only half way.
    found = search.climb(before)
    steps = found.by_box - before.by_box
    return found._replace(by_box=found.by_box - np.trunc(steps / 2).astype(int))


def _fit_lines(
    player: Player,
    values: Floats,
    seed: int,
    lines: Sequence[KeepLine],
    most: int,
    before: list[int],
) -> list[int]:
    rules, rerolls = player.rules, player.rules.rolls - 1
    if not rerolls:
        return []
    turns = sample_turns(player, seed, _LINE_GAMES), *[_made_last_turns(rules)] * _MADE_COPIES
    cards, uppers, rolls = map(np.concatenate, zip(*turns, strict=True))
    partial = player.game.steps.partial
    losses: Floats = np.empty((len(cards), rerolls, partial + 1))
    for some in np.array_split(np.arange(len(cards)), len(cards) // _PIECE):
        kept = policy_keep_values(player, values, cards[some], uppers[some]).transpose(2, 0, 1)
        standing = np.take_along_axis(kept, partial + rolls[some, 1:, None], axis=2)
        losses[some] = (standing - np.dstack([kept[:, :, :partial], standing])) / _LINE_GAMES
    losses = losses.reshape(-1, partial + 1)
    left = np.tile(np.arange(1, rules.rolls), len(cards))
    costs = line_costs(rules, lines, (cards.repeat(rerolls), left, rolls[:, 1:].ravel()), losses)
    # Each line pays for its words, at a position of its own.
    for number, (line, (fitting, own)) in enumerate(zip(lines, costs, strict=True)):
        price = _WORD_WORTH * optimum(rules) * len(line.text().split())
        costs[number] = np.append(fitting, np.int32(len(losses) + number)), np.append(own, price)
    fallback = np.append(losses[:, 0], np.zeros(len(lines)))
    return list(fit_list(costs, fallback, most, 1e-6, before))


def _made_last_turns(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """Each box alone, with the best rolls for it. They are rare, but a reader who is told to break
    one up will not trust the rest."""
    game = game_tables(rules)
    points = points_table(rules)[0, : game.steps.rolls]
    rolls, boxes = np.nonzero(points == points.max(axis=0))
    uppers = game.row_upper[game.first_row[1 << boxes]]
    return 1 << boxes, uppers, np.repeat(rolls[:, None], rules.rolls, axis=1)
