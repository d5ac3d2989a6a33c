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


def random_rules(seed):
    pick = random.Random(seed).choice
    jokers = {"jokers": pick([1, 2, 4]), "joker_value": pick([-5, 0, 25])}
    preset = pick(Rules.PRESETS)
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
