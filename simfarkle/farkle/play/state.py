"""What the game kernels work on: the compiled rules, and a record for each game under way."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.farkle.model.game import House, house_of, is_opened, last_turns_at
from simfarkle.farkle.model.graph import FARKLE, NEVER, NO_OFFER, Edges, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.scenes import Scenes
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.play.table_graph import table_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.sampling import NO_ALIASES, alias_table, dice_of

MAX_PLAYERS = limits.DICE_PLAYERS

Games = NDArray[np.void]
Game = Any
"""One record of `GAME`."""

OVER, PLAYING, ASKING, PLANNING = range(4)

GAME = np.dtype(
    [
        # For a turn of look-ups alone.
        ("turn_stream", np.uint64),
        ("keep_page", np.uint32),
        ("bank_page", np.uint32),
        ("limit", np.uint32),  # a roll that could reach this level needs the full rules
        # How the turn stands, or how the last one ended.
        ("level", np.uint32),
        ("column", np.uint16),
        ("stage", np.uint8),
        ("action", np.uint8),
        ("resumes", np.bool_),  # the turn begins from these, not afresh
        # The game.
        ("mover", np.uint8),
        ("unopened", np.uint8),  # a bit for each seat
        ("order", np.uint8),  # the mover's place in the round
        ("stream", np.uint64),
        ("turns", np.uint32),  # completed so far
        ("offer_level", np.uint32),  # 0 unless the last turn left something to press
        ("offer_column", np.uint16),
        ("last_turns", np.uint8),
        ("status", np.uint8),
        ("policies", np.uint16, MAX_PLAYERS),
        ("scores", np.int32, MAX_PLAYERS),  # in the house's units
        ("streaks", np.uint8, MAX_PLAYERS),
        # What the game waits to be told.
        ("question", np.uint8),
        ("question_stage", np.uint8),
        ("question_column", np.uint32),
        ("question_level", np.uint32),
        ("place", np.int64),  # where its result goes
    ],
    align=True,
)

_FEWEST_ROUNDS, _MOST_ROUNDS, _ROUNDS_TO_SPARE = 1000, 1_000_000, 40


class Track(NamedTuple):
    """The rules, with the graph laid out again for turns of look-ups alone.

    Those stay within a stage, so they go by the opened one's classes. A *column* is one of its
    phases, or else one of the last two, which stand for a farkle and for a keep yet to be chosen.
    A *cell* is `level << column_bits | column`.
    """

    house: House
    edges: Edges
    most_turns: int
    column_bits: int
    unopened_stays: bool
    """Whether no keep takes an unopened player to another stage."""
    dice: NDArray[np.void]
    aliases: NDArray[np.void]
    """Empty unless some dice are weighted."""
    most_gain: Ints
    """By class. It is `NEVER` for a roll that wins at once, which so goes to the full rules."""
    keeps: Ints
    """At `answer × classes + class`: the cell that the keep leads to from level 0. An answer is the
    keep's place plus one; 0 is no answer, which will do where there is no choice."""
    forced: Ints
    """`[stage, cell]`: the only legal action."""
    pressed_in: Ints
    """By column: the one in which a bank there is pressed, or `NO_OFFER`."""


def mean_first_roll(rules: Rules) -> float:
    """The mean points of the best keep from all the dice: the scale of these rules."""
    graph = turn_graph(rules, opened=True)
    first = graph.classes(0)
    return graph.step * float(graph.edges.class_chance[first] @ graph.most_gain[first])


def most_rounds(rules: Rules) -> int:
    """Turns each, after which a game counts as unfinished: far more than sane play needs."""
    rounds = int(_ROUNDS_TO_SPARE * house_of(rules, 2).points / mean_first_roll(rules))
    return min(max(rounds, _FEWEST_ROUNDS), _MOST_ROUNDS)


def by_stage(graph: TurnGraph, table: Ints) -> Ints:
    """From `[level, phase or class]` to `[stage, level, column]`."""
    stages = len(graph.phases) // graph.edges.stage_phases
    return table.reshape(len(table), stages, -1).swapaxes(0, 1)


def make_track(graph: TurnGraph, pools: Sequence[Pool], players: int, levels: int) -> Track:
    """From the `table_graph` of these dice."""
    rules, edges, opened = graph.rules, graph.edges, table_graph(graph.rules, pools, True)[0]
    counts, phases, keep_class = opened.keep_counts, opened.phases, opened.keep_class
    bits = (edges.stage_phases + 1).bit_length()
    no_keep, unknown_keep = 2**bits - 2, 2**bits - 1
    spare = (0, 0), (0, 0), (0, 2**bits - len(phases))
    forced = np.ascontiguousarray(np.pad(by_stage(graph, graph.forced(levels)), spare))
    forced[..., no_keep] = FARKLE

    keeps = np.zeros((counts.max() + 1, len(counts)), np.uint32)
    answers = 1 + np.arange(len(keep_class)) - edges.keep_start[keep_class]
    keeps[answers, keep_class] = opened.edges.keep_gain << bits | opened.edges.keep_phase
    keeps[0] = np.where(counts == 1, keeps[1], np.where(counts, unknown_keep, no_keep))
    pressed_in = np.full(2**bits, NO_OFFER)
    pressed_in[: len(phases)] = np.append(edges.offer_phases, NO_OFFER)[phases["offer"]]
    return Track(
        house=house_of(rules, players),
        edges=edges,
        most_turns=players * most_rounds(rules),
        column_bits=bits,
        unopened_stays=len(graph.phases) <= 2 * len(phases),
        dice=dice_of(phases),
        aliases=alias_table(opened) if pools else NO_ALIASES,
        most_gain=np.where(opened.edges.class_wins, NEVER, opened.most_gain),
        keeps=keeps.reshape(-1),
        forced=forced.reshape(len(forced), -1),
        pressed_in=pressed_in,
    )


def new_games(lineups: Ints | Sequence[Sequence[int]]) -> Games:
    """A game yet to start for each row of policy numbers, which are in the order of the seats."""
    count, players = np.shape(lineups)
    games = np.zeros(count, GAME)
    games["policies"][:, :players] = lineups
    games["unopened"] = (1 << players) - 1
    return games


def games_from(rules: Rules, count: int, standing: Standing) -> Games:
    """Copies of a game in which seat 0 is to move, and policy 0 has every seat."""
    house = house_of(rules, len(standing.scores))
    scores = [points // house.unit for points in standing.scores]
    games = new_games(np.zeros((count, house.players), int))
    games["scores"][:, : house.players] = scores
    games["streaks"][:, : house.players] = standing.farkles
    games["unopened"] = sum(1 << seat for seat, score in enumerate(scores) if not is_opened(score))
    games["last_turns"], games["order"] = (
        last_turns_at(house, scores, standing.place),
        standing.place,
    )
    return games


def scenes_of(house: House, games: Games) -> Scenes:
    seats = (games["mover"][:, None] + np.arange(house.players)) % house.players
    around = (np.take_along_axis(games[field], seats, 1) for field in ("scores", "streaks"))
    place = games["order"] * house.equal_turns
    fields = (
        *around,
        place,
        *(games[name] for name in ("last_turns", "offer_level", "offer_column")),
    )
    return Scenes(*(field.astype(np.int64) for field in fields))
