"""Results say what a policy does where it was not told."""

import pytest

from simfarkle import farkle
from simfarkle.farkle.policies.text import default_notes, one_policy


class Bold(farkle.Policy):
    def bank(self, turn):
        return turn.total >= 900


class Shy(Bold):
    def press(self, turn):
        return False


@pytest.mark.parametrize(
    ("policy", "keys", "said"),
    [
        ("bank:300", {}, ["keep=most", "press=points"]),
        ("bank:300,press=never,name=Cautious", {}, ["keep=most"]),
        ("bank:300,keep=simple,name=Plain", {}, ["press=points"]),
        ("bank:300", {"press": False, "keep": "all"}, []),
        ("table:350/250/450/1050/3100/never", {"press": False}, ["keep=best"]),
        ("max-points", {}, ["press=points"]),
        (Bold, {}, ["keep=most", "press=points"]),
        (Shy, {}, ["keep=most"]),
        *[(policy, {}, []) for policy in ("card", "max-wins", "to-win", "random")],
    ],
)
def test_only_defaults_that_come_into_play(policy, keys, said):
    notes = default_notes(farkle.Rules(**keys), [one_policy(policy)])
    assert [note.rpartition("(")[2].rstrip(").") for note in notes] == said


def test_a_turn_has_no_press():
    for result in (farkle.evaluate("bank:300"), farkle.compare(["bank:300"], turns=10, seed=1)):
        assert "Default for bank:300: set aside the dice that score most" in str(result)
        assert "press=" not in str(result)


@pytest.mark.slow
@pytest.mark.parametrize("how", [{}, {"exact": True}, {"round_robin": True}, {"scores": [0, 500]}])
def test_every_kind_of_tournament_says_them(how):
    how = how if "exact" in how else {"games": 9, **how}
    result = farkle.tournament(["bank:300", "max-points"], farkle.Rules(target=1000), **how)
    assert "Default for bank:300 and max-points: press whenever" in str(result)


@pytest.mark.slow
def test_games_and_sweeps_say_them():
    rules = farkle.Rules(target=1000)
    for result in (
        farkle.games(["bank:300", "random"], rules, games=9),
        farkle.sweep("press", [False, True], rules, against="bank:300", games=9),
        farkle.sweep("bank:X", [300, 400, 500, 600], rules, games=9),
    ):
        assert str(result).count("(keep=most)") == str(result).count("(press=points)") == 1
