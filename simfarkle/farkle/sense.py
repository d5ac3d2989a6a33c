"""Keys that make no sense together, or under which a game could not end."""

import math

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.keys import Keys, has_streak_penalty
from simfarkle.farkle.scoring import (
    Keep,
    combinations,
    full_rolls,
    holds_single,
    keeps_of,
    singles,
    splits,
)

MOST_STEPS_BETWEEN_BANKS = 100


def check_together(rules: Keys) -> None:
    if not (scoring := combinations(rules)):
        few = f" with {rules.dice} dice" * (rules.dice < 6)
        raise SimfarkleError(f"No dice score under these rules{few}. Give some combination points.")
    if rules.press_unopened and not rules.press:
        raise SimfarkleError("press_unopened needs a press. Set press=true, or leave it out.")
    if rules.equal_turns and not rules.final_round:
        raise SimfarkleError("equal_turns needs a final round. Set final_round=true too.")
    for key, used in (
        ("bank_needs_single", rules.bank_needs_single),
        ("last_die_tries", rules.last_die_tries > 1),
    ):
        if used and not singles(rules):
            raise SimfarkleError(f"{key} needs a single die that scores. Give one or five points.")
    step = math.gcd(rules.nothing, *scoring.values())
    if math.lcm(step, rules.bank_step) > MOST_STEPS_BETWEEN_BANKS * step:
        raise SimfarkleError(
            f"bank_step of {rules.bank_step:,} lets fewer than one total in "
            f"{MOST_STEPS_BETWEEN_BANKS} be banked, since these rules score in steps of {step:,}. "
            "Use a smaller multiple of that."
        )
    if rules.exact_target:
        _check_landing(rules, step)
    # Rule files with none of these keys have always loaded, and so must go on loading.
    elif rules.dice != 6 or rules.bank_step or rules.bank_needs_single or _singles_alone(rules):
        _check_first_bank(rules)


def _singles_alone(rules: Keys) -> bool:
    return rules.combinations == "full-throw"


def _check_landing(rules: Keys, step: int) -> None:
    amounts = {"target": rules.target}
    if has_streak_penalty(rules) and isinstance(rules.streak_penalty, int):
        amounts |= {"streak_penalty": rules.streak_penalty, "score_floor": rules.score_floor}
    for key, points in amounts.items():
        if points % step:
            raise SimfarkleError(
                f"exact_target needs {key} to be a multiple of {step:,}, the step in which these "
                f"rules score. With {points:,}, a player could never land on the target."
            )
    if not any(keep.points == step for roll in full_rolls(rules) for keep in keeps_of(rules, roll)):
        raise SimfarkleError(
            f"exact_target would strand a player who is {step:,} short, since no keep of a first "
            f"roll scores just that. Let a single die score {step:,}, or use rounder scores."
        )


def _check_first_bank(rules: Keys) -> None:
    by_roll = rules.opening_counts == "roll"
    most = max(rules.nothing, *splits(rules, rules.dice).values())
    if by_roll and most < rules.opening:
        raise SimfarkleError(
            f"opening of {rules.opening:,} in one keep is out of reach: the best keep of "
            f"{rules.dice} dice scores {most:,}. Lower it."
        )
    ends = _one_pass(rules)
    if rules.hot_dice != "off" and max(total for total, _ in ends) >= rules.hot_dice_from:
        return
    least = max(rules.min_bank, rules.opening)
    if not any(
        total >= least and single >= rules.bank_needs_single and not total % (rules.bank_step or 1)
        for total, single in ends
    ):
        raise SimfarkleError(
            f"Nobody could ever bank: hot dice end the turn, and no total of {rules.dice} dice "
            "meets opening, min_bank, bank_step and bank_needs_single together. Relax one of them."
        )


def _one_pass(rules: Keys) -> set[tuple[int, bool]]:
    """The totals to be had before any die is rolled afresh, and if the last keep held a single."""
    totals: list[set[int]] = [*(set() for _ in range(rules.dice)), {0}]  # by the dice left
    ends = {(rules.nothing, False)}
    for rolled in range(rules.dice, 0, -1):
        keeps = (Keep(dice, n, rolled - len(dice)) for dice, n in splits(rules, rolled).items())
        for left, points, single in {
            (keep.dice_left, keep.points, holds_single(rules, keep))
            for keep in keeps
            if keep.dice_left >= 0
        }:
            totals[left] |= (after := {total + points for total in totals[rolled]})
            ends |= {(total, single) for total in after}
    return ends
