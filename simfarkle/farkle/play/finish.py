"""How built-in policies play at the finish, whatever their tables say.

They take an outright win or land on an exact target, and on a last turn they roll until they are
strictly ahead. `needed` is from `needed_to_finish`.
"""

from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import House
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, Edges, may_bank

NO_WIN = -1


@part
def winning_keep(house: House, edges: Edges, needed: int, level: int, rolled: int) -> int:
    """The place of the first keep that can be banked to finish."""
    for keep in range(edges.keep_start[rolled], edges.keep_start[rolled + 1]):
        after = level + edges.keep_gain[keep]
        if after * house.step < needed:
            break  # the rest score less
        if (
            after == needed
            if house.exact
            else may_bank(edges.phases[edges.keep_phase[keep]], after)
        ):
            return int(keep - edges.keep_start[rolled])
    return NO_WIN


@part
def finishing_action(house: House, needed: int, level: int, last_turns: int, behind: int) -> int:
    """Where there is a choice; `FREE` before the finish. `behind` is before this turn."""
    if last_turns:
        return BANK if level * house.step > behind else ROLL
    return BANK if level * house.step >= needed else FREE
