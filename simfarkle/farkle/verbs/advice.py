"""What to keep and whether to press: for points, or given the scores, to win."""

import time
from typing import TYPE_CHECKING, Any, NamedTuple

from simfarkle.core.inputs.dice import Dice, parse_dice
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_count, reads_switches
from simfarkle.core.policies.base import policy_name
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.report.results import Advice
from simfarkle.core.run.options import check_run, parse_trials
from simfarkle.core.run.seeds import resolve_seed
from simfarkle.farkle.model.game import is_opened
from simfarkle.farkle.model.loadouts import (
    ASIDE,
    LoadoutsLike,
    first_pool,
    parse_loadouts,
    parse_shown,
)
from simfarkle.farkle.model.position import Position
from simfarkle.farkle.model.reachable import can_offer, can_roll, can_roll_hand
from simfarkle.farkle.model.standing import Counts, Standing, check_offer, parse_standing
from simfarkle.farkle.ranking import ROLLOUTS, rank, rank_by_rollouts
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.verbs.advice_words import advice_in_words, rollouts_in_words
from simfarkle.farkle.verbs.hands import with_loadouts
from simfarkle.farkle.verbs.questions import (
    cap_note,
    parse_cap,
    parse_farkle_cost,
    parse_stage,
    parse_total,
)
from simfarkle.farkle.wins.methods import AUTO, ESTIMATE, parse_method
from simfarkle.farkle.wording import (
    dice_count,
)

if TYPE_CHECKING:
    from simfarkle.farkle.policies.text import PoliciesLike

_CANNOT_ARISE = "This position cannot arise under these rules"


class _Asked(NamedTuple):
    """How the chances are to be found, as the user gave it."""

    method: str
    rollouts: Count | None
    against: object


@reads_switches
def advise(
    dice: Dice,
    rules: RulesLike = None,
    *,
    turn_total: Count = 0,
    unopened: bool = False,
    qualified: bool = False,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    cap: Count | None = None,
    scores: Counts | None = None,
    players: Count | None = None,
    farkles: Counts | None = None,
    seat: Count | None = None,
    method: str = "auto",
    rollouts: Count | None = None,
    against: "PoliciesLike | None" = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Every legal move after a roll, best first. `turn_total` is the total before this roll.

    Moves are ranked by expected points. With `scores` (yours first, in turn order) they are ranked
    by the chance of winning: exactly where that is quick, and otherwise by estimate, unless
    `method` says which. `rollouts` or `against` simulates games against those rivals instead.
    Under `equal_turns`, `seat` says where you sit; 1 started the game.

    With a `loadout`, or one for each score, give the faces in its order, as in "15x3J4": x is a
    die set aside, and J a joker. By points, the turn counts for at most `cap`.
    """
    rules, most = Rules.load(rules), parse_cap(cap)
    total = parse_total(rules, turn_total)
    if qualified and total < rules.opening:
        raise SimfarkleError(
            f"After a keep of {rules.opening:,}, the turn total cannot be {total:,}. "
            "Give --turn-total, or leave out --qualified."
        )
    standing, stage = _parse_game(rules, scores, farkles, seat, unopened, qualified)
    if standing and most:
        raise SimfarkleError("The scores say how many points you need, so leave out --cap.")
    loadouts = parse_loadouts(rules, loadout, catalogue, len(standing.scores) if standing else 1)
    shown = parse_shown(dice, loadouts[0]) if loadouts else parse_dice(dice, 1, rules.dice)
    rolled = [place for place, face in enumerate(shown) if face != ASIDE]
    faces = tuple(sorted(shown[place] for place in rolled))
    if standing and rules.exact_target and standing.scores[0] + total >= rules.target:
        raise SimfarkleError(
            f"With {standing.scores[0]:,} banked, a turn total of {total:,} reaches the exact "
            f"target of {rules.target:,}, so there is no roll. Give the total before this roll."
        )
    notes, pool = cap_note(most), first_pool(loadouts)
    if len(faces) < rules.dice and not total:
        notes.append("The turn total is taken as 0; give the points already kept as --turn-total.")
    elif pool and not can_roll_hand(rules, total, pool, loadouts[0].hand(rolled)):
        notes.append(f"{_CANNOT_ARISE}: those dice are never left on a turn total of {total:,}.")
    elif not pool and not can_roll(rules, total, len(faces)):
        roll = f"nobody rolls {dice_count(len(faces))} on a turn total of {total:,}"
        notes.append(f"{_CANNOT_ARISE}: {roll}.")
    position = Position(
        rules, total, len(faces), faces, stage, standing, 0.0, most, loadouts, shown
    )
    how = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    asked = _Asked(method, rollouts, against)
    return with_loadouts(_advice(position, farkles, unopened, notes, asked, how), loadouts)


@reads_switches
def press(
    dice: Count,
    turn_total: Count,
    rules: RulesLike = None,
    *,
    unopened: bool = False,
    scores: Counts | None = None,
    players: Count | None = None,
    farkles: Counts | None = None,
    seat: Count | None = None,
    method: str = "auto",
    rollouts: Count | None = None,
    against: "PoliciesLike | None" = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Whether to take over a bank of `turn_total` that left `dice` dice, or start fresh.

    `scores` are as for `advise`; the last is the banker's, with that bank included.
    """
    rules = Rules.load(rules)
    count, total = parse_count(dice, "dice", 1, rules.dice), parse_total(rules, turn_total)
    if not rules.press:
        raise SimfarkleError(f"The rules {rules.name!r} have no press. Add it: --set press=true.")
    if unopened and not rules.press_unopened:
        raise SimfarkleError("Nobody presses before opening, unless you set press_unopened.")
    if count == rules.dice and not rules.press_hot_dice:
        raise SimfarkleError(
            f"Hot dice cannot be pressed. Give 1 to {count - 1} dice, or set press_hot_dice."
        )
    standing, stage = _parse_game(rules, scores, farkles, seat, unopened, False)
    landed = standing and rules.exact_target and standing.scores[-1] == rules.target
    if not (total and landed) and (
        total < max(rules.min_bank, 1) or total % (rules.bank_step or 1)
    ):
        raise SimfarkleError(f"A turn total of {total:,} cannot have been banked, so not pressed.")
    if standing:
        check_offer(rules, standing, count, total)
    impossible = f"{_CANNOT_ARISE}: no bank of {total:,} leaves {dice_count(count)}."
    notes = [] if landed or can_offer(rules, total, count) else [impossible]
    position = Position(rules, total, count, None, stage, standing)
    how = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    return _advice(position, farkles, unopened, notes, _Asked(method, rollouts, against), how)


def _parse_game(
    rules: Rules,
    scores: Counts | None,
    farkles: Counts | None,
    seat: Count | None,
    unopened: bool,
    qualified: bool,
) -> tuple[Standing | None, int]:
    """The standing, if the aim is to win, and the mover's stage."""
    if scores is None:
        if seat is not None:
            raise SimfarkleError("Where you sit matters only for the win. Give --scores too.")
        return None, parse_stage(rules, unopened, qualified)
    if unopened:
        raise SimfarkleError("The scores say who has opened, so leave out --unopened.")
    standing = parse_standing(rules, scores, farkles, seat)
    return standing, parse_stage(rules, not is_opened(standing.scores[0]), qualified)


def _advice(
    position: Position,
    farkles: Counts | None,
    unopened: bool,
    notes: list[str],
    asked: _Asked,
    how: dict[str, Any],
) -> Advice:
    """Exact advice needs no options of a simulation, but they are checked all the same."""
    method, rivals = parse_method(asked.method), given_policies(asked.against)
    trials = None if asked.rollouts is None else parse_trials(asked.rollouts, "rollouts")
    check_run(how["seed"], how["workers"], how["checkpoint"])
    if position.standing is None:
        if rivals or method == ESTIMATE:
            raise SimfarkleError(
                "--against and --method are for playing to win. Give --scores too."
            )
        cost, on_streaks = parse_farkle_cost(position.rules, farkles, first_pool(position.loadouts))
        position = position._replace(farkle_cost=cost)
        return advice_in_words(position, rank(position), unopened, on_streaks + notes)
    players = len(position.standing.scores)
    simulating = trials or how["checkpoint"] is not None or how["executor"] is not None
    if rivals or (simulating and players > 2):
        from simfarkle.farkle.play.races import seat_opponents

        if method != AUTO:
            raise SimfarkleError(
                f"Rollouts are a method of their own. Leave out --method {method}."
            )
        others = seat_opponents(rivals, players)
        ranking = rank_by_rollouts(position, others, trials or ROLLOUTS, **how)
        return rollouts_in_words(position, ranking, [*map(policy_name, others)], notes)
    if trials:
        notes.append("Two players need no rollouts. For them all the same, give --against.")
    began, ranking = time.perf_counter(), rank(position, method, how["workers"])
    # Rollouts were the only method for three or more, so programs may read these keys.
    more = {
        "rollouts": 0,
        "seed": resolve_seed(how["seed"] or 0),
        "seconds": time.perf_counter() - began,
    }
    return advice_in_words(position, ranking, unopened, notes, more if players > 2 else {})
