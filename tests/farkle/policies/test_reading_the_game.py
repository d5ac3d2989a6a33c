"""Policies that read the game play just as they do in Python, compiled or not."""

import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core.policies.determinism import DeterminismCheck
from simfarkle.farkle.exact_match.match import exact_wins
from tests.farkle.engine.test_games import assert_same_games, further_game_rules, random_game_rules

pytestmark = pytest.mark.kernels

SHORT = farkle.Rules(target=1500)


class Watchful(farkle.Policy):
    """Every part of the position changes what it does."""

    least = (300, 250, 400, 700, 1500, 3000, 3000)

    def behind(self, turn):
        return max(turn.opponents) - turn.score

    def keep(self, turn, options):
        if turn.farkles or self.behind(turn) < -turn.total:
            return options[0]
        return max(options, key=lambda keep: keep.points + 80 * (keep.dice_left or 8))

    def bank(self, turn):
        if turn.last_turn is True:
            return turn.total > self.behind(turn)
        if turn.qualified or not turn.opened or turn.opponent_farkles[-1] > turn.farkles:
            return turn.dice < 4
        return turn.total >= self.least[turn.dice - 1] + self.behind(turn) * 0.15

    def press(self, turn):
        return turn.seat == 2 or turn.total + turn.opponents[0] // 3 > turn.rules.target / turn.dice


class Wary(farkle.Policy):
    """It reads every part too, and keeps to what can be compiled."""

    least = (300, 250, 400, 700, 1500, 3000, 3000)

    def bank(self, turn):
        behind = max(turn.opponents) - turn.score
        if turn.last_turn:
            return turn.total > behind
        if turn.qualified or not turn.opened or turn.opponent_farkles[-1] > turn.farkles:
            return turn.dice < 4
        return turn.total >= self.least[turn.dice - 1] + behind * 0.15

    def press(self, turn):
        if turn.rules.equal_turns and sum(turn.opponents) % 100:
            return False
        return turn.total + turn.opponents[0] // 3 > turn.rules.target / turn.dice


class InPython(Wary):
    def bank(self, turn):
        return super().bank(turn)

    def press(self, turn):
        return super().press(turn)


class Bolder(farkle.BankAt):
    def bank(self, turn):
        return super().bank(turn) and turn.score + turn.total > turn.opponents[0] - 400


def with_bank(bank):
    return type("Mine", (farkle.Policy,), {"bank": bank})()


@pytest.fixture
def asked(monkeypatch):
    """The questions put to policies in Python."""
    positions, ask = [], DeterminismCheck.ask
    monkeypatch.setattr(
        DeterminismCheck, "ask", lambda *given: positions.append(given[2]) or ask(*given)
    )
    return positions


@pytest.mark.parametrize("seed", range(10))
def test_games_under_random_rules(seed):
    rules = further_game_rules(seed) if seed % 2 else random_game_rules(seed)
    # The plain game plays the simple keep as a table does, which differs at an exact target.
    bolder = Bolder(300, keep="most" if rules.exact_target else ["simple", "best"][seed % 3 // 2])
    field = [Watchful(), bolder, "bank:300", *[Watchful()] * 5][: 2 + seed % 7]
    assert_same_games(rules, field, seed, 60 // len(field))


@pytest.mark.parametrize(
    "keys",
    [
        {},
        pytest.param(
            {"farkle_streak": 2, "streak_penalty": 100, "final_round": False, "target": 500},
            marks=pytest.mark.slow,
        ),
        {"exact_target": True, "equal_turns": True, "opening_counts": "roll"},
    ],
)
def test_exact_matches(keys, asked):
    rules = farkle.Rules.load(
        "greed", **{"target": 1000, "opening": 100, "dice": 3, "press": True} | keys
    )
    compiled, questions = exact_wins(Wary(), Wary(), rules), len(asked)
    assert exact_wins(InPython(), InPython(), rules) == compiled
    assert questions < len(asked) - questions


def test_weighted_dice_that_differ_by_seat():
    def play(policy):
        field, dice = [Bolder(300), policy], ["2 odd", "fair"]
        return farkle.games(field, "kingdom-come", games=1000, seed=1, loadout=dice).rows

    assert play(Wary()) == play(InPython())


def test_python_is_asked_little_however_many_games(asked):
    farkle.tournament([Wary(), "bank:300"], games=20_000, seed=1)
    assert 0 < len(asked) < 3000


@pytest.mark.parametrize("players", [2, 5])
def test_a_compiled_method_sees_all_that_python_does(players):
    keys = {"farkle_streak": 3, "streak_penalty": 100, "equal_turns": True}
    rules = farkle.Rules(target=3000, opening=300, opening_counts="roll", **keys)
    assert_same_games(rules, [Wary()] * players, 1, 500)


def test_integers_never_wrap():
    huge = with_bank(lambda self, turn: (turn.score * 10**13 * turn.total + 1) % 7 > 2)
    assert_same_games(SHORT, [huge, "bank:300"], 1, 1000)


@pytest.mark.parametrize("how", [{"games": 2000, "seed": 1}, {"exact": True}])
def test_errors_come_just_where_they_are_reached(how):
    def play(bank):
        return farkle.tournament([with_bank(bank), "bank:300"], SHORT, **how)

    play(lambda self, turn: turn.total > 300 + 100 // (turn.score - 825))
    with pytest.raises(SimfarkleError, match=r"bank\(\) raised ZeroDivisionError.* score 850 "):
        play(lambda self, turn: turn.total > 300 + 100 // (turn.score - 850))
    with pytest.raises(SimfarkleError, match=r"returned 0, not True or False.* score 850 "):
        play(lambda self, turn: turn.score - 850 and turn.total > 300)


def test_a_policy_that_takes_notes_sees_real_numbers():
    seen = []
    noting = with_bank(lambda self, turn: seen.append(turn.score) or turn.total > 300)
    farkle.tournament([noting, "bank:300"], SHORT, games=50, seed=1)
    assert {type(score) for score in seen} == {int}


def test_a_memory_that_one_method_keeps_for_another_is_refused():
    class Moody(farkle.Policy):
        least = 300

        def keep(self, turn, options):
            self.least += 1
            return options[0]

        def bank(self, turn):
            return turn.total + turn.score // 100 >= self.least

    with pytest.raises(SimfarkleError, match="two different answers"):
        farkle.tournament([Moody(), "bank:300"], games=200, seed=1)
