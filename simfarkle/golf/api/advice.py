"""Every move from a position, ranked by rollouts."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import (
    FACE_DOWN,
    JOKER,
    RANKS,
    SUITS,
    Cards,
    check_copies,
    parse_cards,
)
from simfarkle.core.inputs.parsing import Count, items_of
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.estimates import Z95, Paired, with_margin
from simfarkle.core.report.results import Advice, best_first
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import Job, parse_trials
from simfarkle.core.run.runner import simulate
from simfarkle.golf.api import charts
from simfarkle.golf.engine import UNSCRIPTED, RolloutPlayer
from simfarkle.golf.model.hole import Holes, new_holes
from simfarkle.golf.model.scoring import SLOTS
from simfarkle.golf.model.table import BY_RANK, FLIP_INSTEAD, NO_SLOT, NOBODY, PLACE, TAKE
from simfarkle.golf.policies.built_in import Strong
from simfarkle.golf.rules import (
    OPENINGS,
    Rules,
    RulesLike,
    card_name,
    layout_text,
    move_text,
    seating,
    stalled_notes,
)

Layouts = Sequence[Sequence[int]]


def advise(
    cards: Cards,
    rules: RulesLike = None,
    *,
    opponents: Iterable[Cards] | str | None = (),
    discard: Cards | None = None,
    drawn: Cards | None = None,
    rollouts: Count = 2_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Every legal move, best first, by your points in this hole less the others' mean.

    `opponents` are their layouts, the next to move first. `discard` is as much of the pile as you
    remember, top card first. With `drawn`, you have drawn that card and must now play it.
    """
    others = [] if opponents is None else items_of(opponents, "opponents")
    rules = seating(rules, 1 + len(others), "each opponent's layout (--opponent)")
    layouts, pile, held = _read_position(rules, [cards, *others], discard, drawn)
    scripted = _moves(rules, layouts[0], held)
    field, scripts = [Strong()] * rules.players, np.array([script for _, script in scripted])
    job = Job(
        RolloutPlayer(_position(rules, layouts, pile, held), Lineup(field, rules), scripts),
        parse_trials(rollouts, "rollouts"),
        "rollouts",
        job_arguments("advise", rules, field, layouts=layouts, pile=pile, drawn=held),
    )
    run = simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)

    margins = Paired(run.trials, run.tally["sums"], run.tally["products"], 1 / len(others))
    best, second, *_ = margins.ranking(lowest_wins=True)
    moves, spec = [], margins.digits(".2f", lowest_wins=True)
    for index, (move, _) in enumerate(scripted):
        value = margins.estimate(index)
        row = Row(move, value=value.mean, loss=0.0, se=value.se)
        row |= {"low": value.mean - value.margin, "high": value.mean + value.margin}
        points = int(run.tally["points"][index]) / run.trials
        moves.append(Row(row, loss_se=margins.difference(index, best).se, points=points))
    card = held or pile[0]
    first, runner_up = (move_text(moves[index], card) for index in (best, second))
    verdict = f"{first}."
    if not margins.is_clear(best, second):
        verdict = f"{first}, or {runner_up[0].lower()}{runner_up[1:]}: too close to call."
    stalled = int(run.tally["stalled"][0])
    where = "drawn" if held else "on the pile"
    moves = [moves[n] for n in best_first([-move["value"] for move in moves])]
    return Advice(
        rules=rules,
        title=f"{layout_text(layouts[0])} with {card_name(card)} {where}, "
        f"over {run.trials:,} rollouts (seed {run.seed})",
        rows=[Row(move, loss=abs(move["value"] - moves[0]["value"])) for move in moves],
        columns=[
            Column("action", "Move", lambda row: move_text(row, card)),
            Column("value", format=lambda row: f"{row.value:+{spec}} ± {Z95 * row.se:{spec}}"),
            Column("loss", format=with_margin("loss", "loss_se", spec)),
            Column("points", "Your score", ".2f"),
        ],
        headline={
            "objective": "points",
            "rollouts": run.trials,
            "stalled": stalled,
            **run.headline(),
        },
        notes=[
            "Value: your score less the others' mean, all then playing as strong; lower is better.",
            *stalled_notes(stalled, rules),
        ],
        verdict=verdict,
        chart=lambda result, ax: charts.draw_advice(result, ax, card, spec),
    )


def _read_position(
    rules: Rules, players: Sequence[Cards], discard: Cards | None, drawn: Cards | None
) -> tuple[list[list[int]], list[int], int]:
    """The layouts, the pile from the top down, and the drawn card or 0."""
    names = ["Your layout", *(f"Opponent {number}" for number in range(1, len(players)))]
    hands = [parse_cards(cards, name, SLOTS) for cards, name in zip(players, names, strict=True)]
    pile = [] if discard is None else parse_cards(discard, "discard")
    held = [] if drawn is None else parse_cards(drawn, "drawn", 1)
    if not pile and not held:
        raise SimfarkleError("Give the top discard (--discard), or the card you drew (--drawn).")
    if any(card.rank == FACE_DOWN for card in pile + held):
        raise SimfarkleError("Discards and a drawn card are face up. Leave out any you forget.")
    check_copies(
        [card for cards in (*hands, pile, held) for card in cards], rules.decks, rules.jokers
    )
    layouts = [[card.rank for card in hand] for hand in hands]
    for name, layout in zip(names, layouts, strict=True):
        if layout.count(FACE_DOWN) > SLOTS - rules.turn_up:
            opening = f"{OPENINGS[rules.turn_up]} card{'s' * (rules.turn_up > 1)}"
            raise SimfarkleError(
                f"{name}: everyone turns {opening} up before play. Give the cards, or set turn_up."
            )
    if FACE_DOWN not in layouts[0]:
        raise SimfarkleError("With six cards up you have no turn left. Write ? for face down.")
    if not rules.final_turn and any(FACE_DOWN not in layout for layout in layouts):
        raise SimfarkleError("An opponent has six cards up, so this hole is over: no final_turn.")
    if SLOTS * len(layouts) + len(pile + held) > rules.decks * (SUITS * RANKS + rules.jokers):
        raise SimfarkleError("These discards leave too few cards to lie face down. Check the pile.")
    return layouts, [card.rank for card in pile], held[0].rank if held else 0


def _position(rules: Rules, layouts: Layouts, pile: Sequence[int], held: int) -> Holes:
    holes = new_holes(rules)
    hole: Record = holes[0]
    table, deck = hole["table"], hole["deck"]
    for player, layout in enumerate(layouts):
        hole["cards"][player, 1:] = table["shown"][player, 1:] = layout
        table["face_down"][player] = layout.count(FACE_DOWN)
    seen = np.bincount([*np.ravel(layouts), *pile, held], minlength=BY_RANK)
    copies = np.where(np.arange(1, BY_RANK) == JOKER, rules.jokers, SUITS)
    table["unseen"][1:] = copies * rules.decks - seen[1:]
    unseen = np.repeat(np.arange(BY_RANK), table["unseen"])
    deck["in_stock"], deck["stock"][: len(unseen)] = len(unseen), unseen
    deck["in_pile"], deck["pile"][: len(pile)] = len(pile), pile[::-1]
    # Anyone with six up who sits later got there on a last turn.
    out = [player for player, layout in enumerate(layouts) if FACE_DOWN not in layout]
    table["first_out"] = out[0] if out else NOBODY
    first = FLIP_INSTEAD if rules.flip_as_turn else TAKE
    table["question"], table["card"] = (PLACE, held) if held else (first, pile[0])
    return holes


def _moves(rules: Rules, layout: Sequence[int], held: int) -> list[tuple[Row, tuple[int, ...]]]:
    """Each move's first keys, and the answers that make it."""
    slots = range(1, SLOTS + 1)
    hidden = [slot for slot in slots if layout[slot - 1] == FACE_DOWN]
    moves: list[tuple[Row, tuple[int, ...]]]
    if not held:
        no_flip = NO_SLOT if rules.flip_as_turn else UNSCRIPTED
        moves = [(Row(action="draw", slot=None), (no_flip, 0, UNSCRIPTED))]
        moves += [(Row(action="take", slot=slot), (no_flip, 1, slot)) for slot in slots]
        flips = [(Row(action="flip", slot=slot), (slot, UNSCRIPTED, UNSCRIPTED)) for slot in hidden]
        return moves + flips * rules.flip_as_turn
    moves = [(Row(action="swap", slot=slot), (slot, UNSCRIPTED)) for slot in slots]
    if rules.flip_on_discard != "must":
        no_flip = UNSCRIPTED if rules.flip_on_discard == "never" else NO_SLOT
        moves.append((Row(action="discard", slot=None), (NO_SLOT, no_flip)))
    if rules.flip_on_discard != "never":
        moves += [(Row(action="discard", slot=slot), (NO_SLOT, slot)) for slot in hidden]
    return moves
