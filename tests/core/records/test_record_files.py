import csv
import io

import pytest

from simfarkle import SimfarkleError, farkle, yahtzee
from simfarkle.core.report import charts
from simfarkle.core.report.table import FORMATS
from tests.publish.test_chart_text import text_faults
from tests.records import FARKLE, YAHTZEE, as_people_keep_it, figures, saved

TEXT = FARKLE.read_text("utf-8")


def review(path, rules=None):
    return farkle.review(path, rules, by="points")


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.upper(),
        TEXT.replace(" ", ""),
        TEXT.replace(" ", " \t\u00a0").replace("\n", "  # a note\n\n"),
        TEXT.replace(":", "\uff1a").replace(",", "\uff0c").replace("115", "\uff11\uff11\uff15"),
        TEXT.replace("North", "\u200fشرق").replace("South", "南").replace("146", "١٤٦"),
        TEXT.replace("North:", "NOR TH :").replace("South", "“South, again”"),
        TEXT.replace("North", "Set").replace("South", "bank:300"),
        TEXT.replace("format: 1\n", "").replace("\n", "\u2028"),
    ],
)
def test_however_it_was_typed(tmp_path, typed):
    assert figures(review(saved(tmp_path, typed))) == figures(review(FARKLE))


@pytest.mark.parametrize(("game", "path"), [(farkle, FARKLE), (yahtzee, YAHTZEE)])
def test_as_people_keep_it(tmp_path, game, path):
    expected = figures(game.review(path, by="points"))
    for text in as_people_keep_it(path.read_text("utf-8")):
        assert figures(game.review(saved(tmp_path, text), by="points")) == expected, text


@pytest.mark.parametrize(
    ("players", "first", "names"),
    [
        ("North, South, and East", "North", ["North", "South", "East"]),
        ("North and South", "North and South", ["North and South"]),
        ('"North, South"', "North", ["North", "South"]),
        ('"North, South"', '"North, South"', ["North, South"]),
        ('"Player #1" vs "Player #2" # friends', "Player #1", ["Player #1", "Player #2"]),
        ("North, South #2 of the night", "North", ["North", "South"]),
    ],
)
def test_the_turns_settle_who_plays(tmp_path, players, first, names):
    result = review(saved(tmp_path, f"players: {players}\n{first}: farkle"))
    assert [each.player for each in result.players] == names


@pytest.mark.parametrize(
    ("game", "name", "turn", "preset", "score"),
    [
        (yahtzee, "Yatzy", "55666 full house", "yatzy", 28),
        (yahtzee, "Yahtzee!", "55666 full house", "basic", 25),
        (farkle, "Zilch", "223346 keep all bank", "zilch", 500),
        (farkle, "10,000", "bank 300", "ten-thousand", 300),
    ],
)
def test_the_name_of_the_game_may_imply_its_rules(tmp_path, game, name, turn, preset, score):
    path = saved(tmp_path, f"game: {name}\nplayers: North\nNorth: {turn}")
    for result in (game.review(path), game.review(path, preset)):
        assert (result.rules.name, result.players[0].score) == (preset, score)
    if preset != "basic":
        with pytest.raises(SimfarkleError, match=f"line 1: .*Use the rules {preset}"):
            game.review(path, game.Rules())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "game").write_text(TEXT.replace("South", "Süd"), encoding, newline=newline)
    result = review(tmp_path / "game")
    assert figures(result) == figures(review(FARKLE))
    assert (result.rows[-2].line, result.rows[-2].player) == (10, "Süd")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "line 1: this record has format 2"),
        ("game: farkle", "game: yahtzee", "line 2: the game is 'yahtzee'"),
        ("busche-neller", "bushe-neller", "line 3: .*Did you mean 'busche-neller'"),
        ("busche-neller", "gone.toml", "line 3: .*beside the record"),
        ("target=2000", "targt=2000\nset: five=50", "line 4: .*Did you mean 'target'"),
        ("target=2000", "target=2.000\nset: five=50", "line 4: target: '2.000' could be"),
        ("target=2000", "target 2000", "line 4: set takes key=value"),
        ("target=2000", "target=2000\nset: Target=900", "line 5: target is set twice"),
        ("set: target=2000", "rules: miami", "line 4: rules is given twice"),
        ("North, South", "North, north", "line 5: two players are called"),
        ("North, South", "North,, South", "line 5: each name must have"),
        ("North, South", ",".join("ABCDEFGHI"), "line 5: give 1 to 8 players"),
        ("players: North, South\n", "", "line 6: .* comes before any players"),
        ("North, South", "South, North", "line 7: it is South's turn.*who starts"),
        ("South: 222346 keep 222, 346\n", "", "line 8: it is South's turn, not North's"),
        ("South: 222", "Suoth: 222", "line 8: Unknown player 'Suoth'. Did you mean 'South'"),
        ("South: 222", "South 222", "line 8: cannot read .* a name and a colon"),
        ("South: 222", "set: five=0\nSouth: 222", "line 8: set belongs above the first turn"),
        ("1666 bank", "1666 bank\nSouth: farkle", "line 12: the game ended on line 11"),
        ("game: farkle", "game: Zilch", "line 2: the game is 'Zilch', but the rules are busche"),
        ("rules: busche-neller", "Zilch night", "line 3: the title mentions zilch"),
        ("rules: b", "rule: b", "line 3: .* looks like a rule"),
        ("set: target=2000", "sett: target=2000", "line 4: .* looks like a rule"),
        ("set: target=2000", "Target: 2000", "line 4: .* looks like a rule"),
        ("set: target=2000", "target 2000", "line 4: .* looks like a rule"),
        ("set: target=2000", "set target 2000", "line 4: .* looks like a rule"),
        ("players:", "North: farkle\nplayers:", "line 5: .* comes before any players"),
        ("North: 115", "Nrth: 115", "line 7: Unknown player 'Nrth'"),
        (TEXT, "# nothing yet\n", "names no players"),
    ],
)
def test_a_slip_gets_its_line(tmp_path, old, new, message):
    with pytest.raises(SimfarkleError, match=message):
        review(saved(tmp_path, TEXT.replace(old, new)))


def test_a_large_file_is_refused(tmp_path):
    with pytest.raises(SimfarkleError, match="over 1,000,000 bytes"):
        review(saved(tmp_path, TEXT + "#" * 10**6))


def test_rules_come_from_beside_the_record_or_from_the_command(cli, tmp_path):
    (folder := tmp_path / "club").mkdir()
    saved(folder, 'extends = "busche-neller"', "ours.toml")
    for name in ("ours.toml", "OURS.TOML", "ours"):
        assert figures(review(saved(folder, TEXT.replace("busche-neller", name)))) == figures(
            review(FARKLE)
        )
    saved(tmp_path, TEXT.replace("rules: busche-neller\n", ""))
    assert "line 6: after keeping 1, 350 may not be banked" in cli.error("farkle review game.txt")
    given = cli.json("farkle review game.txt --by points --rules busche-neller")
    assert (given["rules"]["target"], given["winners"]) == (2000, ["North"])
    assert "names its own rules" in cli.error("farkle review club/game.txt --set target=3000")


@pytest.mark.parametrize("target", [3000, 10000])
def test_a_key_that_is_given_is_never_overruled_by_the_record(cli, tmp_path, target):
    saved(tmp_path, "set: target=2000\nplayers: North\nNorth: bank 500")
    saved(tmp_path, f"target = {target}", "ours.toml")
    for option in (f"--set target={target}", "--rules ours.toml"):
        error = cli.error(f"farkle review game.txt {option}")
        assert "line 1: the record names its own rules, and target differs" in error
    rules = cli.json("farkle review game.txt --set target=2000 --set opening=300")["rules"]
    assert (rules["target"], rules["opening"]) == (2000, 300)


def test_a_record_opens_with_a_key_that_has_no_effect(tmp_path):
    path = saved(tmp_path, "set: streak_penalty=500\nplayers: North\nNorth: bank 500")
    assert review(path).players[0].score == 500


def test_a_written_record_stands_alone_whatever_the_names(tmp_path):
    names = ['=1+1, "x" #1 $a_1$ \\u0041 <b>\n', "_north", "_NORTH", "骰子 \x1b[31m" + "W" * 190]
    field = [type("Own", (farkle.BankAt,), {})(300) for _ in names]
    for policy, name in zip(field, names, strict=True):
        policy.name = name
    file = saved(tmp_path, "name = \"'#1' \\\\ \\n ours'\"\ntarget = 600\nopening = 0", "ours.toml")
    played = farkle.replay(field, file, seed=1, shuffle=False, record=tmp_path / "game.txt")
    file.unlink()
    result = review(tmp_path / "game.txt")
    assert result.rules == played.rules
    assert [each.player for each in result.players] == [
        names[0],
        "_north [2]",
        "_NORTH [3]",
        names[3],
    ]
    assert "\x1b" not in str(result) and "<b>" not in result._repr_html_()
    assert next(csv.DictReader(io.StringIO(FORMATS["csv"](result))))["player"].startswith("'=1+1")
    figure = charts.figure_of(result)
    assert text_faults(figure) == []
    assert len(figure.axes[0].get_legend().get_texts()) > len(names)


@pytest.mark.parametrize("game", [farkle, yahtzee])
def test_the_path_of_a_record_is_checked_first(game, tmp_path):
    with pytest.raises(SimfarkleError, match="there is no folder"):
        game.replay(["no such policy"], record=tmp_path / "gone" / "game.txt")
    with pytest.raises(SimfarkleError, match="not the name of a file"):
        game.review(TEXT)


def test_a_name_may_have_quotes_of_its_own(tmp_path):
    result = review(saved(tmp_path, TEXT.replace("South", '"\\u0022South\\u0022"')))
    assert [each.player for each in result.players] == ["North", '"South"']
