"""Golf's rules and layouts in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from simfarkle.core.inputs.cards import NAMES, cards_text
from simfarkle.golf.keys import Keys

_FLIPS = {
    "never": "A drawn card may be discarded instead; nothing is turned up",
    "optional": "A drawn card may be discarded instead; you may then turn a card up",
    "must": "A drawn card may be discarded instead; you must then turn a card up",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (abs(count) != 1)}".replace("-", "−")


def points_text(points: int) -> str:
    return counted(points, "point")


def layout_text(ranks: Sequence[int]) -> str:
    return f"{cards_text(ranks[:3])} / {cards_text(ranks[3:])}"


def rules_in_words(rules: Keys) -> dict[str, str]:
    values = {NAMES[rank]: value for rank, value in enumerate(rules.values, 1)}
    odd = [f"{name} = {value}" for name, value in values.items() if name != str(value)]
    rest = "; the rest at face value" * (len(odd) < len(values))
    twos = f"; two 2s score {rules.pair_of_twos}" * bool(rules.pair_of_twos)
    ending = "the others get one last turn" if rules.final_turn else "the hole ends at once"
    return {
        "Deal": f"{rules.players} players, {counted(rules.decks, 'deck')}; "
        "six cards each, face down in two rows; turn two up",
        "Turn": "Take the top discard or draw, and swap it, face up, for any card of yours",
        "Discarding": _FLIPS[rules.flip_on_discard],
        "Cards": (", ".join(odd) + rest).replace("-", "−"),
        "Pairs": f"A column of equal rank scores 0{twos}".replace("-", "−"),
        "Going out": f"When a player has six cards up, {ending}; face-down cards count",
        "Stalling": f"A hole is scored as it lies after {counted(rules.max_turns, 'turn')}",
        "Winning": f"The lowest total after {counted(rules.holes, 'hole')}; the starter moves on",
    }


def stalled_notes(stalled: int, rules: Keys) -> list[str]:
    if not stalled:
        return []
    turns = counted(rules.max_turns, "turn")
    return [f"{counted(stalled, 'hole')} stalled: scored as the cards lay after {turns}."]


def move_text(move: Mapping[str, Any], card: int) -> str:
    name, slot = NAMES[card], move["slot"]
    return {
        "draw": "Draw from the stock",
        "take": f"Take the {name} into slot {slot}",
        "swap": f"Put the {name} in slot {slot}",
        "discard": f"Discard the {name}" + f" and turn up slot {slot}" * bool(slot),
    }[move["action"]]


def listed(items: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
