"""Loadouts and catalogues, as people type and save them."""

from pathlib import Path

import pytest
from hypothesis import given

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.model.loadouts import parse_loadouts, parse_shown
from tests.test_fuzz import ANYTHING, refused_or, texts

KC = farkle.Rules.load("kingdom-come")
RELEASED = Path(__file__).parents[2] / "released" / "catalogue.csv"
HEADER = "name,w1,w2,w3,w4,w5,w6,joker\n"


def read(text, catalogue=None):
    return parse_loadouts(KC, text, catalogue)[0]


@pytest.mark.parametrize(
    "typed",
    [
        "2 heavenly kingdom, odd, devil's head",
        "2x Heavenly-Kingdom die; ODD DIE; Devil’s Head,",
        "heavenly_kingdom x2, 1 odd, devils head, 2 ordinary dice",
        "2 × heavenlykingdom, 4:1:4:1:4:1, j1:1:1:1:1:1",
        "2 7:2:2:2:2:4, .4 : .1 : .4 : .1 : .4 : .1, J 2:2:2:2:2:2",
    ],
)
def test_loadouts_as_people_type_them(typed):
    usual = read("Heavenly Kingdom, Heavenly Kingdom, Odd, Devil's head")
    assert [each.die for each in read(typed).dice] == [each.die for each in usual.dice]
    assert read(str(read(typed))) == read(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("-1:1:1:1:1:1", "face 1 cannot be negative"),
        ("0:0:0:0:0:0", "all zero"),
        ("1:inf:1:1:1:1", "face 2 must be finite"),
        ("1:1:nan:1:1:1", "must be finite"),
        ("1:1:1:1e999:1:1", "must be finite"),
        ("1:1:1:1:1", "six weights.*not 5"),
        ("1:1:1:1:1:1:1", "six weights.*not 7"),
        ("1:1:1:1:1:", "face 6 must be a number"),
        ("3,1,1,1,2,1", "with colons"),
        ("hevenly kingdom", "Did you mean 'heavenly kingdom'"),
        ("zzz", "'farkle dice' lists"),
        ("biased", "add --catalogue kcd1"),
        ("4 odd, 3 lucky", "up to six dice.*has 7"),
        ("0 odd", "count of 'odd'"),
        (" ", "names no dice"),
        (["odd", "lucky"], "one loadout, not 2"),
        (5, "must be text"),
    ],
)
def test_bad_loadouts(typed, message):
    with pytest.raises(SimfarkleError, match=message):
        farkle.odds(KC, loadout=typed)


@pytest.mark.slow
@given(texts("odd", "J", "x", "×", "1:", "1:1:1:1:1:1", "%", "e9") | ANYTHING)
def test_whatever_is_typed_is_read_or_refused(typed):
    with refused_or():
        for each in parse_loadouts(KC, typed, None):
            assert read(str(each)).pool == each.pool
    with refused_or():
        assert len(parse_shown(typed, read("tengri"))) == 6


def test_too_many_kinds_are_refused_at_once():
    with pytest.raises(SimfarkleError, match="limit is 200,000"):
        farkle.odds(farkle.Rules(dice=8), loadout="odd, even, lucky, pie, strip, greasy, monk")


@pytest.mark.parametrize(
    "typed", ["15x3J4", "1 5 X 3 j 4", "1,5,x,3,J,4", [1, 5, "x", 3, "J", 4.0]]
)
def test_rolls_as_people_type_them(typed):
    advice = farkle.advise(typed, KC, loadout="4 fair, devil's head", turn_total=50, cap=500)
    assert str(advice).startswith("1 5 x 3 J 4 on")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1534", "all six dice"),
        ("xxxxxx", "at least one rolled"),
        ("J3J444", "Die 3, fair, has no joker"),
        ("133444", "Die 1, Devil's head, has a joker for its 1: type J"),
        ("J23444", "Die 2, Favourable, never shows a 2"),
        ("J37444", "Cannot read"),
    ],
)
def test_rolls_that_the_dice_cannot_show(typed, message):
    with pytest.raises(SimfarkleError, match=message):
        farkle.advise(typed, KC, loadout="devil's head, favourable")


@pytest.mark.parametrize(
    ("names", "weights"),
    [
        ("Hugo's die|hugo|Molar|Premolar die|Wisdom tooth|wisdom-tooth-die", "fair"),
        ("St. Stephen's die|st stephen|Saint Stephen’s", "fair"),
        ("Balatro's die|balatro|Balatros", "J1:1:1:1:1:1"),
        ("Die of misfortune|the die of Misfortune|misfortune dice", "1:5:5:5:5:1"),
        ("Painter's die B|painters die g|Painter R|painter's die", "1:3:2:2:2:1"),
        ("St. Antiochus|Saint Antiochus' die|saint antiochus's", "3:1:6:1:1:3"),
        ("Grozav's lucky die|grozav lucky", "1:10:1:1:1:1"),
    ],
)
def test_the_games_own_names(names, weights):
    for name in names.split("|"):
        assert read(f"2 {name}, odd").pool == read(f"2 {weights}, odd").pool, name


@pytest.mark.parametrize(
    "header",
    [
        "Name,Notes,1,2,3,4,5,6",
        "Die,Notes,Face 1,Face 2,Face 3,Face 4,Face 5,Face 6",
        "Dice name,Notes,1 (%),2 (%),3 (%),4 (%),5 (%),6 (%)",
        "name,Notes,P(1),P(2),P(3),P(4),P(5),P(6)",
        "name,Notes,ones,twos,threes,fours,fives,sixes",
        "name,Notes,⚀,⚁,⚂,⚃,⚄,⚅",
        "name,Dice,w1,w2,w3,w4,w5,w6,1,2",
    ],
)
def test_a_catalogue_under_other_headings(tmp_path, header):
    (path := tmp_path / "dice.csv").write_text(f"{header}\nPie Die,7,6,1,3,3,0,0", "utf-8")
    assert read("2 pie", path).pool == read("2 6:1:3:3:0:0").pool


def test_names_that_are_alike_keep_their_own_dice(tmp_path):
    rows = "King,2,1,1,1,1,1\nKing's,3,1,1,1,1,1\nKing die,4,1,1,1,1,1"
    (path := tmp_path / "dice.csv").write_text(HEADER + rows)
    typed = read("king, kings die, king die", path)
    assert [each.name for each in typed.dice[:3]] == ["King", "King's", "King die"]


@pytest.mark.parametrize(
    ("roll", "keep", "points"),
    [("11J", [1, 1, "J"], 1000), ("j 3 J 2", [3, "J", "J"], 300), ("J15", [1, 5], 150)],
)
def test_a_roll_with_jokers_is_scored(cli, roll, keep, points):
    best = cli.json(f"farkle score {roll}")["rows"][0]
    assert (best["keep"], best["points"]) == (keep, points)
    assert farkle.score(list(roll.replace(" ", ""))).points == points
    assert farkle.score("JJJ").points == 0
    assert "Cannot read" in cli.error("farkle score 117")
    assert "Cannot read" in cli.error("yahtzee score 1111J")


def test_a_released_catalogue():
    own = read("heavenly kingdom, devil's head, odd, würfel 2, 2 Würfel 2", RELEASED)
    assert own.pool == read("heavenly kingdom, devil's head, odd, 3 5:1:1:1:2:0").pool


def test_a_spreadsheet_s_numbers_and_its_row_of_totals(tmp_path):
    rows = "A;1 200;600;600;600;600;0\nB;33,334;16,667;16,667;16,667;16,667;0\nTotal;1;1;1;1;1;0"
    (path := tmp_path / "dice.csv").write_text(f"My dice\nName;W1;W2;W3;W4;W5;W6\n{rows}")
    assert [row.name for row in farkle.dice(catalogue=path).rows] == ["A", "B"]
    assert read("a, b", path).pool == read("2 2:1:1:1:1:0").pool


@pytest.mark.parametrize(("name", "count", "lu"), [("kcd2", 43, 6), ("kcd1", 20, 8)])
def test_a_listed_catalogue_loads_again(cli, name, count, lu):
    rows = cli.json(f"farkle dice --catalogue {name}")["rows"]
    assert (len(rows), [row["w6"] for row in rows if row["name"] == "Lu"]) == (count, [lu])
    Path("mine.csv").write_text(cli(f"farkle dice --catalogue {name} --format csv"), "utf-16")
    assert cli.json("farkle dice --catalogue mine.csv")["rows"] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "has no dice"),
        ("name,w1,w2,w3,w4,w5\nA,1,1,1,1,1", "needs a header row"),
        ("name,w1,w2,w3,w4,w5,w6,w7\nA,1,1,1,1,1,1,1", "column w7"),
        ("name,1,2,3,4,5,6,7\nA,1,1,1,1,1,1,1", "column 7"),
        ("name,w1,w2,w3,w4,w5,w6,jokr\nA,1,1,1,1,1,1,yes", "Did you mean 'joker'"),
        (HEADER + "A,1,1,1,1,1", "line 2, 'A': the weight of face 6 must be a number"),
        (HEADER + "A,1,1,1,1,1,1,2", "line 2: joker must be true or false"),
        (HEADER + "A,0,5,1,1,1,1,1,", "line 2: .* seventh weight"),
        (HEADER + 'A,"1,000",1,1,1,1,1,', "decimal or be in thousands"),
        (HEADER + "A,1.200,300,1,1,1,1,", "decimal or be in thousands"),
        (HEADER + "A,50%,1,1,1,1,1,", "percentages, or none"),
        (HEADER + "A,1,1,1,1,1,-2,", "cannot be negative"),
        (HEADER + "A,1,1,1,1,1,1,\na,2,1,1,1,1,1,", "line 3: a second die named"),
        (HEADER + ",1,1,1,1,1,1,", "needs a name"),
        (HEADER + "Fair,2,1,1,1,1,1,", "always means a fair die"),
    ],
)
def test_a_catalogue_that_would_be_misread(tmp_path, text, message):
    (tmp_path / "dice.csv").write_text(text)
    with pytest.raises(SimfarkleError, match=message):
        farkle.dice(catalogue=tmp_path / "dice.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds --loadout odd --loadout lucky", "one loadout"),
        ("odds --catalogue kcd3 --loadout odd", "Did you mean"),
        ("advise 115234 --cap 500 --scores 0,0", "leave out --cap"),
        ("thresholds --cap 0", "cap must be from 1"),
        ("score 115234 --loadout odd", "--loadout"),
        ("press --dice 3 --turn-total 500 --loadout odd", "--loadout"),
        ("search --loadout odd", "--loadout"),
        ("review game.txt --loadout odd", "--loadout"),
    ],
)
def test_no_command_ignores_what_it_is_given(cli, line, message):
    assert message in cli.error(f"farkle {line}")
