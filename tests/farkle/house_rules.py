"""Seeded random house rules. They load as a file does, since some of their keys are idle."""

import contextlib
import random

from simfarkle import farkle
from simfarkle.core.inputs.errors import SimfarkleError


def random_rules(seed, **fixed):
    pick = random.Random(seed).choice
    keys = {
        "one": pick([100, 100, 50, 150]),
        "five": pick([50, 50, 0, 100]),
        "three_of_a_kind": pick([(1000, 200, 300, 400, 500, 600), 300, (0, 200, 0, 400, 500, 600)]),
        "four_of_a_kind": pick([0, "x2", 1000]),
        "five_of_a_kind": pick([0, "x3", 2000]),
        "six_of_a_kind": pick([0, "x4", 3000]),
        "straight": pick([0, 1000, 1500]),
        "three_pairs": pick([0, 500, 1500]),
        "low_straight": pick([0, 500]),
        "high_straight": pick([0, 750]),
        "four_and_pair": pick([0, 1500]),
        "two_triplets": pick([0, 2500]),
        "full_house": pick([0, 0, 650]),
        "nothing": pick([0, 0, 500]),
        "opening": pick([0, 300, 525]),
        "opening_counts": pick(["turn", "roll"]),
        "min_bank": pick([0, 0, 350, 1225]),
        "keep": pick(["any", "any", "all"]),
        "hot_dice": pick(["optional", "forced", "off"]),
        "hot_dice_from": pick([0, 0, 1500]),
        "press": pick([True, False]),
        "press_hot_dice": pick([True, False]),
    }
    if random.Random(f"plus {seed}").random() < 0.25:
        keys |= {"four_of_a_kind": "+1000", "full_house": "+250"}
    return farkle.Rules._load_stored("miami", keys | fixed)


def with_further_keys(rules, seed, **fixed):
    """A mixture of the further keys on top: the first that this seed draws and that loads."""
    pick = random.Random(f"further {seed}").choice
    for _ in range(100):
        keys = {
            "dice": pick([3, 4, 5, 5, 6, 7]),
            "combinations": pick(["any-roll", "any-roll", "full-throw"]),
            "last_die_tries": pick([1, 1, 2, 3]),
            "bank_needs_single": pick([False, True]),
            "bank_step": pick([0, 0, 100, 150, 200]),
            "instant_win": pick([(), (1,), (2, 3, 4, 6)]),
            "exact_target": pick([False, True]),
            "equal_turns": rules.final_round and pick([False, True]),
            "press_unopened": rules.press and pick([False, True, True]),
        }
        with contextlib.suppress(SimfarkleError):
            return farkle.Rules._load_stored(rules, keys | fixed)
    raise AssertionError("no mixture loads")


def tiny_rules(seed, final_round):
    """Few combinations and a low target, with every kind of rule about the game in turn."""
    pick = random.Random(seed).choice
    hot_dice = ["off", "optional", "off", "forced"][seed % 4]
    streaks = [
        {},
        {"farkle_streak": 2, "streak_penalty": 150, "score_floor": -100},
        {"farkle_streak": 2, "streak_penalty": "all"},
        {"farkle_streak": 1, "streak_penalty": 100},
        {},
    ]
    keys = dict(
        five=0,
        three_of_a_kind=(300, 200, 0, 0, 0, 0),
        target=pick([300, 350]),
        opening=pick([0, 200, 300]),
        opening_counts=pick(["turn", "roll"]),
        min_bank=pick([0, 0, 200]),
        keep=pick(["any", "all"]),
        hot_dice=hot_dice,
        hot_dice_from=pick([0, 700]),
        press=seed % 3 != 2,
        press_hot_dice=pick([True, False]),
        final_round=final_round or hot_dice == "off",
        **streaks[seed % 5],
    )
    return farkle.Rules._load_stored("busche-neller", keys)


def with_inventions(rules, seed, **fixed):
    """Some combinations of a family's own on top, and perhaps its own rule for the press."""
    chooser = random.Random(f"inventions {seed}")
    patterns = ["AA", "2", "66", "123", "AAB", "1AA", "AABB", "1234", "AAAB", "6AABB", "ABCDE"]
    patterns = [pattern for pattern in patterns if len(pattern) <= rules.dice]
    for _ in range(100):
        extra = {each: chooser.choice([100, 200, 400]) for each in chooser.sample(patterns, 2)}
        keys = {"extra": extra, "press_unopened": rules.press and chooser.choice(["own", False])}
        keys |= {"exact_target": False} if fixed.get("rounds") else {}
        with contextlib.suppress(SimfarkleError):
            return farkle.Rules._load_stored(rules, keys | fixed)
    raise AssertionError("no mixture loads")
