"""One player alone: for the fewest turns to the target, or under `rounds` for the highest total.

    turns(score)        = 1 + the least mean of turns(the score after this turn)
    total(score, left)  = the highest mean of total(the score after this turn, left - 1)

The first is iterated, from the highest scores down, since a farkle leads back to where it was.
Turns are solved for values from 0 up, with 1 for a win, so both figures are put on such a scale.
"""

from collections.abc import Callable

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.progress import progress
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.model.graph import BANK, FARKLE, NEVER, STOP, top_from
from simfarkle.farkle.model.state import Mover, States, end_turn, new_states
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.rounds.layers import score_caps
from simfarkle.farkle.value.two.values import solved_table
from simfarkle.farkle.value.value_function import TerminalValues, ValueFunction, check_games_end

_SCALE = 2.0**14
"""The turns, or the mean turns' points, that make a value of 1."""
_CUT_OFF, _TOLERANCE = 1e-12, 1e-10
_BLOCK = 256
_MOST_CELLS, _MOST_PASSES = 5 * 10**7, 5000


class Alone(ValueFunction):
    def __init__(self, rules: Rules, score: int = 0) -> None:
        """It serves from this `score`, in units, however high a penalty makes that matter."""
        if rules.rounds:  # with nobody to beat, a throw that would win counts for its points
            rules = Rules._load_stored(rules, {"instant_win": ()})
        super().__init__(rules, 1)
        house, self._horizon = self.house, reach(rules, _CUT_OFF)
        self._mean_turn = max(solve_turn(rules).expected, house.unit)
        self._highest = house.target - 1
        if house.rounds:
            usual = self._horizon * house.step + int(house.rounds * self._mean_turn / house.unit)
            highest = usual * (score // usual + 2) if house.penalty == NEVER else NEVER
            self._highest = int(score_caps(house, np.array(house.rounds), highest))
        self._shape = house.rounds + 1, self._highest - house.floor + 1, max(house.streak, 1)
        self._table = solved_table("farkle-alone", rules, self._solve, highest=self._highest)[
            "values"
        ]

    def figure(self, value: float, state: States) -> float:
        """What a value of this turn stands for: the turns to play, or the points to come."""
        if not self.house.rounds:
            return 1 + (1 - value) * _SCALE
        return float((value - self._banked(state.scores[0, 0])) * _SCALE * self._mean_turn)

    def _banked(self, scores: Ints | int) -> Floats:
        return np.asarray(
            (scores - self.house.floor + 1) * self.house.unit / self._mean_turn / _SCALE
        )

    def tops(self, states: States, horizon: int, reached: Ints | int = 0) -> Ints:
        if not self.house.rounds:
            return super().tops(states, horizon, reached)
        least = np.maximum(reached + 0 * states.place, self.graph.levels(self.graph.gate))
        return np.asarray(top_from(self.graph.period, least + horizon))

    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        terminal = self._blank(states, tops)
        levels = np.arange(terminal.bank.shape[1])
        terminal.bank[:] = self._after(states, BANK, levels)[..., None]
        terminal.scoreless[:] = np.hstack([self._after(states, how, 0) for how in (FARKLE, STOP)])
        return terminal

    def _after(self, states: States, ending: int, levels: Ints | int) -> Floats:
        """`[game, level]`. The table holds a fresh turn's value, less that of any points banked."""
        house, left = self.house, states.last_turns[:, None]
        mover = Mover(states.scores, states.streaks, 0, left, True, 0)
        after = end_turn(house, mover, ending, levels)
        scores = np.minimum(after.score, self._highest) - house.floor
        later = self._table[after.last_turns, scores, after.streak]
        if house.rounds:
            return np.asarray(later + self._banked(after.score))
        return np.where(after.over, 1.0, later - 1 / _SCALE)

    def wins(self, state: States, own: float | None = None) -> list[float]:
        """The one player's value."""
        turn = self.turn(state)
        return [float(turn.roll[0, turn.graph.edges.unopened])]

    def _solve(self) -> Arrays:
        check_games_end(self.rules)
        house, (_, scores, streaks) = self.house, self._shape
        if scores * streaks * self._horizon * max(house.rounds / 10, 1) > _MOST_CELLS:
            raise SimfarkleError(
                f"These rules are too large to solve for one player: {scores:,} scores, in steps "
                f"of {house.unit:,}. Use a shorter game, or rounder scores."
            )
        self._table = np.full(self._shape, 0.0 if house.rounds else 1.0)
        numbers = np.arange(scores * streaks)[::-1]
        blocks = np.split(numbers, range(_BLOCK, len(numbers), _BLOCK))
        with progress("Solving for one player", max(house.rounds, 1) * len(blocks)) as advance:
            for left in range(1, house.rounds + 1) if house.rounds else [0]:
                for block in blocks:
                    self._settle(left, block)
                    advance(1)
        if not house.rounds:
            self._until_settled(lambda: max(self._settle(0, block) for block in blocks))
        return {"values": self._table}

    def _settle(self, left: int, block: Ints) -> float:
        """Solve these turns until they hold. Returns by how many turns they first changed."""
        first = self._improve(left, block)
        if not left and first > _TOLERANCE:
            self._until_settled(lambda: self._improve(left, block))
        return first

    def _until_settled(self, improve: Callable[[], float]) -> None:
        for _ in range(_MOST_PASSES):
            if improve() <= _TOLERANCE:
                return
        raise SimfarkleError(
            "Under these rules one player would take hundreds of turns. "
            "Lower opening, min_bank, streak_penalty or the target."
        )

    def _improve(self, left: int, block: Ints) -> float:
        from simfarkle.farkle.value.planning import fresh_values

        scores, streaks = np.divmod(block[:, None], self._shape[2])
        states = new_states(self.house, len(block))
        states = states._replace(scores=scores + self.house.floor, streaks=streaks)
        states.last_turns[:] = left
        values = fresh_values(self, states, self.tops(states, self._horizon))
        values -= self._banked(states.scores[:, 0]) if left else 0
        table = self._table[left].reshape(-1)
        change, table[block] = np.abs(values - table[block]).max(), values
        return float(change * _SCALE)
