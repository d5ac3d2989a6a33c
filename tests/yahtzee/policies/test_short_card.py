"""The short card is as strong as it says, for a reader who has only its words."""

import pickle
import random

import numpy as np
import pytest

from simfarkle import yahtzee
from simfarkle.core.printing.layout import lay_out
from simfarkle.core.printing.marks import Words
from simfarkle.core.run.jobs import seed_key
from simfarkle.yahtzee.engine.exact import policy_values
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.state import parse_scorecard
from simfarkle.yahtzee.model.tables import empty_card, row_of
from simfarkle.yahtzee.policies.card_fitting import CardPlayer
from simfarkle.yahtzee.policies.players import OptimalPlayer
from simfarkle.yahtzee.value.points import best_values
from tests.proofreading import HOSTILE_NAMES, proofread
from tests.yahtzee import plain
from tests.yahtzee.card_reader import CardReader

load, slow = yahtzee.Rules.load, pytest.mark.slow
JOKERS = load("official", boxes="fours,sixes,3ofk,large,yahtzee", upper_threshold=30)
PACED = load(boxes="upper,chance", upper_bonus=100)
TANGLED = load("yatzy", boxes="two-pairs,small,large,house", rolls=4)
RULES = [
    pytest.param(JOKERS, id="jokers"),
    pytest.param(PACED, id="paced", marks=slow),
    pytest.param(TANGLED, id="tangled", marks=slow),
    pytest.param(load(boxes="twos,chance", rolls=1, upper_threshold=2), id="1 roll", marks=slow),
    pytest.param(load(boxes="chance", rolls=2), id="1 box", marks=slow),
    *(pytest.param(load(name), id=f"whole {name}", marks=slow) for name in yahtzee.Rules.PRESETS),
]


def reader_of(rules):
    return CardReader(rules, yahtzee.card(rules, short=True).sections)


def random_sheet(rules, chooser):
    boxes = chooser.sample(rules.boxes, chooser.randint(1, len(rules.boxes)))
    filled = [box for box in rules.boxes if box not in boxes]
    upper = sum(
        (plain.UPPER.index(b) + 1) * chooser.randint(2, 4) for b in filled if b in plain.UPPER
    )
    has_yahtzee = "yahtzee" in filled and chooser.random() < 0.5
    return plain.Sheet(tuple(box for box in rules.boxes if box in boxes), upper, has_yahtzee)


@pytest.mark.parametrize("rules", RULES)
def test_the_short_page_is_the_whole_policy(rules):
    card, reader, player = (
        yahtzee.card(rules, short=True),
        reader_of(rules),
        CardPlayer(rules, short=True),
    )
    assert len(reader.keeps) + len(reader.box_rules) <= 10
    # For twenty boxes, or four that pull different ways, ten rules are too few; the page says so.
    least = 0.9 if rules in (TANGLED, load("maxi-yatzy")) else 0.96
    assert least * card.best_mean <= card.mean <= card.best_mean + 1e-9
    assert f"({card.mean / card.best_mean:.1%} of the best)" in card.verdict
    scores = [plain.play(rules, reader.keep, reader.box, 1, trial) for trial in range(100)]
    assert scores == play_games([player], seed_key(1), 0, 100)[0].tolist()

    chooser, sets = random.Random(1), dice_sets(rules.dice)
    for sheet in (random_sheet(rules, chooser) for _ in range(len(rules.boxes) * 2)):
        own = parse_scorecard(rules, sheet.open, None, sheet.upper, sheet.has_yahtzee)
        page = player.pages(np.array([row_of(player.game, own.card, own.upper)]))[0]
        for dice, (fill, *keeps) in zip(sets.rolls, page.T, strict=False):
            assert reader.box(sheet, dice) == rules.boxes[player.game.fill_box[fill]], (sheet, dice)
            for left, keep in enumerate(keeps, 1):
                played = dice if keep == sets.stand else sets.keeps[keep]
                assert reader.keep(sheet, dice, left) == played, (sheet, dice)


@pytest.mark.parametrize("rules", RULES)
def test_the_short_advice_is_in_large_type(rules):
    card = yahtzee.card(rules, short=True)
    assert proofread(card, "letter") >= 11
    for paper, name in (("a4", "Sunday"), ("letter", max(HOSTILE_NAMES, key=len))):
        marks = [m for m in lay_out(card._page, name, name, paper).marks if isinstance(m, Words)]
        texts = [mark.text for mark in marks]
        first = next(place for place, text in enumerate(texts) if text.startswith("Which"))
        last = next(place for place, text in enumerate(texts) if text.startswith("Made by"))
        assert min(mark.style.size for mark in marks[first:last]) >= 11


@slow
def test_a_large_bonus_brings_a_word_on_the_pace():
    assert reader_of(PACED).pace[2] == "three"


@slow
def test_the_basic_card_makes_236_and_no_plain_blunder():
    rules, reader = yahtzee.Rules(), reader_of(yahtzee.Rules())
    assert yahtzee.evaluate("card:short").expected == yahtzee.card(short=True).mean >= 236.04
    assert reader.box(plain.Sheet(rules.boxes[:-1]), (2, 3, 4, 6, 6)) == "ones"
    made = {"yahtzee": [(1,) * 5, (6,) * 5], "large-straight": [(1, 2, 3, 4, 5), (2, 3, 4, 5, 6)]}
    chooser = random.Random(2)
    for sheet in (random_sheet(rules, chooser) for _ in range(300)):
        for dice in (dice for box in made if box in sheet.open for dice in made[box]):
            assert reader.keep(sheet, dice, 1) == reader.keep(sheet, dice, 2) == dice


def test_a_policys_values_by_row():
    assert policy_values(OptimalPlayer(JOKERS)) == pytest.approx(best_values(JOKERS))
    player = CardPlayer(JOKERS, short=True)
    start = row_of(player.game, empty_card(player.game), 0)
    assert policy_values(player)[start] == pytest.approx(yahtzee.card(JOKERS, short=True).mean)


def test_the_policy_by_every_name(cli):
    mean = pickle.loads(pickle.dumps(yahtzee.card(JOKERS, short=True))).mean
    for policy in ("card:short", " Card: SHORT,name=Mine", yahtzee.Card(short=True)):
        assert yahtzee.evaluate(policy, JOKERS).expected == pytest.approx(mean)
    assert repr(pickle.loads(pickle.dumps(yahtzee.Card(short=True)))) == "card:short"
    assert "short" in cli.error("yahtzee evaluate card:shrot")
    assert "card:short" in cli.error("yahtzee evaluate nobody")


def test_the_commands(cli, tmp_path):
    (tmp_path / "ours.toml").write_text(JOKERS.to_toml())
    card = cli.json("yahtzee card --short --rules ours.toml --output a.svg")
    assert "--short" in card["command"] and (tmp_path / "a.svg").exists()
    results = cli.json("yahtzee evaluate card:short --rules ours.toml")
    assert results["expected"] == pytest.approx(card["mean"])
    assert sum(results["distribution"]) == pytest.approx(1)


@slow
@pytest.mark.parametrize("preset", ["basic", "official"])
def test_it_agrees_with_advise_on_what_everybody_asks(cli, preset):
    rules = load(preset)
    reader, empty = reader_of(rules), plain.Sheet(rules.boxes)
    assert reader.keep(empty, (2, 2, 3, 3, 3), 2) == (3, 3, 3)
    sheet = plain.Sheet(rules.boxes[1:-1])
    best = yahtzee.advise("11456", rules, filled="ones,chance", upper=0).best.box
    assert reader.box(sheet, (1, 1, 4, 5, 6)) == best
    printed = cli(f"yahtzee card --short --rules {preset}")
    assert "give up ones, then" in printed and "dark dice" not in printed and "; Par" not in printed
