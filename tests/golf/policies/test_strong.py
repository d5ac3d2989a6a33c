"""The short cuts of `strong`, against the long way round."""

import numpy as np
import pytest
from pytest import approx

from simfarkle import golf
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.run.jobs import seed_key
from simfarkle.golf.model.hole import new_holes, next_answer
from simfarkle.golf.model.table import BY_RANK, BY_SLOT, TABLE, TAKE
from simfarkle.golf.policies import card_fitting, network
from tests.golf.house_rules import HOUSES

pytestmark = pytest.mark.kernels
every_house = pytest.mark.parametrize("rules", HOUSES.values(), ids=HOUSES)


def weighed_in_full(lineup, holes, turns):
    """The starts of some turns, the value of every move at each, and the mind after the last."""
    tables, moves = np.zeros(turns, TABLE), np.zeros((turns, BY_RANK, BY_SLOT))
    minds = lineup.minds[0].copy()
    card_fitting._watch(holes, minds, seed_key(1), tables, moves, np.zeros(2, np.int64))
    return tables, moves, minds[0]


@every_house
def test_strong_answers_as_if_it_had_weighed_every_move(rules):
    lineup, holes = Lineup([golf.Strong()] * rules.players, rules), new_holes(rules)
    answers = set()
    with lineup.seated(holes[0]["seats"]):
        for table, moves in zip(*weighed_in_full(lineup, holes, 300)[:2], strict=True):
            taking = moves[table["card"], 1:].min()
            drawing = np.average(moves.min(axis=1), weights=table["unseen"])
            holes["table"] = table
            answer = next_answer(holes[0])
            if table["question"] == TAKE:
                values = {0: drawing, 1: taking}
            else:
                hidden = np.flatnonzero(table["shown"][table["player"], 1:] == 0) + 1
                values = {0: min(drawing, taking)} | {slot: moves[0, slot] for slot in hidden}
            assert values[answer] == approx(min(values.values()), abs=1e-4)
            answers.add(answer > 0)
    assert answers == {False, True}


@every_house
def test_the_network_is_its_matrix_product(rules):
    lineup, holes = Lineup([golf.Strong()] * rules.players, rules), new_holes(rules)
    with lineup.seated(holes[0]["seats"]):
        mind = weighed_in_full(lineup, holes, 1)[2]
    net, flips = mind["network"], slice(13)
    assert mind["estimated"][flips].all()
    inputs = net["shared_inputs"] + net["own_inputs"][flips]
    wanted = np.maximum(inputs @ net["input_weights"], 0) @ net["output_weights"]
    assert list(map(network.output, net["own_units"][flips])) == approx(wanted, abs=1e-4)
