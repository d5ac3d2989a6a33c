"""A change to a built-in Golf or Trash policy is never ignored."""

from pathlib import Path

import pytest

from simfarkle import SimfarkleError, golf, trash
from simfarkle.core.policies import seats

BUILT_IN = [golf.Random, golf.Threshold, golf.Expected, golf.Strong, golf.Card]
BUILT_IN += [trash.Take, trash.Draw]


class Never:
    def take(self, view):
        return False


def play(policy):
    game = golf if isinstance(policy, golf.Policy) else trash
    return game.tournament([policy, "random" if game is golf else "take"], games=2, seed=1)


@pytest.mark.parametrize("kind", BUILT_IN)
def test_an_override_is_refused_however_it_is_made(kind):
    def on_the_object():
        policy = kind()
        policy.take = Never().take
        play(policy)

    def on_the_class_later():
        later = type("Later", (kind,), {})
        later.take = Never.take
        play(later())

    for attempt in (
        lambda: type("Half", (kind,), {"take": Never.take}),
        lambda: type("Mixed", (Never, kind), {}),
        lambda: type("Mixed", (kind, Never), {}),
        on_the_object,
        on_the_class_later,
    ):
        with pytest.raises(SimfarkleError, match=r"take\(\) .* Subclass Policy"):
            attempt()


@pytest.mark.parametrize("kind", BUILT_IN)
def test_a_subclass_has_its_own_name(kind):
    assert repr(type("Mine", (kind,), {})()) == "Mine"
    assert repr(type("Mine", (kind,), {"name": "north"})()) == "north"


def test_a_built_in_policy_does_not_pass_off_the_default_move_as_its_own():
    with pytest.raises(SimfarkleError, match="strong is compiled whole"):
        golf.Strong().flip(None)


def test_policies_that_compare_equal_each_play_their_own_moves():
    class Same(trash.Policy):
        def __init__(self, takes):
            self.takes = takes

        def __eq__(self, other):
            return True

        def take(self, view):
            return self.takes

    own, built_in = (
        trash.simulate(field, hands=50, seed=1).rows[0]
        for field in ([Same(True), Same(False)], ["take", "draw"])
    )
    assert {**own, "policy": ""} == {**built_in, "policy": ""}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "example"), [(golf, "golf_players.py:Hasty"), (trash, "trash_players.py:LowCards")]
)
def test_the_example_policies_compile(game, example, monkeypatch):
    outcomes, attempt = [], seats._Method.compile

    def noted(method):
        outcomes.append(attempt(method))
        return outcomes[-1]

    monkeypatch.setattr(seats._Method, "compile", noted)
    policy = str(Path(__file__).parents[3] / "data/policies" / example)
    game.tournament([policy, policy], games=2000, seed=1)
    assert set(outcomes) == {True}
