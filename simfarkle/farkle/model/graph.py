"""The rules of a turn, compiled. Solvers and simulators read these arrays, and no rule key.

A turn is at a *level*, its total in steps, and in a *phase*: all else that its future depends on.
A phase's rolls fall into *classes* that offer the same keeps; a farkle is a class with none. Each
keep gains some levels and leads to a phase, which says at what levels one may bank and may roll.

Every *stage* of opening has the same phases and classes, in the same order. Its first phase holds
all the dice: there a turn starts, and there hot dice lead. Where a keep can bar a bank, a second
phase for each number of dice follows the first ones.

A player's *room* is the level that lands on an exact target, or `NEVER`. No keep may pass it.
"""

import functools
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.compiled.parts import part, pick
from simfarkle.core.inputs.dice import distinct_rolls, every_roll
from simfarkle.farkle.keys import Faces
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, holds_single, keeps_of, wins_at_once

OPENED, UNOPENED, QUALIFIED = range(3)
"""The stages. A player has qualified once a keep has reached an opening that counts by the roll."""
FREE, ROLL, BANK, STOP, FARKLE, WIN = range(6)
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
    sampler: Ints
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
        """In which so many dice are to be rolled."""
        return stage * self.edges.stage_phases + dice % self.dice

    def by_dice(self, stage: int = OPENED) -> list[int]:
        """The phases for one die upwards, as tables for people list them."""
        return [self.phase(dice, stage) for dice in range(1, self.dice + 1)]

    def classes(self, phase: int) -> range:
        return range(self.phases["first_class"][phase], self.phases["stop_class"][phase])

    def phase_after(self, stage: int, keep: Keep) -> int:
        stage = _stage_after(self.rules, stage, keep)
        return stage * self.edges.stage_phases + _twin_after(self.rules, keep)


def _opens_by_roll(rules: Rules) -> bool:
    return rules.opening > 0 and rules.opening_counts == "roll"


def _stage_after(rules: Rules, stage: int, keep: Keep) -> int:
    opens = stage == UNOPENED and _opens_by_roll(rules) and keep.points >= rules.opening
    return QUALIFIED if opens else stage


def _twin_after(rules: Rules, keep: Keep) -> int:
    barred = rules.bank_needs_single and not holds_single(rules, keep)
    return keep.dice_left + rules.dice * barred


def _limit_phases(rules: Rules, step: int, phases: NDArray[np.void]) -> int:
    """Say where each may bank, may roll and may be pressed. Returns the gate."""
    least, opening = max(rules.min_bank, 1), 0 if _opens_by_roll(rules) else rules.opening
    unopened, hot = phases["stage"] == UNOPENED, phases["dice"] == rules.dice
    barred = phases["twin"] >= rules.dice
    phases["bank_from"], phases["bank_below"] = -(-least // step), NEVER
    phases["bank_every"] = math.lcm(step, rules.bank_step or step) // step
    first_bank = NEVER if _opens_by_roll(rules) else -(-max(least, opening) // step)
    phases["bank_from"][unopened] = phases["twin_from"][unopened] = first_bank
    phases["bank_from"][barred] = NEVER
    phases["roll_from"][hot] = NEVER if rules.hot_dice == "off" else -(-rules.hot_dice_from // step)
    if rules.hot_dice == "forced":
        phases["bank_below"][hot] = phases["roll_from"][hot]
    pressable = rules.press & (~hot | rules.press_hot_dice)
    phases["offer"] = np.where(pressable, phases["dice"] - 1, NO_OFFER)
    return max(rules.min_bank, rules.hot_dice_from, opening if unopened.any() else 0)


class _Classes(NamedTuple):
    keeps: list[tuple[Keep, ...]]
    wins: Bools
    sampler: Ints
    """The class of each equally likely throw."""
    chances: Floats


@functools.lru_cache(maxsize=128)
def _roll_classes(rules: Rules, dice: int) -> _Classes:
    rolls, which = distinct_rolls(dice)
    classes: dict[tuple[tuple[Keep, ...], bool], int] = {}
    offers = [(keeps_of(rules, roll), wins_at_once(rules, roll)) for roll in rolls]
    numbers = np.array([classes.setdefault(offer, len(classes)) for offer in offers], np.uint16)
    if dice == 1:  # of its tries, the first that scores counts
        tries = every_roll(rules.last_die_tries) - 1
        scores = np.array([bool(keeps) for keeps, _ in offers])
        which = tries[np.arange(len(tries)), scores[tries].argmax(axis=1)]
    keeps, wins = zip(*classes, strict=True)
    sampler = numbers[which]
    return _Classes(list(keeps), np.array(wins), sampler, np.bincount(sampler) / len(sampler))


def turn_graph(rules: Rules, opened: bool = False) -> TurnGraph:
    """With `opened`, the first stage alone: all that an opened player meets, numbered alike."""
    return _compile(rules, 1 if opened or not rules.opening else 2 + _opens_by_roll(rules))


@functools.lru_cache(maxsize=32)
def _compile(rules: Rules, stages: int) -> TurnGraph:
    hands = [rules.dice, *range(1, rules.dice)] * (1 + rules.bank_needs_single)  # by the dice left
    phases = np.zeros(stages * len(hands), PHASE)
    rolled = [_roll_classes(rules, dice) for dice in hands] * stages
    keeps: list[tuple[Keep, ...]] = []
    samplers: list[Ints] = []
    keep_phase, twin_after = [], functools.cache(functools.partial(_twin_after, rules))
    for number, (offers, wins, sampler, chances) in enumerate(rolled):
        phase, (stage, twin) = phases[number], divmod(number, len(hands))
        phase["first_roll"], phase["rolls"] = sum(map(len, samplers)), len(sampler)
        phase["dice"], phase["stage"], phase["twin"] = hands[twin], stage, twin
        phase["first_class"], phase["stop_class"] = len(keeps), len(keeps) + len(offers)
        empty = np.array([not offer for offer in offers])
        phase["farkle"], phase["instant"] = chances[empty].sum(), chances[wins].sum()
        phase["game_farkle"] = chances[empty & ~wins].sum()
        samplers.append(sampler + np.uint16(len(keeps)))
        keeps += offers
        for keep in (keep for offer in offers for keep in offer):
            keep_phase.append(_stage_after(rules, stage, keep) * len(hands) + twin_after(keep))

    points = np.array([keep.points for offer in keeps for keep in offer])
    step = math.gcd(*points.tolist())
    gate = _limit_phases(rules, step, phases)
    edges = Edges(
        phases=phases,
        sampler=np.concatenate(samplers),
        class_chance=np.concatenate([classes.chances for classes in rolled]),
        class_wins=np.concatenate([classes.wins for classes in rolled]),
        keep_start=np.cumsum([0, *map(len, keeps)]),
        keep_gain=points // step,
        keep_phase=np.array(keep_phase),
        offer_phases=np.arange(1, phases["offer"].max() + 2) % rules.dice,
        stage_phases=len(hands),
        stage_classes=len(keeps) // stages,
        unopened=len(hands) * (stages > 1),
    )
    return TurnGraph(rules, step, gate, tuple(keeps), edges)


def throws(rules: Rules, phase: Phase, number: int) -> list[Faces]:
    """The dice, in order, of a phase's roll with this number. A lone die may be thrown again."""
    lone = phase["dice"] == 1
    count = rules.last_die_tries if lone else phase["dice"]
    faces = tuple(int(digit) + 1 for digit in np.unravel_index(number, (6,) * count))
    if not lone:
        return [faces]
    last = next((n for n, face in enumerate(faces) if keeps_of(rules, (face,))), count)
    return [(face,) for face in faces[: last + 1]]
