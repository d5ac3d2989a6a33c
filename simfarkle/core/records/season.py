"""Many games as a table of players: who plays best, and who was only lucky."""

import functools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.records import charts
from simfarkle.core.records.ledger import WINS, Account, JudgedGame, accounts_of
from simfarkle.core.records.one_game import headline_of, method_notes, spec_of, with_sheets
from simfarkle.core.records.reading import Transcript, name_key
from simfarkle.core.report.phrases import FINEST, counted, enough_digits
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row

_FEWEST_GAMES = 5
"""To call a player best. A few games may happen to agree, and so give a narrow interval."""
_FEWEST_DECISIONS = 10
"""To be ranked with the rest. Anybody can make a few moves without a mistake."""


def _critical_t(freedom: int, comparisons: int) -> float:
    """The standard errors that chance exceeds, in any of so many comparisons, one time in 20."""
    # Student's t is √freedom · tan(angle), where the angle's density is cos^(freedom - 1).
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    angle = np.interp(1 - 0.05 / comparisons, mass / mass[-1], edges[1:])
    return math.sqrt(freedom) * math.tan(angle)


class _Rate(NamedTuple):
    """One sum over another. Whole games are the sample, since a game's turns hang together."""

    value: float
    pulls: dict[int, float]
    """By game: how far it moves the value."""

    def margin(self, against: "_Rate | None" = None, comparisons: int = 1) -> float:
        """Half the 95% interval; or that of the gap to another, paired in the games they share."""
        others = against.pulls if against else {}
        count = min(len(self.pulls), len(others or self.pulls))
        if count < 2:
            return math.inf
        gaps = (self.pulls.get(game, 0) - others.get(game, 0) for game in self.pulls | others)
        error = math.hypot(*gaps) * math.sqrt(count / (count - 1))
        return _critical_t(count - 1, comparisons) * error


def _rate(amounts: dict[int, tuple[float, int]]) -> _Rate | None:
    """From each game's amount, and the count that it is spread over."""
    amounts = {game: pair for game, pair in amounts.items() if pair[1]}
    if not amounts:
        return None
    sums: Floats = np.sum(list(amounts.values()), axis=0)
    value, total = float(sums[0] / sums[1]), float(sums[1])
    return _Rate(value, {game: (x - value * count) / total for game, (x, count) in amounts.items()})


def _interval(key: str, rate: _Rate | None) -> dict[str, float | None]:
    margin = rate.margin() if rate else math.inf
    return {
        key: rate.value if rate else None,
        f"{key}_margin": None if math.isinf(margin) else margin,
    }


class _Player(NamedTuple):
    name: str
    seats: dict[int, int]
    """By game."""
    skill: _Rate | None
    """The loss in a turn; None for a player who had no choice to make."""
    decisions: int
    """Those that the skill rests on."""


def _players(
    records: Sequence[Transcript[Any]], games: Sequence[JudgedGame], whole: bool
) -> Iterator[_Player]:
    """Judged on the turns noted in `whole`, or else on those noted in part."""
    names, seats = dict[str, str](), dict[str, dict[int, int]]()
    for number, record in enumerate(records):
        for seat, typed in enumerate(record.players):
            seats.setdefault(names.setdefault(name_key(typed), typed), {})[number] = seat
    for name, own in seats.items():
        plays = {number: games[number].play_of(seat, whole) for number, seat in own.items()}
        decisions = sum(play.decisions for play in plays.values())
        skill = _rate({number: (play.loss, play.turns) for number, play in plays.items()})
        yield _Player(name, own, skill if decisions else None, decisions)


def _rank(player: _Player) -> tuple[bool, float]:
    return player.decisions < _FEWEST_DECISIONS, player.skill.value if player.skill else math.inf


def _evidence(players: Sequence[_Player]) -> list[int]:
    return [sum(each.decisions >= least for each in players) for least in (_FEWEST_DECISIONS, 1)]


def season_result(
    records: Sequence[Transcript[Any]], games: Sequence[JudgedGame], left_out: Sequence[Path]
) -> Result:
    by, accounts = games[0].by, [accounts_of(game) for game in games]
    in_whole, in_part = (
        sorted(_players(records, games, each), key=_rank) for each in (True, False)
    )
    whole = _evidence(in_whole) >= _evidence(in_part)
    players = in_whole if whole else in_part
    rows = [_row(player, games, accounts) for player in players]
    # Those with too few decisions are compared only where nobody has more.
    rated = [each for each in players if each.skill and _rank(each)[0] == _rank(players[0])[0]]
    skills = {each.name: each.skill for each in rated if each.skill}
    spec = enough_digits(".3%" if by == WINS else ",.2f", [-each.value for each in skills.values()])
    verdict = [_who_is_best(skills, spec)]
    if not whole:
        verdict[0] = f"In the moves that were noted, {verdict[0]}"
    elif all(_is_mostly_noted(player, games) for player in rated):
        verdict.append(_who_was_lucky(rows[: len(rated)], rows, by))
    title = f"A season of {counted(len(games), 'game')}"
    if left_out:
        title += f", without {counted(len(left_out), 'game')} played alone"
    sheets = (
        player.name
        for player in players
        if any(seat in games[number].sheets for number, seat in player.seats.items())
    )
    alone = all(len(record.players) == 1 for record in records)
    return Result(
        rules=records[0].rules,
        title=with_sheets(title, sheets),
        rows=rows,
        columns=[
            Column("player"),
            Column("games", format=","),
            *[Column("wins", format=lambda row: _tally(row.wins))] * (not alone),
            *[Column("score", format=",.1f")] * (by != WINS),
            Column("even_luck", "With even luck", lambda row: _even_luck(row, by)),
            Column(
                "net_luck", "Luck", lambda row: _with_margin(row, "net_luck", spec_of(by), "+z")
            ),
            Column("loss", format=spec_of(by)),
            Column("loss_per_decision", "A decision", spec),
            Column("loss_per_turn", "A turn", lambda row: _with_margin(row, "loss_per_turn", spec)),
        ],
        headline={**headline_of(games), "games": len(games)},
        notes=[*_notes(games, rows[len(rated) :]), *method_notes(games)],
        verdict=" ".join(filter(None, verdict)),
        chart=functools.partial(charts.draw_season, rows[: len(rated)], spec, verdict[0]),
    )


def _is_mostly_noted(player: _Player, games: Sequence[JudgedGame]) -> bool:
    turns = [turn for number, seat in player.seats.items() for turn in games[number].turns_of(seat)]
    return 2 * sum(turn.noted for turn in turns) >= len(turns) > 0


def _notes(games: Sequence[JudgedGame], unrated: Sequence[Row]) -> Iterator[str]:
    yield "Luck and loss are for an average game. ± is half a 95% interval."
    if unrated:
        yield f"Too few moves to rank: {', '.join(row.player for row in unrated)}."
    if unfinished := sum(not game.winners for game in games):
        yield f"Unfinished, and counted as far as they go: {counted(unfinished, 'game')}."


def _row(player: _Player, games: Sequence[JudgedGame], accounts: Sequence[list[Account]]) -> Row:
    own = {number: accounts[number][seat] for number, seat in player.seats.items()}
    mean = Account(*np.mean(list(own.values()), axis=0).tolist())
    wins = (
        1 / len(games[number].winners)
        for number, seat in player.seats.items()
        if seat in games[number].winners and len(games[number].scores) > 1
    )
    net_luck = _rate({number: (each.end - each.even_luck, 1) for number, each in own.items()})
    return Row(
        player=player.name,
        games=len(own),
        wins=sum(wins),
        score=mean.score,
        end=mean.end,
        even_luck=mean.even_luck,
        luck=mean.luck,
        **_interval("net_luck", net_luck if _is_mostly_noted(player, games) else None),
        loss=mean.loss,
        decisions=sum(each.decisions for each in own.values()),
        loss_per_decision=mean.loss / mean.decisions if mean.decisions else None,
        **_interval("loss_per_turn", player.skill),
    )


def _even_luck(row: Row, by: str) -> str:
    if row.net_luck is None:
        return "-"
    wins = min(max(row.even_luck, 0), 1) * row.games
    return f"{wins if by == WINS else row.even_luck:,.1f}"


def _with_margin(row: Row, key: str, spec: str, sign: str = "") -> str:
    value, margin = row[key], row[f"{key}_margin"]
    if value is None:
        return "-"
    return f"{value:{sign}{spec}}" + ("" if margin is None else f" ± {margin:{spec}}")


def _who_is_best(skills: dict[str, _Rate], spec: str) -> str:
    """The skills come best first. The leader must be clear of everybody else."""
    if not skills:
        return "No choice has its dice noted, so luck cannot be told from skill."
    (name, best), *others = skills.items()
    gives = f"{best.value:{spec}}{'' if '%' in spec else ' points'} a turn"
    if not others:
        return f"{name} gives away {gives}."
    for other, rate in others:
        figures = f"they give away {gives} against {rate.value:{spec}}"
        if min(len(best.pulls), len(rate.pulls)) < _FEWEST_GAMES:
            return f"{name} and {other} are too close to call on so few games: {figures}."
        if rate.value - best.value <= max(best.margin(rate, len(others)), FINEST):
            return f"{name} and {other} are too close to call: {figures}."
    other, rate = others[0]
    return f"{name} plays best, and gives away {gives} against {rate.value:{spec}} for {other}."


def _who_was_lucky(rated: Sequence[Row], rows: Sequence[Row], by: str) -> str:
    """Whoever tops the results, and whether they would with even luck."""
    top = max(rows, key=lambda row: (round(row.end, 9), row.even_luck))
    if top not in rated:
        return ""
    if len(rows) == 1:
        return f"The dice {'gave' if top.luck >= 0 else 'took'} {abs(top.luck):,.1f} a game."
    result, even = f"{top.end:,.1f} a game", _even_luck(top, by)
    if by == WINS:
        result = f"{_tally(top.end * top.games)} of {counted(top.games, 'game')}"
    outdone = any(row.even_luck > top.even_luck + FINEST for row in rated)
    if top is rows[0] or top.net_luck <= 0 or not outdone:
        return f"{top.player} did best, with {result}; with even luck, {even}."
    return f"{top.player} did best, with {result}, but was only lucky: with even luck, {even}."


def _tally(wins: float) -> str:
    """Ties make fractions."""
    return f"{wins:,.2f}".rstrip("0").rstrip(".")
