"""Why a move is advised, from its figures. The phone page has the same words, in `reasons.js`."""

from collections.abc import Sequence

from simfarkle.core.report.phrases import rounded_chance
from simfarkle.farkle.model.graph import BANK, NO_OFFER, ROLL, turn_graph
from simfarkle.farkle.model.loadouts import first_pool
from simfarkle.farkle.model.position import Move, Position, farkle_chance, move_in_words
from simfarkle.farkle.ranking import rank


def at_stake(position: Position, move: Move) -> int:
    return move.level * turn_graph(position.rules, pool=first_pool(position.loadouts)).step


def the_risk(position: Position, move: Move, moves: Sequence[Move]) -> str:
    """Of this move; or, if it risks nothing, of the best that would."""
    risky = [each for each in (move, *moves) if each.action == ROLL and each.level]
    if not risky:
        return ""
    points, chance = at_stake(position, risky[0]), farkle_chance(position, risky[0])
    if risky[0] != move:
        subject = "Rolling on would put" if position.roll else "Pressing would put"
    else:
        subject = "That puts"
    stake = f"{subject} {points:,} at stake"
    if not chance:
        return f"{stake}, but the next roll cannot farkle."
    return f"{stake}, and the next roll farkles {rounded_chance(chance)} of the time."


def the_scores(position: Position, move: Move) -> str:
    """Where playing to win differs from playing for points: what it has to go by."""
    rules, standing = position.rules, position.standing
    assert standing is not None
    if rules.exact_target or position.loadouts:
        return ""
    by_points = rank(position._replace(standing=None))
    plain, graph = by_points.moves[0], turn_graph(rules)
    if (
        move not in by_points.moves
        or by_points.values[by_points.moves.index(move)] > by_points.values[0] - 1e-6
    ):
        return ""
    lead = standing.scores[0] - max(standing.scores[1:])
    facts = (
        f"you are {abs(lead):,} {'ahead' if lead > 0 else 'behind'}"
        if lead
        else "the scores are level"
    )
    may_press = min(standing.scores[1:]) > 0 or rules.press_unopened is True
    if plain.action == BANK and may_press and graph.phases[plain.phase]["offer"] != NO_OFFER:
        facts += ", and that bank could be pressed"
    return f"For points alone you would {move_in_words(graph, plain)}, but {facts}."
