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
}
