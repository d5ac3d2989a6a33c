"""The rules and tables that the estimate is fitted on, and judged on."""

import contextlib
import math
import random
from typing import Any

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.value_function import check_games_end

_TURN_CHANGES: list[list[dict[str, Any]]] = [
    [{"dice": dice} for dice in (3, 4, 5, 5, 5, 5, 7, 8)],
    [{"one": 50}, {"one": 150}, {"five": 0}, {"five": 100}],
    [{"three_of_a_kind": (ones, 200, 300, 400, 500, 600)} for ones in (300, 1000, 0)],
    [
        {"four_of_a_kind": four, "five_of_a_kind": five, "six_of_a_kind": six}
        for four, five, six in ((0, 0, 0), (1000, 2000, 3000), ("x2", "x3", "x4"))
    ],
    [
        {"straight": n, "three_pairs": m}
        for n, m in ((0, 0), (1000, 500), (2500, 750), (3000, 1500))
    ],
    [{"low_straight": 500, "high_straight": 750}, {"four_and_pair": 1500, "two_triplets": 2500}],
    [{"full_house": "+250"}, {"nothing": 500}, {"extra": "AABB:250"}, {"extra": "1234:300"}],
    [{"combinations": "full-throw"}, {"last_die_tries": 2}, {"last_die_tries": 3}, {}],
    *[[{"opening": points} for points in (0, 0, 300, 350, 500, 750, 1000, 1500)]] * 2,
    [{"opening_counts": "roll"}, {"keep": "all"}, {"bank_needs_single": True}],
    [{"min_bank": points} for points in (0, 300, 350, 500, 1000)],
    [{"bank_step": 100}, {"bank_step": 200}, {"hot_dice_from": 1500}, {}],
    [{"hot_dice": rule} for rule in ("optional", "forced", "forced", "off")],
    *[[{"press": True}, {"press": True}, {"press": False}]] * 2,
    [{"press_hot_dice": True}, {"press_unopened": True}, {"press_unopened": "own"}],
]
_GAME_CHANGES: list[list[dict[str, Any]]] = [
    [{"final_round": False}, {"final_round": True}],
    [{"final_round": True, "equal_turns": True}],
    [
        {"exact_target": True},
        {"exact_target": True},
        {"instant_win": 1},
        {"instant_win": "1,2,3,4,5,6"},
    ],
    [
        {"farkle_streak": n, "streak_penalty": cost}
        for n in (2, 3, 3, 3, 4)
        for cost in (500, 1000, "all")
    ]
    + [{"farkle_streak": 1, "streak_penalty": 100}, {"farkle_streak": 2, "streak_penalty": 150}],
    [{"score_floor": floor} for floor in (0, -500, -2500)],
]
_PLAYERS = {2: 1, 3: 7, 4: 6, 5: 2, 6: 2, 7: 1, 8: 2}
ALIKE = 4
"""So many tables in a row share the rules of a turn, which are slow to compile."""


def house_rules(
    chooser: random.Random,
    turns: tuple[float, float] = (1.5, 60),
    turn_chooser: random.Random | None = None,
) -> farkle.Rules:
    """A preset with a few changes or many, whose game lasts about so many turns each."""
    of_turn = turn_chooser or chooser
    while True:
        often, keys = of_turn.choice([0.1, 0.2, 0.4]), dict[str, Any]()
        for source, groups in ((of_turn, _TURN_CHANGES), (chooser, _GAME_CHANGES)):
            for changes in groups:
                keys |= source.choice(changes) if source.random() < often else {}
        length = math.exp(chooser.uniform(*map(math.log, turns)))
        with contextlib.suppress(SimfarkleError):
            preset = of_turn.choice(["miami"] * 4 + [*farkle.Rules.PRESETS])
            rules = farkle.Rules._load_stored(preset, keys)
            mean, step = max(solve_turn(rules).expected, 1), turn_graph(rules).bank_step
            if turns[0] <= rules.target / mean <= turns[1] and chooser.random() < 0.4:
                ending = {}
            elif chooser.random() < 0.15 and turns[1] > 20:
                ending = {"rounds": min(math.ceil(length), 30)}
            else:
                ending = {"target": math.ceil(length * mean / step) * step}
            check_games_end(rules := farkle.Rules._load_stored(rules, ending))
            return rules


def random_table(seed: int) -> tuple[farkle.Rules, int]:
    """The presets come up far more often than any other rules, and the default most of all."""
    chooser = random.Random(f"fitting {seed}")
    (players,) = chooser.choices(list(_PLAYERS), list(_PLAYERS.values()))
    if (kind := chooser.random()) < 0.14:
        target = chooser.choice([2000, 3000, 4000, 5000, 5000, *[10_000] * 7])
        return farkle.Rules(target=target), max(players, 3)
    if kind < 0.2:
        return farkle.Rules.load(chooser.choice(farkle.Rules.PRESETS)), max(players, 3)
    return house_rules(chooser, turn_chooser=random.Random(f"turn {seed // ALIKE}")), players
