"""Play between policies: whole matches, sweeps, and one match turn by turn."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.games.contests import Contest, Figures, Game
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.tournaments import play_tournament
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.inputs.notation import JOKER, NAMES, cards_text
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.phrases import counted, listed
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import (
    Tally,
    keeps_to_workers,
    parse_trials,
    resolve_seed,
    seed_key,
)
from simfarkle.core.run.seating import Seating
from simfarkle.core.run.streams import trial_stream
from simfarkle.core.studies.measures import Design, Pairing
from simfarkle.core.studies.sweeping import Sweep
from simfarkle.trash.engine import TrashEngine
from simfarkle.trash.hand import deal_hand, end_hand, new_hands, next_starter, play_turn
from simfarkle.trash.policies import PoliciesLike, PolicyLike, many_policies, one_policy
from simfarkle.trash.rules import Rules, RulesLike

_NAMES = (*NAMES[:JOKER], "joker")


def _figures(rules: Rules, tally: Tally, games: int, seating: Seating) -> Figures:
    hands = int(tally["hands"][0]) / games
    return Figures({"hands": hands}, [f"A match averaged {hands:.2f} hands."])


TRASH = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=CARD_PLAYERS,
    engine=TrashEngine,
    figures=_figures,
    noun="match",
    plural="matches",
    score_unit="slot",
    lowest_wins=True,
    for_players=Rules._seating,
)
_DESIGN = Design(
    TRASH,
    Pairing("take", "draw", 100_000),
    units={"decks": "of 52 cards", "cards": "slots", "goal": "slots"},
)


def contest_of(policies: PoliciesLike | None, rules: RulesLike, **seating: Any) -> Contest:
    """With no policies, everybody plays `take`."""
    rules, players = Rules.load(rules), seating.get("players")
    seats = rules.players if players is None else parse_count(players, "players", 2, CARD_PLAYERS)
    return Contest(TRASH, given_policies(policies) or ["take"] * seats, rules, **seating)


@keeps_to_workers
def tournament(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    players: Count | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in whole matches, the first starter rotating.

    Three or more draw their seats anew for each match, unless `shuffle` is false. With fewer
    `players` than policies, every table of so many plays equally often.
    """
    contest = contest_of(policies, rules, players=players, shuffle=shuffle, checkpoint=checkpoint)
    return play_tournament(contest, games, seed, workers, executor, checkpoint)


@guards_inputs()
@keeps_to_workers
def games(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    output: PathLike | None = None,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each match that `tournament` plays. A score is the slots left at its end.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    contest = contest_of(policies, rules, shuffle=shuffle)
    return listing.play(contest, notes=["A score is the slots left."])


@keeps_to_workers
def sweep(
    parameter: str,
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    policy: PolicyLike | None = None,
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count = 100_000,
    shuffle: bool | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value of a rule key, or of `rules` (presets and files).

    `turns` and `first_seat` are for a table that all play `policy` (by default `take`), and
    `skill` is its share of the wins `against` a habit (`draw`).
    """
    rules = Rules.load(rules)
    swept = Sweep(_DESIGN, rules, parameter, values, policy, against, players, checkpoint)
    return swept.played(games, shuffle, seed, executor)


def replay(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    game: Count = 1,
    seed: Count | None = None,
    shuffle: bool | None = None,
) -> Result:
    """Match number `game`, from 1, of the tournament with these policies and this seed."""
    contest = contest_of(policies, rules, shuffle=shuffle)
    game, seed = parse_trials(game, "game"), resolve_seed(seed)
    order, rules = contest.seats_in(seed, game - 1), contest.rules
    names = [contest.names[policy] for policy in order]
    match, starter = np.uint64(trial_stream(seed_key(seed), game - 1)), (game - 1) % rules.players
    hand: Record = new_hands(rules)[0]
    table, sizes, rows = hand["table"], hand["table"]["sizes"][: rules.players], []
    sizes[:] = rules.cards
    with Lineup([contest.field[policy] for policy in order], rules).seated(hand["seats"]):
        for number in itertools.count():
            deal_hand(hand, match, number, starter)
            while not hand["over"]:
                player = int(table["player"])
                first = rules.first_discard and not table["turns"]
                pile = f"the pile starts with {_NAMES[table['card']]}; " if first else ""
                play_turn(hand)
                row = Row(hand=number + 1, turn=int(table["turns"]), policy=names[player])
                layout = cards_text(table["shown"][player, 1 : sizes[player] + 1])
                rows.append(Row(row, layout=layout, text=pile + _turn_in_words(hand, player)))
            if reached := end_hand(hand, rules.goal):
                break
            starter = next_starter(hand)
    winners = [name for seat, name in enumerate(names) if reached >> seat & 1]
    others = listed(str(size) for size in sizes if size > rules.goal)
    verdict = f"{listed(winners)} {'share' if winners[1:] else 'wins'} the match in hand "
    verdict += f"{number + 1}, reduced to {counted(rules.goal, 'slot')}"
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
            "cards": [int(sizes[order.index(policy)]) for policy in range(len(order))],
            "winners": winners,
        },
        verdict=f"{verdict} against {others}." if others else f"{verdict}.",
    )


def _turn_in_words(hand: Record, player: int) -> str:
    if hand["dealt_again"]:
        return "draws the last card; nobody can finish, so the hand is dealt again"
    chain, last = hand["chain"][: hand["placed"]].tolist(), _NAMES[hand["table"]["card"]]
    if not chain:
        return f"draws {last}, discards it"
    placed = ", ".join(_placing(*step) for step in chain)
    ending = f"discards {last}"
    if not hand["face_down"][player]:
        filled = "wins the hand" if hand["table"]["winner"] == player else "fills up too"
        ending = f"{filled}, and {ending}" if not hand["over"] else filled
    source = "takes the" if hand["took"] else "draws"
    return f"{source} {_NAMES[chain[0][0]]}; places {placed}; {ending}"


def _placing(card: int, slot: int, wild: int) -> str:
    if not wild:
        return NAMES[card]
    if card == wild:
        return f"{_NAMES[wild]} as {NAMES[slot]}"
    return f"{NAMES[card]} ({_NAMES[wild]} moves to {NAMES[slot]})"
