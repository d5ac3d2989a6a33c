"""Policies as text: `target:250`."""

from collections.abc import Iterable

from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.yahtzee.policies.built_in import Card, Greedy, Optimal, Policy, Random, Target, ToWin

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_KINDS = {kind._WORD: Kind(kind) for kind in (Optimal, ToWin, Greedy, Card, Random)}
_KINDS["card"] = Kind(Card, switches=("short",))
_CATALOGUE = Catalogue(Policy, {**_KINDS, "target": Kind(Target, "250")})
one_policy, many_policies = _CATALOGUE.one, _CATALOGUE.many
