"""The Golf card: the policy `card` in words, as a page to print."""

from simfarkle.core.games.contests import Contest, win_shares
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.notation import FACE_DOWN, NAMES, RANKS
from simfarkle.core.printing.page import Block, Page, Place, PlayingCards, Section, Steps, Text
from simfarkle.core.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.phrases import number_word
from simfarkle.core.report.table import Row
from simfarkle.core.run.runner import Run, simulate
from simfarkle.golf.api.matches import GOLF
from simfarkle.golf.engine import margin_over_others
from simfarkle.golf.keys import cards_to_cancel, slot_count
from simfarkle.golf.model.hole import new_holes
from simfarkle.golf.model.position import Layout, Position
from simfarkle.golf.model.scoring import as_set, rank_values, slot_grid
from simfarkle.golf.model.table import NOBODY
from simfarkle.golf.policies.built_in import Expected, Policy, Strong
from simfarkle.golf.policies.card import Card
from simfarkle.golf.policies.card_fitting import CardWith, Numbers, card_numbers
from simfarkle.golf.policies.card_player import NO_KNOCK, best_saving, patient_turns
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.wording import points_text, rules_in_words, slots_text

_GAMES = 2000


def card_sentences(rules: Rules) -> dict[str, list[str]]:
    """By their heading."""
    numbers = card_numbers(rules)
    sentences = {
        "To start": [_opening(numbers, rules)],
        "What a card is worth": _worth(numbers, rules),
        "Your turn": _turn(numbers, rules),
        "Going out": _going_out(numbers, rules),
    }
    if rules.final_turn:
        sentences["Once someone is out"] = [
            "Go only by what a card saves, with nothing added or taken off.",
            f"Take the discard if it saves {numbers['last_take']} or more. Otherwise draw, "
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
    verb = "Peek at" if rules.peek else "Turn up"
    return f"{verb} {which} (slots count from the top left, row by row)."


def _worth(numbers: Numbers, rules: Rules) -> list[str]:
    unknown, more = _unknown(rules), numbers["hidden"] - numbers["last_hidden"]
    lines = [
        f"Count every {unknown} card as {numbers['last_hidden']}, yours and theirs.",
        "A card saves the points that it would take off your score. "
        "Its worth in a slot starts from that.",
    ]
    if more:
        change = f"{'Add' if more > 0 else 'Take off'} {abs(more)}"
        lines.append(f"{change} if the card that it replaces is {unknown.replace('-', ' ')}.")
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
        f"Take the discard if it is worth {numbers['take']} or more. Otherwise draw, and play the "
        f"card if it is worth {numbers['keep']} or more.",
        "Put a card where it is worth most. In a tie, use the first such slot from the top left.",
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
        f"{_standing(numbers['flip_lead'])}."
    )


def _standing(lead: int) -> str:
    if lead > 0:
        return f"at least {points_text(lead)} below everyone else's"
    if lead < 0:
        return f"at most {points_text(-lead)} above anyone else's"
    return "no higher than anyone else's"


def _going_out(numbers: Numbers, rules: Rules) -> list[str]:
    lines = []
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
    start, worth, *later = card_sentences(rules).items()
    cost, rivals = measure_cost(rules), number_word(rules.players - 1)
    ordinary = win_shares(_played(rules, Expected()).tally).estimate(0)
    who = "one ordinary player, who just keeps"
    if rules.players > 2:
        who = f"{rivals} ordinary players, who just keep"
    values = PlayingCards(
        (tuple(NAMES[rank] for rank, _ in enumerate(rank_values(rules), 1)),),
        tuple(str(value).replace("-", "−") for value in rank_values(rules)),
    )
    slots = tuple(tuple(map(str, row)) for row in slot_grid(rules))
    page = Page(
        title="How to play Golf well",
        aim="This advice aims for a lower score than the other players'.",
        rules=tuple(rule for rule in rules_in_words(rules).items() if rule[0] != "Stalling"),
        sections=(
            Section("What each card scores", (values,)),
            _section(*start, "left", PlayingCards(slots, face_down=True)),
            _section(*worth, "left", Text(worked_example(rules), aside=True)),
            *(_section(*section, "right") for section in later),
        ),
        cost=f"Against {who} their own score low, this card wins "
        f"{ordinary.text('.0%')} of matches; a fair share is {cost.par:.0%}. Against the best "
        f"computer play it wins {cost.win_share:.0%} ± {cost.win_margin:.0%}, and scores "
        f"{cost.points:.1f} ± {cost.points_margin:.1f} points more a hole. Each figure is from "
        f"{cost.games:,} simulated matches.",
    )
    return Content(page, {"objective": "points", **cost, "ordinary_share": ordinary.mean})


def worked_example(rules: Rules) -> str:
    """The discard is a low card, and the player knows one high card, in slot 1."""
    numbers, slots = card_numbers(rules), slot_count(rules)
    by_value = sorted(range(1, RANKS + 1), key=lambda rank: rules.values[rank - 1])
    card, high, every = by_value[RANKS // 4], by_value[-1], as_set(slot_grid(rules))
    unknown = Layout([FACE_DOWN] * slots, every, every, 0, 0)
    first = as_set(1)
    own = Layout(
        [high, *unknown.ranks[1:]],
        every ^ (0 if rules.peek else first),
        every ^ first,
        first if rules.peek else 0,
        0,
    )
    hole = new_holes(rules)[0]
    Position(rules, [own, *[unknown] * (rules.players - 1)], [card], 0, NOBODY).set_up(hole)
    worth, slot = best_saving(hole["table"], CardWith(numbers)._mind(rules)[0], card)
    old, new = (
        rules.values[high - 1] if slot == 1 else numbers["last_hidden"],
        rules.values[card - 1],
    )
    move = "take it" if worth >= numbers["take"] else "leave it"
    return (
        f"For example, you know only your {NAMES[high]} in slot 1, and the discard is the "
        f"{NAMES[card]}. It does best in slot {slot}, where it counts {new} in place of {old}. "
        f"So it saves {old - new}, and by the rules above is worth {worth}: {move}."
    ).replace(" -", " −")


def _played(rules: Rules, rival: Policy, games: int = _GAMES, seed: int = 1) -> Run:
    field = [Card(), *[rival] * (rules.players - 1)]
    return simulate(Contest(GOLF, field, rules).job(games), seed=seed, workers=None)


def measure_cost(rules: Rules, games: int = _GAMES, seed: int = 1) -> Row:
    """Of one `card` at a table of `strong`. Margins are half the 95% interval."""
    run = _played(rules, Strong(), games, seed)
    holes = int(run.tally["holes"][0]) / run.trials if rules.score_limit else rules.holes
    behind, wins = margin_over_others(run, 0, holes), win_shares(run.tally).estimate(0)
    cost = Row(
        points=behind.mean, points_margin=behind.margin, win_share=wins.mean, win_margin=wins.margin
    )
    return Row(cost, par=1 / rules.players, games=run.trials, seed=run.seed)


def _section(heading: str, lines: list[str], place: Place, *pictures: Block) -> Section:
    said = Steps(tuple((line, None) for line in lines)) if lines[1:] else Text(lines[0])
    return Section(heading, (said, *pictures), place)
