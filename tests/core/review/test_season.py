import statistics

import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import student_95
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


def test_what_is_no_season(tmp_path):
    with pytest.raises(SimfarkleError, match="given twice"):
        farkle.review([FARKLE, str(FARKLE)])
    with pytest.raises(SimfarkleError, match="one set of rules, but target differs"):
        farkle.review([FARKLE, saved(tmp_path, "rules: busche-neller\nplayers: North, South")])
    with pytest.raises(SimfarkleError, match="Give 1 to"):
        farkle.review([])


@pytest.mark.parametrize(("freedom", "quantile"), [(1, 12.706), (7, 2.365), (30, 2.042)])
def test_student_quantiles(freedom, quantile):
    assert student_95(freedom) == pytest.approx(quantile, abs=0.01)
