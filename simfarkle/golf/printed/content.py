"""The printed card as plain data: the policy `card` in words, and what following it costs."""

from dataclasses import dataclass

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.tournaments import win_shares
from simfarkle.core.run.deck import Record
from simfarkle.core.run.runner import simulate
from simfarkle.golf.play.simulate import margin_over_others
from simfarkle.golf.policies.built_in import Card, Strong
from simfarkle.golf.policies.card_fitting import card_numbers
from simfarkle.golf.policies.card_player import PATIENT_TURNS
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.verbs.comparison import matches_job
from simfarkle.golf.wording import counted, points_text, rules_in_words


@dataclass(frozen=True)
class Section:
    heading: str
    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Cost:
    """One `card` at a table of `strong`. Margins are half the 95% interval."""

    points: float
    """Points a hole above the others' mean."""
    points_margin: float
    win_share: float
    win_margin: float
    par: float
    games: int
    seed: int


@dataclass(frozen=True)
class CardPage:
    rules: Rules
    rules_in_words: dict[str, str]
    sections: tuple[Section, ...]
    cost: Cost
    cost_sentence: str
    command: str
    """Repeats the measurement, once the rules' own flags are added."""


def card_page(
    rules: RulesLike = None, *, games: Count = 2000, seed: Count = 1, workers: Count | None = None
) -> CardPage:
    rules = Rules.load(rules)
    rivals = rules.players - 1
    job = matches_job([Card(), *[Strong()] * rivals], rules, games)
    run = simulate(job, seed=seed, workers=workers)
    behind = margin_over_others(run, 0, rules.holes)
    wins, par = win_shares(run.tally["outcomes"]).estimate(0), 1 / rules.players
    return CardPage(
        rules,
        rules_in_words(rules),
        card_sections(rules),
        Cost(behind.mean, behind.margin, wins.mean, wins.margin, par, run.trials, run.seed),
        f"Against {counted(rivals, 'player')} of our best policy, strong, this card costs "
        f"{behind.mean:.2f} ± {behind.margin:.2f} points a hole, and wins {wins.mean:.1%} ± "
        f"{wins.margin:.1%} of matches (par is {par:.1%}).",
        f"simfarkle golf tournament card{' strong' * rivals} --games {run.trials} "
        f"--seed {run.seed}",
    )


def card_sections(rules: Rules) -> tuple[Section, ...]:
    mind: Record = card_numbers(rules)[0]
    numbers = {name: int(mind[name]) for name in mind.dtype.names}
    opening = "both cards of the first column" if numbers["one_column"] else "slots 1 and 2"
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
    return tuple(
        Section(heading, tuple(line.replace(" -", " −") for line in lines))
        for heading, lines in sentences.items()
    )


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
    if rules.flip_on_discard == "must":
        lines.append("After a discard, turn up your first face-down card.")
    elif rules.flip_on_discard == "optional":
        flip = "your first face-down card, unless it is your only one"
        lines.append(f"After a discard, turn up {flip if numbers['flips'] else 'nothing'}.")
    return lines


def _going_out(numbers: dict[str, int], rules: Rules) -> list[str]:
    behind = numbers["behind"]
    where = "no higher than anyone else's"
    if behind:
        gap = points_text(abs(behind))
        where = f"at least {gap} below everyone else's"
        where = f"at most {gap} above anyone else's" if behind > 0 else where
    forced_flip = (
        "A discard would turn that card up, so it needs the same score, with your own counted "
        "likewise; failing that, play whatever you draw."
    )
    return [
        f"Use the slot of your last face-down card only if your score would then be {where}, "
        f"counting their face-down cards as {numbers['last_hidden']}.",
        *[forced_flip] * (rules.flip_on_discard == "must"),
        f"Once you have had {PATIENT_TURNS} turns, stop checking the scores.",
    ]
