"""A table of players as people describe it, checked against the rules. The mover comes first."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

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
from simfarkle.core.report.phrases import counted
from simfarkle.yahtzee.model.reachable import check_score
from simfarkle.yahtzee.model.scorecard import Scorecard, parse_scorecard
from simfarkle.yahtzee.model.tables import boxes_left, empty_card, game_tables
from simfarkle.yahtzee.rules import Rules

RivalLike = str | Mapping[str, Any]
Rivals = Iterable[RivalLike] | RivalLike
"""Each as `"score=210; open=chance,full-house; upper=55; has-yahtzee"`, or a dict of those keys."""

_KEYS = ("score", "open", "filled", "upper", "has-yahtzee")
_EXAMPLE = 'as in "score=210; open=chance,full-house; upper=55"'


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
        if part.count("=") != 1 and not is_switch:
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
