"""A policy file imports the modules beside it, and nobody else's."""

import sys
import types

import cloudpickle
import pytest

from simfarkle import trash
from simfarkle.trash.policies import one_policy

POLICY = """\
from simfarkle import trash
{top}
class Mine(trash.Policy):
    def take(self, view):
        {inside}
        return habit.takes()
"""


def write(folder, takes, top="import habit", inside=""):
    (folder / "parts").mkdir(parents=True)
    (folder / "parts/answer.py").write_text(f"TAKES = {takes}")
    (folder / "habit.py").write_text("from parts import answer\ndef takes(): return answer.TAKES")
    (folder / "mine.py").write_text(POLICY.format(top=top, inside=inside))
    return f"{folder / 'mine.py'}:Mine"


def turns(field):
    return trash.simulate(field, hands=40, seed=1).turns


@pytest.mark.parametrize("how", [{}, {"top": "", "inside": "import habit"}])
def test_two_files_each_get_their_own(how, tmp_path):
    field, path = [write(tmp_path / str(each), each, **how) for each in (True, False)], [*sys.path]
    assert turns(field) == turns(["take", "draw"])
    assert sys.path == path
    assert not {"habit", "parts"} & sys.modules.keys()


def test_a_module_of_the_same_name_is_neither_used_nor_disturbed(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "habit", other := types.ModuleType("habit"))
    policy = one_policy(write(tmp_path, False))
    assert sys.modules["habit"] is other
    sent = cloudpickle.loads(cloudpickle.dumps(policy))
    assert turns([policy, sent]) == turns(["draw", "draw"])
