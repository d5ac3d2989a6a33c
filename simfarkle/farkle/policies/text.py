"""Policies as text: `bank:350,roll-with=4`."""

from collections.abc import Iterable

from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import BankAt, MaxPoints, Random, Table
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.policies.max_wins import MaxWins
from simfarkle.farkle.policies.to_win import ToWin

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_KINDS = {
    "bank": Kind(BankAt, "300", ("roll-with", "keep", "press")),
    "table": Kind(Table, "350/250/450/1050/3100/never", ("keep", "press")),
    "max-points": Kind(MaxPoints, "", ("keep", "press")),
    "max-wins": Kind(MaxWins),
    "to-win": Kind(ToWin, "", ("method",)),
    "card": Kind(Card),
    "random": Kind(Random),
}
_CATALOGUE = Catalogue(Policy, _KINDS, named_as_typed=True)
one_policy, many_policies = _CATALOGUE.one, _CATALOGUE.many
