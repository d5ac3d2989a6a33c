"""The exact chances of Trash, as a result; and Trash's charts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.trash.rules import Rules, RulesLike, notes_on_sizes, parse_sizes
from simfarkle.trash.solver import solve_hands, solve_match

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result


def draw_chances(result: Result, ax: Axes, win: Floats) -> None:
    sizes = range(1, result.rules.to_dict()["cards"] + 1)
    percents = 100 * win[1 : sizes.stop, 1 : sizes.stop]
    middle, reach = 50, max(abs(percents - 50).max(), 1)
    charts.resize(ax, height=6.4)
    cells = ax.pcolormesh(
        [size - 0.5 for size in (*sizes, sizes.stop)],
        [size - 0.5 for size in (*sizes, sizes.stop)],
        percents,
        vmin=middle - reach,
        vmax=middle + reach,
        edgecolors=charts.colours().paper,
        linewidth=0.5,
    )
    ax.figure.colorbar(cells, ax=ax, label="The starter's chance of winning the hand (%)")
    ax.set(xticks=sizes, yticks=sizes, xlabel="The other player's slots", ylabel="Starter's slots")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    texts = {
        (other + 1, mover + 1): (percent, f"{percent:.1f}")
        for (mover, other), percent in np.ndenumerate(percents)
    }
    charts.write_in_cells(ax, cells, texts, 9)
    finding, length = result.verdict.rstrip(".").split(", in ")
    detail = f"Exact, both taking every discard that fits. Such a hand averages {length}."
    charts.headline(ax, finding, result, detail)


def draw_hands(spec: str, result: Result, ax: Axes) -> None:
    names = [f"{row.policy}, {row.cards} slots" for row in result.rows]
    shares, margins = [row.win for row in result.rows], [Z95 * row.se for row in result.rows]
    charts.estimate_bars(ax, [f"Starter: {names[0]}", names[1]], shares, margins, spec)
    ax.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    ax.set_xlabel(f"Share of {result.hands:,} hands won, with 95% intervals")
    charts.headline(ax, result.verdict.rstrip("."), result)


def solve(rules: RulesLike = None, *, cards: Sequence[Count] | str | None = None) -> Result:
    """The starter's exact chances when both play `take`, for every pair of layouts or for `cards`.

    `win` and `turns` are for one hand; `match_win` and `hands` for the match from its beginning.
    """
    rules = Rules.load(rules)
    chosen = parse_sizes(cards, rules)
    win, turns = solve_hands(rules)
    match_win, hands = solve_match(rules)

    def row(pair: tuple[int, int]) -> Row:
        in_match = min(pair) > rules.goal
        return Row(
            mover=pair[0],
            other=pair[1],
            win=float(win[pair]),
            turns=float(turns[pair]),
            match_win=float(match_win[pair]) if in_match else None,
            hands=float(hands[pair]) if in_match else None,
        )

    sizes = range(rules.cards, 0, -1)
    hand, match = row(chosen), row((rules.cards, rules.cards))
    every_pair = [row((mover, other)) for mover in sizes for other in sizes]
    return Result(
        rules=rules,
        title="The starter's exact chances, both players taking every discard that fits",
        rows=every_pair if cards is None else [hand],
        columns=[
            Column("mover", "Starter's slots"),
            Column("other", "Other's"),
            Column("win", "Wins the hand", ".2%"),
            Column("turns", format=".2f"),
            Column("match_win", "Wins the match", ".2%"),
            Column("hands", "Hands to come", ".2f"),
        ],
        headline={
            "objective": "win",
            "win": hand.win,
            "turns": hand.turns,
            "match_win": match.match_win,
            "hands": match.hands,
        },
        notes=[
            f"The first starter wins {match.match_win:.2%} of matches, "
            f"which average {match.hands:.2f} hands.",
            *notes_on_sizes(rules, chosen),
        ],
        verdict=f"Starting with {hand.mover} slots against {hand.other} wins {hand.win:.2%} "
        f"of hands, in {hand.turns:.2f} turns.",
        chart=lambda result, ax: draw_chances(result, ax, win),
    )
