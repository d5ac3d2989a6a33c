"""The policy `card` in words."""

from simfarkle.core.arrays import Record
from simfarkle.golf.model.scoring import SLOTS
from simfarkle.golf.policies.card_fitting import card_numbers
from simfarkle.golf.policies.card_player import patient_turns
from simfarkle.golf.rules import Rules
from simfarkle.golf.wording import points_text


def card_sentences(rules: Rules) -> dict[str, list[str]]:
    """By their heading."""
    mind: Record = card_numbers(rules)[0]
    numbers = {name: int(mind[name]) for name in mind.dtype.names}
    opening = "both cards of the first column" if numbers["one_column"] else "slots 1 and 2"
    opening = ("nothing", "slot 1", opening)[rules.turn_up]
    sentences = {
        "To start": [f"Turn up {opening} (the slots are 1 2 3 over 4 5 6)."],
        "What a card saves": _saving(numbers),
        "Your turn": _turn(numbers, rules),
        "Going out": _going_out(numbers, rules),
    }
    if rules.final_turn:
        sentences["Once someone is out"] = [
            f"Count a face-down card as {numbers['last_hidden']}, and add or take off nothing.",
            f"Take the discard if it saves {numbers['last_take']} or more; otherwise draw, "
            "and play the card if it saves anything.",
        ]
    return {
        heading: [line.replace(" -", " −") for line in lines]
        for heading, lines in sentences.items()
    }


def _saving(numbers: dict[str, int]) -> list[str]:
    lines = [
        f"Count each face-down card as {numbers['hidden']}. In any slot, a card saves what it "
        "takes off that column's score."
    ]
    bonuses = {"pair_bonus": "it makes a pair", "column_bonus": "the whole column is face down"}
    added = [f"{numbers[name]} if {when}" for name, when in bonuses.items() if numbers[name]]
    if added:
        lines.append(f"Add {', or '.join(added)}.")
    if numbers["gift"]:
        lines.append(
            f"Take off {numbers['gift']} if it would throw out a face-up card whose rank the next "
            "player shows unpaired."
        )
    return lines


def _turn(numbers: dict[str, int], rules: Rules) -> list[str]:
    lines = [
        f"Take the discard if it saves {numbers['take']} or more. Otherwise draw, and play the "
        f"card if it saves {numbers['keep']} or more.",
        "Put a card where it saves most; between equals, in the lowest slot.",
    ]
    if rules.flip_as_turn:
        lines.append(_flip_for_draw(numbers))
    if rules.flip_on_discard == "must":
        lines.append("After a discard, turn up your first face-down card.")
    elif rules.flip_on_discard == "optional":
        flip = "your first face-down card, unless it is your only one"
        lines.append(f"After a discard, turn up {flip if numbers['flips'] else 'nothing'}.")
    return lines


def _flip_for_draw(numbers: dict[str, int]) -> str:
    down = numbers["flip_down"]
    if not down:
        return "Never spend a turn on turning a card up."
    which = "last" if down == 1 else "first"
    few = f"you have {down} or fewer of them and " * (1 < down < SLOTS)
    return (
        f"Instead of drawing, turn up your {which} face-down card if {few}your score is "
        f"{_standing(numbers['flip_lead'])}, with every face-down card as {numbers['last_hidden']}."
    )


def _standing(lead: int) -> str:
    if lead > 0:
        return f"at least {points_text(lead)} below everyone else's"
    if lead < 0:
        return f"at most {points_text(-lead)} above anyone else's"
    return "no higher than anyone else's"


def _going_out(numbers: dict[str, int], rules: Rules) -> list[str]:
    where = _standing(-numbers["behind"])
    penalty = rules.going_out_penalty
    allowing = f" That allows for the penalty of {penalty}." if penalty else ""
    forced_flip = (
        "A discard would turn that card up, so it needs the same score, with your own counted "
        "likewise; failing that, play whatever you draw."
    )
    return [
        f"Use the slot of your last face-down card only if your score would then be {where}, "
        f"counting their face-down cards as {numbers['last_hidden']}.{allowing}",
        *[forced_flip] * (rules.flip_on_discard == "must"),
        f"Once you have had {patient_turns(penalty)} turns, stop checking the scores.",
    ]
