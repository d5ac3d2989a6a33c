"""Games in which every seat plays to win by the model, and what they say of each position.

Each turn is solved before it is played, so its luck is known: the ending's worth less the turn's.
Luck averages zero. Taken from the outcome, it leaves the true chances with little of the noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints, Record
from simfarkle.core.games.contests import WHOLE_WIN, share_table
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.decisions import new_decision
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    WIN,
    Edges,
)
from simfarkle.farkle.model.state import (
    House,
    States,
    anyone_finished,
    house_of,
    is_opened,
    joined_states,
    new_states,
    pass_the_dice,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES
from simfarkle.farkle.turn.playing import FRESH, NO_LOG, Dice, dice_of, play_turn, player_of
from simfarkle.farkle.value.estimate.model import FEATURES, SWAYED, Model, describe, layers
from simfarkle.farkle.value.estimate.values import Estimated
from simfarkle.farkle.value.planning import (
    LANE,
    Plan,
    Planner,
    banking,
    planned_press,
    rolling,
    solve_group,
)
from simfarkle.farkle.value.value_function import (
    FARKLED,
    STOPPED,
    TerminalValues,
    rough_shares,
)

_TURN = np.dtype(
    [
        ("stream", np.uint64),
        ("probe", np.int64),  # a level at which every press is valued, offered or not
        ("winners", np.int64),
        *((name, np.float64) for name in ("fresh", "start", "luck")),
        ("presses", np.float64, 8),
    ]
)
MOST_STEPS = 400
_TINY = 1e-9
_BLOCK = 448
"""For more cases at once, BLAS starts threads, which then spin on the cores that play needs."""


class Samples(NamedTuple):
    """By turn. Players are in turn order from the mover."""

    is_modelled: Bools
    """Whether the model speaks of it, since nobody has finished."""
    features: Floats
    gain: Floats
    """What the press on offer added to the mover's log-odds."""
    targets: Floats
    """`[turn, player]`: the chances, with some noise."""
    fresh: Floats
    """The mover's chance on a fresh turn, solved against the model."""
    presses: Floats
    """`[turn, offer]`: the same on pressing the total in the features."""


def log_odds(chance: Floats) -> Floats:
    return np.log((chance + _TINY) / (1 - chance + _TINY))


def features_of(house: House, model: Model, states: States, offers: Ints) -> Floats:
    """`[game, player, feature]`, with an offer of so many units for one more player."""
    out = np.empty((len(offers), (house.players + 1) * FEATURES))
    _describe_all(house, model, states, offers, np.empty((2, house.players)), out)
    return out.reshape(len(offers), -1, FEATURES)


@kernel(_nrt=False)
def _describe_all(
    house: House, model: Model, states: States, offers: Ints, spare: Floats, out: Floats
) -> None:
    for game in range(len(offers)):
        scores, streaks = states.scores[game], states.streaks[game]
        place, left = states.place[game], states.last_turns[game]
        describe(house, model, scores, streaks, place, left, offers[game], spare, out[game])


def chances_by(model: Model, features: Floats, gain: Floats) -> Floats:
    """`[game, player]`."""
    each = features[:, :-1].reshape(-1, FEATURES)
    blocks = (each[first : first + _BLOCK].T for first in range(0, len(each), _BLOCK))
    strengths = np.concatenate([layers(model.strength, block)[-1][0] for block in blocks])
    return shares_of(strengths.reshape(len(features), -1), gain, model.sway)


def shares_of(strengths: Floats, gain: Floats, sway: Floats) -> Floats:
    """`[..., game, player]`."""
    swayed = min(strengths.shape[-1] - 1, SWAYED)
    strengths[..., :swayed] += gain[..., None] * sway[..., None, :swayed]
    odds = np.exp(strengths - strengths.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@part
def _value_the_start(edges: Edges, plan: Plan, states: States, game: int, turn: Record) -> None:
    phase = 0 if is_opened(states.scores[game, 0]) else edges.unopened
    turn.fresh = turn.start = rolling(edges, plan, 0, phase)
    for offer in range(len(edges.offer_phases)):
        turn.presses[offer] = rolling(edges, plan, turn.probe, phase + edges.offer_phases[offer])
    offered, pressed = states.offer_level[game], phase + states.offer_phase[game]
    if offered and planned_press(edges, plan, offered, pressed):
        turn.start = rolling(edges, plan, offered, pressed)


@kernel(_nrt=False)
def _play_lot(
    house: House,
    dice: Dice,
    player: Record,
    decision: Record,
    plan: Plan,
    lot: States,
    terminal: TerminalValues,
    games: Ints,
    states: States,
    turns: NDArray[np.void],
    log: Ints,
) -> None:
    """Play a turn in each of these `games`, of which the `lot` is a copy."""
    edges = dice.edges
    for first in range(0, len(games), LANES):
        for lane in range(solve_group(edges, plan, lot, terminal, first)):
            plan.at[LANE], game = lane, games[first + lane]
            turn = turns[game]
            _value_the_start(edges, plan, states, game, turn)
            ending, level, phase = play_turn(
                house, dice, player, states, game, decision, turn.stream, FRESH, log
            )
            worth = terminal.scoreless[first + lane, FARKLED if ending == FARKLE else STOPPED]
            if ending in (BANK, WIN):
                worth = 1.0 if ending == WIN else banking(edges, plan, level, phase)
            turn.luck = worth - turn.start
            turn.winners = pass_the_dice(house, edges, states, game, ending, level, phase)


def stray_states(house: House, mean_turn: float, count: int, random: np.random.Generator) -> States:
    """Scores from all over, so that the model also knows games against other kinds of player."""
    states, highest = new_states(house, count), house.rounds * mean_turn or house.target
    middle = random.uniform(0, highest, (count, 1))
    width = random.lognormal(0, 0.5, (count, 1))
    spread = width * np.sqrt(mean_turn * (middle + mean_turn))
    scores = np.rint(middle + spread * random.normal(size=(count, house.players))).astype(np.int64)
    scores = np.clip(
        np.minimum(scores, 2 * house.target - 1 - scores), house.floor, house.target - 1
    )
    streaks = random.integers(max(house.streak, 1), size=scores.shape)
    place = random.integers(house.players, size=count) * house.equal_turns
    if house.rounds:
        states.last_turns[:] -= (middle[:, 0] // mean_turn).astype(int) * house.players + place
    return states._replace(scores=scores, streaks=streaks, place=place)


class SelfPlay:
    """Some games side by side. One that ends begins again, at times from `stray_states`."""

    def __init__(self, rules: Rules, states: States, seed: int, stray_share: float = 0.0) -> None:
        self._rules, self._house = rules, house_of(rules, states.scores.shape[1])
        self._random, self._stray_share = np.random.default_rng(seed), stray_share
        self.states = states

    def play(self, planner: Planner, model: Model, steps: int, trust: float) -> Samples:
        """So many turns in each game, listed step by step. A later position's target is the
        model's word for it with weight `trust`, which trades noise for bias."""
        played = [self._step(planner, model) for _ in range(steps + 1)]
        samples, targets = list[Samples](), None
        for states, turns, over, outcome in reversed(played):
            features = features_of(self._house, model, states, turns["probe"] * self._house.step)
            gain = log_odds(turns["start"]) - log_odds(turns["fresh"])
            final = anyone_finished(self._house, states.last_turns)
            stated = chances_by(model, features, gain)
            stated[final] = rough_shares(
                model.catching, states.scores[final], states.last_turns[final]
            )
            costs = stated + _TINY  # whose chances the mover's luck comes out of
            costs /= -costs[:, 1:].sum(axis=1, keepdims=True)
            costs[:, 0] = 1
            stated = costs * (turns["start"][:, None] - 1)
            stated[:, 0] = turns["start"]
            if targets is None:
                targets = stated
                continue
            targets = np.where(over[:, None], outcome, np.roll(targets, 1, axis=1))
            targets = targets - turns["luck"][:, None] * costs
            presses = turns["presses"][:, : len(model.press.last)]
            samples.append(Samples(~final, features, gain, targets, turns["fresh"], presses))
            targets = targets + (stated - targets) * (trust * ~final)[:, None]
        return joined(samples[::-1])

    def _step(
        self, planner: Planner, model: Model
    ) -> tuple[States, NDArray[np.void], Bools, Floats]:
        house, states, random = self._house, self.states, self._random
        count, turns = len(states.place), np.zeros(len(states.place), _TURN)
        turns["stream"] = random.integers(2**64, size=count, dtype=np.uint64)
        probes = random.lognormal(np.log(1.3 * model.mean_turn / house.step), 0.8, count)
        probes = np.minimum(probes, planner.horizon * 0.7)
        if house.exact:
            probes %= np.maximum(house.target - states.scores[:, 0] - 1, 1)
        turns["probe"] = np.ceil(probes / planner.graph.period) * planner.graph.period
        self.states, dice = states.copy(), dice_of(planner.graph)
        for games, lot, terminal, plan in planner.lots(states):
            asking = player_of(planner.answer), new_decision()
            _play_lot(house, dice, *asking, plan, lot, terminal, games, self.states, turns, NO_LOG)
        over, outcome = turns["winners"] > 0, share_table(house.players).T[turns["winners"]]
        if over.any():
            again = stray_states(house, model.mean_turn, int(over.sum()), random)
            strays = random.random(len(again.place)) < self._stray_share
            for field, stray, new in zip(self.states, again, new_states(house, 1), strict=True):
                field[over] = np.where(strays, stray.T, new.T).T
        return states, turns, over, outcome / WHOLE_WIN


def joined(samples: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*samples, strict=True)))


def planner_for(rules: Rules, players: int, model: Model) -> Planner:
    return Planner(Estimated(rules, players, model))


def states_from_play(rules: Rules, players: int, model: Model, count: int, seed: int = 0) -> States:
    """Positions as they come up, from games that start level. Very long ones start anywhere."""
    house, random = house_of(rules, players), np.random.default_rng(seed)
    steps, games = game_turns(house, model), max(count // 16, LANES)
    starts = new_states(house, games)
    if steps > MOST_STEPS:
        starts, steps = stray_states(house, model.mean_turn, games, random), 32
    game, planner = SelfPlay(rules, starts, seed), planner_for(rules, players, model)
    seen = [game._step(planner, model)[0] for _ in range(max(steps, 16))]
    every = joined_states(seen)
    return every.take(random.permutation(len(every.place))[:count])


def game_turns(house: House, model: Model) -> int:
    """Roughly how many a game lasts."""
    return int(house.players * (house.rounds or house.target / model.mean_turn + 2))
