"""The questions that every Golf player asks, answered by play under any house rules."""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_choice
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.estimates import FEWEST_TRIALS, Z95, Estimate, critical_z
from simfarkle.core.report.phrases import enough_digits, listed
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import Job, parse_trials
from simfarkle.core.run.runner import Run, simulate
from simfarkle.golf.api import charts
from simfarkle.golf.api.matches import holes_job
from simfarkle.golf.engine import margin_over_others
from simfarkle.golf.model.scoring import mean_and_spread, rank_values
from simfarkle.golf.policies.built_in import Policy, Strong
from simfarkle.golf.policies.card import Card
from simfarkle.golf.policies.card_fitting import card_numbers, lead_name
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.studies import (
    BANDS_BEHIND,
    DISCARD,
    GOING_OUT,
    LEAD_BANDS,
    OPENING,
    ForkPlayer,
    LeadPlayer,
)
from simfarkle.golf.wording import card_name, stalled_notes

_TOPICS = {"turn-up": OPENING, "discard": DISCARD, "going-out": GOING_OUT}
_POLICIES = {"strong": Strong, "card": Card}
_LEAD_STEPS, _OWN_LEAD = range(-4, 5), " (the card)"
_OTHER_COUNT = "The card counts a lead more simply, so its number can differ: study card-lead."
# For each question: what is measured, the heading of its cases, and the two answers.
_WORDS = {
    "turn-up": ("Turning up two columns, not one", "First card up", "two columns", "one column"),
    "discard": ("Taking the first discard, not drawing", "Discard", "take", "draw"),
    "going-out": ("Going out at the first chance, not waiting", "Your lead", "go out", "wait"),
    "seats": ("Each seat, against the others' mean", "Seat", "better", "worse"),
    "card-lead": ("Going out from other leads than the card's", "Least lead", "better", "worse"),
}

Cases = dict[str, tuple[int, Estimate]]


def study(
    question: str,
    rules: RulesLike = None,
    *,
    deals: Count = 20_000,
    policy: str | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """The points a hole at stake in `turn-up`, `discard`, `going-out` or `seats`, case by case.

    `card-lead` tries the card with other leads for going out. `policy` is how the others play, and
    how a hole goes on: "strong", or "card", which is far quicker and the default of `card-lead`.
    """
    question, rules = parse_choice(question, "question", list(_WORDS)), Rules.load(rules)
    if question == "turn-up" and (reason := no_choice_of_opening(rules)):
        raise SimfarkleError(f"{reason}. Study discard, going-out or seats.")
    policy, band = _parse_policy(policy, question), max(round(mean_and_spread(rules)[1] / 2), 1)
    if rules.going_out_penalty or rules.peek:
        band *= 2  # or the lead that makes going out pay could lie beyond the last band
    job = _job(question, rules, [_POLICIES[policy]()] * rules.players, deals, band)
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)

    measured, heading, *answers = _WORDS[question]
    cases = _cases(question, rules, run, band)
    # These two verdicts pick the best case, so they allow for the number to pick from.
    errors = critical_z(len(cases) - 1) if question in ("seats", "card-lead") else Z95
    rows = [
        _row(case, count, saved, answers, errors) for case, (count, saved) in cases.items() if count
    ]
    spec = enough_digits(".2f", (min((abs(r.saves) for r in rows if r.answer), default=1), 0))
    stalled = int(run.tally["stalled"].sum())
    return Result(
        rules=rules,
        title=f"{measured}: {run.trials:,} deals (seed {run.seed})",
        rows=rows,
        columns=[
            Column("case", heading),
            Column("saves", format=f"+{spec}"),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
            Column("deals", format=","),
            Column("answer", format=_answer_text),
        ],
        headline={
            "objective": "points",
            "question": question,
            "policy": policy,
            "deals": run.trials,
            "stalled": stalled,
            **run.headline(),
        },
        notes=[
            "Saves: points a hole against the others' mean, everyone otherwise playing as "
            f"{policy}.",
            *[_OTHER_COUNT] * (question == "going-out"),
            *stalled_notes(stalled, rules),
        ],
        verdict=_verdict(question, rows, spec, len(rank_values(rules))),
        chart=lambda result, ax: charts.draw_study(result, ax, heading, measured),
    )


def no_choice_of_opening(rules: Rules) -> str:
    """Why it makes no difference which cards are turned up, if it does not."""
    if rules.turn_up < 2:
        return f"With turn_up={rules.turn_up} there is no second card to choose"
    if rules.turn_up_slots != "chosen":
        return "Under this turn_up_slots, nobody chooses which cards to turn up"
    if rules.cancel in ("anywhere", "none"):
        return f"With cancel={rules.cancel} all slots are alike"
    return ""


def _parse_policy(policy: str | None, question: str) -> str:
    if policy is None:
        return "card" if question == "card-lead" else "strong"
    policy = parse_choice(policy, "policy", list(_POLICIES))
    if (question, policy) == ("going-out", "card"):
        raise SimfarkleError(
            "going-out counts a lead as strong does. With the card, study card-lead."
        )
    return policy


def _job(question: str, rules: Rules, field: Sequence[Policy], deals: Count, band: int) -> Job:
    if question == "seats":
        return holes_job(field, rules, deals)
    trials = parse_trials(deals, "deals")
    arguments = job_arguments(f"study {question}", rules, field)
    if question == "card-lead":
        return Job(LeadPlayer.of(rules, _leads(rules, band), field[0]), trials, "deals", arguments)
    play = ForkPlayer(rules, Lineup(field, rules), _TOPICS[question], band)
    return Job(play, trials, "deals", arguments)


def _leads(rules: Rules, band: int) -> list[int]:
    """The card's own, and some on each side of it."""
    return [band * step + card_numbers(rules)[lead_name(rules)] for step in _LEAD_STEPS]


def _cases(question: str, rules: Rules, run: Run, band: int) -> Cases:
    if question == "card-lead":
        tried = zip(
            _LEAD_STEPS, _leads(rules, band), run.tally["sums"], run.tally["squares"], strict=True
        )
        return {
            f"{lead}{_OWN_LEAD * (not step)}".replace("-", "−"): (
                run.trials,
                Estimate.from_sums(run.trials, total, squares, 1 / (rules.players - 1)),
            )
            for step, lead, total, squares in tried
        }
    if question == "seats":
        margins = [margin_over_others(run, seat) for seat in range(rules.players)]
        return {
            str(seat): (run.trials, Estimate(-margin.mean, margin.sd, margin.se))
            for seat, margin in enumerate(margins, 1)
        }
    values = rank_values(rules)
    by_value = sorted(range(len(values)), key=values.__getitem__)
    groups = {card_name(index + 1): [index] for index in by_value}
    if question == "turn-up":
        groups["any"] = by_value
    elif question == "discard":
        groups |= {f"{card_name(n + 1)}, pairing": [len(values) + n] for n in by_value}
    else:
        edges = [band * (case - BANDS_BEHIND) for case in range(1, LEAD_BANDS)]
        labels = [f"{edge} to {edge + band}" for edge in edges[:-1]]
        labels = [f"below {edges[0]}", *labels, f"{edges[-1]} or more"]
        groups = {label.replace("-", "−"): [case] for case, label in enumerate(labels)}
    cases = {}
    for label, group in groups.items():
        count, *moments = (int(run.tally[key][group].sum()) for key in ("forks", "sums", "squares"))
        saved = Estimate.from_sums(max(count, 1), moments[0], moments[1], 1 / (rules.players - 1))
        cases[label] = count, saved
    return cases


def _row(case: str, deals: int, saved: Estimate, answers: Sequence[str], errors: float) -> Row:
    low, high = saved.mean - saved.margin, saved.mean + saved.margin
    clear = deals >= FEWEST_TRIALS and abs(saved.mean) > errors * saved.se
    row = Row(case=case, saves=saved.mean, se=saved.se, low=low, high=high, deals=deals)
    return Row(row, answer=answers[saved.mean < 0] if clear else None)


def _answer_text(row: Row) -> str:
    return str(row.answer or ("-" if row.case.endswith(_OWN_LEAD) else "too close to call"))


def _verdict(question: str, rows: Sequence[Row], spec: str, ranks: int) -> str:
    def where(answer: str) -> list[str]:
        return [row.case for row in rows if row.answer == answer]

    if question == "card-lead":
        return _whether_to_change_the_lead(rows, spec)
    if question == "turn-up" and rows[-1].answer:
        gain = f"{abs(rows[-1].saves):{spec}} ± {Z95 * rows[-1].se:{spec}}"
        return f"Turn up cards in {rows[-1].answer}: that saves {gain} points a hole."
    if question == "discard" and where("take"):
        return _when_to_take(rows, ranks)
    if question == "going-out" and where("go out"):
        # A band's label starts with its lower edge and ends with its upper one.
        edge = where("go out")[0].split()[0]
        going = "Go out with any lead" if edge == "below" else f"Go out from a lead of {edge}"
        waits = [case.split()[-1] for case in where("wait") if not case.endswith("more")]
        return f"{going}; below {waits[-1]}, wait." if waits else f"{going}."
    if question == "seats" and where("better"):
        best = max(rows, key=lambda row: row.saves)
        gain = f"{best.saves:{spec}} ± {Z95 * best.se:{spec}}"
        return f"Seat {best.case} is worth {gain} points a hole against the others."
    if question in ("discard", "going-out") and any(row.answer for row in rows):
        return f"In every case that is clear, {_WORDS[question][3]}."
    return "That is too close to call on this many deals."


def _whether_to_change_the_lead(rows: Sequence[Row], spec: str) -> str:
    own = rows[_LEAD_STEPS.index(0)].case.removesuffix(_OWN_LEAD)
    advice = f"Go out from a lead of {own}, as the card says"
    if better := [row for row in rows if row.answer == "better"]:
        best = max(better, key=lambda row: row.saves)
        gain = f"{best.saves:{spec}} ± {Z95 * best.se:{spec}}"
        return f"{advice}: the best change to that saves {gain} points a hole."
    return f"{advice}: no other lead tried is clearly better."


def _when_to_take(rows: Sequence[Row], ranks: int) -> str:
    alone = [row for row in rows if "," not in row.case]
    taken = [row.case for row in alone if row.answer == "take"]
    close = [row.case for row in alone if not row.answer]
    pairing = {row.case.split(",")[0]: row.answer for row in rows if "," in row.case}
    paired = [card for card, answer in pairing.items() if answer == "take" and card not in taken]
    parts = [listed(taken, "or")] if taken else []
    if len({*taken, *paired}) == ranks:
        parts += ["any card that makes a pair"] if paired else []
    elif paired:
        parts.append(f"{listed(paired, 'or')} to make a pair")
    unclear = f"; {listed(close, 'or')} is too close to call" if close else ""
    return f"On the first turn, take {', or '.join(parts)}{unclear}."
