"""Policies as text: `threshold:4`."""

from collections.abc import Iterable

from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.parsing import plain_name
from simfarkle.core.policies.base import resolve_policies, resolve_policy
from simfarkle.golf.policies import Card, Expected, Policy, Random, Strong, Threshold
from simfarkle.golf.rules import Rules, RulesLike, seating

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_PLAIN = {kind.name: kind for kind in (Random, Expected, Strong, Card)}


def parse_policy(text: str) -> Policy:
    head, _, value = text.partition(":")
    kind = plain_name(head)
    if kind == "threshold":
        if not value.strip():
            raise SimfarkleError("The policy threshold needs a value, as in threshold:4.")
        return Threshold(value)
    if kind not in _PLAIN:
        raise unknown("policy", text, [*_PLAIN, "threshold:4", "FILE.py:Name"])
    if value.strip():
        raise SimfarkleError(f"The policy {kind} takes no value, but got {quoted(value)}.")
    return _PLAIN[kind]()


def one_policy(policy: PolicyLike) -> Policy:
    return resolve_policy(policy, Policy, parse_policy)


def seat_policies(
    policies: PoliciesLike, rules: RulesLike
) -> tuple[list[Policy], list[str], Rules]:
    """A policy and a name for each seat, and the rules for that many players."""
    field, names = resolve_policies(policies, Policy, parse_policy)
    return field, names, seating(rules, len(field), "one policy for each seat")
