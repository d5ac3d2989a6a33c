"""One hole in words, for `replay`. Each line is a player, what they did, and their layout."""

from collections.abc import Iterator

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.golf.model.hole import make_move, next_answer, penalty_of, points_of
from simfarkle.golf.model.table import FLIP, KNOCK, NO_SLOT, OVER, PLACE, TAKE, TURN_UP
from simfarkle.golf.wording import card_name, layout_text

Line = tuple[int, str, str]


def turns_told(hole: Record) -> Iterator[Line]:
    """Play a dealt hole. A layout is as its owner knows it."""
    table, words = hole["table"], []
    slots = range(1, table["slots"] + 1)
    for place in range(table["players"] if hole["opening"] and table["turn_up"] else 0):
        player = int(table["player"] + place) % int(table["players"])
        opened = [slot for slot in slots if not table["blind"][player] >> slot & 1]
        seen = [_seeing(hole, player, slot, opening=True) for slot in opened]
        yield player, ", ".join(seen), _layout(hole, player)
    while table["question"] != OVER:
        player, turns, was_out = int(table["player"]), table["turns"], table["first_out"]
        words.append(_make_move_in_words(hole))
        if table["first_out"] != was_out and not table["face_down"][player]:
            words.append("goes out")
        if table["player"] != player or table["turns"] != turns:
            yield player, ", ".join(filter(None, words)), _layout(hole, player)
            words = []


def scores_told(hole: Record) -> Iterator[Line]:
    """Once they have been added to the totals."""
    table = hole["table"]
    for player in range(table["players"]):
        scored = f"scores {points_of(hole, player)}"
        if penalty := penalty_of(hole, player):
            scored += f" with the penalty of {penalty}"
        cards = layout_text(hole["cards"][player, 1 : table["slots"] + 1], table["columns"])
        yield player, f"{scored}, for a total of {table['totals'][player]}", cards


def _layout(hole: Record, player: int) -> str:
    table = hole["table"]
    known = [
        FACE_DOWN if table["blind"][player] >> slot & 1 else hole["cards"][player, slot]
        for slot in range(1, table["slots"] + 1)
    ]
    return layout_text(known, table["columns"], table["face_down"][player])


def _seeing(hole: Record, player: int, slot: int, opening: bool) -> str:
    verb = "peeks at" if opening and hole["table"]["peek"] else "turns up"
    return f"{verb} {card_name(hole['cards'][player, slot])} in slot {slot}"


def _make_move_in_words(hole: Record) -> str:
    table = hole["table"]
    player, question, answer = int(table["player"]), table["question"], next_answer(hole)
    make_move(hole, answer)
    card = card_name(table["card"])
    if question == KNOCK:
        return "knocks" if answer else ""
    if question == TAKE:
        return f"{'takes the' if answer else 'draws'} {card}"
    if question == PLACE:
        return "discards it" if answer == NO_SLOT else f"swaps it for the {card} in slot {answer}"
    if answer == NO_SLOT:
        return "turns nothing up" if question == FLIP else ""
    return _seeing(hole, player, answer, opening=question == TURN_UP)
