"""The Trash card: the rules, and the one piece of advice, as a page to print."""

from simfarkle.core.games.contests import win_shares
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.notation import NAMES
from simfarkle.core.printing.page import Page, PlayingCards, Section, Steps, Text
from simfarkle.core.printing.result import Content, PrintedCard, make_card
from simfarkle.core.report.phrases import number_word
from simfarkle.core.run.runner import simulate
from simfarkle.trash.api.matches import contest_of
from simfarkle.trash.rules import Rules, RulesLike, wild_ranks

_GAMES, _SEED = 20_000, 1
_A_ROW = 5


@guards_inputs()
def card(
    rules: RulesLike = None, *, output: PathLike | None = None, paper: str = "a4"
) -> PrintedCard:
    """One page with the rules, and how `take` plays. `output` is a .pdf, .svg or .png."""
    loaded = Rules.load(rules)
    return make_card(loaded, output, paper, lambda: _content(loaded))


def _content(rules: Rules) -> Content:
    others = rules.players - 1
    job = contest_of(["take", *["draw"] * others], rules).job(_GAMES)
    wins = win_shares(simulate(job, seed=_SEED, workers=None).tally).estimate(0)
    names = NAMES[1 : rules.cards + 1]
    slots = tuple(names[first : first + _A_ROW] for first in range(0, rules.cards, _A_ROW))
    layout = Text(
        f"Lay {number_word(rules.cards)} face down. Each slot wants the card shown on it here. "
        "With a slot fewer, leave out the last."
    )
    steps = Steps(tuple((step, None) for step in _turn(rules)))
    page = Page(
        title="How to play Trash",
        aim="This advice aims to fill your layout first.",
        rules=tuple(rules._in_words().items()),
        sections=(
            Section("Your layout", (layout, PlayingCards(slots, face_down=True)), "left"),
            Section("Your turn", (steps,), "right"),
        ),
        cost=f"Taking the discard is the only choice in the game. Against {number_word(others)} "
        f"who never {'do' if others > 1 else 'does'}, you win {wins.text('.1%')} of matches. That "
        f"is measured over {_GAMES:,} simulated matches, with a 95% interval.",
    )
    figures = {"win_share": wins.mean, "win_margin": wins.margin, "par": 1 / rules.players}
    return Content(page, {"objective": "win", **figures, "games": _GAMES, "seed": _SEED})


def _turn(rules: Rules) -> list[str]:
    steps = [
        "Take the top discard whenever it fits your layout. Otherwise draw.",
        "Put the card face up in its slot, and pick up the card that lay there.",
    ]
    if wild_ranks(rules):
        then = "When that slot's own card comes, move the wild on."
        if not rules.wilds_move:
            then = "It stays there, so that slot's own card no longer fits."
        steps.append(f"Put a wild card in your first face-down slot. {then}")
    return [*steps, "Go on with each card that you pick up. Discard the first that does not fit."]
