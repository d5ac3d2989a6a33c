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
from simfarkle.core.jit.parts import part
from simfarkle.yahtzee.keys import face_of, upper_faces
from simfarkle.yahtzee.model.dice import ROLLS, points_table
from simfarkle.yahtzee.rules import Rules

USUAL_SCORES, MOST_SCORES = 5, 8
"""In how many boxes a roll scores: fixed counts, so that loops over them unroll."""
MOST_UPPER = 105
_SUBTOTALS = MOST_UPPER + 31  # a settled row stands on the threshold, and may gain five 6s

FIVE_OF = np.array([dice[0] if len(set(dice)) == 1 else 0 for dice in ROLLS], np.uint8)
"""By roll: the face of a Yahtzee, else 0."""


class Game(NamedTuple):
    boxes: int
    rolls: int
    yahtzee_bit: int
    upper_bits: int
    threshold: int
    """0 where there is no bonus to earn."""
    upper_bonus: int
    allowed: Ints
    """`[card, FIVE_OF[roll]]`: a bit for each box that the roll may fill."""
    joker: Ints
    """`[card, FIVE_OF[roll]]`: 1 if the roll is a joker."""
    fill_of: Ints
    """`[joker, roll, box]`"""
    fill_box: Ints
    fill_points: Ints
    fill_upper: Ints
    fill_extra: Ints
    """The Yahtzee bonus, for a card that earns it."""
    fill_flips: Ints
    scoring_fills: Ints
    """`[roll]`: the fills in which it scores, repeated to take `MOST_SCORES` places."""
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


def empty_card(game: Game) -> int:
    return game.yahtzee_bit - 1


def bits_of(cards: Any, count: int) -> Bools:
    """`[..., bit]`: whether it is set."""
    bits: Bools = (np.asarray(cards)[..., None] >> np.arange(count)) & 1 == 1
    return bits


def legal_fills(game: Game, cards: Any, rolls: Any) -> tuple[Ints, Bools]:
    """`[..., box]`: the fill that the roll makes there, and whether the card allows it."""
    face = FIVE_OF[rolls]
    fills = game.fill_of[game.joker[cards, face], rolls]
    return fills, bits_of(game.allowed[cards, face], game.boxes)


def cards_by_round(game: Game) -> list[Ints]:
    """The cards that can begin each round, and last the full ones."""
    cards = np.flatnonzero(np.diff(game.first_row))
    filled = game.boxes - bits_of(cards, game.boxes).sum(axis=1)
    return [cards[filled == count] for count in range(game.boxes + 1)]


def row_cards(game: Game) -> Ints:
    return np.repeat(np.arange(len(game.first_row) - 1), np.diff(game.first_row))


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
        for count in range(6):
            possible[bits] |= np.roll(possible[bits | 1 << box], count * faces[box])
    return possible


@functools.lru_cache(maxsize=4)
def first_alike(rules: Rules) -> Ints:
    """By row: the first on its card that needs the same dice for the bonus, and so plays alike."""
    game, sums = game_tables(rules), possible_subtotals(rules)[::-1]  # of the open boxes
    made = np.where(sums, np.arange(_SUBTOTALS), _SUBTOTALS)
    least_enough = np.minimum.accumulate(made[:, ::-1], axis=1)[:, ::-1]
    needed = least_enough[row_cards(game) & game.upper_bits, game.threshold - game.row_upper]
    is_first = (needed == 0) | (np.diff(needed, prepend=0) != 0)
    return np.maximum.accumulate(np.arange(len(needed)) * is_first)


@functools.lru_cache(maxsize=16)
def game_tables(rules: Rules) -> Game:
    faces, yahtzee_bit = upper_faces(rules), 1 << len(rules.boxes)
    yahtzee_box = box_bit(rules, "yahtzee")
    extra = rules.yahtzee_bonus if yahtzee_box else 0
    cards = np.arange(yahtzee_bit * (2 if extra else 1))
    has_bonus = rules.upper_bonus and rules.upper_threshold <= 5 * sum(faces)
    threshold, upper_bits = rules.upper_threshold if has_bonus else 0, (1 << len(faces)) - 1

    subtotals = np.arange(_SUBTOTALS)
    to_come = 5 * bits_of(np.arange(upper_bits + 1), len(faces)) @ np.array(faces, int)
    live = possible_subtotals(rules) & (subtotals < threshold)
    live &= subtotals + to_come[:, None] >= threshold
    uppers = np.full((upper_bits + 1, _SUBTOTALS), threshold, np.uint8)
    row_offset = np.cumsum(live, axis=1) * live
    uppers[np.nonzero(live)[0], row_offset[live]] = np.nonzero(live)[1]
    can_arise = (cards < yahtzee_bit) | (cards & yahtzee_box == 0)
    rows = (1 + live.sum(axis=1))[cards & upper_bits] * can_arise
    first_row = np.concatenate([[0], np.cumsum(rows)])
    offsets = np.arange(first_row[-1]) - np.repeat(first_row[:-1], rows)

    columns = np.arange(len(rules.boxes)), points_table(rules), extra * (FIVE_OF > 0)[:, None]
    described = np.stack(np.broadcast_arrays(*columns), axis=-1)
    fills, fill_of = np.unique(described.reshape(-1, 3), axis=0, return_inverse=True)
    fill_box, fill_points, fill_extra = np.ascontiguousarray(fills.T)
    starts_bonuses = (1 << fill_box == yahtzee_box) & (fill_extra > 0)
    fill_of = fill_of.reshape(described.shape[:-1]).astype(np.uint8)
    scores = points_table(rules)[0] > 0
    scoring = [own[s] if s.any() else own for own, s in zip(fill_of[0], scores, strict=True)]
    allowed, joker = _joker_tables(rules, cards & (yahtzee_bit - 1), upper_bits)
    return Game(
        boxes=len(rules.boxes),
        rolls=rules.rolls,
        yahtzee_bit=yahtzee_bit,
        upper_bits=upper_bits,
        threshold=threshold,
        upper_bonus=rules.upper_bonus,
        allowed=allowed,
        joker=joker,
        fill_of=fill_of,
        fill_box=fill_box,
        fill_points=fill_points,
        fill_upper=fill_points * (fill_box < len(faces)),
        fill_extra=fill_extra,
        fill_flips=1 << fill_box | yahtzee_bit * starts_bonuses,
        scoring_fills=np.array([np.resize(own, MOST_SCORES) for own in scoring]),
        scoring_count=scores.sum(axis=1).astype(np.uint8),
        first_row=first_row.astype(np.int32),
        row_offset=row_offset.astype(np.uint8),
        row_upper=uppers[np.repeat(cards & upper_bits, rows), offsets],
    )


def _joker_tables(rules: Rules, open_boxes: Ints, upper_bits: int) -> tuple[Ints, Ints]:
    allowed = np.repeat(open_boxes[:, None], 7, axis=1).astype(np.uint16)
    joker = np.zeros(allowed.shape, np.uint8)
    if rules.joker == "none" or "yahtzee" not in rules.boxes:
        return allowed, joker
    yahtzee_filled = open_boxes & box_bit(rules, "yahtzee") == 0
    lower = open_boxes & ~upper_bits
    own_bits = {face_of(box): box_bit(rules, box) for box in rules.boxes}
    for face in range(1, 7):
        own = open_boxes & own_bits.get(face, 0)
        joker[:, face] = yahtzee_filled & (own == 0)
        if rules.joker == "forced":
            forced = np.select([own > 0, lower > 0], [own, lower], open_boxes)
            allowed[:, face] = np.where(yahtzee_filled, forced, open_boxes)
    return allowed, joker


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
