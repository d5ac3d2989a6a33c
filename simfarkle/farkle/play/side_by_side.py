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
from simfarkle.core.run.streams import Bits, below, draw, trial_stream
from simfarkle.farkle.play.answer_pages import TABULATED, Pages, expect_lookup, hashed_page
from simfarkle.farkle.play.one_turn import OUTCOMES, YES, end_turn, play_turn, starting_stage
from simfarkle.farkle.play.state import (
    ASKING,
    BANK_NOW,
    COLUMNS,
    KEEP_WHAT,
    OPENED,
    OVER,
    PLAYING,
    PRESS_IT,
    ROLL,
    UNKNOWN,
    Game,
    Games,
    House,
    part,
    pass_over_lanes,
)
from simfarkle.farkle.wins.moves import Moves

_USUAL_GAIN = 4  # levels from a turn's first keep
_OUTCOMES_BY_LEFT = OUTCOMES[[6, 1, 2, 3, 4, 5, 6]].astype(np.uint64)


class Batch(NamedTuple):
    """Games `first` onwards from each of the `starts`, with the lanes that play them."""

    key: Bits
    first: int
    rotates: bool
    """Whether seat `game % players` starts, rather than seat 0."""
    starts: Games
    winners: Ints
    """`[start, game]`, flattened, as is `turns`: a bit for each seat that won or tied."""
    turns: Ints
    dealt: Ints
    """Its one item counts the games begun."""
    lanes: Games
    going: Ints
    rolled: Ints
    log: Ints


@part
def _deal(house: House, batch: Batch, lane: int) -> None:
    place = batch.dealt[0]
    start, offset = divmod(place, len(batch.winners) // len(batch.starts))
    batch.dealt[0] += 1
    batch.lanes[lane] = batch.starts[start]
    game, number = batch.lanes[lane], batch.first + offset
    game.stream = draw(trial_stream(batch.key, number), 0)
    game.place, game.status = place, PLAYING
    game.mover = number % house.players if batch.rotates else 0


@part
def _first_page(pages: Pages, game: Game, question: int, stage: int) -> tuple[int, int]:
    """Where the mover's answers for the lowest levels are, and how many levels those are."""
    policy = pages.policies[game.policies[game.mover]]
    if policy.reads[question]:
        return hashed_page(pages, game, question, stage, 0), pages.page_levels
    return policy.home[question, stage], pages.home_levels


@part
def _begin_quickly(house: House, pages: Pages, game: Game) -> bool:
    """Set the turn up, and decide on the press, if look-ups alone may be able to play it."""
    policy, stage = pages.policies[game.policies[game.mover]], starting_stage(house, game)
    unusual = (policy.kind != TABULATED) | (policy.reads[KEEP_WHAT] != 0) | game.resumes
    if unusual | (game.last_turns > 0) | (house.opens_by_roll & (stage != OPENED)):
        return False
    level = left = 0
    if house.most_pressed:
        page, levels = _first_page(pages, game, PRESS_IT, OPENED)
        if game.offer_level >= levels:
            return False
        answer = pages.heap[np.uint64(page + game.offer_level * COLUMNS + game.offer_dice)]
        if (answer == UNKNOWN) & (game.offer_dice > 0):
            return False
        level, left = game.offer_level * (answer == YES), game.offer_dice * (answer == YES)
    game.level, game.left = level, left
    game.bank_page, limit = _first_page(pages, game, BANK_NOW, stage)
    needed = house.target - game.scores[game.mover]
    if not house.final_round and needed < limit * house.step:
        limit = (needed + house.step - 1) // house.step
    game.turn_stream, game.limit = trial_stream(game.stream, as_int(game.turns)), limit
    if policy.reads[BANK_NOW]:
        prefetch(pages.heap, game.bank_page + (level + _USUAL_GAIN) * COLUMNS)
    game.keep_page = policy.home[KEEP_WHAT, stage]
    return True


@part
def _roll_quickly(house: House, game: Game, depth: int) -> int:
    outcomes = _OUTCOMES_BY_LEFT[game.left]
    number = np.uint64(below(draw(game.turn_stream, depth), outcomes))
    return house.roll_class[outcomes + number]  # type: ignore[no-any-return]


@part
def _keep_quickly(house: House, heap: Ints, game: Game, rolled: int) -> None:
    """The keep, and what follows it."""
    at = np.uint64  # unsigned indices spare Numba's test for negative ones
    level = game.level
    if level + house.most_gain[rolled] >= game.limit:
        game.action = UNKNOWN
        return
    answer = heap[at(game.keep_page + level * house.classes + rolled)]
    cell = at(level * COLUMNS + house.keeps[at(answer * house.classes + rolled)])
    game.action = heap[game.bank_page + cell]
    game.level, game.left = cell // at(COLUMNS), cell % at(COLUMNS)


@pass_over_lanes
def _expect_lookups(house: House, pages: Pages, lanes: Games) -> None:
    """A policy that reads the scores misses the cache on every turn; here the misses overlap."""
    for lane in range(len(lanes)):
        game = lanes[lane]
        reads = pages.policies[game.policies[game.mover]].reads
        if reads[BANK_NOW]:
            expect_lookup(pages, game, BANK_NOW, starting_stage(house, game))
        if reads[PRESS_IT]:
            expect_lookup(pages, game, PRESS_IT, OPENED)


@pass_over_lanes
def _begin_turns(house: House, pages: Pages, batch: Batch) -> tuple[int, int, int]:
    """Returns how many lanes are playing, asking, and listed in `going` for a quick turn."""
    playing = asking = going = 0
    for lane in range(len(batch.lanes)):
        game = batch.lanes[lane]
        if game.status == OVER and batch.dealt[0] < len(batch.winners):
            _deal(house, batch, lane)
        if game.status == PLAYING:
            playing += 1
            if not len(batch.log) and _begin_quickly(house, pages, game):
                batch.going[np.uint64(going)] = lane
                going += 1
            elif not game.resumes:
                game.action = UNKNOWN
        else:
            asking += game.status == ASKING
    return playing, asking, going


@pass_over_lanes
def _play_quick_turns(house: House, heap: Ints, batch: Batch, count: int) -> None:
    lanes, going, rolled, depth = batch.lanes, batch.going, batch.rolled, 0
    while count:
        # Three short loops, since the processor overlaps more lanes in those than in a long one.
        for place in range(count):
            rolled[place] = _roll_quickly(house, lanes[going[place]], depth)
        for place in range(count):
            _keep_quickly(house, heap, lanes[going[place]], rolled[place])
        still = np.uint64(0)
        for place in range(count):
            lane = going[still] = going[place]
            still += np.uint64(lanes[lane].action == ROLL)
        count, depth = as_int(still), depth + 1


@part
def _end_and_record(house: House, batch: Batch, game: Game) -> None:
    winners = end_turn(house, game)
    if game.status == OVER:
        batch.winners[game.place], batch.turns[game.place] = winners, game.turns


@pass_over_lanes
def _end_quick_turns(house: House, batch: Batch) -> int:
    """Returns how many lanes are listed in `going` because they need the full rules."""
    others = 0
    for lane in range(len(batch.lanes)):
        game = batch.lanes[lane]
        if game.status == PLAYING and game.action > ROLL:
            _end_and_record(house, batch, game)
        elif game.status == PLAYING:
            batch.going[others] = lane
            others += 1
    return others


@pass_over_lanes
def _play_full_turns(house: House, pages: Pages, moves: Moves, batch: Batch, count: int) -> None:
    for place in range(count):
        game = batch.lanes[batch.going[place]]
        play_turn(house, pages, moves, game, batch.log)
        if game.status == PLAYING:
            _end_and_record(house, batch, game)


@kernel(_nrt=False)
def play_games(house: House, pages: Pages, moves: Moves, batch: Batch, sweeps: int) -> bool:
    """Play up to `sweeps` turns in each lane, or until most lanes wait for answers.

    Returns whether every game of the batch is over.
    """
    for _ in range(sweeps):
        if pages.used[1]:
            _expect_lookups(house, pages, batch.lanes)
        playing, asking, going = _begin_turns(house, pages, batch)
        if playing <= asking // 4:
            return not asking
        _play_quick_turns(house, pages.heap, batch, going)
        _play_full_turns(house, pages, moves, batch, _end_quick_turns(house, batch))
    return False
