"""Keys that do nothing, and values that would mean something else."""

import contextlib
import json
import random
from pathlib import Path

import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.printing.result import card_command
from simfarkle.yahtzee.boxes import BUILT_IN
from tests.farkle.house_rules import random_rules, with_further_keys
from tests.farkle.plain_game import PlainGame
from tests.yahtzee import plain as plain_yahtzee

FAULTS = [
    (farkle, {}, "streak_penalty", 500, "farkle_streak=3"),
    (farkle, {}, "farkle_streak", 3, "streak_penalty=500"),
    (farkle, {"farkle_streak": 2, "streak_penalty": "all"}, "score_floor", -500, "in points"),
    (farkle, {"press": False}, "press_hot_dice", True, "press=true"),
    (farkle, {"press": False}, "press_unopened", True, "press=true"),
    (farkle, {"hot_dice": "forced"}, "press_hot_dice", True, "hot_dice=optional"),
    (farkle, {"hot_dice": "off"}, "hot_dice_from", 1500, "hot_dice=optional"),
    (farkle, {"opening": 0}, "opening_counts", "roll", "an opening"),
    (farkle, {"dice": 5}, "straight", 2000, "6 dice"),
    (farkle, {"dice": 4}, "full_house", "+250", "5 dice"),
    (farkle, {"dice": 7}, "nothing", 500, "no score"),
    (farkle, {"dice": 3}, "combinations", "full-throw", "fewer than all"),
    (farkle, {}, "four_of_a_kind", 2, '"x2"'),
    (farkle, {}, "six_of_a_kind", 8, '"x8"'),
    (farkle, {}, "five_of_a_kind", 500, r'6s.*600.*"\+500"'),
    (farkle, {}, "full_house", 150, r'"\+150"'),
    (farkle, {}, "two_triplets", 500, "any two triples"),
    (farkle, {"three_of_a_kind": 0}, "four_of_a_kind", "x3", "none scores"),
    (farkle, {}, "straight", "+1500", r"no \+ sign"),
    (farkle, {}, "three_of_a_kind", ["+100"] * 6, r"no \+ sign"),
    (yahtzee, {}, "four_of_a_kind", "+10", r"no \+ sign"),
    (yahtzee, {"boxes": "ones,twos"}, "upper_bonus", 50, "within the 15"),
    (yahtzee, {}, "upper_threshold", 106, "105 at most"),
    (yahtzee, {"upper_bonus": 0}, "upper_threshold", 50, "upper_bonus"),
    (yahtzee, {"boxes": "upper"}, "full_house", 30, "full-house box"),
    (yahtzee, {"boxes": "upper"}, "straights", "fixed", "straight's box"),
    (yahtzee, {"boxes": "yahtzee"}, "yahtzee_bonus", 100, "and another"),
    (trash, {"goal": 9}, "next_starter", "loser", "more than one hand"),
    (golf, {}, "joker_value", 0, "jokers=2"),
    (golf, {"jokers": 1}, "pair_of_jokers", -4, "2 jokers"),
]
every_fault = pytest.mark.parametrize(("game", "others", "key", "value", "fix"), FAULTS)


@every_fault
def test_a_keyword_is_refused_with_the_fix(game, others, key, value, fix):
    for make in (
        lambda: game.Rules(**others, **{key: value}),
        lambda: game.Rules.load(**others, **{key: value}),
        lambda: game.Rules(**others).model_copy(update={key: value}),
    ):
        with pytest.raises(SimfarkleError, match=f"^{key} .*{fix}"):
            make()


@every_fault
def test_a_file_opens_and_results_name_the_key(tmp_path, game, others, key, value, fix):
    lines = [f"{name} = {json.dumps(each)}" for name, each in (others | {key: value}).items()]
    (path := tmp_path / "ours.toml").write_text("\n".join(lines))
    rules = game.Rules.load(game.Rules.load(path), name="Renamed")
    result = rules.describe()
    assert list(notes := result.to_dict()["rule_notes"]) == [key]
    assert notes[key] in str(result)
    assert key in result._repr_html_() and key in result.to_markdown().replace("\\", "")
    for make in (game.Rules, game.Rules.load):
        assert make(**rules.to_dict()).to_dict() == rules.to_dict()


@pytest.mark.parametrize(
    ("game", "preset", "keys"),
    [
        (farkle, "zilch", {"farkle_streak": 0}),
        (farkle, "zilch", {"farkle_streak": 0, "streak_penalty": 0, "score_floor": 0}),
        (farkle, "playmonster", {"dice": 5}),
        (farkle, "miami", {"dice": 5, "straight": 0, "three_pairs": 1500}),
        (farkle, "miami", {"four_of_a_kind": 600, "full_house": 250}),
        (yahtzee, "official", {"boxes": "ones,chance"}),
        (yahtzee, "basic", {"upper_bonus": "+50", "yahtzee_bonus": "+100"}),
        (golf, "standard", {"going_out_penalty": "+10", "pair_of_twos": "+4"}),
    ],
)
def test_what_asks_for_nothing_idle_is_neither_refused_nor_named(tmp_path, game, preset, keys):
    rules = game.Rules.load(preset, **keys)
    (path := tmp_path / "every-key.toml").write_text(rules.to_toml())
    assert "rule_notes" not in game.Rules.load(path).describe().to_dict()


def test_the_command_line(cli):
    assert "no effect" in cli.error("farkle odds --set streak_penalty=500")
    assert "no effect" in cli.error("farkle sweep streak_penalty 0,500 --by points")
    Path("ours.toml").write_text("press_hot_dice = true\npress_unopened = true")
    line = "farkle odds --rules ours.toml --set press=false --set press_hot_dice=true"
    assert list(cli.json(line)["rule_notes"]) == ["press_hot_dice", "press_unopened"]


def test_a_cards_command_leaves_out_what_it_would_refuse(cli):
    Path("ours.toml").write_text('extends = "greed"\ntarget = 500\nstraight = 2000')
    command = card_command(farkle.Rules.load("ours.toml"), "a4", "pdf")
    options = command.partition(" card ")[2].partition(" --output")[0]
    assert cli.json(f"farkle rules {options}")["rules"]["target"] == 500


def farkle_case(seed):
    def play(rules):
        games = [PlainGame(rules, [farkle.Random()] * 2, seed, number) for number in range(12)]
        return [(game.play(most_rounds=6), game.scores, game.rolls) for game in games]

    pick = random.Random(seed).choice
    bare = {"straight": 0, "low_straight": 0, "high_straight": 0, "full_house": 0, "nothing": 0}
    bare |= {"four_of_a_kind": 0, "five_of_a_kind": 0, "opening": 0, "min_bank": 0}
    cases = [
        ({}, {"dice": 3 + seed % 5}),
        (bare | {"one": 0, "five": 0}, {"dice": 5}),
        (bare | {"three_of_a_kind": 0}, {"dice": 4}),
    ]
    first, further = cases[max(seed % 6 - 3, 0)]
    streak = {"farkle_streak": pick([0, 1]), "streak_penalty": pick([0, 100, "all"])}
    rules = random_rules(seed, target=2000, **streak, **first)
    return with_further_keys(rules, seed, **further), play


def yahtzee_case(seed):
    def play(rules):
        return approx(plain_yahtzee.Solver(rules).start(plain_yahtzee.Sheet(rules.boxes), None))

    chooser = random.Random(seed)
    boxes = {*chooser.sample(BUILT_IN, seed % 3), chooser.choice(["yahtzee", "twos", "large"])}
    keys = {"boxes": boxes, "rolls": 1, "upper_threshold": chooser.choice([4, 20])}
    keys |= {key: chooser.choice([0, 30]) for key in ("upper_bonus", "full_house", "yahtzee")}
    return yahtzee.Rules._load_stored("official", keys), play


def golf_case(seed):
    def play(rules):
        return golf.replay(["expected", "threshold:4", "strong"], rules, seed=seed).rows

    return golf.Rules(jokers=seed % 2, holes=3), play


def trash_case(seed):
    def play(rules):
        return trash.replay(["take", "draw"], rules, seed=seed).rows

    return trash.Rules(cards=3 + seed, goal=2 + seed), play


OTHER_VALUES = {
    **dict.fromkeys(["press_hot_dice", "press_unopened", "bank_needs_single"], (True, False)),
    **dict.fromkeys(["joker_value", "pair_of_jokers"], (-20, 30)),
    "five_alike_full_house": (True, False),
    "opening_counts": ("turn", "roll"),
    "combinations": ("any-roll", "full-throw"),
    "keep": ("any", "all"),
    "hot_dice": ("off", "forced"),
    "farkle_streak": (1, 2),
    "score_floor": (0, -500),
    "joker": ("none", "free", "forced"),
    "straights": ("runs", "fixed"),
    "upper_threshold": (1, 1000),
    "next_starter": ("loser", "alternate"),
    "wilds_move": (False,),
}


@pytest.mark.parametrize(
    ("case", "seed"),
    [
        *((farkle_case, seed) for seed in range(12)),
        *((yahtzee_case, seed) for seed in range(5)),
        *((case, seed) for case in (golf_case, trash_case) for seed in range(2)),
    ],
)
def test_a_key_that_is_called_idle_changes_nothing(case, seed):
    rules, play = case(seed)
    usual, tried = play(rules), 0
    for key in rules._idle_keys():
        for value in OTHER_VALUES.get(key, (1000,)):
            with contextlib.suppress(SimfarkleError):  # such as an exact target off the steps
                assert play(rules._load_stored(rules, {key: value})) == usual, key
                tried += 1
    assert tried
