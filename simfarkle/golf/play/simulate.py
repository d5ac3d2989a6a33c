"""Holes and matches by the million."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.report.tournaments import no_outcomes
from simfarkle.core.run.jobs import Job, Tally
from simfarkle.core.run.options import parse_trials
from simfarkle.core.run.played import Played
from simfarkle.core.run.runner import Run
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.choices import Choices, choices_by_seat
from simfarkle.golf.model.hole import Holes, deal_hole, new_holes, play_out, points_of
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.rules import Rules


@kernel
def _play_matches(
    holes: Holes,
    choices: Choices,
    key: Bits,
    start: int,
    stop: int,
    rotate: bool,
    outcomes: Ints,
    sums: Ints,
    products: Ints,
    each: Played,
) -> tuple[int, int]:
    """`each` is filled in too, unless it is empty."""
    hole = holes[0]
    table = hole.table
    players, totals = table.players, table.totals
    stalled = turns = 0
    for match in range(start, stop):
        starter, before = match % players if rotate else 0, turns
        for player in range(players):
            totals[player] = 0
        for number in range(table.holes):
            deal_hole(hole, trial_stream(key, match), number, (starter + number) % players)
            play_out(hole, choices)
            stalled += hole.stalled
            turns += table.turns
            for player in range(players):
                totals[player] += points_of(hole, player)
        lowest, winners = totals[0], 0
        for player in range(players):
            lowest = min(lowest, totals[player])
        for player in range(players):
            winners |= (totals[player] == lowest) << player
            sums[player] += totals[player]
            for other in range(player + 1):
                products[player, other] += totals[player] * totals[other]
        outcomes[starter, winners] += 1
        if len(each.turns):
            place = match - start
            each.starters[place], each.turns[place] = starter, turns - before
            each.winners[place] = winners
            for player in range(players):
                each.scores[player, place] = totals[player]
    return stalled, turns


@dataclass(frozen=True, eq=False)
class MatchPlayer:
    """Plays whole matches with the starter rotating, or single holes that the first seat starts."""

    rules: Rules
    lineup: Lineup
    whole_matches: bool

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        return self._play(key, start, stop, Played.blank(self.rules.players, 0))

    def each_game(self, key: Bits, start: int, stop: int) -> Played:
        self._play(key, start, stop, each := Played.blank(self.rules.players, stop - start))
        return each

    def _play(self, key: Bits, start: int, stop: int, each: Played) -> Tally:
        holes, players = new_holes(self.rules), self.rules.players
        if not self.whole_matches:
            holes["table"]["holes"] = 1
        outcomes = no_outcomes(players)
        sums, products = np.zeros(players, np.int64), np.zeros((players, players), np.int64)
        choices = choices_by_seat(self.lineup.minds)
        with self.lineup.seated(holes[0]["seats"]):
            stalled, turns = _play_matches(
                holes, choices, key, start, stop, self.whole_matches, outcomes, sums, products, each
            )
        counts = {"stalled": np.array([stalled]), "turns": np.array([turns])}
        return {"outcomes": outcomes, "sums": sums, "products": products, **counts}


def margin_over_others(run: Run, player: int, holes: int = 1) -> Estimate:
    """A player's points a hole less the others' mean, from a `MatchPlayer`'s run."""
    sums, products = (run.tally[key].astype(object) for key in ("sums", "products"))
    others = len(sums) - 1
    weights = np.where(np.arange(len(sums)) == player, others, -1).astype(object)
    squares = weights @ (products + np.tril(products, -1).T) @ weights
    return Estimate.from_sums(run.trials, weights @ sums, squares, 1 / (others * holes))


def matches_job(field: Sequence[Policy], rules: Rules, games: Count) -> Job:
    trials = parse_trials(games, "games")
    play = MatchPlayer(rules, Lineup(field, rules), whole_matches=True)
    return Job(play, trials, "games", job_arguments("tournament", rules, field))
