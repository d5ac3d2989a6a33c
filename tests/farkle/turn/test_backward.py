"""The two backward passes and the forward one, against each other, on arbitrary endings."""

import numpy as np
import pytest
from pytest import approx

from simfarkle import farkle
from simfarkle.farkle.model.graph import NEVER, turn_graph
from simfarkle.farkle.policies.tabulation import mean_points
from simfarkle.farkle.policies.text import one_policy
from simfarkle.farkle.turn.backward import Endings, backward
from simfarkle.farkle.turn.backward_simd import LANES, new_batch, solve_turns
from simfarkle.farkle.turn.keep_tree import keep_tree
from simfarkle.farkle.turn.reach import reach
from tests.farkle.house_rules import random_rules, with_further_keys


@pytest.mark.kernels
@pytest.mark.parametrize("seed", range(20))
def test_the_simd_pass_agrees_with_the_plain_one(seed):
    rules, random = random_rules(seed), np.random.default_rng(seed)
    rules = rules if seed < 8 else with_further_keys(rules, seed)
    graph = turn_graph(rules)
    top, tree = (graph.levels(graph.gate) + 20) * graph.period, keep_tree(graph)
    room = (
        random.integers(1, top - graph.period, LANES)
        if rules.exact_target
        else np.full(LANES, NEVER)
    )
    bank = random.random((LANES, top + 1, graph.edges.stage_phases))
    farkle, stop = random.random((2, LANES)) / 2
    batch = new_batch(graph.edges, tree, top + 1)
    batch.bank[:], batch.farkle[0], batch.stop[0] = bank.reshape(LANES, -1).T, farkle, stop
    batch.room[0] = room
    solve_turns(graph.edges, tree, batch, top, False)

    levels = np.minimum(np.arange(top + reach(rules) + graph.longest), top)
    bank = bank[:, levels][:, :, graph.phases["twin"]]
    plain = backward(graph, Endings(bank, farkle, stop, 1.0, room))
    simd = batch.roll.T.reshape(LANES, -1, len(graph.phases))
    assert np.abs(simd[:, :top] - plain.roll[:, :top])[np.arange(top) < room[:, None]].max() < 1e-12


@pytest.mark.parametrize("seed", range(8))
def test_given_choices_the_backward_pass_finds_the_forward_ones_mean(seed):
    rules = random_rules(seed) if seed < 4 else with_further_keys(random_rules(seed), seed)
    field = [one_policy(text) for text in ("bank:300", "bank:600,keep=simple", "max-points")]
    means = [farkle.evaluate(policy, rules).mean for policy in field]
    assert mean_points(field, rules) == approx(means, abs=1e-8)
    assert means[-1] == approx(farkle.thresholds(rules).expected)
