"""The tables behind the Farkle page's adviser, whose script knows no rules."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.farkle.keys import FACES, Faces, has_streak_penalty
from simfarkle.farkle.model.graph import FREE, OPENED, ROLL, turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import keeps_of, wins_at_once
from simfarkle.farkle.turn.points import BestPoints, solve_turn
from simfarkle.farkle.verbs.advice import advise

_HIGHEST_TOTAL = 50_000
_MOST_LEVELS = 10_000
_DECIMALS = 9


def adviser_script(rules: Rules) -> str:
    """A script, because a page opened from a file may not fetch JSON."""
    return f"const ADVISER = {json.dumps(adviser_tables(rules), separators=(',', ':'))};\n"


def adviser_tables(rules: Rules) -> dict[str, Any]:
    """The keeps of every roll, and for each situation the value of banking and of rolling on."""
    graph = turn_graph(rules)
    highest = min(max(_HIGHEST_TOTAL, rules.target), _MOST_LEVELS * graph.step, limits.POINTS)
    highest -= highest % graph.step
    levels = highest // graph.step + graph.longest + 1
    opened = _situation("I am on the board", solve_turn(rules, True, 0.0, highest), levels)
    situations = [opened]
    if rules.opening:
        solution = solve_turn(rules, False, 0.0, highest)
        situations.append(_situation("I have yet to open", solution, levels))
        if rules.opening_counts == "roll":
            # One large keep opens, and play is then that of a player on the board.
            situations[1] |= {"changesFrom": rules.opening, "changesTo": 0}
            opened["label"] += f", or have kept {rules.opening:,} from one roll"
    return {
        "step": graph.step,
        "dice": rules.dice,
        "highest": highest,
        "verdicts": _verdicts(rules),
        "ignored": _ignored(rules),
        "keeps": _keeps(rules),
        "situations": situations,
    }


def _ignored(rules: Rules) -> str:
    ignored = ["the scores"] + ["the exact target"] * rules.exact_target
    ignored += ["what a bank leaves the next player to press"] * rules.press
    ignored += ["the penalty for a streak of farkles"] * has_streak_penalty(rules)
    return " and ".join(filter(None, [", ".join(ignored[:-1]), ignored[-1]]))


def _text(faces: Faces) -> str:
    return "".join(map(str, faces))


def _rolls(rules: Rules) -> Iterator[Faces]:
    for dice in range(1, rules.dice + 1):
        yield from itertools.combinations_with_replacement(FACES, dice)


def _verdicts(rules: Rules) -> dict[str, str]:
    """By sorted roll, for those that are no matter of choosing a keep."""
    special = [
        roll
        for roll in _rolls(rules)
        if wins_at_once(rules, roll) or (len(roll) == 1 and not keeps_of(rules, roll))
    ]
    return {_text(roll): advise(roll, rules).verdict for roll in special}


def _keeps(rules: Rules) -> dict[str, list[tuple[str, int, int, int]]]:
    """By sorted roll: each keep's dice, its points, the dice to roll next, and its phase."""
    graph = turn_graph(rules, opened=True)
    return {
        _text(roll): [
            (
                _text(keep.dice),
                keep.points,
                keep.dice_left or rules.dice,
                graph.phase_after(OPENED, keep),
            )
            for keep in keeps_of(rules, roll)
        ]
        for roll in _rolls(rules)
    }


def _situation(label: str, solution: BestPoints, levels: int) -> dict[str, Any]:
    """`bank` and `roll` are by `[level after the keep][opened phase]`; null where illegal."""
    phases = solution.graph.phases["stage"] == solution.graph.stage(opened=False)
    forced, end, roll = (a[:levels, phases] for a in (solution.forced, solution.end, solution.roll))
    nothing = np.array(None)
    return {
        "label": label,
        "bank": np.where(forced != ROLL, np.maximum(end, 0).astype(int), nothing).tolist(),
        "roll": np.where(np.isin(forced, (FREE, ROLL)), roll.round(_DECIMALS), nothing).tolist(),
    }
