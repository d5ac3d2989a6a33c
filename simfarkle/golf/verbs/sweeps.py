"""What a rule, or the number of players, does to the match."""

from collections.abc import Iterable
from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.run.played import with_lengths
from simfarkle.core.sweeps.design import Design
from simfarkle.core.sweeps.sweeping import Sweep
from simfarkle.golf.keys import MOST_PLAYERS
from simfarkle.golf.play.simulate import matches_job
from simfarkle.golf.policies.text import PoliciesLike, PolicyLike, one_policy
from simfarkle.golf.rules import Rules, RulesLike, seating


def sweep(
    parameter: str,
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    policy: PolicyLike | None = None,
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count = 3_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value of a rule key, of `players`, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `strong`), and
    `skill` is its share of the wins `against` a habit (`threshold:4`).
    """
    swept = Sweep(_DESIGN, Rules.load(rules), parameter, values, policy, against, players)
    return swept.played(games, seed, workers, executor, checkpoint)


_DESIGN = Design(
    strong="strong",
    habit="threshold:4",
    one_policy=one_policy,
    most_players=MOST_PLAYERS,
    job=lambda rules, field, games: with_lengths(matches_job(field, rules, games)),
    noun="match",
    plural="matches",
    units={
        "decks": "of 52 cards",
        "holes": "in a match",
        "jokers": "in a deck",
        "turn_up": "cards",
        "max_turns": "in a hole",
    },
    seat=lambda rules, players: seating(rules, players, "that number"),
)
