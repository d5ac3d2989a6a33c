from pathlib import Path

import pytest

from simfarkle import golf

POSITION = "7 ? 2 ? K ? --opponent 99???? --opponent 'A ? 4 ? ? 5'"


@pytest.mark.parametrize(
    ("line", "headline", "keys"),
    [
        ("score 7 K 2 7 J A", "points", "column cards points"),
        ("compare random expected threshold:4 --deals 50", "stalled seed", "policy mean se"),
        ("tournament random expected random --games 9", "seats stalled", "policy win_share se"),
        ("replay random expected random", "scores winners seed", "hole policy layout text"),
        (
            f"advise {POSITION} --discard K --rollouts 5",
            "objective seed seconds",
            "action slot value loss se low high loss_se points slots",
        ),
        ("study discard --deals 20", "question seed", "case saves se low high deals answer"),
    ],
)
def test_every_verb_in_every_format(cli, line, headline, keys):
    printed = cli.json(f"golf {line} --set pair_of_twos=-4")
    assert set(headline.split()) <= set(printed)
    assert printed["rules"] == golf.Rules(pair_of_twos=-4).to_dict()
    assert list(printed["rows"][0]) == keys.split()
    assert cli(f"golf {line} --format csv").splitlines()[0].split(",") == keys.split()
    if not line.startswith(("score", "replay")):
        assert "rules: standard" in cli(f"golf {line} --plot chart.svg")
        assert Path("chart.svg").stat().st_size


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("7 K 2 7 J A", 9),
        ("2 Q 10 2 K T", 20),
        ("2 Q 10 2 K T --set pair_of_twos=-4", 16),
        ("J 3 4 K 5 6 --set values=1,-2,3,4,5,6,7,8,9,10,11,10,0", 29),
        ("7 7 7 7 7 A --set decks=2", 8),
        ("K 3 4 J 3 4 --rules classic", 10),
        ("joker 3 4 5 3 4 --set jokers=1", 3),
        ("'*' 3 4 joker 3 4 --set jokers=1 --set decks=2 --set pair_of_jokers=-4", -4),
        ("joker 3 4 2 3 4 --set jokers=2 --set joker_value=-5", -7),
    ],
)
def test_scores(cli, line, points):
    assert cli.json(f"golf score {line}")["points"] == points


def test_values_may_name_just_the_ranks_that_change(cli):
    Path("base.toml").write_text('extends = "classic"\nvalues = {A = 0, 2 = 2}')
    Path("ours.toml").write_text('extends = "base.toml"\n[values]\nqueen = 12')
    values = cli.json("golf rules --rules ours.toml --set values=J:11,10:-1")["rules"]["values"]
    assert values == [0, 2, 3, 4, 5, 6, 7, 8, 9, -1, 11, 12, 0]
    swept = cli.json("golf sweep values K:0 K:13 --policy random --games 5")["rows"]
    assert [row["value"][-1] for row in swept] == [0, 13]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["four-card", "eight-card", "nine-card"])
def test_every_verb_under_each_preset(cli, preset):
    for line in (
        "compare strong card --deals 20",
        "games strong expected random --games 2",
        "replay strong threshold:4",
        "sweep holes 1,2 --games 5",
        *(f"study {each} --deals 50" for each in ("discard", "going-out", "card-lead", "seats")),
    ):
        assert cli.json(f"golf {line} --rules {preset} --seed 1")["rows"]
    Path("ours.toml").write_text(cli(f"golf rules --rules {preset} --format toml"))
    assert golf.Rules.load("ours.toml") == golf.Rules.load(preset)


def test_a_score_names_the_penalty(cli):
    assert "or 19 points if you went out" in cli("golf score 7K27JA --set going_out_penalty=10")


def test_the_policies_given_set_the_players(cli):
    assert "players=2" in cli("golf compare random random --deals 5")


def test_the_rule_file_reads_back(cli):
    Path("ours.toml").write_text(cli("golf rules --set final_turn=no --set decks=2 --format toml"))
    assert "ends at once" in cli("golf rules --rules ours.toml")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("score 7 7 7 7 7 A", "5 7s"),
        ("score joker 7 7 K 2 A", "set jokers"),
        ("rules --set joker_value=-5", "jokers=2"),
        ("rules --set pair_of_jokers=-4", "jokers=2"),
        ("rules --set turn_up=6", "from 0 to 5"),
        ("rules --set rows=3 --set columns=5", "15 cards"),
        ("rules --set rows=3 --set players=6", "Too few cards"),
        ("compare" + " random" * 6 + " --rules nine-card --set decks=1", "Too few cards"),
        ("rules --set peek=true", "peek needs knock"),
        ("rules --set cancel=lines", "three rows"),
        ("rules --rules eight-card --set cancel=anywhere", "matched_columns needs columns"),
        ("rules --set turn_up_slots=1,2,3", "turn_up is 2"),
        ("rules --set turn_up_slots=1,7", "slot 7"),
        ("rules --set turn_up_slots=1,1", "twice"),
        ("rules --set values=K:0,king:1", "K twice"),
        ("rules --set values=joker:0", "joker_value"),
        ("rules --set values=K:0,5", "as in K:0,2:2"),
        ("rules --set going_out_penalty=triple", "double"),
        ("rules --set cancel=none --set pair_of_twos=-4", "no effect"),
        ("score 7 K 2 7 J A --rules four-card", "give 4 cards"),
        ("study turn-up --rules four-card", "nobody chooses"),
        ("compare strong,by=game random", "Choose from: match, hole"),
        ("tournament random random --scores 1,2", "go together"),
        ("tournament random random --scores 1,2,3 --hole 2", "2, not 3"),
        ("games random random --scores 1,2 --hole 10", "from 1 to 9"),
        ("replay random random --scores 1,60 --hole 2 --set score_limit=50", "is over"),
        ("tournament random random random --players 2 --scores 1,2 --hole 2", "one table"),
        (f"advise {POSITION} --discard 3 --knocked 1", "Nobody knocks"),
        ("advise '(7) 2 ? ? ? ?' --opponent 99???? --discard 3", "peek=true"),
        ("advise '(7) (2) ? ?' --opponent ???? --discard 3 --rules four-card", "slots 3 and 4"),
        ("study turn-up --set turn_up=1", "no second card"),
        ("advise xxxxxx --opponent 9xxxxx --discard 3 --set turn_up=1", "one card up"),
        ("score 7 K 2", "give 6 cards"),
        ("score 7 K 2 7 J ?", "Face-down"),
        ("rules --set players=7", "from 2 to 6"),
        ("rules --set values=1,2", "13 numbers"),
        ("compare random", "2 to 6 players, not 1"),
        ("tournament" + " random" * 7, "2 to 6 players, not 7"),
        ("tournament random random --set players=4", "for 4 players, not 2"),
        ("compare strng random", "Did you mean 'strong'"),
        ("compare threshold random", "needs a value"),
        ("compare expected:3 random", "takes no value"),
        ("study discrad", "Did you mean 'discard'"),
        ("advise 7?2?K? --discard 3", "--opponent"),
        (f"advise {POSITION}", "--discard"),
        (f"advise {POSITION} --discard '9 9 9'", "5 9s"),
        (f"advise {POSITION} --drawn ?", "face up"),
        ("advise 7????? --opponent 99???? --discard 3", "two cards up"),
        ("advise 723456 --opponent 99???? --discard 3", "no turn left"),
        ("advise 72???? --opponent 998822 --discard 3 --set final_turn=false", "is over"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli.error(f"golf {line}")
