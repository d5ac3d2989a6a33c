"""The parts of the Farkle card that look at the scores, and those for a loadout, in words."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from simfarkle.core.printing.page import Block, Page, Section, Steps, Table, Text
from simfarkle.core.printing.result import Content
from simfarkle.core.report.phrases import enough_digits, number_word
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.api.dice import roll_odds
from simfarkle.farkle.api.questions import hand_columns, hand_of, hand_rows
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.graph import NEVER, OPENED, turn_graph
from simfarkle.farkle.model.loadouts import Loadout
from simfarkle.farkle.model.position import last_total, least_totals, within_the_game
from simfarkle.farkle.policies.base import press_by_points
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.policies.card_plan import CardPlan, loadout_card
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
    plain_sheet,
)
from simfarkle.farkle.policies.tabulation import make_plan
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wording import bank_limits, threshold_text

PRESSING = (
    "To press is to roll the dice that the last player left, starting from the total they banked. "
    "Press if that total has reached the number beside those dice, and otherwise start fresh."
)
_LETTERS = "ABCDEFGH"
_LEAST_HEIGHT = 18
"""In rows, before the table goes on beside itself."""
_JOKERS = "Any face in a combination with a real die; nothing alone"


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
        NEAR: f"{leader} has {rules.target - gap:,} or more, and you trail by at least {lead:,}",
        UNPRESSED: f"{rival} has no score yet",
        BEHIND: f"You trail{' the leader' * (not two)} by {gap:,} or more{late}",
        AHEAD: f"You lead by {gap:,} or more{late}",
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
    if rules.rounds:
        advice = ["In the last round, roll until you are ahead of everyone."]
        usual = "reach your usual total" if AS_USUAL in sheet.leads else "build a lead"
        advice.append(f"Then bank if you play last; otherwise, also {usual}.")
    elif rules.exact_target:
        advice = [f"Leave out any keep that would pass {target}, and take any that lands on it."]
        advice += ["Once another player is there, roll until you land too."] * rules.final_round
    elif rules.final_round:
        advice = [f"Once a rival has {target}, roll until you are ahead of everyone, then bank."]
        if plan.players > 2 and AS_USUAL not in sheet.leads:
            advice = [f"Once a rival has {target}, roll until you are ahead of everyone."]
    else:
        advice = [f"Whenever {take_it}, whatever the table says."]
    has_last_turns = rules.final_round or rules.rounds
    if has_last_turns and rules.press:
        fresh = sheet.limits[FRESH_BELOW]
        advice += ["Press as usual" + f" if you trail by {fresh:,} or more" * bool(fresh) + "."]
    blocks = [Text(" ".join(advice))]
    if has_last_turns and not rules.exact_target:
        blocks += _leads(rules, plan)
        if rules.equal_turns and not rules.rounds:
            blocks.append(
                Text(f"If you play last in the round, nobody is there yet, and {take_it}.")
            )
    return Section("The last turn", tuple(blocks), "right")


def leads_to_finish(rules: Rules, plan: CardPlan) -> list[str]:
    """By the dice to roll; none where the card has no such numbers."""
    if AS_USUAL in plan.sheet.leads or rules.exact_target:
        return []
    graph = turn_graph(rules)
    phases = graph.phases[graph.by_dice()]
    has_choice = phases["roll_from"] < phases["bank_below"]
    return [
        "–" if not chooses else "roll on" if lead >= NEVER else f"{lead:,}"
        for lead, chooses in zip(plan.sheet.leads.tolist(), has_choice, strict=True)
    ]


def _leads(rules: Rules, plan: CardPlan) -> Iterator[Text]:
    if not leads_to_finish(rules, plan):
        return
    enough = "by the number under “Lead to finish”"
    if rules.rounds:
        yield Text(f"Bank when you would lead all who are still to play {enough}.")
    elif plan.players == 2:
        yield Text(f"To be first to {rules.target:,}, bank only if you would lead {enough}.")
    else:
        yield Text(
            f"Bank at {rules.target:,} or more only if you would be ahead of everyone. You must "
            f"also lead all who still have a turn {enough}."
        )


def weighted_content(
    rules: Rules, players: int, loadout: Loadout, in_words: dict[str, str], options: Sequence[str]
) -> Content:
    pool, graph = loadout.pool, turn_graph(rules, True, loadout.pool)
    card, least, odds = loadout_card(rules, pool), least_totals(rules, pool), roll_odds(graph)
    presses = press_by_points(rules, True, pool) if rules.press else [None] * len(least)
    bank_at = within_the_game(graph, OPENED, card.bank_at, last_total(rules))
    rows, cells = list[Row](), dict[object, tuple[str, ...]]()
    for n, (row, phase) in enumerate(
        zip(hand_rows(graph, [loadout]), graph.by_dice(), strict=True)
    ):
        if least[n] < math.inf:
            row.update(bank_at=card.bank_at[n], press_from=presses[n], farkle=odds[n].farkle)
            rows.append(Row(row, bonus=card.bonus[n]))
            letters = "".join(map(str.__mul__, _LETTERS, graph.hand(phase)))
            numbers = _numbers(rules, Row(rows[-1], bank_at=bank_at[n]), least[n])
            cells[hand_of(row)] = (letters, *numbers)

    mean, best = make_plan(Card(), rules, pool).outcome.mean, solve_turn(rules, pool=pool).expected
    spec, plain = enough_digits(",.0f", (mean, best)), plain_sheet(*np.full((2, rules.dice), NEVER))
    aim = f"For {loadout}. It aims for the most points in a turn, whatever the scores."
    page = Page(
        title="How to play your dice well",
        aim=aim + " It ignores the penalty for farkles." * has_streak_penalty(rules),
        rules=tuple(
            (in_words | ({"Joker": _JOKERS} if any(d.joker for d, _ in pool) else {})).items()
        ),
        sections=(
            _banking(rules, loadout, [*cells.values()]),
            _keeping(loadout),
            finish(rules, CardPlan(players, plain, (), (), False)),
        ),
        cost=f"A turn by this card averages {mean:{spec}} points"
        f"{', before penalties' * has_streak_penalty(rules)}; the most possible is {best:{spec}}. "
        "Both are exact.",
    )
    columns = [
        *hand_columns(graph, "Dice to roll"),
        Column("farkle", format=".1%"),
        Column("bank_at", "Bank from", lambda row: cells[hand_of(row)][1]),
        Column("bonus", format=","),
        *[Column("press_from", format=",", missing="never")] * rules.press,
    ]
    headline = {"objective": "points", "policy": "card", "players": players, "par": 1 / players}
    return Content(page, headline | {"mean": mean, "best_mean": best}, rows, columns, options)


def _numbers(rules: Rules, row: Row, least: float) -> tuple[str, ...]:
    hot, bank = row.dice == rules.dice, threshold_text(row.bank_at, least)
    if hot and rules.hot_dice != "optional":
        bank = "turn ends" if rules.hot_dice == "off" else "must roll"
    press = "–" if hot and not rules.press_hot_dice else threshold_text(row.press_from, least)
    return bank, *[press] * rules.press, f"+{row.bonus:,}"


def _banking(rules: Rules, loadout: Loadout, cells: list[tuple[str, ...]]) -> Section:
    key = [
        f"{letter} = {loadout.kind_name(die)}"
        for letter, (die, _) in zip(_LETTERS, loadout.pool, strict=False)
    ]
    how = (
        f"After each keep, find the dice left to roll; hot dice are all {number_word(rules.dice)}. "
        "Bank if your turn total has reached the number beside them"
        f"{' and the rules let you' * bool(bank_limits(rules))}, and otherwise roll."
    )
    how += f" {PRESSING}" * rules.press
    header = ("Dice left", "Bank from", *["Press from"] * rules.press, "Bonus")
    height = -(-len(cells) // min(-(-len(cells) // _LEAST_HEIGHT), 3))
    lists = [cells[first : first + height] for first in range(0, len(cells), height)]
    lines = itertools.zip_longest(*lists, fillvalue=("",) * len(header))
    blocks: list[Block] = [
        Text(f"Your dice: {'; '.join(key)}."),
        Text(how + opening_advice(rules)),
        Table(header * len(lists), tuple(sum(line, ()) for line in lines)),
    ]
    if rules.hot_dice_from and rules.hot_dice != "off":
        blocks.append(Text(f"Hot dice below {rules.hot_dice_from:,} end the turn."))
    return Section("When to bank" + ", and when to press" * rules.press, tuple(blocks))


def _keeping(loadout: Loadout) -> Section:
    steps = [
        "To each keep's points, add the bonus beside the dice that it leaves. Take the highest.",
        "But if you would then bank, take the keep that scores most instead.",
    ]
    ties = ["more points", "more dice left"]
    ties += ["real faces before jokers"] * any(die.joker for die, _ in loadout.pool)
    ties += ["earlier letters left"] * (len(loadout.pool) > 1)
    steps.append(f"Ties go to {', then '.join(ties)}.")
    return Section("Which dice to keep", (Steps(tuple((step, None) for step in steps)),), "left")
