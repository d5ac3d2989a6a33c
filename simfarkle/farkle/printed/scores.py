"""The parts of the Farkle card that look at the scores, in words."""

from collections.abc import Iterator, Mapping

from simfarkle.core.report.printing.page import Section, Steps, Text
from simfarkle.farkle.model.graph import NEVER, turn_graph
from simfarkle.farkle.model.position import last_total
from simfarkle.farkle.policies.card_plan import CardPlan
from simfarkle.farkle.policies.card_sheet import (
    AHEAD,
    AS_USUAL,
    BEHIND,
    FRESH_BELOW,
    LINES,
    NEAR,
    NEAR_LEAD,
    STRETCH,
    UNPRESSED,
    Sheet,
)
from simfarkle.farkle.rules import Rules


def score_lines(rules: Rules, plan: CardPlan) -> Iterator[Section]:
    sheet = plan.sheet
    lines = [
        f"{_when(rules, plan, line)}: {_changes(rules, sheet, line)}."
        for line in LINES
        if sheet.gaps[line] != AS_USUAL
    ]
    if lines:
        heading = "Exceptions: use the first that fits" if len(lines) > 1 else "An exception"
        steps = Steps(tuple((line, None) for line in lines))
        yield Section(heading, (steps,), "right")


def _when(rules: Rules, plan: CardPlan, line: int) -> str:
    gap, stretch, two = plan.sheet.gaps[line], plan.sheet.limits[STRETCH], plan.players == 2
    rival, lead = "Your rival" if two else "A rival", plan.sheet.limits[NEAR_LEAD]
    leader = rival if two else "The leader"
    late = f", and someone has {rules.target - stretch:,}" if stretch < NEVER else ""
    return {
        NEAR: f"{leader} has {rules.target - gap:,}+, and you trail by {lead:,}+",
        UNPRESSED: f"{rival} has no score yet",
        BEHIND: f"You trail{' the leader' * (not two)} by {gap:,}+{late}",
        AHEAD: f"You lead by {gap:,}+{late}",
    }[line]


def _changes(rules: Rules, sheet: Sheet, line: int) -> str:
    bank_at = sheet.bank[line].clip(max=last_total(rules)).tolist()
    changed = {dice: n for dice, n in enumerate(bank_at, 1) if n != AS_USUAL}
    parts = [f"bank from {totals}"] if (totals := _by_dice(changed)) else []
    parts += _never(changed)
    if shift := sheet.press_shifts[line]:
        parts.append(f"press from {abs(shift):,} {'more' if shift > 0 else 'less'}")
    return "; ".join(parts)


def _dice_with(points: Mapping[int, int], value: int) -> str:
    *others, last = (str(dice) for dice, each in points.items() if each == value)
    return f"{', '.join(others)} or {last}" if others else last


def _unit(dice: str) -> str:
    return " die" if dice == "1" else " dice"


def _by_dice(points: Mapping[int, int]) -> str:
    """Such as "400 with 1 or 2 dice; 900 with 3"."""
    parts = list[str]()
    for value in dict.fromkeys(each for each in points.values() if each < NEVER):
        dice = _dice_with(points, value)
        parts.append(f"{value:,} with {dice}{_unit(dice) * (not parts)}")
    return "; ".join(parts)


def _never(points: Mapping[int, int]) -> list[str]:
    if NEVER not in points.values():
        return []
    dice = _dice_with(points, NEVER)
    return [f"never bank with {dice}{_unit(dice)}"]


def opening_advice(rules: Rules) -> str:
    by_roll = rules.opening_counts == "roll"
    if rules.opening <= (0 if by_roll else rules.min_bank):
        return ""
    return f" To open, roll on to {'a keep of ' * by_roll}{rules.opening:,}."


def finish(rules: Rules, plan: CardPlan) -> Section:
    target, sheet = f"{rules.target:,}", plan.sheet
    take_it = f"some keep lets you bank enough to reach {target}, take it and bank"
    if rules.exact_target:
        advice = [f"Leave out any keep that would pass {target}, and take any that lands on it."]
        advice += ["Once another player is there, roll until you land too."] * rules.final_round
    elif rules.final_round:
        advice = [f"Once a rival has {target}, roll until you are ahead of everyone, then bank."]
        if plan.players > 2 and AS_USUAL not in sheet.leads:
            advice = [f"Once a rival has {target}, roll until you are ahead of everyone."]
    else:
        advice = [f"Whenever {take_it}, whatever the table says."]
    if rules.final_round and rules.press:
        fresh = sheet.limits[FRESH_BELOW]
        advice += ["Press as usual" + f" if you trail by {fresh:,}+" * bool(fresh) + "."]
    blocks = [Text(" ".join(advice))]
    if rules.final_round and not rules.exact_target:
        blocks += _leads(rules, plan)
        if rules.equal_turns:
            blocks.append(
                Text(f"If you play last in the round, nobody is there yet, and {take_it}.")
            )
    return Section("The last turn", tuple(blocks), "right")


def _leads(rules: Rules, plan: CardPlan) -> Iterator[Text]:
    if AS_USUAL in plan.sheet.leads:
        return
    graph = turn_graph(rules)
    phases = graph.phases[graph.by_dice()]
    leads = {
        dice: lead
        for dice, lead in enumerate(plan.sheet.leads.tolist(), 1)
        if phases["roll_from"][dice - 1] < phases["bank_below"][dice - 1]
    }
    when = f"To bank at {rules.target:,}+ with your rival still to play, lead by"
    if plan.players > 2:
        when = f"To bank at {rules.target:,}+, be ahead of everyone, and of all still to play by"
    yield Text("; ".join([f"{when} {_by_dice(leads)}", *_never(leads)]) + ".")
