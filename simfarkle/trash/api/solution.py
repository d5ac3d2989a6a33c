"""The chances when everybody plays `take`: exact where they can be, and otherwise simulated."""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import refuse_simulation
from simfarkle.trash.api.charts import draw_chances
from simfarkle.trash.rules import Rules, RulesLike, notes_on_sizes, parse_sizes
from simfarkle.trash.solver import is_solvable, solve_hands, solve_match


def solve(
    rules: RulesLike = None,
    *,
    cards: Sequence[Count] | str | None = None,
    hands: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """The starter's chances when all play `take`, for every pair of layouts or for `cards`.

    `win` and `turns` are for one hand; `match_win` and `hands` for the match from its beginning.
    With three players or more, or wilds that stay put, so many `hands` are simulated.
    """
    rules = Rules.load(rules)
    run = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    if not is_solvable(rules):
        from simfarkle.trash.api.hands import estimate

        return estimate(rules, cards, hands, **run)
    refuse_simulation("Under these rules solve is exact, and", hands=hands, **run)
    return _exactly(rules, cards)


def _exactly(rules: Rules, cards: Sequence[Count] | str | None) -> Result:
    chosen, solved = parse_sizes(cards, rules), solve_hands(rules)
    win, turns = solved.win, solved.turns
    match_win, hands = solve_match(rules)

    def row(pair: tuple[int, ...]) -> Row:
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
    shared = float(solved.shared[chosen])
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
            "exact": True,
            "win": hand.win,
            "wins": [hand.win, 1 - hand.win],
            "shared": shared,
            "turns": hand.turns,
            "match_win": match.match_win,
            "hands": match.hands,
        },
        notes=[
            f"The first starter wins {match.match_win:.2%} of matches, "
            f"which average {match.hands:.2f} hands.",
            *([f"Both fill their layouts in {shared:.2%} of hands."] if rules.last_turn else []),
            *notes_on_sizes(rules, chosen),
        ],
        verdict=f"Starting with {hand.mover} slots against {hand.other} wins {hand.win:.2%} "
        f"of hands, in {hand.turns:.2f} turns.",
        chart=lambda result, ax: draw_chances(result, ax, win),
    )
