"""Many games as a table of players: who plays best, and who was only lucky."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.report.digits import FINEST, enough_digits
from simfarkle.core.report.estimates import student_95
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.review import drawing
from simfarkle.core.review.ledger import WINS, Account, JudgedGame, accounts_of
from simfarkle.core.review.one_game import headline_of, method_notes, spec_of
from simfarkle.core.review.record_files import Transcript, name_key


class _Rate(NamedTuple):
    """One sum over another. Whole games are the sample, since a game's turns hang together."""

    value: float
    pulls: dict[int, float]
    """By game: how far it moves the value."""

    def margin(self, against: "_Rate | None" = None) -> float:
        """Half the 95% interval; or that of the gap to another, paired in the games they share."""
        others = against.pulls if against else {}
        count = min(len(self.pulls), len(others or self.pulls))
        if count < 2:
            return math.inf
        gaps = (self.pulls.get(game, 0) - others.get(game, 0) for game in self.pulls | others)
        return student_95(count - 1) * math.hypot(*gaps) * math.sqrt(count / (count - 1))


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


def season_result(records: Sequence[Transcript[Any]], games: Sequence[JudgedGame]) -> Result:
    by, names = games[0].by, dict[str, str]()
    played: dict[str, dict[int, Account]] = {}
    wins: dict[str, float] = {}
    for number, (record, game) in enumerate(zip(records, games, strict=True)):
        for seat, (typed, account) in enumerate(
            zip(record.players, accounts_of(game), strict=True)
        ):
            name = names.setdefault(name_key(typed), typed)
            played.setdefault(name, {})[number] = account
            wins[name] = wins.get(name, 0) + (1 / len(game.winners) if seat in game.winners else 0)
    skills = {
        name: _rate({game: (each.loss, each.noted_turns) for game, each in own.items()})
        for name, own in played.items()
    }
    rows = [_row(name, own, wins[name], skills[name]) for name, own in played.items()]
    rows.sort(key=lambda row: math.inf if row.loss_per_turn is None else row.loss_per_turn)
    spec = ".3%" if by == WINS else ",.2f"
    spec = enough_digits(
        spec, [-row.loss_per_turn for row in rows if row.loss_per_turn is not None]
    )
    notes = ["Luck and loss are for an average game. ± is half a 95% interval."]
    notes += ["Luck counts everybody's dice, and all of any turn without them."] * (by == WINS)
    if unfinished := sum(not game.winners for game in games):
        notes.append(f"Unfinished, and counted as far as they go: {counted(unfinished, 'game')}.")
    alone = all(len(record.players) == 1 for record in records)
    verdict = [_who_is_best(rows, skills, spec), _who_was_lucky(rows, by)]
    return Result(
        rules=records[0].rules,
        title=f"A season of {len(games):,} games",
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
        notes=[*notes, *method_notes(games)],
        verdict=" ".join(filter(None, verdict)),
        chart=lambda result, ax: drawing.draw_season(result, ax, spec, verdict[0]),
    )


def _row(name: str, own: dict[int, Account], wins: float, skill: _Rate | None) -> Row:
    mean = Account(*np.mean(list(own.values()), axis=0).tolist())
    return Row(
        player=name,
        games=len(own),
        wins=wins,
        score=mean.score,
        end=mean.end,
        even_luck=mean.even_luck,
        luck=mean.luck,
        **_interval(
            "net_luck", _rate({game: (each.end - each.even_luck, 1) for game, each in own.items()})
        ),
        loss=mean.loss,
        decisions=sum(each.decisions for each in own.values()),
        loss_per_decision=mean.loss / mean.decisions if mean.decisions else None,
        **_interval("loss_per_turn", skill),
    )


def _even_luck(row: Row, by: str) -> str:
    wins = min(max(row.even_luck, 0), 1) * row.games
    return f"{wins if by == WINS else row.even_luck:,.1f}"


def _with_margin(row: Row, key: str, spec: str, sign: str = "") -> str:
    value, margin = row[key], row[f"{key}_margin"]
    if value is None:
        return "-"
    return f"{value:{sign}{spec}}" + ("" if margin is None else f" ± {margin:{spec}}")


def _who_is_best(rows: Sequence[Row], skills: dict[str, _Rate | None], spec: str) -> str:
    rated = [(row.player, rate) for row in rows if (rate := skills[row.player])]
    if not rated:
        return "No turn has its dice noted, so luck cannot be told from skill."
    (name, best), unit = rated[0], " points" * ("%" not in spec)
    if len(rated) == 1:
        return f"{name} gives away {best.value:{spec}}{unit} a turn."
    other, second = rated[1]
    figures = f"{best.value:{spec}}{unit} a turn against {second.value:{spec}}"
    if second.value - best.value > max(best.margin(second), FINEST):
        return f"{name} plays best, and gives away {figures} for {other}."
    return f"{name} and {other} are too close to call: they give away {figures}."


def _who_was_lucky(rows: Sequence[Row], by: str) -> str:
    """Whoever tops the results, and whether they would with even luck."""
    top = max(rows, key=lambda row: (round(row.end, 9), row.even_luck))
    if top.loss_per_turn is None:
        return ""
    if len(rows) == 1:
        return f"The dice {'gave' if top.luck >= 0 else 'took'} {abs(top.luck):,.1f} a game."
    result, even = f"{top.end:,.1f} a game", _even_luck(top, by)
    if by == WINS:
        result = f"{_tally(top.end * top.games)} of {counted(top.games, 'game')}"
    if top is rows[0] or top.even_luck + FINEST >= max(row.even_luck for row in rows):
        return f"{top.player} did best, with {result}; with even luck, {even}."
    return f"{top.player} did best, with {result}, but was only lucky: with even luck, {even}."


def _tally(wins: float) -> str:
    """Ties make fractions."""
    return f"{wins:,.2f}".rstrip("0").rstrip(".")
