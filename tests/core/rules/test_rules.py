import copy
import json
import pickle

import pytest

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.farkle import Rules

FILE = 'name = "Zoë\'s"\nextends = "zilch"\nopening = 1050\nhot_dice = "forced"\npress = true\n'


def saved(folder, text, name="house.toml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("preset", Rules.PRESETS)
def test_toml_round_trip(tmp_path, preset):
    rules = Rules.load(preset, name='"a"\\ \n\x7f🎲', opening=750)
    assert Rules.load(saved(tmp_path, rules.to_toml())) == rules


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FILE.replace("\n", "\r\n"), "utf-8-sig"),
        (FILE.replace("\n", "\r"), "cp1252"),
        (FILE, "utf-16"),
        (FILE, "utf-16-be"),
        (FILE.replace("opening", "Opening").replace("zilch", "ZILCH"), "utf-8"),
        (FILE.replace("1050", "1,050 # ours").replace("true", "Yes"), "utf-8"),
        (FILE.replace('hot_dice = "forced"', "Hot dice = “Forced”"), "utf-8"),
    ],
)
def test_a_file_reads_however_it_was_saved(tmp_path, text, encoding):
    expected = Rules.load("zilch", name="Zoë's", opening=1050, hot_dice="forced", press=True)
    assert Rules.load(saved(tmp_path, text, encoding=encoding)) == expected


def test_files_extend_files_beside_them(tmp_path):
    saved(tmp_path, FILE, "base.toml")
    rules = Rules.load(saved(tmp_path, 'extends = "base.toml"\ntarget = 5000'), one="150")
    assert (rules.name, rules.nothing, rules.opening) == ("house", 500, 1050)
    assert (rules.target, rules.one) == (5000, 150)
    assert Rules.load(saved(tmp_path, "# one = 1")) == Rules(name="house")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("openning = 5", "house.toml.*Did you mean 'opening'"),
        ("opening = -5", "house.toml: opening must be from 0"),
        ('hot_dice = "force"', "house.toml.*Did you mean 'forced'"),
        ("three_of_a_kind = [1, 2]", "six numbers"),
        ("press = 2", "true or false"),
        ("one = 1\nOne = 2", "twice"),
        ("one = 1\nwhat", "line 2"),
        ("[scoring]\none = 1", "flat"),
        ('extends = "house.toml"', "circle"),
        ('extends = "maimi"', "Did you mean 'miami'"),
        ("extends = 3", "must name"),
        ("", "house.toml is empty"),
        ("\ufeff", "house.toml is empty"),
        (" \r\n\n", "house.toml is empty"),
        pytest.param("#" * 2_000_000, "bytes long", id="huge"),
    ],
)
def test_bad_files(tmp_path, text, cause):
    with pytest.raises(SimfarkleError, match=cause):
        Rules.load(saved(tmp_path, text))


def test_altered_rules_never_pass_for_their_preset():
    assert "miami with opening=750, press=false" in str(Rules(opening=750, press=False).describe())


@pytest.mark.parametrize("mended", ["", "\nName = Ours"])
@pytest.mark.parametrize(
    ("game", "line"),
    [
        (farkle, "target = 10.000"),
        (farkle, "target = 1.000.000"),
        (farkle, "opening = 1.000 # ours"),
        (farkle, "score_floor = -1.000"),
        (farkle, "streak_penalty = 1.000"),
        (farkle, "four_of_a_kind = 1.000"),
        (farkle, "straight = 1.500"),
        (farkle, "three_of_a_kind = [\n1.000, 200, 300,\n400, 500, 600]"),
        (yahtzee, "upper_bonus = 1.000"),
        (yahtzee, "full_house = 1.000"),
        (golf, "max_turns = 1.000"),
        (trash, "goal = 1.000"),
    ],
)
def test_a_thousands_dot_is_refused(tmp_path, game, line, mended):
    with pytest.raises(SimfarkleError, match=rf"house.toml: {line.split()[0]}.*thousands dot"):
        game.Rules.load(saved(tmp_path, line + mended))


@pytest.mark.parametrize("number", ["350.0", "350.00", "3.5e2", "3500e-1"])
def test_a_whole_decimal_loads(tmp_path, number):
    assert Rules.load(saved(tmp_path, f"opening = {number}")).opening == 350


@pytest.mark.parametrize("name", ["base", "new", "table", "house", "users", "x"])
@pytest.mark.parametrize(
    "line",
    [
        'extends = "è\\{}"',
        'Extends="è\\\\{}"',
        "extends = 'è\\{}'",
        "extends = .\\è\\{}",
        "extends = “è\\{}” # a\\b",
        'extends = "\\u00e8\\\\{}"',
    ],
)
def test_extends_takes_a_windows_path(tmp_path, line, name):
    (tmp_path / "è").mkdir()
    saved(tmp_path / "è", "target = 4000", f"{name}.toml")
    assert Rules.load(saved(tmp_path, line.format(f"{name}.toml"))).target == 4000


WAYS_TO_CHANGE = {
    "model_copy": lambda rules, keys: rules.model_copy(update=keys),
    "deep": lambda rules, keys: rules.model_copy(update=keys, deep=True),
    "replace": lambda rules, keys: rules.__replace__(**keys),
    "copy": lambda rules, keys: rules.copy(update=keys),
    "construct": lambda rules, keys: rules.model_construct(**keys),
    "validate": lambda rules, keys: rules.model_validate(keys),
    "json": lambda rules, keys: rules.model_validate_json(json.dumps(keys)),
    "strings": lambda rules, keys: rules.model_validate_strings(keys),
}


@pytest.mark.parametrize("way", WAYS_TO_CHANGE)
@pytest.mark.parametrize(
    ("game", "good", "bad", "cause"),
    [
        (farkle, {"opening": "1k"}, {"oppening": "750"}, "Did you mean 'opening'"),
        (farkle, {"press": "no"}, {"target": "0"}, "target must be from 1"),
        (yahtzee, {"boxes": "chance,aces"}, {"joker": "yes"}, "joker"),
        (golf, {"decks": "2"}, {"decks": "10"}, "decks must be from 1 to 8"),
        (trash, {"wilds": "Jacks"}, {"cards": "3"}, "must be below cards"),
    ],
)
def test_there_is_no_way_round_the_checks(way, game, good, bad, cause):
    if way == "replace" and not hasattr(game.Rules, "__replace__"):
        pytest.skip("this pydantic has no copy.replace")
    assert WAYS_TO_CHANGE[way](game.Rules(), good) == game.Rules(**good)
    with pytest.raises(ValueError, match=cause):
        WAYS_TO_CHANGE[way](game.Rules(), bad)


@pytest.mark.parametrize("game", [farkle, yahtzee, trash, golf])
def test_copies_are_equal_and_hash_alike(game):
    for preset in game.Rules.PRESETS:
        rules = game.Rules.load(preset, name="Ours")
        copies = [pickle.loads(pickle.dumps(rules)), copy.deepcopy(rules), rules.model_copy()]
        assert {rules, *copies, rules.model_copy(update=dict(rules))} == {rules}
        assert rules.model_copy(update={"name": preset}) == game.Rules.load(preset)


def test_a_changed_copy_of_golfs_rules_still_seats_any_number():
    rules = golf.Rules().model_copy(update={"decks": 2})
    assert golf.replay(["random", "random"], rules, seed=1).rules.players == 2
