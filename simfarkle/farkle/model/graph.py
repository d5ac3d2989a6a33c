"""The rules of a turn, compiled. Solvers and simulators read these arrays, and no rule key.

A turn is at a *level*, its total in steps, and in a *phase*: all else that its future depends on.
A phase's rolls fall into *classes* that offer the same keeps; a farkle is a class with none. Each
keep gains some levels and leads to a phase, which says at what levels one may bank and may roll.

Every *stage* of opening has the same phases and classes, in the same order: one phase for each
*hand* of dice that can be left, which for fair dice is their number. The first holds all the dice:
there a turn starts, and there hot dice lead. Where a keep can bar a bank, a second phase for each
hand follows the first ones.

A player's *room* is the level that lands on an exact target, or `NEVER`. No keep may pass it.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.parts import part, pick
from simfarkle.farkle.model.pools import (
    FAIR,
    Hand,
    Pool,
    RollClasses,
    counts_of,
    hands_of,
    pool_classes,
    spelled_out,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, KeepOfKinds, hand_left, holds_single

OPENED, UNOPENED, QUALIFIED = range(3)
"""The stages. A player has qualified once a keep has reached an opening that counts by the roll."""
FREE, ROLL, BANK, STOP, FARKLE, WIN = range(6)
"""What follows a roll. To stop is to end a turn that may neither bank nor roll: it is no farkle."""
NEVER = 1 << 40
NO_OFFER = -1

PHASE = np.dtype(
    [
        ("dice", np.int64),
        ("stage", np.int64),
        ("twin", np.int64),  # the opened phase that is like it
        ("twin_from", np.int64),  # the level from which the two have the same future
        ("first_class", np.int64),
        ("stop_class", np.int64),
        ("farkle", np.float64),  # its chance
        ("instant", np.float64),  # that of winning at once; for points, such rolls count as usual
        ("game_farkle", np.float64),  # that of a farkle that does not win at once
        ("bank_from", np.int64),
        ("bank_every", np.int64),
        ("bank_below", np.int64),
        ("roll_from", np.int64),  # after a keep; a turn's first roll is always made
        ("offer", np.int64),  # what a bank here leaves to press, as a place in `offer_phases`
    ],
    align=True,
)
Phase = Any
"""One record of `PHASE`, or an array of them."""


@part
def may_bank(phase: Phase, level: Any) -> Any:
    within = (level >= phase["bank_from"]) & (level < phase["bank_below"])
    return within & (level % phase["bank_every"] == 0)


@part
def may_roll(phase: Phase, level: Any) -> Any:
    return level >= phase["roll_from"]


@part
def forced_action(phase: Phase, level: Any) -> Any:
    """What must follow a keep: `FREE` if the player chooses, else `ROLL`, `BANK` or `STOP`."""
    return ROLL * (1 - may_bank(phase, level)) + BANK * (1 - may_roll(phase, level))


@part
def action_within(phase: Phase, level: Any, room: Any) -> Any:
    """As `forced_action`. A total that lands is banked, since no further keep could be legal."""
    return pick(level == room, BANK, forced_action(phase, level))


class Edges(NamedTuple):
    """The graph as kernels take it."""

    phases: NDArray[np.void]
    class_chance: Floats
    class_wins: Bools
    """Whether its rolls win at once."""
    keep_start: Ints
    """The keeps of class c run from `keep_start[c]` up to `keep_start[c + 1]`."""
    keep_gain: Ints
    keep_phase: Ints
    offer_phases: Ints
    """By offer: the opened phase from which whoever presses it rolls."""
    stage_phases: int
    stage_classes: int
    unopened: int
    """The phase in which a turn starts for a player whose score is not above zero."""


@part
def standing_in(period: int, level: int, top: int) -> int:
    """The level, up to a turn's top, that has the same values and choices as this one."""
    return level if level <= top else top - (top - level) % period


@part
def top_from(period: int, level: Any) -> Any:
    """The least top for a turn in which more points no longer matter from this level on."""
    return (level + 2 * period - 2) // period * period


@part
def too_large(edges: Edges, rolled: int, spare: int) -> int:
    """How many of a class's keeps gain more than so many levels. They are its first."""
    keep = first = edges.keep_start[rolled]
    while keep < edges.keep_start[rolled + 1] and edges.keep_gain[keep] > spare:
        keep += 1
    return int(keep - first)


class NoScoreError(SimfarkleError):
    pass


class _KeepsByClass(Sequence[tuple[Keep, ...]]):
    """Weighted dice have too many to make before they are asked for."""

    def __init__(self, rolled: RollClasses, copies: int, of_kinds: bool) -> None:
        self._rolled = rolled
        self._of_kinds = of_kinds
        self._length = copies * len(rolled.chance)
        self._stops = np.cumsum(rolled.keep_counts)
        self._made: dict[int, tuple[Keep, ...]] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: Any) -> Any:
        number = range(self._length)[place] % len(self._stops)
        if number not in self._made:
            stop = self._stops[number]
            keeps = range(stop - self._rolled.keep_counts[number], stop)
            self._made[number] = tuple(map(self._keep, keeps))
        return self._made[number]

    def _keep(self, number: int) -> Keep:
        keep = self._rolled.scored[int(self._rolled.keep_scored[number])]
        if not self._of_kinds:
            return keep
        hand = int(self._rolled.keep_hand[number])
        return KeepOfKinds(keep.dice, keep.points, keep.dice_left, hand)


@dataclass(frozen=True, eq=False)
class TurnGraph:
    rules: Rules
    step: int
    """The points in a level."""
    gate: int
    """The points from which every total is treated alike."""
    keeps: Sequence[tuple[Keep, ...]]
    """By class, in the order of their edges."""
    edges: Edges
    pool: Pool = FAIR

    @functools.cached_property
    def hands(self) -> tuple[Hand, ...]:
        """In the order of their phases."""
        return hands_of(counts_of(self.pool, self.dice))

    @property
    def more_is_better(self) -> bool:
        """Whether, within a turn, extra points never bar a bank or make it go on."""
        return self.period == 1 and bool(np.isin(self.phases["roll_from"], (0, NEVER)).all())

    @functools.cached_property
    def banks_freely(self) -> bool:
        """Whether, from the gate on, any keep may be banked."""
        phases = self.phases
        limited = (phases["bank_from"] == NEVER) | (phases["bank_below"] < NEVER)
        return self.period == 1 and not limited.any()

    @property
    def phases(self) -> NDArray[np.void]:
        return self.edges.phases

    @property
    def dice(self) -> int:
        """With how many a turn starts."""
        return int(self.phases["dice"][0])

    @property
    def period(self) -> int:
        """The levels from one that may be banked to the next."""
        return int(self.phases["bank_every"][0])

    @property
    def bank_step(self) -> int:
        """The same in points."""
        return self.period * self.step

    @functools.cached_property
    def longest(self) -> int:
        """The most levels that a keep gains."""
        return int(self.edges.keep_gain.max())

    @functools.cached_property
    def keep_counts(self) -> Ints:
        return np.diff(self.edges.keep_start)

    @functools.cached_property
    def most_gain(self) -> Ints:
        """By class."""
        firsts = self.edges.keep_gain.take(self.edges.keep_start[:-1], mode="clip")
        return np.asarray(firsts * (self.keep_counts > 0))

    @functools.cached_property
    def scoring(self) -> Ints:
        """The classes that are no farkle."""
        return np.flatnonzero(self.keep_counts)

    @functools.cached_property
    def class_phase(self) -> Ints:
        sizes = self.phases["stop_class"] - self.phases["first_class"]
        return np.repeat(np.arange(len(sizes)), sizes)

    @functools.cached_property
    def keep_class(self) -> Ints:
        return np.repeat(np.arange(len(self.keep_counts)), self.keep_counts)

    @functools.cached_property
    def lands(self) -> Ints:
        """By keep: where it leads from level 0, in a flattened `[level, phase]`."""
        return self.edges.keep_gain * len(self.phases) + self.edges.keep_phase

    @functools.cached_property
    def class_by_keeps(self) -> dict[tuple[Keep, ...], int]:
        """Of two with the same keeps, the one that does not win at once."""
        order = np.argsort(~self.edges.class_wins, kind="stable").tolist()
        return {self.keeps[number]: number for number in order}

    def levels(self, points: int) -> int:
        """The fewest steps that reach these points."""
        return -(-points // self.step)

    def forced(self, levels: int, first: int = 0) -> Ints:
        """`[level - first, phase]`: the forced action."""
        return np.asarray(forced_action(self.phases, first + np.arange(levels)[:, None]), np.uint8)

    def stage(self, opened: bool, qualified: bool = False) -> int:
        if opened or not self.edges.unopened:
            return OPENED
        return QUALIFIED if qualified and _opens_by_roll(self.rules) else UNOPENED

    def phase(self, dice: int, stage: int = OPENED) -> int:
        """In which so many fair dice are to be rolled."""
        return stage * self.edges.stage_phases + dice % self.dice

    def by_dice(self, stage: int = OPENED) -> list[int]:
        """The hands' phases from one die upwards, as tables for people list them."""
        first = stage * self.edges.stage_phases
        return [*range(first + 1, first + len(self.hands)), first]

    def hand(self, phase: int) -> Hand:
        return self.hands[phase % len(self.hands)]

    def classes(self, phase: int) -> range:
        return range(self.phases["first_class"][phase], self.phases["stop_class"][phase])

    def phase_after(self, stage: int, keep: Keep) -> int:
        twin = hand_left(keep) + len(self.hands) * _bars_a_bank(self.rules, keep)
        return _stage_after(self.rules, stage, keep) * self.edges.stage_phases + twin


def _opens_by_roll(rules: Rules) -> bool:
    return rules.opening > 0 and rules.opening_counts == "roll"


def _stage_after(rules: Rules, stage: int, keep: Keep) -> int:
    opens = stage == UNOPENED and _opens_by_roll(rules) and keep.points >= rules.opening
    return QUALIFIED if opens else stage


def _bars_a_bank(rules: Rules, keep: Keep) -> bool:
    return rules.bank_needs_single and not holds_single(rules, keep)


def _limit_phases(rules: Rules, step: int, hands: int, phases: NDArray[np.void]) -> int:
    """Say where each may bank, may roll and may be pressed. Returns the gate."""
    least, opening = max(rules.min_bank, 1), 0 if _opens_by_roll(rules) else rules.opening
    unopened, hot = phases["stage"] == UNOPENED, phases["dice"] == rules.dice
    barred = phases["twin"] >= hands
    phases["bank_from"], phases["bank_below"] = -(-least // step), NEVER
    phases["bank_every"] = math.lcm(step, rules.bank_step or step) // step
    first_bank = NEVER if _opens_by_roll(rules) else -(-max(least, opening) // step)
    phases["bank_from"][unopened] = phases["twin_from"][unopened] = first_bank
    phases["bank_from"][barred] = NEVER
    phases["roll_from"][hot] = NEVER if rules.hot_dice == "off" else -(-rules.hot_dice_from // step)
    if rules.hot_dice == "forced":
        phases["bank_below"][hot] = phases["roll_from"][hot]
    pressable = rules.press & (~hot | rules.press_hot_dice)
    phases["offer"] = np.where(pressable, (phases["twin"] - 1) % hands, NO_OFFER)
    return max(rules.min_bank, rules.hot_dice_from, opening if unopened.any() else 0)


def turn_graph(rules: Rules, opened: bool = False, pool: Pool = FAIR) -> TurnGraph:
    """With `opened`, the first stage alone: all that an opened player meets, numbered alike."""
    stages = 1 if opened or not rules.opening else 2 + _opens_by_roll(rules)
    return _graph(rules, stages, pool)


@functools.lru_cache(maxsize=32)
def _graph(rules: Rules, stages: int, pool: Pool) -> TurnGraph:
    fair = pool_classes(rules, spelled_out(FAIR, rules.dice))
    step = math.gcd(*(keep.points for keep in fair.scored))
    rolled = pool_classes(rules, spelled_out(pool, rules.dice))
    if not rolled.keep_counts[: rolled.hand_start[1]].any():
        raise NoScoreError("No first roll of these dice can score. Give them other weights.")
    if any(keep.points % step for keep in rolled.scored):
        raise SimfarkleError(
            f"With jokers these rules score off their steps of {step:,}. Set nothing to a multiple."
        )
    return compile_graph(rules, stages, pool, rolled, step)


def compile_graph(
    rules: Rules, stages: int, pool: Pool, rolled: RollClasses, step: int
) -> TurnGraph:
    hands, twins = hands_of(counts_of(pool, rules.dice)), 1 + rules.bank_needs_single
    copies, classes = stages * twins, len(rolled.chance)
    phases: NDArray[np.void] = np.zeros((copies, len(hands)), PHASE)
    starts = np.arange(copies)[:, None] * classes + rolled.hand_start
    phases["dice"], phases["first_class"] = [*map(sum, hands)], starts[:, :-1]
    phases["stop_class"] = starts[:, 1:]
    for phase, first, stop in zip(phases.T, starts[0], starts[0, 1:], strict=False):
        chances, wins = rolled.chance[first:stop], rolled.wins[first:stop]
        empty = rolled.keep_counts[first:stop] == 0
        phase["farkle"], phase["instant"] = chances[empty].sum(), chances[wins].sum()
        phase["game_farkle"] = chances[empty & ~wins].sum()
    phases, width = phases.reshape(-1), twins * len(hands)
    phases["stage"], phases["twin"] = np.divmod(np.arange(len(phases)), width)
    gate = _limit_phases(rules, step, len(hands), phases)

    def by_keep(values: list[int]) -> Ints:
        return np.array(values)[rolled.keep_scored]

    barred = [len(hands) * _bars_a_bank(rules, keep) for keep in rolled.scored]
    twin_after, keep_phase = rolled.keep_hand + by_keep(barred), []
    for stage in range(stages):
        stage_after = by_keep([_stage_after(rules, stage, keep) for keep in rolled.scored])
        keep_phase += [stage_after * width + twin_after] * twins
    edges = Edges(
        phases=phases,
        class_chance=np.tile(rolled.chance, copies),
        class_wins=np.tile(rolled.wins, copies),
        keep_start=np.append(0, np.cumsum(np.tile(rolled.keep_counts, copies))),
        keep_gain=np.tile(by_keep([keep.points // step for keep in rolled.scored]), copies),
        keep_phase=np.concatenate(keep_phase),
        offer_phases=np.arange(1, phases["offer"].max() + 2) % len(hands),
        stage_phases=width,
        stage_classes=twins * classes,
        unopened=width * (stages > 1),
    )
    keeps = _KeepsByClass(rolled, copies, of_kinds=bool(pool))
    return TurnGraph(rules, step, gate, keeps, edges, pool)
