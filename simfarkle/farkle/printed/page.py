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
from simfarkle.farkle.keys import Faces, has_streak_penalty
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
from simfarkle.farkle.scoring import Keep, full_rolls, keeps_of, wins_at_once
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.verbs.rolls import odds
from simfarkle.farkle.wording import (
    bank_limits,
    dice_count,
    number_word,
    play_in_words,
    scoring_in_words,
    threshold_text,
)

_A_TURN = "Roll {} dice. Any roll with no score is a farkle, and loses the turn total"
_ANY_FACES = (4, 2, 6, 3, 5, 1, 2, 4)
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
    play = {"A turn": _A_TURN.format(number_word(rules.dice)), **play_in_words(rules)}
    play.pop("Dice", None)
    page = Page(
        title=f"How to play {'10,000' if rules.extends == 'ten-thousand' else 'Farkle'} well",
        aim=_aim(rules, plan),
        rules=(*scoring_in_words(rules).items(), *play.items()),
        sections=(*sections, _limits(rules, plan), *_reasons(rules, plan)),
        cost=cost_in_words(rules, cost),
    )
    farkles = [row.farkle for row in odds(rules).rows]
    rows = [
        Row(dice=dice, bank_at=bank_at, press_from=press_from, farkle=farkle)
        for dice, bank_at, press_from, farkle in zip(
            range(1, rules.dice + 1), plan.bank_at, plan.press_from, farkles, strict=True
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
    for dice in range(1, rules.dice + 1):
        cells = _bank_cell(rules, plan, dice), _press_cell(rules, plan, dice)
        row: tuple[Cell, ...] = (Dice(_ANY_FACES[:dice]), Chance(farkles[dice - 1]), *cells)
        rows.append(row[: len(header)])
    how = (
        f"After each keep, count the dice left to roll; hot dice are {number_word(rules.dice)}. "
        "Bank if your turn total has reached the number beside them"
        f"{' and the rules let you' * bool(bank_limits(rules))}, and otherwise roll."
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
    if dice == rules.dice and rules.hot_dice != "optional":
        return Number("turn ends" if rules.hot_dice == "off" else "must roll")
    return _threshold(rules, dice, plan.bank_at[dice - 1], plan.bank_ties[dice - 1])


def _press_cell(rules: Rules, plan: CardPlan, dice: int) -> Number:
    if dice == rules.dice and not rules.press_hot_dice:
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
    telling = (roll for roll in _TELLING_ROLLS if len(roll) == rules.dice)
    likeliest = sorted(full_rolls(rules), key=lambda roll: -len(set(roll)))
    for roll in itertools.chain(telling, likeliest):
        options = keeps_of(rules, roll)
        if len(options) < 2 or not options[0].dice_left or wins_at_once(rules, roll):
            continue
        turn = Turn(0, rules.dice, rules=rules)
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
    target, press = f"{rules.target:,}", "press and " * rules.press
    take_it = f"some keep lets you bank enough to reach {target}, take it and bank"
    advice = f"Whenever {take_it}, whatever the table says."
    if rules.exact_target:
        advice = (
            f"Take any keep that lands on {target}. If your usual keep would pass it, take the "
            "best-scoring one that does not."
        )
        advice += " Once another player is there, roll until you land too." * rules.final_round
    elif rules.final_round:
        advice = (
            f"Reaching {target} does not end the game. If another player gets there first, "
            f"{press}choose dice as usual, roll until you are ahead of everyone, and then bank."
        )
        if rules.equal_turns:
            advice = f"If you play last in the round and {take_it}. In another seat, r{advice[1:]}"
    return Section("The last turn", (Text(advice),), "right")


def _limits(rules: Rules, plan: CardPlan) -> Section:
    """Where the two-player solution departs furthest from any one table."""
    late = f"It can bank too soon when an opponent is close to {rules.target:,}."
    early = " While an opponent has no score, and so cannot press, it banks hot dice too soon."
    early *= _banks_hot_dice_soon(rules, plan) and not rules.press_unopened
    close = " Near the target it rolls on too long, where few keeps are legal." * rules.exact_target
    text = f"The table ignores the scores. {late}{early}{close}"
    return Section("Where the table errs", (Text(text),), "left")


def _banks_hot_dice_soon(rules: Rules, plan: CardPlan) -> bool:
    most, hot = (float("inf") if n is None else n for n in plan.bank_at[-2:])
    return plan.by_wins and not rules.press_hot_dice and hot < most


def _reasons(rules: Rules, plan: CardPlan) -> Iterator[Section]:
    """Why the table is not in the order that a reader expects, where it is not."""
    one, two, *_ = (float("inf") if n is None else n for n in plan.bank_at)
    chances, fresh = odds(rules).rows, f"{number_word(rules.dice)} fresh dice"
    hot = [row.hot_dice for row in chances]
    safe_bank = plan.by_wins and not rules.press_hot_dice
    if (
        one > max(two, least_totals(rules)[0])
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
        yield Section("Why one die needs more than two", (Text(why),), "right")
    elif plan.by_wins and rules.hot_dice != "off" and hot[0] > hot[1]:
        one_die, two_dice, *_ = solve_turn(rules).bank_at()
        if one_die and two_dice and one_die > two_dice:
            why = (
                f"For points alone, one die needs more than two ({one_die:,} against "
                f"{two_dice:,}): if it scores, you get {fresh}."
            )
            yield Section("One die or two", (Text(why),), "right")
    if _banks_hot_dice_soon(rules, plan):
        many = f"{number_word(rules.dice - 2)} or {number_word(rules.dice - 1)}"
        why = (
            f"A bank with {many} dice left is a gift to the next player, who can press it at "
            "little risk. A bank on hot dice leaves nothing to press."
        )
        yield Section("Why bank hot dice so soon", (Text(why),), "right")
