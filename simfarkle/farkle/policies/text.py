"""Policies as text, `bank:350,roll-with=4`, and what they do where their text is silent."""

from collections.abc import Iterable, Sequence

from simfarkle.core.policies.base import built_in_method, policy_name
from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.core.report.phrases import listed
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import BankAt, MaxPoints, Random, Table
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.policies.to_win import MaxWins, ToWin
from simfarkle.farkle.rules import Rules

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

_MOST_NAMED = 3
_MEANINGS = {
    "keep=most": "set aside the dice that score most",
    "keep=best": "set aside the dice that make the best turn on average",
    "press=points": "press whenever that scores more on average",
}


def default_notes(rules: Rules, field: Sequence[Policy], games: bool = True) -> list[str]:
    """A line for each default that comes into play. Only whole `games` have a press."""
    users: dict[str, dict[str, None]] = {option: {} for option in _MEANINGS}
    for policy in field:
        keep = f"keep={policy._keep_rule}"
        if rules.keep != "all" and keep in users and _keeps_by_default(policy):
            users[keep][policy_name(policy)] = None
        if rules.press and games and _presses_by_default(policy):
            users["press=points"][policy_name(policy)] = None
    return [
        f"Default for {_some_of(list(names))}: {_MEANINGS[option]} ({option})."
        for option, names in users.items()
        if names
    ]


def _keeps_by_default(policy: Policy) -> bool:
    chosen = isinstance(policy, MaxPoints | Card) or "keep=" in policy._text
    return built_in_method(policy, "keep") is Policy.keep and not chosen


def _presses_by_default(policy: Policy) -> bool:
    return built_in_method(policy, "press") is Policy.press and not getattr(policy, "_presses", ())


def _some_of(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)
