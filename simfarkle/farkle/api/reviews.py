"""Games that people played: the luck of each roll and the loss of each move."""

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.records.ledger import POINTS, WIN_LIMITS, WINS, JudgedGame, JudgedTurn, Step
from simfarkle.core.records.reading import Transcript
from simfarkle.core.records.reviewing import Records, review_records
from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.phrases import FINEST
from simfarkle.core.report.results import Result
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.farkle.model.graph import BANK, FARKLE, ROLL, WIN, TurnGraph
from simfarkle.farkle.model.position import move_in_words, moves_after
from simfarkle.farkle.model.state import House, States, is_opened, joined_states, room_at
from simfarkle.farkle.referee import CheckedTurn, Decision, Referee
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.backward import TurnValues
from simfarkle.farkle.turn.points import long_run, solve_turn, solve_within
from simfarkle.farkle.value.methods import parse_method, value_function_at
from simfarkle.farkle.value.planning import solved_turns
from simfarkle.farkle.value.value_function import ESTIMATE, ValueFunction
from simfarkle.farkle.wording import dice_count

_LIMITS_IN_TURNS = (0.175, 0.43, 0.86)
"""The least loss for each mark, as a share of the best mean turn."""
Worth = Callable[[int, int, int], float]
"""Of an action at a level and in a phase."""


def _first_phase(graph: TurnGraph, state: States) -> int:
    return graph.phase(graph.dice, graph.stage(is_opened(state.scores[0, 0])))


def _start_value(graph: TurnGraph, state: States, worth: Worth) -> float:
    """With the better of a fresh start and any press."""
    first = _first_phase(graph, state)
    offer, phase = int(state.offer_level[0]), first + int(state.offer_phase[0])
    return max(worth(ROLL, 0, first), worth(ROLL, offer, phase) if offer else -np.inf)


def _steps(
    graph: TurnGraph,
    turn: CheckedTurn,
    value: float,
    worth: Worth,
    farkle: float,
    win: float,
    won: bool = False,
) -> list[Step]:
    """`value` is that at the start of the turn; `farkle` and `win` are those of these endings.

    If the turn `won` the game, no move was better than its bank, whatever more could have scored.
    """
    steps = []
    for decision in turn.decisions:
        roll, _, moves, made = decision
        if made is None or made.action == WIN:
            best = chosen = win if made else farkle
            move = better = "win at once" if made else "farkle"
        else:
            values = [worth(*each[1:]) for each in moves]
            best, chosen = max(values), values[moves.index(made)]
            move = better = move_in_words(graph, made)
            if won and made.action == BANK:
                best = chosen
            if best - chosen >= FINEST:
                better = move_in_words(graph, moves[values.index(best)])
        situation = _situation(graph, decision)
        steps.append(
            Step(roll, situation, move, better, best - value, best - chosen, len(moves) > 1)
        )
        value = chosen
    return steps


def _situation(graph: TurnGraph, decision: Decision) -> str:
    total = decision.level * graph.step
    if not decision.roll:
        dice = int(graph.phases["dice"][decision.moves[0].phase])
        return f"offered {total:,} with {dice_count(dice)}"
    return f"with {dice_text(decision.roll)}" + f" on a total of {total:,}" * bool(total)


def _winners(game: Referee) -> list[int]:
    return [seat for seat, share in enumerate(game.shares) if share]


def _highest(turn: CheckedTurn) -> int:
    return max([turn.level, *(decision.level for decision in turn.decisions)])


def _solved(
    game: Referee, states: list[States], method: str, workers: int
) -> Iterator[tuple[ValueFunction, TurnValues]]:
    """Each turn, by the value function that advice would use there."""
    rules, graph = game.rules, game.graph
    every = joined_states(states)
    reached = np.maximum([*map(_highest, game.turns), 0][: len(states)], every.offer_level)
    for _, group in itertools.groupby(range(len(states)), every.last_turns.__getitem__):
        turns = list(group)
        total = int(reached[turns[0]]) * graph.step
        values = value_function_at(rules, states[turns[0]], total, method, workers)
        for turn in solved_turns(values, every.take(turns), reached[turns]):
            yield values, turn


def judge_by_wins(game: Referee, method: str, workers: int) -> JudgedGame:
    graph, players = game.graph, game.house.players
    before = game.states[: len(game.turns) + (not game.shares)]
    solved = _solved(game, before, method, workers)
    turns, values, se, left_with = [], [], 0.0, None
    for number, (state, (chances, each)) in enumerate(zip(before, solved, strict=True)):
        fresh = each.edge(ROLL, 0, _first_phase(graph, state))
        own, accuracy = _start_value(graph, state, each.edge), chances.accuracy
        values.append(np.roll(_chances(chances.wins(state, fresh), own, left_with), number))
        se = max(se, accuracy.error)
        if number < len(game.turns):
            turn = game.turns[number]
            steps = _steps(graph, turn, own, each.edge, each.farkle, 1.0)
            error = max(accuracy.error, Z95 * accuracy.move_error, accuracy.unsettled)
            turns.append(JudgedTurn(steps, turn.noted, error))
            left_with = None
            if turn.phase is not None and players > 2:
                left_with = (
                    each.farkle
                    if turn.ending == FARKLE
                    else each.edge(turn.ending, turn.level, turn.phase)
                )
    values += [np.array(game.shares)] * bool(game.shares)
    return JudgedGame(WINS, turns, np.array(values), game.scores, _winners(game), WIN_LIMITS, se)


def _chances(fresh: list[float], own: float, previous: float | None) -> Floats:
    """From the mover on. The mover's and the last player's count any press; the rest make way."""
    chances = np.maximum(fresh, 1e-300)
    rest = chances[1 : None if previous is None else -1]
    rest *= max(1 - own - (previous or 0), 0) / rest.sum()
    chances[0], chances[-1] = own, chances[-1] if previous is None else previous
    return np.asarray(chances)


def judge_by_points(game: Referee) -> JudgedGame:
    """A player's value is their score, and what best play expects of their turns still to come."""
    rules, graph, house = game.rules, game.graph, game.house
    turns, pars = [], np.zeros((len(game.states), house.players))
    held = np.array([np.roll(_held(rules, house, each), n) for n, each in enumerate(game.states)])
    for number, (state, turn) in enumerate(zip(game.states, game.turns, strict=False)):
        seat = number % house.players
        score = int(state.scores[0, 0])
        streak = int(state.streaks[0, 0])
        cost, room = _farkle_cost(rules, house, score, streak), int(room_at(house, score))
        total = max(_highest(turn), int(state.offer_level[0])) * graph.step
        worth, win = solve_within(rules, is_opened(score), cost, total, room).edge, 0.0
        if turn.ending == WIN and turn.noted:
            win = _as_any_throw(game, turn, room, worth, -cost)
            held[-1, seat] += win + streak_cost(rules, int(game.states[-1].streaks[0, -1]))
        start = _start_value(graph, state, worth)
        won = number + 1 == len(game.turns) and _winners(game) == [seat]
        turns.append(JudgedTurn(_steps(graph, turn, start, worth, -cost, win, won), turn.noted))
        pars[number, seat] = start + streak_cost(rules, streak)
    values = held + pars[::-1].cumsum(axis=0)[::-1]
    notes = ["A player starts on what best play expects of the turns that they had."]
    notes += ["Points take no account of a press left to the next player."] * (
        rules.press and house.players > 1
    )
    return JudgedGame(
        POINTS, turns, values, game.scores, _winners(game), point_limits(rules), 0.0, notes
    )


def _as_any_throw(
    game: Referee, turn: CheckedTurn, room: int, worth: Worth, farkle: float
) -> float:
    """The worth of a throw that wins at once, which for points counts as usual."""
    stage, last = int(game.graph.phases["stage"][turn.phase or 0]), turn.decisions[-1]
    moves = moves_after(game.rules, last.level * game.graph.step, last.roll, stage, room, False)
    return max((worth(*move[1:]) for move in moves), default=farkle)


def _held(rules: Rules, house: House, state: States) -> list[float]:
    pairs = zip(state.scores[0].tolist(), state.streaks[0].tolist(), strict=True)
    return [score * house.unit - streak_cost(rules, streak) for score, streak in pairs]


def streak_cost(rules: Rules, streak: int) -> float:
    """What so many farkles in a row have cost in the long run, before the penalty falls."""
    solved = long_run(rules) if streak else None
    return solved[1][streak - 1] if solved else 0.0


def _farkle_cost(rules: Rules, house: House, score: int, streak: int) -> float:
    if streak + 1 < house.streak:
        return streak_cost(rules, streak + 1)
    return float(min(house.penalty, score - house.floor) * house.unit * bool(house.streak))


@functools.lru_cache(maxsize=16)
def point_limits(rules: Rules) -> list[float]:
    mean = solve_turn(rules).expected
    return [float(f"{share * mean:.2g}") for share in _LIMITS_IN_TURNS]


def review(
    records: Records,
    rules: RulesLike = None,
    *,
    by: str | None = None,
    method: str = "auto",
    workers: Count | None = None,
) -> Result:
    """Luck and skill in the game of one record; or, given several, a table of the season.

    `by` is "wins", the default with rivals, or "points". `rules` are for records that name none.
    """
    method, threads = parse_method(method), resolve_workers(workers)

    def judge(game: Referee, aim: str) -> JudgedGame:
        if aim == WINS:
            return judge_by_wins(game, method, threads)
        if method == ESTIMATE:
            raise SimfarkleError(f"A review by {POINTS} is exact. Leave out --method.")
        return judge_by_points(game)

    return review_records(Rules, records, rules, by, WINS, _new_referee, judge, threads)


def _new_referee(record: Transcript[Rules]) -> Referee:
    return Referee(record.rules, len(record.players))
