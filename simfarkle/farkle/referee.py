"""Follows a written game by the rules, and says what is wrong with a turn that breaks them."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.report.phrases import listed, number_word
from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, ROLL, WIN, turn_graph
from simfarkle.farkle.model.position import Move, can_offer, moves_after, press_moves
from simfarkle.farkle.model.state import (
    house_of,
    is_opened,
    new_states,
    open_to_press,
    pass_the_dice,
    room_at,
    why_not_banked,
)
from simfarkle.farkle.notation import Throw, WrittenTurn, parse_turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, keeps_of
from simfarkle.farkle.wording import dice_count

_moves_after = functools.lru_cache(maxsize=2**15)(moves_after)
LONGEST_CHECKED = 4096
"""In levels. Finding whether a higher bank can be made would take seconds."""


class Decision(NamedTuple):
    roll: Faces
    """Empty for a press on offer."""
    level: int
    """Before the roll; or on offer."""
    moves: list[Move]
    made: Move | None
    """None for a farkle."""


class CheckedTurn(NamedTuple):
    decisions: list[Decision]
    noted: bool
    """Whether its dice are known to the end."""
    ending: int
    level: int
    phase: int | None
    """None for a bank whose spare dice are not known."""


class Referee:
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.graph, self.house = rules, turn_graph(rules), house_of(rules, players)
        self.states = [new_states(self.house, 1)]
        """Before each turn, and after the last."""
        self.turns: list[CheckedTurn] = []
        self.shares: list[float] = []
        """Of the win, by seat, once the game is over."""

    @property
    def scores(self) -> list[int]:
        """By seat."""
        return list(
            (np.roll(self.states[-1].scores[0], len(self.turns)) * self.house.unit).tolist()
        )

    @property
    def _score(self) -> int:
        """The mover's, in units."""
        return int(self.states[-1].scores[0, 0])

    def play(self, text: str) -> bool:
        """One more turn. Returns whether the game is over."""
        turn, house = self._check(parse_turn(text, self.graph.dice)), self.house
        state, edges = self.states[-1].copy(), self.graph.edges
        winners = pass_the_dice(house, edges, state, 0, turn.ending, turn.level, turn.phase or 0)
        state.offer_level[:] *= turn.phase is not None and house.players > 1
        if winners:
            won = np.roll(winners >> np.arange(house.players) & 1, len(self.turns))
            self.shares = (won / won.sum()).tolist()
        self.states.append(state)
        self.turns.append(turn)
        return bool(winners)

    def _check(self, written: WrittenTurn) -> CheckedTurn:
        graph, state, decisions = self.graph, self.states[-1], []
        stage, offer = graph.stage(is_opened(self._score)), int(state.offer_level[0])
        move = Move(None, ROLL, 0, graph.phase(graph.dice, stage))
        if written.pressed and not offer:
            raise SimfarkleError(f"there is nothing to press: {self._why_no_press()}.")
        if offer and (written.throws or written.pressed is not None):
            moves = press_moves(graph, stage, offer, self._dice(int(state.offer_phase[0])))
            move = moves[not written.pressed]
            decisions.append(Decision((), offer, moves, move))
        throws = list(self._counted_throws(written))
        for place, throw in enumerate(throws, 1):
            self._check_count(throw.faces, move)
            stage = int(graph.phases["stage"][move.phase])
            room = int(room_at(self.house, self._score))
            moves = _moves_after(
                self.rules, move.level * graph.step, throw.faces, stage, room, True
            )
            made = self._move(throw, moves, written.ending if place == len(throws) else ROLL)
            decisions.append(Decision(throw.faces, move.level, moves, made))
            if made is None or made.action == WIN:
                return CheckedTurn(decisions, True, WIN if made else FARKLE, move.level, move.phase)
            move = made
            if move.level * graph.step > limits.POINTS:
                raise SimfarkleError(f"a turn total cannot pass {limits.POINTS:,}.")
        if move.action == ROLL:
            return self._without_dice(written, move, decisions)
        self._check_bank(written, move)
        return CheckedTurn(decisions, True, move.action, move.level, move.phase)

    def _dice(self, phase: int) -> int:
        return int(self.graph.phases["dice"][phase])

    def _why_no_press(self) -> str:
        last = self.turns[-1] if self.turns and self.house.players > 1 else None
        if not self.rules.press:
            return "these rules have no press. If yours do, add the line 'set: press=true'"
        if last is None or last.ending != BANK:
            return "a press follows another player's bank"
        if last.phase is None:
            return "add the dice that the last bank left to its line, as in 'bank 450 leaving 2'"
        if self.graph.phases["offer"][last.phase] == NO_OFFER:
            return "the last bank left no dice"
        if not open_to_press(self.house, self._score, is_opened(self.states[-1].scores).all()):
            who = "they have" if self.house.press_own else "every player has"
            return f"nobody may until {who} a score"
        return f"that total would take you to the exact target of {self.rules.target:,}, or past it"

    def _counted_throws(self, written: WrittenTurn) -> Iterator[Throw]:
        """Without the misses of a lone die that is thrown again."""
        tries, misses = self.rules.last_die_tries, 0
        for place, throw in enumerate(written.throws, 1):
            missed = len(throw.faces) == 1 and not keeps_of(self.rules, throw.faces)
            misses, later = (misses + 1) * missed, written.throws[place : place + 1]
            if not 0 < misses < tries or throw.keep or (not later and written.ending is not None):
                yield throw
            elif not later or len(later[0].faces) > 1:
                raise SimfarkleError(
                    f"a lone die that misses is thrown again, up to {number_word(tries)} times in "
                    "all. Give its next throw after a comma, or end with farkle."
                )

    def _check_count(self, faces: Faces, last: Move) -> None:
        dice = self._dice(last.phase)
        if len(faces) == dice:
            return
        why = f"you pressed {_in_words(dice)}" if last.level else "a turn starts afresh"
        if last.keep:
            why = (
                f"you kept {_in_words(len(last.keep.dice))}"
                if last.keep.dice_left
                else "all the dice scored"
            )
        count = number_word(len(faces)) if len(faces) <= self.graph.dice else len(faces)
        offer, fix = self.states[-1].offer_phase[0], ""
        if not last.level and self.states[-1].offer_level[0] and len(faces) == self._dice(offer):
            fix = " If you pressed, start the turn with press."
        elif len(faces) == 1:
            fix = " Commas part the rolls, so write each roll's dice without them."
        raise SimfarkleError(f"{why}, so this roll has {number_word(dice)}, not {count}.{fix}")

    def _move(self, throw: Throw, moves: list[Move], then: int | None) -> Move | None:
        """`then` is what the line says came next: another roll, an ending, or nothing."""
        if not moves or moves[0].action == WIN:
            ending = WIN if moves else FARKLE
            if then in (None, ending) and throw.keep in (None, throw.faces * bool(moves)):
                return moves[0] if moves else None
            why = "wins at once" if moves else "is a farkle"
            if not moves and keeps_of(self.rules, throw.faces):
                why += ", since every keep would pass the exact target"
            raise SimfarkleError(f"{dice_text(throw.faces)} {why}, so the turn ends there.")
        keep = self._keep(throw, moves)
        options = {move.action: move for move in moves if move.keep == keep}
        # A farkle straight after a keep is one whose dice nobody noted.
        if move := options.get(ROLL if then == FARKLE else then or FARKLE):
            return move
        if ROLL not in options and then in (None, WIN):
            return options.popitem()[1]
        raise SimfarkleError(self._why_not(keep, options, then))

    def _keep(self, throw: Throw, moves: list[Move]) -> Keep:
        keeps = {move.keep.dice: move.keep for move in moves if move.keep}
        if throw.keep in keeps or (throw.keep is None and len(keeps) == 1):
            return keeps[throw.keep or next(iter(keeps))]
        roll, legal = dice_text(throw.faces), listed(map(dice_text, keeps), "or")
        if throw.keep is None:
            raise SimfarkleError(f"{roll} scores, so say what you kept: keep {legal}.")
        why = "is not a scoring keep of"
        if any(throw.keep.count(face) > throw.faces.count(face) for face in throw.keep):
            why = "is not among"
        elif throw.keep in (keep.dice for keep in keeps_of(self.rules, throw.faces)):
            why = "would pass the exact target, from"
        raise SimfarkleError(f"{dice_text(throw.keep)} {why} {roll}. You could keep {legal}.")

    def _why_not(self, keep: Keep, options: dict[int, Move], then: int | None) -> str:
        _, _, level, phase = next(iter(options.values()))
        total, rules = level * self.graph.step, self.rules
        roll = f"a comma and the next roll, of {_in_words(self._dice(phase))}"
        fix = listed(
            (roll if each == ROLL else "bank" if each == BANK else "stop" for each in options), "or"
        )
        why = "the turn is not over" if ROLL in options else "you may not roll on"
        if then == BANK:
            why = f"{total:,} may not be banked" + why_not_banked(
                rules, self._score * self.house.unit + total, total
            )
            if ":" not in why:
                why += f": {self._why_barred(keep, phase)}"
        return f"after keeping {dice_text(keep.dice)}, {why}. Follow that keep with {fix}."

    def _why_barred(self, keep: Keep, phase: int) -> str:
        if self.graph.phases["twin"][phase] >= self.graph.dice:
            return "a bank must follow a keep with a single die that scores"
        if not keep.dice_left and self.rules.hot_dice == "forced":
            return "hot dice must be rolled"
        return f"a first bank needs one keep of {self.rules.opening:,}"

    def _check_bank(self, written: WrittenTurn, move: Move) -> None:
        total, left = move.level * self.graph.step, self._dice(move.phase) % self.graph.dice
        if written.total not in (None, total):
            raise SimfarkleError(
                f"these keeps make a turn total of {total:,}, not {written.total:,}."
            )
        if written.leaving not in (None, left, self._dice(move.phase)):
            raise SimfarkleError(f"the last keep leaves {dice_count(left)}, not {written.leaving}.")

    def _without_dice(
        self, written: WrittenTurn, last: Move, decisions: list[Decision]
    ) -> CheckedTurn:
        graph, rules, ending = self.graph, self.rules, written.ending
        if ending == BANK:
            level = self._checked_total(written, last)
            phase = None if written.leaving is None else graph.phase(written.leaving)
            return CheckedTurn(decisions, False, BANK, level, phase)
        if ending == WIN and not rules.instant_win:
            raise SimfarkleError(
                "no throw wins at once under these rules. Write bank and the total."
            )
        return CheckedTurn(decisions, False, ending or FARKLE, last.level, last.phase)

    def _checked_total(self, written: WrittenTurn, last: Move) -> int:
        """As a level."""
        graph, rules, total, leaving = self.graph, self.rules, written.total, written.leaving
        if not total:
            raise SimfarkleError("give the points banked, as in 'bank 450', or write farkle.")
        if leaving is not None and leaving > graph.dice:
            raise SimfarkleError(f"a bank leaves at most {dice_count(graph.dice)}, not {leaving}.")
        level, room = total // graph.step, room_at(self.house, self._score)
        counts = range(1, graph.dice + 1) if leaving is None else [leaving or graph.dice]
        why = why_not_banked(rules, self._score * self.house.unit + total, total)
        if total % graph.step:
            why = f": these rules score in steps of {graph.step:,}"
        elif level <= last.level:
            why = f": a press of {last.level * graph.step:,} must be added to"
        elif level > room:
            why = f": it would pass the exact target of {rules.target:,}"
        elif not why and level < min(room, LONGEST_CHECKED):
            ways = [dice for dice in range(1, graph.dice + 1) if can_offer(rules, total, dice)]
            if not set(ways) & set(counts):
                left = listed((str(dice % graph.dice) for dice in ways), "or")
                why = (
                    f" leaving {leaving}, only leaving {left}"
                    if ways
                    else ": no keeps add up to it"
                )
        if why:
            raise SimfarkleError(f"{total:,} cannot be banked{why}.")
        return level


def _in_words(dice: int) -> str:
    return f"{number_word(dice)} {'die' if dice == 1 else 'dice'}"
