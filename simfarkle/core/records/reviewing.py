"""The course of `review` in any game: read every record, judge each, and report."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol, TypeVar

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import any_order, items_of, parse_choice
from simfarkle.core.progress import progress
from simfarkle.core.records.ledger import AIMS, POINTS, WINS, JudgedGame
from simfarkle.core.records.one_game import game_result
from simfarkle.core.records.reading import R, Transcript, differing_key, read_record
from simfarkle.core.records.season import season_result
from simfarkle.core.report.results import Result

Records = PathLike | Iterable[PathLike]


class Referee(Protocol):
    """Follows a record by a game's rules, and refuses a turn that breaks them."""

    def play(self, text: str, /) -> bool:
        """One more turn. Returns whether the game is over."""


Played = TypeVar("Played", bound=Referee)


def review_records(
    kind: type[R],
    records: Records,
    rules: R | PathLike | None,
    by: str | None,
    usual_aim: str,
    new_referee: Callable[[Transcript[R]], Played],
    judge: Callable[[Played, str], JudgedGame],
    workers: int = 1,
) -> Result:
    """`usual_aim` is for games with rivals. Every slip is found before any table is solved."""
    asked = None if by is None else parse_choice(by, "--by value", AIMS)
    given = None if rules is None else kind.load(rules)
    transcripts = [read_record(path, kind, given) for path in _paths(records)]
    contests = [each for each in transcripts if len(each.players) > 1]
    aim, left_out = asked or (usual_aim if contests else POINTS), list[Path]()
    if aim == WINS:
        left_out = [each.path for each in transcripts if len(each.players) == 1]
        if not contests:
            raise SimfarkleError(
                f"{left_out[0]} has one player, with nobody to beat. Use --by points."
            )
        transcripts = contests
    first = transcripts[0]
    for each in transcripts:
        if key := each.rules is not first.rules and differing_key(first.rules, each.rules):
            raise SimfarkleError(
                f"A season has one set of rules, but {key} differs between {first.path} and "
                f"{each.path}. Review them apart."
            )
    played = [new_referee(each) for each in transcripts]
    for transcript, referee in zip(transcripts, played, strict=True):
        transcript.follow(referee.play)
    # One game at each size of table goes first, so that tables are solved where Ctrl-C arrives.
    firsts = {len(each.players): number for number, each in enumerate(transcripts)}
    ready, games = {number: judge(played[number], aim) for number in firsts.values()}, []
    with progress("Reviewing", len(played)) as advance, ThreadPoolExecutor(workers) as pool:
        for game in pool.map(lambda n: ready.get(n) or judge(played[n], aim), range(len(played))):
            games.append(game)
            advance(1)
    if len(games) + len(left_out) == 1:
        return game_result(first, games[0])
    return season_result(transcripts, games, left_out)


def _paths(records: Records) -> list[PathLike]:
    paths, seen = items_of(any_order(records), "records"), set()
    if not 1 <= len(paths) <= limits.RECORDS:
        raise SimfarkleError(f"Give 1 to {limits.RECORDS:,} records, not {len(paths):,}.")
    for path in paths:
        if not isinstance(path, str | os.PathLike) or {"\0", "\n"} & set(os.fspath(path)):
            raise SimfarkleError(
                f"{quoted(path)} is not the name of a file. Save the record first."
            )
        if (real := os.path.realpath(os.path.expanduser(path))) in seen:
            raise SimfarkleError(f"The record {path} is given twice. Remove one.")
        seen.add(real)
    return paths
