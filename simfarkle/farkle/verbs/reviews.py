"""Games that people played: the luck of each roll, and what each move lost."""

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.review.ledger import POINTS, WINS, JudgedGame
from simfarkle.core.review.record_files import Transcript
from simfarkle.core.review.reviewing import Records, review_records
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.judging import judge_by_points, judge_by_wins
from simfarkle.farkle.model.referee import Referee
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.wins.methods import parse_method
from simfarkle.farkle.wins.value_function import ESTIMATE


def review(
    records: Records,
    rules: RulesLike = None,
    *,
    by: str | None = None,
    method: str = "auto",
    workers: Count | None = None,
) -> Result:
    """Luck and skill in the game of one record; or, given several, a table of the season.

    `by` is "wins", the default with rivals, or "points". `rules` are for records that name none.
    """
    method, threads = parse_method(method), resolve_workers(workers)

    def judge(game: Referee, aim: str) -> JudgedGame:
        if aim == WINS:
            return judge_by_wins(game, method, threads)
        if method == ESTIMATE:
            raise SimfarkleError(f"A review by {POINTS} is exact. Leave out --method.")
        return judge_by_points(game)

    return review_records(Rules, records, rules, by, WINS, _new_referee, judge, threads)


def _new_referee(record: Transcript[Rules]) -> Referee:
    return Referee(record.rules, len(record.players))
