"""Policies as text: `threshold:4`."""

from collections.abc import Iterable

from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.golf.policies.built_in import Expected, Policy, Random, Strong, Threshold
from simfarkle.golf.policies.card import Card
from simfarkle.golf.rules import Rules, RulesLike, seating

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_KINDS = {kind.name: Kind(kind) for kind in (Random, Expected, Strong, Card)}
_CATALOGUE = Catalogue(Policy, {**_KINDS, "threshold": Kind(Threshold, "4")})
one_policy = _CATALOGUE.one


def seat_policies(
    policies: PoliciesLike, rules: RulesLike
) -> tuple[list[Policy], list[str], Rules]:
    """A policy and a name for each seat, and the rules for that many players."""
    field, names = _CATALOGUE.many(policies)
    return field, names, seating(rules, len(field), "one policy for each seat")
