"""The Farkle card as a page to print. The policy `card` plays this and nothing else."""

import itertools
import os
from collections.abc import Iterator, Sequence

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.printing.page import (
    Block,
    Cell,
    Chance,
    Dice,
    Example,
    Number,
    Page,
    Section,
    Steps,
    Table,
    Text,
)
from simfarkle.core.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.phrases import number_word
from simfarkle.core.report.table import Row
from simfarkle.farkle.api.dice import odds
from simfarkle.farkle.api.questions import with_loadouts
from simfarkle.farkle.cheatsheet.cost import card_cost, cost_in_words
from simfarkle.farkle.cheatsheet.sections import (
    PRESSING,
    finish,
    leads_to_finish,
    opening_advice,
    score_lines,
    weighted_content,
)
from simfarkle.farkle.keys import Faces, has_streak_penalty
from simfarkle.farkle.model.graph import BANK, NEVER, OPENED, ROLL, turn_graph
from simfarkle.farkle.model.loadouts import LoadoutsLike, first_pool, parse_loadouts
from simfarkle.farkle.model.position import Position, last_total, least_totals, within_the_game
from simfarkle.farkle.policies.card_plan import (
    CardPlan,
    card_plan,
    first_bank_wins,
)
from simfarkle.farkle.policies.card_sheet import always_kept, kept_to_bank
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.ranking import rank
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import Keep, full_rolls, keeps_of, wins_at_once
from simfarkle.farkle.wording import (
    bank_limits,
    dice_count,
    play_in_words,
    scoring_in_words,
    threshold_text,
)

_A_TURN = "Roll {} dice. Any roll with no score is a farkle, and loses the turn total"
_WHY_HOT_DICE = " Banking hot dice leaves nothing to press."
_ANY_FACES = (4, 2, 6, 3, 5, 1, 2, 4)
_TELLING_ROLLS = ((1, 1, 2, 3, 5, 6), (1, 2, 4, 4, 4, 5))


@guards_inputs()
def card(
    rules: RulesLike = None,
    *,
    players: Count = 2,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    output: PathLike | None = None,
    paper: str = "a4",
) -> PrintedCard:
    """One page of advice, which the policy `card` plays. `output` is a .pdf, .svg or .png.

    The card for a `loadout` goes by which of its dice are left, and plays for points.
    """
    loaded, seats = Rules.load(rules), parse_count(players, "players", 2, limits.DICE_PLAYERS)
    if not first_pool(loadouts := parse_loadouts(loaded, loadout, catalogue)):
        return make_card(loaded, output, paper, lambda: _content(loaded, seats))
    options = ["--players", str(seats)] * (seats > 2) + ["--loadout", str(loadouts[0])]
    options += [] if catalogue is None else ["--catalogue", os.fspath(catalogue)]

    def write() -> Content:
        return weighted_content(loaded, seats, loadouts[0], _rules_in_words(loaded), options)

    return with_loadouts(make_card(loaded, output, paper, write), loadouts)


def _rules_in_words(rules: Rules) -> dict[str, str]:
    play = {"A turn": _A_TURN.format(number_word(rules.dice)), **play_in_words(rules)}
    play.pop("Dice", None)
    return scoring_in_words(rules) | play


def _content(rules: Rules, players: int) -> Content:
    plan, cost = card_plan(rules, players), card_cost(rules, players)
    sections = [_banking(rules, plan), _keeping(rules, plan)]
    sections += [*score_lines(rules, plan), finish(rules, plan)]
    page = Page(
        title=f"How to play {'10,000' if rules.extends == 'ten-thousand' else 'Farkle'} well",
        aim=_aim(rules, plan),
        rules=tuple(_rules_in_words(rules).items()),
        sections=(*sections, *_reasons(rules, plan)),
        cost=cost_in_words(rules, plan, cost),
    )
    farkles = [row.farkle for row in odds(rules).rows]
    rows = [
        Row(dice=dice, bank_at=bank_at, press_from=press_from, farkle=farkle)
        for dice, bank_at, press_from, farkle in zip(
            range(1, rules.dice + 1), plan.bank_at, plan.press_from, farkles, strict=True
        )
    ]
    headline = {"objective": "win" if plan.by_wins else "points", "policy": plan.table.name}
    table = {"players": players, "par": 1 / players, **cost._asdict()}
    options = ["--players", str(players)] * (players > 2)
    return Content(page, headline | table, rows, options=options)


def _aim(rules: Rules, plan: CardPlan) -> str:
    if plan.by_wins:
        aim = f"This advice aims to win a game of {number_word(plan.players)} players"
        return aim + ", where the next may press what you bank" * rules.press + "."
    aim = f"For {number_word(plan.players)} players. The table aims for the most points in a turn."
    if rules.press:
        why = (
            "too short for that to matter much" if first_bank_wins(rules) else "too large to solve"
        )
        aim += f" That ignores what a bank leaves to press: the game is {why}."
    return aim + " It ignores the penalty for farkles." * has_streak_penalty(rules)


def _banking(rules: Rules, plan: CardPlan) -> Section:
    farkles = [row.farkle for row in odds(rules).rows]
    counts = range(1, rules.dice + 1)
    columns: dict[str, Sequence[Cell]] = {
        "Dice to roll": [Dice(_ANY_FACES[:dice]) for dice in counts],
        "Farkles": [Chance(chance) for chance in farkles],
        "Bank from": [_bank_cell(rules, plan, dice) for dice in counts],
    }
    if rules.press:
        columns["Press from"] = [_press_cell(rules, plan, dice) for dice in counts]
    if leads := leads_to_finish(rules, plan):
        columns["Lead to finish"] = leads
    how = (
        f"After each keep, count the dice left to roll; hot dice are {number_word(rules.dice)}. "
        "Bank if your turn total has reached the number beside them"
        f"{' and the rules let you' * bool(bank_limits(rules))}, and otherwise roll."
    )
    blocks: list[Block] = [Text(how + opening_advice(rules))]
    if rules.press:
        blocks.append(Text(PRESSING + _WHY_HOT_DICE * _banks_hot_dice_soon(rules, plan)))
    blocks.append(Table(tuple(columns), tuple(zip(*columns.values(), strict=True))))
    if rules.hot_dice_from and rules.hot_dice != "off":
        blocks.append(Text(f"Hot dice below {rules.hot_dice_from:,} end the turn."))
    return Section("When to bank" + ", and when to press" * rules.press, tuple(blocks))


def _bank_cell(rules: Rules, plan: CardPlan, dice: int) -> Number:
    if dice == rules.dice and rules.hot_dice != "optional":
        return Number("turn ends" if rules.hot_dice == "off" else "must roll")
    last = last_total(rules)
    points = within_the_game(turn_graph(rules), OPENED, plan.bank_at, last)[dice - 1]
    return Number(threshold_text(points, least_totals(rules)[dice - 1]))


def _press_cell(rules: Rules, plan: CardPlan, dice: int) -> Cell:
    if dice == rules.dice and not rules.press_hot_dice:
        return "not allowed"
    return Number(threshold_text(plan.press_from[dice - 1], least_totals(rules)[dice - 1]))


def _keeping(rules: Rules, plan: CardPlan) -> Section:
    if all(len(keeps) <= 1 for keeps in turn_graph(rules).keeps):
        no_choice = Text("These rules leave no choice: keep every die that scores.")
        return Section("Which dice to keep", (no_choice,), "left")
    rich, few, many = plan.sheet.keeps.tolist()
    leaves = f"leaves {dice_count(few)} or {'none' if few == 1 else 'fewer'}"
    reasons = [leaves if few else "uses every die"] + [f"scores {rich:,} or more"] * (rich < NEVER)
    to_bank = "Take it too if you would then bank."
    if many < NEVER:
        late = "on your last turn" if rules.rounds else f"to reach {rules.target:,}"
        to_bank = (
            f"If you rolled {dice_count(many - 1)} or fewer, take it too when you would then bank. "
            f"With more dice, do that only {late}."
        )
    steps = (
        f"Take the keep that scores most if it {', or '.join(reasons)}.",
        to_bank,
        "Otherwise keep as few dice as you can, and of those the ones that score most.",
    )
    rule = Steps(tuple((step, None) for step in steps))
    return Section("Which dice to keep", (rule, *_examples(rules, plan)), "left")


def _examples(rules: Rules, plan: CardPlan) -> Iterator[Example]:
    """A first roll on which the card passes up points and rolls, and one on which it banks."""
    policy = plan.table
    found: dict[bool, Example] = {}
    telling = (roll for roll in _TELLING_ROLLS if len(roll) == rules.dice)
    likeliest = sorted(full_rolls(rules), key=lambda roll: -len(set(roll)))
    for roll in itertools.chain(telling, likeliest):
        options = keeps_of(rules, roll)
        if len(options) < 2 or not options[0].dice_left or wins_at_once(rules, roll):
            continue
        turn = Turn(0, rules.dice, rules=rules)
        keep = most = options[0]
        to_bank = kept_to_bank(plan.sheet, rules.dice, False) and policy._would_bank(turn, most)
        if not (to_bank or always_kept(plan.sheet, most.points, most.dice_left)):
            keep = min(options, key=lambda each: len(each.dice))
        banks = policy._would_bank(turn, keep)
        if banks == (keep == most) and _is_advised(rules, roll, keep, banks):
            then = "bank" if banks else f"roll {dice_count(keep.dice_left)}"
            kept = "a " * (len(keep.dice) == 1) + dice_text(keep.dice)
            said = f"As a first roll: keep {kept} for {keep.points:,}"
            found.setdefault(banks, Example(_marked(roll, keep), f"{said}, and {then}."))
        if len(found) == 2:
            break
    yield from (found[banks] for banks in sorted(found))


def _is_advised(rules: Rules, roll: Faces, keep: Keep, banks: bool) -> bool:
    """Whether it is the best move for points too, before opening and after."""
    stages = {OPENED, turn_graph(rules).stage(False)}
    moves = (rank(Position(rules, 0, rules.dice, roll, stage)).moves[0] for stage in stages)
    return all(move.keep == keep and move.action == (BANK if banks else ROLL) for move in moves)


def _marked(roll: Faces, keep: Keep) -> Dice:
    kept = [roll[:place].count(face) < keep.dice.count(face) for place, face in enumerate(roll)]
    return Dice(roll, tuple(kept))


def _banks_hot_dice_soon(rules: Rules, plan: CardPlan) -> bool:
    most, hot = (float("inf") if n is None else n for n in plan.bank_at[-2:])
    return plan.by_wins and rules.press and not rules.press_hot_dice and hot < most


def _reasons(rules: Rules, plan: CardPlan) -> Iterator[Section]:
    """Why the table is not in the order that a reader expects, where it is not."""
    one, two, *_ = (float("inf") if n is None else n for n in plan.bank_at)
    chances, fresh = odds(rules).rows, f"{number_word(rules.dice)} fresh dice"
    hot = [row.hot_dice for row in chances]
    safe_bank = plan.by_wins and rules.press and not rules.press_hot_dice
    if (
        plan.players == 2  # a larger table's last turn needs the room
        and one > max(two, least_totals(rules)[0])
        and hot[0] > hot[1]
        and (rules.hot_dice != "off" or safe_bank)
    ):
        prize = "leave nothing to press" if rules.hot_dice == "off" else f"give you {fresh}"
        riskier = chances[0].farkle > chances[1].farkle
        why = (
            f"{'One die farkles more often. But if it' if riskier else 'If one die'} scores you "
            f"have hot dice, which {prize}. "
            f"That happens in {hot[0]:.0%} of rolls with one die, but {hot[1]:.0%} with two."
        )
        yield Section("Why one die needs more than two", (Text(why),), "left")
