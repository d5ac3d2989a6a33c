"""When games are played in `lockstep` first, and the upkeep of its tables."""

from collections.abc import Iterator

import numpy as np

from simfarkle.farkle.play.answer_book import AnswerBook
from simfarkle.farkle.play.lockstep import new_block, play_in_step
from simfarkle.farkle.play.side_by_side import Batch
from simfarkle.farkle.play.state import GAME
from simfarkle.farkle.play.steps import Steps, blank_steps, fill_steps
from simfarkle.farkle.policies.tabulation import ASKED

_FEWEST_GAMES = 200_000
"""Fewer would not repay loading the kernels, let alone compiling them."""
_MOVES_A_GAME = 50
"""Filling so many entries of the tables takes about as long as the tables save on one game."""
_PIECE = 12_288


def _repays(games: int, steps: Steps) -> bool:
    return games > _FEWEST_GAMES + len(steps.moves) // _MOVES_A_GAME


class Shortcut:
    def __init__(self, book: AnswerBook) -> None:
        self._book, self._steps = book, blank_steps(book.track, book.pages)
        self._asked = np.flatnonzero((book.pages.policies["sources"] == ASKED).any(axis=1))
        self._games, self._filled_at = 0, 0

    def pieces(self, batch: Batch) -> Iterator[Batch]:
        """Batches to finish one after another, which between them give this one's results."""
        self._games += len(batch.winners)
        if not _repays(self._games, self._steps) or not self._serves(batch):
            yield batch
            return
        track, games = self._book.track, len(batch.winners)
        block, spare = new_block(track.house.players), np.empty(min(games, _PIECE), GAME)
        for first in range(0, games, _PIECE):
            self._fill()
            piece = batch._replace(under_way=spare[: games - first], dealt=np.zeros(1, np.int64))
            play_in_step(track, self._steps, *block, piece, first)
            yield piece

    def _serves(self, batch: Batch) -> bool:
        policies, starts = self._book.pages.policies, batch.starts
        plain = policies["paged"].all() and not policies["reads"].any()
        alike = (starts["order"] == starts["order"][0]).all() and not starts["resumes"].any()
        return bool(plain and alike and self._book.track.unopened_stays and self._steps.level_bits)

    def _fill(self) -> None:
        """A user's policy answers as games need it, so its sheets are filled again now and then.

        Other threads may play meanwhile: an entry is either blank or final.
        """
        book, games = self._book, self._games
        if not self._filled_at or (len(self._asked) and games > 2 * self._filled_at):
            which = self._asked if self._filled_at else np.arange(len(book.pages.policies))
            with book.reading():
                blind = ~book.pages.policies["reads"][which].any(axis=1)
                fill_steps(book.track, book.pages, self._steps, which[blind])
            self._filled_at = games
