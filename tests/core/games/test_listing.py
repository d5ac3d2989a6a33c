"""`games`, in every game: the tournament's own games, in memory or in a file."""

import json
import statistics
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pyarrow import parquet

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.games import rows as files
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.rows import margins_of
from simfarkle.core.inputs import limits
from simfarkle.core.report import charts
from simfarkle.core.run.seating import Played

THREE = ["bank:300", "bank:500", "random"]
TABLES = {
    "farkle": (farkle, THREE, farkle.Rules(target=1500), {}),
    "shuffled": (farkle, THREE, farkle.Rules(target=1500), {"shuffle": True}),
    "penalties": (
        farkle,
        THREE[1:],
        farkle.Rules(target=1000, farkle_streak=2, streak_penalty=75, score_floor=-300),
        {},
    ),
    "yahtzee": (yahtzee, ["greedy", "random", "greedy"], yahtzee.Rules(boxes="ones,twos"), {}),
    "trash": (trash, ["take", "draw"], trash.Rules(cards=4, goal=1), {}),
    "golf": (golf, ["threshold:4", "random", "threshold:2"], golf.Rules(holes=2), {}),
}
SHORT = trash.Rules(cards=2, goal=1)


@pytest.mark.kernels
@pytest.mark.parametrize(("game", "field", "rules", "more"), TABLES.values(), ids=TABLES)
def test_the_rows_are_the_games_of_the_tournament(game, field, rules, more):
    listed = game.games(field, rules, games=401, seed=3, **more)
    frame, numbers = listed.to_frame(), range(1, len(field) + 1)
    scores, shares = (frame[[f"{kind}_{n}" for n in numbers]] for kind in ("score", "share"))
    table = game.tournament(field, rules, games=401, seed=3, **more)
    assert frame.game.tolist() == [*range(1, 402)]
    assert shares.mean().tolist() == pytest.approx([row.win_share for row in table.rows])
    assert listed.win_shares == [row.win_share for row in table.rows]
    assert (listed.turns, listed.turns_se) == pytest.approx((frame.turns.mean(), frame.turns.sem()))
    assert listed.rows == frame.to_dict("records")

    for row in listed.rows[::80]:
        told = game.replay(field, rules, game=row.game, seed=3, **more)
        assert scores.loc[row.game - 1].tolist() == (told.cards if game is trash else told.scores)
        assert listed.policies[row.starter - 1] == told.rows[0].policy
        assert {listed.policies[n - 1] for n in numbers if row[f"share_{n}"]} == {*told.winners}
        if game in (farkle, trash):
            assert row.turns == (told.turns if game is farkle else len(told.rows))

    best, second = np.sort(scores if game in (trash, golf) else -scores).T[:2]
    assert f"margin is {statistics.median(second - best):,} " in listed.verdict
    assert f"lasts {statistics.median(frame.turns)} turns" in listed.verdict


def test_golfs_turns_are_those_of_compare():
    field, rules = ["threshold:4", "random"], golf.Rules(players=2, holes=1)
    hole = golf.compare(field, rules, deals=1, seed=2)
    assert golf.games(field, rules, games=1, seed=2).rows[0].turns == hole.turns
    assert f"A hole lasts {hole.turns:.1f} turns" in repr(hole)


def test_a_margin_is_the_winners_even_by_an_instant_win():
    scores = np.array([[900, 500, 100, 0], [300, 500, 700, 0], [800, 200, 0, 0]], np.int32)
    winners = np.array([0b001, 0b011, 0b001, 0], np.uint8)
    games = Played(np.arange(3)[:, None], np.zeros(4), np.zeros(4), scores, winners)
    assert margins_of(games, lowest_wins=False).tolist() == [100, 0, -600]


@pytest.mark.parametrize("name", ["games.csv", "GAMES.Parquet"])
def test_a_file_holds_the_same_whatever_the_chunks(name, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ROW_GROUP", 128)
    game, field, rules, _ = TABLES["yahtzee"]
    held = game.games(field, rules, games=500, seed=1).to_frame()
    assert 1 / 3 in held.share_1.tolist()
    for workers in (1, 3):
        path = tmp_path / name
        written = game.games(field, rules, games=500, seed=1, workers=workers, output=path)
        pd.testing.assert_frame_equal(written.to_frame(), held, check_exact=True)
    assert (written.rows, written.output) == ([], str(path))
    if name != "games.csv":
        stored = parquet.read_metadata(path)
        about = json.loads(stored.metadata[b"simfarkle"])
        assert (stored.num_row_groups, about["seed"], about["rules"]) == (4, 1, rules.to_dict())
    path.unlink()
    with pytest.raises(SimfarkleError, match="Cannot read the games back"):
        written.to_frame()


def test_the_command_prints_a_few_rows_or_all(cli, tmp_path):
    line = "trash games --games 300 --seed 1 --set goal=9"
    assert len(cli(f"{line} --output all.csv").splitlines()) < 25
    assert (tmp_path / "all.csv").read_text() == cli(f"{line} --format csv")
    rows = cli.json(line)["rows"]
    assert len(rows) == 300
    assert [*rows[0]] == ["game", "starter", "turns", "score_1", "share_1", "score_2", "share_2"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_memory_does_not_grow_with_the_games(name, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ROW_GROUP", 4000)
    trash.games(rules=SHORT, games=10, output=tmp_path / name)
    tracemalloc.start()
    trash.games(rules=SHORT, games=200_000, output=tmp_path / name, workers=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * 7 * 8 / 5


def test_a_run_that_fails_leaves_the_old_file(tmp_path):
    class Broken(farkle.Policy):
        def bank(self, turn):
            raise RuntimeError("broken")

    (path := tmp_path / "games.parquet").write_text("old")
    with pytest.raises(SimfarkleError, match="broken"):
        farkle.games([Broken, "random"], games=100, output=path)
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--output games.xlsx", ".csv, .parquet"),
        ("--output nowhere/games.csv", "no folder"),
        ("--games 1B", "--output FILE.parquet"),
        ("--games 0", "games must be"),
        ("--checkpoint run.json", "No such option"),
    ],
)
def test_bad_requests(cli, options, cause):
    assert cause in cli.error(f"trash games {options}")


def test_without_pyarrow_parquet_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert 'pip install ".[parquet]"' in cli.error("trash games --output games.parquet")


@pytest.mark.parametrize("game", ["farkle", "yahtzee", "trash", "golf"])
def test_too_many_to_print_are_refused_before_any_is_played(cli, monkeypatch, game):
    monkeypatch.delattr(Listing, "play")
    line = f"{game} games random random --games {limits.LISTED_GAMES + 1} --format csv"
    assert "can be listed" in cli.error(line)


def test_too_many_to_list_still_make_a_frame(monkeypatch):
    monkeypatch.setattr(limits, "LISTED_GAMES", 20)
    result = trash.games(rules=SHORT, games=21, seed=1)
    assert (len(result.to_frame()), "first 10" in repr(result)) == (21, True)
    with pytest.raises(SimfarkleError, match="to_frame"):
        result.to_dict()


@pytest.mark.slow
@pytest.mark.parametrize(("table", "labels"), [("farkle", 2), ("yahtzee", 1)])
def test_the_chart_has_the_lengths_only_if_they_vary(table, labels):
    game, field, rules, _ = TABLES[table]
    ax = charts.figure_of(game.games(field, rules, games=300, seed=1)).axes[0]
    panels = ax.child_axes or [ax]
    assert (len(panels), panels[-1].get_xlabel()) == (labels, "Winning margin (points)")
    for panel in panels:
        assert sum(bar.get_height() for bar in panel.patches) == pytest.approx(100)
