"""Policies as text: `bank:350,roll-with=4`."""

import re
from collections.abc import Callable, Iterable

from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.parsing import parse_choice, plain_name, thousands_comma
from simfarkle.core.policies.base import resolve_policies, resolve_policy
from simfarkle.farkle.policies.built_in import BankAt, MaxPoints, Policy, Random, Table

PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike


def _max_wins() -> Policy:
    from simfarkle.farkle.policies.max_wins import MaxWins

    return MaxWins()


def _card() -> Policy:
    from simfarkle.farkle.policies.card import Card

    return Card()


# For each kind: what makes it, an example if it takes a value, and its options.
_KINDS: dict[str, tuple[Callable[..., Policy], str, tuple[str, ...]]] = {
    "bank": (BankAt, "bank:300", ("roll-with", "keep", "press")),
    "table": (Table, "table:350/250/450/1050/3100/never", ("keep", "press")),
    "max-points": (MaxPoints, "", ("keep", "press")),
    "max-wins": (_max_wins, "", ()),
    "card": (_card, "", ()),
    "random": (Random, "", ()),
}


def parse_policy(text: str) -> Policy:
    head, rest = re.split(r"[:,]|$", text, maxsplit=1)
    kind = plain_name(head)
    if kind not in _KINDS:
        names = [example or name for name, (_, example, _) in _KINDS.items()]
        raise unknown("policy", text, [*names, "FILE.py:Name"])
    make, example, allowed = _KINDS[kind]
    value, *settings = re.split(r"(?:^|,)(?=[\w -]+=)", rest)
    value = value.strip()
    if re.search(r"[0-9],[0-9]{3}\b", rest) and "." not in value:
        raise thousands_comma("policy", text)
    if example and not value:
        raise SimfarkleError(f"The policy {kind} needs a value, as in {example}.")
    if value and not example:
        raise SimfarkleError(f"The policy {kind} takes no value, but got {quoted(value)}.")
    options: dict[str, str] = {}
    for setting in settings:
        if not allowed:
            raise SimfarkleError(f"The policy {kind} takes no options.")
        key, _, choice = setting.partition("=")
        key = parse_choice(key.strip(), f"{kind} option", allowed).replace("-", "_")
        if key in options:
            raise SimfarkleError(f"{quoted(text)} gives {key} twice. Remove one.")
        options[key] = choice.strip()
    policy = make(value, **options) if example else make(**options)
    policy.name = text
    return policy


def one_policy(policy: PolicyLike) -> Policy:
    return resolve_policy(policy, Policy, parse_policy)


def many_policies(policies: PoliciesLike) -> tuple[list[Policy], list[str]]:
    return resolve_policies(policies, Policy, parse_policy)
