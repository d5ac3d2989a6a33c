"""Cards, rivals and chances of winning, in the words that `advise` and `solve` share."""

from collections.abc import Sequence

from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.phrases import FINEST, chance_in_full, listed
from simfarkle.yahtzee.boxes import box_label
from simfarkle.yahtzee.model.state import Scorecard, Standing, open_boxes
from simfarkle.yahtzee.model.tables import box_bit, game_tables
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.chances import LEAST_ESTIMATE, standard_error


def card_in_words(rules: Rules, card: int) -> str:
    boxes = open_boxes(rules, card)
    filled = [box for box in rules.boxes if box not in boxes]
    if not filled or not boxes:
        return "every box filled" if filled else "an empty card"
    shorter, state = (filled, "filled") if len(filled) < len(boxes) else (list(boxes), "open")
    return f"{listed([box_label(box) for box in shorter])} {state}"


def position_in_words(rules: Rules, own: Scorecard, table: Sequence[Standing]) -> str:
    parts = [card_in_words(rules, own.card), *[f"upper subtotal {own.upper}"] * own.upper_known]
    if table:
        rivals = listed([f"{rival.score:,}" for rival in table[1:]])
        parts.append(f"{table[0].score:,} against {rivals}")
    return "; ".join(parts)


def zero_notes(rules: Rules, card: int, rivals: Sequence[Standing] = ()) -> list[str]:
    """Where a Yahtzee that nobody mentioned would change the answer."""

    def taken_for_zero(card: int) -> bool:
        filled = "yahtzee" in rules.boxes and not card & box_bit(rules, "yahtzee")
        return bool(rules.yahtzee_bonus) and filled and 0 < card < game_tables(rules).yahtzee_bit

    return [
        f"{whose} Yahtzee box is taken to hold 0; if it does not, add {key}."
        for whose, key, each in [
            ("The", "--has-yahtzee", card),
            *((f"Rival {n}'s", "has-yahtzee", rival.card) for n, rival in enumerate(rivals, 1)),
        ]
        if taken_for_zero(each)
    ]


def method_note(method: str, chance: float) -> str:
    if method == "exact":
        return "The chances are exact, if everybody plays to win. A tie shares the win."
    margin = Z95 * standard_error(method, chance)
    return (
        f"The chances are estimates, if everybody plays to win: yours is good to ± {margin:.2%} "
        "(95%). A tie shares the win."
    )


def chance_in_words(chance: float, spec: str, method: str = "exact") -> str:
    """Never rounded to no chance, or to a certainty."""
    if method == "estimate":
        if chance < LEAST_ESTIMATE:
            return f"under {LEAST_ESTIMATE:.2%}"
        sure = 1 - LEAST_ESTIMATE
        return f"over {sure:.2%}" if chance > sure else f"about {chance:{spec}}"
    if chance > 1 - FINEST:
        return f"over {1 - FINEST:.5%}"
    return format(chance, spec) if chance >= FINEST else chance_in_full(chance)


def is_certain(chance: float) -> bool:
    return chance > 1 - 1e-13
