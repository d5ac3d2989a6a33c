import numpy as np
from pytest import approx

from simfarkle.core.report.tournaments import no_outcomes, tournament_result
from simfarkle.core.run.jobs import merge
from simfarkle.core.run.runner import Run
from simfarkle.farkle import Rules


def test_ties_seats_and_unfinished_games():
    outcomes = no_outcomes(3)
    outcomes[0, 0b001], outcomes[1, 0b110], outcomes[2, 0b001], outcomes[2, 0] = 50, 20, 20, 10
    result = tournament_result(Rules(), ["a", "b", "c"], Run({"outcomes": outcomes}, 100, 1, 0.0))
    assert [row.win_share for row in result.rows] == approx([0.7, 0.1, 0.1])
    assert result.seats == approx([0.6, 0.3, 0.0])
    assert result.rows[1].se == approx(np.std([0.5] * 20 + [0] * 80, ddof=1) / 10)
    assert result.unfinished == 10
    assert result.verdict.startswith("a is best")
    assert len(result.plot().patches) == 3


def test_tallies_never_overflow():
    total = part = {"sums": np.array([2**61, -1])}
    for _ in range(9):
        total = merge(total, part)
    assert total["sums"].tolist() == [10 * 2**61, -10]
