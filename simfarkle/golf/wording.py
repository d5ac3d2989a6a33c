"""Golf's rules and layouts in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from simfarkle.core.inputs.cards import JOKER, NAMES, cards_text
from simfarkle.core.report.phrases import counted
from simfarkle.golf.keys import Keys, joker_pair_points

_FLIPS = {
    "never": "A drawn card may be discarded instead; nothing is turned up",
    "optional": "A drawn card may be discarded instead; you may then turn a card up",
    "must": "A drawn card may be discarded instead; you must then turn a card up",
}
OPENINGS = ("none", "one", "two")
"""By `turn_up`."""


def card_name(rank: int) -> str:
    """For a sentence, where a joker's sign would not read."""
    return "joker" if rank == JOKER else NAMES[rank]


def points_text(points: int) -> str:
    return counted(points, "point")


def layout_text(ranks: Sequence[int]) -> str:
    return f"{cards_text(ranks[:3])} / {cards_text(ranks[3:])}"


def rules_in_words(rules: Keys) -> dict[str, str]:
    values = {NAMES[rank]: value for rank, value in enumerate(rules.values, 1)}
    values |= {"joker": rules.joker_value} if rules.jokers else {}
    odd = [f"{name} = {value}" for name, value in values.items() if name != str(value)]
    rest = "; the rest at face value" * (len(odd) < len(values))
    twos = f"; two 2s score {rules.pair_of_twos}" * bool(rules.pair_of_twos)
    jokers = f"; two jokers score {rules.pair_of_jokers}" if joker_pair_points(rules) else ""
    added = f" with {counted(rules.jokers, 'joker')}{' each' * (rules.decks > 1)}"
    penalty = f"; whoever went out adds {rules.going_out_penalty} if another player scores less"
    ending = "the others get one last turn" if rules.final_turn else "the hole ends at once"
    return {
        "Deal": f"{rules.players} players, {counted(rules.decks, 'deck')}"
        f"{added * bool(rules.jokers)}; "
        f"six cards each, face down in two rows; turn {OPENINGS[rules.turn_up]} up",
        "Turn": "Take the top discard or draw, and swap it, face up, for any card of yours"
        + "; or just turn one of your cards up" * rules.flip_as_turn,
        "Discarding": _FLIPS[rules.flip_on_discard],
        "Cards": (", ".join(odd) + rest).replace("-", "−"),
        "Pairs": f"A column of equal rank scores 0{twos}{jokers}".replace("-", "−"),
        "Going out": f"When a player has six cards up, {ending}; face-down cards count"
        + penalty * bool(rules.going_out_penalty),
        "Stalling": f"A hole is scored as it lies after {counted(rules.max_turns, 'turn')}",
        "Winning": f"The lowest total after {counted(rules.holes, 'hole')}; the starter moves on",
    }


def stalled_notes(stalled: int, rules: Keys) -> list[str]:
    if not stalled:
        return []
    turns = counted(rules.max_turns, "turn")
    return [f"{counted(stalled, 'hole')} stalled: scored as the cards lay after {turns}."]


def move_text(move: Mapping[str, Any], card: int) -> str:
    name, slot = card_name(card), move["slot"]
    return {
        "draw": "Draw from the stock",
        "flip": f"Turn up slot {slot}",
        "take": f"Take the {name} into slot {slot}",
        "swap": f"Put the {name} in slot {slot}",
        "discard": f"Discard the {name}" + f" and turn up slot {slot}" * bool(slot),
    }[move["action"]]
