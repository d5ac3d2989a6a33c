"""`name=` changes what a policy is called, and nothing else."""

import pickle
from dataclasses import dataclass

import pytest

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.policies.base import identity
from simfarkle.farkle.policies.text import _CATALOGUE as FARKLE
from simfarkle.golf.policies.text import _CATALOGUE as GOLF
from simfarkle.trash.policies import _CATALOGUE as TRASH
from simfarkle.yahtzee.policies.built_in import _CATALOGUE as YAHTZEE

NEEDED = {"BankAt": [300], "Table": ["350/250/450/1050/3100/never"], "Target": [250]}
BUILT_IN = [
    kind
    for game in (farkle, yahtzee, trash, golf)
    for kind in (getattr(game, name) for name in game.__all__)
    if isinstance(kind, type) and issubclass(kind, game.Policy) and kind is not game.Policy
]


@pytest.mark.parametrize("kind", BUILT_IN, ids=lambda kind: f"{kind.__module__}.{kind.__name__}")
def test_every_built_in_policy_takes_a_name_and_keeps_its_checkpoints(kind):
    needed = NEEDED.get(kind.__name__, [])
    named = pickle.loads(pickle.dumps(kind(*needed, name="Cautious")))
    assert repr(named) == "Cautious"
    assert identity(named) == identity(kind(*needed))


@pytest.mark.parametrize(
    ("catalogue", "text", "plain", "name"),
    [
        (FARKLE, "bank:300,name=Cautious", "bank:300", "Cautious"),
        (FARKLE, "bank:300, Name = Go, go ,press=never", "bank:300,press=never", "Go, go"),
        (FARKLE, "max-points:name=mine.py", "max-points", "mine.py"),
        (YAHTZEE, "target:250,name=慎重", "target:250", "慎重"),
        (TRASH, "take,name=50% off", "take", "50% off"),
        (GOLF, "threshold:3,name=$3$", "threshold:3", "$3$"),
    ],
)
def test_a_name_in_policy_text(catalogue, text, plain, name):
    policy = catalogue.one(text)
    assert (repr(policy), identity(policy)) == (name, identity(catalogue.one(plain)))


def test_a_policy_from_a_file_takes_one_too(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("from simfarkle import farkle\nclass Mine(farkle.MaxPoints):\n    pass\n")
    assert repr(FARKLE.one(f"{file}:Mine,name=Bold")) == "Bold"


def test_a_frozen_policy_can_be_named():
    @dataclass(frozen=True, repr=False)
    class Frozen(farkle.Policy):
        def bank(self, turn):
            return True

    policy = Frozen()
    policy._call_it("Cold")
    assert repr(policy) == "Cold"


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: FARKLE.one("bank:300,name="), "must be some text"),
        (lambda: FARKLE.one("bank:300,name=A,name=B"), "name twice"),
        (lambda: FARKLE.one("bank:300,nmae=A"), "'name'"),
        (lambda: farkle.BankAt(300, name=7), "must be some text"),
    ],
)
def test_a_bad_name_is_refused(make, complaint):
    with pytest.raises(SimfarkleError, match=complaint):
        make()


def test_a_name_changes_no_figure():
    plain, named = (
        farkle.compare([f"bank:300{name}", "bank:500"], turns=200, seed=1)
        for name in ("", ",name=Cautious")
    )
    assert "Cautious" in str(named)
    assert [{**row, "policy": ""} for row in named.rows] == [
        {**row, "policy": ""} for row in plain.rows
    ]
