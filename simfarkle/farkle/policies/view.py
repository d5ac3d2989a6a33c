"""What a policy is shown."""

from collections.abc import Sequence
from typing import NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.parsing import parse_count, parse_counts, parse_switch
from simfarkle.core.policies.determinism import Reads
from simfarkle.farkle.keys import has_seats
from simfarkle.farkle.model.graph import OPENED, QUALIFIED, TurnGraph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.wording import dice_count

GAME_PARTS = SCORE, OPPONENTS, LAST_TURN, FARKLES, OPPONENT_FARKLES, SEAT = 1, 2, 4, 8, 16, 32
"""The parts of the game that a policy can read, as bits of `Reads.parts`."""
_MOST = 10**15

Situation = tuple[int, Sequence[int], int, int, Sequence[int], int]
"""The game around a turn, with its parts in that order. The third is 1 on a last turn; or under
`rounds`, the turns left in the game. The last is a place, from 0."""


class Held(NamedTuple):
    """Which dice a position has, at a table where some are weighted."""

    pools: tuple[Pool, ...] = ()
    """The player's; and then the rival's, where there is just one."""
    hand: int = 0

    @property
    def pool(self) -> Pool:
        return self.pools[0] if self.pools else FAIR


_ALL_FAIR = Held()


class Turn:
    """A position in a turn. It is read-only, and notes what was read of the game around it."""

    __slots__ = ("_dice", "_game", "_held", "_opened", "_qualified", "_reads", "_rules", "_total")

    def __init__(
        self,
        total: int,
        dice: int,
        *,
        score: int = 0,
        opponents: Sequence[int] = (),
        opened: bool = True,
        last_turn: bool = False,
        farkles: int = 0,
        opponent_farkles: Sequence[int] = (),
        qualified: bool = False,
        seat: int = 1,
        round: int = 1,
        rules: RulesLike = None,
    ) -> None:
        self._total, self._dice = _points(total, "total"), _points(dice, "dice")
        self._opened = parse_switch(opened, "opened")
        self._qualified = parse_switch(qualified, "qualified")
        self._rules, self._reads, self._held = Rules.load(rules), Reads(), _ALL_FAIR
        others = parse_counts(opponents, "opponents", -_MOST, _MOST)
        place = parse_count(seat, "seat", 1, limits.DICE_PLAYERS) - 1
        left = int(parse_switch(last_turn, "last_turn"))
        if rounds := self._rules.rounds:
            later = 0 if left else rounds - parse_count(round, "round", 1, rounds)
            left = (later + 1) * (len(others) + 1) - place
        self._game: Situation = (
            _points(score, "score"),
            others,
            left,
            _points(farkles, "farkles"),
            parse_counts(opponent_farkles, "opponent_farkles", 0, _MOST),
            place,
        )

    @property
    def total(self) -> int:
        """The turn total: before the keep in `keep`, and the total on offer in `press`."""
        return self._total

    @property
    def dice(self) -> int:
        """The dice to roll next, all of them on hot dice. In `keep`, the dice just rolled."""
        return self._dice

    @property
    def opened(self) -> bool:
        """Whether the opening is behind this player."""
        return self._opened

    @property
    def qualified(self) -> bool:
        """Under `opening_counts="roll"`, whether a keep of this turn has reached the opening."""
        return self._qualified

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def score(self) -> int:
        """This player's banked score."""
        self._reads.parts |= SCORE
        return self._game[0]

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other players' scores, in turn order from the next player."""
        self._reads.parts |= OPPONENTS
        return tuple(self._game[1])

    @property
    def last_turn(self) -> bool:
        """Whether this turn is the last: a rival has reached the target, or the rounds are up."""
        self._reads.parts |= LAST_TURN
        return 0 < self._game[2] <= len(self._game[1]) + 1

    @property
    def round(self) -> int | None:
        """Under `rounds`, which one this is, from 1. Otherwise None."""
        if not self._rules.rounds:
            return None
        self._reads.parts |= LAST_TURN
        later = (self._game[2] - 1) // (len(self._game[1]) + 1)
        return self._rules.rounds - later if self._game[2] else 1

    @property
    def farkles(self) -> int:
        """This player's farkles in a row, under a streak penalty."""
        self._reads.parts |= FARKLES
        return self._game[3]

    @property
    def opponent_farkles(self) -> tuple[int, ...]:
        """The other players' farkles in a row, in the order of `opponents`."""
        self._reads.parts |= OPPONENT_FARKLES
        return tuple(self._game[4]) or (0,) * len(self._game[1])

    @property
    def seat(self) -> int | None:
        """Under `equal_turns` or `rounds`, where this player sits: 1 started. Otherwise None."""
        if not has_seats(self._rules):
            return None
        self._reads.parts |= SEAT
        return self._game[5] + 1

    def __repr__(self) -> str:
        words = f"a turn total of {self._total:,} with {dice_count(self._dice)}"
        if self._reads.parts:
            words += f", score {self.score:,} against {list(self.opponents)}"
            words += f", {self.farkles} farkles in a row" if self.farkles else ""
            words += f", in seat {self.seat}" if self.seat else ""
            words += f", in round {self.round}" if self.round else ""
            words += ", on the last turn" if self.last_turn else ""
        return words if self._opened else f"{words}, unopened"


def _points(value: object, what: str) -> int:
    return value if type(value) is int else parse_count(value, what, -_MOST, _MOST)


def unchecked_turn(
    rules: Rules,
    game: Situation,
    total: int,
    dice: int,
    stage: int,
    reads: Reads,
    held: Held = _ALL_FAIR,
) -> Turn:
    """For our own positions, of which there are millions."""
    turn = Turn.__new__(Turn)
    turn._total, turn._dice, turn._rules, turn._game = total, dice, rules, game
    turn._opened, turn._qualified, turn._reads = stage == OPENED, stage == QUALIFIED, reads
    turn._held = held
    return turn


def hand_of(turn: Turn) -> int:
    """Its number in the player's graph."""
    return turn._held.hand if turn._held.pool else turn.dice % turn.rules.dice


def phase_of(turn: Turn, graph: TurnGraph, stage: int) -> int:
    return stage * graph.edges.stage_phases + hand_of(turn)
