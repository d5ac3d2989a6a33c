"""One match of a tournament, turn by turn."""

from collections.abc import Iterator

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.games.contests import Contest
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.options import parse_trials
from simfarkle.core.run.seeds import resolve_seed, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.hole import (
    deal_hole,
    make_move,
    new_holes,
    next_answer,
    penalty_of,
    points_of,
)
from simfarkle.golf.model.table import FLIP_INSTEAD, NO_SLOT, OVER, PLACE, TAKE
from simfarkle.golf.policies.text import PoliciesLike
from simfarkle.golf.rules import RulesLike
from simfarkle.golf.verbs.tournaments import GOLF
from simfarkle.golf.wording import card_name, layout_text, points_text, stalled_notes


def replay(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    game: Count = 1,
    seed: Count | None = None,
    shuffle: bool | None = None,
) -> Result:
    """Match number `game`, from 1, of the tournament with this seed."""
    contest = Contest(GOLF, policies, rules, shuffle=shuffle)
    game, seed = parse_trials(game, "game"), resolve_seed(seed)
    order, rules = contest.seats_in(seed, game - 1), contest.rules
    field = [contest.field[policy] for policy in order]
    names = [contest.names[policy] for policy in order]
    match = np.uint64(trial_stream(seed_key(seed), game - 1))
    hole: Record = new_holes(rules)[0]
    totals, rows, stalled = hole["table"]["totals"][: rules.players], [], 0
    with Lineup(field, rules).seated(hole["seats"]):
        for number in range(rules.holes):
            deal_hole(hole, match, number, (game - 1 + number) % rules.players)
            for player, move, cards in _told(hole):
                rows.append(Row(hole=number + 1, policy=names[player], layout=cards, text=move))
            stalled += int(hole["stalled"])
    winners = [name for name, total in zip(names, totals, strict=True) if total == totals.min()]
    outcome = "wins" if len(winners) == 1 else "tie"
    return Result(
        rules=rules,
        title=f"Match {game:,} of the tournament with seed {seed}",
        rows=rows,
        columns=[
            Column("hole"),
            Column("policy"),
            Column("layout"),
            Column("text", "What happens"),
        ],
        headline={
            "game": game,
            "seed": seed,
            "scores": [int(totals[order.index(policy)]) for policy in range(len(order))],
            "winners": winners,
            "stalled": stalled,
        },
        notes=stalled_notes(stalled, rules),
        verdict=f"{' and '.join(winners)} {outcome} with {points_text(int(totals.min()))}.",
    )


def _told(hole: Record) -> Iterator[tuple[int, str, str]]:
    """Play a dealt hole and add it to the totals, giving each turn's player, words and layout."""
    table, words = hole["table"], []
    while table["question"] != OVER:
        player, turns, was_out = int(table["player"]), table["turns"], table["first_out"]
        words.append(_make_move_in_words(hole))
        if table["first_out"] != was_out:
            words.append("goes out")
        if table["player"] != player or table["turns"] != turns:
            yield player, ", ".join(filter(None, words)), layout_text(table["shown"][player, 1:])
            words = []
    for player in range(table["players"]):
        points = points_of(hole, player)
        table["totals"][player] += points
        penalty = penalty_of(hole, player)
        scored = f"scores {points}" + f" with the penalty of {penalty}" * bool(penalty)
        scored += f", for a total of {table['totals'][player]}"
        yield player, scored, layout_text(hole["cards"][player, 1:])


def _make_move_in_words(hole: Record) -> str:
    table = hole["table"]
    player, question, answer = int(table["player"]), table["question"], next_answer(hole)
    make_move(hole, answer)
    card = card_name(table["card"])
    if question == TAKE:
        return f"{'takes the' if answer else 'draws'} {card}"
    if question == PLACE:
        return "discards it" if answer == NO_SLOT else f"swaps it for the {card} in slot {answer}"
    if answer == NO_SLOT:
        return "" if question == FLIP_INSTEAD else "turns nothing up"
    return f"turns up {card_name(table['shown'][player, answer])} in slot {answer}"
