"""Yahtzee against rivals"""

import os
import shlex
import tempfile
from collections.abc import Iterator
from unittest import mock

import numpy as np

from benchmarks.measure import at_least, at_most, best_seconds, rate, run_command
from simfarkle import yahtzee
from simfarkle.yahtzee.policies.built_in import seat_players
from simfarkle.yahtzee.value.chances import ERROR_AT_EVENS
from simfarkle.yahtzee.value.duel import duel_worths
from simfarkle.yahtzee.value.estimate import estimated_worths
from tests.yahtzee import tables

_BATCH = 50_000
_ADVISE = "yahtzee advise 22333 --rolls-left 2"


def _advise(preset: str, card: dict[str, object], rivals: int) -> str:
    """Against rivals with the same card."""
    rival = shlex.quote(";".join(f"{key}={value}" for key, value in card.items()))
    own = " ".join(f"--{key} {value}".removesuffix(" yes") for key, value in card.items())
    return f"{_ADVISE} --rules {preset} {own}" + f" --rival {rival}" * rivals


def speeds() -> Iterator[str]:
    # The most leads: a bonus in the balance, a box of many sums, and further Yahtzees.
    widest = {"open": "fours,fives,sixes,chance", "upper": 18, "score": 200, "has-yahtzee": "yes"}
    seconds = run_command(_advise("official", widest, 1), repeats=3)[0]
    yield at_most("exact, four boxes each, official", seconds, "s", 2)
    line = _advise("yatzy", {"filled": "chance", "score": 20}, 7)
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, SIMFARKLE_CACHE=empty):
        yield at_most("estimate, eight players, yatzy, once", run_command(line)[0], "s", 60)
        yield at_most("estimate, eight players, yatzy, again", run_command(line, 3)[0], "s", 2)

    def games_per_second(policy: str) -> float:
        field = ["optimal", policy]
        return 20_000 / best_seconds(lambda: yahtzee.tournament(field, games=20_000, workers=1), 2)

    yield rate("to-win games", games_per_second("to-win"), "optimal", games_per_second("optimal"))


def share(preset: str, seats: int, places: range, games: int) -> tuple[float, float]:
    """Percent of the wins among `optimal` players, over these seats, and its standard error."""
    rules, won = yahtzee.Rules.load(preset), []
    optimal, to_win = seat_players([yahtzee.Optimal(), yahtzee.ToWin()], rules)
    for batch, first in enumerate(range(0, games, _BATCH)):
        own = places[batch % len(places)]
        players = [to_win if seat == own else optimal for seat in range(seats)]
        sides = tables.play_on(
            players, tables.new_table(rules, seats), range(first, first + _BATCH), 1
        )
        won.append(100 * tables.shares(sides)[own])
    return float(np.mean(won)), float(np.std(won) / games**0.5)


def strength() -> Iterator[str]:
    mean, se = share("yatzy", 2, range(1, 2), 1_200_000)
    yield at_least(f"to-win, second seat, yatzy (se {se:.3f})", mean, "%", 51)
    for seats in (2, 4):
        mean, se = share("basic", seats, range(seats), 400_000)
        yield at_least(f"to-win, {seats} players, basic (se {se:.3f})", mean, "%", 100 / seats)


def errors() -> Iterator[str]:
    stated = 100 * ERROR_AT_EVENS
    for preset in ("basic", "official", "free-joker", "yatzy", "yacht", "generala"):
        rules = yahtzee.Rules.load(preset)
        turns = [2 * (len(rules.boxes) - 5) + trial % 2 for trial in range(60)]
        chances = []
        for table in tables.from_play(rules, 2, turns):
            everybody, ends = estimated_worths(rules, table)
            chances.append((ends @ everybody[:, 0], ends @ duel_worths(rules, *table)))
        estimate, exact = np.array(chances).T
        error = (((estimate - exact) ** 2).sum() / (4 * estimate * (1 - estimate)).sum()) ** 0.5
        yield at_most(f"error against exact, five boxes, {preset}", 100 * error, "points", stated)
    for preset, seats in [("basic", 2), ("basic", 4), ("basic", 8), ("official", 3), ("yatzy", 3)]:
        rules = yahtzee.Rules.load(preset)
        estimated = seats * len(rules.boxes) - (8 if seats == 2 else 1)
        turns = np.linspace(0, estimated - 1, 240 // (seats + 2)).astype(int).tolist()
        error = tables.error_at_evens(rules, list(tables.from_play(rules, seats, turns)), 6000)
        yield at_most(
            f"error against rollouts, {seats} players, {preset}", 100 * error, "points", stated
        )


def figures() -> Iterator[str]:
    yield from speeds()
    yield from strength()
    yield from errors()
