"""The Golf card as a page to print."""

from simfarkle.core.games.contests import Contest
from simfarkle.core.games.shares import win_shares
from simfarkle.core.inputs.cards import NAMES
from simfarkle.core.inputs.claims import guards_inputs
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.printing.page import (
    Block,
    Page,
    Place,
    PlayingCards,
    Section,
    Steps,
    Text,
)
from simfarkle.core.report.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.table import Row
from simfarkle.core.run.runner import simulate
from simfarkle.golf.model.scoring import rank_values
from simfarkle.golf.play.simulate import margin_over_others
from simfarkle.golf.policies.built_in import Strong
from simfarkle.golf.policies.card import Card
from simfarkle.golf.printed.advice import card_sentences
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.verbs.tournaments import GOLF
from simfarkle.golf.wording import rules_in_words

_SLOTS = PlayingCards((("1", "2", "3"), ("4", "5", "6")), face_down=True)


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
