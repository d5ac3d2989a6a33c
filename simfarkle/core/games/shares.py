"""Shares of the wins: counted from played games, and estimated from the counts.

One table's games are counted in `outcomes[starter, winners]`, where bit p of `winners` says that
policy p won or tied. `places` is the same by turn order, where policies change seats.
"""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.report.estimates import Shares
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.seating import Played, Seating

WHOLE_WIN = 840  # divides evenly among up to eight tied players


def no_outcomes(players: int) -> Ints:
    return np.zeros((players, 1 << players), np.int64)


def share_table(players: int) -> Ints:
    """`[player, winners]`: its share of `WHOLE_WIN`."""
    won = np.arange(1 << players) >> np.arange(players)[:, None] & 1
    shares: Ints = won * WHOLE_WIN // np.maximum(won.sum(axis=0), 1)
    return shares


def win_tally(games: Played, seating: Seating) -> Tally:
    if seating.tables == 1:
        places = {"places": games.places()} if seating.shuffle else {}
        return {"outcomes": games.by_policy().outcomes(), **places}
    shares = share_table(seating.players)[:, games.winners]
    present = np.ones_like(shares)
    return {
        "places": games.places(),
        "meetings": games.products(present, present, seating.policies),
        "wins_beside": games.products(shares, present, seating.policies),
        "win_products": games.products(shares, shares, seating.policies),
    }


def unfinished_games(tally: Tally) -> int:
    return int(_by_turn_order(tally)[:, 0].sum())


def games_of_each(tally: Tally) -> int:
    """How many games each policy played."""
    if "outcomes" in tally:
        return int(tally["outcomes"].sum())
    return max(int(tally["meetings"].diagonal().min()), 1)


def win_shares(tally: Tally) -> Shares:
    """Each policy's share of the games that it played."""
    if "outcomes" in tally:
        return _shares_of(tally["outcomes"], by_seat=False)
    meetings, beside, products = (
        tally[name].astype(float) for name in ("meetings", "wins_beside", "win_products")
    )
    means = beside.diagonal() / np.maximum(meetings.diagonal(), 1)
    crossed = beside * means
    spread = products - crossed - crossed.T + np.outer(means, means) * meetings
    # The sums that would give these means and errors, had all played the same games.
    games, whole = games_of_each(tally), np.vectorize(round, otypes=[object])
    sums = whole(games * means)
    return Shares(games, sums, whole(spread) - np.outer(-sums, sums) // games, 1 / WHOLE_WIN)


def seat_shares(tally: Tally) -> Shares:
    """The share of each place in the turn order."""
    return _shares_of(_by_turn_order(tally), by_seat=True)


def _by_turn_order(tally: Tally) -> Ints:
    return tally["places" if "places" in tally else "outcomes"]


def _shares_of(outcomes: Ints, by_seat: bool) -> Shares:
    players = len(outcomes)
    shares = share_table(players)
    sums, products = np.zeros(players, np.int64), np.zeros((players, players), np.int64)
    for starter, counts in enumerate(outcomes):
        seen = np.roll(shares, -starter, axis=0) if by_seat else shares
        sums += seen @ counts
        products += (seen * counts) @ seen.T
    return Shares(int(outcomes.sum()), sums, products, 1 / WHOLE_WIN)
