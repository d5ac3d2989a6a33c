"""What the game kernels work on: the rules as numbers, and a record for each game under way.

Scores are in points. A turn total is a level: a number of the score table's steps.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.farkle.model.scoring import ScoreTable, score_table
from simfarkle.farkle.rules import Rules, has_streak_penalty
from simfarkle.farkle.turn.points import choices, least_bank, reach

MAX_PLAYERS = limits.DICE_PLAYERS
NEVER = 2**62

Games = NDArray[np.void]
Game = Any
"""One record of `GAME`."""

# What follows a keep. STOP is hot dice that end the turn on a total that may not be banked.
UNKNOWN, ROLL, BANK, STOP, FARKLE = range(5)
# A player's stage. Only under `opening_counts="roll"` is one ever QUALIFIED.
OPENED, UNOPENED, QUALIFIED = range(3)
# A game's status.
OVER, PLAYING, ASKING = range(3)
# The questions that a policy answers.
KEEP_WHAT, BANK_NOW, PRESS_IT = range(3)

COLUMNS = 8
"""The width of a table by dice left. The two spare columns are for these:"""
NO_KEEP, UNKNOWN_KEEP = 6, 7

GAME = np.dtype(
    [
        # For a turn of look-ups alone.
        ("turn_stream", np.uint64),
        ("keep_page", np.uint32),
        ("bank_page", np.uint32),
        ("limit", np.uint32),  # a roll that could reach this level needs the full rules
        # How the turn stands, or how the last one ended.
        ("level", np.uint32),
        ("left", np.uint8),
        ("action", np.uint8),
        ("stage", np.uint8),
        ("resumes", np.bool_),  # the turn begins from these, not afresh
        # The game.
        ("mover", np.uint8),
        ("unopened", np.uint8),  # a bit for each seat whose score is not above zero
        ("last_turns", np.uint8),  # still to be played; 0 before the final round
        ("status", np.uint8),
        ("stream", np.uint64),
        ("turns", np.uint32),  # completed so far
        ("offer_level", np.uint32),
        ("offer_dice", np.uint8),  # 0 unless the last turn left something to press
        ("policies", np.uint16, MAX_PLAYERS),
        ("scores", np.int32, MAX_PLAYERS),
        ("streaks", np.uint8, MAX_PLAYERS),
        # What the game waits to be told.
        ("question", np.uint8),
        ("question_stage", np.uint8),
        ("question_column", np.uint16),
        ("question_level", np.uint32),
        ("place", np.int64),  # where its result goes
    ],
    align=True,
)

_FEWEST_ROUNDS, _MOST_ROUNDS, _ROUNDS_TO_SPARE = 1000, 1_000_000, 40


F = TypeVar("F", bound=Callable[..., Any])


def part(function: F) -> F:
    """As `core.jit.inline`, but compiled with no entry from Python and once for all constant
    arguments. With tuples as large as the game kernels', that saves most of the compiling."""
    return cast(F, register_jitable(error_model="numpy", forceinline=True, _nrt=False)(function))


def pass_over_lanes(function: F) -> F:
    """As `part`, but left a function of its own, so that its loop has the registers to itself."""
    return cast(F, register_jitable(error_model="numpy", _nrt=False)(function))


class House(NamedTuple):
    players: int
    step: int
    target: int
    final_round: bool
    opening: int
    opens_by_roll: bool
    least_bank: Ints
    """By stage."""
    hot_dice_from: int
    hot_dice_forced: bool
    most_pressed: int
    """The most dice that may be pressed; 0 with no press."""
    streak: int
    penalty: int
    floor: int
    most_turns: int
    classes: int
    roll_class: Ints
    keep_count: Ints
    most_gain: Ints
    keeps: Ints
    """At `answer × classes + class`: the keep's `gain × COLUMNS + dice left`. An answer is the
    keep's place plus one; 0 is no answer, which will do where there is no choice."""
    forced: Ints
    """`[stage, level × COLUMNS + dice left]`: the only legal action, or UNKNOWN."""


def mean_first_roll(rules: Rules) -> float:
    """The mean points of the best keep from six dice: the scale of these rules."""
    table = score_table(rules)
    six = table.class_dice == 6
    return table.step * float(table.class_chance[six] @ most_gains(table)[six])


def most_rounds(rules: Rules) -> int:
    """Turns each, after which a game counts as unfinished: far more than sane play needs."""
    rounds = int(_ROUNDS_TO_SPARE * rules.target / mean_first_roll(rules))
    return min(max(rounds, _FEWEST_ROUNDS), _MOST_ROUNDS)


def most_gains(table: ScoreTable) -> Ints:
    return np.array([keeps[0].points // table.step if keeps else 0 for keeps in table.keeps])


def house_of(rules: Rules, players: int, levels: int) -> House:
    reach(rules)  # refuses rules under which a turn need never end
    table = score_table(rules)
    least = [least_bank(rules, stage != UNOPENED) for stage in range(3)]
    forced = np.zeros((3, levels, COLUMNS), np.uint8)
    for stage in range(3):
        may_bank, may_roll = choices(rules, levels, least[stage])
        forced[stage, :, :6] = np.where(may_roll, ROLL * ~may_bank, np.where(may_bank, BANK, STOP))
    forced[:, :, NO_KEEP] = FARKLE

    counts = np.diff(table.keep_start)
    keeps = np.zeros((len(counts), counts.max() + 1), np.uint32)
    places = np.arange(len(table.keep_class)) - table.keep_start[table.keep_class]
    keeps[table.keep_class, places + 1] = table.keep_gain * COLUMNS + table.keep_left
    keeps[:, 0] = np.where(counts == 1, keeps[:, 1], UNKNOWN_KEEP)
    keeps[counts == 0, 0] = NO_KEEP
    return House(
        players=players,
        step=table.step,
        target=rules.target,
        final_round=rules.final_round,
        opening=rules.opening,
        opens_by_roll=least[UNOPENED] is None,
        least_bank=np.array([NEVER if points is None else points for points in least], np.int64),
        hot_dice_from=NEVER if rules.hot_dice == "off" else rules.hot_dice_from,
        hot_dice_forced=rules.hot_dice == "forced",
        most_pressed=(6 if rules.press_hot_dice else 5) if rules.press else 0,
        streak=rules.farkle_streak if has_streak_penalty(rules) else 0,
        penalty=NEVER if rules.streak_penalty == "all" else rules.streak_penalty,
        floor=0 if rules.streak_penalty == "all" else rules.score_floor,
        most_turns=players * most_rounds(rules),
        classes=len(counts),
        roll_class=table.roll_class,
        keep_count=counts.astype(np.int64),
        most_gain=most_gains(table).astype(np.int64),
        keeps=keeps.T.flatten(),
        forced=forced.reshape(3, -1),
    )


def new_games(lineups: Ints | Sequence[Sequence[int]]) -> Games:
    """A game yet to start for each row of policy numbers, which are in the order of the seats."""
    count, players = np.shape(lineups)
    games = np.zeros(count, GAME)
    games["policies"][:, :players] = lineups
    games["unopened"] = (1 << players) - 1
    return games


def games_from(rules: Rules, count: int, scores: Sequence[int], farkles: Sequence[int]) -> Games:
    """Copies of a game in which seat 0 is to move, and policy 0 has every seat."""
    games = new_games(np.zeros((count, len(scores)), int))
    games["scores"][:, : len(scores)] = scores
    games["streaks"][:, : len(scores)] = farkles
    games["unopened"] = sum(1 << seat for seat, score in enumerate(scores) if score <= 0)
    # The first in turn order to have reached the target is the one who began the final round.
    games["last_turns"] = next((n for n, score in enumerate(scores) if score >= rules.target), 0)
    return games
