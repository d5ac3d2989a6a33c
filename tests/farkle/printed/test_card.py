import re

import numpy as np
import pytest

from simfarkle import farkle
from simfarkle.farkle import Card, card
from simfarkle.farkle.policies import card as card_plan
from simfarkle.farkle.policies import card_fitting as card_wins
from simfarkle.farkle.printed import cost as card_cost
from tests.farkle.house_rules import random_rules
from tests.farkle.plain_game import PlainGame
from tests.proofreading import HOSTILE_NAMES, proofread

SHORT = farkle.Rules.load(target=2000)


@pytest.fixture
def unsolved(monkeypatch):
    """The cost's longest wording, with no match played for it."""
    cost = card_cost.Cost(500.0, 510.0, 0.45, {"target": 10_000})
    monkeypatch.setattr("simfarkle.farkle.printed.page.card_cost", lambda rules: cost)


def text_of(printed):
    return "\n".join(line for part in printed.sections for line in [part.heading, *part.lines])


class Reader(farkle.Policy):
    """Knows the rules, and otherwise only the words on the page."""

    def __init__(self, text):
        self.text = text

    def reached(self, column, total, dice):
        cell = re.search(rf"Dice to roll: {dice};.*{column}: (any|[\d,]*)", self.text)[1]
        return cell == "any" or (bool(cell) and total >= int(cell.replace(",", "")))

    def may_bank(self, turn, keep):
        rules, total = turn.rules, turn.total + keep.points
        counted = keep.points if rules.opening_counts == "roll" else total
        forced = rules.hot_dice == "forced" and not keep.dice_left and total >= rules.hot_dice_from
        opens = turn.opened or turn.qualified or counted >= rules.opening
        return opens and total >= rules.min_bank and not forced

    def wins(self, turn, points):
        found = re.search(r"enough to reach ([\d,]+), take it and bank", self.text)
        return found and turn.score + turn.total + points >= int(found[1].replace(",", ""))

    def keep(self, turn, options):
        for keep in options:
            if self.may_bank(turn, keep) and self.wins(turn, keep.points):
                return keep
        most = max(options, key=lambda keep: keep.points)
        if "keep every die that scores" in self.text or not most.dice_left:
            return most
        total = turn.total + most.points
        if self.may_bank(turn, most) and self.reached("Bank from", total, most.dice_left):
            return most
        return min(options, key=lambda keep: (len(keep.dice), -keep.points))

    def bank(self, turn):
        if turn.last_turn and "roll until you are ahead of everyone" in self.text:
            return turn.score + turn.total > max(turn.opponents)
        return bool(self.wins(turn, 0) or self.reached("Bank from", turn.total, turn.dice))

    def press(self, turn):
        return self.reached("Press from", turn.total, turn.dice)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 5))])
def test_the_policy_plays_what_the_page_says(unsolved, seed):
    rules = random_rules(seed, target=2500, final_round=seed % 2 == 0, press=seed in (0, 2, 5))
    printed = card(rules)
    proofread(printed, "letter")
    reader, rival = Reader(text_of(printed)), farkle.BankAt(300)
    winners = [PlainGame(rules, [reader, rival], 7, number).play() for number in range(150)]
    share = np.mean([(0 in seats) / len(seats) for seats in winners])
    for policy in (Card(), printed.policy):
        played = farkle.tournament([policy, rival], rules, games=150, seed=7)
        assert played.rows[0].win_share == pytest.approx(share)


@pytest.mark.parametrize("preset", farkle.Rules.PRESETS)
@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_presets_fit_in_good_type(unsolved, preset, paper):
    assert proofread(card(SHORT if preset == "miami" else preset), paper) >= 9


@pytest.mark.slow
def test_the_wordiest_rules_still_fit(unsolved):
    by_face = [tuple(100_000 * (size + face) // 2 for face in range(1, 7)) for size in range(4)]
    combinations = "straight three_pairs low_straight high_straight four_and_pair two_triplets"
    rules = farkle.Rules.load(
        name=HOSTILE_NAMES[1],
        **dict.fromkeys([*combinations.split(), "full_house", "opening"], 1_000_000),
        **{f"{n}_of_a_kind": by_face[i] for i, n in enumerate(["three", "four", "five", "six"])},
        **dict.fromkeys(["five", "min_bank", "hot_dice_from", "nothing"], 150_000),
        one=200_000,
        target=2_000_000,
        press_hot_dice=True,
        farkle_streak=2,
        streak_penalty="all",
    )
    assert min(proofread(card(rules), paper) for paper in ("a4", "letter")) >= 7


def test_without_a_press_the_advice_is_by_points(unsolved):
    printed, best = card("playmonster"), farkle.thresholds("playmonster")
    assert printed.objective == "points"
    assert [row.bank_at for row in printed.rows] == [row.bank_at for row in best.rows]
    assert "2,800 (near tie at 2,750–2,800)" in text_of(printed)
    for total, near in [(2700, False), (2750, True), (2800, True), (2850, False)]:
        moves = farkle.advise("122346", "playmonster", turn_total=total - 100).rows
        assert (moves[1].loss < 5) == near


@pytest.mark.parametrize("preset", farkle.Rules.PRESETS[1:])
def test_one_die_is_explained_only_where_it_needs_more(unsolved, preset):
    printed = card(preset)
    explained = "Why one die needs more than two" in text_of(printed)
    assert explained == (printed.rows[0].bank_at > printed.rows[1].bank_at)


def test_under_a_press_the_advice_wins_more_than_points_would():
    printed = card(SHORT)
    assert printed.objective == "win" and "aims to win" in text_of(printed)
    by_points = farkle.Table([row.bank_at for row in farkle.thresholds(SHORT).rows], keep="simple")
    own, other = (
        farkle.tournament([policy, "max-wins"], SHORT, exact=True).rows[0].win_share
        for policy in (Card(), by_points)
    )
    assert printed.win_share == pytest.approx(own, abs=1e-7)  # presses are single precision
    assert other < own < 0.5
    assert printed.mean == pytest.approx(
        farkle.compare([Card()], SHORT, turns=9).rows[0].exact_mean
    )


def test_a_second_card_comes_from_the_disk(monkeypatch):
    first = card(SHORT).to_dict()
    card_plan.card_plan.cache_clear()
    monkeypatch.setattr(card_wins, "_Judge", None)
    monkeypatch.setattr(card_cost, "make_plan", None)
    assert card(SHORT).to_dict() == first


def test_a_shorter_game_stands_in_for_one_too_large(monkeypatch):
    monkeypatch.setattr(card_plan, "_SHORTER_GAME_STEPS", 40)
    monkeypatch.setattr(card_plan, "_SHORTER_GAME_TURNS", 3)
    printed = card(farkle.Rules.load(target=1_000_000))
    assert (printed.stand_in, printed.win_share) == ({"target": 2000}, card(SHORT).win_share)
    assert "the advice rests on a game to 2,000. There," in printed.verdict
    printed = card(farkle.Rules.load(target=20_000, farkle_streak=3, streak_penalty=500))
    assert "rests on a game to 2,000 with no penalty for farkles" in printed.verdict


def test_a_long_solve_is_not_waited_for():
    printed = card("facebook")
    assert printed.best_mean == pytest.approx(548.736282)
    assert "It ignores the penalty" in text_of(printed)
    assert "so it is left out" in printed.verdict


def test_rules_too_fine_to_solve_rest_on_points():
    printed = card(farkle.Rules.load(five=55))
    assert (printed.objective, printed.win_share) == ("points", None)
    assert 0.97 * printed.best_mean < printed.mean < printed.best_mean
    assert "ignores what a bank leaves to press" in text_of(printed)
    assert "cost in wins is not known" in printed.verdict
    proofread(printed, "a4")


def test_the_command(cli, tmp_path):
    assert "To save the page: simfarkle farkle card" in cli("farkle card --set target=2000")
    assert not list(tmp_path.iterdir())
    assert "Saved as" in cli("farkle card --set target=2000 --output my.pdf --paper letter")
    assert (tmp_path / "my.pdf").read_bytes().startswith(b"%PDF")
    assert "end the name in" in cli.error("farkle card --output my.doc")
    (tmp_path / "my.csv").write_text(cli("farkle card --set target=2000 --format csv"))
    rows = cli.json("farkle tournament card table:my.csv,keep=simple --set target=2000 --exact")
    assert rows["rows"][0]["win_share"] == pytest.approx(0.5, abs=1e-6)


@pytest.mark.slow
def test_the_default_card():
    printed = card()
    assert printed.win_share > 0.455
    assert min(proofread(printed, paper) for paper in ("a4", "letter")) >= 9
