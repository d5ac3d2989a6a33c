"""Seeded games under random rules, tapped into the page and compared with Python throughout."""

import statistics

import pytest

from simfarkle import farkle, yahtzee
from simfarkle.yahtzee.value.chances import ERROR_AT_EVENS
from tests.farkle.house_rules import random_rules, with_further_keys, with_inventions
from tests.publish.companion.pages import Tab, build
from tests.publish.companion.scripts import farkle_script, yahtzee_script
from tests.records import figures, saved
from tests.yahtzee.test_house_rules import house
from tests.yahtzee.test_own_boxes import invented

pytestmark = pytest.mark.slow

STREAKS = [
    {},
    {"farkle_streak": 2, "streak_penalty": 150, "score_floor": -300},
    {"farkle_streak": 2, "streak_penalty": "all"},
]
FIELD = ["max-points", "bank:600,press=always", "random", "bank:300,keep=most"] * 2


def farkle_rules(seed):
    """Of those that the solvers are tested on, the ones whose games are short and quick."""
    game = {"target": 1500, "final_round": seed % 2 == 0, "min_bank": 350 * (seed % 5 == 1)}
    rules = random_rules(seed, **game, **STREAKS[seed % 3], five=50, press=seed % 4 < 3)
    return with_further_keys(rules, seed, dice=[6, 5, 4, 5, 6, 5, 7][seed % 7])


def record(path, field, rules, seed, game=1):
    """Random play at an exact target can take thousands of turns, so a game is cut short."""
    farkle.replay(field, rules, seed=seed, game=game, record=path)
    header, turns = path.read_text("utf-8").split("\n\n")
    path.write_text("\n".join([header, *turns.splitlines()[:32]]), "utf-8")


def played(context, page, script):
    """Returns the tab, and how each ranking compares."""
    tab = Tab(context, page).new_game(script.rules).start(script.names, "Always")
    return tab, script.compare(tab.drive(script.steps)["seen"])


def check_record_and_review(tab, game, path, close=None):
    """The page writes what `review` reads, reads what `replay` writes, and judges alike."""
    review, scores, written = game.review(path), tab.scores(), tab.record()
    assert figures(game.review(saved(path.parent, written, "page.txt"))) == figures(review)
    winner = tab.text(".winner")
    assert bool(winner) == bool(review.winners)
    assert len(scores) == 1 or all(name in winner for name in review.winners)
    assert tab.paste(path.read_text("utf-8")).scores() == scores
    for (luck, loss, decisions), player in zip(tab.accounts(), review.players, strict=True):
        assert decisions == player.decisions
        if close:
            assert (luck, loss) == pytest.approx((player.luck, player.loss), abs=close)


def worst(found, kind):
    """The mean loss and the largest error of such rankings."""
    own = [each for each in found if each[0] == kind] or [(kind, 0, 0)]
    return statistics.mean(each[1] for each in own), max(each[2] for each in own)


@pytest.mark.parametrize("seed", range(12))
def test_farkle_alone_and_for_two(context, farkle_page, tmp_path, seed):
    """With streaks, the exact solution comes only with a site for those rules."""
    rules, path, found = farkle_rules(seed), tmp_path / "game.txt", []
    page = build(tmp_path, rules) if rules.farkle_streak else farkle_page
    for game in (1, 2):
        record(path, FIELD[game - 1 : game + 1], rules, seed, game)
        tab, more = played(context, page, farkle_script(path))
        check_record_and_review(tab, farkle, path, close=0.0005)
        found += more
    loss, error = worst(found, "exact")
    assert loss < 0.0002 and error < 0.0002
    record(path, ["random", "bank:600,press=never,name=North"], rules, seed)
    lines = path.read_text("utf-8").splitlines()
    own = [line for line in lines if not line.startswith(("players", "random"))]
    own.insert(next(n for n, line in enumerate(own) if "North" in line), "players: North")
    path.write_text("\n".join(own), "utf-8")
    tab, _ = played(context, page, farkle_script(path, advised=False))
    check_record_and_review(tab, farkle, path, close=0.1)


@pytest.mark.parametrize(("seed", "players"), [(0, 4), (1, 3), (4, 8), (5, 4), (8, 5)])
def test_farkle_at_a_table(context, farkle_page, tmp_path, seed, players):
    rules, path = farkle_rules(seed), tmp_path / "game.txt"
    record(path, FIELD[:players], rules, seed)
    tab, found = played(context, farkle_page, farkle_script(path))
    check_record_and_review(tab, farkle, path)
    loss, error = worst(found, "estimate")
    assert loss < 1e-5 and error < 0.0002
    loss, error = worst(found, "exact")
    assert loss < 1e-5 and error < 0.0002


@pytest.mark.parametrize(("seed", "players"), [(0, 2), (1, 3), (2, 2)])
def test_farkle_in_rounds_with_own_combinations(context, farkle_page, tmp_path, seed, players):
    rules = with_inventions(farkle_rules(seed), seed, rounds=4, press_unopened="own")
    record(path := tmp_path / "game.txt", FIELD[:players], rules, seed)
    tab, found = played(context, farkle_page, farkle_script(path, method="estimate"))
    loss, error = worst(found, "estimate")
    assert loss < 1e-5 and error < 0.0002
    assert tab.text(".winner")
    assert figures(farkle.review(saved(tmp_path, tab.record(), "page.txt"))) == figures(
        farkle.review(path)
    )


@pytest.mark.parametrize("seed", range(14))
def test_yahtzee(context, yahtzee_page, tmp_path, seed):
    boxes = "ones,fours,sixes,two-pairs,three-of-a-kind,full-house,small-straight,yahtzee"
    rules = house(seed, boxes) if seed < 10 else invented(2 * seed - 19, ["chance", "ones"])
    path = tmp_path / "game.txt"
    field = ["optimal", "greedy", "random", "optimal"][: 1 + (seed + 1) % 4]
    yahtzee.replay(field, rules, seed=seed, record=path)
    tab, found = played(context, yahtzee_page, yahtzee_script(path))
    check_record_and_review(tab, yahtzee, path, close=0.05)
    loss, error = worst(found, "points")
    assert loss < 0.001 and error < 0.01
    loss, error = worst(found, "exact")
    assert loss < 1e-9 and error < 0.00011
    loss, error = worst(found, "estimate")
    assert loss < 1e-5 and error < 0.0002
    assert worst(found, "simplified")[0] < ERROR_AT_EVENS
