"""How built-in policies play at the finish, whatever their tables say.

They take an outright win, and on a last turn they roll until they are strictly ahead.
"""

from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import House, needed_to_win
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, Edges, may_bank

NO_WIN = -1


@part
def winning_keep(house: House, edges: Edges, score: int, level: int, rolled: int) -> int:
    """The place of the first keep that can be banked for an outright win."""
    for keep in range(edges.keep_start[rolled], edges.keep_start[rolled + 1]):
        after = level + edges.keep_gain[keep]
        if after * house.step < needed_to_win(house, score):
            break  # the rest score less
        if may_bank(edges.phases[edges.keep_phase[keep]], after):
            return int(keep - edges.keep_start[rolled])
    return NO_WIN


@part
def finishing_action(house: House, score: int, level: int, last_turns: int, leader: int) -> int:
    """Where there is a choice; `FREE` before the finish. `leader` is the best of the others."""
    if last_turns:
        return BANK if score + level * house.step > leader else ROLL
    return BANK if level * house.step >= needed_to_win(house, score) else FREE
