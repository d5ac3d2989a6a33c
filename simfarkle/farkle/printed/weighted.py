"""The card for a loadout: when to bank by the dice that are left, and which dice to set aside."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from simfarkle.core.report.digits import enough_digits
from simfarkle.core.report.printing.page import Block, Page, Section, Steps, Table, Text
from simfarkle.core.report.printing.result import Content
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.model.graph import NEVER, OPENED, turn_graph
from simfarkle.farkle.model.loadouts import Loadout
from simfarkle.farkle.model.position import last_total, within_the_game
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.policies.base import press_by_points
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.policies.card_plan import CardPlan
from simfarkle.farkle.policies.card_sheet import plain_sheet
from simfarkle.farkle.policies.loadout_card import loadout_card
from simfarkle.farkle.policies.plans import make_plan
from simfarkle.farkle.printed.scores import finish, opening_advice
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.verbs.hands import hand_columns, hand_of, hand_rows
from simfarkle.farkle.verbs.rolls import roll_odds
from simfarkle.farkle.wording import bank_limits, number_word, threshold_text

_LETTERS = "ABCDEFGH"
_LEAST_HEIGHT = 18
"""In rows, before the table goes on beside itself."""
_JOKERS = "Any face in a combination with a real die; nothing alone"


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
            finish(rules, CardPlan(players, plain, (), (), (), (), False)),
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
    how += " Press alike, by the dice on offer." * rules.press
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
