"""The policy that plays the Farkle card."""

from collections.abc import Sequence

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import Named
from simfarkle.farkle.model.graph import BANK, OPENED, QUALIFIED, ROLL, turn_graph
from simfarkle.farkle.model.loadouts import first_pool
from simfarkle.farkle.model.position import Move, Position
from simfarkle.farkle.model.state import House, house_of, last_turns_at
from simfarkle.farkle.policies.base import Policy, reached
from simfarkle.farkle.policies.card_plan import card_plan, loadout_card
from simfarkle.farkle.policies.card_sheet import (
    AS_USUAL,
    Observation,
    Sheet,
    always_kept,
    card_banks,
    kept_to_bank,
    observe,
    press_from,
)
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.scoring import Keep, hand_left, keeps_of


class Card(Named, Policy):
    """What the printed card says, for the rules and the number of players that it meets.

    With weighted dice, it is the card for that loadout.
    """

    name = "card"
    _revision = 2
    _keep_rule = "simple"
    _minds_the_finish = True

    def bank(self, turn: Turn) -> bool:
        if pool := turn._held.pool:
            return reached(turn, loadout_card(turn.rules, pool).bank_at)
        return bool(card_banks(*_read(turn), turn.total, turn.dice))

    def press(self, turn: Turn) -> bool:
        if turn._held.pool:
            return super().press(turn)
        sheet, _, seen = _read(turn)
        return bool(turn.total >= press_from(sheet, seen, turn.dice))

    def _simple_keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        if not (pool := turn._held.pool):
            return super()._simple_keep(turn, options)
        bonus = loadout_card(turn.rules, pool).bonus
        best = max(options, key=lambda keep: keep.points + bonus[hand_left(keep) - 1])
        return options[0] if self._would_bank(turn, best) else best

    def _takes_most(self, turn: Turn, most: Keep) -> bool:
        sheet, _, seen = _read(turn)
        if always_kept(sheet, most.points, most.dice_left):
            return True
        finishes = turn.total + most.points >= seen.to_finish
        return bool(kept_to_bank(sheet, turn.dice, finishes)) and self._would_bank(turn, most)


def move_to_win(position: Position, moves: Sequence[Move], players: int) -> Move | None:
    """The card's choice among the legal moves, early in a level game. None where the card plays
    for points, and if that is plain from the rules, no card is fitted."""
    rules, step = position.rules, turn_graph(position.rules).step
    highest = max(move.level for move in moves) * step
    house = house_of(rules, players)
    finishing = house.last_turns and not house.exact and highest >= house.points
    if first_pool(position.loadouts) or not (rules.press or players > 2 or finishing):
        return None
    plan = card_plan(rules, players)
    if not (plan.by_wins or (finishing and AS_USUAL not in plan.sheet.leads)):
        return None
    card, opened, least = Card(), position.stage == OPENED, house.unit

    def turn(total: int, dice: int) -> Turn:
        return Turn(
            total,
            dice,
            score=least if opened else 0,
            opponents=[least] * (players - 1),
            opened=opened,
            qualified=position.stage == QUALIFIED,
            rules=rules,
        )

    before = turn(position.total, position.dice)
    if position.roll is None:
        return next(move for move in moves if bool(move.level) == card.press(before))
    legal = {move.keep for move in moves}
    keep = card.keep(before, [keep for keep in keeps_of(rules, position.roll) if keep in legal])
    ways = {move.action: move for move in moves if move.keep == keep}
    banks = card.bank(turn(position.total + keep.points, keep.dice_left or rules.dice))
    return ways.get(BANK if banks else ROLL) or next(iter(ways.values()))


def _read(turn: Turn) -> tuple[Sheet, House, Observation]:
    """A turn with no opponents is taken as level with one."""
    points = turn.score, *(turn.opponents or [turn.score])
    if len(points) > limits.DICE_PLAYERS:
        raise SimfarkleError(
            f"A card is for 2 to {limits.DICE_PLAYERS} players, not {len(points)}."
        )
    sheet, house = card_plan(turn.rules, len(points)).sheet, house_of(turn.rules, len(points))
    scores, place = [each // house.unit for each in points], (turn.seat or 1) - 1
    last_turns = max(last_turns_at(house, scores, place, turn.round or 0), turn.last_turn)
    return sheet, house, observe(sheet, house, scores, 0, place, last_turns)
