"""Scorecards and tables of players as people describe them, checked against the rules."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import (
    Count,
    items_of,
    parse_choice,
    parse_count,
    parse_switch,
    plain_name,
)
from simfarkle.core.report.phrases import counted, listed
from simfarkle.yahtzee.boxes import UPPER, Boxes, parse_boxes
from simfarkle.yahtzee.model.dice import points_table
from simfarkle.yahtzee.model.tables import (
    box_bit,
    boxes_left,
    empty_card,
    game_tables,
    hand_of,
    legal_fills,
    possible_subtotals,
)
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.wording import held_yahtzee

RivalLike = str | Mapping[str, Any]
Rivals = Iterable[RivalLike] | RivalLike
"""Each as `"score=210; open=chance,full-house; upper=55; has-yahtzee"`, or a dict of those keys."""

_KEYS = ("score", "open", "filled", "upper", "has-yahtzee")
_ANOTHER_KEY = re.compile(r"(score|open|filled|upper|yahtzee)\s*=", re.IGNORECASE)
_EXAMPLE = 'as in "score=210; open=chance,full-house; upper=55"'


class Scorecard(NamedTuple):
    card: int
    upper: int
    """0 if it was left out, as it may be where it cannot decide the bonus."""
    upper_known: bool
    has_yahtzee: bool


def open_boxes(rules: Rules, card: int) -> tuple[str, ...]:
    return tuple(box for index, box in enumerate(rules.boxes) if card >> index & 1)


def parse_rolls_left(rules: Rules, value: Count) -> int:
    return parse_count(value, f"rolls left (with rolls={rules.rolls})", 0, rules.rolls - 1)


def parse_need(value: Count) -> int:
    return parse_count(value, "need", 1, limits.POINTS)


def parse_scorecard(
    rules: Rules,
    open: Boxes | None,
    filled: Boxes | None,
    upper: Count | None,
    has_yahtzee: object,
    may_be_full: bool = False,
) -> Scorecard:
    boxes = _parse_open(rules, open, filled)
    if not boxes and not may_be_full:
        raise SimfarkleError("The card is full, so the game is over. Leave at least one box open.")
    card, game = sum(box_bit(rules, box) for box in boxes), game_tables(rules)
    if holds := parse_switch(has_yahtzee, "has_yahtzee"):
        if "yahtzee" not in rules.boxes:
            raise SimfarkleError("These rules have no Yahtzee box. Leave out --has-yahtzee.")
        if "yahtzee" in boxes:
            raise SimfarkleError(
                f"--has-yahtzee says that the Yahtzee box holds {held_yahtzee(rules)}, but it is "
                "open. List it as filled, or leave out --has-yahtzee."
            )
        card |= game.yahtzee_bit if rules.yahtzee_bonus else 0
    return Scorecard(card, _parse_upper(rules, card, upper), upper is not None, holds)


def _parse_open(rules: Rules, open: Boxes | None, filled: Boxes | None) -> tuple[str, ...]:
    done = () if filled is None else parse_boxes(filled, "--filled", rules.boxes)
    rest = tuple(box for box in rules.boxes if box not in done)
    boxes = rest if open is None else parse_boxes(open, "--open", rules.boxes)
    if both := [box for box in boxes if box in done]:
        raise SimfarkleError(
            f"{listed(both)} cannot be both open and filled. Give --open or --filled, not both."
        )
    if filled is not None and set(boxes) != set(rest):
        missing = listed([box for box in rest if box not in boxes])
        raise SimfarkleError(
            f"Give --open or --filled, not both: {missing} would be neither open nor filled."
        )
    return boxes


def _parse_upper(rules: Rules, card: int, upper: Count | None) -> int:
    game = game_tables(rules)
    possible = np.flatnonzero(possible_subtotals(rules)[card & game.upper_bits])
    filled = [box for box in rules.boxes if box in UPPER and not card & box_bit(rules, box)]
    if upper is None:
        if filled and game.row_offset[card & game.upper_bits].any():
            raise SimfarkleError(
                "The bonus depends on the upper subtotal. "
                f"Give the points in {listed(filled)} as --upper."
            )
        return 0
    subtotal = parse_count(upper, "upper", 0, rules.dice * sum(range(7)))
    if subtotal in possible:
        return subtotal
    if not filled:
        raise SimfarkleError(
            f"No upper box is filled, so the upper subtotal cannot be {subtotal}. "
            "List the filled boxes with --filled, or leave out --upper."
        )
    raise SimfarkleError(
        f"An upper subtotal of {subtotal} is impossible with only {listed(filled)} filled. "
        f"Check the sum, without the bonus: the nearest is {nearest(possible, subtotal)}."
    )


def nearest(possible: Ints, points: int) -> str:
    """The sorted values on either side of an impossible one, in words."""
    near = [*possible[possible < points][-1:], *possible[possible > points][:1]]
    return listed([f"{value:,}" for value in near], "or")


@functools.lru_cache(maxsize=16)
def _plain_fills(rules: Rules) -> tuple[list[dict[str, int]], list[int], set[int]]:
    """By hand, each box's fill; each fill's points; and the hands that have rules of their own."""
    game = game_tables(rules)
    by_hand = [dict(zip(rules.boxes, fills, strict=True)) for fills in game.fill_of[0].tolist()]
    return by_hand, game.fill_points.tolist(), set(game.yahtzees.tolist())


class Sheet:
    __slots__ = ("_fills", "_points", "_yahtzees", "card", "open", "rules")

    def __init__(self, rules: Rules, card: int) -> None:
        self.rules, self.card, self.open = rules, card, open_boxes(rules, card)
        self._fills, self._points, self._yahtzees = _plain_fills(rules)

    def scored(self, roll: int, rolls_left: int) -> int:
        """The hand that the roll is, if it is scored now."""
        return int(hand_of(game_tables(self.rules), roll, rolls_left)) if rolls_left else roll

    def _yahtzee_fills(self, hand: int) -> dict[str, int]:
        fills, legal = legal_fills(game_tables(self.rules), self.card, hand)
        return {box: int(fills[i]) for i, box in enumerate(self.rules.boxes) if legal[i]}

    def options(self, hand: int) -> dict[str, int]:
        points = self._points
        if hand in self._yahtzees:
            return {box: points[fill] for box, fill in self._yahtzee_fills(hand).items()}
        fills = self._fills[hand]
        return {box: points[fills[box]] for box in self.open}

    def fill(self, hand: int, box: str) -> int | None:
        """None for a box that the hand may not fill."""
        if hand in self._yahtzees:
            return self._yahtzee_fills(hand).get(box)
        return self._fills[hand][box] if box in self.open else None


def check_score(rules: Rules, scorecard: Scorecard, score: int) -> None:
    boxes = open_boxes(rules, scorecard.card)
    with_zero, with_yahtzee = (_scores(rules, scorecard, held) for held in (False, True))
    # Where bonuses are still to be had, a Yahtzee that is not mentioned is taken not to be there.
    possible = with_zero if boxes and rules.yahtzee_bonus else np.union1d(with_zero, with_yahtzee)
    possible = with_yahtzee if scorecard.has_yahtzee else possible
    if score in possible:
        return
    if len(boxes) == len(rules.boxes):
        raise SimfarkleError(
            f"No box is filled, so the score cannot be {score:,}. List the open boxes with --open."
        )
    upper = f" and an upper subtotal of {scorecard.upper}" * scorecard.upper_known
    card = f"those boxes filled{upper}" if boxes else f"a finished card{upper}"
    fix = f"Check the sum, with its bonuses: the nearest is {nearest(possible, score)}."
    if score in with_yahtzee:
        fix = "If the Yahtzee box holds a Yahtzee, add --has-yahtzee."
    elif not boxes and score < possible[0]:
        fix = "If boxes are still open, list them with --open."
    raise SimfarkleError(f"A score of {score:,} is impossible with {card}. {fix}")


def _scores(rules: Rules, scorecard: Scorecard, has_yahtzee: bool) -> Ints:
    """Every sum of what each filled box can hold. It takes no account of the order of play."""
    game, boxes = game_tables(rules), open_boxes(rules, scorecard.card)
    filled = [box for box in rules.boxes if box not in boxes]
    scores: Ints = np.flatnonzero(possible_subtotals(rules)[scorecard.card & game.upper_bits])
    if scorecard.upper_known:
        scores = np.array([scorecard.upper])
    scores = scores + rules.upper_bonus * (scores >= rules.upper_threshold)
    points = points_table(rules)[: 2 if rules.joker != "none" and "yahtzee" in filled else 1]
    for box in filled:
        held = points[:, :, rules.boxes.index(box)]
        if box == "yahtzee":
            bonuses = has_yahtzee * rules.yahtzee_bonus * np.arange(len(filled))
            held = np.add.outer(held[0, (game.five_of > 0) == has_yahtzee], bonuses)
        if box not in UPPER:
            scores = np.add.outer(np.unique(scores), np.unique(held))
    return np.unique(scores)


class Standing(NamedTuple):
    card: int
    upper: int
    score: int


def parse_table(
    rules: Rules, own: Scorecard, score: Count | None, rivals: Rivals | None
) -> list[Standing]:
    """Empty where there are no rivals."""
    one = isinstance(rivals, Mapping) or hasattr(rivals, "_asdict")
    given = [] if rivals is None else [rivals] if one else items_of(rivals, "rivals")
    if not given:
        if score is not None:
            raise SimfarkleError(
                "--score matters only against rivals. Add --rival, or leave it out."
            )
        return []
    if len(given) >= limits.DICE_PLAYERS:
        raise SimfarkleError(f"Give 1 to {limits.DICE_PLAYERS - 1} rivals, not {len(given)}.")
    table = [
        _standing(rules, own, score, "Against rivals, give your own points so far as --score.")
    ]
    for number, rival in enumerate(given, 1):
        try:
            table.append(_parse_rival(rules, rival))
        except SimfarkleError as error:
            # A rival's keys are the mover's options without their dashes.
            message = re.sub(rf"--(?={'|'.join(_KEYS)})", "", str(error))
            raise SimfarkleError(f"Rival {number}: {message}") from None
    _check_turn_order(rules, table)
    return table


def _standing(rules: Rules, scorecard: Scorecard, score: object, missing: str) -> Standing:
    if score is None and scorecard.card != empty_card(game_tables(rules)):
        raise SimfarkleError(missing)
    points = parse_count(0 if score is None else score, "score", 0, limits.POINTS)
    check_score(rules, scorecard, points)
    return Standing(scorecard.card, scorecard.upper, points)


def _parse_rival(rules: Rules, rival: Any) -> Standing:
    keys: dict[str, Any] = {}
    for name, value in _items(rival):
        key = parse_choice(name, "key", _KEYS)
        if key in keys:
            raise SimfarkleError(f"{key} is given twice. Remove one.")
        keys[key] = value
    score, open, filled, upper, has_yahtzee = map(keys.get, _KEYS)
    open = () if open is None and filled is None else open
    has_yahtzee = has_yahtzee is not None and parse_switch(has_yahtzee, "has-yahtzee")
    scorecard = parse_scorecard(rules, open, filled, upper, has_yahtzee, may_be_full=True)
    return _standing(rules, scorecard, score, f"Give their points so far, {_EXAMPLE}.")


def _items(rival: Any) -> Iterable[tuple[object, object]]:
    if hasattr(rival, "_asdict"):  # one of a policy's `turn.rivals`
        rival = rival._asdict()
    if isinstance(rival, Mapping):
        return rival.items()
    if not isinstance(rival, str):
        raise SimfarkleError(f"Give text, {_EXAMPLE}, or a dict; not {quoted(rival)}.")
    items: list[tuple[object, object]] = []
    for part in filter(None, map(str.strip, rival.split(";"))):
        name, equals, value = part.partition("=")
        is_switch = not equals and plain_name(name).startswith("has")
        if not is_switch and (not equals or _ANOTHER_KEY.search(value)):
            raise SimfarkleError(
                f"Cannot read {quoted(part)}. Write key=value, with semicolons between, {_EXAMPLE}."
            )
        items.append((name, is_switch or value.strip()))
    return items


def _check_turn_order(rules: Rules, table: list[Standing]) -> None:
    own, *others = (boxes_left(game_tables(rules), each.card) for each in table)
    moved = 0
    for number, count in enumerate(others, 1):
        if not count and own > 1:
            need = max(table[number].score - table[0].score + 1, 1)
            raise SimfarkleError(
                f"Rival {number} is out of turn: nobody has finished while you have {own} boxes "
                f"open.\nList their boxes with open=. To beat a final score, give advise --need "
                f"{need} in place of --score and --rival."
            )
        if count not in (own, own - 1):
            raise SimfarkleError(
                f"Rival {number} has {counted(count, 'box', 'boxes')} open and you have {own}, but "
                "players take turns: a rival has as many as you, or one fewer. Check the lists."
            )
        if count == own and moved:
            raise SimfarkleError(
                f"Rival {moved} has played this round and rival {number} has not, so rival "
                f"{number} moves sooner. List the rivals from the next to move."
            )
        if count == own - 1:
            moved = number
