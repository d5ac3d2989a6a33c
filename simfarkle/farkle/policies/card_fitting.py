"""The card's numbers, moved one at a time to those that lose the fewest wins.

Up to three exceptions are kept, and advice that gains under one win in 10,000 games is left out.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.optimizers import climb
from simfarkle.core.progress import progress
from simfarkle.farkle.model.graph import NEVER, top_from, turn_graph
from simfarkle.farkle.model.state import house_of
from simfarkle.farkle.policies.card_judge import Judge, played_states, sample_of
from simfarkle.farkle.policies.card_sheet import (
    AHEAD,
    AS_USUAL,
    BEHIND,
    FEW_LEFT,
    FRESH_BELOW,
    MANY_ROLLED,
    NEAR,
    NEAR_LEAD,
    RICH,
    UNPRESSED,
    USUAL,
    Sheet,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.methods import value_function
from simfarkle.farkle.value.value_function import ESTIMATE, EXACT

_CUT_OFF = 1e-3
_MOST_CELLS, _FEWEST_STATES = 1500, 128
"""Where a turn has more positions than this, fewer turns are judged."""
_ROUNDS, _GAP_MOVES = 3, 2
_LEAST_GAIN, _WORTH_PRINTING = 1e-6, 1e-4
"""In wins a game: for moving a number, and for adding one to the page."""
_MOST_LINES, _MOST_CHANGES = 3, 4
"""On the page; and of the table's bank thresholds, in a line."""
_FIRST_GAPS = {NEAR: 3.5, UNPRESSED: 0, BEHIND: 3.5, AHEAD: 1}
_WIDEST_GAP = 10
"""In average turns, as are those from which each line starts."""


class _Number(NamedTuple):
    """A place on the sheet."""

    field: str
    place: int | tuple[int, int]


def _new_judge(rules: Rules, players: int, sheet: Sheet, count: int, top: int) -> Judge:
    graph = turn_graph(rules)
    count = int(count * min(_MOST_CELLS / (top * graph.edges.stage_phases), 1))
    played = played_states(rules, players, sheet)
    states, weights = sample_of(rules, played, max(count, _FEWEST_STATES))
    values = value_function(rules, players, EXACT if players == 2 else ESTIMATE)
    terminal = values.terminal_values(states, np.minimum(values.tops(states, top), top))
    return Judge(rules, played, states, weights, terminal, top)


def _round_number(points: float, step: int) -> int:
    """One that is easy to remember, and not much above these points."""
    power = 10 ** math.floor(math.log10(max(points, 1)))
    return max(max(n * power for n in (1, 2, 5) if n * power <= max(1.2 * points, 1)), step)


class _Draft:
    def __init__(self, rules: Rules, judge: Judge, sheet: Sheet, top: int) -> None:
        self._judge, self.sheet = judge, sheet
        self._step, self._turn = turn_graph(rules).bank_step, solve_turn(rules).expected
        self._highest, self._target = top * turn_graph(rules).step, house_of(rules, 2).points
        self._gap_step = _round_number(min(self._turn, self._target / 8), self._step)
        judge.weigh(sheet, -math.inf)

    def value(self, number: _Number) -> int:
        return int(getattr(self.sheet, number.field)[number.place])

    def _with(self, number: _Number, value: int) -> Sheet:
        sheet = Sheet(*(each.copy() for each in self.sheet))
        getattr(sheet, number.field)[number.place] = value
        return sheet

    def offer(self, number: _Number, value: int, least_gain: float = _LEAST_GAIN) -> bool:
        """Take this value if it gains enough."""
        sheet = self._with(number, value)
        if taken := self._judge.weigh(sheet, least_gain) > least_gain:
            self.sheet = sheet
        return taken

    def loss(self, number: _Number, value: int) -> float:
        return -self._judge.weigh(self._with(number, value), math.inf)

    def tune(self, number: _Number, start: int | None = None, lowest: int | None = None) -> None:
        """Try it nearer and nearer, down and up, going on while that gains."""
        step, value = self._step, self.value(number)
        lowest, value = step if lowest is None else lowest, value if start is None else start
        if value >= self._highest:
            tries = (int(n * self._turn / step + 1) * step for n in (6, 3, 1.5, 0.7))
            value = min((n for n in tries if self.offer(number, n)), default=value)

        def takes(number: _Number, change: int) -> bool:
            nonlocal value
            moved = value + change * step
            if taken := lowest <= moved < self._highest and self.offer(number, moved):
                value = moved
            return taken

        if value < self._highest:
            climb(takes, [number], max(int(max(abs(value), self._turn / 2) / 3 / step), 1))
        if lowest > 0 and 2 * self._turn < value < NEVER:
            self.offer(number, NEVER, -_WORTH_PRINTING / 4)

    def tune_keeps(self) -> None:
        dice, rich = len(self.sheet.leads), _Number("keeps", RICH)
        self.tune(rich)
        self.offer(rich, NEVER, -_WORTH_PRINTING)
        for left in (0, 1, 2):
            self.offer(_Number("keeps", FEW_LEFT), left, _WORTH_PRINTING)
        for rolled in (NEVER, dice, dice - 1, dice - 2):
            self.offer(_Number("keeps", MANY_ROLLED), rolled, _WORTH_PRINTING)

    def gaps(self) -> range:
        widest = min(int(_WIDEST_GAP * self._turn), self._target - 1)
        return range(self._gap_step, widest + 1, self._gap_step)

    def open_line(self, line: int) -> None:
        if gaps := self.gaps():
            usual = min(_FIRST_GAPS[line] * self._turn, self._target / 4)
            gap = min(gaps, key=lambda n: abs(n - usual))
            self.offer(_Number("gaps", line), gap, -math.inf)
            if line == NEAR:
                self.offer(_Number("limits", NEAR_LEAD), gap, -math.inf)

    def tune_line(self, line: int, presses: bool, may_add: bool) -> None:
        gap, shift = _Number("gaps", line), _Number("press_shifts", line)
        if self.value(gap) == AS_USUAL:
            return
        for dice in reversed(range(len(self.sheet.leads))):
            number = _Number("bank", (line, dice))
            if self.value(number) != AS_USUAL:
                self.tune(number)
            elif may_add:
                self.tune(number, int(self.sheet.bank[USUAL, dice]))
        if presses and (may_add or self.value(shift)):
            self.tune(shift, lowest=-self._highest)
        if line != UNPRESSED:
            self._nudge(gap)
        if line == NEAR:
            self._nudge(_Number("limits", NEAR_LEAD))

    def _nudge(self, gap: _Number) -> None:
        """A gap that went far at once would leave behind the thresholds that suit it."""
        for move in (-self._gap_step, self._gap_step):
            for _ in range(_GAP_MOVES):
                points = self.value(gap) + move
                if points not in self.gaps() or not self.offer(gap, points):
                    break

    def shorten_line(self, line: int) -> None:
        """Leave out what gains next to nothing, and the whole line if that is all of it."""
        changes = [_Number("bank", (line, int(n))) for n in _changed_dice(self.sheet, line)]
        changes.sort(key=lambda number: self.loss(number, AS_USUAL))
        for place, number in enumerate(changes):
            too_many = len(changes) - place > _MOST_CHANGES
            self.offer(number, AS_USUAL, -math.inf if too_many else -_WORTH_PRINTING)
        self.offer(_Number("press_shifts", line), 0, -_WORTH_PRINTING)
        if not len(_changed_dice(self.sheet, line)) and not self.sheet.press_shifts[line]:
            self.offer(_Number("gaps", line), AS_USUAL, -math.inf)

    def drop_spare_lines(self) -> None:
        gaps = [_Number("gaps", line) for line in _FIRST_GAPS if self.sheet.gaps[line] != AS_USUAL]
        for gap in sorted(gaps, key=lambda gap: -self.loss(gap, AS_USUAL))[_MOST_LINES:]:
            self.offer(gap, AS_USUAL, -math.inf)


def _changed_dice(sheet: Sheet, line: int) -> Ints:
    return np.flatnonzero(sheet.bank[line] != AS_USUAL)


def _table_numbers(rules: Rules) -> Iterator[_Number]:
    yield from (_Number("bank", (USUAL, dice)) for dice in reversed(range(rules.dice)))
    yield from (_Number("press", n) for n in range(len(turn_graph(rules).edges.offer_phases)))


def fit_sheet(rules: Rules, players: int, sheet: Sheet, count: int, fits_table: bool) -> Sheet:
    """Climbs from this plain sheet, judged on about so many positions."""
    graph, house = turn_graph(rules), house_of(rules, players)
    top = int(top_from(graph.period, graph.levels(graph.gate) + reach(rules, _CUT_OFF)))
    judge = _new_judge(rules, players, sheet, count, top)
    presses, chased = bool(len(graph.edges.offer_phases)), house.last_turns and not house.exact
    if chased:
        sheet = sheet._replace(leads=np.full(rules.dice, graph.bank_step))
    draft = _Draft(rules, judge, sheet, top)
    applies = {NEAR: not house.rounds, UNPRESSED: presses and not house.press_unopened}
    for line in _FIRST_GAPS:
        if applies.get(line, True):
            draft.open_line(line)
    with progress("Choosing the card's numbers", _ROUNDS) as advance:
        for rounds_left in reversed(range(_ROUNDS)):
            draft.tune_keeps()
            for number in _table_numbers(rules) if fits_table else ():
                draft.tune(number)
            for dice in reversed(range(rules.dice if chased else 0)):
                draft.tune(_Number("leads", dice))
            if presses and house.last_turns:
                for points in draft.gaps()[:4]:
                    draft.offer(_Number("limits", FRESH_BELOW), points, _WORTH_PRINTING / 4)
            for line in _FIRST_GAPS:
                draft.tune_line(line, presses, may_add=rounds_left > 0)
                if rounds_left < 2:
                    draft.shorten_line(line)
            if rounds_left == 1:
                draft.drop_spare_lines()
            advance(1)
    return draft.sheet
