import random

from simfarkle.golf import Rules

KINGS_ZERO = (1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0)

HOUSES = {
    "standard": Rules(),
    "two, optional flip": Rules(players=2, flip_on_discard="optional", pair_of_twos=-4),
    "six, one deck": Rules(players=6, holes=4),
    "four, must flip": Rules(
        players=4, decks=2, flip_on_discard="must", values=KINGS_ZERO, holes=4
    ),
    "sudden end": Rules(final_turn=False, max_turns=19),
    "every further rule": Rules.load(
        "classic",
        jokers=2,
        joker_value=-5,
        pair_of_jokers=-10,
        turn_up=0,
        flip_as_turn=True,
        going_out_penalty=10,
        holes=4,
    ),
    "two who flip": Rules(players=2, flip_as_turn=True),
}
FAMILIES = {
    **{name: Rules.load(name, holes=3) for name in ("four-card", "eight-card", "nine-card")},
    "a peek with flips": Rules(
        players=2,
        peek=True,
        knock=True,
        flip_on_discard="must",
        flip_as_turn=True,
        replace="face-down",
        going_out_penalty="double",
        holes=3,
    ),
    "lines and a knock": Rules.load(
        "nine-card", cancel="lines", knock=True, turn_up_slots="random", score_limit=50
    ),
    "no pairs, and cards stay up": Rules(cancel="none", replace="face-down", holes=3),
}


def random_rules(seed):
    pick = random.Random(seed).choice
    jokers = {"jokers": pick([1, 2, 4]), "joker_value": pick([-5, 0, 25])}
    preset = pick(["standard", "classic"])
    keys = dict(
        players=pick([2, 3, 4, 6]),
        decks=pick([1, 1, 2, 8]),
        holes=2,
        pair_of_twos=pick([0, -4]),
        flip_on_discard=pick(["never", "optional", "must"]),
        final_turn=pick([True, True, False]),
        max_turns=pick([25, 120]),
        turn_up=pick([0, 1, 2]),
        flip_as_turn=pick([True, False]),
        going_out_penalty=pick([0, 5, 20]),
        **pick([{}, jokers, {**jokers, "pair_of_jokers": -10}]),
    )
    return Rules._load_stored(preset, keys)  # as a file does, since a lone joker makes no pair


def family_rules(seed, **fixed):
    """Any layout, and any mixture of the rules of play."""
    chooser = random.Random(seed)
    pick, rules = chooser.choice, random_rules(seed)
    rows = fixed.get("rows") or pick([2, 3])
    columns = chooser.randint(2, 12 // rows)
    slots, turn_up = range(1, rows * columns + 1), chooser.randrange(rows * columns)
    cancel = pick(["columns", "anywhere", "none", "lines" if rows == 3 else "columns"])
    peek = pick([True, False])
    keys = {
        "rows": rows,
        "columns": columns,
        "decks": max(rules.decks, 1 + rules.players * len(slots) // 50),
        "cancel": cancel,
        "matched_columns": pick([(), (-10,), (-10, -15, -20)]) if cancel[0] in "cl" else (),
        "turn_up": pick([turn_up, min(turn_up, 2)]),
        "peek": peek,
        "knock": peek or pick([True, False]),
        "replace": pick(["any", "any", "face-down"]),
        "flip_on_discard": pick(["never", "optional", "must", "must-but-last"]),
        "going_out_penalty": pick([0, 5, "double"]),
        "score_limit": pick([0, 10]),
        # Few ranks matter, so that cancelling pays.
        "values": pick([rules.values, {"K": 0, "2": 2}, [9] * 13]),
    }
    keys["turn_up_slots"] = pick(["chosen", "random", chooser.sample(slots, keys["turn_up"])])
    return Rules._load_stored(rules, keys | fixed)
