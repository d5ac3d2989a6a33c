"""The solved three-player game: its tables, and any turn's endings read from them."""

from dataclasses import dataclass

from simfarkle.core.arrays import Floats
from simfarkle.core.compiled.parts import part
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays, Slot, is_cached
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.model.graph import BANK, FARKLE, STOP, Edges, turn_graph
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.horizon import FARKLED, STOPPED, Laid
from simfarkle.farkle.wins.sizes import check_games_end
from simfarkle.farkle.wins.three.numbering import (
    Chances,
    Cube,
    Trio,
    make_cube,
    room_of,
    top_level,
    turn_number,
    value_ending,
    work,
)
from simfarkle.farkle.wins.values import solved_table, table_key

_KIND = "farkle-three"
_NOTICEABLE = 1e-6
QUICK_WORK = 2e8
"""About twenty seconds on one core."""


@dataclass(frozen=True, eq=False)
class Solution:
    cube: Cube
    edges: Edges
    chances: Chances
    unsettled: float
    """The most by which a best response still differs from the table, where they circle."""

    def wins(self, state: States) -> list[float]:
        """Everybody's chance before a fresh turn, short of a final round."""
        own, previous = self.chances.wins[turn_number(self.cube, trio_of(state, 0))].tolist()
        return [own, max(1 - own - previous, 0.0), previous]


@part
def trio_of(states: States, game: int) -> Trio:
    scores, streaks = states.scores[game], states.streaks[game]
    place, last_turns = states.place[game], states.last_turns[game]
    return Trio(
        scores[0], scores[1], scores[2], streaks[0], streaks[1], streaks[2], place, last_turns
    )


@part
def lay_turn(
    cube: Cube, edges: Edges, chances: Chances, trio: Trio, laid: Laid, game: int, spare: Floats
) -> None:
    """Short of a final round. `spare` has room for a value for each phase."""
    highest = min(top_level(cube, trio), room_of(cube, trio))
    for level in range(laid.tops[game] + 1):
        banked = min(max(level, 1), highest)
        value_ending(cube, edges, chances, trio, BANK, banked, laid.bank[game, level], spare)
    for place, ending in ((FARKLED, FARKLE), (STOPPED, STOP)):
        value_ending(
            cube, edges, chances, trio, ending, 0, laid.scoreless[game, place : place + 1], spare
        )


def is_quick(rules: Rules) -> bool:
    try:
        return work(rules, make_cube(rules)) <= QUICK_WORK
    except SimfarkleError:
        return False


def is_solved(rules: Rules) -> bool:
    return is_cached(_KIND, table_key(rules))


def three_players(rules: Rules, workers: Count | None = None) -> Solution:
    cube, draft = make_cube(rules), Slot(f"{_KIND}-draft", table_key(rules), rules.name)

    def build() -> Arrays:
        from simfarkle.farkle.wins.three.solver import solve_chances

        check_games_end(rules)
        arrays = solve_chances(rules, cube, resolve_workers(workers), draft)
        draft.discard()
        return arrays

    arrays = solved_table(_KIND, rules, build)
    (unsettled,) = arrays["unsettled"].tolist()
    chances, edges = Chances(arrays["wins"], arrays["gains"]), turn_graph(rules).edges
    return Solution(cube, edges, chances, unsettled * (unsettled >= _NOTICEABLE))
