"""Advice for a whole DataFrame of positions."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import column_named, refuse_slips
from simfarkle.core.inputs.notation import parse_dice
from simfarkle.core.inputs.parsing import reads_switches
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.state import parse_need, parse_rolls_left, parse_scorecard
from simfarkle.yahtzee.ranking import (
    Positions,
    move_names,
    rank,
)
from simfarkle.yahtzee.rules import Rules, RulesLike

_COLUMNS = {
    "dice": (),
    "rolls_left": ("rolls_remaining", "rerolls", "rerolls_left"),
    "open": ("open_boxes",),
    "filled": ("filled_boxes",),
    "upper": ("upper_total", "upper_subtotal", "upper_score"),
    "has_yahtzee": ("has_yatzy",),
    "need": ("needed",),
}


@reads_switches
def advise_many(
    positions: pd.DataFrame,
    rules: RulesLike = None,
    *,
    every_move: bool = False,
    with_positions: bool = False,
) -> pd.DataFrame:
    """The best move for each row, under the same index; with `every_move`, all, best first.

    The columns are named after the arguments of `advise`, but for `score`, `rivals` and `by`. Only
    `dice` is required, an empty cell is an argument left out, and other columns are ignored, unless
    one looks like a slip for these. `with_positions` puts all the given columns before the answers;
    one that has an answer's name, such as `box`, becomes `box_given`.
    """
    rules = Rules.load(rules)
    rows, moves, values, losses = rank(rules, Positions(*_parse(rules, positions)), not every_move)
    names = pd.DataFrame(move_names(rules), columns=["action", "keep", "box"], dtype=object)
    answers = names.iloc[moves].assign(value=values, loss=losses).set_axis(positions.index[rows])
    return _beside(positions.iloc[rows], answers) if with_positions else answers


def _beside(given: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    renamed = {}
    for column in answers.columns:
        renamed[column] = f"{column}_given"
        while renamed[column] in given.columns:
            renamed[column] += "_given"
    return pd.concat([given.rename(columns=renamed), answers], axis=1)


def _parse(rules: Rules, positions: pd.DataFrame) -> Ints:
    """Rows of cards, upper subtotals, rolls, rolls left and needs (0 for none)."""
    if not isinstance(positions, pd.DataFrame):
        raise SimfarkleError(f"positions must be a pandas DataFrame, not {quoted(positions)}.")
    refuse_slips(list(positions.columns), _COLUMNS)
    headings = [column_named(column, _COLUMNS) for column in positions.columns]
    if "dice" not in headings or any(headings.count(name) > 1 for name in _COLUMNS):
        others = ", ".join(list(_COLUMNS)[1:])
        raise SimfarkleError(f"positions needs a dice column, and at most one each of {others}.")
    columns = [
        positions.iloc[:, headings.index(name)].tolist()
        if name in headings
        else [None] * len(positions)
        for name in _COLUMNS
    ]
    # Real tables repeat themselves, so each distinct cell is read once.
    remember = functools.lru_cache(maxsize=None, typed=True)
    scorecard = remember(functools.partial(parse_scorecard, rules))
    numbers = dice_sets(rules.dice).roll_number
    roll = remember(lambda dice: numbers[parse_dice(dice, rules.dice, rules.dice)])
    rolls_left, needed = remember(functools.partial(parse_rolls_left, rules)), remember(parse_need)
    parsed = []
    for label, *cells in zip(positions.index, *columns, strict=True):
        dice, left, open, filled, upper, has_yahtzee, need = map(_plain_cell, cells)
        try:
            card = scorecard(open, filled, upper, has_yahtzee or False)
            points = 0 if need is None else needed(need)
            parsed.append((card.card, card.upper, roll(dice), rolls_left(left or 0), points))
        except SimfarkleError as error:
            raise SimfarkleError(f"Row {quoted(label)}: {error}") from None
    return np.array(parsed, np.int64).reshape(-1, 5).T


def _plain_cell(cell: Any) -> Any:
    """A hashable value, None if empty. A gap makes pandas turn whole numbers into floats."""
    if isinstance(cell, str):
        return cell.strip() or None
    if isinstance(cell, Iterable):
        return tuple(map(str, cell))
    if pd.isna(cell):
        return None
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
