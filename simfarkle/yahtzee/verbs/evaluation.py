"""The exact results of any policy that a scorecard fixes."""

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import policy_name
from simfarkle.core.report.results import Result
from simfarkle.yahtzee.play.exact import outcome_of
from simfarkle.yahtzee.play.interface import NotExactError
from simfarkle.yahtzee.policies.built_in import Target, ToWin, own_methods, seat_players
from simfarkle.yahtzee.policies.text import PolicyLike, one_policy
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.verbs.solution import outcome_result, parse_chart


def evaluate(policy: PolicyLike, rules: RulesLike = None, *, chart: str = "distribution") -> Result:
    """What `solve` gives, for another policy."""
    rules, chart = Rules.load(rules), parse_chart(chart)
    policy = one_policy(policy)
    if isinstance(policy, ToWin) and len(own_methods(policy)) < 2:
        raise SimfarkleError(
            f"{policy_name(policy)} has no exact results: it depends on its rivals' cards. "
            "Simulate it with tournament."
        )
    try:
        if isinstance(policy, Target) and len(own_methods(policy)) < 2:
            raise NotExactError("depends on the score so far")
        outcome = outcome_of(seat_players([policy], rules)[0], distribution=True)
    except NotExactError as reason:
        raise SimfarkleError(
            f"{policy_name(policy)} has no exact results: it {reason}. Simulate it with compare."
        ) from None
    return outcome_result(rules, policy_name(policy), outcome.mean, outcome, chart)
