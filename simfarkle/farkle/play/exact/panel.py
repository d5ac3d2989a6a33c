"""Two policies as the exact match sees them: tables, filled in as positions are reached.

A user's policy may read the scores, which makes too many positions to list beforehand. So the
kernel calls back into Python for an answer, and keeps it while all that the policy read stays so.
Where the policy can be traced, its decision tree is tried first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.compiled.callbacks import FAILED, Callback, call_back
from simfarkle.core.compiled.parts import part, separate_part
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.decision_trees import REGISTERS, UNKNOWN, Forest, Nodes, follow
from simfarkle.farkle.model.game import House
from simfarkle.farkle.model.graph import BANK, TurnGraph
from simfarkle.farkle.policies import view
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.tabulation import (
    ASKED,
    BANK_NOW,
    KEEP_WHAT,
    PLANNED,
    PRESS_IT,
    QUESTIONS,
    finishes,
    sources_at,
    tabulate,
    tabulate_presses,
)
from simfarkle.farkle.policies.traced import (
    READ_BITS,
    TracedInterview,
    show_player,
    show_round,
    show_total,
)
from simfarkle.farkle.wins.grid import Seat

# A *situation* is a seat packed into one integer, with each field from its bit here up to the next.
_SCORE, _OTHER, _STREAK, _OTHER_STREAK, _LAST, _PLACE, _END = _STARTS = 0, 20, 44, 49, 54, 55, 56
_PARTS = view.SCORE, view.OPPONENTS, view.FARKLES, view.OPPONENT_FARKLES, view.LAST_TURN, view.SEAT
_FIELDS = list(zip(_PARTS, _STARTS, _STARTS[1:], strict=False))
_BITS_READ = np.array(
    [
        sum(2**high - 2**low for part, low, high in _FIELDS if read & part)
        for read in range(view.WHOLE_GAME + 1)
    ]
)
_UNASKED = -1


class Players(NamedTuple):
    """A *cell* is a place in a flattened `[player, question, level, phase]`."""

    sources: Ints
    """`[player, question]`, as is `finishes`."""
    finishes: Bools
    keeps: Ints
    """`[player, level, class]`."""
    answers: Bools
    """By cell, as are the next two."""
    read: Ints
    """The bits of the situation on which the answer depends."""
    seen: Ints
    """What those bits were."""
    situation: Ints
    """One item: that of the turn being played."""
    phases: int
    callback: int
    nodes: Nodes
    roots: Ints
    """`[player, question]`, as in `TracedInterview`."""
    registers: Floats
    """They hold the situation too."""
    classes: Ints
    """By phase, and one more: its first class."""
    step: int


@part
def take_seat(players: Players, house: House, seat: Seat) -> None:
    scores = seat.score - house.floor << _SCORE | seat.other - house.floor << _OTHER
    streaks = seat.streak << _STREAK | seat.other_streak << _OTHER_STREAK
    players.situation[0] = scores | streaks | seat.last << _LAST | seat.place << _PLACE
    show_round(players.registers, seat.last > 0, seat.place)
    show_player(players.registers, 0, seat.score * house.unit, seat.streak)
    show_player(players.registers, 1, seat.other * house.unit, seat.other_streak)


@separate_part
def _traced_keeps(nodes: Nodes, root: int, registers: Floats, keeps: Ints) -> int:
    """Fill in those of a phase, whose first class has this root. Replies with what was read."""
    read = 0
    for rolled in range(len(keeps)):
        reply = follow(nodes, root + rolled, registers)
        if reply == UNKNOWN:
            return UNKNOWN
        keeps[rolled], read = reply >> READ_BITS, read | reply & view.WHOLE_GAME
    return read


@part
def _traced_reply(players: Players, player: int, question: int, level: int, phase: int) -> int:
    root, nodes, registers = players.roots[player, question], players.nodes, players.registers
    if not root:
        return UNKNOWN
    show_total(registers, level * players.step)
    if question != KEEP_WHAT:
        return follow(nodes, root + phase, registers)
    first, stop = players.classes[phase], players.classes[phase + 1]
    return _traced_keeps(nodes, root + first, registers, players.keeps[player, level, first:stop])


@part
def answer(players: Players, player: int, question: int, level: int, phase: int) -> bool:
    """For `KEEP_WHAT`, the answers are in `players.keeps` afterwards."""
    row = (player * len(QUESTIONS) + question) * players.keeps.shape[1] + level
    cell, situation = row * players.phases + phase, players.situation[0]
    asked = players.sources[player, question] == ASKED
    if asked and situation & players.read[cell] != players.seen[cell]:
        reply = _traced_reply(players, player, question, level, phase)
        if reply == UNKNOWN:
            reply = call_back(players.callback, cell)
        if reply != FAILED:
            players.answers[cell] = reply >> READ_BITS
            players.read[cell] = _BITS_READ[reply & view.WHOLE_GAME]
            players.seen[cell] = situation & players.read[cell]
    return bool(players.answers[cell])


def _sources(policy: Policy, graph: TurnGraph) -> list[int]:
    found = sources_at(policy, graph.rules, 2)
    if PLANNED in found:
        raise SimfarkleError(
            "The estimate solves every turn anew, which is too slow for --exact. Leave that out."
        )
    return found


class Panel:
    """Builds `players`, and answers the kernel's questions."""

    def __init__(
        self, policies: Sequence[Policy], graph: TurnGraph, house: House, levels: int
    ) -> None:
        self._graph, self._house, self._levels = graph, house, levels
        forest = Forest()
        self._interviews = [TracedInterview(forest, policy, graph, house) for policy in policies]
        self._situation, self._game = 0, self._game_at(0)
        self.callback = Callback(self._reply)
        tables = [tabulate(policy, graph, levels) for policy in policies]
        answers = np.zeros((2, len(QUESTIONS), levels, len(graph.phases)), bool)
        answers[:, BANK_NOW] = [table.actions[:levels] == BANK for table in tables]
        answers[:, PRESS_IT] = [tabulate_presses(policy, graph, levels) for policy in policies]
        self.players = Players(
            sources=np.array([_sources(policy, graph) for policy in policies]),
            finishes=np.array([finishes(policy) for policy in policies]),
            keeps=np.stack([table.keeps for table in tables]),
            answers=answers.reshape(-1),
            read=np.zeros(answers.size, np.int64),
            seen=np.full(answers.size, _UNASKED),
            situation=np.zeros(1, np.int64),
            phases=len(graph.phases),
            callback=self.callback.address,
            nodes=forest.nodes,
            roots=np.zeros((2, len(QUESTIONS)), np.int64),
            registers=np.zeros(REGISTERS),
            classes=np.append(graph.phases["first_class"], len(graph.keeps)),
            step=graph.step,
        )

    def _reply(self, cell: int) -> int:
        """As a tree would."""
        if (situation := self.players.situation.item()) != self._situation:
            self._situation, self._game = situation, self._game_at(situation)
        row, phase = divmod(cell, self.players.phases)
        row, level = divmod(row, self._levels)
        player, question = divmod(row, len(QUESTIONS))
        interview, yes = self._interviews[player], 0
        turn = interview.turn(self._game, level, phase)
        if question == KEEP_WHAT:
            interview.fill_keeps(turn, phase, self.players.keeps[player, level])
        else:
            yes = interview.answer_at(question, turn, phase)
        self.players.roots[player, question] = interview.roots[question]
        return yes << READ_BITS | turn._reads.parts & view.WHOLE_GAME

    def _game_at(self, situation: int) -> view.Situation:
        seat = Seat(*(situation >> low & 2 ** (high - low) - 1 for _, low, high in _FIELDS))
        score, other = ((n + self._house.floor) * self._house.unit for n in seat[:2])
        return score, (other,), bool(seat.last), seat.streak, (seat.other_streak,), seat.place
