"""What to keep and whether to press: for points, or given the scores, to win."""

from typing import TYPE_CHECKING, Any, NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import Dice, parse_dice
from simfarkle.core.inputs.parsing import Count, parse_count, reads_switches
from simfarkle.core.policies.base import policy_name
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.report.results import Advice
from simfarkle.core.run.jobs import check_run, parse_trials
from simfarkle.farkle.api.advice_words import (
    alone_in_words,
    chances_in_words,
    points_in_words,
    rollouts_in_words,
)
from simfarkle.farkle.api.questions import (
    farkle_cost_and_note,
    parse_need,
    parse_own_streak,
    parse_stage,
    parse_total,
    with_loadouts,
)
from simfarkle.farkle.model.graph import NEVER, turn_graph
from simfarkle.farkle.model.loadouts import (
    ASIDE,
    LoadoutsLike,
    first_pool,
    parse_loadouts,
    parse_shown,
)
from simfarkle.farkle.model.position import (
    Position,
    can_offer,
    can_roll,
    can_roll_hand,
    last_total,
    legal_moves,
)
from simfarkle.farkle.model.state import Counts, Standing, check_offer, is_opened, parse_standing
from simfarkle.farkle.ranking import ROLLOUTS, rank, rank_by_rollouts
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.value.methods import AUTO, parse_method
from simfarkle.farkle.value.value_function import ESTIMATE
from simfarkle.farkle.wording import dice_count

if TYPE_CHECKING:
    from simfarkle.farkle.policies.text import PoliciesLike

_CANNOT_ARISE = "This position cannot arise under these rules"


class _Asked(NamedTuple):
    """The options that `advise` and `press` share, as the user gave them."""

    unopened: bool
    players: Count | None
    farkles: Counts | None
    method: str
    rollouts: Count | None
    against: object
    run: dict[str, Any]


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
    round: Count | None = None,
    method: str = "auto",
    rollouts: Count | None = None,
    against: "PoliciesLike | None" = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Every legal move after a roll, best first. `turn_total` is the total before this roll.

    Moves are ranked by expected points, but a bank that wins from any score comes first. Under the
    press, or given the number of `players`, the verdict follows that table's card.

    With `scores` (yours first, in turn order) moves are ranked by the chance of winning: exactly
    where that is quick, and otherwise by estimate, unless `method` says which. `rollouts` or
    `against` simulates games against those rivals instead.
    Under `equal_turns` or `rounds`, `seat` says where you sit, and 1 started the game; `round`
    counts from 1 too. With one score, you play alone: for the fewest turns, or the most points.

    With a `loadout`, or one for each score, give the faces in its order, as in "15x3J4": x is a
    die set aside, and J a joker. By points, `cap` is how many you still need.
    """
    rules = Rules.load(rules)
    total, need = parse_total(rules, turn_total), parse_need(rules, cap)
    if qualified and total < rules.opening:
        raise SimfarkleError(
            f"After a keep of {rules.opening:,}, the turn total cannot be {total:,}. "
            "Give --turn-total, or leave out --qualified."
        )
    standing, stage = _parse_game(rules, scores, farkles, seat, round, unopened, qualified)
    if standing and need:
        raise SimfarkleError("The scores say how many points you need, so leave out --cap.")
    loadouts = parse_loadouts(rules, loadout, catalogue, len(standing.scores) if standing else 1)
    shown = parse_shown(dice, loadouts[0]) if loadouts else parse_dice(dice, 1, rules.dice)
    rolled = [place for place, face in enumerate(shown) if face != ASIDE]
    faces = tuple(sorted(shown[place] for place in rolled))
    last = last_total(rules, unopened)
    to_go = rules.target - standing.scores[0] if standing else min(need or NEVER, last)
    if rules.exact_target and total >= to_go:
        raise SimfarkleError(
            f"With {to_go:,} to go, a turn total of {total:,} reaches the exact target, so there "
            "is no roll. Give the total before this roll."
        )
    notes, pool = [], first_pool(loadouts)
    if len(faces) < rules.dice and not total:
        notes.append("The turn total is taken as 0; give the points already kept as --turn-total.")
    elif pool and not can_roll_hand(rules, total, pool, loadouts[0].hand(rolled)):
        notes.append(f"{_CANNOT_ARISE}: those dice are never left on a turn total of {total:,}.")
    elif not pool and not can_roll(rules, total, len(faces)):
        roll = f"nobody rolls {dice_count(len(faces))} on a turn total of {total:,}"
        notes.append(f"{_CANNOT_ARISE}: {roll}.")
    position = Position(
        rules, total, len(faces), faces, stage, standing, 0.0, need, loadouts, shown
    )
    if not standing and _most_kept(position) >= last:
        position = position._replace(cap=to_go)
    run = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    asked = _Asked(unopened, players, farkles, method, rollouts, against, run)
    return with_loadouts(_advice(position, asked, notes), loadouts)


def _most_kept(position: Position) -> int:
    """The highest turn total that a keep makes."""
    level = max((move.level for move in legal_moves(position)), default=0)
    return level * turn_graph(position.rules).step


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
    round: Count | None = None,
    method: str = "auto",
    rollouts: Count | None = None,
    against: "PoliciesLike | None" = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Advice:
    """Whether to take over a bank of `turn_total` that left `dice` dice, or start fresh.

    `players` and `scores` are as for `advise`. The last score is the banker's, after that bank.
    """
    rules = Rules.load(rules)
    count, total = parse_count(dice, "dice", 1, rules.dice), parse_total(rules, turn_total)
    if not rules.press:
        raise SimfarkleError(f"The rules {rules.name!r} have no press. Add it: --set press=true.")
    if unopened and rules.press_unopened is not True:
        raise SimfarkleError("Nobody presses before opening, unless press_unopened is true.")
    if count == rules.dice and not rules.press_hot_dice:
        raise SimfarkleError(
            f"Hot dice cannot be pressed. Give 1 to {count - 1} dice, or set press_hot_dice."
        )
    standing, stage = _parse_game(rules, scores, farkles, seat, round, unopened, False)
    landed = standing and rules.exact_target and standing.scores[-1] == rules.target
    if not (total and landed) and (
        total < max(rules.min_bank, 1) or total % (rules.bank_step or 1)
    ):
        raise SimfarkleError(f"A turn total of {total:,} cannot have been banked, so not pressed.")
    if standing:
        check_offer(rules, standing, count, total)
    impossible = f"{_CANNOT_ARISE}: no bank of {total:,} leaves {dice_count(count)}."
    arises = can_offer(rules, total, count) and (standing or total < last_total(rules, True))
    notes = [] if landed or arises else [impossible]
    position = Position(rules, total, count, None, stage, standing)
    run = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    asked = _Asked(unopened, players, farkles, method, rollouts, against, run)
    return _advice(position, asked, notes)


def _parse_game(
    rules: Rules,
    scores: Counts | None,
    farkles: Counts | None,
    seat: Count | None,
    round: Count | None,
    unopened: bool,
    qualified: bool,
) -> tuple[Standing | None, int]:
    """The standing, if the aim is to win, and the mover's stage."""
    if scores is None:
        if option := _given(seat=seat, round=round):
            raise SimfarkleError(f"{option} matters only for the win. Give --scores too.")
        return None, parse_stage(rules, unopened, qualified)
    if unopened:
        raise SimfarkleError("The scores say who has opened, so leave out --unopened.")
    standing = parse_standing(rules, scores, farkles, seat, round=round, fewest=1)
    return standing, parse_stage(rules, not is_opened(standing.scores[0]), qualified)


def _advice(position: Position, asked: _Asked, notes: list[str]) -> Advice:
    method, rivals, run = parse_method(asked.method), given_policies(asked.against), asked.run
    trials = None if asked.rollouts is None else parse_trials(asked.rollouts, "rollouts")
    check_run(run["seed"], run["workers"], run["checkpoint"])
    players = _parse_players(position, asked.players)
    simulating = _given(rollouts=trials, against=rivals or None)
    of_a_simulation = _given(scheduler=run["executor"], checkpoint=run["checkpoint"])
    if position.standing is None:
        solving = _given(method=method if method == ESTIMATE else None)
        if option := simulating or of_a_simulation or solving:
            raise SimfarkleError(
                f"{option} is for playing to win. Give --scores too, or leave it out."
            )
        streak = parse_own_streak(position.rules, asked.farkles)
        cost, on_streak = farkle_cost_and_note(
            position.rules, streak, first_pool(position.loadouts)
        )
        position = position._replace(farkle_cost=cost)
        return points_in_words(position, asked.unopened, players, streak, on_streak + notes)
    if not simulating:
        if of_a_simulation:
            raise SimfarkleError(
                f"{of_a_simulation} is for a simulation, and this advice needs none. "
                "Leave it out, or ask for one with --rollouts 100k."
            )
        in_words = chances_in_words if len(position.standing.scores) > 1 else alone_in_words
        return in_words(position, rank(position, method, run["workers"]), notes)
    from simfarkle.farkle.engine.rollouts import seat_opponents

    if len(position.standing.scores) == 1:
        raise SimfarkleError(f"{simulating} is for a game with rivals. Give their scores too.")
    if method != AUTO:
        raise SimfarkleError(f"Rollouts are a method of their own. Leave out --method {method}.")
    others = seat_opponents(rivals, len(position.standing.scores))
    ranking = rank_by_rollouts(position, others, trials or ROLLOUTS, **run)
    return rollouts_in_words(position, ranking, [*map(policy_name, others)], notes)


def _given(**options: object) -> str:
    """The flag of the first that has a value, if any has."""
    return next((f"--{name}" for name, value in options.items() if value is not None), "")


def _parse_players(position: Position, players: Count | None) -> int:
    if players is None:
        return 2
    standing = position.standing
    count = parse_count(players, "players", 1 if standing else 2, limits.DICE_PLAYERS)
    if standing and len(standing.scores) != count:
        raise SimfarkleError(f"{count} players need {count} scores, not {len(standing.scores)}.")
    if not standing and first_pool(position.loadouts):
        raise SimfarkleError(
            "The card for weighted dice is the same at any table. Leave out --players."
        )
    return count
