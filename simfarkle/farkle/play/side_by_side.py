"""Many games at once, each in a lane, a turn at a time.

Most turns need nothing but look-ups. Those are played side by side, every lane's first roll and
then the second of those still going, which leaves no branch to mispredict and lets cache misses
overlap. Any other turn, or one that meets a missing answer or the finish, goes to `play_turn`.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.lanes import prefetch
from simfarkle.core.compiled.parts import part, separate_part
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import draw, trial_stream
from simfarkle.farkle.model.game import House
from simfarkle.farkle.model.graph import FREE, ROLL
from simfarkle.farkle.model.scenes import Scenes
from simfarkle.farkle.play.answer_pages import Pages, expect_lookup, hashed_page
from simfarkle.farkle.play.one_turn import (
    YES,
    Solved,
    needed_now,
    play_turn,
    starting_phase,
)
from simfarkle.farkle.play.passing import pass_the_dice
from simfarkle.farkle.play.state import ASKING, OVER, PLANNING, PLAYING, Game, Games, Track
from simfarkle.farkle.policies.tabulation import BANK_NOW, KEEP_WHAT, PRESS_IT
from simfarkle.farkle.turn.sampling import roll_class, weighted_class
from simfarkle.farkle.wins.horizon import Laid
from simfarkle.farkle.wins.planning import LANE, solve_group

_USUAL_GAIN = 4  # levels from a turn's first keep


class Batch(NamedTuple):
    """Games `first` onwards from each of the `starts`, with the lanes that play them."""

    key: Bits
    first: int
    rotates: bool
    """Whether seat `game % players` starts, rather than seat 0."""
    starts: Games
    """If `paired` is false, each game has one of its own."""
    paired: bool
    winners: Ints
    """`[start, game]`, flattened, as is `turns`: a bit for each seat that won or tied."""
    turns: Ints
    scores: Ints
    """`[seat, game]`, in points; no rows unless they are wanted."""
    dealt: Ints
    """Its one item counts the games begun."""
    lanes: Games
    going: Ints
    rolled: Ints
    log: Ints
    under_way: Games
    """If there are any, the lanes play these on, and no others."""


@part
def deal(house: House, batch: Batch, place: int, games: Games, into: int) -> None:
    start, offset = divmod(place, len(batch.winners) // len(batch.starts))
    games[into] = batch.starts[start]
    game, number = games[into], batch.first + (offset if batch.paired else place)
    game.stream = draw(trial_stream(batch.key, number), 0)
    game.place, game.status = place, PLAYING
    game.mover = number % house.players if batch.rotates else 0


@part
def _take_next(track: Track, batch: Batch, lane: int) -> None:
    place = batch.dealt[0]
    if place < len(batch.under_way):
        batch.lanes[lane] = batch.under_way[place]
    elif place < len(batch.winners) and not len(batch.under_way):
        deal(track.house, batch, place, batch.lanes, lane)
    else:
        return
    batch.dealt[0] += 1


@part
def _first_page(pages: Pages, game: Game, question: int, stage: int) -> tuple[int, int]:
    """Where the mover's answers for the lowest levels are, and how many levels those are."""
    policy = pages.policies[game.policies[game.mover]]
    if policy.reads[question]:
        return hashed_page(pages, game, question, stage, 0), pages.page_levels
    return policy.home[question, stage], pages.home_levels


@part
def begin_quickly(track: Track, pages: Pages, game: Game) -> bool:
    """Set the turn up, and decide on the press, if look-ups alone may be able to play it."""
    policy, start = pages.policies[game.policies[game.mover]], starting_phase(track, game)
    if (not policy.paged) | (policy.reads[KEEP_WHAT] != 0) | game.resumes | (game.last_turns > 0):
        return False
    stage, level, column = as_int(start > 0), 0, as_int(policy.first_column)
    if stage and not track.unopened_stays:
        return False
    if len(track.edges.offer_phases):
        page, levels = _first_page(pages, game, PRESS_IT, stage)
        if game.offer_level >= levels:
            return False
        cell = as_int(game.offer_level) << track.column_bits | game.offer_column
        answer = pages.heap[np.uint64(page + cell)]
        if (answer == 0) & (game.offer_level > 0):
            return False
        presses = (answer == YES) & (game.offer_level > 0)
        level, column = game.offer_level * presses, game.offer_column * presses
    game.level, game.column = level, column
    game.bank_page, limit = _first_page(pages, game, BANK_NOW, stage)
    needed, step = needed_now(track, game), track.house.step
    if needed < limit * step:
        limit = (needed + step - 1) // step
    game.turn_stream, game.limit = trial_stream(game.stream, as_int(game.turns)), limit
    if policy.reads[BANK_NOW]:
        prefetch(pages.heap, game.bank_page + (level + _USUAL_GAIN << track.column_bits))
    game.keep_page = policy.home[KEEP_WHAT, stage]
    return True


@part
def _roll_quickly(track: Track, game: Game, depth: int) -> int:
    return roll_class(track.dice[game.column], track.edges.sampler, draw(game.turn_stream, depth))


@part
def _roll_weighted(track: Track, game: Game, depth: int) -> int:
    return weighted_class(track.dice[game.column], track.aliases, draw(game.turn_stream, depth))


@part
def keep_quickly(track: Track, heap: Ints, game: Game, rolled: int) -> None:
    """The keep, and what follows it."""
    at = np.uint64  # unsigned indices spare Numba's test for negative ones
    level, bits, classes = at(game.level), at(track.column_bits), len(track.most_gain)
    if game.level + track.most_gain[rolled] >= game.limit:
        game.action = FREE
        return
    answer = heap[at(game.keep_page + game.level * classes + rolled)]
    cell = (level << bits) + track.keeps[at(answer * classes + rolled)]
    game.action = heap[game.bank_page + cell]
    game.level, game.column = cell >> bits, cell & (at(1) << bits) - at(1)


@separate_part
def _expect_lookups(track: Track, pages: Pages, lanes: Games) -> None:
    """A policy that reads the scores misses the cache on every turn; here the misses overlap."""
    for lane in range(len(lanes)):
        game = lanes[lane]
        reads = pages.policies[game.policies[game.mover]].reads
        for question in (BANK_NOW, PRESS_IT):
            if reads[question]:
                expect_lookup(pages, game, question, as_int(starting_phase(track, game) > 0))


@separate_part
def _begin_turns(track: Track, pages: Pages, batch: Batch) -> tuple[int, int, int]:
    """Returns how many lanes are playing, asking, and listed in `going` for a quick turn."""
    playing = asking = going = 0
    for lane in range(len(batch.lanes)):
        game = batch.lanes[lane]
        if game.status == OVER:
            _take_next(track, batch, lane)
        if game.status == PLAYING:
            playing += 1
            if not len(batch.log) and begin_quickly(track, pages, game):
                batch.going[np.uint64(going)] = lane
                going += 1
            elif pages.policies[game.policies[game.mover]].plans:
                game.status, playing, asking = PLANNING, playing - 1, asking + 1
            elif not game.resumes:
                game.action = FREE
        else:
            asking += game.status >= ASKING
    return playing, asking, going


@separate_part
def _play_quick_turns(track: Track, heap: Ints, batch: Batch, count: int) -> None:
    lanes, going, rolled, depth = batch.lanes, batch.going, batch.rolled, 0
    while count:
        # Three short loops, since the processor overlaps more lanes in those than in a long one.
        if len(track.aliases):
            for place in range(count):
                rolled[place] = _roll_weighted(track, lanes[going[place]], depth)
        else:
            for place in range(count):
                rolled[place] = _roll_quickly(track, lanes[going[place]], depth)
        for place in range(count):
            keep_quickly(track, heap, lanes[going[place]], rolled[place])
        still = np.uint64(0)
        for place in range(count):
            lane = going[still] = going[place]
            still += np.uint64(lanes[lane].action == ROLL)
        count, depth = as_int(still), depth + 1


@part
def _end_and_record(track: Track, batch: Batch, game: Game) -> None:
    winners = pass_the_dice(track, game)
    if game.status == OVER:
        batch.winners[game.place], batch.turns[game.place] = winners, game.turns
        for seat in range(len(batch.scores)):
            batch.scores[seat, game.place] = game.scores[seat] * track.house.unit


@separate_part
def _end_quick_turns(track: Track, batch: Batch) -> int:
    """Returns how many lanes are listed in `going` because they need the full rules."""
    others = 0
    for lane in range(len(batch.lanes)):
        game = batch.lanes[lane]
        if game.status == PLAYING and game.action > ROLL:
            _end_and_record(track, batch, game)
        elif game.status == PLAYING:
            batch.going[others] = lane
            others += 1
    return others


@kernel(_nrt=False)
def _play_full_turns(track: Track, pages: Pages, moves: Solved, batch: Batch, count: int) -> None:
    for place in range(count):
        game = batch.lanes[batch.going[place]]
        play_turn(track, pages, moves, game, batch.log)
        if game.status == PLAYING:
            _end_and_record(track, batch, game)


@kernel(_nrt=False)
def play_games(track: Track, pages: Pages, moves: Solved, batch: Batch, sweeps: int) -> bool:
    """Play up to `sweeps` turns in each lane, or until most lanes wait for answers.

    Returns whether every game of the batch is over.
    """
    for _ in range(sweeps):
        if pages.used[1]:
            _expect_lookups(track, pages, batch.lanes)
        playing, asking, going = _begin_turns(track, pages, batch)
        if playing <= asking // 4:
            return not asking
        _play_quick_turns(track, pages.heap, batch, going)
        _play_full_turns(track, pages, moves, batch, _end_quick_turns(track, batch))
    return False


@kernel(_nrt=False)
def play_planned(
    track: Track, pages: Pages, moves: Solved, batch: Batch, lanes: Ints, scenes: Scenes, laid: Laid
) -> None:
    """Solve and play the turn that waits in each of these lanes."""
    first = 0
    while first < len(lanes):
        count = solve_group(track.edges, moves.plan, scenes, laid, first)
        for place in range(count):
            moves.plan.at[LANE], batch.going[0] = place, lanes[first + place]
            batch.lanes[batch.going[0]].status = PLAYING
            _play_full_turns(track, pages, moves, batch, as_int(1))
        first += count
