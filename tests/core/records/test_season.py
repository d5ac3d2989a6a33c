import statistics

import pytest

from simfarkle import SimfarkleError, farkle, yahtzee
from simfarkle.core.report import charts
from tests.publish.test_chart_text import text_faults
from tests.records import FARKLE, saved

RULES = farkle.Rules.load("busche-neller", target=2000)
HEAD = "rules: busche-neller\nset: target=2000\n"


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("season") / "game.txt" for _ in range(12)]
    for number, path in enumerate(paths, 1):
        farkle.replay(["bank:1000", "max-wins"], RULES, seed=1, game=number, record=path)
    return paths


def test_the_table_sums_up_its_games(season):
    result, games = farkle.review(season), [farkle.review(path) for path in season]
    assert result.rows == farkle.review(season, workers=1).rows
    assert [row.player for row in result.rows] == ["max-wins", "bank:1000"]
    assert result.verdict.startswith("max-wins plays best")
    for row in result.rows:
        own = [each for game in games for each in game.players if each.player == row.player]
        totals = [sum(each.loss for each in game.players) for game in games]
        pairs = zip(own, totals, strict=True)
        lucks = [each.end - (each.start + lost - 2 * each.loss) for each, lost in pairs]
        assert (row.games, row.wins) == (12, sum(each.end for each in own))
        assert row.loss == pytest.approx(statistics.mean(each.loss for each in own))
        assert row.net_luck == pytest.approx(statistics.mean(lucks))
        margin = 2.200985 * statistics.stdev(lucks) / 12**0.5
        assert row.net_luck_margin == pytest.approx(margin, rel=2e-3)
    assert text_faults(charts.figure_of(result)) == []


def test_the_winner_of_the_most_games_may_be_only_lucky(season):
    lucky = [path for path in season if farkle.review(path).winners == ["bank:1000"]]
    assert len(lucky) >= 2
    assert "bank:1000 did best" in farkle.review(lucky).verdict
    assert "but was only lucky" in farkle.review(lucky).verdict


def test_players_are_matched_by_name_and_one_game_gives_no_interval(tmp_path):
    other = saved(tmp_path, f"{HEAD}players: East, NORTH\nEast: 223346\nnorth: bank 300\n")
    result = farkle.review([FARKLE, other])
    rows = {row.player: row for row in result.rows}
    assert {name: row.games for name, row in rows.items()} == {"North": 2, "South": 1, "East": 1}
    assert rows["North"].loss_per_turn == pytest.approx(0.032605 / 3, abs=1e-6)
    assert rows["North"].loss_per_turn_margin is rows["East"].net_luck_margin is None
    assert "too close to call" in result.verdict and "Unfinished" in str(result)
    assert (result.rows[-1].player, rows["East"].loss_per_turn) == ("East", None)


def test_what_is_no_season(tmp_path):
    with pytest.raises(SimfarkleError, match="given twice"):
        farkle.review([FARKLE, str(FARKLE)])
    with pytest.raises(SimfarkleError, match="one set of rules, but target differs"):
        farkle.review([FARKLE, saved(tmp_path, "rules: busche-neller\nplayers: North, South")])
    with pytest.raises(SimfarkleError, match="Give 1 to"):
        farkle.review([])


def test_a_game_played_alone_is_left_out_of_a_season_by_wins(season, tmp_path):
    solo = saved(tmp_path, "players: max-wins\nmax-wins: bank 500")
    result = farkle.review([solo, *season])
    assert (result.objective, result.rows) == ("win", farkle.review(season).rows)
    assert str(result).startswith("A season of 12 games, without 1 game played alone")


def test_a_game_played_alone_is_no_win(tmp_path):
    text = "set: boxes=chance\nplayers: North\nNorth: 20 chance"
    (north,) = yahtzee.review([saved(tmp_path, text, name) for name in "ab"]).rows
    assert north.wins == 0


@pytest.mark.parametrize("turn", ["223346", "111555 keep all bank"])
def test_a_guest_with_hardly_a_move_does_not_rank_first(season, tmp_path, turn):
    guest = saved(tmp_path, f"{HEAD}players: Guest, max-wins\nGuest: {turn}")
    result = farkle.review([guest, *season])
    assert [row.player for row in result.rows] == ["max-wins", "bank:1000", "Guest"]
    assert result.verdict.startswith("max-wins plays best")


def sheets(folder, losses):
    """A season in which each player fills the wrong box in the games marked 1."""
    paths = []
    for number, game in enumerate(zip(*losses.values(), strict=True)):
        lines = ["set: boxes=ones,chance", f"players: {', '.join(losses)}"]
        for name, loss in zip(losses, game, strict=True):
            lines.append(f"{name}: ..., {'66666 ones' if loss else '66666 chance'}")
        paths.append(saved(folder, "\n".join(lines), f"{number}.txt"))
    return yahtzee.review(paths)


def test_plays_best_allows_for_few_games_and_for_many_players(tmp_path):
    assert "on so few games" in sheets(tmp_path, {"North": [0, 0], "South": [1, 1]}).verdict
    # Paired t is 2.65: beyond 2.36 for one rival, and short of 3.13 for three.
    north, rival = [0] * 8, [0, 1] * 4
    pair = sheets(tmp_path, {"North": north, "South": rival})
    assert pair.verdict.startswith("In the moves that were noted, North plays best")
    table = sheets(tmp_path, {"North": north, "South": rival, "East": rival, "West": rival})
    assert "too close to call" in table.verdict
