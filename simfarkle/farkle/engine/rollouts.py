"""Moves and policies tried in one seat on the same dice: rollouts, and races for a search."""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import fill_seats, job_arguments, unnamed
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.report.estimates import Paired
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.runner import Run, simulate
from simfarkle.farkle.engine.arena import Arena, FirstSeat, check_seats
from simfarkle.farkle.engine.games import games_from, new_games
from simfarkle.farkle.model.graph import QUALIFIED
from simfarkle.farkle.model.loadouts import pools_of
from simfarkle.farkle.model.pools import FAIR, Pool, dice_argument
from simfarkle.farkle.model.position import Move, Position
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import MaxPoints
from simfarkle.farkle.policies.text import PoliciesLike, many_policies
from simfarkle.farkle.rules import Rules

_HEATS = (16, 8, 4, 2, 1)
"""After each heat, a survivor has played all its games divided by this."""
_CLEARLY_BEHIND, _ENOUGH_TO_UNSEAT = 2.5, 1.0  # standard errors of a paired difference
_FINALISTS = 3


def play_out(
    position: Position, moves: Sequence[Move], rivals: Sequence[Policy], trials: int, **how: Any
) -> Run:
    rules, total, dice, roll, stage, standing, *_ = position
    assert standing is not None
    starts = games_from(rules, len(moves), standing)
    starts.resumed[:] = [(move.action, move.level, move.phase) for move in moves]
    verb, asked = "press", dict[str, object](dice=dice, total=total)
    if roll is not None:
        verb = "advise"
        asked = {"dice": list(roll), "total": total, "qualified": stage == QUALIFIED}
    if standing.round:
        asked["round"] = standing.round
    if standing.place:
        asked["seat"] = standing.place + 1
    field = list[Policy]([MaxPoints()])
    scores = list(standing.scores)
    farkles = list(standing.farkles)
    if pools := pools_of(position.loadouts):
        asked |= {"dice": list(position.shown), **dice_argument(pools)}
        asked["loadout"] = str(position.loadouts[0])
    if pools or any(
        type(rival) is not MaxPoints or unnamed(rival) != "max-points" for rival in rivals
    ):
        field += rivals
        starts.policies[:] = range(len(scores))
    arena = Arena(rules, field, len(scores), pools=pools)
    play = FirstSeat(arena, starts, rotates=False)
    arguments = job_arguments(verb, rules, field, scores=scores, farkles=farkles, **asked)
    return simulate(
        Job(play, trials, "rollouts", arguments, -(-arena.least_chunk // len(moves))), **how
    )


def seat_opponents(against: PoliciesLike | None, players: Count | None) -> list[Policy]:
    """The other seats, in turn order. A single opponent fills them all."""
    others, _ = many_policies(given_policies(against) or "max-points")
    seats = fill_seats(others, players, limits.DICE_PLAYERS)
    check_seats(seats, len(seats) + 1)
    return seats


class Trials:
    """Policies that take turns in seat 0 against the same opponents, on the same dice."""

    def __init__(
        self,
        rules: Rules,
        policies: Sequence[Policy],
        others: Sequence[Policy],
        shuffle: bool,
        pool: Pool = FAIR,
    ) -> None:
        """Everybody has the dice of the `pool`."""
        distinct = list({id(policy): policy for policy in others}.values())
        seats = [len(policies) + [*map(id, distinct)].index(id(policy)) for policy in others]
        field = [*policies, *distinct]
        self._arena = Arena(rules, field, len(others) + 1, (pool,) * len(field) if pool else ())
        self._starts = new_games(rules, [[own, *seats] for own in range(len(policies))])
        # Where one opponent fills every seat, their order is no matter.
        self._shuffle = shuffle and len(distinct) > 1
        asked = {**({"shuffle": True} if shuffle else {}), **dice_argument((pool,) if pool else ())}
        self._arguments = job_arguments("trials", rules, [*policies, *others], **asked)

    def play(self, chosen: Sequence[int], first_game: int, games: int, **how: Any) -> Run:
        play = FirstSeat(
            self._arena, self._starts.take(list(chosen)), True, first_game, self._shuffle
        )
        arguments = {**self._arguments, "chosen": list(chosen), "first_game": first_game}
        return simulate(
            Job(play, games, "games", arguments, -(-self._arena.least_chunk // len(chosen))), **how
        )


class Races:
    """Finds the policy that wins most, spending few games on clear losers.

    Each race has dice of its own, so luck in one is not carried into the next.
    """

    def __init__(
        self, rules: Rules, others: Sequence[Policy], shuffle: bool, games: int, how: dict[str, Any]
    ) -> None:
        self._rules, self._others, self._games, self._how = rules, others, games, how
        self._shuffle, self._next_game = shuffle, 0
        self.played = 0

    def best(self, policies: Sequence[Policy]) -> int:
        """The place of the best. The first keeps its place unless another is seen to be ahead."""
        trials = Trials(self._rules, policies, self._others, self._shuffle)
        running, so_far = list(range(len(policies))), None
        for heat in _HEATS:
            games = self._games // heat - (so_far.trials if so_far else 0)
            if games <= 0 or len(running) == 1:
                continue
            run = trials.play(running, self._next_game, games, **self._how)
            self._next_game += games
            self.played += run.trials * len(running)
            shares = Paired(run.trials, run.tally["sums"], run.tally["products"])
            if so_far:
                sums, products = so_far.sums + shares.sums, so_far.products + shares.products
                shares = Paired(so_far.trials + shares.trials, sums, products)
            kept = _survivors(shares, running[0] == 0)
            running = [running[place] for place in kept]
            so_far = shares.among(kept)
        if so_far is None:
            return 0
        leader = so_far.ranking()[0]
        lead = so_far.difference(leader, 0)
        return (
            0 if running[0] == 0 and lead.mean <= _ENOUGH_TO_UNSEAT * lead.se else running[leader]
        )


def _survivors(shares: Paired, first_holds_the_title: bool) -> list[int]:
    """Of those not clearly behind, nor the twin of a better one, at most the better half."""
    ranking = shares.ranking()
    close: list[int] = []
    for place in ranking:
        gap = shares.difference(ranking[0], place)
        twin = any(not shares.difference(other, place).se for other in close)
        if not close or (gap.mean <= _CLEARLY_BEHIND * gap.se and not twin):
            close.append(place)
    chosen = close[: max(len(ranking) // 2, _FINALISTS)]
    return sorted({*chosen, 0} if first_holds_the_title and 0 in close else chosen)
