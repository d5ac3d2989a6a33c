"""Which value function answers a question: the one place where a method is chosen."""

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_choice
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.state import States, house_of, is_last_turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.value.alone import Alone
from simfarkle.farkle.value.estimate.values import estimate
from simfarkle.farkle.value.rounds.layers import make_layers
from simfarkle.farkle.value.rounds.values import TwoInRounds
from simfarkle.farkle.value.three.numbering import make_cube
from simfarkle.farkle.value.three.values import ThreePlayers, is_quick, is_solved
from simfarkle.farkle.value.two.grid import make_grid
from simfarkle.farkle.value.two.values import TwoPlayers
from simfarkle.farkle.value.value_function import (
    ESTIMATE,
    EXACT,
    ValueFunction,
    last_turns_fit,
)

AUTO = "auto"


def parse_method(method: object) -> str:
    return parse_choice(method, "method", (AUTO, EXACT, ESTIMATE))


def table_method(rules: Rules, players: int, method: str, using_cache: bool = False) -> str:
    """For whole games. An exact one that cannot be had is refused."""
    if method == AUTO:
        solved = (
            players == 3
            and not rules.rounds
            and (is_quick(rules) or (using_cache and is_solved(rules)))
        )
        is_pair = players == 2 and (not rules.rounds or is_solvable(rules))
        method = EXACT if is_pair or solved else ESTIMATE
    if method == EXACT and rules.rounds and players > 2:
        raise SimfarkleError(
            f"Under rounds, only two players can be solved exactly, not {players}, until the last "
            "round. Use the estimate (--method estimate)."
        )
    if method == EXACT and players > 3:
        raise SimfarkleError(
            f"Only two or three players can be solved exactly, not {players}, until the final "
            "round. Use the estimate (--method estimate)."
        )
    if method == EXACT:
        (make_cube if players == 3 else make_layers if rules.rounds else make_grid)(rules)
    return method


def is_solvable(rules: Rules) -> bool:
    """Whether the game for two is within its solver's limits."""
    try:
        table_method(rules, 2, EXACT)
    except SimfarkleError:
        return False
    return True


def check_weighted(rules: Rules, players: int, method: str) -> None:
    """Nothing but the exact solution for two, to a target, knows of weighted dice."""
    if rules.rounds or players == 1:
        raise SimfarkleError(
            "With weighted dice, only a game for two to a target can be solved.\n"
            "Play for points, with thresholds or max-points; or simulate, with tournament."
        )
    if players > 2:
        raise SimfarkleError(
            f"With weighted dice, only two players can be solved for the win, not {players}.\n"
            "Give two scores; or simulate, with tournament or advise --against max-points."
        )
    if method == ESTIMATE:
        raise SimfarkleError("The estimate knows only fair dice. With a loadout, use method exact.")


def value_function(
    rules: Rules,
    players: int,
    method: str = AUTO,
    workers: Count | None = None,
    pools: tuple[Pool, ...] = (),
) -> ValueFunction:
    """For whole games. `pools` are in turn order, unless all dice are fair."""
    if pools:
        check_weighted(rules, players, method)
        return TwoPlayers(rules, workers, pools)
    if table_method(rules, players, method, using_cache=True) == ESTIMATE:
        return estimate(rules, players)
    if players == 3:
        return ThreePlayers(rules, workers)
    return (TwoInRounds if rules.rounds else TwoPlayers)(rules, workers)


def value_function_at(
    rules: Rules,
    state: States,
    total: int = 0,
    method: str = AUTO,
    workers: Count | None = None,
    pools: tuple[Pool, ...] = (),
    everybody: bool = True,
) -> ValueFunction:
    """For one turn, as far as this total. A final round is solved exactly wherever it fits.

    That is quicker without `everybody`, but then only the mover's turn can be asked for.
    """
    players = state.scores.shape[1]
    if players == 1 and not pools:
        if method == ESTIMATE:
            raise SimfarkleError("One player's game is solved exactly. Leave out --method.")
        return Alone(rules, int(state.scores[0, 0]))
    is_last = is_last_turn(house_of(rules, players), state.last_turns[0])
    if pools or not is_last or (players == 2 and table_method(rules, 2, method) == EXACT):
        return value_function(rules, players, method, workers, pools)
    level = total // turn_graph(rules).step
    if last_turns_fit(rules, state, level):
        from simfarkle.farkle.value.last_turns import LastTurns

        return LastTurns(rules, state, level, everybody)
    if method == EXACT:
        raise SimfarkleError(
            "These scores are too many steps apart to solve the final round exactly. "
            "Use the estimate (--method estimate)."
        )
    return estimate(rules, players)
