"""Policies: the base class for a user's own, the built-in ones, and their text."""

import functools
from collections.abc import Callable, Iterable, Sequence

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import Dice
from simfarkle.core.inputs.parsing import Count, parse_count, parse_switch
from simfarkle.core.policies.base import GamePolicy, built_in_method, is_ours
from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.yahtzee.engine.interface import Player, new_games, place
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.tables import game_tables
from simfarkle.yahtzee.policies.card_fitting import CardPlayer
from simfarkle.yahtzee.policies.own_players import OwnPlayer
from simfarkle.yahtzee.policies.players import (
    GreedyPlayer,
    OptimalPlayer,
    RandomPlayer,
    TargetPlayer,
    ToWinPlayer,
)
from simfarkle.yahtzee.policies.view import Turn
from simfarkle.yahtzee.rules import Rules

_Maker = Callable[[Rules], Player]


class Policy(GamePolicy):
    """A way to play. Define `keep`, `box` or both; the other is played as `optimal` would.

    Each answer must depend on the turn alone, because it is stored in a table.
    """

    _player: _Maker = OptimalPlayer

    def keep(self, turn: Turn) -> Dice:
        """The dice to keep, such as `[6, 6]`: from none of `turn.dice` to all of them."""
        sets = dice_sets(len(turn.dice))
        move = _move(self._player, turn, turn.rolls_left) if turn.rolls_left else sets.stand
        return turn.dice if move == sets.stand else sets.keeps[move]

    def box(self, turn: Turn) -> str:
        """The box to fill, one of `turn.options`."""
        box: int = game_tables(turn.rules).fill_box[_move(self._player, turn, 0)]
        return turn.rules.boxes[box]

    def _check(self) -> None:
        if not own_methods(self) and not isinstance(self, _BuiltIn):
            raise SimfarkleError(
                f"Policy {self} must define keep(self, turn), box(self, turn) or both."
            )


class _BuiltIn(Policy):
    _WORD: str

    def __init__(self, *, name: str | None = None) -> None:
        if is_ours(type(self)):
            self._name_by_text(self._WORD)
        self._call_it(name)


class Optimal(_BuiltIn):
    """The most expected points in the game."""

    _WORD = "optimal"


class ToWin(_BuiltIn):
    """The best estimated chance of winning, given its rivals' cards. Alone, the most points."""

    _WORD, _player = "to-win", ToWinPlayer


class Greedy(_BuiltIn):
    """The most expected points this turn, any bonus that it earns included."""

    _WORD, _player = "greedy", GreedyPlayer


class Card(_BuiltIn):
    """What the printed card says: the long one, or the `short` one."""

    _WORD, _revision = "card", 3
    _player: _Maker = CardPlayer

    def __init__(self, *, short: bool = False, name: str | None = None) -> None:
        if short is not None and parse_switch(short, "short"):
            self._WORD, self._player = "card:short", functools.partial(CardPlayer, short=True)
        super().__init__(name=name)


class Random(_BuiltIn):
    """Keeps each die on the toss of a coin, and fills any legal box."""

    _WORD, _player = "random", RandomPlayer


class Target(_BuiltIn):
    """The best chance of a final score of at least `points`; where that ties, the most points."""

    def __init__(self, points: Count, *, name: str | None = None) -> None:
        target = parse_count(points, "target", 1, limits.POINTS)
        self._WORD, self._player = f"target:{target}", _aiming_at(target)
        super().__init__(name=name)


@functools.cache
def _aiming_at(target: int) -> _Maker:
    return functools.partial(TargetPlayer, target=target)


def own_methods(policy: Policy) -> list[str]:
    """Those of `keep` and `box` that the user wrote."""
    return [name for name in ("keep", "box") if not built_in_method(policy, name)]


def seat_players(policies: Sequence[Policy], rules: Rules, together: bool = False) -> list[Player]:
    """A player for each policy. Built-in ones of a kind share their tables."""
    shared = functools.cache(lambda make: make(rules))
    players: list[Player] = []
    for policy in policies:
        methods = own_methods(policy)
        base = Player(rules) if len(methods) == 2 else shared(policy._player)
        players.append(OwnPlayer(policy, methods, base) if methods else base)
        if together:
            base.prepare_for_rivals()
    return players


@functools.lru_cache(maxsize=4)
def _adviser(make: _Maker, rules: Rules) -> Player:
    return make(rules)


def _move(make: _Maker, turn: Turn, rolls_left: int) -> int:
    player, card = _adviser(make, turn.rules), turn._sheet.card
    # Reading the upper subtotal and the score keeps the answer out of every table.
    standings = [[card, turn.upper, turn.score]]
    if isinstance(player, ToWinPlayer):
        standings += turn._rivals[:, :3].tolist()
    games, *rivals = (place(player.game, new_games(player.game, 1), *each) for each in standings)
    hand = turn._hand if rolls_left else turn._sheet.scored(turn._hand, turn.rolls_left)
    games.streams[0], games.hands[0] = hash((card, turn.score, turn._hand)) % 2**64, hand
    return int(player.begin_turn(games, rivals)(rolls_left)[0])


PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_KINDS = {kind._WORD: Kind(kind) for kind in (Optimal, ToWin, Greedy, Card, Random)}
_KINDS["card"] = Kind(Card, switches=("short",))
_CATALOGUE = Catalogue(Policy, {**_KINDS, "target": Kind(Target, "250")})
one_policy, many_policies = _CATALOGUE.one, _CATALOGUE.many
