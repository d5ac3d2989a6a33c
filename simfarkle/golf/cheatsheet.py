"""The Golf card: the policy `card` in words, as a page to print."""

from simfarkle.core.games.contests import Contest, win_shares
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.notation import NAMES
from simfarkle.core.printing.page import Block, Page, Place, PlayingCards, Section, Steps, Text
from simfarkle.core.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.phrases import counted, number_word
from simfarkle.core.report.table import Row
from simfarkle.core.run.runner import simulate
from simfarkle.golf.api.matches import GOLF
from simfarkle.golf.engine import margin_over_others
from simfarkle.golf.keys import cards_to_cancel, slot_count
from simfarkle.golf.model.scoring import rank_values, slot_grid
from simfarkle.golf.policies.built_in import Strong
from simfarkle.golf.policies.card import Card
from simfarkle.golf.policies.card_fitting import Numbers, card_numbers
from simfarkle.golf.policies.card_player import NO_KNOCK, patient_turns
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.wording import points_text, rules_in_words, slots_text


def card_sentences(rules: Rules) -> dict[str, list[str]]:
    """By their heading."""
    numbers = card_numbers(rules)
    sentences = {
        "To start": [_opening(numbers, rules)],
        "What a card saves": _saving(numbers, rules),
        "Your turn": _turn(numbers, rules),
        "Going out": _going_out(numbers, rules),
    }
    if rules.final_turn:
        sentences["Once someone is out"] = [
            f"Count each {_unknown(rules)} card as {numbers['last_hidden']}, and add or take off "
            "nothing.",
            f"Take the discard if it saves {numbers['last_take']} or more; otherwise draw, "
            "and play the card if it saves anything.",
        ]
    return {
        heading: [line.replace(" -", " −") for line in lines]
        for heading, lines in sentences.items()
    }


def _unknown(rules: Rules) -> str:
    return "unknown" if rules.peek else "face-down"


def _opening(numbers: Numbers, rules: Rules) -> str:
    grid = slot_grid(rules)
    slots = sorted((grid.T if numbers["one_column"] else grid).ravel()[: rules.turn_up].tolist())
    which = slots_text(slots) if slots else "nothing"
    if slots and rules.turn_up_slots == "random":
        which = f"{number_word(rules.turn_up)} at random"
    elif isinstance(rules.turn_up_slots, tuple):
        which = slots_text(rules.turn_up_slots)
    rows = " over ".join(" ".join(map(str, row)) for row in grid)
    return f"{'Peek at' if rules.peek else 'Turn up'} {which} (the slots are {rows})."


def _saving(numbers: Numbers, rules: Rules) -> list[str]:
    lines = [
        f"Count each {_unknown(rules)} card as {numbers['hidden']}. In any slot, a card saves what "
        "it takes off your score."
    ]
    in_threes = cards_to_cancel(rules) == 3
    line = "column or row" if rules.cancel == "lines" else "column"
    bonuses = {
        "pair_bonus": f"it joins its own rank in a {line}" if in_threes else "it makes a pair",
        "column_bonus": f"the whole column is {'unknown' if rules.peek else 'face down'}",
    }
    added = [f"{numbers[name]} if {when}" for name, when in bonuses.items() if numbers[name]]
    if added:
        lines.append(f"Add {', or '.join(added)}.")
    if in_threes and numbers["pair_bonus"]:
        lines.append(f"Take off {numbers['pair_bonus']} if it breaks up two alike in a {line}.")
    if numbers["gift"]:
        lines.append(
            f"Take off {numbers['gift']} if it throws out a card that you know would cancel some "
            "of the next player's."
        )
    return lines


def _turn(numbers: Numbers, rules: Rules) -> list[str]:
    lines = [
        f"Take the discard if it saves {numbers['take']} or more. Otherwise draw, and play the "
        f"card if it saves {numbers['keep']} or more.",
        "Put a card where it saves most; between equals, in the slot with the lowest number.",
    ]
    if rules.flip_as_turn:
        lines.append(_flip_for_draw(numbers, rules))
    if rules.flip_on_discard != "never":
        flip = "your first face-down card"
        if rules.flip_on_discard != "must":
            flip += ", unless it is your only one"
        declines = rules.flip_on_discard == "optional" and not numbers["flips"]
        lines.append(f"After a discard, turn up {'nothing' if declines else flip}.")
    return lines


def _flip_for_draw(numbers: Numbers, rules: Rules) -> str:
    down = numbers["flip_down"]
    if not down:
        return "Never spend a turn on turning a card up."
    which = "last" if down == 1 else "first"
    few = f"you have {down} or fewer of them and " if 1 < down < slot_count(rules) else ""
    return (
        f"Instead of drawing, turn up your {which} face-down card if {few}your score is "
        f"{_standing(numbers['flip_lead'])}, counted as for going out."
    )


def _standing(lead: int) -> str:
    if lead > 0:
        return f"at least {points_text(lead)} below everyone else's"
    if lead < 0:
        return f"at most {points_text(-lead)} above anyone else's"
    return "no higher than anyone else's"


def _going_out(numbers: Numbers, rules: Rules) -> list[str]:
    lines = [f"To compare scores, count every {_unknown(rules)} card as {numbers['last_hidden']}."]
    enough = _standing(numbers["out_lead"])
    if not rules.peek:
        lines.append(
            f"Use the slot of your last face-down card only if your score would then be {enough}."
        )
    if rules.flip_on_discard == "must":
        lines.append(
            "A discard would turn up your last face-down card. So with one left, play whatever you "
            f"draw, unless your score now stands {enough}."
        )
    if numbers["knock_lead"] != NO_KNOCK:
        lines.append(
            f"Instead of drawing, knock when your score lies {_standing(numbers['knock_lead'])}."
        )
    elif rules.knock and not rules.peek:
        lines.append("Never knock.")
    late = "knock instead of drawing" if rules.peek else "use that slot whatever the scores"
    return [*lines, f"Once you have had {patient_turns(rules)} turns, {late}."]


@guards_inputs()
def card(
    rules: RulesLike = None, *, output: PathLike | None = None, paper: str = "a4"
) -> PrintedCard:
    """One page of advice, which the policy `card` plays. `output` is a .pdf, .svg or .png."""
    loaded = Rules.load(rules)
    return make_card(loaded, output, paper, lambda: _content(loaded))


def _content(rules: Rules) -> Content:
    start, saving, *later = card_sentences(rules).items()
    cost, rivals = measure_cost(rules), counted(rules.players - 1, "player")
    values = PlayingCards(
        (tuple(NAMES[rank] for rank, _ in enumerate(rank_values(rules), 1)),),
        tuple(str(value).replace("-", "−") for value in rank_values(rules)),
    )
    slots = tuple(tuple(map(str, row)) for row in slot_grid(rules))
    page = Page(
        title="How to play Golf well",
        aim="This advice aims for a lower score than the other players'.",
        rules=tuple(rules_in_words(rules).items()),
        sections=(
            Section("What each card scores", (values,)),
            _section(*start, "left", PlayingCards(slots, face_down=True)),
            _section(*saving, "left"),
            *(_section(*section, "right") for section in later),
        ),
        cost=f"Against {rivals} of our best policy, strong, this card costs {cost.points:.2f} ± "
        f"{cost.points_margin:.2f} points a hole, and wins {cost.win_share:.1%} ± "
        f"{cost.win_margin:.1%} of matches (par is {cost.par:.1%}). That is measured over "
        f"{cost.games:,} simulated matches (seed {cost.seed}), with 95% intervals.",
    )
    return Content(page, {"objective": "points", **cost})


def measure_cost(rules: Rules, games: int = 2000, seed: int = 1) -> Row:
    """Of one `card` at a table of `strong`. Margins are half the 95% interval."""
    field = [Card(), *[Strong()] * (rules.players - 1)]
    job = Contest(GOLF, field, rules).job(games)
    run = simulate(job, seed=seed, workers=None)
    holes = int(run.tally["holes"][0]) / run.trials if rules.score_limit else rules.holes
    behind, wins = margin_over_others(run, 0, holes), win_shares(run.tally).estimate(0)
    cost = Row(
        points=behind.mean, points_margin=behind.margin, win_share=wins.mean, win_margin=wins.margin
    )
    return Row(cost, par=1 / rules.players, games=run.trials, seed=run.seed)


def _section(heading: str, lines: list[str], place: Place, *pictures: Block) -> Section:
    said = Steps(tuple((line, None) for line in lines)) if lines[1:] else Text(lines[0])
    return Section(heading, (said, *pictures), place)
