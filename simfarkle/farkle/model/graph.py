"""The rules of a turn, compiled. Solvers and simulators read these arrays, and no rule key.

A turn is at a *level*, its total in steps, and in a *phase*: all else that its future depends on.
A phase's rolls fall into *classes* that offer the same keeps; a farkle is a class with none. Each
keep gains some levels and leads to a phase, which says at what levels one may bank and may roll.

Every *stage* of opening has the same phases and classes, in the same order. Its first phase holds
all the dice: there a turn starts, and there hot dice lead.
"""

import functools
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.parts import part
from simfarkle.core.inputs.dice import distinct_rolls
from simfarkle.farkle.keys import DICE, Faces
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, keeps_of

OPENED, UNOPENED, QUALIFIED = range(3)
"""The stages. A player has qualified once a keep has reached an opening that counts by the roll."""
FREE, ROLL, BANK, STOP, FARKLE = range(5)
"""What follows a roll. To stop is to end a turn that may neither bank nor roll: it is no farkle."""
NEVER = 1 << 40
NO_OFFER = -1

PHASE = np.dtype(
    [
        ("first_roll", np.uint32),  # the class of roll r is `sampler[first_roll + r]`
        ("rolls", np.uint32),
        ("dice", np.int64),
        ("stage", np.int64),
        ("twin", np.int64),  # the opened phase that is like it
        ("twin_from", np.int64),  # the level from which the two have the same future
        ("first_class", np.int64),
        ("stop_class", np.int64),
        ("farkle", np.float64),  # its chance
        ("bank_from", np.int64),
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
    return (level >= phase["bank_from"]) & (level < phase["bank_below"])


@part
def may_roll(phase: Phase, level: Any) -> Any:
    return level >= phase["roll_from"]


@part
def forced_action(phase: Phase, level: Any) -> Any:
    """What must follow a keep: `FREE` if the player chooses, else `ROLL`, `BANK` or `STOP`."""
    return ROLL * (1 - may_bank(phase, level)) + BANK * (1 - may_roll(phase, level))


class Edges(NamedTuple):
    """The graph as kernels take it."""

    phases: NDArray[np.void]
    sampler: Ints
    class_chance: Floats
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


@dataclass(frozen=True, eq=False)
class TurnGraph:
    rules: Rules
    step: int
    """The points in a level."""
    gate: int
    """The points from which every total is treated alike."""
    keeps: tuple[tuple[Keep, ...], ...]
    """By class, in the order of their edges."""
    edges: Edges

    @property
    def phases(self) -> NDArray[np.void]:
        return self.edges.phases

    @property
    def dice(self) -> int:
        """With how many a turn starts."""
        return int(self.phases["dice"][0])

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
        return np.array([keeps[0].points // self.step if keeps else 0 for keeps in self.keeps])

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
        return np.repeat(np.arange(len(self.keeps)), self.keep_counts)

    @functools.cached_property
    def lands(self) -> Ints:
        """By keep: where it leads from level 0, in a flattened `[level, phase]`."""
        return self.edges.keep_gain * len(self.phases) + self.edges.keep_phase

    @functools.cached_property
    def class_by_keeps(self) -> dict[tuple[Keep, ...], int]:
        return {keeps: number for number, keeps in enumerate(self.keeps)}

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
        """In which so many dice are to be rolled."""
        return stage * self.edges.stage_phases + dice % self.dice

    def by_dice(self, stage: int = OPENED) -> list[int]:
        """The phases for one die upwards, as tables for people list them."""
        return [self.phase(dice, stage) for dice in range(1, self.dice + 1)]

    def classes(self, phase: int) -> range:
        return range(self.phases["first_class"][phase], self.phases["stop_class"][phase])

    def phase_after(self, stage: int, keep: Keep) -> int:
        return self.phase(keep.dice_left, _stage_after(self.rules, stage, keep))


def _opens_by_roll(rules: Rules) -> bool:
    return rules.opening > 0 and rules.opening_counts == "roll"


def _stage_after(rules: Rules, stage: int, keep: Keep) -> int:
    opens = stage == UNOPENED and _opens_by_roll(rules) and keep.points >= rules.opening
    return QUALIFIED if opens else stage


def _limit_phases(rules: Rules, step: int, phases: NDArray[np.void]) -> int:
    """Say where each may bank, may roll and may be pressed. Returns the gate."""
    least, opening = max(rules.min_bank, 1), 0 if _opens_by_roll(rules) else rules.opening
    unopened, hot = phases["stage"] == UNOPENED, phases["dice"] == DICE
    phases["bank_from"], phases["bank_below"] = -(-least // step), NEVER
    first_bank = NEVER if _opens_by_roll(rules) else -(-max(least, opening) // step)
    phases["bank_from"][unopened] = phases["twin_from"][unopened] = first_bank
    phases["roll_from"][hot] = NEVER if rules.hot_dice == "off" else -(-rules.hot_dice_from // step)
    if rules.hot_dice == "forced":
        phases["bank_below"][hot] = phases["roll_from"][hot]
    pressable = rules.press & (~hot | rules.press_hot_dice)
    phases["offer"] = np.where(pressable, phases["dice"] - 1, NO_OFFER)
    return max(rules.min_bank, rules.hot_dice_from, opening if unopened.any() else 0)


@functools.lru_cache(maxsize=512)
def _roll_classes(rules: Rules, dice: int) -> tuple[list[tuple[Keep, ...]], Ints]:
    """The distinct offers of so many dice, and which of them each of the 6ⁿ rolls makes."""
    rolls, which = distinct_rolls(dice)
    classes: dict[tuple[Keep, ...], int] = {}
    numbers = [classes.setdefault(keeps_of(rules, roll), len(classes)) for roll in rolls]
    return list(classes), np.array(numbers, np.uint16)[which]


def turn_graph(rules: Rules, opened: bool = False) -> TurnGraph:
    """With `opened`, the first stage alone: all that an opened player meets, numbered alike."""
    return _compile(rules, 1 if opened or not rules.opening else 2 + _opens_by_roll(rules))


@functools.lru_cache(maxsize=64)
def _compile(rules: Rules, stages: int) -> TurnGraph:
    hands = [DICE, *range(1, DICE)]  # by the dice left
    phases = np.zeros(stages * len(hands), PHASE)
    keeps: list[tuple[Keep, ...]] = []
    samplers: list[Ints] = []
    chances, keep_phase = [], []
    for number, phase in enumerate(phases):
        stage, twin = divmod(number, len(hands))
        offers, sampler = _roll_classes(rules, hands[twin])
        chances.append(np.bincount(sampler) / len(sampler))
        phase["first_roll"], phase["rolls"] = sum(map(len, samplers)), len(sampler)
        phase["dice"], phase["stage"], phase["twin"] = hands[twin], stage, twin
        phase["first_class"], phase["stop_class"] = len(keeps), len(keeps) + len(offers)
        phase["farkle"] = chances[-1][offers.index(())] if () in offers else 0
        samplers.append(sampler + np.uint16(len(keeps)))
        keeps += offers
        for keep in (keep for offer in offers for keep in offer):
            keep_phase.append(_stage_after(rules, stage, keep) * len(hands) + keep.dice_left)

    points = np.array([keep.points for offer in keeps for keep in offer])
    step = math.gcd(*points.tolist())
    gate = _limit_phases(rules, step, phases)
    edges = Edges(
        phases=phases,
        sampler=np.concatenate(samplers),
        class_chance=np.concatenate(chances),
        keep_start=np.cumsum([0, *map(len, keeps)]),
        keep_gain=points // step,
        keep_phase=np.array(keep_phase),
        offer_phases=np.arange(1, phases["offer"].max() + 2) % len(hands),
        stage_phases=len(hands),
        stage_classes=len(keeps) // stages,
        unopened=len(hands) * (stages > 1),
    )
    return TurnGraph(rules, step, gate, tuple(keeps), edges)


def roll_faces(phase: Phase, number: int) -> Faces:
    """The dice, in order, of a phase's roll with this number."""
    return tuple(int(digit) + 1 for digit in np.unravel_index(number, (6,) * phase["dice"]))
