"""Farkle: three or more players"""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np

from benchmarks.measure import at_least, at_most, best_seconds, run_command
from scripts.estimate import check
from scripts.estimate.self_play import states_from_play
from simfarkle import farkle
from simfarkle.core.run.jobs import seed_key
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import new_games
from simfarkle.farkle.model.state import Standing, house_of, joined_states, state_of
from simfarkle.farkle.value.estimate.values import estimate
from simfarkle.farkle.value.methods import value_function_at
from simfarkle.farkle.value.value_function import ESTIMATE, EXACT

MIAMI = farkle.Rules()


def figures() -> Iterator[str]:
    yield from speeds()
    for players, target in ((3, 38.1), (4, 28.2)):
        field = ["to-win", *["max-points"] * (players - 1)]
        yield share(f"against {players - 1} max-points", field, MIAMI, 200_000, target)
    for players in (4, 6, 8):
        yield from calibration(MIAMI, players)
    yield from against_exact(farkle.Rules(target=2000))
    worst = max(check.against_exact(rules).mean for rules in check.short_games(20))
    yield at_most("the largest mean error under 20 random rules", 100 * worst, "points", 0.6)


def speeds() -> Iterator[str]:
    """Each is a whole command on an empty table cache, with its kernels compiled."""
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, SIMFARKLE_CACHE=folder):
        for method in (EXACT, ESTIMATE):
            run_command(f"farkle solve --players 3 --method {method} --set target=500 --set dice=3")
        seconds = run_command("farkle solve --players 3 --set target=2000 --workers 2")[0]
        yield at_most("three players exactly, miami to 2,000", seconds, "s", 30)
        for scores in ("4500,6000,3000", "4500,6000,3000,0,500,7000,2500,5000"):
            advice, players = f"farkle advise 115234 --scores {scores}", scores.count(",") + 1
            yield at_most(f"preparing miami for {players}", run_command(advice)[0], "s", 5)
            yield at_most("then advise", run_command(advice, repeats=3)[0], "s", 1)
        advice = "farkle advise 1234 --turn-total 1000 --scores 9200,9500,9300,10200"
        yield at_most("advise, three last turns", run_command(advice, repeats=3)[0], "s", 1)
        seconds = best_seconds(lambda: farkle.tournament(["to-win"] * 3, games=4000, workers=1))
        yield at_least("three to-win, one core", 4000 / seconds, "games/s", 1000)


def share(name: str, field: list[str], rules: farkle.Rules, games: int, target: float) -> str:
    row = farkle.tournament(field, rules, games=games, seed=1).rows[0]
    return at_least(f"{field[0]} {name} (se {row.se:.2%})", 100 * row.win_share, "%", target)


def standings(rules: farkle.Rules, players: int, count: int) -> list[Standing]:
    """From play, with nothing to press."""
    states = states_from_play(rules, players, estimate(rules, players).model, count)
    unit = house_of(rules, players).unit
    rows = zip((states.scores * unit).tolist(), states.streaks.tolist(), states.place, strict=True)
    return [Standing(tuple(scores), tuple(streaks), int(place)) for scores, streaks, place in rows]


def wins(rules: farkle.Rules, standing: Standing, method: str) -> list[float]:
    state = state_of(rules, standing)
    return value_function_at(rules, state, method=method).wins(state)


def calibration(rules: farkle.Rules, players: int, games: int = 60) -> Iterator[str]:
    """Stated chances beside the shares of games played on from those positions."""
    positions = standings(rules, players, 1000)
    stated = np.array([wins(rules, each, ESTIMATE) for each in positions])
    states = joined_states(state_of(rules, each) for each in positions for _ in range(games))
    starts = new_games(rules, np.zeros((len(states.place), players), int))._replace(states=states)
    arena = Arena(rules, [farkle.ToWin(method=ESTIMATE)], players)
    winners, *_ = arena.play(starts, seed_key(1), 0, len(states.place), rotates=False, paired=False)
    won = winners.reshape(-1, games, 1) >> np.arange(players) & 1
    played = (won / won.sum(axis=2, keepdims=True)).mean(axis=1)
    bands = np.digitize(stated, [0.05, 0.15, 0.3])
    gap = max(abs((stated - played)[bands == band].mean()) for band in np.unique(bands))
    yield at_most(f"{players} players, stated less played, worst band", 100 * gap, "points", 1)
    square = ((stated - played) ** 2 - played * (1 - played) / (games - 1)).mean()
    yield f"the same by position, root mean square less noise: {100 * max(square, 0) ** 0.5:.2f}"


def against_exact(rules: farkle.Rules, games: int = 200_000) -> Iterator[str]:
    errors = check.against_exact(rules, 500)
    yield at_most(f"{rules.name} to {rules.target:,}, mean error", 100 * errors.mean, "points", 0.2)
    yield f"its errors: {errors}"
    field = ["to-win,method=estimate", *["to-win,method=exact"] * 2]
    yield share("against two exact players", field, rules, games, 33.0)


if __name__ == "__main__":  # the long solves
    for large in (farkle.Rules.load("busche-neller"), farkle.Rules(target=4750)):
        print(*against_exact(large, 300_000), sep="\n", flush=True)
