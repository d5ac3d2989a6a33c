"""Rewrites the weights of Farkle's estimate, in about three quarters of an hour on two cores.

Set OPENBLAS_NUM_THREADS=1, or idle threads take the cores that play needs.
"""

import functools
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from scripts.estimate.tables import ALIKE
from scripts.estimate.training import Episode, Trainer, first_writer, play_episode
from simfarkle import farkle
from simfarkle.farkle.model.state import house_of
from simfarkle.farkle.value.estimate.general import WEIGHTS_FILE, rule_traits
from simfarkle.farkle.value.estimate.model import Network
from simfarkle.farkle.value.last_turns import solve_catching

_ROUNDS, _EPISODES, _STEPS = 32, 280, 6000
_FIRST_RATE, _LAST_RATE = 8e-4, 6e-5
_MOST_ROUNDS_KEPT = 16


def fit() -> None:
    usual = farkle.Rules()
    traits = len(rule_traits(usual, house_of(usual, 3), solve_catching(usual)))
    trainer, kept = Trainer(first_writer(traits, np.random.default_rng(0))), list[list[Episode]]()
    with ProcessPoolExecutor() as pool:
        for number, rate in enumerate(np.geomspace(_FIRST_RATE, _LAST_RATE, _ROUNDS)):
            writer = Network(*(each.astype(float) for each in trainer.writer))
            seeds = range(number * _EPISODES, (number + 1) * _EPISODES)
            playing = pool.map(functools.partial(play_episode, writer), seeds, chunksize=ALIKE)
            if kept:
                episodes = [each for some in kept for each in some]
                trainer.fit(episodes, rate * np.linspace(1.5, 0.05, _STEPS))
                _save(trainer.writer)
            # Early samples go stale at once; late ones are pooled, to average out their noise.
            kept = [*kept, [each for each in playing if each and len(each.samples.gain)]]
            kept = kept[-min(number // 2 + 1, _MOST_ROUNDS_KEPT) :]
            print(f"Round {number + 1} of {_ROUNDS}", flush=True)
    episodes = [each for some in kept for each in some]
    trainer.fit(episodes, _LAST_RATE * np.linspace(2, 0.01, 6 * _STEPS))
    _save(trainer.writer)


def _save(writer: Network) -> None:
    halves = {field: array.astype(np.float16) for field, array in writer._asdict().items()}
    np.savez_compressed(WEIGHTS_FILE, **halves)


if __name__ == "__main__":
    fit()
