"""What each move from a position is worth: exactly, if it ends the hole, or else by rollouts.

A rollout deals the cards that the player does not know, and `strong` plays on in every seat. For
the match, the hole's outcome is valued by the share that it wins of some futures, each of which is
made of holes drawn from those that `strong` has played under these rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints, Record
from simfarkle.core.games.contests import WHOLE_WIN
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.jit.lanes import short_loops
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.core.run.jobs import Bits, Tally, seed_key
from simfarkle.core.run.streams import below, deal, draw, shuffle_by, trial_stream
from simfarkle.golf.engine import GolfEngine, Standing, match_holes
from simfarkle.golf.model.hole import (
    Holes,
    add_to_totals,
    copy_hole,
    make_move,
    margin_of,
    new_holes,
    play_out,
    points_of,
)
from simfarkle.golf.model.position import Move, Position
from simfarkle.golf.model.table import OVER
from simfarkle.golf.policies.built_in import Strong
from simfarkle.golf.policies.strong import hole_key
from simfarkle.golf.rules import Rules

FUTURES = 64
SAMPLE_HOLES = 2_000

_UNSCRIPTED = -1
_POSITION, _DEALT, _PLAYED = range(3)
_SAMPLE_SEED = 2**53 + 1  # above any seed that is drawn for a user
_MOST_OUTCOMES = 4_000_000


class Worth(NamedTuple):
    margin: float
    """The player's points less the others' mean."""
    points: float
    win: float


def _holes_at(position: Position, standing: Standing | None) -> Holes:
    holes = match_holes(position.rules, standing) if standing else new_holes(position.rules)
    if standing:
        holes["table"]["totals"][0, : len(standing.totals)] = standing.totals
    position.set_up(holes[0])
    return np.repeat(holes, 3)


def _scripts(moves: Sequence[Move]) -> Ints:
    """`[move, question]`: its answer."""
    questions = range(OVER + 1)
    return np.array([[move.answers.get(each, _UNSCRIPTED) for each in questions] for move in moves])


@kernel
def _follow(hole: Record, script: Ints) -> None:
    while not hole.table.turns and script[hole.table.question] != _UNSCRIPTED:
        make_move(hole, script[hole.table.question])


@inline
def _share(totals: Ints, more: Ints) -> int:
    """The first player's, of a `WHOLE_WIN`, when so many `more` points are added to the totals."""
    short_loops()
    tied, beaten = 1, False
    for other in range(1, len(more)):
        behind = totals[0] + more[0] - totals[other] - more[other]
        tied, beaten = tied + (behind == 0), beaten | (behind > 0)
    return 0 if beaten else WHOLE_WIN // tied


def sample_holes(rules: Rules) -> Ints:
    """`[hole, place]`: scores in turn order, at a table of `strong`."""

    def play() -> Arrays:
        engine = GolfEngine(rules, [Strong()] * rules.players, rules.players, one_hole=True)
        seats = np.arange(rules.players)[:, None]
        return {"scores": engine.play(seed_key(_SAMPLE_SEED), 0, SAMPLE_HOLES, seats).scores.T}

    return np.array(cached("golf-holes", hole_key(rules), rules_label(rules), play)["scores"])


@kernel
def _draw_futures(sample: Ints, stream: Bits, futures: Ints) -> None:
    """Fill `[future, holes, player]` with the points of so many more holes."""
    short_loops()
    _, length, players = futures.shape
    for future in range(len(futures)):
        starter = future % players
        for holes in range(1, length):
            drawn = below(draw(stream, future * length + holes), len(sample))
            for player in range(players):
                points = sample[drawn, (player + starter + holes * (players - 1)) % players]
                futures[future, holes, player] = futures[future, holes - 1, player] + points


@kernel
def _futures_won(hole: Record, futures: Ints) -> int:
    """After a hole that is over."""
    short_loops()
    table, last, won = hole.table, futures.shape[1] - 1, 0
    add_to_totals(hole)
    for future in futures:
        holes = last
        for sooner in range(last - 1 if table.score_limit else -1, -1, -1):
            for player in range(table.players):
                if table.totals[player] + future[sooner, player] >= table.score_limit:
                    holes = sooner
        won += _share(table.totals, future[holes])
    return won


@inline
def _deal_the_unknown(hole: Record) -> None:
    table, deck = hole.table, hole.deck
    for kept in (0, 1):
        for player in range(table.players):
            for slot in range(1, table.slots + 1):
                if hole.cards[player, slot] != FACE_DOWN or table.kept[player] >> slot & 1 != kept:
                    continue
                card = deal(deck)
                if kept and deck.in_stock:  # its owner chose it, so it is the lower of two
                    other = deal(deck)
                    if table.values[other] < table.values[card]:
                        card, other = other, card
                    deck.stock[deck.in_stock] = other
                    deck.in_stock += 1
                hole.cards[player, slot] = card


@kernel
def _roll_out(
    holes: Holes, key: Bits, start: int, scripts: Ints, sample: Ints, futures: Ints, outcomes: Ints
) -> int:
    """Fill `[kind, move, trial]` as the fields of `Worth`, and return how many holes stalled."""
    dealt, played, stalled = holes[_DEALT], holes[_PLAYED], 0
    mover = dealt.table.player
    for trial in range(outcomes.shape[2]):
        stream = trial_stream(key, start + trial)
        copy_hole(dealt, holes[_POSITION])
        shuffle_by(dealt.deck, stream)
        _deal_the_unknown(dealt)
        _draw_futures(sample, draw(stream, -1), futures)
        for move in range(len(scripts)):
            copy_hole(played, dealt)
            _follow(played, scripts[move])
            play_out(played)
            outcomes[0, move, trial] = margin_of(played, mover)
            outcomes[1, move, trial] = points_of(played, mover)
            outcomes[2, move, trial] = _futures_won(played, futures)
            stalled += played.stalled
    return stalled


@dataclass(frozen=True, eq=False)
class RolloutPlayer:
    """Tallies every move, though of those alike it plays only one."""

    position: Position
    standing: Standing | None
    lineup: Lineup
    sample: Ints

    @classmethod
    def at(cls, position: Position, standing: Standing | None) -> "RolloutPlayer":
        rules = position.rules
        sample: Ints = np.zeros((0, 0), np.int64)
        if standing and standing.played + 1 < rules.holes:
            sample = sample_holes(rules)
        return cls(position, standing, Lineup([Strong()] * rules.players, rules), sample)

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        position, standing, rules = self.position, self.standing, self.position.rules
        holes, kinds = _holes_at(position, standing), position.kinds_of_move
        scripts = _scripts([moves[0] for moves in kinds])
        shape = (FUTURES, rules.holes - standing.played) if standing else (0, 0)
        futures = np.zeros((*shape, rules.players), np.int64)
        outcomes = np.zeros((len(Worth._fields), len(kinds), stop - start), np.int64)
        with self.lineup.seated(holes[_POSITION]["seats"]):
            stalled = _roll_out(holes, key, start, scripts, self.sample, futures, outcomes)
        played = [
            next(kind for kind, alike in enumerate(kinds) if move in alike)
            for move in position.moves()
        ]
        margins, points, wins = outcomes[:, played]
        values = wins if standing else margins
        tally = {"sums": values.sum(axis=1), "products": values @ values.T}
        tally |= {"points": points.sum(axis=1), "stalled": np.array([stalled])}
        return tally | {"margins": margins.sum(axis=1)} if standing else tally


@kernel
def _every_outcome(holes: Holes, script: Ints, means: Floats) -> None:
    """The fields of `Worth` for a move that ends the hole, over all the unknown cards."""
    short_loops()
    hole, before = holes[_PLAYED], holes[_POSITION].table
    copy_hole(hole, holes[_POSITION])
    _follow(hole, script)
    table, unseen, mover = hole.table, before.unseen, before.player
    players, slots = np.zeros(hole.cards.size, np.int64), np.zeros(hole.cards.size, np.int64)
    scores, hidden, count = np.zeros(table.players, np.int64), 0, 0
    for player in range(table.players):
        for slot in range(1, table.slots + 1):
            players[hidden], slots[hidden] = player, slot
            hidden += hole.cards[player, slot] == FACE_DOWN
    for rank in range(1, table.ranks + 1):
        count += unseen[rank]
    for outcome in range(table.ranks**hidden):
        chance = 1.0
        for place in range(hidden):
            outcome, rank = outcome // table.ranks, 1 + outcome % table.ranks
            chance *= unseen[rank] / (count - place)
            unseen[rank] -= 1
            hole.cards[players[place], slots[place]] = rank
        for place in range(hidden):
            unseen[hole.cards[players[place], slots[place]]] += 1
        others = 0
        for player in range(table.players):
            scores[player] = points_of(hole, player)
            others += scores[player] * (player != mover)
        means[0] += chance * (scores[mover] - others / (table.players - 1))
        means[1] += chance * scores[mover]
        means[2] += chance * _share(table.totals, scores) / WHOLE_WIN


def is_exact(position: Position, standing: Standing | None) -> bool:
    """Whether this is the hole's last turn, with few cards unknown and no match left to play."""
    rules, layouts = position.rules, position.layouts
    if position.first_out != 1 or any(n.kept for n in layouts):
        return False
    unseen, hidden = position.unseen(), sum(n.ranks.count(FACE_DOWN) for n in layouts)
    ranks = len(unseen) - 1
    outcomes = ranks ** (hidden + (not position.held)) * len(position.kinds_of_move)
    holes_to_come = rules.holes - standing.played - 1 if standing else 0
    return not holes_to_come and sum(unseen) > hidden and outcomes <= _MOST_OUTCOMES


def exact_worths(position: Position, standing: Standing | None) -> list[Worth]:
    """For each of the `kinds_of_move`. A card that is drawn then goes where it is worth most."""
    holes, worths = _holes_at(position, standing), []
    moves = [moves[0] for moves in position.kinds_of_move]
    for move, script in zip(moves, _scripts(moves), strict=True):
        means, unseen = np.zeros(len(Worth._fields)), position.unseen()
        if move.action != "draw":
            _every_outcome(holes, script, means)
        for rank in np.flatnonzero(unseen).tolist() if move.action == "draw" else ():
            placings = exact_worths(position.after_drawing(rank), standing)
            best = min(placings, key=lambda each: order_of(each, standing))
            means += np.array(best) * unseen[rank] / sum(unseen)
        worths.append(Worth(*means.tolist()))
    return worths


def order_of(worth: Worth, standing: Standing | None) -> tuple[float, float]:
    """Lowest for the best. Between equal chances, the margin decides."""
    return -round(worth.win, 11) if standing else 0, round(worth.margin, 11)
