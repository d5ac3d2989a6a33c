"""What a policy does where its text or its class is silent, for a result to say."""

from collections.abc import Sequence

from simfarkle.core.policies.base import built_in_method, policy_name
from simfarkle.core.report.phrases import listed
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import MaxPoints
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.rules import Rules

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
