"""The short card: a few lines for every roll, and a par for each box.

So few rules cannot follow up a keep as best play would. So each draft is fitted to the games of
the one before, with moves valued by how that draft goes on. The best exact mean wins.
"""

import functools
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.yahtzee.model.keeps import PARTIAL, ROLL_COUNT, STAND
from simfarkle.yahtzee.model.scoring import points_table
from simfarkle.yahtzee.model.tables import FIVE_OF, empty_card, game_tables, row_of
from simfarkle.yahtzee.play.interface import Player
from simfarkle.yahtzee.play.values import policy_keep_values, policy_values, policy_worths
from simfarkle.yahtzee.policies.card.fitting import line_costs, sample_turns
from simfarkle.yahtzee.policies.card.pars import Pars, ParSearch, fills_of, lead_on_pace, options_of
from simfarkle.yahtzee.policies.card.patterns import KeepLine, first_that_fits, trimmed
from simfarkle.yahtzee.policies.card.search import fit_list
from simfarkle.yahtzee.policies.card.short_lines import short_lines
from simfarkle.yahtzee.policies.players import BookPlayer, OptimalPlayer
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.solver.pages import blank_pages
from simfarkle.yahtzee.solver.points import best_values, optimum

MOST_RULES = 10
_FIT_VERSION = 2
_AIM = 0.96
"""Of the optimum. A card that falls short of it gets more drafts."""
_DRAFTS, _MOST_DRAFTS = 3, 8
_LINE_GAMES, _PAR_GAMES = 1200, 4000
_MADE_COPIES, _PIECE = 2, 500
_WORD_WORTH = 0.000015
"""The share of a game's points that each word of a line must save, to be worth remembering."""
_ROLLS, _YAHTZEES = np.arange(ROLL_COUNT), np.flatnonzero(FIVE_OF)


class ShortPlan(NamedTuple):
    lines: list[KeepLine]
    pars: Pars


class ShortPlanPlayer(BookPlayer):
    def __init__(self, rules: Rules, plan: ShortPlan) -> None:
        self._plan = plan
        super().__init__(rules)
        # But for jokers, each section's best box depends on that section alone: rank them once.
        game = self.game
        upper_rows = np.arange(game.first_row[game.upper_bits + 1])
        self._upper = self._ranks(self.row_card[upper_rows], game.row_upper[upper_rows], _ROLLS)
        lower_cards = np.arange(0, game.yahtzee_bit, game.upper_bits + 1)
        self._lower = self._ranks(lower_cards, 0 * lower_cards, _ROLLS)

    def _ranks(self, cards: Ints, uppers: Ints, rolls: Ints) -> Ints:
        options = options_of(self.rules, cards[:, None], uppers[:, None], rolls)
        best: Ints = self._plan.pars.ranks(options).max(axis=0)
        return best.reshape(len(cards), len(rolls))

    def alike(self, rows: Ints) -> Ints:
        # A card's first row has the bonus settled. The others differ only in the pace to lose.
        cards = self.row_card[rows]
        chasing = np.minimum(rows, self.game.first_row[cards] + 1)
        if not self._plan.pars.penalty:
            return chasing
        on_pace = lead_on_pace(self.rules, cards, self.game.row_upper[rows]) >= 0
        return np.where(on_pace, rows, chasing)

    def pages(self, rows: Ints) -> Ints:
        game, cards, pages = self.game, self.row_card[rows], blank_pages(self.game, len(rows))
        distinct, which = np.unique(cards, return_inverse=True)
        position = distinct[:, None, None], np.arange(1, game.rolls)[:, None], _ROLLS
        pages[:, 1:] = first_that_fits(self._plan.lines, self.rules, *position)[which]
        upper = game.first_row[cards & game.upper_bits] + rows - game.first_row[cards]
        lower = (cards & empty_card(game)) // (game.upper_bits + 1)
        ranks = np.maximum(self._upper[upper], self._lower[lower])
        ranks[:, _YAHTZEES] = self._ranks(cards, game.row_upper[rows], _YAHTZEES)
        pages[:, 0] = fills_of(ranks)
        return pages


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
            values = policy_values(player)
            drafts.append((values[row_of(game, empty_card(game), 0)].round(9), arrays))
            advance(1)
            if len(drafts) >= _DRAFTS and max(mean for mean, _ in drafts) >= _AIM * optimum(rules):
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
    losses: Floats = np.empty((len(cards), rerolls, STAND + 1))
    for some in np.array_split(np.arange(len(cards)), len(cards) // _PIECE):
        kept = policy_keep_values(player, values, cards[some], uppers[some]).transpose(2, 0, 1)
        standing = np.take_along_axis(kept, PARTIAL + rolls[some, 1:, None], axis=2)
        losses[some] = (standing - np.dstack([kept[:, :, :PARTIAL], standing])) / _LINE_GAMES
    losses = losses.reshape(-1, STAND + 1)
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
    points, game = points_table(rules)[0], game_tables(rules)
    rolls, boxes = np.nonzero(points == points.max(axis=0))
    uppers = game.row_upper[game.first_row[1 << boxes]]
    return 1 << boxes, uppers, np.repeat(rolls[:, None], rules.rolls, axis=1)
