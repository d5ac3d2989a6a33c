"""Moves ranked by playing the game out, for three players or more.

Each move is followed by the same games, on the same dice, with everybody playing `max-points`.
"""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.digits import chance_digits
from simfarkle.core.report.estimates import with_margin
from simfarkle.core.report.results import Advice, Column, Row, ranked
from simfarkle.core.run.runner import Job, parse_trials, simulate
from simfarkle.farkle.model.scoring import Keep, score_table
from simfarkle.farkle.play.arena import Arena, FirstSeat
from simfarkle.farkle.play.state import (
    BANK,
    OPENED,
    QUALIFIED,
    ROLL,
    STOP,
    UNOPENED,
    Games,
    games_from,
)
from simfarkle.farkle.policies.built_in import MaxPoints
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import choices, least_bank
from simfarkle.farkle.wording import dice_count

ROLLOUTS = 100_000


def advise_by_rollouts(
    rules: Rules,
    faces: tuple[int, ...],
    total: int,
    qualified: bool,
    scores: Sequence[int],
    farkles: Sequence[int],
    rollouts: Count | None,
    **how: Any,
) -> Advice:
    """Every legal move after a roll. The position has been checked; the mover comes first."""
    table = score_table(rules)
    options = [
        (keep, stage, action)
        for keep in table.keeps[table.class_of(faces)]
        for stage in [_stage_after(rules, scores[0], qualified, keep)]
        for action in _actions(rules, stage, total + keep.points, keep.dice_left)
    ]
    starts = games_from(rules, len(options), scores, farkles)
    moves, phrases = [], []
    for game, (keep, stage, action) in zip(starts, options, strict=True):
        game["resumes"], game["stage"], game["action"] = True, stage, action
        game["level"], game["left"] = (total + keep.points) // table.step, keep.dice_left
        ending = {
            ROLL: f"roll {dice_count(keep.dice_left or 6)}",
            BANK: f"bank {total + keep.points:,}",
            STOP: "end the turn",
        }[action]
        moves.append(Row(keep=list(keep.dice), action="roll" if action == ROLL else "bank"))
        phrases.append(f"keep {dice_text(keep.dice)} and {ending}")
    title = f"{dice_text(faces)} on a turn total of {total:,}"
    position = {"dice": list(faces), "total": total, "qualified": qualified}
    return _rank(rules, "advise", title, position, scores, starts, moves, phrases, rollouts, how)


def press_by_rollouts(
    rules: Rules,
    dice: int,
    total: int,
    scores: Sequence[int],
    farkles: Sequence[int],
    rollouts: Count | None,
    **how: Any,
) -> Advice:
    """Pressing against a fresh turn. The position has been checked; the mover comes first."""
    starts = games_from(rules, 2, scores, farkles)
    pressing = starts[0]
    pressing["resumes"], pressing["stage"], pressing["action"] = True, OPENED, ROLL
    pressing["level"], pressing["left"] = total // score_table(rules).step, dice % 6
    moves, phrases = [Row(action="press"), Row(action="fresh")], ["press", "start fresh"]
    title = f"Pressing {total:,} with {dice_count(dice)}"
    position = {"dice": dice, "total": total}
    return _rank(rules, "press", title, position, scores, starts, moves, phrases, rollouts, how)


def _stage_after(rules: Rules, score: int, qualified: bool, keep: Keep) -> int:
    if score > 0 or not rules.opening:
        return OPENED
    opens = rules.opening_counts == "roll" and (qualified or keep.points >= rules.opening)
    return QUALIFIED if opens else UNOPENED


def _actions(rules: Rules, stage: int, total: int, left: int) -> list[int]:
    level = total // score_table(rules).step
    may_bank, may_roll = choices(rules, level + 1, least_bank(rules, stage != UNOPENED))
    return [BANK] * int(may_bank[level, left]) + [ROLL] * int(may_roll[level, left]) or [STOP]


def _rank(
    rules: Rules,
    verb: str,
    title: str,
    position: dict[str, Any],
    scores: Sequence[int],
    starts: Games,
    moves: Sequence[Row],
    phrases: Sequence[str],
    rollouts: Count | None,
    how: dict[str, Any],
) -> Advice:
    trials = parse_trials(ROLLOUTS if rollouts is None else rollouts, "rollouts")
    title += f", with {scores[0]:,} against {' and '.join(f'{n:,}' for n in scores[1:])}"
    columns = [Column(key) for key in (moves[0] if moves else ("keep", "action"))]
    if not moves:
        verdict = "Farkle: nothing scores, and the turn is over."
        headline = {"objective": "win"}
        return Advice(
            rules=rules, title=title, rows=[], columns=columns, headline=headline, verdict=verdict
        )

    field = [MaxPoints()]
    play = FirstSeat(Arena(rules, field, len(scores)), starts, rotates=False)
    streaks = starts["streaks"][0, : len(scores)].tolist()
    arguments = job_arguments(verb, rules, field, scores=list(scores), farkles=streaks, **position)
    run = simulate(Job(play, trials, "rollouts", arguments), **how)

    shares = play.shares(run)
    best, *others = shares.ranking()
    rows = []
    for index, move in enumerate(moves):
        share = shares.estimate(index)
        low, high = max(share.mean - share.margin, 0.0), min(share.mean + share.margin, 1.0)
        row = Row(move, value=share.mean, loss=0.0, se=share.se, low=low, high=high)
        rows.append(Row(row, loss_se=shares.difference(best, index).se))
    spec = chance_digits(shares.digits(".2%"), rows[best].value)
    chance = f"an estimated {rows[best].value:{spec}} chance of winning"
    verdict = f"{phrases[best].capitalize()}: {chance}."
    if others and not shares.is_clear(best, others[0]):
        verdict = f"By estimate, too close to call: {phrases[best]}, or {phrases[others[0]]}."
    return Advice(
        rules=rules,
        title=title,
        rows=ranked(rows),
        columns=[
            *columns,
            Column("value", "Chance of winning", with_margin("value", "se", spec)),
            Column("loss", format=with_margin("loss", "loss_se", spec)),
        ],
        headline={"objective": "win", "rollouts": run.trials, **run.headline()},
        notes=[
            f"These are estimates, with 95% intervals, from {run.trials:,} games after each move "
            f"(seed {run.seed}).",
            "In those games everybody plays max-points.",
        ],
        verdict=verdict,
    )
