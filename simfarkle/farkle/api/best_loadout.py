"""Which of the dice that a player owns to carry."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Sequence

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, any_order, items_of
from simfarkle.core.report.phrases import (
    chance_digits,
    counted,
    enough_digits,
    number_word,
    too_close,
)
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.farkle.api.questions import cap_note, parse_cap
from simfarkle.farkle.api.weighted_charts import draw_loadouts
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.catalogues import NamedDie, load_catalogue
from simfarkle.farkle.model.loadouts import Loadout, filled, parse_owned
from simfarkle.farkle.model.pools import FAIR, FAIR_DIE, Die, Pool
from simfarkle.farkle.model.state import house_of, new_states
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.two.grid import keeps_weighed, make_grid
from simfarkle.farkle.value.two.values import TwoPlayers
from simfarkle.farkle.wording import far_from_the_end

MOST_KINDS = 200
QUICK_KEEPS = 75 * 10**9
"""Of `keeps_weighed`, for all the leaders' chances: about a quarter of a minute on two cores."""


def loadout(
    have: str | Iterable[str],
    rules: RulesLike = None,
    *,
    catalogue: PathLike | None = None,
    cap: Count | None = None,
    workers: Count | None = None,
) -> Result:
    """The best loadouts from the dice that you `have` and any fair ones, by points a turn.

    `win` and `win_second` are their exact chances against fair dice, going first and second, where
    those are quick to solve. `proven` says that every other loadout was solved or bounded.
    """
    from simfarkle.farkle.turn.best_pools import MOST_BOUNDED, best_pools

    rules, most, threads = Rules.load(rules), parse_cap(cap), resolve_workers(workers)
    if most and rules.exact_target:
        raise SimfarkleError(
            "Loadouts are ranked far from an exact target, so leave out --cap. "
            "For one loadout near it, use thresholds --loadout."
        )
    names, stock = load_catalogue(catalogue), Counter[Die]()
    texts = items_of(any_order(have), "have") or [""]
    owned = [each for text in texts for each in parse_owned(text, "have", names)]
    for each, count in owned:
        stock[each.die] += count
    if len(stock) > MOST_KINDS:
        raise SimfarkleError(f"Give at most {MOST_KINDS} kinds of dice, not {len(stock):,}.")
    found, fair = best_pools(rules, stock, most, threads), solve_turn(rules, cap=most).expected
    rows = [
        Row(loadout=str(_named(rules, pool, owned)), expected=expected, win=None, win_second=None)
        for pool, expected in found.leaders
    ]
    notes = _add_wins(rules, rows, [pool for pool, _ in found.leaders], threads)
    every = counted(found.pools, "loadout")
    if found.proven:
        others = ", and the rest bounded below these" * (found.solved < found.pools)
        notes.append(f"Proven: of {every}, {found.solved:,} solved exactly{others}.")
    elif found.pools > MOST_BOUNDED:
        notes.append(
            f"Not proven: no swap of one die gains, but {every} are too many to bound (the limit "
            f"is {MOST_BOUNDED:,}). Leave your weakest dice out of --have."
        )
    else:
        notes.append(f"Not proven: some of the {every} could be neither solved nor ruled out.")
    notes += cap_note(most) + far_from_the_end(rules)
    notes += ["The penalty for a streak of farkles is ignored here."] * has_streak_penalty(rules)
    means = [row.expected for row in rows]
    spec, wins = enough_digits(",.2f", means), [row.win for row in rows if row.win is not None]
    verdict = f"Carry {rows[0].loadout}: {means[0]:{spec}} points a turn"
    verdict += f", against {fair:{spec}} with fair dice." if found.leaders[0][0] else "."
    verdict += " The next is too close to call." * too_close(means)
    columns = [Column("loadout"), Column("expected", "Points a turn", spec)]
    if wins:
        share = chance_digits(".2%", max(wins))
        columns += [Column("win", "Wins going first", share), Column("win_second", "Second", share)]
    return Result(
        rules=rules,
        title=f"The best {number_word(rules.dice)} of your dice",
        rows=rows,
        columns=columns,
        headline={
            "objective": "points",
            "proven": found.proven,
            "candidates": found.pools,
            "fair_expected": fair,
            "cap": most,
        },
        notes=notes,
        verdict=verdict,
        chart=lambda result, ax: draw_loadouts(spec, result, ax),
    )


def _named(rules: Rules, pool: Pool, owned: Sequence[tuple[NamedDie, int]]) -> Loadout:
    wanted, dice = Counter({die: count for die, count in pool if die != FAIR_DIE}), []
    for each, count in owned:
        dice += [each] * (taken := min(count, wanted[each.die]))
        wanted[each.die] -= taken
    return filled(rules, dice)


def _add_wins(rules: Rules, rows: list[Row], pools: list[Pool], workers: int) -> list[str]:
    """As far down as that is quick. Returns what a reader should know of them."""
    if rules.press:
        return ["No chances against fair dice are given: a press needs the same dice for all."]
    if rules.rounds:
        return ["No chances against fair dice are given: those are for a game to a target."]
    start, budget = new_states(house_of(rules, 2), 1), QUICK_KEEPS
    with contextlib.suppress(SimfarkleError):  # too large to solve at all
        for row, pool in zip(rows, pools, strict=True):
            pair = (pool, FAIR) * bool(pool)
            sweeps = (1 + rules.equal_turns) * (10 if has_streak_penalty(rules) else 1)
            budget -= sweeps * keeps_weighed(rules, make_grid(rules, pair), pair or (FAIR, FAIR))
            if budget < 0:
                break
            first, second = (TwoPlayers(rules, workers, pair[::way]).wins(start) for way in (1, -1))
            row.update(win=first[0], win_second=second[1])
    notes = [f"Wins are exact: to {rules.target:,}, against fair dice, both playing to win."]
    slow = "Chances that take long are left out: solve --loadout DICE --loadout fair gives them."
    return notes * (rows[0].win is not None) + [slow] * (rows[-1].win is None)
