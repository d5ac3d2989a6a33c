"""The exact chances of Trash, as a result."""

from collections.abc import Sequence

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.trash.rules import Rules, RulesLike, notes_on_sizes, parse_sizes
from simfarkle.trash.solver import solve_hands, solve_match
from simfarkle.trash.verbs import charts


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
        chart=lambda result, ax: charts.draw_chances(result, ax, win),
    )
