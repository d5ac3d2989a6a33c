"""A reader who has only the page's words must make the moves of the policy `card`."""

import re
from collections import Counter

import pytest

from simfarkle import yahtzee
from simfarkle.core.run.seeds import seed_key
from simfarkle.yahtzee.model.keeps import KEEPS, ROLL_NUMBER, STAND
from simfarkle.yahtzee.play.simulate import play_games
from simfarkle.yahtzee.policies.card.fitting import CardPlayer
from simfarkle.yahtzee.policies.card.patterns import NO_FIT, later_lines, opening_lines
from simfarkle.yahtzee.wording import rules_in_words
from tests.yahtzee import plain

NUMBERS = {"Any": 1, "Two": 2, "Three": 3, "Four": 4, "Five": 5}
FAMILY = {
    "boxes": "sixes,pair,4ofk,full-house,small",
    "upper_threshold": 18,
    "four_of_a_kind": 40,
    "five_alike_full_house": True,
    "straights": "fixed",
}


def digits(text):
    return [int(digit) for digit in re.findall("[1-6]", text)]


def read_line(text, rules, boxes, dice, left):
    """The dice that a printed line keeps, or None if it does not fit."""
    seen, action = text.split(": ")
    seen, _, wanted = seen.partition(", if ")
    stages = {
        ", after the first roll": left == rules.rolls - 1,
        ", after the second roll": left == rules.rolls - 2,
        ", with one roll left": left == 1,
        ", with two or more rolls left": left >= 2,
    }
    for words, now in stages.items():
        if words in seen and not now:
            return None
        seen = seen.removesuffix(words)
    wanted = wanted.lower().replace("a straight", "small straight or large straight")
    wanted = wanted.replace("three or four", "three of a kind or four")
    if wanted and not any(box.replace("-", " ") in wanted for box in boxes):
        return None
    five_alike = "or five alike" in rules_in_words(rules).get("Full house", "")
    return read_dice(seen, action, boxes, dice, [[2, 3], [5]][: 1 + five_alike])


def read_dice(seen, action, boxes, dice, houses):
    counts, named, least = Counter(dice), digits(seen), NUMBERS.get(seen.split()[0])
    shape, lowest = sorted(counts.values()), min(named, default=1)
    if seen.startswith("Exactly"):
        return [die for die in dice if die in digits(action)] if named == list(dice) else None
    if seen.startswith(("No two", "Just one pair")):
        pair = [die for die in dice if counts[die] == 2]
        if len(counts) != (5 if "No" in seen else 4) or ("of" in seen and pair[0] != named[0]):
            return None
        return (digits(action) or pair) if set(named) <= set(dice) else None
    if "alike" in seen or "Any die" in seen:
        faces = [face for face in counts if counts[face] >= least and face >= lowest]
        faces = [f for f in faces if "upper box" not in seen or plain.UPPER[f - 1] in boxes]
        face = max(faces, key=lambda face: (counts[face], face), default=None)
        if face and "two of them" in action:
            others = sorted(set(dice) - {face})[-1:] if "highest" in action else []
            return [face, face, *others]
        return face and [die for die in dice if die == face or die in digits(action)]
    if "full house" in seen:
        return dice if shape in houses and (not named or dice[2] in named) else None
    if "Two pairs" in seen:
        pairs = [face for face in counts if counts[face] >= 2 and face >= lowest]
        return pairs * 2 if len(pairs) == 2 else None
    if "of the faces" in seen:
        faces = [face for face in counts if named[0] <= face <= named[1]]
        return faces if len(faces) >= least else None
    if seen.startswith("Any"):
        return [die for die in dice if die in named] or None
    runs = [digits(run) for run in seen.split(" or ")]
    if "in a row" in seen:
        runs = [list(range(low, low + least)) for low in range(1, 8 - least)]
    return max((run for run in runs if set(run) <= set(dice)), default=None)


@pytest.mark.parametrize("keys", [{}, {"rolls": 5, "five_alike_full_house": True}], ids=str)
def test_every_line_that_could_be_printed_says_what_it_does(keys):
    rules = yahtzee.Rules.load("yatzy", **keys)
    card = 0b101010101101101
    boxes = [box for index, box in enumerate(rules.boxes) if card >> index & 1]
    for number, line in enumerate([*later_lines(rules), *opening_lines(rules)]):
        left, rolls, text = (
            1 + number % (rules.rolls - 1),
            plain.ROLLS[number % 5 :: 5],
            line.text(),
        )
        keeps = line.keeps(rules, card, left, [ROLL_NUMBER[dice] for dice in rolls])
        for dice, keep in zip(rolls, keeps, strict=True):
            played = None if keep == NO_FIT else dice if keep == STAND else KEEPS[keep]
            read = read_line(text, rules, boxes, dice, left)
            assert (read and tuple(sorted(read))) == played, (text, dice)


def play_from_the_page(rules, games):
    headings = {"opening": "of the game", "keeps": "later", "boxes": "Which", "bonus": "bonus"}
    sections = {
        name: section
        for section in yahtzee.card(rules)._page.sections
        for name, words in headings.items()
        if words in section.heading
    }
    prices = dict(zip(rules.boxes, sections["boxes"].blocks[1].rows, strict=True))

    def keep(sheet, dice, left):
        opening = left == rules.rolls - 1 and sheet.open == rules.boxes
        lines = sections["opening" if opening else "keeps"].blocks[1].steps
        keeps = (read_line(text, rules, sheet.open, dice, left) for text, _ in lines)
        return next((kept for kept in keeps if kept), ())

    def box(sheet, dice):
        most = sum(5 * face for face, box in enumerate(plain.UPPER, 1) if box in sheet.open)
        chasing = "bonus" in sections and sheet.upper < rules.upper_threshold <= sheet.upper + most
        margins = {}
        for box, points in plain.options(rules, sheet, dice).items():
            _, cell, *exceptions = prices[box]
            when, _, instead = "".join(exceptions).partition(": ")
            early = re.match(r"with (\d+) or more boxes open", when)
            if len(sheet.open) >= int(early[1]) if early else chasing and "chasing" in when:
                cell = instead
            *times, price = map(int, re.findall(r"-?\d+", cell))
            margins[box] = points * (times or [1])[0] - price
        return max(margins, key=margins.get)

    return [plain.play(rules, keep, box, 1, trial) for trial in range(games)]


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param(yahtzee.Rules(), marks=pytest.mark.slow),
        yahtzee.Rules.load("official", boxes="fours,sixes,3ofk,large,yahtzee", upper_threshold=30),
        pytest.param(yahtzee.Rules.load("yatzy", boxes="two-pairs"), marks=pytest.mark.kernels),
        pytest.param(yahtzee.Rules.load("yacht"), marks=pytest.mark.slow),
        *(yahtzee.Rules(rolls=rolls, **FAMILY) for rolls in (1, 2, 4)),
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
    sentence = yahtzee.card(rules)._page.sections[2].blocks[-1].text
    named = sentence.split("at the start, ")[1].rstrip(".").lower().replace(" ", "-")
    order, filled = named.split(",-then-"), ["chance"]
    assert len(order) >= 2
    for box in order:
        # What a box costs to give up is the move's value less its points, on any roll.
        later = {}
        for dice in ((2, 3, 4, 6, 6), (1, 1, 2, 5, 6), (1, 2, 3, 4, 6), (1, 1, 3, 4, 5)):
            for move in yahtzee.advise(dice, rules, filled=filled, upper=0).rows:
                if not plain.points(rules, move.box, dice):
                    later[move.box] = move.value
        assert max(later, key=later.get) == box
        filled.append(box)
    if preset not in ("yatzy", "yacht"):
        assert order[0] == yahtzee.advise("23466", rules, filled="chance").best.box == "ones"


@pytest.mark.slow
def test_the_card_averages_235():
    assert yahtzee.card().mean >= 235
