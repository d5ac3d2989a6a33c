"""What the verbs print is true as a player reads it."""

import bisect
import itertools
import re

import numpy as np
import pytest

from simfarkle import farkle
from simfarkle.core.report import charts
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.position import _can_arise, can_offer, can_roll, least_totals
from simfarkle.farkle.wording import ranges_text
from tests.farkle.house_rules import random_rules

load = farkle.Rules.load
SHORT = load(target=2000)


def texts(result):
    figure = charts.figure_of(result)
    ax = figure.axes[0]
    return " ".join(figure.get_suptitle().split()), [text.get_text() for text in ax.texts], ax


@pytest.mark.parametrize("seed", range(8))
def test_positions_that_can_arise_are_those_of_a_plain_search(seed):
    rules = random_rules(seed)
    graph, kept, rolled, waiting = turn_graph(rules), set(), set(), {(0, 6)}
    while waiting:
        rolled.add(position := waiting.pop())
        total, dice = position
        for keep in itertools.chain(*(graph.keeps[n] for n in graph.classes(graph.phase(dice)))):
            if (after := total + keep.points) <= 2000:
                kept.add((after, keep.dice_left))
                again = rules.hot_dice != "off" and after >= rules.hot_dice_from
                pressed = rules.press and rules.press_hot_dice and after >= rules.min_bank
                if keep.dice_left or again or pressed:
                    waiting |= {(after, keep.dice_left or 6)} - rolled
    found = np.argwhere(_can_arise(rules, 2000)[: 2000 // graph.step + 1]) * [graph.step, 1]
    assert set(map(tuple, found.tolist())) == kept
    asked = itertools.product(range(0, 2001, graph.step), range(1, 7))
    assert {position for position in asked if can_roll(rules, *position)} == rolled


def test_the_least_totals():
    assert least_totals(load()) == [250, 200, 150, 100, 50, 300]
    assert [n for n in range(50, 450, 50) if can_offer(load(), n, 5)] == [50, 100, 350, 400]


@pytest.mark.parametrize(
    ("ask", "arises"),
    [
        (lambda: farkle.press(1, 50, SHORT), False),
        (lambda: farkle.press(1, 250, SHORT), True),
        (lambda: farkle.press(1, 50, SHORT, scores="500,600"), False),
        (lambda: farkle.press(1, 50, SHORT, scores="500,600,700", rollouts=50, seed=1), False),
        (lambda: farkle.press(6, 1500, load(load(press_hot_dice=True), hot_dice="forced")), False),
        (lambda: farkle.advise("123446", "ten-thousand", turn_total=600), False),
        (lambda: farkle.advise("123446", SHORT, turn_total=600), True),
        (lambda: farkle.advise("123446", "ten-thousand"), True),
        (lambda: farkle.press(3, 2000, load(SHORT, final_round=False)), False),
        (lambda: farkle.advise("15", SHORT, turn_total=100, scores="500,600"), False),
    ],
)
def test_a_position_that_cannot_arise_is_answered_with_a_note(ask, arises):
    advice = ask()
    assert advice.best.value > 0
    assert ("cannot arise" not in " ".join(advice._notes)) == arises


def test_no_threshold_names_a_total_that_cannot_be_banked():
    rules = load(min_bank=500)
    pressed = [row.press_from for row in farkle.thresholds(rules).rows]
    assert pressed == [1200, 850, 650, 500, 500, None]
    assert farkle.press(5, 500, rules).best.action == "press"
    assert farkle.sweep("min_bank", [500], by="points").rows[0].press_from_5 == 500
    forced = load(load(press_hot_dice=True), hot_dice="forced")
    assert farkle.thresholds(forced).rows[5].press_from is None
    assert re.search(r"1 +any total", repr(farkle.thresholds("ten-thousand")))
    qualified = farkle.thresholds(load(opening_counts="roll"), unopened=True, qualified=True)
    assert re.search(r"3 +any total", repr(qualified))
    assert farkle.solve(SHORT, scores="1000,500").rows[0].press_switches == []


def test_thresholds_point_to_the_card_under_a_press():
    assert "loses games: to win, follow the card" in repr(farkle.thresholds())
    assert "loses games" in " ".join(" ".join(texts(farkle.thresholds())[1]).split())
    assert "loses games" not in repr(farkle.thresholds("zilch"))


def test_thresholds_name_a_lower_range():
    rules = load(hot_dice_from=600, three_pairs=20_000)
    assert "also bank" not in repr(farkle.thresholds())
    assert "With 1 die, also bank at these totals: up to 500." in repr(farkle.thresholds(rules))
    moves = [farkle.advise("12", rules, turn_total=total).best.action for total in (400, 450)]
    assert moves == ["bank", "roll"]


def test_solve_says_when_its_rows_are_for_a_player_who_has_yet_to_open():
    assert "yet to open" in repr(farkle.solve(SHORT))
    assert "yet to open" not in repr(farkle.solve(SHORT, scores="500,0"))
    assert "yet to open" not in repr(farkle.solve(SHORT, by_lead=True))


@pytest.mark.slow
def test_ranges_agree_with_advise_and_press_at_every_total():
    scores = (1000, 1500)
    rows = farkle.solve(SHORT, scores=scores).rows
    assert any(len(row.bank_switches) > 1 for row in rows)
    assert any(len(row.press_switches) > 1 for row in rows)
    for row, total in itertools.product(rows[:5], range(100, 1550, 50)):
        roll = "1" + "23466"[: row.dice].replace("4", "3")
        moves = farkle.advise(roll, SHORT, turn_total=total - 100, scores=scores).rows
        best = next(move.action for move in moves if move.keep == [1])
        assert (best == "bank") == bisect.bisect(row.bank_switches, total) % 2
        best = farkle.press(row.dice, total, SHORT, scores=scores).best.action
        assert (best == "press") == bisect.bisect(row.press_switches, total) % 2


def test_ranges_in_words():
    assert ranges_text([450, 700, 2500], 50, 150) == "450–650 and from 2,500"
    assert ranges_text([50, 100, 150, 400, 500, 550], 50, 150) == "up to 350 and 500"
    assert [ranges_text(turns, 50, 150) for turns in ([], [100])] == ["never", "any total"]


@pytest.mark.slow
def test_the_chart_by_lead_gives_the_whole_range():
    title, *_ = texts(farkle.solve(by_lead=True))
    assert "450–650 and 2,500–7,450 when 2,500 behind" in title


def test_a_press_verdict_tells_its_chances_apart():
    verdicts = [
        farkle.press(dice, total, SHORT, scores=(500, theirs)).verdict
        for dice, total, theirs in itertools.product((1, 3), (900, 1400), (2400, 2800))
    ]
    verdicts.append(farkle.press(1, 7000, SHORT, scores=(500, 7550)).verdict)
    for verdict in verdicts:
        chances = re.findall(r"[\d.]+%", verdict.split(". ")[0])
        assert len(set(chances)) == (1 if "either way" in verdict else 2)


def test_a_round_robins_chart_is_a_ranking():
    result = farkle.tournament(
        ["bank:1000", "bank:300", "max-points"], SHORT, round_robin=True, games=200, seed=1
    )
    _, labels, ax = texts(result)
    ranked = sorted(result.rows, key=lambda row: row.win_share)
    assert [label.get_text() for label in ax.get_yticklabels()] == [row.policy for row in ranked]
    assert labels[:3] == [f"{row.win_share:.2%}" for row in ranked]


def test_an_exact_verdict_stands_over_exact_figures():
    result = farkle.compare(["max-points", "bank:300"], turns=100, seed=1)
    title, bars, _ = texts(result)
    assert bars[:2] == [f"{row.exact_mean:.2f}" for row in result.rows[::-1]]
    gap = f"{result.rows[0].exact_mean - result.rows[1].exact_mean:.2f}"
    assert gap in title
    assert repr(result).count(gap) == 2


@pytest.mark.slow
@pytest.mark.parametrize("preset", farkle.Rules.PRESETS)
def test_the_cards_examples_and_confessions_are_right(preset):
    card = farkle.card(preset)
    scores = {"scores": (3000, 3000)} if card.objective == "win" else {}
    examples = re.findall(r"example, ([\d ]+)\. .*keep (?:a )?([\d ]+) for .*and (\w+)", repr(card))
    assert len(examples) == 2
    for roll, keep, action in examples:
        best = farkle.advise(roll, preset, **scores).best
        assert (best.keep, best.action) == (list(map(int, keep.split())), action)
    if re.search("no score yet: .*never bank with 6 dice", repr(card)):
        assert farkle.solve(preset).rows[5].bank_from > card.rows[5].bank_at
    assert min(card._layout("pdf", paper).size for paper in ("a4", "letter")) >= 10
    if card.win_share:
        close = farkle.solve(preset, scores=[card.rules.target - n for n in (1000, 200)])
        three = close.rows[2]
        assert (three.roll_again_from or three.bank_from) > card.rows[2].bank_at


def test_a_tiny_game_is_not_called_too_large():
    assert "too large" not in repr(farkle.card(load(target=50)))
