"""Farkle's rules and moves in plain words."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.report.phrases import capital, counted, listed, number_word, pattern_in_words
from simfarkle.farkle.keys import JOKER, Keys, has_streak_penalty, set_points
from simfarkle.farkle.scoring import singles

_SETS = {3: "Three of a kind", 4: "Four of a kind", 5: "Five of a kind", 6: "Six of a kind"}
_HOT_DICE = {
    "optional": "With all {0} kept, bank or roll all {0} again",
    "forced": "With all {0} kept, you must roll all {0} again",
    "off": "With all {0} kept, the turn ends, and is banked if it may be",
}
_PRESSES: dict[object, str] = {
    False: "Once all have opened",
    True: "Opened or not",
    "own": "Once you have opened",
}
_KEEP_RULES = {
    "most": "Keep the dice that score most.",
    "simple": (
        "If every die scores, or if taking the most points would have you bank, take the most. "
        "Otherwise keep as few dice as you can, the best-scoring of those, and roll the rest."
    ),
    "best": "Keep what max-points would keep, which takes a computer.",
}


def points_caution(rules: Keys, remedy: str) -> list[str]:
    """For advice by points, where a bank also hands dice to the next player."""
    caution = f"This plays for points, which with the press loses games: {remedy}."
    return [caution] * rules.press


def far_from_the_end(rules: Keys) -> list[str]:
    """For answers by points, which no rule about winning can enter."""
    notes = ["The exact target is taken as too far off to pass."] * rules.exact_target
    return notes + ["A throw that wins at once counts for its points alone."] * bool(
        rules.instant_win
    )


def tries_in_words(rules: Keys) -> str:
    return f"A lone die is thrown until it scores, up to {number_word(rules.last_die_tries)} times"


def threshold_text(points: int | None, least: float) -> str:
    """`least` is the lowest total that the choice can come up at."""
    return "never" if points is None else "any total" if points <= least else f"{points:,}"


def switches(totals: Ints, holds: Bools) -> list[int]:
    """The totals at which something starts to hold, stops, starts again, and so on."""
    return [int(total) for total in totals[np.diff(holds, prepend=False)]]


def ranges_text(turns: Sequence[int], step: int, least: float) -> str:
    """`switches` as "450–650 and from 2,500". Totals below `least` go unnamed."""
    parts = []
    for low, stop in itertools.zip_longest(turns[::2], turns[1::2]):
        if stop is None:
            parts.append("any total" if low <= least else f"from {low:,}")
        elif stop - step == max(low, least):
            parts.append(f"{stop - step:,}")
        elif stop > least:
            parts.append(f"{'up to ' if low <= least else f'{low:,}–'}{stop - step:,}")
    return " and ".join(parts) or "never"


def face_names(faces: Iterable[int]) -> list[int | str]:
    """As results list them: J for a joker, and x for a die set aside."""
    return [{JOKER: "J", 0: "x"}.get(face, face) for face in faces]


def faces_text(faces: Iterable[int]) -> str:
    return " ".join(map(str, face_names(faces)))


def dice_count(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def names_in_words(names: Iterable[str]) -> str:
    """Players in a list, with neighbours of one name counted: "2 × random and max-points"."""
    runs = [(name, len(list(alike))) for name, alike in itertools.groupby(names)]
    return " and ".join(name if count == 1 else f"{count} × {name}" for name, count in runs)


def thresholds_in_words(thresholds: Sequence[int | None]) -> str:
    """Thresholds for one die upwards: "from 300 with 1 to 3 dice; never with 4 to 6 dice"."""
    parts = []
    for points, alike in itertools.groupby(enumerate(thresholds, 1), key=lambda item: item[1]):
        counts = [dice for dice, _ in alike]
        dice = dice_count(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]} dice"
        when = "never" if points is None else f"from {points:,}" if points else "always"
        parts.append(f"{when} with {dice}")
    return "; ".join(parts)


def policy_in_words(
    rules: Keys, keep: str, bank_at: Sequence[int | None], press_from: Sequence[int | None]
) -> list[str]:
    banks = thresholds_in_words(bank_at[: -1 if rules.hot_dice == "off" else None])
    presses = thresholds_in_words(press_from[: None if rules.press_hot_dice else -1])
    return [_KEEP_RULES[keep], f"Bank {banks}.", *[f"Press {presses}."] * rules.press]


def rules_in_words(rules: Keys) -> dict[str, str]:
    return scoring_in_words(rules) | play_in_words(rules)


def scoring_in_words(rules: Keys) -> dict[str, str]:
    ones = {"A single 1": rules.one, "A single 5": rules.five}
    others: dict[str, int | str] = {
        "Straight, 1-6": rules.straight * (rules.dice >= 6),
        "Low straight, 1-5": rules.low_straight * (rules.dice >= 5),
        "High straight, 2-6": rules.high_straight * (rules.dice >= 5),
        "Three different pairs": rules.three_pairs * (rules.dice >= 6),
        "Four and a pair": rules.four_and_pair * (rules.dice >= 6),
        "Two triplets": rules.two_triplets * (rules.dice >= 6),
        "Full house": rules.full_house if rules.dice >= 5 else 0,
        f"{number_word(rules.dice).capitalize()} dice with no score": rules.nothing,
    }
    words = {name: f"{points:,}" for name, points in ones.items() if points}
    for count, name in list(_SETS.items())[: rules.dice - 2]:
        by_face = set_points(rules, count)
        if len(set(by_face)) > 1:
            words[name] = "; ".join(f"{face}s {n:,}" for face, n in enumerate(by_face, 1) if n)
        elif by_face[0]:
            words[name] = f"{by_face[0]:,}"
    for name, points in others.items():
        if isinstance(points, str):
            words[name] = f"Its three of a kind, plus {int(points):,}"
        elif points:
            words[name] = f"{points:,}"
    for pattern, points in rules.extra:
        name = capital(pattern_in_words(pattern))
        words[f"{name} ({pattern})" if name in words else name] = f"{points:,}"
    return words


def play_in_words(rules: Keys) -> dict[str, str]:
    return _turn_in_words(rules) | _press_in_words(rules) | _end_in_words(rules)


def _turn_in_words(rules: Keys) -> dict[str, str]:
    dice, words = number_word(rules.dice), {}
    if rules.dice != 6:
        words["Dice"] = dice.capitalize()
    if rules.combinations == "full-throw":
        words["Combinations"] = f"Only in a throw of all {dice}; fewer dice score singles alone"
    if rules.last_die_tries > 1:
        words["Last die"] = tries_in_words(rules)
    words["Keeping"] = f"Keep {rules.keep} of the scoring dice, then bank or roll the rest"
    if rules.opening:
        where = "the turn" if rules.opening_counts == "turn" else "one roll's keep"
        words["Opening"] = f"With no score yet, you need {rules.opening:,} in {where} to bank"
    if rules.min_bank:
        words["Least bank"] = f"{rules.min_bank:,} on every turn"
    if limits := bank_limits(rules):
        words["Banking"] = f"Only {limits}"
    words["Hot dice"] = _HOT_DICE[rules.hot_dice].format(dice)
    if rules.hot_dice_from and rules.hot_dice != "off":
        words["Hot dice"] += f"; below {rules.hot_dice_from:,} the turn ends there"
    return words


def bank_limits(rules: Keys) -> str:
    """What "only" goes before; empty where any total may be banked after any keep."""
    faces = listed((str(face) for (face,) in sorted(singles(rules))), "or")
    limits = [f"a multiple of {rules.bank_step:,}"] * bool(rules.bank_step)
    limits += [f"after a keep with a single {faces}"] * rules.bank_needs_single
    return ", and only ".join(limits)


def _press_in_words(rules: Keys) -> dict[str, str]:
    if not rules.press:
        return {"Press": "None"}
    when = _PRESSES[rules.press_unopened]
    text = f"{when}, you may roll on from the last bank's dice and total"
    text += " (hot dice too)" * rules.press_hot_dice
    if rules.press_unopened is True and rules.opening:
        by_roll = rules.opening_counts == "roll"
        text += "; opening still takes one keep" if by_roll else "; it counts towards opening"
    return {"Press": text + "; not a total that reaches the target" * rules.exact_target}


def _end_in_words(rules: Keys) -> dict[str, str]:
    words, target = {}, f"{'exactly ' * rules.exact_target}{rules.target:,}"
    if has_streak_penalty(rules):
        streak, cost = rules.farkle_streak, "your whole score"
        if rules.streak_penalty != "all":
            cost = f"{rules.streak_penalty:,}; no score falls below {rules.score_floor:,}"
        words["Farkles"] = f"{streak} in a row cost" if streak > 1 else "Each one costs"
        words["Farkles"] += f" {cost}"
    last = "the round is played out" if rules.equal_turns else "the others get one last turn"
    words["Winning"] = f"The first to bank {target} wins"
    if rules.final_round:
        words["Winning"] = f"At {target}, {last}; the highest score wins"
    if rules.rounds:
        words["Winning"] = f"Everybody has {counted(rules.rounds, 'turn')}; the highest score wins"
    if rules.exact_target:
        words["Exact target"] = (
            "No keep may take you past it, and a roll with no other is a farkle; "
            "a total that lands on it is always banked"
        )
    if rules.instant_win:
        faces = " or ".join(f"{face}s" for face in rules.instant_win)
        faces = "of a kind" if len(rules.instant_win) == 6 else faces
        words["Instant win"] = f"{number_word(rules.dice).capitalize()} {faces} in one throw"
    return words
