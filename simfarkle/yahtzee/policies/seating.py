"""From policies to the players that carry them out."""

import functools
from collections.abc import Sequence

from simfarkle.yahtzee.model.keeps import KEEPS, STAND, Faces
from simfarkle.yahtzee.model.tables import game_tables, row_of
from simfarkle.yahtzee.play.simulate import new_games
from simfarkle.yahtzee.policies.built_in import Policy, Turn, own_methods
from simfarkle.yahtzee.policies.own_players import OwnPlayer
from simfarkle.yahtzee.policies.players import (
    GreedyPlayer,
    OptimalPlayer,
    Player,
    RandomPlayer,
    TargetPlayer,
)
from simfarkle.yahtzee.rules import Rules


def built_in_player(kind: str, rules: Rules) -> Player:
    if kind == "card":
        from simfarkle.yahtzee.policies.card.fitting import CardPlayer

        return CardPlayer(rules)
    if kind.startswith("target:"):
        return TargetPlayer(rules, int(kind.removeprefix("target:")))
    return {"optimal": OptimalPlayer, "greedy": GreedyPlayer, "random": RandomPlayer}[kind](rules)


def seat_players(policies: Sequence[Policy], rules: Rules) -> list[Player]:
    """A player for each policy. Built-in ones of a kind share their tables."""
    shared = functools.cache(lambda kind: built_in_player(kind, rules))
    players: list[Player] = []
    for policy in policies:
        methods = own_methods(policy)
        base = Player(rules) if len(methods) == 2 else shared(policy._kind)
        players.append(OwnPlayer(policy, base) if methods else base)
    return players


_adviser = functools.lru_cache(maxsize=4)(built_in_player)


def _built_in_move(kind: str, turn: Turn, rolls_left: int) -> int:
    player, card = _adviser(kind, turn.rules), turn._sheet.card
    games = new_games(player.game, 1)
    games.cards[0], games.uppers[0], games.scores[0] = card, turn.upper, turn.score
    games.rows[0], games.rolls[0] = row_of(player.game, card, turn.upper), turn._roll
    games.streams[0] = hash((card, turn.score, turn._roll)) % 2**64
    return int(player.begin_turn(games)(rolls_left)[0])


def built_in_keep(kind: str, turn: Turn) -> Faces:
    move = _built_in_move(kind, turn, turn.rolls_left) if turn.rolls_left else STAND
    return turn.dice if move == STAND else KEEPS[move]


def built_in_box(kind: str, turn: Turn) -> str:
    box: int = game_tables(turn.rules).fill_box[_built_in_move(kind, turn, 0)]
    return turn.rules.boxes[box]
