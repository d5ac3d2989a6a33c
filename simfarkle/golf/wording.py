"""Golf in plain words: its rules, layouts and moves."""

from collections.abc import Mapping, Sequence
from typing import Any

from simfarkle.core.inputs.notation import JOKER, NAMES
from simfarkle.core.report.phrases import counted, listed, number_word
from simfarkle.golf.keys import Keys, cards_to_cancel, joker_pair_points, slot_count

_FLIPS = {
    "never": "nothing is turned up",
    "optional": "you may then turn a card up",
    "must": "you must then turn a card up",
    "must-but-last": "you must then turn a card up, unless it is your last",
}
_CANCELS = {
    "columns": "A column of equal rank scores 0",
    "lines": "A column or a row of equal rank scores 0",
    "anywhere": "Any two cards of equal rank score 0, and a third counts",
    "none": "Equal ranks do not cancel",
}


def card_name(rank: int) -> str:
    """For a sentence, where a joker's sign would not read."""
    return "joker" if rank == JOKER else NAMES[rank]


def points_text(points: int) -> str:
    return counted(points, "point")


def in_rows(cells: Sequence[str], columns: int) -> list[tuple[str, ...]]:
    return [tuple(cells[first : first + columns]) for first in range(0, len(cells), columns)]


def layout_text(ranks: Sequence[int], columns: int, face_down: int = 0) -> str:
    """A card that is known, though `face_down` has the bit of its slot, is in brackets."""
    cells = [
        f"({NAMES[rank]})" if rank and face_down >> slot & 1 else NAMES[rank]
        for slot, rank in enumerate(ranks, 1)
    ]
    return " / ".join(map(" ".join, in_rows(cells, columns)))


def slots_text(slots: Sequence[int], joiner: str = "and") -> str:
    noun = "slots" if len(slots) > 1 and joiner == "and" else "slot"
    return f"{noun} {listed(map(str, slots), joiner)}"


def rules_in_words(rules: Keys) -> dict[str, str]:
    words = {
        "Deal": f"{rules.players} players, {_pack(rules)}; {number_word(slot_count(rules))} cards "
        f"each, face down in {number_word(rules.rows)} rows; {_opening(rules)}",
        "Turn": _turn(rules),
        "Discarding": f"A drawn card may be discarded instead; {_FLIPS[rules.flip_on_discard]}",
        "Cards": _values(rules),
        "Pairs": _cancelling(rules),
        "Going out": _going_out(rules),
        "Stalling": f"A hole is scored as it lies after {counted(rules.max_turns, 'turn')}",
        "Winning": _winning(rules),
    }
    return {heading: text.replace(" -", " −") for heading, text in words.items()}


def _pack(rules: Keys) -> str:
    decks = counted(rules.decks, "deck")
    if not rules.jokers:
        return decks
    return f"{decks} with {counted(rules.jokers, 'joker')}{' each' if rules.decks > 1 else ''}"


def _opening(rules: Keys) -> str:
    which = number_word(rules.turn_up) if rules.turn_up else "none"
    if isinstance(rules.turn_up_slots, tuple):
        which = slots_text(rules.turn_up_slots)
    opening = f"peek at {which}" if rules.peek else f"turn {which} up"
    return f"{opening}, at random" if rules.turn_up_slots == "random" and rules.turn_up else opening


def _turn(rules: Keys) -> str:
    lying = "face down" if rules.peek else "face up"
    replaced = "any card" if rules.replace == "any" else "a face-down card"
    turn = f"Take the top discard or draw, and swap it, {lying}, for {replaced} of yours"
    return f"{turn}; or just turn one of your cards up" if rules.flip_as_turn else turn


def _values(rules: Keys) -> str:
    values = {NAMES[rank]: value for rank, value in enumerate(rules.values, 1)}
    if rules.jokers:
        values["joker"] = rules.joker_value
    odd = [f"{name} = {value}" for name, value in values.items() if name != str(value)]
    return ", ".join(odd) + ("; the rest at face value" if len(odd) < len(values) else "")


def _cancelling(rules: Keys) -> str:
    clauses = [_CANCELS[rules.cancel]]
    several = number_word(cards_to_cancel(rules))
    for cards, points in (("2s", rules.pair_of_twos), ("jokers", joker_pair_points(rules))):
        if points and rules.cancel != "none":
            clauses.append(f"{several} {cards} score {points}")
    if matched := rules.matched_columns[: rules.columns - 1]:
        counts = [number_word(count) for count, _ in enumerate(matched, 2)]
        if len(matched) < rules.columns - 1:
            counts[-1] += " or more"
        points_added = listed(map(str, matched), "or")
        clauses.append(f"{listed(counts, 'or')} such columns of one rank add {points_added}")
    return "; ".join(clauses)


def _going_out(rules: Keys) -> str:
    ways = []
    if rules.knock:
        ways.append("spends a turn to knock")
    if not rules.peek or rules.flip_as_turn or rules.flip_on_discard != "never":
        ways.append(f"has {number_word(slot_count(rules))} cards up")
    ending = "the others get one last turn" if rules.final_turn else "the hole ends at once"
    words = f"When a player {listed(ways, 'or')}, {ending}; face-down cards count"
    if not rules.going_out_penalty:
        return words
    doubles = rules.going_out_penalty == "double"
    penalty = "doubles a score above 0" if doubles else f"adds {rules.going_out_penalty}"
    return f"{words}; whoever went out {penalty} if another player scores less"


def _winning(rules: Keys) -> str:
    early = f", or once somebody reaches {rules.score_limit:,}" if rules.score_limit else ""
    return f"The lowest total after {counted(rules.holes, 'hole')}{early}; the starter moves on"


def stalled_notes(stalled: int, rules: Keys) -> list[str]:
    if not stalled:
        return []
    turns = counted(rules.max_turns, "turn")
    return [f"{counted(stalled, 'hole')} stalled: scored as the cards lay after {turns}."]


def move_text(move: Mapping[str, Any], card: int) -> str:
    name, where = card_name(card), slots_text(move["slots"], "or")
    return {
        "knock": "Knock",
        "draw": "Draw from the stock",
        "flip": f"Turn up {where}",
        "take": f"Take the {name} into {where}",
        "swap": f"Put the {name} in {where}",
        "discard": f"Discard the {name}" + (f" and turn up {where}" if move["slots"] else ""),
    }[move["action"]]
