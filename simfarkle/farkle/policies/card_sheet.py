"""What the Farkle card has a player do. The policy, both kinds of match and the fitting ask here.

Everything is in points, so that a sheet fitted on a simpler game serves the real one.
"""

from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints, Record, as_int
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.decisions import BANK_NOW, NO, PRESS_IT
from simfarkle.farkle.model.graph import NEVER, Edges, may_bank, too_large
from simfarkle.farkle.model.state import House, is_last_turn, is_opened, last_turns_after, room_at

LINES = USUAL, NEAR, UNPRESSED, BEHIND, AHEAD = range(5)
"""The table, and the lines that look at the scores. The first line that fits is followed."""
AS_USUAL = -1
STRETCH, FRESH_BELOW, NEAR_LEAD = range(3)
RICH, FEW_LEFT, MANY_ROLLED = range(3)


class Sheet(NamedTuple):
    """Dice are those to roll, from one. What is `NEVER` is never reached."""

    gaps: Ints
    """By line: a rival is at most so far from the target, or one is at least so far behind the
    best rival, or ahead. `UNPRESSED`, for while a rival has no score, needs none. `AS_USUAL` where
    the line is left out."""
    bank: Ints
    """`[line, dice]`, or `AS_USUAL`."""
    press: Ints
    """By dice."""
    press_shifts: Ints
    """By line: what it adds to `press`."""
    leads: Ints
    """By dice: what a bank that reaches the target needs over those still to play. `AS_USUAL`
    where the table decides."""
    limits: Ints
    """The `STRETCH` before the target that someone must have entered for a gap to count; the
    deficit, `FRESH_BELOW`, under which a last turn is not begun by a press; and the least lead,
    `NEAR_LEAD`, of a rival who counts as near the target."""
    keeps: Ints
    """The points from which the keep that scores most is too `RICH` to pass up, or the dice,
    `FEW_LEFT`, that are not worth saving; and from how `MANY_ROLLED` a bank is no reason for it."""


def plain_sheet(bank: Ints, press: Ints) -> Sheet:
    """The table alone, with `keep=simple`."""
    gaps, lines = np.full(len(LINES), AS_USUAL), np.full((len(LINES), len(bank)), AS_USUAL)
    lines[USUAL] = bank
    leads, limits = np.full(len(bank), AS_USUAL), np.array([NEVER, 0, -NEVER])
    keeps = np.array([NEVER, 0, NEVER])
    return Sheet(gaps, lines, np.array(press), np.zeros_like(gaps), leads, limits, keeps)


class Observation(NamedTuple):
    """All that the card reads of the game."""

    line: int
    last_turn: bool
    behind: int
    """The best rival's lead."""
    to_finish: int
    """The turn total from which a bank is the player's last."""
    chased: bool
    """Whether anybody plays after such a bank."""
    behind_chaser: int
    """The lead of the best of those."""


@part
def observe(
    sheet: Sheet, house: House, scores: Any, mover: int, place: int, last_turns: int
) -> Observation:
    """`scores` are by seat, in the house's units."""
    is_last = is_last_turn(house, last_turns)
    chasers = last_turns - 1 if is_last else last_turns_after(house, place)
    own, best, chaser, least = as_int(scores[mover]), -NEVER, -NEVER, NEVER
    for later in range(1, house.players):
        seat = mover + later
        score = as_int(scores[seat - house.players * (seat >= house.players)])
        best = max(best, score)
        least = min(least, score)
        if later <= chasers:
            chaser = best
    behind, gaps, line = (best - own) * house.unit, sheet.gaps, USUAL
    late = house.points - max(own, best) * house.unit <= sheet.limits[STRETCH]
    if not is_last:
        if house.points - best * house.unit <= gaps[NEAR] and behind >= sheet.limits[NEAR_LEAD]:
            line = NEAR
        elif gaps[UNPRESSED] != AS_USUAL and not is_opened(least):
            line = UNPRESSED
        elif late and 0 <= gaps[BEHIND] <= behind:
            line = BEHIND
        elif late and 0 <= gaps[AHEAD] <= -behind:
            line = AHEAD
    to_finish = 0 if is_last else house.points - own * house.unit
    return Observation(line, is_last, behind, to_finish, chasers > 0, (chaser - own) * house.unit)


@part
def bank_from(sheet: Sheet, house: House, seen: Observation, dice: int) -> tuple[int, int]:
    """The least totals that are banked: short of `seen.to_finish`, and from there on."""
    usual, lead = sheet.bank[seen.line, dice - 1], sheet.leads[dice - 1]
    if usual == AS_USUAL:
        usual = sheet.bank[USUAL, dice - 1]
    ahead = seen.behind + 1
    if house.exact:  # a total that lands is banked by the rules
        return usual, NEVER
    if not seen.chased:
        return usual, ahead
    if lead == AS_USUAL and house.rounds:
        return usual, max(ahead, usual)
    if lead == AS_USUAL:
        return usual, ahead if seen.last_turn else usual
    return usual, max(ahead, seen.behind_chaser + lead)


@part
def press_from(sheet: Sheet, seen: Observation, dice: int) -> int:
    if seen.last_turn and seen.behind < sheet.limits[FRESH_BELOW]:
        return NEVER
    return as_int(sheet.press[dice - 1] + sheet.press_shifts[seen.line])


@part
def card_banks(sheet: Sheet, house: House, seen: Observation, total: int, dice: int) -> bool:
    short, finishing = bank_from(sheet, house, seen, dice)
    return total >= (finishing if total >= seen.to_finish else short)


@part
def always_kept(sheet: Sheet, points: Any, dice_left: Any) -> Any:
    """Whether the keep that scores most is taken, whatever follows it."""
    return (points >= sheet.keeps[RICH]) | (dice_left <= sheet.keeps[FEW_LEFT])


@part
def kept_to_bank(sheet: Sheet, dice_rolled: Any, finishes: Any) -> Any:
    """Whether it is taken if it would then be banked."""
    return (dice_rolled < sheet.keeps[MANY_ROLLED]) | finishes


@part
def keep_to_roll_on(sheet: Sheet, house: House, edges: Edges, most: int, stop: int) -> int:
    """Of the keeps from `most` on: that one if it is always kept, or the first with fewest dice."""
    every, best = edges.phases[0]["dice"], most
    left = edges.phases[edges.keep_phase[most]]["dice"]
    if always_kept(sheet, edges.keep_gain[most] * house.step * house.unit, left * (left < every)):
        return most
    for keep in range(most + 1, stop):
        dice = edges.phases[edges.keep_phase[keep]]["dice"]
        if left < dice < every:
            best, left = keep, dice
    return best


@part
def _card_keep(
    sheet: Sheet,
    house: House,
    edges: Edges,
    seen: Observation,
    level: int,
    dice: int,
    most: int,
    stop: int,
) -> int:
    """Of the legal keeps from so many dice, which run from `most` up to `stop`."""
    phase, after = edges.phases[edges.keep_phase[most]], level + edges.keep_gain[most]
    total = after * house.step * house.unit
    if (
        kept_to_bank(sheet, dice, total >= seen.to_finish)
        and card_banks(sheet, house, seen, total, phase["dice"])
        and may_bank(phase, after)
    ):
        return most
    return keep_to_roll_on(sheet, house, edges, most, stop)


def card_answer(decision: Record, parameters: Any) -> int:
    sheet, house, edges = parameters[0]
    seen = observe(sheet, house, decision.scores, 0, decision.place, decision.last_turns)
    level, dice = decision.level, edges.phases[decision.phase].dice
    total = level * house.step * house.unit
    if decision.question == BANK_NOW:
        return int(card_banks(sheet, house, seen, total, dice))
    if decision.question == PRESS_IT:
        return int(total >= press_from(sheet, seen, dice))
    spare = room_at(house, decision.scores[0]) - level
    for rolled in range(decision.first_class, decision.stop_class):
        first, stop = edges.keep_start[rolled], edges.keep_start[rolled + 1]
        keep = first + too_large(edges, rolled, spare)
        if keep + 1 < stop:
            keep = _card_keep(sheet, house, edges, seen, level, dice, keep, stop)
        decision.keeps[rolled - decision.first_class] = keep - first
    return NO
