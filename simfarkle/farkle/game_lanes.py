"""Many games at once, each in a lane, a turn at a time.

Most turns need nothing but look-ups. Those are played side by side, every lane's first roll and
then the second of those still going, which leaves no branch to mispredict and lets cache misses
overlap. Any other turn, or one that meets a missing answer or the finish, goes to `play_turn`.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.jit import inline, kernel
from simfarkle.core.streams import Bits, below, draw, trial_stream
from simfarkle.farkle.answer_pages import TABULATED, Pages, hashed_page
from simfarkle.farkle.duel_moves import Moves
from simfarkle.farkle.game_state import (
    ASKING,
    BANK_NOW,
    COLUMNS,
    KEEP_WHAT,
    MOST_KEEPS,
    OPENED,
    OVER,
    PLAYING,
    PRESS_IT,
    ROLL,
    UNKNOWN,
    Game,
    Games,
    House,
)
from simfarkle.farkle.game_turn import OUTCOMES, YES, end_turn, play_turn, starting_stage

QUICK_TURN = np.dtype(
    [
        ("stream", np.uint64),
        ("keep_page", np.uint32),
        ("bank_page", np.uint32),
        ("forced_page", np.uint32),
        ("limit", np.uint32),  # a roll that could reach this level needs `play_turn`
        ("level", np.uint32),
        ("left", np.uint8),
        ("action", np.uint8),
    ],
    align=True,
)
_OUTCOMES_BY_LEFT = OUTCOMES[[6, 1, 2, 3, 4, 5]].astype(np.uint64)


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
    quick: Games
    going: Ints
    log: Ints


@inline
def _deal(house: House, batch: Batch, lane: int) -> None:
    place = batch.dealt[0]
    start, offset = divmod(place, len(batch.winners) // len(batch.starts))
    batch.dealt[0] += 1
    batch.lanes[lane] = batch.starts[start]
    game, number = batch.lanes[lane], batch.first + offset
    game.stream, game.place, game.status = trial_stream(batch.key, number), place, PLAYING
    game.mover = number % house.players if batch.rotates else 0


@inline
def _begin_quickly(house: House, pages: Pages, game: Game, turn: Game) -> bool:
    """Set the turn up, and decide on the press, if look-ups alone may be able to play it."""
    policy, stage = pages.policies[game.policies[game.mover]], starting_stage(house, game)
    turn.action = UNKNOWN
    unusual = (policy.kind != TABULATED) | (policy.reads[KEEP_WHAT] != 0) | game.resumes
    if unusual | (game.last_turns > 0) | (house.opens_by_roll & (stage != OPENED)):
        return False
    limit, turn.bank_page = pages.home_levels, policy.home[BANK_NOW, stage]
    if policy.reads[BANK_NOW]:
        limit, turn.bank_page = (
            pages.page_levels,
            hashed_page(house, pages, game, BANK_NOW, stage, 0),
        )
    turn.level = turn.left = 0
    if house.most_pressed:
        levels, page = pages.home_levels, policy.home[PRESS_IT, OPENED]
        if policy.reads[PRESS_IT]:
            levels, page = pages.page_levels, hashed_page(house, pages, game, PRESS_IT, OPENED, 0)
        if game.offer_level >= levels:
            return False
        answer = pages.heap[np.uint64(page + game.offer_level * COLUMNS + game.offer_dice)]
        if (answer == UNKNOWN) & (game.offer_dice > 0):
            return False
        turn.level = game.offer_level * (answer == YES)
        turn.left = game.offer_dice * ((answer == YES) & (game.offer_dice < 6))
    if not house.final_round:
        needed = np.uint32(house.target - game.scores[game.mover] + house.step - 1)
        limit = min(limit, needed // np.uint32(house.step))  # type: ignore[call-overload]
    turn.stream, turn.limit = draw(game.stream, game.turns), limit
    turn.keep_page, turn.forced_page = (
        policy.home[KEEP_WHAT, stage],
        stage * pages.home_levels * COLUMNS,
    )
    return True


@inline
def _roll_quickly(house: House, heap: Ints, turn: Game, depth: int) -> bool:
    """One roll, its keep, and what follows. Returns whether the turn goes on."""
    # Unsigned indices spare Numba's test for negative ones.
    at = np.uint64
    outcomes = _OUTCOMES_BY_LEFT[turn.left]
    rolled = house.roll_class[outcomes + at(below(draw(turn.stream, depth), outcomes))]
    if turn.level + house.most_gain[rolled] >= turn.limit:
        turn.action = UNKNOWN
        return False
    answer = heap[at(turn.keep_page + turn.level * house.classes + rolled)]
    keep = house.keeps[at(rolled * MOST_KEEPS + answer)]
    cell = at(turn.level * COLUMNS + keep)
    action = house.forced[turn.forced_page + cell] | heap[turn.bank_page + cell]
    turn.level, turn.left, turn.action = cell // at(COLUMNS), cell % at(COLUMNS), action
    return action == ROLL  # type: ignore[no-any-return]


@kernel(_nrt=False)
def play_games(house: House, pages: Pages, moves: Moves, batch: Batch, sweeps: int) -> bool:
    """Play up to `sweeps` turns in each lane, or until most lanes wait for answers.

    Returns whether every game of the batch is over.
    """
    lanes, quick, going = batch.lanes, batch.quick, batch.going
    for _ in range(sweeps):
        playing = asking = rolling = 0
        for lane in range(len(lanes)):
            game = lanes[lane]
            if game.status == OVER and batch.dealt[0] < len(batch.winners):
                _deal(house, batch, lane)
            asking += game.status == ASKING
            if game.status == PLAYING:
                playing += 1
                going[np.uint64(rolling)] = lane
                rolling += _begin_quickly(house, pages, game, quick[lane]) and not len(batch.log)
        if playing <= asking // 4:
            return not asking

        depth = 0
        while rolling:
            count, rolling = rolling, 0
            for place in range(count):
                own = going[np.uint64(rolling)] = going[place]
                rolling += _roll_quickly(house, pages.heap, quick[own], depth)
            depth += 1

        for lane in range(len(lanes)):
            game, turn = lanes[lane], quick[lane]
            if game.status != PLAYING:
                continue
            if turn.action == UNKNOWN:
                play_turn(house, pages, moves, game, batch.log)
                if game.status == ASKING:
                    continue
            else:
                game.action, game.level, game.left = turn.action, turn.level, turn.left
            winners = end_turn(house, game)
            if game.status == OVER:
                batch.winners[game.place], batch.turns[game.place] = winners, game.turns
    return False
