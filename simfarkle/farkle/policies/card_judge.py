"""What a card is worth: the chance of winning after one turn by it, over the states it meets.

Against perfect players, a policy's shortfall is the sum of what its turns lose against perfect
ones. Each turn is worked out exactly, in microseconds, where simulated games would need millions to
tell neighbouring thresholds apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints, Record
from simfarkle.core.jit.answers import Closure
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.decisions import DECISION, new_decision
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, Edges, TurnGraph, too_large, turn_graph
from simfarkle.farkle.model.state import (
    House,
    States,
    house_of,
    is_opened,
    joined_states,
    new_states,
    open_to_press,
    pass_the_dice,
)
from simfarkle.farkle.policies.card_sheet import (
    Sheet,
    bank_from,
    card_answer,
    keep_to_roll_on,
    kept_to_bank,
    observe,
    press_from,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.playing import FRESH, NO_LOG, Dice, dice_of, play_turn, player_of
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.value_function import FARKLED, STOPPED, TerminalValues

_GAMES, _MOST_ROUNDS = 1000, 60
_LATE_TURNS, _LATE_FAVOUR = 4, 3.0
"""Positions so many average turns from the end are few but varied, so more of them are taken."""

Singles = NDArray[np.float32]

_LANES = 32
_SHORT, _FINISH, _FINISHING, _PRESS = range(4)
_BANKED, _FINISHED, _KEPT, _ROLLING = range(4)
_NOT_BANKED = -1.0
_OTHER_OFFERS = 0.05
"""The weight, beside the offers seen in play, of those that other kinds of player leave."""


@kernel(_nrt=False)
def _play_turns(
    house: House,
    dice: Dice,
    player: Record,
    states: States,
    decision: Record,
    streams: Ints,
    log: Ints,
    over: Bools,
) -> None:
    for game in range(len(streams)):
        ending, level, phase = play_turn(
            house, dice, player, states, game, decision, streams[game], FRESH, log
        )
        over[game] = pass_the_dice(house, dice.edges, states, game, ending, level, phase) > 0


def played_states(rules: Rules, players: int, sheet: Sheet) -> States:
    """Every turn of some games. In a long game they start from level scores all along the way."""
    house, dice = house_of(rules, players), dice_of(turn_graph(rules))
    answer = Closure(card_answer, DECISION, (sheet, house, dice.edges))
    random, seen = np.random.default_rng(0), list[States]()
    states = new_states(house, _GAMES)
    if not house.rounds and house.points > _MOST_ROUNDS / 2 * solve_turn(rules).expected:
        banks = turn_graph(rules).bank_step // house.unit
        states.scores[:] = random.integers(-(-house.target // banks), size=(_GAMES, 1)) * banks
    while len(states.place) and len(seen) < _MOST_ROUNDS * players:
        seen.append(states.copy())
        streams = random.integers(2**64, size=len(states.place), dtype=np.uint64)
        over = np.zeros(len(streams), bool)
        _play_turns(house, dice, player_of(answer), states, new_decision(), streams, NO_LOG, over)
        states = states.take(np.flatnonzero(~over))
    return joined_states(seen)


def sample_of(rules: Rules, played: States, count: int) -> tuple[States, Floats]:
    """Some of them, in order of the mover's score, and for how many turns of a player's game each
    stands."""
    house = house_of(rules, played.scores.shape[1])
    to_go = house.points - played.scores.max(axis=1) * house.unit
    favour = np.where(to_go < _LATE_TURNS * solve_turn(rules).expected, _LATE_FAVOUR, 1.0)
    order = np.lexsort((played.scores[:, 1:].max(axis=1), played.scores[:, 0]))
    along = np.cumsum(favour[order])
    taken = order[np.searchsorted(along, (np.arange(count) + 0.5) * along[-1] / count)]
    return played.take(taken), along[-1] / (count * favour[taken] * _GAMES * house.players)


class _Rolls(NamedTuple):
    """Classes of rolls that the card cannot tell apart, in order of phase."""

    start: Ints
    """By phase."""
    chance: Singles
    keeps: Ints
    """`[levels to spare, roll, 2]`: the keep that scores most and that to roll on; -1 if none."""
    to_bank: Ints
    """By phase: `_BANKED`, or `_FINISHED` if only such a bank is a reason for the former."""


class _Turns(NamedTuple):
    top: int
    forced: Ints
    bank: Singles
    scoreless: Floats
    room: Ints
    first_phase: Ints
    may_press: Bools
    offers: Floats
    """`[level, dice]`: the chance that this is on offer, where anything may be."""


def _rolls_of(graph: TurnGraph, house: House, sheet: Sheet) -> _Rolls:
    edges, spares = graph.edges, range(graph.longest + 1) if house.exact else [graph.longest]
    classes = graph.scoring[~edges.class_wins[graph.scoring]]
    keeps = np.full((len(spares), len(classes), 2), -1)
    _list_keeps(sheet, house, edges, np.array(spares), classes, keeps)
    lands = np.append(graph.lands, -1)[keeps].swapaxes(0, 1).reshape(len(classes), -1)
    alike = np.column_stack([graph.class_phase[classes], lands])
    kinds, first, kind = np.unique(alike, axis=0, return_index=True, return_inverse=True)
    chance = np.bincount(kind.reshape(-1), edges.class_chance[classes]).astype(np.float32)
    start = np.searchsorted(kinds[:, 0], np.arange(len(graph.phases) + 1))
    to_bank = np.where(kept_to_bank(sheet, graph.phases["dice"], False), _BANKED, _FINISHED)
    return _Rolls(start, chance, np.ascontiguousarray(keeps[:, first]), to_bank)


@kernel(_nrt=False)
def _list_keeps(
    sheet: Sheet, house: House, edges: Edges, spares: Ints, classes: Ints, keeps: Ints
) -> None:
    for row in range(len(spares)):
        for place in range(len(classes)):
            rolled = classes[place]
            most = edges.keep_start[rolled] + too_large(edges, rolled, spares[row])
            stop = edges.keep_start[rolled + 1]
            if most < stop:
                keeps[row, place, 0], keeps[row, place, 1] = (
                    most,
                    keep_to_roll_on(sheet, house, edges, most, stop),
                )


@kernel(_nrt=False)
def _read_sheet(
    sheet: Sheet, house: House, states: States, top: int, cuts: Ints, lines: Ints
) -> None:
    """`cuts[game, dice]` gets the levels at which the card's choices change."""
    step = house.step * house.unit
    for game in range(len(cuts)):
        scores, last_turns = states.scores[game], states.last_turns[game]
        seen = observe(sheet, house, scores, 0, states.place[game], last_turns)
        lines[game] = -1 if seen.last_turn else seen.line
        for dice in range(cuts.shape[1]):
            short, finishing = bank_from(sheet, house, seen, dice + 1)
            # What cannot matter is made alike, so that fewer turns are worked out again.
            short = min(short, seen.to_finish)
            finishing = max(finishing, seen.to_finish)
            points = short, seen.to_finish, finishing, press_from(sheet, seen, dice + 1)
            for cut in range(len(points)):
                cuts[game, dice, cut] = -(-max(min(points[cut], top * step), 0) // step)


@part
def _add_rolls(
    edges: Edges, rolls: _Rolls, top: int, row: int, phase: int, work: Singles, into: Singles
) -> float:
    """Adds the worth of the rolls that score. Returns the chance of those with no legal keep."""
    keeps, stuck = rolls.keeps[min(top - row, len(rolls.keeps) - 1)], 0.0
    banks = work[rolls.to_bank[phase]]
    for roll in range(rolls.start[phase], rolls.start[phase + 1]):
        most, modest, chance = keeps[roll, 0], keeps[roll, 1], rolls.chance[roll]
        if most < 0:
            stuck += chance
            continue
        banked = banks[min(row + edges.keep_gain[most], top), edges.keep_phase[most]]
        after = work[_KEPT, min(row + edges.keep_gain[modest], top), edges.keep_phase[modest]]
        for lane in range(len(into)):
            taken, otherwise = banked[lane], after[lane]
            into[lane] += chance * (taken if taken >= 0 else otherwise)
    return stuck


@kernel(_nrt=False)
def _solve_turns(
    edges: Edges, rolls: _Rolls, turns: _Turns, cuts: Ints, games: Ints, work: Singles
) -> None:
    """One game in each lane. `work` is `[4, row, phase, lane]`: the worth of a bank that the card
    makes, of one that also finishes, of having kept to there, and of rolling from there.

    A game's level 0 is in row `top - room`, so that all meet an exact target in the last row.
    """
    top, phases = turns.top, edges.stage_phases
    for game in games:
        if turns.first_phase[game]:
            phases = len(edges.phases)
    for row in range(top, -1, -1):
        for phase in range(phases):
            record, rolling = edges.phases[phase], work[_ROLLING, row, phase]
            banked, after = work[_BANKED, row, phase], work[_KEPT, row, phase]
            for lane in range(len(rolling)):
                rolling[lane] = record.instant
            farkle = record.game_farkle
            if row < top:
                farkle += _add_rolls(edges, rolls, top, row, phase, work, rolling)
            for lane in range(len(games)):
                game = games[lane]
                level = max(row - top + turns.room[game], 0)
                rolling[lane] += farkle * turns.scoreless[game, FARKLED]
                action = BANK if row == top else turns.forced[level, phase]
                finishes = level >= cuts[game, 0, _FINISH]
                if action == FREE:
                    least = cuts[game, record.dice - 1, _FINISHING if finishes else _SHORT]
                    action = BANK if level >= least else ROLL
                if action == BANK:
                    banked[lane] = after[lane] = turns.bank[game, level, record.twin]
                else:
                    banked[lane] = _NOT_BANKED
                    stopped = turns.scoreless[game, STOPPED]
                    after[lane] = rolling[lane] if action == ROLL else stopped
                work[_FINISHED, row, phase, lane] = banked[lane] if finishes else _NOT_BANKED


@kernel(_nrt=False)
def _solve_starts(
    edges: Edges,
    rolls: _Rolls,
    turns: _Turns,
    cuts: Ints,
    games: Ints,
    work: Singles,
    starts: Singles,
) -> None:
    """`starts[game, 1 + offer, level]` gets the worth of that press, and `[game, 0, 0]` of none."""
    for first in range(0, len(games), _LANES):
        some = games[first : first + _LANES]
        _solve_turns(edges, rolls, turns, cuts, some, work)
        for lane in range(len(some)):
            game = some[lane]
            row, start = turns.top - turns.room[game], turns.first_phase[game]
            starts[game, 0, 0] = work[_ROLLING, row, start, lane]
            for offer in range(len(edges.offer_phases) * turns.may_press[game]):
                phase = start + edges.offer_phases[offer]
                for level in range(turns.room[game]):
                    starts[game, 1 + offer, level] = work[_ROLLING, row + level, phase, lane]


@kernel(_nrt=False)
def _judge_turns(turns: _Turns, cuts: Ints, games: Ints, starts: Singles, worths: Floats) -> None:
    for game in games:
        worth = fresh = np.float64(starts[game, 0, 0])
        for offer in range((starts.shape[1] - 1) * turns.may_press[game]):
            for level in range(cuts[game, offer, _PRESS], turns.room[game]):
                worth += turns.offers[level, offer] * (starts[game, 1 + offer, level] - fresh)
        worths[game] = worth


def _may_press(house: House, states: States) -> Bools:
    return np.asarray(
        open_to_press(house, states.scores[:, 0], is_opened(states.scores).all(axis=1))
    )


def _offers_in(graph: TurnGraph, house: House, played: States, top: int) -> Floats:
    offers = np.zeros((top + 1, graph.dice))
    seen = played.take(np.flatnonzero((played.offer_level > 0) & (played.offer_level < top)))
    if len(seen.place):
        np.add.at(offers, (seen.offer_level, graph.phases["dice"][seen.offer_phase] - 1), 1)
        others = np.exp(-np.arange(top + 1) / seen.offer_level.mean())
        others *= (graph.forced(top + 1) != ROLL)[:, 1]
        offers += _OTHER_OFFERS * len(seen.place) * others[:, None] / max(others.sum(), 1)
    return offers / max(_may_press(house, played).sum(), offers.sum(), 1)


class Judge:
    """Holds a sheet, and weighs others against it by the turns that they would play otherwise."""

    def __init__(
        self,
        rules: Rules,
        played: States,
        states: States,
        weights: Floats,
        terminal: TerminalValues,
        top: int,
    ) -> None:
        graph, house = turn_graph(rules), house_of(rules, states.scores.shape[1])
        self._graph, self._house, self._states, self._weights = graph, house, states, weights
        self._keeps, self._rolls = b"", dict[bytes, _Rolls]()
        levels = np.minimum(np.arange(top + 1), terminal.tops[:, None])
        self._turns = _Turns(
            top=top,
            forced=graph.forced(top + 1),
            bank=terminal.bank[np.arange(len(levels))[:, None], levels].astype(np.float32),
            scoreless=terminal.scoreless,
            room=np.minimum(terminal.room, top),
            first_phase=graph.edges.unopened * ~is_opened(states.scores[:, 0]),
            may_press=_may_press(house, states),
            offers=_offers_in(graph, house, played, top),
        )
        self._work = np.zeros((4, top + 1, len(graph.phases), _LANES), np.float32)
        # For the sheet that is held, and for one on trial.
        ways = 1 + len(graph.edges.offer_phases)
        self._starts, self._tried = np.zeros((2, len(weights), ways, top + 1), np.float32)
        self._cuts = np.full((len(weights), graph.dice, 4), -1)
        self._worths = np.zeros(len(weights))

    def _read(self, sheet: Sheet) -> tuple[Ints, Ints]:
        cuts, lines = np.empty_like(self._cuts), np.empty(len(self._cuts), np.int64)
        _read_sheet(sheet, self._house, self._states, self._turns.top, cuts, lines)
        return cuts, lines

    def weigh(self, sheet: Sheet, least_gain: float) -> float:
        """The wins a game that this sheet adds. It is held from now on if that is enough."""
        cuts, worths = self._read(sheet)[0], self._worths.copy()
        if (keeps := sheet.keeps.tobytes()) not in self._rolls:
            self._rolls[keeps] = _rolls_of(self._graph, self._house, sheet)
        changes = (cuts != self._cuts).any(axis=1) | (keeps != self._keeps)
        replayed = changes[:, :_PRESS].any(axis=1)
        # When to press changes how a turn starts, and not how it goes on.
        games, restarted = np.flatnonzero(replayed), np.flatnonzero(changes[:, _PRESS] & ~replayed)
        turns, rolls = self._turns, self._rolls[keeps]
        _solve_starts(self._graph.edges, rolls, turns, cuts, games, self._work, self._tried)
        _judge_turns(turns, cuts, games, self._tried, worths)
        _judge_turns(turns, cuts, restarted, self._starts, worths)
        gain = float((self._weights * (worths - self._worths)).sum())
        if gain > least_gain:
            self._cuts, self._worths, self._keeps = cuts, worths, keeps
            self._starts[games] = self._tried[games]
        return gain
