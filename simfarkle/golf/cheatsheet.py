"""The Golf card: the policy `card` in words, as a page to print."""

from simfarkle.core.arrays import Record
from simfarkle.core.games.contests import Contest, win_shares
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.notation import NAMES
from simfarkle.core.printing.page import Block, Page, Place, PlayingCards, Section, Steps, Text
from simfarkle.core.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.table import Row
from simfarkle.core.run.runner import simulate
from simfarkle.golf.api.matches import GOLF
from simfarkle.golf.engine import margin_over_others
from simfarkle.golf.model.scoring import SLOTS, rank_values
from simfarkle.golf.policies.built_in import Strong
from simfarkle.golf.policies.card import Card
from simfarkle.golf.policies.card_fitting import card_numbers
from simfarkle.golf.policies.card_player import patient_turns
from simfarkle.golf.rules import Rules, RulesLike, points_text, rules_in_words

_SLOTS = PlayingCards((("1", "2", "3"), ("4", "5", "6")), face_down=True)


def card_sentences(rules: Rules) -> dict[str, list[str]]:
    """By their heading."""
    mind: Record = card_numbers(rules)[0]
    numbers = {name: int(mind[name]) for name in mind.dtype.names}
    opening = "both cards of the first column" if numbers["one_column"] else "slots 1 and 2"
    opening = ("nothing", "slot 1", opening)[rules.turn_up]
    sentences = {
        "To start": [f"Turn up {opening} (the slots are 1 2 3 over 4 5 6)."],
        "What a card saves": _saving(numbers),
        "Your turn": _turn(numbers, rules),
        "Going out": _going_out(numbers, rules),
    }
    if rules.final_turn:
        sentences["Once someone is out"] = [
            f"Count a face-down card as {numbers['last_hidden']}, and add or take off nothing.",
            f"Take the discard if it saves {numbers['last_take']} or more; otherwise draw, "
            "and play the card if it saves anything.",
        ]
    return {
        heading: [line.replace(" -", " −") for line in lines]
        for heading, lines in sentences.items()
    }


def _saving(numbers: dict[str, int]) -> list[str]:
    lines = [
        f"Count each face-down card as {numbers['hidden']}. In any slot, a card saves what it "
        "takes off that column's score."
    ]
    bonuses = {"pair_bonus": "it makes a pair", "column_bonus": "the whole column is face down"}
    added = [f"{numbers[name]} if {when}" for name, when in bonuses.items() if numbers[name]]
    if added:
        lines.append(f"Add {', or '.join(added)}.")
    if numbers["gift"]:
        lines.append(
            f"Take off {numbers['gift']} if it would throw out a face-up card whose rank the next "
            "player shows unpaired."
        )
    return lines


def _turn(numbers: dict[str, int], rules: Rules) -> list[str]:
    lines = [
        f"Take the discard if it saves {numbers['take']} or more. Otherwise draw, and play the "
        f"card if it saves {numbers['keep']} or more.",
        "Put a card where it saves most; between equals, in the lowest slot.",
    ]
    if rules.flip_as_turn:
        lines.append(_flip_for_draw(numbers))
    if rules.flip_on_discard == "must":
        lines.append("After a discard, turn up your first face-down card.")
    elif rules.flip_on_discard == "optional":
        flip = "your first face-down card, unless it is your only one"
        lines.append(f"After a discard, turn up {flip if numbers['flips'] else 'nothing'}.")
    return lines


def _flip_for_draw(numbers: dict[str, int]) -> str:
    down = numbers["flip_down"]
    if not down:
        return "Never spend a turn on turning a card up."
    which = "last" if down == 1 else "first"
    few = f"you have {down} or fewer of them and " * (1 < down < SLOTS)
    return (
        f"Instead of drawing, turn up your {which} face-down card if {few}your score is "
        f"{_standing(numbers['flip_lead'])}, with every face-down card as {numbers['last_hidden']}."
    )


def _standing(lead: int) -> str:
    if lead > 0:
        return f"at least {points_text(lead)} below everyone else's"
    if lead < 0:
        return f"at most {points_text(-lead)} above anyone else's"
    return "no higher than anyone else's"


def _going_out(numbers: dict[str, int], rules: Rules) -> list[str]:
    where = _standing(-numbers["behind"])
    penalty = rules.going_out_penalty
    allowing = f" That allows for the penalty of {penalty}." if penalty else ""
    forced_flip = (
        "A discard would turn that card up, so it needs the same score, with your own counted "
        "likewise; failing that, play whatever you draw."
    )
    return [
        f"Use the slot of your last face-down card only if your score would then be {where}, "
        f"counting their face-down cards as {numbers['last_hidden']}.{allowing}",
        *[forced_flip] * (rules.flip_on_discard == "must"),
        f"Once you have had {patient_turns(penalty)} turns, stop checking the scores.",
    ]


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
    page = Page(
        title="How to play Golf well",
        aim="This advice aims for a lower score than the other players'.",
        rules=tuple(rules_in_words(rules).items()),
        sections=(
            Section("What each card scores", (values,)),
            _section(*start, "left", _SLOTS),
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
    behind, wins = margin_over_others(run, 0, rules.holes), win_shares(run.tally).estimate(0)
    cost = Row(
        points=behind.mean, points_margin=behind.margin, win_share=wins.mean, win_margin=wins.margin
    )
    return Row(cost, par=1 / rules.players, games=run.trials, seed=run.seed)


def _section(heading: str, lines: list[str], place: Place, *pictures: Block) -> Section:
    said = Steps(tuple((line, None) for line in lines)) if lines[1:] else Text(lines[0])
    return Section(heading, (said, *pictures), place)
