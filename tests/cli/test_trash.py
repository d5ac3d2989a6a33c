from pathlib import Path

import pytest

from simfarkle import trash


@pytest.mark.parametrize(
    ("line", "headline", "keys"),
    [
        ("solve", "win turns match_win hands", "mover other win turns match_win hands"),
        ("simulate --hands 1k --cards 10,8", "win se turns seed seconds", "policy cards win se"),
        ("tournament take draw --games 100", "seats hands seed", "policy win_share se"),
        ("replay take draw --game 2", "winners seed", "hand turn policy layout text"),
    ],
)
def test_every_verb_in_every_format(cli, line, headline, keys):
    printed = cli.json(f"trash {line} --set wilds=jacks")
    assert set(headline.split()) <= set(printed)
    assert printed["rules"] == trash.Rules(wilds="jacks").to_dict()
    assert list(printed["rows"][0]) == keys.split()
    assert cli(f"trash {line} --format csv").splitlines()[0].split(",") == keys.split()
    if not line.startswith("replay"):
        assert "rules: standard" in cli(f"trash {line} --plot chart.svg")
        assert Path("chart.svg").stat().st_size


def test_a_policy_from_a_file(cli):
    Path("mine.py").write_text(
        "from simfarkle import trash\n"
        "class Mine(trash.Policy):\n"
        "    def take(self, view):\n"
        "        return view.cards[view.card - 1] == 0 and view.unseen[view.card] < 4\n"
    )
    own, built_in = (
        cli.json(f"trash simulate {policy} draw --hands 3000 --seed 1")
        for policy in ("mine.py:Mine", "take")
    )
    assert (own["win"], own["turns"]) == (built_in["win"], built_in["turns"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve --cards 11,3", "from 1 to 10"),
        ("solve --cards 4", "two layout sizes"),
        ("solve --set cards=5", "goal (5) must be below cards (5)"),
        ("solve --set wilds=jack", "Did you mean 'jacks'"),
        ("solve --set wilds=none,kings", 'cannot be "none" and list cards'),
        ("solve --set wilds=kings,kings", "kings twice"),
        ("tournament take take take --set players=2", "2 players, not 3"),
        ("tournament" + " take" * 7, "2 to 6 players, not 7"),
        ("solve --set players=6 --set decks=1", "Too few cards"),
        ("solve --set players=3 --cards 10,8", "three layout sizes"),
        ("solve --set wilds_move=false", "needs wild cards"),
        ("solve --seed 1", "simulates nothing"),
        ("simulate tkae draw", "Did you mean 'take'"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli.error(f"trash {line}")
