"""A reader who has only the page's words must make the moves of the policy `card`."""

import random

import pytest

from simfarkle import yahtzee
from simfarkle.core.run.jobs import seed_key
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.tables import empty_card
from simfarkle.yahtzee.policies.card_fitting import CardPlayer
from simfarkle.yahtzee.policies.card_lines import NO_FIT, every_line
from tests.yahtzee import plain
from tests.yahtzee.card_reader import CardReader, read_line

FIVE = dice_sets(5)

FAMILY = {
    "boxes": "sixes,pair,4ofk,full-house,small",
    "upper_threshold": 18,
    "four_of_a_kind": 40,
    "five_alike_full_house": True,
    "straights": "fixed",
}


@pytest.mark.parametrize(
    "keys", [{}, {"rolls": 5, "five_alike_full_house": True, "straights": "runs"}], ids=str
)
def test_every_line_that_could_be_printed_says_what_it_does(keys):
    rules = yahtzee.Rules.load("yatzy", **keys)
    chooser = random.Random(1)
    lines = every_line(rules)
    for number, line in enumerate({line.text(): line for line in lines}.values()):
        card = chooser.getrandbits(15)
        boxes = [box for index, box in enumerate(rules.boxes) if card >> index & 1]
        left, rolls, text = (
            1 + number % (rules.rolls - 1),
            plain.ROLLS[number % 5 :: 5],
            line.text(),
        )
        keeps = line.keeps(rules, card, left, [FIVE.roll_number[dice] for dice in rolls])
        for dice, keep in zip(rolls, keeps, strict=True):
            played = None if keep == NO_FIT else dice if keep == FIVE.stand else FIVE.keeps[keep]
            read = read_line(text, rules, boxes, dice, left)
            assert (read and tuple(sorted(read))) == played, (text, dice)


@pytest.mark.parametrize(
    ("text", "dice", "kept"),
    [
        ("Two or more alike: keep only the commonest face.", "22333", "333"),
        ("Two or more alike: keep only the commonest face.", "22556", "55"),
        ("Two or more alike (5s or 6s): keep only the commonest such face.", "22255", "55"),
        ("Three or more alike: keep only those.", "22333", "333"),
        ("Two pairs or a full house, if full house is open: keep two of each.", "22333", "2233"),
        ("Four or more in a row, if a straight is open: keep just four in a row.", "12345", "2345"),
        (
            "Two or more different faces from 2 to 5, if a straight is open: keep one of each.",
            "12266",
            "",
        ),
    ],
)
def test_a_line_says_what_it_does_with_a_roll_that_could_be_read_two_ways(text, dice, kept):
    rules, roll = yahtzee.Rules(), FIVE.roll_number[tuple(map(int, dice))]
    line = next(line for line in every_line(rules) if line.text() == text)
    keep = int(line.keeps(rules, 2**13 - 1, 2, roll))
    assert ("" if keep == NO_FIT else "".join(map(str, FIVE.keeps[keep]))) == kept


def play_from_the_page(rules, games):
    reader = CardReader(rules, yahtzee.card(rules).sections)
    return [plain.play(rules, reader.keep, reader.box, 1, trial) for trial in range(games)]


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param(yahtzee.Rules(), marks=pytest.mark.slow),
        yahtzee.Rules.load("official", boxes="fours,sixes,3ofk,large,yahtzee", upper_threshold=30),
        pytest.param(yahtzee.Rules.load("yatzy", boxes="two-pairs"), marks=pytest.mark.kernels),
        pytest.param(yahtzee.Rules.load("yacht"), marks=pytest.mark.slow),
        *(yahtzee.Rules(rolls=rolls, **FAMILY) for rolls in (1, 2)),
        pytest.param(yahtzee.Rules(rolls=4, **FAMILY), marks=pytest.mark.slow),
        yahtzee.Rules(rolls=2, boxes="chance"),
    ],
    ids=["basic", "five boxes", "one box", "yacht", "1 roll", "2 rolls", "4 rolls", "one keep"],
)
def test_the_page_is_the_whole_policy(rules):
    scores = play_games([CardPlayer(rules)], seed_key(1), 0, 200)[0]
    assert play_from_the_page(rules, 200) == scores.tolist()
    assert (
        0.93 * yahtzee.card(rules).best_mean
        < yahtzee.card(rules).mean
        <= yahtzee.card(rules).best_mean + 1e-9
    )


@pytest.mark.slow
@pytest.mark.parametrize("preset", yahtzee.Rules.PRESETS)
def test_the_first_zeros_are_those_of_best_play(preset):
    rules = yahtzee.Rules.load(preset)
    sentence = CardReader(rules, yahtzee.card(rules).sections).box_rules[0]
    named = sentence.split("early on, give up ")[1].rstrip(".").lower().replace(" ", "-")
    order, filled = named.split(",-then-"), [box for box in rules.boxes if box == "chance"]
    assert len(order) >= 2
    for box in order:
        # What a box costs to give up is the move's value less its points, on any roll.
        later = {}
        for five in ((2, 3, 4, 6, 6), (1, 1, 2, 5, 6), (1, 2, 3, 4, 6), (1, 1, 3, 4, 5)):
            dice = five + five[-1:] * (rules.dice - 5)
            for move in yahtzee.advise(dice, rules, filled=filled, upper=0).rows:
                if not plain.points(rules, move.box, dice):
                    later[move.box] = move.value
        assert max(later, key=later.get) == box
        filled.append(box)
    if preset in ("basic", "official", "free-joker"):
        assert order[0] == yahtzee.advise("23466", rules, filled="chance").best.box == "ones"


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "least"), [("basic", 237), ("official", 246.5), ("yatzy", 238)])
def test_the_long_card_is_strong_and_beats_the_short(preset, least):
    assert yahtzee.card(preset).mean > max(least, yahtzee.card(preset, short=True).mean)


@pytest.mark.slow
@pytest.mark.parametrize("preset", sorted({*yahtzee.Rules.PRESETS} - {"maxi-yatzy"}))
@pytest.mark.parametrize("short", [True, False])
def test_no_first_roll_is_played_far_from_advice(preset, short):
    rules = yahtzee.Rules.load(preset)
    sets, player = dice_sets(rules.dice), CardPlayer(rules, short)
    for roll, dice in enumerate(sets.rolls):
        keep = int(player.keeps(empty_card(player.game), rules.rolls - 1, roll))
        kept = None if keep == sets.stand else list(sets.keeps[keep])
        moves = yahtzee.advise(dice, rules, rolls_left=rules.rolls - 1).rows
        loss = min(move.loss for move in moves if move.keep == kept)
        assert loss < 2, dice
        if (preset, dice) == ("basic", (2, 2, 3, 3, 3)):
            assert kept == [3, 3, 3]
