import statistics

import pytest

from simfarkle import SimfarkleError, yahtzee
from tests.records import YAHTZEE, assert_books_balance, figures, saved, survives_mangling

TEXT = YAHTZEE.read_text("utf-8")
FIRST = "22333 keep 333, 33346 keep 333, 33335 threes"
FEW = "ones,threes,sixes,3ofk,full-house,large,yahtzee"


def alone(folder, turns, rules="basic"):
    """Its first turn is on line 3."""
    lines = "".join(f"North: {turn}\n" for turn in turns.split("|"))
    return saved(folder, f"rules: {rules}\nplayers: North\n{lines}")


def test_the_reference_figures():
    result = yahtzee.review(YAHTZEE)
    (north,) = result.players
    assert [north[key] for key in ("start", "luck", "loss", "end")] == pytest.approx(
        [245.870775, 8.089439, 8.875338, 245.084875], abs=1e-6
    )
    mistakes = [
        (row.line, row.best, round(row.loss, 4), row.mark) for row in result.rows if row.loss
    ]
    assert mistakes == [(5, "keep 4 4", 0.6685, None), (6, "keep 6 6 6", 8.2069, "bad")]
    assert (north.score, north.decisions, result.winners) == (67, 7, [])
    assert result.verdict == "North is heading for 245: the dice gave 8, and mistakes cost 9."


@pytest.mark.parametrize(
    "typed",
    [
        "22333keep333,33346keep333,333353s",
        "2 2 3 3 3, keep 3 3 3; 3 3 3 4 6, keep 3 3 3; 3 3 3 3 5, take threes",
        "[2, 2, 3, 3, 3] HOLD 3-3-3, 64333 kept 333, 33335 Threes: 12.",
        "⚁⚁⚂⚂⚂ keep ⚂⚂⚂, 33346 keep 333, 33335 3",
        "22333 keep 333, 33346 keep 333, 33335 keep all, 33335 in 3's for 12",
    ],
)
def test_spellings_of_a_turn(tmp_path, typed):
    path = saved(tmp_path, TEXT.replace(FIRST, typed))
    assert figures(yahtzee.review(path)) == figures(yahtzee.review(YAHTZEE))


@pytest.mark.parametrize("start", ["..., ", "…, ", "... ", ". . . ", "…"])
def test_of_a_last_roll_only_the_box_is_judged(tmp_path, start):
    result = yahtzee.review(alone(tmp_path, f"{start}11456 yahtzee 0"))
    advice = yahtzee.advise("11456", rolls_left=0)
    (row,), (north,) = result.rows, result.players
    (made,) = (each for each in advice.rows if each.box == "yahtzee")
    assert (row.loss, row.luck) == pytest.approx((made.loss, 0))
    assert north.unrecorded == pytest.approx(advice.best.value - north.start)
    assert_books_balance(result)


SHEET = "33335 threes|12346 small straight|55666 full house"


def test_a_sheet_of_final_dice_is_read_so(tmp_path):
    result = yahtzee.review(alone(tmp_path, f"{SHEET}|22 chance"))
    spelled = "|".join(f"..., {turn}" for turn in SHEET.split("|"))
    assert figures(result) == figures(yahtzee.review(alone(tmp_path, f"{spelled}|22 chance")))
    assert [row.mark for row in result.rows] == [None] * 3
    assert str(result).startswith("Review of game.txt, read as final dice for North\n")
    assert "luck cannot be told" in result.verdict and "even luck" not in str(result)
    assert_books_balance(result)


@pytest.mark.parametrize(
    "turns",
    [
        "33335 threes|12346 small straight|22 chance",
        f"{SHEET}|12346 keep none, 11223 ones",
        SHEET.replace("55666", "55666 keep all,"),
    ],
)
def test_lone_rolls_are_first_rolls_if_they_are_few_or_a_keep_is_noted(tmp_path, turns):
    result = yahtzee.review(alone(tmp_path, turns))
    assert result.rows[0].best == "keep 3 3 3 3" and "final dice" not in str(result)


def test_a_record_that_we_wrote_is_never_taken_for_a_sheet(tmp_path):
    header = YAHTZEE.with_name("yahtzee-written-record.txt").read_text().partition("players")[0]
    turns = "players: North\nNorth: 11123 ones\nNorth: 66612 sixes\nNorth: 22333 full house"
    yahtzee.replay("greedy", seed=1, record=tmp_path / "new.txt")
    for text in (header, (tmp_path / "new.txt").read_text().partition("players")[0]):
        result = yahtzee.review(saved(tmp_path, text + turns))
        assert result.rows[0].best == "keep 1 1 1" and result.players[0].unrecorded == 0


def test_a_sheet_is_not_compared_with_a_full_record(tmp_path):
    pairs = zip(SHEET.split("|"), TEXT.split("North: ")[1:], strict=True)
    lines = "".join(f"North: {final}\nSouth: {full}" for final, full in pairs)
    result = yahtzee.review(saved(tmp_path, f"players: North, South\n{lines}"))
    assert "final dice for North\n" in str(result) and "Too few moves" in result.verdict
    assert result.players[1].loss == pytest.approx(8.875338)


@pytest.mark.slow
def test_a_move_that_plays_for_the_win_is_no_mistake(tmp_path):
    def last_turn(turn):
        text = f"set: boxes=chance\nplayers: North, South\nNorth: 29 chance\nSouth: {turn}"
        return yahtzee.review(saved(tmp_path, text))

    needed = last_turn("66644 keep 666, 66644 keep 666, 66611 chance")
    assert needed.rows[1].loss == pytest.approx(1) and needed.players[1].worst == []
    assert "went on playing for the win" in str(needed)
    assert_books_balance(needed)
    assert last_turn("66644 keep 44, 44111 chance").rows[0].mark == "doubtful"


@pytest.mark.parametrize(
    ("rules", "turns", "score"),
    [
        ("basic", "3 3 3 3 5 3 of a kind|444454oak|55666 keep 55666 fh", 17 + 21 + 25),
        ("basic", "25 full house|0 yahtzee|12 3s|chance 22|18 in 3 of a kind|8 2", 85),
        ("basic", "12346 keep none, 12345 lg. straight", 40),
        ("basic", "30 sixes|25 fives|8 fours", 63 + 35),
        ("official", "50 yahtzee|20 fours|25 full house +100|20 chance", 50 + 120 + 125 + 20),
        ("official", "44444 yahtzee|44444 fours bonus|44444 large straight", 50 + 120 + 140),
    ],
)
def test_boxes_points_and_bonuses(tmp_path, rules, turns, score):
    result = yahtzee.review(alone(tmp_path, turns, rules))
    assert result.players[0].score == score
    assert_books_balance(result)


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ("22333 keep 444, 44412 fours", "4 4 4 is not among 2 2 3 3 3"),
        ("22333 keep 333, 33446 fours", "must have the 3 3 3 that you kept"),
        ("22333 keep 333, 46 threes", "Write all five, with the 3 3 3 that you kept"),
        ("22333 keep 333 threes", "give the roll after the last keep"),
        ("22333 keep 333, 33346", "must end in the box"),
        ("333353", "must end in the box"),
        ("22333, 33346 threes", "say what you kept"),
        ("2,2,3,3,3 threes", "commas part the rolls"),
        ("22333 keep, 33346 threes", "or by none"),
        ("22333 keep all, 33346 threes", "keeping all the dice ends the turn"),
        ("22333 keep 3, 33346 keep 3, 33346 keep 3, 33335 threes", "at most 3 rolls, not 4"),
        ("..., 22333 keep 333, 33346 threes", "stands for all but the last roll"),
        ("22333 keep 333, ..., 33346 threes", "stands for all but the last roll"),
        ("22333 ful house", "Did you mean 'full-house'"),
        ("22333 two pairs", "no two-pairs box"),
        ("22333 threes 12", "scores 9 in threes, not 12"),
        ("22337 threes", "a face from 1 to 6"),
        ("threes", "its dice, or its points"),
        ("13 threes", "the nearest is 12 or 15"),
        ("9 threes|33345 threes", "threes is already filled. Open: ones, twos, fours"),
        ("50 yahtzee|44444 chance", "must go in fours, not chance"),
        ("0 yahtzee|20 fours +100", "earns no Yahtzee bonus"),
        ("50 yahtzee|20 fours +35", "earns a Yahtzee bonus of 100"),
    ],
)
def test_a_slip_gets_its_line_and_what_would_be_legal(tmp_path, turns, message):
    with pytest.raises(SimfarkleError, match=f"line {3 + turns.count('|')}: .*{message}"):
        yahtzee.review(alone(tmp_path, turns, "official"))


@pytest.mark.parametrize(("preset", "rolls"), [("official", 3), ("free-joker", 5), ("yacht", 1)])
def test_a_replayed_game_is_reproduced_and_best_play_loses_nothing(tmp_path, preset, rolls):
    bonus = {"upper_bonus": 35, "upper_threshold": 25}
    rules, path = yahtzee.Rules.load(preset, rolls=rolls, boxes=FEW, **bonus), tmp_path / "g"
    for game in range(1, 9):
        played = yahtzee.replay(["optimal", "random"], rules, seed=1, game=game, record=path)
        result = yahtzee.review(path)
        players = {each.player: each for each in result.players}
        assert [row.roll for row in result.rows] == [
            roll for row in played.rows for roll in row.rolls
        ]
        assert [players[name].end for name in ("optimal", "random")] == played.scores
        assert sorted(result.winners) == played.winners
        assert players["optimal"].loss < 1e-9 < players["random"].loss
        assert_books_balance(result)


@pytest.mark.slow
def test_luck_averages_zero_and_greedy_loses_its_shortfall(tmp_path):
    games = []
    for game in range(1, 151):
        yahtzee.replay("greedy", seed=1, game=game, record=tmp_path / "game.txt")
        games += yahtzee.review(tmp_path / "game.txt").players
    for key, truth in (("luck", 0), ("loss", 245.870775 - yahtzee.evaluate("greedy").expected)):
        sample = [each[key] for each in games]
        assert abs(statistics.mean(sample) - truth) < 3 * statistics.stdev(sample) / 150**0.5


@pytest.mark.parametrize("players", [2, 3])
def test_by_wins(tmp_path, players):
    rules, path = yahtzee.Rules(boxes="sixes,large,chance"), tmp_path / "game.txt"
    played = yahtzee.replay(["greedy", "random", "optimal"][:players], rules, seed=1, record=path)
    result, rivals = (
        yahtzee.review(path, by="wins"),
        [{"score": 0, "open": rules.boxes}] * (players - 1),
    )
    assert result.method == ("exact" if players == 2 else "estimate")
    assert [each.start for each in result.players] == yahtzee.solve(rules, rivals=rivals).wins
    assert [each.player for each in result.players if each.end] == played.winners
    first = result.rows[0]
    best = yahtzee.advise(first.roll, rules, rolls_left=2, rivals=rivals).best.value
    assert first.luck == pytest.approx(best - result.players[0].start)
    if players == 2:
        assert_books_balance(result)


def test_mangled_records_give_results_or_clear_errors(tmp_path):
    text = f"{TEXT}North: 22 chance\nNorth: 12346 keep none, 11223 ones 2\n"
    assert survives_mangling(yahtzee.review, text, tmp_path, range(400)) > 10
