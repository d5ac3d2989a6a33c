import pytest
from pytest import approx

from simfarkle import farkle

SHORT = farkle.Rules(target=2000)


@pytest.mark.kernels
@pytest.mark.parametrize(("keep", "least"), [("most", 533.075), ("simple", 573), ("best", 582.317)])
def test_by_points(keep, least):
    found = farkle.search(by="points", keep=keep)
    assert farkle.evaluate(found.policy).mean == approx(found.rows[0].exact_mean)
    assert found.rows[0].exact_mean >= least


def test_a_search_repeats_and_its_winner_is_measured_afresh():
    found, again = (farkle.search(rules=SHORT, games=800, seed=1, workers=n) for n in (1, 3))
    assert found.rows == again.rows
    assert found.fresh_seed != found.seed
    played = farkle.tournament(
        [found.policy, "max-points"], SHORT, games=4000, seed=found.fresh_seed
    )
    assert played.rows[0].win_share == approx(found.rows[0].win_share)


def test_sweeps_match_single_runs():
    how = {"games": 500, "seed": 1}
    row = farkle.sweep("bank:X", "300:500:200", SHORT, **how).rows[1]
    played = farkle.tournament(["bank:500", "max-points"], SHORT, **how)
    assert (row.exact_mean, row.win_share) == approx((433.050222, played.rows[0].win_share))
    row = farkle.sweep("target", [1000, 2000], **how).rows[1]
    played = farkle.tournament(["to-win"] * 2, SHORT, **how)
    assert (row.turns, row.first_seat, row.bank_at_3) == approx(
        (played.turns, played.seats[0], 450)
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("search --by points --players 3", "do not depend"),
        ("search --exact --players 3", "two players"),
        ("sweep bank:300 1,2", "Put X"),
        ("sweep openin 0,500", "Did you mean 'opening'"),
        ("sweep opening 500,1,000", "thousands comma"),
        ("sweep opening 0:1M:1", "at most 200"),
    ],
)
def test_bad_requests(cli, line, cause):
    assert cause in cli.error(f"farkle {line}")


@pytest.mark.slow
def test_a_dozen_numbers_do_better_than_max_points_against_max_wins():
    rules = farkle.Rules(target=4000)
    own, usual = farkle.search(rules=rules, against="max-wins", games=20_000, seed=1).rows
    assert usual.exact_share < own.exact_share < 0.5
    assert own.win_share == approx(own.exact_share, abs=4 * own.se)
