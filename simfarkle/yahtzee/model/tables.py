"""Rules compiled to arrays, and how the solved tables are laid out.

A *card* is a number with a bit for each open box, and one above them (`yahtzee_bit`) once further
Yahtzees earn a bonus. A *fill* is one way to end a turn: a box and its points. A *row* is a card
with an upper subtotal. Subtotals for which the bonus is settled, earned or out of reach, have the
same future, so they share the card's first row.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.jit.parts import part, pick
from simfarkle.yahtzee.boxes import UPPER
from simfarkle.yahtzee.keys import MOST_DICE, most_upper, upper_faces
from simfarkle.yahtzee.model.dice import DiceSets, Steps, dice_sets, points_table
from simfarkle.yahtzee.rules import Rules

USUAL_SCORES = 5
"""In how many boxes a roll mostly scores: a fixed count, so that loops over them unroll."""
_SUBTOTALS = 27 * MOST_DICE + 1  # a settled row stands on the threshold, and may gain all 6s
_SMALL_GAME = 20
"""Boxes and dice together."""
_HALF_BITS = 11
_BIT_COUNTS = np.array([number.bit_count() for number in range(1 << _HALF_BITS)], np.int8)


class Game(NamedTuple):
    dice: int
    steps: Steps
    hands: int
    five_of: Ints
    """By hand: the face of which it has five or more, else 0."""
    yahtzees: Ints
    """Those hands, where a joker or a bonus gives them rules of their own."""
    is_large: bool
    """If so, only the points to come are tabulated for the whole game."""
    boxes: int
    rolls: int
    yahtzee_bit: int
    upper_bits: int
    threshold: int
    """0 where there is no bonus to earn."""
    upper_bonus: int
    joker_box: int
    """The bit of the Yahtzee box, if there is a joker."""
    joker_is_forced: bool
    face_boxes: Ints
    """By face: the bit of its upper box, if any."""
    fill_of: Ints
    """`[joker, hand, box]`"""
    fill_box: Ints
    fill_points: Ints
    fill_upper: Ints
    fill_extra: Ints
    """The Yahtzee bonus, for a card that earns it."""
    fill_flips: Ints
    scoring_fills: Ints
    """`[hand]`: the fills in which it scores, repeated to fill the row."""
    scoring_count: Ints
    first_row: Ints
    """By card, and one past the last."""
    row_offset: Ints
    """`[card & upper_bits, subtotal]`"""
    row_upper: Ints


@part
def card_after(game: Game, card: Any, fill: Any) -> Any:
    return card ^ game.fill_flips[fill]


@part
def points_for(game: Game, card: Any, fill: Any) -> Any:
    return game.fill_points[fill] + game.fill_extra[fill] * (card >= game.yahtzee_bit)


@part
def bonus_for(game: Game, upper: Any, gain: Any) -> Any:
    return game.upper_bonus * ((upper < game.threshold) & (upper + gain >= game.threshold))


@part
def row_of(game: Game, card: Any, upper: Any) -> Any:
    return game.first_row[card] + game.row_offset[card & game.upper_bits, upper]


@part
def open_to(game: Game, card: Any, hand: Any) -> tuple[Any, Any]:
    """A bit for each box that the hand may fill; and 1 if it is a joker."""
    boxes, face = card & (game.yahtzee_bit - 1), game.five_of[hand]
    further = (face > 0) & (card & game.joker_box == 0) & (game.joker_box > 0)
    own, lower = boxes & game.face_boxes[face], boxes & ~game.upper_bits
    forced = pick(own > 0, own, pick(lower > 0, lower, boxes))
    return pick(further & game.joker_is_forced, forced, boxes), 1 * (further & (own == 0))


def sets_of(game: Game) -> DiceSets:
    return dice_sets(game.dice)


def hand_of(game: Game, rolls: Any, rolls_left: Any) -> Any:
    """What these rolls are if they are scored with so many left."""
    return rolls + (game.hands - game.steps.rolls) * (rolls_left == game.rolls - 1)


def most_small_boxes(rules: Rules) -> int:
    return _SMALL_GAME - rules.dice


def count_open(game: Game, cards: Any) -> Ints:
    boxes = np.asarray(cards) & empty_card(game)
    halves = _BIT_COUNTS[boxes & (1 << _HALF_BITS) - 1], _BIT_COUNTS[boxes >> _HALF_BITS]
    return np.asarray(np.add(*halves), np.int64)


def empty_card(game: Game) -> int:
    return game.yahtzee_bit - 1


def bits_of(cards: Any, count: int) -> Bools:
    """`[..., bit]`: whether it is set."""
    bits: Bools = np.asarray(cards)[..., None] & (1 << np.arange(count, dtype=np.int32)) > 0
    return bits


def legal_fills(game: Game, cards: Any, hands: Any) -> tuple[Ints, Bools]:
    """`[..., box]`: the fill that the hand makes there, and whether the card allows it."""
    allowed, joker = np.broadcast_arrays(np.asarray(cards, np.int32), hands)[0], 0
    if game.joker_box:
        allowed, joker = open_to(game, allowed, hands)
    return game.fill_of[joker, np.broadcast_to(hands, allowed.shape)], bits_of(allowed, game.boxes)


def cards_by_round(game: Game) -> list[Ints]:
    """The cards that can begin each round, and last the full ones."""
    cards = np.flatnonzero(np.diff(game.first_row))
    filled = game.boxes - count_open(game, cards)
    return [cards[filled == count] for count in range(game.boxes + 1)]


def row_cards(game: Game) -> Ints:
    return np.repeat(np.arange(len(game.first_row) - 1), np.diff(game.first_row))


def cards_of(game: Game, rows: Any) -> Ints:
    """As `row_cards`, for a few."""
    return np.asarray(np.searchsorted(game.first_row, np.asarray(rows, np.int32), "right") - 1)


def most_points(game: Game, counted: Ints, yahtzee_turns: Ints) -> Ints:
    """A bound on what the boxes with these bits score, with so many chances of a Yahtzee bonus."""
    by_box = np.zeros(game.boxes, np.int64)
    np.maximum.at(by_box, game.fill_box, game.fill_points)
    most: Ints = bits_of(counted, game.boxes) @ by_box + game.fill_extra.max() * yahtzee_turns
    return most


def box_bit(rules: Rules, box: str) -> int:
    """0 for a box that the rules leave out."""
    return 1 << rules.boxes.index(box) if box in rules.boxes else 0


def boxes_left(game: Game, card: int) -> int:
    return (card & empty_card(game)).bit_count()


def rows_from(rules: Rules, root: int) -> Bools:
    """By row: whether its card is this one, or can follow it."""
    game = game_tables(rules)
    may_gain = game.yahtzee_bit if root & box_bit(rules, "yahtzee") else 0
    follows: Bools = row_cards(game) & ~(root | may_gain) == 0
    return follows


@functools.lru_cache(maxsize=64)
def possible_subtotals(rules: Rules) -> Bools:
    """`[open upper boxes, subtotal]`: whether the filled ones can make it."""
    faces = upper_faces(rules)
    possible = np.zeros((1 << len(faces), _SUBTOTALS), bool)
    possible[-1, 0] = True
    for bits in reversed(range(len(possible) - 1)):
        box = next(box for box in range(len(faces)) if not bits >> box & 1)
        for count in range(rules.dice + 1):
            possible[bits] |= np.roll(possible[bits | 1 << box], count * faces[box])
    return possible


def first_alike(rules: Rules, rows: Any) -> Ints:
    """The first row of each card that needs the same dice for the bonus, and so plays alike."""
    back = _back_to_alike(rules)
    return np.asarray(rows - back[rows % len(back)])


@functools.lru_cache(maxsize=16)
def _back_to_alike(rules: Rules) -> Ints:
    """For the rows with no lower box open. Those with any others repeat them."""
    game, sums = game_tables(rules), possible_subtotals(rules)[::-1]  # of the open boxes
    rows = np.arange(game.first_row[game.upper_bits + 1])
    made = np.where(sums, np.arange(_SUBTOTALS), _SUBTOTALS)
    least_enough = np.minimum.accumulate(made[:, ::-1], axis=1)[:, ::-1]
    needed = least_enough[cards_of(game, rows), game.threshold - game.row_upper[rows]]
    is_first = (needed == 0) | (np.diff(needed, prepend=0) != 0)
    return np.asarray(rows - np.maximum.accumulate(rows * is_first))


@functools.lru_cache(maxsize=8)
def game_tables(rules: Rules) -> Game:
    sets, points, faces = dice_sets(rules.dice), points_table(rules), upper_faces(rules)
    yahtzee_bit, yahtzee_box = 1 << len(rules.boxes), box_bit(rules, "yahtzee")
    extra = rules.yahtzee_bonus if yahtzee_box else 0
    joker_box = 0 if rules.joker == "none" else yahtzee_box
    has_bonus = rules.upper_bonus and rules.upper_threshold <= most_upper(rules)
    threshold = rules.upper_threshold if has_bonus else 0
    five_of = np.resize((sets.held >= 5) @ np.arange(1, 7), points.shape[1]).astype(np.uint8)

    columns = np.arange(len(rules.boxes)), points, extra * (five_of > 0)[:, None]
    described = np.stack(np.broadcast_arrays(*columns), axis=-1)
    fills, fill_of = np.unique(described.reshape(-1, 3), axis=0, return_inverse=True)
    fill_box, fill_points, fill_extra = np.ascontiguousarray(fills.T)
    starts_bonuses = (1 << fill_box == yahtzee_box) & (fill_extra > 0)
    fill_of = fill_of.reshape(described.shape[:-1]).astype(np.uint16)
    scores = points[0] > 0
    scoring = [own[s] if s.any() else own for own, s in zip(fill_of[0], scores, strict=True)]
    width = max(len(rules.boxes), USUAL_SCORES)
    first_row, row_offset, row_upper = _lay_out_rows(rules, threshold, bool(extra))
    return Game(
        dice=rules.dice,
        steps=sets.steps,
        hands=len(five_of),
        five_of=five_of,
        yahtzees=np.flatnonzero(five_of * bool(extra or joker_box)),
        is_large=len(rules.boxes) > most_small_boxes(rules),
        boxes=len(rules.boxes),
        rolls=rules.rolls,
        yahtzee_bit=yahtzee_bit,
        upper_bits=(1 << len(faces)) - 1,
        threshold=threshold,
        upper_bonus=rules.upper_bonus,
        joker_box=joker_box,
        joker_is_forced=rules.joker == "forced",
        face_boxes=np.array([0, *(box_bit(rules, box) for box in UPPER)]),
        fill_of=fill_of,
        fill_box=fill_box,
        fill_points=fill_points,
        fill_upper=fill_points * (fill_box < len(faces)),
        fill_extra=fill_extra,
        fill_flips=1 << fill_box | yahtzee_bit * starts_bonuses,
        scoring_fills=np.array([np.resize(own, width) for own in scoring]),
        scoring_count=scores.sum(axis=1).astype(np.uint8),
        first_row=first_row,
        row_offset=row_offset,
        row_upper=row_upper,
    )


def _lay_out_rows(rules: Rules, threshold: int, has_bonuses: bool) -> tuple[Ints, Ints, Ints]:
    """`first_row`, `row_offset` and `row_upper`. Every set of lower boxes has the same rows."""
    faces, subtotals = upper_faces(rules), np.arange(_SUBTOTALS)
    to_come = rules.dice * bits_of(np.arange(1 << len(faces)), len(faces)) @ np.array(faces, int)
    live = possible_subtotals(rules) & (subtotals < threshold)
    live &= subtotals + to_come[:, None] >= threshold
    uppers = np.concatenate([[threshold, *subtotals[own]] for own in live]).astype(np.uint8)

    lower = np.arange(0, 1 << len(rules.boxes) + has_bonuses, len(live))
    can_arise = (lower >> len(rules.boxes) == 0) | (lower & box_bit(rules, "yahtzee") == 0)
    rows = np.outer(can_arise, 1 + live.sum(axis=1, dtype=np.int32))
    first_row = np.concatenate([[0], np.cumsum(rows, dtype=np.int32)], dtype=np.int32)
    row_offset = (np.cumsum(live, axis=1) * live).astype(np.uint8)
    return first_row, row_offset, np.tile(uppers, can_arise.sum())


class NeedTable(NamedTuple):
    starts: Ints
    """A row's chances lie from `starts[row]` to `starts[row + 1]`."""
    skipped: Ints
    """By row: the needs, from 1 up, that cannot arise and have no place."""
    chances: Floats

    def chance(self, rows: Any, needs: Any) -> Floats:
        places = self.starts[rows] + needs - 1 - self.skipped[rows]
        within = (places >= self.starts[rows]) & (places < self.starts[rows + 1])
        return np.asarray(np.where(within, self.chances[places * within], needs <= 0))
