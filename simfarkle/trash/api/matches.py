"""Play between policies: single hands, whole matches, sweeps, and one match turn by turn."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.games.contests import Contest, Figures, Game, Games, win_shares
from simfarkle.core.games.listing import Listing
from simfarkle.core.games.tournaments import play_tournament
from simfarkle.core.inputs.files import PathLike, guards_inputs
from simfarkle.core.inputs.notation import JOKER, NAMES, cards_text
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.estimates import Z95, Estimate
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run import runner
from simfarkle.core.run.jobs import (
    Job,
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
from simfarkle.trash.api import solution
from simfarkle.trash.engine import TrashEngine
from simfarkle.trash.hand import NOBODY, deal_hand, new_hands, next_starter, play_turn
from simfarkle.trash.policies import PoliciesLike, PolicyLike, many_policies, one_policy
from simfarkle.trash.rules import Rules, RulesLike, notes_on_sizes, parse_sizes

_NAMES = (*NAMES[:JOKER], "joker")


def _figures(rules: Rules, tally: Tally, games: int, seating: Seating) -> Figures:
    hands = int(tally["hands"][0]) / games
    return Figures({"hands": hands}, [f"A match averaged {hands:.2f} hands."])


TRASH = Game(
    rules=Rules,
    one_policy=one_policy,
    many_policies=many_policies,
    most_players=2,
    engine=TrashEngine,
    figures=_figures,
    usual_field=("take", "take"),
    noun="match",
    plural="matches",
    score_unit="slot",
    lowest_wins=True,
)
_DESIGN = Design(TRASH, Pairing("take", "draw", 100_000), units={"cards": "slots", "goal": "slots"})


@keeps_to_workers
def tournament(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    players: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Each policy's share of the wins in whole matches, the first starter rotating.

    With `players=2` and more policies, every pair plays equally often.
    """
    contest = Contest(TRASH, policies, rules, players=players, checkpoint=checkpoint)
    return play_tournament(contest, games, seed, workers, executor, checkpoint)


@guards_inputs()
@keeps_to_workers
def games(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    games: Count = 100_000,
    output: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
) -> Result:
    """A row for each match that `tournament` plays. A score is the slots left at its end.

    `to_frame()` gives them all. With `output`, a .csv or .parquet file, they are streamed there.
    """
    listing = Listing(games, output, seed, workers, executor)
    return listing.play(Contest(TRASH, policies, rules), notes=["A score is the slots left."])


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
    return swept.played(games, None, seed, executor)


def simulate(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    hands: Count = 1_000_000,
    cards: Sequence[Count] | str | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """Single hands, which the first policy starts. By default, both play `take`."""
    contest = Contest(TRASH, policies, rules)
    rules, field, names = contest.rules, contest.field, contest.names
    sizes, trials = parse_sizes(cards, rules), parse_trials(hands, "hands")
    arguments = job_arguments("simulate", rules, field, cards=list(sizes))
    play = Games(TrashEngine(rules, field, 2, sizes), contest.seating)
    job = Job(play, trials, "hands", arguments)
    run = runner.simulate(job, seed=seed, workers=workers, executor=executor, checkpoint=checkpoint)
    shares = win_shares(run.tally)
    starter, other = shares.estimate(0), shares.estimate(1)
    spec = shares.digits(".2%")
    turns = Estimate.from_sums(run.trials, run.tally["turns"][0], run.tally["turn_squares"][0])
    return Result(
        rules=rules,
        title=f"{run.trials:,} hands, which {names[0]} starts (seed {run.seed})",
        rows=[
            Row(policy=name, cards=size, win=share.mean, se=share.se)
            for name, size, share in zip(names, sizes, (starter, other), strict=True)
        ],
        columns=[
            Column("policy"),
            Column("cards", "Slots"),
            Column("win", "Wins", spec),
            Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"),
        ],
        headline={
            "objective": "win",
            "hands": run.trials,
            "win": starter.mean,
            "se": starter.se,
            "turns": turns.mean,
            "turns_se": turns.se,
            **run.headline(),
        },
        notes=[
            f"A hand takes {turns.text('.2f')} turns, counting both players.",
            *notes_on_sizes(rules, sizes),
        ],
        verdict=f"The starter wins {starter.mean:{spec}} ± {starter.margin:{spec}} of hands"
        + ("." if shares.is_clear(0, 1) else ": too close to call."),
        chart=functools.partial(solution.draw_hands, spec),
    )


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
