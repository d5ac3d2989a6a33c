"""Policies as text: `target:250`."""

from collections.abc import Iterable

from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.parsing import plain_name, thousands_comma
from simfarkle.core.policies.base import (
    given_policies,
    policy_name,
    resolve_policies,
    resolve_policy,
)
from simfarkle.yahtzee.policies import Card, Greedy, Optimal, Policy, Random, Target, own_methods

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_PLAIN = {"optimal": Optimal, "greedy": Greedy, "card": Card, "random": Random}


def parse_policy(text: str) -> Policy:
    head, _, value = text.partition(":")
    kind, value = plain_name(head), value.strip()
    if kind == "target":
        if not value:
            raise SimfarkleError("The policy target needs a score, as in target:250.")
        if "," in value:
            raise thousands_comma("policy", text)
        return Target(value)
    if kind not in _PLAIN:
        raise unknown("policy", text, [*_PLAIN, "target:250", "FILE.py:Name"])
    if value:
        raise SimfarkleError(f"The policy {kind} takes no value, but got {quoted(value)}.")
    return _PLAIN[kind]()


def _checked(policy: Policy) -> Policy:
    if not own_methods(policy) and not isinstance(policy, (*_PLAIN.values(), Target)):
        raise SimfarkleError(
            f"Policy {policy_name(policy)} must define keep(self, turn), box(self, turn) or both."
        )
    return policy


def one_policy(policy: PolicyLike) -> Policy:
    return _checked(resolve_policy(policy, Policy, parse_policy))


def many_policies(
    policies: PoliciesLike | None, default: Iterable[str] = ()
) -> tuple[list[Policy], list[str]]:
    field, names = resolve_policies(given_policies(policies) or default, Policy, parse_policy)
    return [_checked(policy) for policy in field], names
