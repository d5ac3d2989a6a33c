"""The fast loop: the long middle of games between tabulated policies, a block of games in step.

Every game of a block plays its first turn, then every one its second, and so on. So the mover has
the same *slot* in all, counted from whoever began, and the end of a turn is a loop that vectorises.
A game leaves before the first turn that the tables cannot play, and the general loop finishes it.

A roll is one look-up in a transition table. A *row* of it is a level on a *sheet*, of which each
policy has one for opened play and one for unopened, and a *column* is an opened phase. A *cursor*
is `(row << column_bits | column) << _ACTION_BITS | action` while the action is `ROLL`; once the
turn is over, it has the level in place of the row. The cursor 0 is a turn that the tables cannot
play, and sheet 0 is blank, so that such a turn stays so.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part, separate_part
from simfarkle.core.run.streams import draw, trial_stream
from simfarkle.farkle.engine.games import Games, Table
from simfarkle.farkle.model.decisions import NO, YES
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    FREE,
    NEVER,
    NO_OFFER,
    ROLL,
    Edges,
    TurnGraph,
    turn_graph,
)
from simfarkle.farkle.model.state import (
    House,
    Mover,
    end_turn,
    is_opened,
    leave_offer,
    needed_to_finish,
)
from simfarkle.farkle.policies.roster import UNASKED, Answers, Roster
from simfarkle.farkle.policies.tabulation import ASKED, TABLED
from simfarkle.farkle.turn.playing import alias_table, packed_phases, roll_class

_BLOCK, _STRAGGLERS = 768, 8
_ACTION_BITS, _CURSOR_BITS = 3, 31
_ACTION = (1 << _ACTION_BITS) - 1
_MOST_MOVES, _MOST_LEVELS = 2**24, 512
_NEW_SHARE = 1.02
"""A user's sheets are filled again once it has given so many times the answers."""


class Transitions(NamedTuple):
    level_bits: int
    column_bits: int
    begins: Ints
    """At `sheet << level_bits + column_bits | the level and column of a bank to press, or 0`."""
    moves: Ints
    """At `row × classes + class`."""
    most_gain: Ints
    """By class. It is `NEVER` for a roll that wins at once."""
    phases: NDArray[np.void]
    aliases: NDArray[np.void]


class Block(NamedTuple):
    """Games by lane, with what differs between players by `[slot, lane]`."""

    game: Ints
    stream: Ints
    policies: Ints
    scores: Ints
    streaks: Ints
    unopened: Ints
    """A bit for each slot."""
    offer: Ints
    """The level and column of the last bank, if it may be pressed."""
    last_turns: Ints
    cursor: Ints


class Rolling(NamedTuple):
    """The turns that are not yet over, packed together."""

    lane: Ints
    stream: Ints
    cursor: Ints
    bits: Ints
    rolled: Ints


class Lockstep:
    """Other threads may play while sheets are filled: an entry is either blank or final."""

    def __init__(self, roster: Roster, level_bits: int) -> None:
        self._roster, self._graph = roster, roster.graphs[0]
        opened = turn_graph(self._graph.rules, True, self._graph.pool)
        column_bits, sheets = _column_bits(self._graph), 1 + 2 * len(roster.players)
        self._transitions = Transitions(
            level_bits,
            column_bits,
            begins=np.zeros(sheets << level_bits + column_bits, np.uint32),
            moves=np.zeros((sheets << level_bits) * len(opened.keeps), np.uint32),
            most_gain=np.where(opened.edges.class_wins, NEVER, opened.most_gain),
            phases=packed_phases(opened.phases),
            aliases=alias_table(opened),
        )
        self._filled_from = dict.fromkeys(roster.tables, -1)

    @classmethod
    def of(cls, roster: Roster, levels: int) -> "Lockstep | None":
        """For about so many levels, if all the policies are tables and share their dice."""
        graph, sheets = roster.graphs[0], 1 + 2 * len(roster.players)
        rows = _MOST_MOVES // graph.edges.stage_classes
        rows = min(rows, 1 << _CURSOR_BITS - _ACTION_BITS - _column_bits(graph))
        wanted = (min(levels, _MOST_LEVELS) - 1).bit_length()
        level_bits = min(wanted, max(rows // sheets, 1).bit_length() - 1)
        tabled = np.isin(roster.sources, (TABLED, ASKED)).all() and len({*roster.graphs}) == 1
        turns_keep_their_stage = len(graph.phases) <= 2 * graph.edges.stage_phases
        return cls(roster, level_bits) if tabled and turns_keep_their_stage and level_bits else None

    def play(self, table: Table, games: Games) -> None:
        """As far as the tables reach."""
        states = games.states
        if games.resumed.any() or states.offer_level.any() or np.ptp(states.place):
            return
        for policy, own in self._roster.tables.items():
            if own.entered > _NEW_SHARE * self._filled_from[policy]:
                self._filled_from[policy] = own.entered
                for unopened in (0, 1):
                    self._fill(own.answers, policy, unopened)
        block, rolling = _new_block(table.house.players)
        edges = self._graph.edges
        _play_in_step(
            table.house, edges, table.most_turns, self._transitions, block, rolling, games
        )

    def _fill(self, answers: Answers, policy: int, unopened: int) -> None:
        graph, edges, transitions = self._graph, self._graph.edges, self._transitions
        sheet, height = _sheet_of(policy, unopened), 1 << transitions.level_bits
        stage, tabled = unopened * bool(edges.unopened), len(answers.keeps)
        levels = np.arange(min(height, tabled))[:, None]

        def cursors(action: Ints, level: Ints, phase: Ints) -> Ints:
            row = np.where(action == ROLL, sheet * height + level, level)
            cell = row << transitions.column_bits | graph.phases["twin"][phase]
            playable = (action != FREE) & ((action != ROLL) | (level < height))
            return np.asarray((cell << _ACTION_BITS | action) * playable)

        # After a keep, by level and phase. The last row is for all past the policy's table.
        choices = np.select([answers.banks == YES, answers.banks == NO], [BANK, ROLL], FREE)
        forced, reached = graph.forced(tabled), np.arange(tabled)[:, None]
        actions = np.where(forced == FREE, choices, forced)
        after = cursors(actions, reached, np.arange(len(graph.phases))).astype(np.uint32)
        after = np.pad(after, ((0, 1), (0, 0)))

        classes = stage * edges.stage_classes + np.arange(edges.stage_classes)
        places = answers.keeps[: len(levels), classes]
        keeps = np.minimum(edges.keep_start[classes] + places, len(edges.keep_gain) - 1)
        moves = after[np.minimum(levels + edges.keep_gain[keeps], tabled), edges.keep_phase[keeps]]
        moves[:, graph.keep_counts[classes] == 0] = FARKLE
        moves[(places == UNASKED) | edges.class_wins[classes]] = 0
        transitions.moves.reshape(-1, height, len(classes))[sheet, : len(levels)] = moves

        offers = graph.phases["offer"][: edges.stage_phases]
        pressed = stage * edges.stage_phases + np.append(edges.offer_phases, 0)[offers]
        presses = np.where(
            (levels > 0) & (offers != NO_OFFER), answers.presses[levels, pressed], NO
        )
        action = np.where(presses == UNASKED, FREE, ROLL)
        begins = transitions.begins.reshape(-1, height, 1 << transitions.column_bits)
        taken = presses == YES
        begins[sheet, : len(levels), : len(offers)] = cursors(
            action, levels * taken, pressed * taken
        )


def _column_bits(graph: TurnGraph) -> int:
    return (graph.edges.stage_phases - 1).bit_length()


def _new_block(players: int) -> tuple[Block, Rolling]:
    game, unopened, offer, last_turns, ended, lane, cursor, rolled = np.zeros(
        (8, _BLOCK), np.uint32
    )
    stream, own_stream, bits = np.zeros((3, _BLOCK), np.uint64)
    policies, scores, streaks = np.zeros((3, players, _BLOCK), np.int32)
    return (
        Block(game, stream, policies, scores, streaks, unopened, offer, last_turns, ended),
        Rolling(lane, own_stream, cursor, bits, rolled),
    )


@part
def _sheet_of(policy: int, unopened: int) -> int:
    return 1 + 2 * policy + unopened


@part
def _later(house: House, first: int, steps: int) -> int:
    """So many seats or slots on."""
    return first + steps - house.players * (first + steps >= house.players)


@part
def _enter(house: House, block: Block, lane: int, games: Games, game: int) -> None:
    states, unopened = games.states, 0
    for slot in range(house.players):
        block.policies[slot, lane] = games.policies[game, _later(house, games.movers[game], slot)]
        block.scores[slot, lane] = states.scores[game, slot]
        block.streaks[slot, lane] = states.streaks[game, slot]
        unopened |= (not is_opened(states.scores[game, slot])) << slot
    block.game[lane], block.stream[lane], block.unopened[lane] = game, games.streams[game], unopened
    block.offer[lane], block.last_turns[lane] = 0, states.last_turns[game]


@part
def _leave(
    house: House, edges: Edges, column_bits: int, block: Block, lane: int, games: Games, mover: int
) -> None:
    states, game, offer = games.states, block.game[lane], as_int(block.offer[lane])
    for player in range(house.players):
        slot = _later(house, mover, player)
        states.scores[game, player] = block.scores[slot, lane]
        states.streaks[game, player] = block.streaks[slot, lane]
    leave_offer(edges, states, game, offer >> column_bits, offer & (1 << column_bits) - 1)
    states.last_turns[game] = block.last_turns[lane]
    states.place[game] = _later(house, states.place[game], mover) * house.equal_turns
    games.movers[game] = _later(house, games.movers[game], mover)


@part
def _move(block: Block, old: int, new: int) -> None:
    for slot in range(len(block.scores)):
        block.policies[slot, new] = block.policies[slot, old]
        block.scores[slot, new] = block.scores[slot, old]
        block.streaks[slot, new] = block.streaks[slot, old]
    block.game[new], block.stream[new] = block.game[old], block.stream[old]
    block.unopened[new], block.offer[new] = block.unopened[old], block.offer[old]
    block.last_turns[new], block.cursor[new] = block.last_turns[old], block.cursor[old]


@separate_part
def _begin_turns(
    transitions: Transitions, block: Block, rolling: Rolling, count: int, mover: int
) -> None:
    policies, cell_bits = block.policies[mover], transitions.level_bits + transitions.column_bits
    for lane in range(count):
        sheet = _sheet_of(policies[lane], block.unopened[lane] >> mover & 1)
        fits = (block.offer[lane] >> cell_bits == 0) & (block.last_turns[lane] == 0)
        rolling.cursor[lane] = (sheet << cell_bits | block.offer[lane]) * fits
    for lane in range(count):
        rolling.cursor[lane] = transitions.begins[rolling.cursor[lane]]
    for lane in range(count):
        rolling.lane[lane], rolling.stream[lane] = lane, block.stream[lane]


@separate_part
def _roll(transitions: Transitions, rolling: Rolling, count: int, turns: int, depth: int) -> None:
    bits, columns = rolling.bits, np.uint64((1 << transitions.column_bits) - 1)
    for place in range(count):
        bits[place] = draw(trial_stream(rolling.stream[place], turns), depth)
    for place in range(count):
        phase = transitions.phases[np.uint64(rolling.cursor[place] >> _ACTION_BITS) & columns]
        rolling.rolled[place] = roll_class(phase, transitions.aliases, bits[place])


@separate_part
def _stop_finishers(
    house: House, transitions: Transitions, rolling: Rolling, count: int, scores: Ints, order: int
) -> None:
    """A roll that could reach the target needs the general loop."""
    levels = (1 << transitions.level_bits) - 1
    for place in range(count):
        level = rolling.cursor[place] >> _ACTION_BITS + transitions.column_bits & levels
        needed = needed_to_finish(house, as_int(scores[rolling.lane[place]]), order, 0)
        if (level + transitions.most_gain[rolling.rolled[place]]) * house.step >= needed:
            rolling.cursor[place] = 0


@separate_part
def _keep(transitions: Transitions, rolling: Rolling, count: int, ended: Ints) -> int:
    """Returns how many turns go on."""
    at = np.uint64  # unsigned indices spare Numba's test for negative ones
    below_row, classes = at(_ACTION_BITS + transitions.column_bits), at(len(transitions.most_gain))
    for place in range(count):
        row = at(rolling.cursor[place]) >> below_row
        rolling.cursor[place] = transitions.moves[row * classes + at(rolling.rolled[place])]
    still = at(0)
    for place in range(count):
        lane, cursor = rolling.lane[place], rolling.cursor[place]
        rolling.lane[still], rolling.stream[still] = lane, rolling.stream[place]
        ended[lane] = rolling.cursor[still] = cursor
        still += at(cursor & _ACTION == ROLL)
    return as_int(still)


@separate_part
def _leavers(block: Block, count: int, everybody: bool, lanes: Ints) -> int:
    """Lists their lanes, the last first, and returns how many they are."""
    stuck = np.uint32(0)
    for lane in range(count):
        stuck = np.uint32(stuck + (everybody | (block.cursor[lane] == 0)))
    listed, last = np.uint64(0), np.uint64(count)
    while listed < stuck:
        last -= np.uint64(1)
        lanes[listed] = last
        listed += np.uint64(everybody | (block.cursor[last] == 0))
    return as_int(listed)


@separate_part
def _end_turns(
    house: House, column_bits: int, block: Block, count: int, mover: int, order: int
) -> None:
    scores, streaks = block.scores[mover], block.streaks[mover]
    next_scores = block.scores[_later(house, mover, 1)]
    for lane in range(count):
        cell, others = block.cursor[lane] >> _ACTION_BITS, block.unopened[lane] & ~(1 << mover)
        score, streak = as_int(scores[lane]), as_int(streaks[lane])
        before = Mover(score, streak, order, 0, others == 0, as_int(next_scores[lane]))
        after = end_turn(house, before, block.cursor[lane] & _ACTION, cell >> column_bits)
        scores[lane], streaks[lane] = after.score, after.streak
        block.unopened[lane] = others | (not is_opened(after.score)) << mover
        block.offer[lane], block.last_turns[lane] = cell * after.may_press, after.last_turns


@kernel(_nrt=False)
def _play_in_step(
    house: House,
    edges: Edges,
    most_turns: int,
    transitions: Transitions,
    block: Block,
    rolling: Rolling,
    games: Games,
) -> None:
    """Every game is yet to be played, with nothing to press, and at the same place in the round."""
    column_bits = transitions.column_bits
    for first in range(0, len(games.turns), _BLOCK):
        count = min(_BLOCK, len(games.turns) - first)
        for lane in range(count):
            _enter(house, block, lane, games, first + lane)
        turns, mover, order = as_int(0), as_int(0), games.states.place[first]
        while count:
            _begin_turns(transitions, block, rolling, count, mover)
            going, depth = count, as_int(0)
            while going:
                _roll(transitions, rolling, going, turns, depth)
                if needed_to_finish(house, as_int(0), order, as_int(0)) < NEVER:
                    _stop_finishers(house, transitions, rolling, going, block.scores[mover], order)
                going = _keep(transitions, rolling, going, block.cursor)
                depth += 1
            everybody = count <= _STRAGGLERS or turns + 1 >= most_turns
            for place in range(_leavers(block, count, everybody, rolling.lane)):
                lane, count = as_int(rolling.lane[place]), count - 1
                games.turns[block.game[lane]] = turns
                _leave(house, edges, column_bits, block, lane, games, mover)
                _move(block, count, lane)
            _end_turns(house, column_bits, block, count, mover, order)
            turns, mover, order = turns + 1, _later(house, mover, 1), _later(house, order, 1)
