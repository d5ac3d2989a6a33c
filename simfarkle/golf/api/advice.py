"""Every move from a position, ranked for the hole or for the match."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from simfarkle.core.games.contests import WHOLE_WIN
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import Cards
from simfarkle.core.inputs.parsing import Count, items_of
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.estimates import Z95, Paired, with_margin
from simfarkle.core.report.phrases import FINEST, chance_digits, enough_digits
from simfarkle.core.report.results import Advice
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import Job, check_run, parse_trials, resolve_seed
from simfarkle.core.run.runner import Run, simulate
from simfarkle.golf.api import charts
from simfarkle.golf.api.reasons import why
from simfarkle.golf.api.standings import Scores, as_asked, parse_standing, standing_text
from simfarkle.golf.engine import Standing
from simfarkle.golf.keys import slot_count
from simfarkle.golf.model.position import Position, read_position
from simfarkle.golf.ranking import (
    FUTURES,
    SAMPLE_HOLES,
    RolloutPlayer,
    Worth,
    exact_worths,
    is_exact,
    order_of,
)
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.wording import card_name, layout_text, move_text, stalled_notes

_ROLLOUTS, _FEWEST_ROLLOUTS = 2_000, 200


def advise(
    cards: Cards,
    rules: RulesLike = None,
    *,
    opponents: Iterable[Cards] | str | None = (),
    discard: Cards | None = None,
    drawn: Cards | None = None,
    knocked: Count | None = None,
    scores: Scores | None = None,
    hole: Count | None = None,
    rollouts: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Every legal move, best first, by your points in this hole less the others' mean.

    `opponents` are their layouts, the next to move first; `knocked` is the number of the one who
    has. `discard` is as much of the pile as you remember, top card first. With `drawn`, you have
    drawn that card and must now play it. With the `scores` before this `hole`, yours first, moves
    are ranked by your chance of the match. A hole's last turn is exact, if few cards are unknown.
    """
    others = [] if opponents is None else items_of(opponents, "opponents")
    rules = Rules.load(rules)._seating(1 + len(others), "each opponent's layout (--opponent)")
    position = read_position(rules, [cards, *others], discard, drawn, knocked)
    standing = parse_standing(rules, scores, hole)
    trials = _usual_rollouts(position) if rollouts is None else parse_trials(rollouts, "rollouts")
    check_run(seed, workers, checkpoint)
    if is_exact(position, standing):
        run = Run({"stalled": np.zeros(1, int)}, 0, resolve_seed(seed), 0.0)
        return _advice(position, standing, exact_worths(position, standing), None, run)
    job = _job(position, standing, trials)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    return _advice(position, standing, *_sampled(position, standing, run), run)


def _usual_rollouts(position: Position) -> int:
    """Fewer with more cards, whose holes last longer and have more moves, each harder to weigh."""
    rules = position.rules
    work = (slot_count(rules) / 6) ** 3
    if slot_count(rules) > 6 and (rules.flip_as_turn or rules.flip_on_discard != "never"):
        work *= 2
    return min(max(int(round(_ROLLOUTS / work, -2)), _FEWEST_ROLLOUTS), _ROLLOUTS)


def _job(position: Position, standing: Standing | None, trials: int) -> Job:
    play, layouts = RolloutPlayer.at(position, standing), position.layouts
    asked = as_asked(standing) | {"layouts": [each.ranks for each in layouts]}
    asked |= {"pile": position.pile, "drawn": position.held}
    if position.rules.knock:
        asked |= {"slots": [each[1:] for each in layouts], "first_out": position.first_out}
    arguments = job_arguments("advise", position.rules, play.lineup.policies, **asked)
    return Job(play, trials, "rollouts", arguments)


def _sampled(position: Position, standing: Standing | None, run: Run) -> tuple[list[Worth], Paired]:
    tally, per_rival = run.tally, 1 / (position.rules.players - 1)
    played = [position.moves().index(alike[0]) for alike in position.kinds_of_move]
    unit = 1 / (FUTURES * WHOLE_WIN) if standing else per_rival
    paired = Paired(run.trials, tally["sums"], tally["products"], unit).among(played)
    margins = tally["margins" if standing else "sums"]
    worths = [
        Worth(
            per_rival * (int(margins[move]) / run.trials),
            int(tally["points"][move]) / run.trials,
            paired.estimate(kind).mean,
        )
        for kind, move in enumerate(played)
    ]
    return worths, paired


def _advice(
    position: Position,
    standing: Standing | None,
    worths: Sequence[Worth],
    paired: Paired | None,
    run: Run,
) -> Advice:
    rules, card, own = position.rules, position.card, position.layouts[0]
    order = sorted(range(len(worths)), key=lambda kind: order_of(worths[kind], standing))
    values = [worth.win if standing else worth.margin for worth in worths]
    rows = []
    for kind in order:
        moves, value = position.kinds_of_move[kind], values[kind]
        error = paired.estimate(kind).se if paired else 0.0
        row = Row(action=moves[0].action, slot=moves[0].slot, value=value)
        row |= {"loss": abs(value - values[order[0]]), "se": error}
        row |= {"low": value - Z95 * error, "high": value + Z95 * error}
        row |= {"loss_se": paired.difference(kind, order[0]).se if paired else 0.0}
        slots = [move.slot for move in moves if move.slot]
        rows.append(Row(row, points=worths[kind].points, slots=slots))

    spec = _digits(rows, paired, bool(standing))
    clear = not rows[1:] or rows[1].loss >= FINEST
    if paired and rows[1:]:
        clear = paired.is_clear(order[0], order[1])
    where = "drawn" if position.held else "on the pile"
    how = f"over {run.trials:,} rollouts (seed {run.seed})" if paired else "exactly"
    verdict = _verdict(rows, card, spec, bool(standing), clear, exact=not paired)
    stalled = int(run.tally["stalled"][0])
    return Advice(
        rules=rules,
        title=f"{layout_text(own.ranks, rules.columns, own.face_down)} with {card_name(card)} "
        f"{where}{f', {standing_text(standing)}' if standing else ''}, {how}",
        rows=rows,
        columns=[
            Column("action", "Move", lambda row: move_text(row, card)),
            Column("value", "Wins the match" if standing else "Value", _value_text(spec, standing)),
            Column("loss", format=with_margin("loss", "loss_se", spec)),
            Column("points", "Your score", ".2f"),
        ],
        headline={
            "objective": "win" if standing else "points",
            "exact": not paired,
            "rollouts": run.trials,
            "stalled": stalled,
            **as_asked(standing),
            **run.headline(),
        },
        notes=[*_notes(position, standing, exact=not paired), *stalled_notes(stalled, rules)],
        verdict=f"{verdict} {why(position, position.kinds_of_move[order[0]][0])}".strip(),
        chart=lambda result, ax: charts.draw_advice(result, ax, card, spec, verdict),
    )


def _digits(rows: Sequence[Row], paired: Paired | None, for_the_match: bool) -> str:
    spec = chance_digits(".1%", rows[0].value) if for_the_match else ".2f"
    if paired:
        return paired.digits(spec, lowest_wins=not for_the_match)
    return enough_digits(spec, [row.value for row in rows[:2]])


def _value_text(spec: str, standing: Standing | None) -> Callable[[Row], str]:
    def text(row: Row) -> str:
        value = format(row.value, spec if standing else f"+{spec}")
        return f"{value} ± {Z95 * row.se:{spec}}" if row.se else value

    return text


def _notes(position: Position, standing: Standing | None, exact: bool) -> list[str]:
    then = "" if exact else ", all then playing as strong"
    notes = [f"Value: your score less the others' mean{then}; lower is better."]
    if standing:
        notes = [f"A tie counts as a share of a win{then}."]
        if standing.played + 1 < position.rules.holes:
            notes.append(f"The later holes are drawn from {SAMPLE_HOLES:,} that strong has played.")
    if any(layout.kept for layout in position.layouts):
        notes.append("A card written (?) is dealt as the lower of two.")
    return notes


def _verdict(
    rows: Sequence[Row], card: int, spec: str, for_the_match: bool, clear: bool, exact: bool
) -> str:
    def named(row: Row) -> str:
        text = move_text(row, card)
        return text[0].lower() + text[1:]

    best, first = rows[0], move_text(rows[0], card)
    if not clear:
        tie = "they are equally good" if exact else "too close to call"
        chance = f" You win the match {best.value:{spec}} of the time." if for_the_match else ""
        return f"{first}, or {named(rows[1])}: {tie}.{chance}"
    if not for_the_match or not rows[1:]:
        return f"{first}."
    verdict = f"{first}: you win the match {best.value:{spec}} of the time"
    lowest = min(rows, key=lambda row: round(row.points, 9))
    if lowest is best:
        return f"{verdict}, against {rows[1].value:{spec}} if you {named(rows[1])}."
    return f"{verdict}. You would score less if you {named(lowest)}, but win {lowest.value:{spec}}."
