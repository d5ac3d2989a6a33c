"""One turn of a game, under every rule and for every kind of policy.

A game's first draw is the key of its turns, each of which is a trial with a draw for every roll.
So a turn that has to wait for a policy's answer is played again later, and meets the same dice.
"""

from typing import NamedTuple

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.compiled.parts import part, separate_part
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below, draw, trial_stream
from simfarkle.farkle.model.game import House, needed_to_finish, room_at
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    FREE,
    ROLL,
    WIN,
    Edges,
    action_within,
    too_large,
)
from simfarkle.farkle.play.answer_pages import Pages, answer_to
from simfarkle.farkle.play.finish import finishing_action, winning_keep
from simfarkle.farkle.play.passing import best_rival
from simfarkle.farkle.play.state import ASKING, Game, Track
from simfarkle.farkle.policies.card_sheet import (
    Sheet,
    card_banks,
    card_keep,
    outlook_of,
    press_from,
)
from simfarkle.farkle.policies.tabulation import (
    BANK_NOW,
    CARDED,
    KEEP_WHAT,
    PERFECT,
    PLANNED,
    PRESS_IT,
    RANDOM,
    VALUED,
)
from simfarkle.farkle.turn.sampling import CHOICE_DRAWS, roll_class, roll_number, weighted_class
from simfarkle.farkle.wins.grid import Seat
from simfarkle.farkle.wins.moves import Moves, move_row
from simfarkle.farkle.wins.planning import Plan, planned_bank, planned_keep, planned_press
from simfarkle.farkle.wins.worths import BANKS, PRESSES, Worths, choices_at, worthiest_keep

NO, YES = ROLL, BANK
"""Answers to a question of yes or no, chosen so that one about banking is also the action."""


class Solved(NamedTuple):
    """Moves that are not on pages."""

    perfect: Moves
    plan: Plan
    card: Sheet
    worths: Worths


@part
def starting_phase(track: Track, game: Game) -> int:
    return as_int(track.edges.unopened * (game.unopened >> game.mover & 1))


@part
def needed_now(track: Track, game: Game) -> int:
    score, place, last_turns = game.scores[game.mover], game.order, game.last_turns
    return as_int(needed_to_finish(track.house, as_int(score), as_int(place), last_turns))


@part
def _seat_of(house: House, game: Game) -> Seat:
    me, other, scores, streaks = (
        as_int(game.mover),
        1 - as_int(game.mover),
        game.scores,
        game.streaks,
    )
    return Seat(
        as_int(scores[me]),
        as_int(scores[other]),
        as_int(streaks[me]),
        as_int(streaks[other]),
        as_int(game.last_turns),
        game.order * house.equal_turns,
    )


@separate_part
def _valued_answer(
    track: Track,
    worths: Worths,
    policy: Game,
    game: Game,
    question: int,
    stage: int,
    level: int,
    column: int,
) -> int:
    seat, side, first = (
        _seat_of(track.house, game),
        as_int(policy.side),
        as_int(policy.first_column),
    )
    if question == KEEP_WHAT:
        rolled = stage * track.edges.stage_classes + column
        return 1 + worthiest_keep(worths, track.edges, side, first, seat, level, rolled)
    choices = choices_at(worths, side, seat, stage, level, column - first)
    return YES if choices & (BANKS if question == BANK_NOW else PRESSES) else NO


@part
def _perfect_answer(
    moves: Moves, game: Game, question: int, stage: int, level: int, column: int
) -> int:
    row = move_row(moves, _seat_of(moves.grid.house, game), stage, level)
    if question == KEEP_WHAT:
        return as_int(moves.keeps[row, column]) + 1
    yes = moves.banks[row, column] if question == BANK_NOW else moves.presses[row, column]
    return YES if yes else NO


@part
def _planned_answer(
    edges: Edges, plan: Plan, question: int, stage: int, level: int, column: int
) -> int:
    if question == KEEP_WHAT:
        return 1 + planned_keep(edges, plan, level, stage * edges.stage_classes + column)
    phase = stage * edges.stage_phases + column
    if question == BANK_NOW:
        return YES if planned_bank(edges, plan, level, phase) else NO
    return YES if planned_press(edges, plan, level, phase) else NO


@part
def _phase_of(edges: Edges, rolled: int) -> int:
    phase = 0
    while rolled >= edges.phases[phase].stop_class:
        phase += 1
    return phase


@part
def _card_answer(
    track: Track,
    sheet: Sheet,
    game: Game,
    question: int,
    stage: int,
    level: int,
    column: int,
    illegal: int,
) -> int:
    house, edges = track.house, track.edges
    mover, place, last_turns = as_int(game.mover), as_int(game.order), as_int(game.last_turns)
    outlook = outlook_of(sheet, house, game.scores, mover, place, last_turns)
    if question == KEEP_WHAT:
        rolled = stage * edges.stage_classes + column
        first, stop = edges.keep_start[rolled], edges.keep_start[rolled + 1]
        dice = edges.phases[_phase_of(edges, column)].dice
        keep = card_keep(sheet, house, edges, outlook, level, dice, first + illegal, stop)
        return as_int(1 + keep - first)
    total, dice = level * house.step * house.unit, edges.phases[column].dice
    if question == BANK_NOW:
        return YES if card_banks(sheet, house, outlook, total, dice) else NO
    return YES if total >= press_from(sheet, outlook, dice) else NO


@part
def _decide(
    track: Track,
    pages: Pages,
    moves: Solved,
    game: Game,
    question: int,
    stage: int,
    level: int,
    column: int,
    stream: Bits,
    depth: int,
    illegal: int,
) -> int:
    """The mover's answer. If the policy has yet to be asked, the game waits, and this is 0.

    The first `illegal` keeps pass the target. A table that names one gets the next best.
    """
    policy = pages.policies[game.policies[game.mover]]
    source = policy.sources[question]
    if source == RANDOM:
        first = track.edges.keep_start
        options = first[column + 1] - first[column] - illegal if question == KEEP_WHAT else 2
        return 1 + illegal + below(draw(stream, CHOICE_DRAWS + 3 * depth + question), options)
    if source == PERFECT:
        return _perfect_answer(moves.perfect, game, question, stage, level, column)
    if source == VALUED:
        answer = _valued_answer(track, moves.worths, policy, game, question, stage, level, column)
        return max(answer, 1 + illegal)
    if source == CARDED:
        return _card_answer(track, moves.card, game, question, stage, level, column, illegal)
    if source == PLANNED:
        return max(
            _planned_answer(track.edges, moves.plan, question, stage, level, column), 1 + illegal
        )
    answer = answer_to(track, pages, game, question, stage, level, column)
    if not answer:
        game.status, game.question, game.question_column = ASKING, question, column
        game.question_stage, game.question_level = stage, level
        return 0
    return max(answer, 1 + illegal)


@part
def play_turn(track: Track, pages: Pages, moves: Solved, game: Game, log: Ints) -> None:
    """Play the mover's turn to its `action`, `level` and `column`, unless a question stops it.

    Each roll that fits in the log is noted there as its phase, its number and the keep's answer.
    The number of a roll of weighted dice is its class's place in the phase.
    """
    house, edges, score = track.house, track.edges, as_int(game.scores[game.mover])
    policy, stream = (
        pages.policies[game.policies[game.mover]],
        trial_stream(game.stream, as_int(game.turns)),
    )
    finishes, number = policy.finishes, starting_phase(track, game) + as_int(policy.first_column)
    needed, room, level, depth = needed_now(track, game), room_at(house, score), 0, 0
    if game.resumes:
        level, number = as_int(game.level), game.stage * edges.stage_phases + as_int(game.column)
    elif game.offer_level:
        stage = edges.phases[number].stage
        offer, column = as_int(game.offer_level), as_int(game.offer_column)
        answer = _decide(track, pages, moves, game, PRESS_IT, stage, offer, column, stream, 0, 0)
        if not answer:
            return
        if answer == YES:
            level, number = offer, number + column

    action = ROLL
    while action == ROLL:
        phase, bits = edges.phases[number], draw(stream, depth)
        if len(track.aliases):
            rolled = as_int(weighted_class(track.dice[phase.twin], track.aliases, bits))
            rolled += phase.stage * edges.stage_classes
        else:
            rolled = as_int(roll_class(phase, edges.sampler, bits))
        offered = edges.keep_start[rolled + 1] - edges.keep_start[rolled]
        illegal = too_large(edges, rolled, room - level) if house.exact else 0
        answer = 1 + winning_keep(house, edges, needed, level, rolled) if finishes[KEEP_WHAT] else 0
        if edges.class_wins[rolled] or offered == illegal:
            answer = 0
        elif offered == illegal + 1:
            answer = offered
        elif not answer:
            stage, column = phase.stage, rolled - phase.stage * edges.stage_classes
            answer = _decide(
                track, pages, moves, game, KEEP_WHAT, stage, level, column, stream, depth, illegal
            )
            if not answer:
                return
        if depth < len(log):
            thrown = rolled - phase.first_class if len(track.aliases) else roll_number(phase, bits)
            log[depth, 0], log[depth, 1], log[depth, 2] = number, thrown, answer
        if not answer:
            action = WIN if edges.class_wins[rolled] else FARKLE
            break
        keep = edges.keep_start[rolled] + answer - 1
        level, number = level + edges.keep_gain[keep], edges.keep_phase[keep]
        phase = edges.phases[number]
        action = action_within(phase, level, room)
        if action == FREE and finishes[BANK_NOW]:
            behind = best_rival(track, game) - score if game.last_turns else 0
            action = finishing_action(house, needed, level, game.last_turns, behind)
        if action == FREE:
            stage, column = phase.stage, phase.twin
            action = _decide(
                track, pages, moves, game, BANK_NOW, stage, level, column, stream, depth, 0
            )
            if not action:
                return
        depth += 1
    game.action, game.level, game.column = action, level, edges.phases[number].twin
