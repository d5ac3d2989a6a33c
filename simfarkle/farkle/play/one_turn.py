"""One turn of a game, under every rule and for every kind of policy, and what it does to the game.

A game's first draw is the key of its turns, each of which is a trial with a draw for every roll.
So a turn that has to wait for a policy's answer is played again later, and meets the same dice.
"""

import numpy as np

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.run.streams import Bits, below, draw, trial_stream
from simfarkle.farkle.play.answer_pages import PERFECT, RANDOM, Pages, answer_to
from simfarkle.farkle.play.state import (
    ASKING,
    BANK,
    BANK_NOW,
    COLUMNS,
    FARKLE,
    KEEP_WHAT,
    MAX_PLAYERS,
    OPENED,
    OVER,
    PRESS_IT,
    QUALIFIED,
    ROLL,
    STOP,
    UNKNOWN,
    UNOPENED,
    Game,
    House,
    part,
)
from simfarkle.farkle.wins.moves import Moves, move_row

OUTCOMES = 6 ** np.arange(7, dtype=np.int64)
NO, YES = ROLL, BANK
"""Answers to a question of yes or no, chosen so that one about banking is also the action."""
_CHOICE_DRAWS = 1 << 23  # a random policy's choices come from the far half of a turn's draws


@part
def starting_stage(house: House, game: Game) -> int:
    return UNOPENED * (game.scores[game.mover] <= 0) * (house.opening > 0)  # type: ignore[no-any-return]


@part
def _stage_after(house: House, stage: int, gain: int) -> int:
    opens = stage == UNOPENED and house.opens_by_roll and gain * house.step >= house.opening
    return QUALIFIED if opens else stage


@part
def _only_action(house: House, stage: int, level: int, left: int) -> int:
    """What the rules force after a keep, or UNKNOWN if they allow both banking and rolling."""
    total = level * house.step
    may_bank = total >= house.least_bank[stage]
    if not left and total < house.hot_dice_from:
        return BANK if may_bank else STOP
    return UNKNOWN if may_bank and (left or not house.hot_dice_forced) else ROLL


@part
def _keep(house: House, rolled: int, answer: int) -> tuple[int, int]:
    """A keep's gain in levels, and the dice that it leaves."""
    keep = as_int(house.keeps[answer * house.classes + rolled])
    return keep // COLUMNS, keep % COLUMNS


@part
def _winning_keep(house: House, game: Game, stage: int, level: int, rolled: int) -> int:
    """The first keep that can be banked for an outright win, as an answer; 0 if there is none."""
    needed = house.target - game.scores[game.mover]
    if not house.final_round and (level + house.most_gain[rolled]) * house.step >= needed:
        for answer in range(1, house.keep_count[rolled] + 1):
            gain, left = _keep(house, rolled, answer)
            action = _only_action(house, _stage_after(house, stage, gain), level + gain, left)
            if (level + gain) * house.step >= needed and action != ROLL and action != STOP:
                return answer
    return 0


@part
def _is_ahead(house: House, game: Game, level: int) -> bool:
    score = game.scores[game.mover] + level * house.step
    ahead = True
    for seat in range(MAX_PLAYERS):
        ahead &= (seat >= house.players) | (seat == game.mover) | (game.scores[seat] < score)
    return ahead


@part
def _perfect_answer(
    house: House, moves: Moves, game: Game, question: int, stage: int, level: int, column: int
) -> int:
    me, other = as_int(game.mover), 1 - as_int(game.mover)
    scores, streaks, total = game.scores, game.streaks, level * house.step
    own_streak, other_streak = as_int(streaks[me]), as_int(streaks[other])
    row = move_row(
        moves,
        as_int(scores[me]),
        as_int(scores[other]),
        own_streak,
        other_streak,
        total,
        stage == QUALIFIED,
    )
    if question == KEEP_WHAT:
        return as_int(moves.keeps[row, column]) + 1
    yes = moves.banks[row, column] if question == BANK_NOW else moves.presses[row, column % 6]
    return YES if yes else NO


@part
def _decide(
    house: House,
    pages: Pages,
    moves: Moves,
    game: Game,
    question: int,
    stage: int,
    level: int,
    column: int,
    stream: Bits,
    depth: int,
) -> int:
    """The mover's answer. If the policy has yet to be asked, the game waits, and this is 0."""
    kind = pages.policies[game.policies[game.mover]].kind
    if kind == RANDOM:
        options = house.keep_count[column] if question == KEEP_WHAT else 2
        return 1 + below(draw(stream, _CHOICE_DRAWS + 3 * depth + question), options)
    if kind == PERFECT:
        return _perfect_answer(house, moves, game, question, stage, level, column)
    answer = answer_to(house, pages, game, question, stage, level, column)
    if not answer:
        game.status, game.question, game.question_column = ASKING, question, column
        game.question_stage, game.question_level = stage, level
    return answer


@part
def play_turn(house: House, pages: Pages, moves: Moves, game: Game, log: Ints) -> None:
    """Play the mover's turn to its `action`, `level` and `left`, unless a question stops it.

    Each roll that fits in the log is noted there as its dice, its number and the keep's answer.
    """
    minds_the_finish = pages.policies[game.policies[game.mover]].minds_the_finish
    stream = trial_stream(game.stream, as_int(game.turns))
    stage, level, dice, depth = starting_stage(house, game), 0, 6, 0
    if game.resumes:
        stage, level, dice = as_int(game.stage), as_int(game.level), as_int(game.left or 6)
    elif game.offer_dice:
        offer, spare = as_int(game.offer_level), as_int(game.offer_dice)
        answer = _decide(house, pages, moves, game, PRESS_IT, OPENED, offer, spare, stream, 0)
        if not answer:
            return
        if answer == YES:
            level, dice = offer, spare

    action, left = ROLL, 0
    while action == ROLL:
        number = below(draw(stream, depth), OUTCOMES[dice])
        rolled = as_int(house.roll_class[OUTCOMES[dice] + number])
        winning = _winning_keep(house, game, stage, level, rolled) if minds_the_finish else 0
        answer = winning or min(house.keep_count[rolled], 1)
        if not winning and house.keep_count[rolled] > 1:
            answer = _decide(
                house, pages, moves, game, KEEP_WHAT, stage, level, rolled, stream, depth
            )
            if not answer:
                return
        if depth < len(log):
            log[depth, 0], log[depth, 1], log[depth, 2] = dice, number, answer
        if not answer:
            action = FARKLE
            break
        gain, left = _keep(house, rolled, answer)
        stage, level = _stage_after(house, stage, gain), level + gain
        action = BANK if winning else _only_action(house, stage, level, left)
        if action == UNKNOWN and minds_the_finish and game.last_turns:
            action = BANK if _is_ahead(house, game, level) else ROLL
        elif action == UNKNOWN:
            action = _decide(house, pages, moves, game, BANK_NOW, stage, level, left, stream, depth)
            if not action:
                return
        dice, depth = left or 6, depth + 1
    game.action, game.level, game.left = action, level, left


@part
def _leaders(house: House, game: Game) -> int:
    best, leaders = game.scores[0], 1
    for seat in range(1, house.players):
        if game.scores[seat] > best:
            best, leaders = game.scores[seat], 0
        if game.scores[seat] == best:
            leaders |= 1 << seat
    return leaders


@part
def end_turn(house: House, game: Game) -> int:
    """Score the turn and pass the dice. If that ends the game, returns a bit for each winner."""
    # Products stand in for branches here, since how a turn ends cannot be predicted.
    mover, banked = as_int(game.mover), game.action == BANK
    score = game.scores[mover] + banked * game.level * house.step
    if house.streak:
        streak = (game.streaks[mover] + 1) * (game.action == FARKLE)
        if streak == house.streak:
            streak, score = 0, max(score - house.penalty, house.floor)
        game.streaks[mover] = streak
    game.scores[mover] = score
    game.unopened = game.unopened & ~(1 << mover) | (score <= 0) << mover
    spare = game.left + 6 * (game.left == 0)
    game.offer_dice = spare * (banked & (game.unopened == 0) & (spare <= house.most_pressed))
    game.offer_level, game.resumes = game.level, False
    game.mover, game.turns = (mover + 1) * (mover + 1 < house.players), game.turns + 1

    if game.last_turns or score >= house.target:
        others = house.players - 1 if house.final_round else 0
        game.last_turns = game.last_turns - 1 if game.last_turns else others
        if not game.last_turns:
            game.status = OVER
            return _leaders(house, game)
    elif game.turns >= house.most_turns:
        game.status = OVER
    return 0
