"""Games that people played: the luck of each roll, and what each move lost."""

from simfarkle.core.report.results import Result
from simfarkle.core.review.ledger import POINTS, WINS, JudgedGame
from simfarkle.core.review.record_files import Transcript
from simfarkle.core.review.reviewing import Records, review_records
from simfarkle.yahtzee.judging import judge_by_points, judge_by_wins
from simfarkle.yahtzee.model.referee import Referee
from simfarkle.yahtzee.rules import Rules, RulesLike


def review(records: Records, rules: RulesLike = None, *, by: str | None = None) -> Result:
    """Luck and skill in the game of one record; or, given several, a table of the season.

    `by` is "points", the default, or "wins". `rules` are for records that name none.
    """
    return review_records(Rules, records, rules, by, POINTS, _new_referee, _judge)


def _new_referee(record: Transcript[Rules]) -> Referee:
    return Referee(record.rules, len(record.players), typed=not record.is_ours)


def _judge(game: Referee, aim: str) -> JudgedGame:
    sheets = game.find_sheets()
    judged = judge_by_wins(game) if aim == WINS else judge_by_points(game)
    return judged._replace(sheets=sheets)
