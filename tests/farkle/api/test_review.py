import statistics

import pytest

from simfarkle import SimfarkleError, farkle
from tests.farkle.house_rules import random_rules, tiny_rules, with_further_keys
from tests.records import FARKLE, assert_books_balance, figures, saved, survives_mangling

TEXT = FARKLE.read_text("utf-8")
SHORT = farkle.Rules(target=1000, opening=0)


def record(folder, *turns, keys="", players=("North", "South")):
    """Under `SHORT`, with more keys as in "a=1 b=2". Its first turn is on line 10."""
    settings = {"target": 1000, "opening": 0} | dict(key.split("=") for key in keys.split())
    head = [*(f"set: {key}={value}" for key, value in settings.items()), *[""] * 8][:8]
    lines = [f"{players[n % len(players)]}: {turn}" for n, turn in enumerate(turns)]
    return saved(folder, "\n".join([*head, f"players: {', '.join(players)}", *lines]))


def played(folder, field, rules, game):
    path = folder / f"{game}.txt"
    return farkle.replay(field, rules, seed=1, game=game, record=path), path


@pytest.mark.slow
def test_the_reference_figures():
    result = farkle.review(FARKLE)
    found = [[each[key] for key in ("start", "luck", "loss", "end")] for each in result.players]
    assert found[0] == pytest.approx([0.578759, 0.247270, 0.032605, 1], abs=1e-6)
    assert found[1] == pytest.approx([0.421241, -0.178769, 0.027807, 0], abs=1e-6)
    assert [(row.line, row.mark) for row in result.rows if row.loss > 1e-9] == [
        (7, "bad"),
        (10, "bad"),
    ]
    north = result.players[0]
    assert (north.score, north.decisions, result.method, result.se) == (2100, 4, "exact", 0)
    assert north.even_luck == pytest.approx(0.578759 - 0.032605 + 0.027807, abs=2e-6)
    assert north.worst == [
        "Line 7, bad (3.26%): with 1 1 2 3 4 5, chose to keep 1 1 5 and roll 3 dice; "
        "best was to keep 1 and roll 5 dice."
    ]
    assert result.verdict.startswith("North won. Skill did not decide it")
    assert_books_balance(result)


@pytest.mark.parametrize(
    "typed",
    [
        "1 1 5 2 3 4 keep 1 1 5 , 1-4-6 keep 1 bank",
        "[1, 1, 5, 2, 3, 4] keep (1,1,5); 146 keep 1, bank 350 leaving 2 dice.",
        "115234 keep 115, 146 keep 1 bank (350)",
        "⚀⚀⚄⚁⚂⚃ kept ⚀⚀⚄, then rolled 641 and banked",
    ],
)
def test_spellings_of_a_turn(tmp_path, typed):
    path = saved(tmp_path, TEXT.replace("115234 keep 115, 146 keep 1 bank", typed))
    assert figures(farkle.review(path)) == figures(farkle.review(FARKLE))


@pytest.mark.parametrize(
    ("keys", "turns", "message"),
    [
        ("", "115234 keep 115, 1466", "you kept three dice, so this roll has three, not four"),
        ("", "1,1,5,2,3,4 keep 1 bank", "this roll has six, not one. Commas part the rolls"),
        ("", "115234 keep 111 bank", "1 1 1 is not among 1 1 2 3 4 5. You could keep 1 1 5, 1 1,"),
        ("", "115234 keep 12 bank", "1 2 is not a scoring keep"),
        ("", "115234 bank", "scores, so say what you kept"),
        ("", "115234 farkle", "scores, so say what you kept"),
        ("", "115237 keep 1 bank", "Each die is a face from 1 to 6"),
        ("", "115234 keep 115", "the turn is not over.*bank or a comma and the next roll"),
        ("", "115234 keep 115 146 keep 1 bank", "a comma goes before each roll"),
        ("", "115234 keep 115 bank 300", "a turn total of 250, not 300"),
        ("", "115234 keep 115 bank leaving 2", "leaves 3 dice, not 2"),
        ("", "115234 kep 115", "Did you mean 'keep'"),
        ("", "223346 bank", "is a farkle, so the turn ends there"),
        ("", "223346, 15 keep 15 bank", "is a farkle, so the turn ends there"),
        ("", "farkle 223346", "the line goes on"),
        ("", "", "the turn is missing"),
        ("", "bank", "give the points banked"),
        ("", "450", "write 'bank 450'"),
        ("", "1,050 points", "write 'bank 1,050'"),
        ("one=25", "125", "write 'bank 125'"),
        ("", "0", "write 'farkle'"),
        ("", "bank 425", "steps of 50"),
        ("", "bank 50 leaving 2", "leaving 2, only leaving 5"),
        ("", "bank 300 leaving 7", "at most 6 dice"),
        ("", "win", "no throw wins at once"),
        ("", "press 15 keep 15 bank", "a press follows another player's bank"),
        ("", "bank 300|bank 300|press farkle", "as in 'bank 450 leaving 2'"),
        ("", "bank 300 leaving 2|press farkle", "until every player has a score"),
        ("", "bank 50|bank 300 leaving 2|15 keep 15 bank", "start the turn with press"),
        ("", "bank 50|bank 300 leaving 2|press bank 300", "must be added to"),
        ("press=false", "bank 50|bank 300 leaving 2|press farkle", "have no press"),
        ("opening=500", "bank 450", "a first bank is at least 500"),
        ("min_bank=300", "115234 keep 115 bank", "a bank is at least 300"),
        ("bank_step=100", "115234 keep 115 bank", "a multiple of 100"),
        ("bank_needs_single=true", "222346 keep 222 bank", "a single die that scores"),
        ("hot_dice=forced", "123456 keep all bank", "hot dice must be rolled"),
        ("hot_dice=off", "123456 keep all, 223346", "you may not roll on"),
        ("opening=300 opening_counts=roll", "115234 keep 115, 146 keep 1 bank", "one keep of 300"),
        ("exact_target=true", "111523 keep 1115 bank", "would pass the exact target"),
        ("exact_target=true", "bank 1,050", "would pass the exact target"),
        ("last_die_tries=3", "222551 keep 22255, 3", "thrown again, up to three times"),
        ("last_die_tries=2", "222551 keep 22255, 3, 4, 1 keep 1 bank", "4 is a farkle"),
        ("instant_win=2", "222222 keep 222 bank", "wins at once"),
    ],
)
def test_a_slip_gets_its_line_and_what_would_be_legal(tmp_path, keys, turns, message):
    with pytest.raises(SimfarkleError, match=f"line {10 + turns.count('|')}: .*{message}"):
        farkle.review(record(tmp_path, *turns.split("|"), keys=keys))


def test_turns_without_dice_and_a_game_that_stops_half_way(tmp_path):
    turns = "bank 300", "bank 450 leaving 2", "press farkle", "115234 keep 1, farkle", "bank 200"
    result = farkle.review(record(tmp_path, *turns))
    assert [(row.line, row.move) for row in result.rows] == [
        (12, "press"),
        (13, "keep 1 and roll 5 dice"),
    ]
    assert [each.score for each in result.players] == [500, 450]
    assert result.players[1].end == pytest.approx(farkle.solve(SHORT, scores=[450, 500]).win)
    assert all(each.unrecorded for each in result.players) and result.winners == []
    assert "unfinished" in result.verdict and "luck cannot be told" in result.verdict
    assert_books_balance(result)
    assert farkle.review(record(tmp_path)).verdict == "No turn has been played yet."


def test_nobody_is_blamed_for_turns_that_were_not_noted(tmp_path):
    def verdict(*turns):
        return farkle.review(record(tmp_path, *turns), by="points").verdict

    sound, slip = "123446 keep 1, 55346 keep 55, 234", "115234 keep 5 bank"
    assert "South played better" in verdict(slip, sound, "bank 1000", sound)
    assert "Too few moves" in verdict(slip, sound, "bank 300", sound, "bank 1000", sound)
    assert "Too few moves" in verdict(slip, "223346", "bank 1000", "223346")
    # The slip in a turn that is half noted is not charged to the whole ones.
    half = "111555 keep 5, farkle"
    assert "equally well" in verdict(sound, sound, half, sound, sound, sound)


def test_alone_the_aim_is_points(tmp_path):
    path = record(tmp_path, "115234 keep 115 bank", "223346", "bank 800", players=["North"])
    result, mean = farkle.review(path), farkle.thresholds(SHORT).expected
    (north,) = result.players
    assert (result.objective, result.winners, north.end) == ("points", ["North"], 1050)
    assert (north.start, north.unrecorded) == pytest.approx((3 * mean, 800 - mean))
    assert result.rows[1].luck == pytest.approx(-mean)
    assert_books_balance(result)
    with pytest.raises(SimfarkleError, match="nobody to beat"):
        farkle.review(path, by="wins")


def test_by_points_a_streak_costs_what_advice_says(tmp_path):
    keys = "farkle_streak=3 streak_penalty=500 score_floor=-2500 press=false"
    path = record(tmp_path, "223346", "223346", "115234 keep 115 bank", keys=keys, players=["A"])
    result = farkle.review(path)
    advice = farkle.advise("115234", result.rules, farkles=2).rows
    (banked,) = (row for row in advice if (row.keep, row.action) == ([1, 1, 5], "bank"))
    assert result.rows[2].loss == pytest.approx(banked.loss)
    assert_books_balance(result)


def assert_reproduces(result, replayed):
    told = replayed.rows
    assert [row.roll for row in result.rows] == [sorted(row.roll) for row in told]
    assert [row.player for row in result.rows] == [row.policy for row in told]
    assert sorted(each.score for each in result.players) == sorted(replayed.scores)
    assert sorted(result.winners) == sorted(replayed.winners)


def small_rules(seed):
    if seed % 3 == 0:
        return tiny_rules(seed // 3, final_round=seed % 2)
    rules = random_rules(seed, target=600, opening=seed % 2 * 300, final_round=seed % 4 > 0)
    return with_further_keys(rules, seed)


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.slow] * (n != 2)) for n in range(1, 13)]
)
def test_books_balance_and_perfect_play_loses_nothing_under_any_rules(tmp_path, seed):
    losses = []
    for game in range(1, 5):
        replayed, path = played(tmp_path, ["max-wins", "random"], small_rules(seed), game)
        by_wins, by_points = farkle.review(path), farkle.review(path, by="points")
        for result in (by_wins, by_points):
            assert_reproduces(result, replayed)
            assert_books_balance(result)
        losses += [row.loss for row in by_wins.rows if row.player == "max-wins"]
    assert max(losses) < 1e-6


def assert_agrees_with_advice(result, replayed, tolerance):
    """Advice solves each turn apart, by the plain pass."""
    names = [each.player for each in result.players]
    scores, total = dict.fromkeys(names, 0), 0
    for row, told in zip(result.rows, replayed.rows, strict=True):
        seat = names.index(row.player)
        table = [scores[name] for name in names[seat:] + names[:seat]]
        if told.keep:
            advice = farkle.advise(told.roll, result.rules, turn_total=total, scores=table).rows
            (made,) = (
                each for each in advice if (each.keep, each.action) == (told.keep, told.action)
            )
            assert row.loss == pytest.approx(made.loss, abs=tolerance)
        scores[row.player], total = told.score, told.total * (told.action in ("roll", "press"))


@pytest.mark.parametrize("players", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_exact_losses_are_those_of_advice(tmp_path, players):
    rules = farkle.Rules.load(SHORT, target=1500 // players)
    for game in (1, 2):
        replayed, path = played(tmp_path, ["bank:300", "random", "bank:200"][:players], rules, game)
        result = farkle.review(path)
        starts = [each.start for each in result.players]
        assert starts == pytest.approx(farkle.solve(rules, players=players).wins, abs=1e-6)
        assert result.method == "exact"
        assert_agrees_with_advice(result, replayed, 1e-6)
        assert_books_balance(result)


@pytest.mark.slow
def test_estimates_say_so_and_mark_nothing_within_their_error(tmp_path):
    rules = farkle.Rules.load(SHORT, target=3000)
    replayed, path = played(tmp_path, ["bank:300", "random", "bank:200", "bank:400"], rules, 1)
    result = farkle.review(path)
    assert result.method == "estimate" and "They are estimates" in str(result)
    assert result.se == farkle.solve(rules, players=4).se > 0
    early = [row for row in result.rows if row.line < result.rows[-1].line - 2]
    assert min(row.loss for row in early if row.mark) > result.se
    assert sum(each.even_luck for each in result.players) == pytest.approx(1)
    assert_agrees_with_advice(result, replayed, 1e-3)
    assert_books_balance(result)


@pytest.mark.slow
def test_luck_averages_zero_and_the_mean_loss_is_the_shortfall(tmp_path):
    rules, field = farkle.Rules.load("busche-neller", target=2000), ["bank:200", "max-wins"]
    games = [farkle.review(played(tmp_path, field, rules, game)[1]) for game in range(1, 201)]
    own = [each for game in games for each in game.players if each.player == field[0]]
    shortfall = 0.5 - farkle.tournament(field, rules, exact=True).rows[0].win_share
    for key, truth in (("luck", 0), ("loss", shortfall)):
        sample = [each[key] for each in own]
        assert abs(statistics.mean(sample) - truth) < 3 * statistics.stdev(sample) / 200**0.5


def test_mangled_records_give_results_or_clear_errors(tmp_path):
    turns = ["115234 keep 115 bank", "bank 450 leaving 2", "press 15 keep 15, 223466 farkle"]
    text = record(tmp_path, *turns, "222346 keep 222, 145 keep 1 bank 300").read_text()
    head, rest = text.split("players")

    def by_wins(path):
        return farkle.review(saved(tmp_path, head + path.read_text("utf-8")))

    assert survives_mangling(by_wins, f"players{rest}", tmp_path, range(300)) > 10
    assert survives_mangling(
        lambda path: farkle.review(path, by="points"), TEXT, tmp_path, range(150)
    )


def test_by_points_no_move_is_better_than_a_bank_that_wins(tmp_path):
    record = tmp_path / "game.txt"
    record.write_text("players: North\nNorth: 111555 keep 111555 bank")
    won, early = (
        farkle.review(record, farkle.Rules.load("kingdom-come", target=target)).players[0]
        for target in (1000, 4000)
    )
    assert (won.loss, won.end) == (0, pytest.approx(won.start + won.luck))
    assert early.loss > 100
