"""The record of one game of a tournament."""

from collections.abc import Sequence

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.run.seating import Seating
from simfarkle.core.run.seeds import seed_key
from simfarkle.yahtzee.model.keeps import KEEPS, ROLLS, STAND
from simfarkle.yahtzee.model.record import PlayedTurn
from simfarkle.yahtzee.model.tables import bonus_for, points_for
from simfarkle.yahtzee.play.interface import Games, Player
from simfarkle.yahtzee.play.simulate import play_games


def record_game(
    players: Sequence[Player], seating: Seating, seed: int, trial: int
) -> tuple[list[list[PlayedTurn]], list[int]]:
    """Each player's turns, and the players in turn order."""
    game, boxes = players[0].game, players[0].rules.boxes
    turns: list[list[PlayedTurn]] = [[] for _ in players]
    rolls, keeps = list[list[int]](), list[list[int]]()

    def watch(player: int, games: Games, rolls_left: int, moves: Ints) -> None:
        dice, move = list(ROLLS[games.rolls[0]]), int(moves[0])
        if not rolls_left:
            box, points = boxes[game.fill_box[move]], int(game.fill_points[move])
            extra = int(points_for(game, games.cards[0], move)) - points
            bonus = int(bonus_for(game, games.uppers[0], game.fill_upper[move]))
            score = int(games.scores[0]) + points + bonus + extra
            turns[player].append(
                PlayedTurn([*rolls, dice], [*keeps], box, points, bonus, extra, score)
            )
            del rolls[:], keeps[:]
        elif move != STAND:
            rolls.append(dice)
            keeps.append(list(KEEPS[move]))

    seats = seating.seats(seed_key(seed), trial, trial + 1)
    play_games(players, seed_key(seed), trial, trial + 1, watch, seats)
    return turns, np.roll(seats[:, 0], -trial).tolist()
