"""The tables behind the Farkle page's adviser, whose script knows no rules."""

import itertools
import json
from typing import Any

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.farkle.model.scoring import FACES, ScoreTable, score_table
from simfarkle.farkle.rules import Rules, has_streak_penalty
from simfarkle.farkle.turn.points import ROLLED_NEXT, TurnSolution, solve_turn

_HIGHEST_TOTAL = 50_000
_MOST_LEVELS = 10_000
_DECIMALS = 9


def adviser_script(rules: Rules) -> str:
    """A script, because a page opened from a file may not fetch JSON."""
    return f"const ADVISER = {json.dumps(adviser_tables(rules), separators=(',', ':'))};\n"


def adviser_tables(rules: Rules) -> dict[str, Any]:
    """The keeps of every roll, and for each situation the value of banking and of rolling on."""
    table = score_table(rules)
    highest = min(max(_HIGHEST_TOTAL, rules.target), _MOST_LEVELS * table.step, limits.POINTS)
    highest -= highest % table.step
    levels = highest // table.step + table.largest_gain + 1
    opened = _situation("I am on the board", solve_turn(rules, True, 0.0, highest), levels)
    situations = [opened]
    if rules.opening:
        solution = solve_turn(rules, False, 0.0, highest)
        situations.append(_situation("I have yet to open", solution, levels))
        if solution.qualified:
            # One large keep opens, and play is then that of a player on the board.
            situations[1] |= {"changesFrom": rules.opening, "changesTo": 0}
            opened["label"] += f", or have kept {rules.opening:,} from one roll"
    return {
        "step": table.step,
        "highest": highest,
        "ignored": _ignored(rules),
        "keeps": _keeps(table),
        "situations": situations,
    }


def _ignored(rules: Rules) -> str:
    ignored = ["the scores"]
    ignored += ["what a bank leaves the next player to press"] * rules.press
    ignored += ["the penalty for a streak of farkles"] * has_streak_penalty(rules)
    return " and ".join(filter(None, [", ".join(ignored[:-1]), ignored[-1]]))


def _keeps(table: ScoreTable) -> dict[str, list[tuple[str, int, int]]]:
    """By sorted roll: each keep's dice, its points, and the dice that would be rolled next."""

    def text(faces: tuple[int, ...]) -> str:
        return "".join(map(str, faces))

    return {
        text(roll): [
            (text(keep.dice), keep.points, int(ROLLED_NEXT[keep.dice_left]))
            for keep in table.keeps[table.class_of(roll)]
        ]
        for dice in range(1, 7)
        for roll in itertools.combinations_with_replacement(FACES, dice)
    }


def _situation(label: str, solution: TurnSolution, levels: int) -> dict[str, Any]:
    """`bank` and `roll` are by `[level after the keep][dice to roll - 1]`; null where illegal."""
    by_dice = np.argsort(ROLLED_NEXT)
    may_bank, may_roll = solution.may_bank[:levels, by_dice], solution.may_roll[:levels, by_dice]
    banked = np.arange(levels)[:, None] * solution.table.step * may_bank
    rolled = solution.roll[:levels, 1:].round(_DECIMALS)
    nothing = np.array(None)
    return {
        "label": label,
        "bank": np.where(may_bank | ~may_roll, banked, nothing).tolist(),
        "roll": np.where(may_roll, rolled, nothing).tolist(),
    }
