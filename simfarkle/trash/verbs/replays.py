"""One match of a tournament, turn by turn."""

import itertools

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.games.contests import Contest
from simfarkle.core.inputs.cards import JOKER, NAMES, cards_text
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.options import parse_trials
from simfarkle.core.run.seeds import resolve_seed, seed_key
from simfarkle.core.run.streams import trial_stream
from simfarkle.trash.model.hand import NOBODY, deal_hand, new_hands, next_starter, play_turn
from simfarkle.trash.policies import PoliciesLike
from simfarkle.trash.rules import RulesLike
from simfarkle.trash.verbs.tournaments import TRASH

_NAMES = (*NAMES[:JOKER], "joker")


def replay(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    game: Count = 1,
    seed: Count | None = None,
) -> Result:
    """Match number `game`, from 1, of the tournament with these policies and this seed."""
    contest = Contest(TRASH, policies, rules)
    rules, field, names = contest.rules, contest.field, contest.names
    game, seed = parse_trials(game, "game"), resolve_seed(seed)
    match, starter = np.uint64(trial_stream(seed_key(seed), game - 1)), (game - 1) % 2
    hand: Record = new_hands(rules)[0]
    table, sizes, rows = hand["table"], hand["table"]["sizes"], []
    sizes[:] = rules.cards
    with Lineup(field, rules).seated(hand["seats"]):
        for number in itertools.count():
            deal_hand(hand, match, number, starter)
            while hand["winner"] == NOBODY:
                player = int(table["player"])
                first = rules.first_discard and not table["turns"]
                pile = f"the pile starts with {_NAMES[table['card']]}; " if first else ""
                play_turn(hand)
                row = Row(hand=number + 1, turn=int(table["turns"]), policy=names[player])
                layout = cards_text(table["shown"][player, 1 : sizes[player] + 1])
                rows.append(Row(row, layout=layout, text=pile + _turn_in_words(hand)))
            sizes[player] -= 1
            if sizes[player] == rules.goal:
                break
            starter = next_starter(hand, starter)
    return Result(
        rules=rules,
        title=f"Match {game:,} of the tournament with seed {seed}",
        rows=rows,
        columns=[
            *map(Column, ("hand", "turn", "policy", "layout")),
            Column("text", "What happens"),
        ],
        headline={
            "seed": seed,
            "game": game,
            "hands": number + 1,
            "cards": sizes.tolist(),
            "winners": [names[player]],
        },
        verdict=f"{names[player]} wins the match in hand {number + 1}, "
        f"reduced to {rules.goal} slots against {sizes[1 - player]}.",
    )


def _turn_in_words(hand: Record) -> str:
    chain, last = hand["chain"][: hand["placed"]].tolist(), _NAMES[hand["table"]["card"]]
    if not chain:
        return f"draws {last}, discards it"
    placed = ", ".join(_placing(*step) for step in chain)
    ending = f"discards {last}" if hand["winner"] == NOBODY else "wins the hand"
    source = "takes the" if hand["took"] else "draws"
    return f"{source} {_NAMES[chain[0][0]]}; places {placed}; {ending}"


def _placing(card: int, slot: int, wild: int) -> str:
    if not wild:
        return NAMES[card]
    if card == wild:
        return f"{_NAMES[wild]} as {NAMES[slot]}"
    return f"{NAMES[card]} ({_NAMES[wild]} moves to {NAMES[slot]})"
