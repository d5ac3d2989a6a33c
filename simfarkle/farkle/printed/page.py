"""The Farkle card as a page to print. The policy `card` plays this and nothing else."""

import itertools
from collections.abc import Iterator

from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.report.printing.page import (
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
from simfarkle.core.report.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.keys import FACES, Faces, has_streak_penalty
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.reachable import least_totals
from simfarkle.farkle.policies.card import (
    NEAR_TIE_IN_WINS,
    CardPlan,
    Span,
    card_plan,
    near_tie_in_points,
)
from simfarkle.farkle.policies.card_fitting import sampled_scores
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.printed.cost import card_cost, cost_in_words
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import Keep, keeps_of
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.verbs.rolls import odds
from simfarkle.farkle.wording import dice_count, play_in_words, scoring_in_words, threshold_text

_A_TURN = "A turn", "Roll six dice. Any roll with no score is a farkle, and loses the turn total"
_ANY_FACES = (4, 2, 6, 3, 5, 1)
_TELLING_ROLLS = ((1, 1, 2, 3, 5, 6), (1, 2, 4, 4, 4, 5))


def card(
    rules: RulesLike = None, *, output: PathLike | None = None, paper: str = "a4"
) -> PrintedCard:
    """One page of advice, which the policy `card` plays. `output` is a .pdf, .svg or .png."""
    loaded = Rules.load(rules)
    return make_card(loaded, output, paper, lambda: _content(loaded))


def _content(rules: Rules) -> Content:
    plan, cost = card_plan(rules), card_cost(rules)
    sections = [_banking(rules, plan), _keeping(rules, plan), *_opening(rules), _finish(rules)]
    page = Page(
        title=f"How to play {'10,000' if rules.extends == 'ten-thousand' else 'Farkle'} well",
        aim=_aim(rules, plan),
        rules=(*scoring_in_words(rules).items(), _A_TURN, *play_in_words(rules).items()),
        sections=(*sections, _limits(rules, plan), *_reasons(rules, plan)),
        cost=cost_in_words(rules, cost),
    )
    farkles = [row.farkle for row in odds(rules).rows]
    rows = [
        Row(dice=dice, bank_at=bank_at, press_from=press_from, farkle=farkle)
        for dice, bank_at, press_from, farkle in zip(
            FACES, plan.bank_at, plan.press_from, farkles, strict=True
        )
    ]
    columns = [
        Column("dice", "Dice to roll"),
        Column("farkle", format=".1%"),
        Column("bank_at", "Bank from", lambda row: str(_bank_cell(rules, plan, row.dice))),
        Column("press_from", format=lambda row: str(_press_cell(rules, plan, row.dice))),
    ]
    headline = {"objective": "win" if plan.by_wins else "points", "policy": plan.table.name}
    return Content(page, headline | cost._asdict(), rows, columns[: 3 + rules.press])


def _aim(rules: Rules, plan: CardPlan) -> str:
    if plan.by_wins:
        return (
            "This advice aims to win a two-player game. It does not go for the most points, "
            "because the next player may press what you bank."
        )
    aim = "This advice aims for the most points in each turn."
    if rules.press:
        why = "too large to solve" if sampled_scores(rules) else "too short for that to matter much"
        aim += f" That ignores what a bank leaves to press: the game is {why}."
    return aim + " It ignores the penalty for farkles." * has_streak_penalty(rules)


def _banking(rules: Rules, plan: CardPlan) -> Section:
    farkles = [row.farkle for row in odds(rules).rows]
    header = ("Dice to roll", "Chance of a farkle", "Bank from", "Press from")[: 3 + rules.press]
    rows = []
    for dice in FACES:
        cells = _bank_cell(rules, plan, dice), _press_cell(rules, plan, dice)
        row: tuple[Cell, ...] = (Dice(_ANY_FACES[:dice]), Chance(farkles[dice - 1]), *cells)
        rows.append(row[: len(header)])
    how = (
        "After each keep, count the dice left to roll; hot dice are six. Bank if your turn total "
        "has reached the number beside them, and otherwise roll."
    )
    if rules.press:
        how += " Decide on a press alike, by the dice on offer."
    blocks: list[Block] = [Text(how), Table(header, tuple(rows))]
    if rules.hot_dice_from and rules.hot_dice != "off":
        blocks.append(Text(f"Hot dice below {rules.hot_dice_from:,} end the turn."))
    if any(plan.bank_ties + plan.press_ties):
        near = near_tie_in_points(rules)
        stake = f"{near:,} point{'s' * (near > 1)}"
        if plan.by_wins:
            stake = f"one win in {1 / NEAR_TIE_IN_WINS:,.0f} games"
        tie = f"At a near tie, the two choices differ by less than {stake} on average."
        blocks.append(Text(tie, aside=True))
    return Section("When to bank" + ", and when to press" * rules.press, tuple(blocks))


def _bank_cell(rules: Rules, plan: CardPlan, dice: int) -> Number:
    if dice == 6 and rules.hot_dice != "optional":
        return Number("turn ends" if rules.hot_dice == "off" else "must roll")
    return _threshold(rules, dice, plan.bank_at[dice - 1], plan.bank_ties[dice - 1])


def _press_cell(rules: Rules, plan: CardPlan, dice: int) -> Number:
    if dice == 6 and not rules.press_hot_dice:
        return Number("–", "not allowed")
    return _threshold(rules, dice, plan.press_from[dice - 1], plan.press_ties[dice - 1])


def _threshold(rules: Rules, dice: int, points: int | None, tie: Span) -> Number:
    text = threshold_text(points, least_totals(rules)[dice - 1])
    if tie is None:
        return Number(text)
    return Number(text, "near tie at " + "–".join(f"{total:,}" for total in sorted(set(tie))))


def _keeping(rules: Rules, plan: CardPlan) -> Section:
    if all(len(keeps) <= 1 for keeps in turn_graph(rules).keeps):
        no_choice = Text("These rules leave no choice: keep every die that scores.")
        return Section("Which dice to keep", (no_choice,), "left")
    steps = (
        "Find the keep that scores most. Take it if it uses every die, or if the table then has "
        "you bank.",
        "Otherwise keep as few dice as you can, the best-scoring of those.",
    )
    rule = Steps(tuple((step, None) for step in steps))
    return Section("Which dice to keep", (rule, *_examples(rules, plan)), "left")


def _examples(rules: Rules, plan: CardPlan) -> Iterator[Example]:
    """A first roll on which the card passes up points and rolls, and one on which it banks."""
    policy = plan.table
    found: dict[bool, Example] = {}
    for roll in itertools.chain(_TELLING_ROLLS, itertools.combinations_with_replacement(FACES, 6)):
        options = keeps_of(rules, roll)
        if len(options) < 2 or not options[0].dice_left:
            continue
        turn = Turn(0, 6, rules=rules)
        keep = policy.keep(turn, options)
        banks = policy._would_bank(turn, keep)
        if banks == (keep == options[0]):
            then = "bank" if banks else f"roll {dice_count(keep.dice_left)}"
            kept = "a " * (len(keep.dice) == 1) + dice_text(keep.dice)
            said = f"As a first roll: keep {kept} for {keep.points:,}"
            found.setdefault(banks, Example(_marked(roll, keep), f"{said}, and {then}."))
        if len(found) == 2:
            break
    yield from (found[banks] for banks in sorted(found))


def _marked(roll: Faces, keep: Keep) -> Dice:
    kept = [roll[:place].count(face) < keep.dice.count(face) for place, face in enumerate(roll)]
    return Dice(roll, tuple(kept))


def _opening(rules: Rules) -> Iterator[Section]:
    by_roll = rules.opening_counts == "roll"
    if rules.opening > (0 if by_roll else rules.min_bank):
        counted = "one keep" if by_roll else "your turn total"
        advice = (
            f"While you have no score, roll on until {counted} comes to {rules.opening:,} or more. "
            "Then follow the table."
        )
        yield Section("Opening", (Text(advice),), "left")


def _finish(rules: Rules) -> Section:
    if not rules.final_round:
        advice = (
            f"Whenever some keep lets you bank enough to reach {rules.target:,}, take it and bank, "
            "whatever the table says."
        )
        return Section("The last turn", (Text(advice),), "right")
    advice = (
        f"Reaching {rules.target:,} does not end the game. If another player gets there first, "
        f"{'press and ' * rules.press}choose dice as usual, roll until you are ahead of everyone, "
        "and then bank."
    )
    return Section("The last turn", (Text(advice),), "right")


def _limits(rules: Rules, plan: CardPlan) -> Section:
    """Where the two-player solution departs furthest from any one table."""
    late = f"It can bank too soon when an opponent is close to {rules.target:,}."
    early = " While an opponent has no score, and so cannot press, it banks hot dice too soon."
    text = f"The table ignores the scores. {late}{early * _banks_hot_dice_soon(rules, plan)}"
    return Section("Where the table errs", (Text(text),), "left")


def _banks_hot_dice_soon(rules: Rules, plan: CardPlan) -> bool:
    five, six = (float("inf") if n is None else n for n in plan.bank_at[4:])
    return plan.by_wins and not rules.press_hot_dice and six < five


def _reasons(rules: Rules, plan: CardPlan) -> Iterator[Section]:
    """Why the table is not in the order that a reader expects, where it is not."""
    one, two, *_ = (float("inf") if n is None else n for n in plan.bank_at)
    hot = [row.hot_dice for row in odds(rules).rows]
    safe_bank = plan.by_wins and not rules.press_hot_dice
    if (
        one > max(two, least_totals(rules)[0])
        and hot[0] > hot[1]
        and (rules.hot_dice != "off" or safe_bank)
    ):
        prize = "leave nothing to press" if rules.hot_dice == "off" else "give you six fresh dice"
        why = (
            f"One die farkles more often. But if it scores you have hot dice, which {prize}. "
            f"That happens in {hot[0]:.0%} of rolls with one die, but {hot[1]:.0%} with two."
        )
        yield Section("Why one die needs more than two", (Text(why),), "right")
    elif plan.by_wins and rules.hot_dice != "off" and hot[0] > hot[1]:
        one_die, two_dice, *_ = solve_turn(rules).bank_at()
        if one_die and two_dice and one_die > two_dice:
            why = (
                f"For points alone, one die needs more than two ({one_die:,} against "
                f"{two_dice:,}): if it scores, you get six fresh dice."
            )
            yield Section("One die or two", (Text(why),), "right")
    if _banks_hot_dice_soon(rules, plan):
        why = (
            "A bank with four or five dice left is a gift to the next player, who can press it at "
            "little risk. A bank on hot dice leaves nothing to press."
        )
        yield Section("Why bank hot dice so soon", (Text(why),), "right")
