"""Policies as text: `threshold:4`."""

from collections.abc import Iterable

from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.golf.policies.built_in import Expected, Policy, Random, Strong, Threshold
from simfarkle.golf.policies.card import Card

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_KINDS = {kind.name: Kind(kind) for kind in (Random, Expected, Card)}
_KINDS |= {"strong": Kind(Strong, options=("by",)), "threshold": Kind(Threshold, "4")}
_CATALOGUE = Catalogue(Policy, _KINDS)
one_policy, many_policies = _CATALOGUE.one, _CATALOGUE.many
