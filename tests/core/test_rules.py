import pytest

from simfarkle import SimfarkleError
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
    assert Rules.load(saved(tmp_path, "")) == Rules(name="house")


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
        pytest.param("#" * 2_000_000, "bytes long", id="huge"),
    ],
)
def test_bad_files(tmp_path, text, cause):
    with pytest.raises(SimfarkleError, match=cause):
        Rules.load(saved(tmp_path, text))


def test_altered_rules_never_pass_for_their_preset():
    assert "miami with opening=750, press=false" in str(Rules(opening=750, press=False).describe())
