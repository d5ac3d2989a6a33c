"""The review of one game: a row for each roll, each player's account, and a verdict."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from simfarkle.core.records import charts
from simfarkle.core.records.ledger import (
    MARKS,
    WINS,
    Account,
    JudgedGame,
    JudgedTurn,
    accounts_of,
    is_mistake,
)
from simfarkle.core.records.reading import Transcript
from simfarkle.core.report.phrases import FINEST, chance_digits, counted, enough_digits, listed
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row

_WORST = 3


def spec_of(by: str) -> str:
    return ".2%" if by == WINS else ",.2f"


def headline_of(games: Sequence[JudgedGame]) -> dict[str, Any]:
    se = max(game.se for game in games)
    objective = "win" if games[0].by == WINS else "points"
    return {"objective": objective, "method": "estimate" if se else "exact", "se": se}


def method_notes(games: Sequence[JudgedGame]) -> list[str]:
    values = "Values are expected points"
    if games[0].by == WINS:
        values = "Values are chances of winning, if everybody plays to win"
    note = f"{values}, and exact."
    if se := max(game.se for game in games):
        note = f"{values}. They are estimates, with an error of up to {se:.2%}."
    return [note, *dict.fromkeys(note for game in games for note in game.notes)]


def with_sheets(title: str, names: Iterable[str]) -> str:
    whose = listed(names)
    return f"{title}, read as final dice for {whose}" if whose else title


def game_result(record: Transcript[Any], game: JudgedGame) -> Result:
    names, accounts, spec = record.players, _accounts(game), spec_of(game.by)
    rows, mistakes = list[Row](), [list[tuple[Row, str]]() for _ in names]
    for number, (line, turn) in enumerate(zip(record.lines, game.turns, strict=True)):
        for step in turn.steps:
            row = Row(line=line.number, player=names[number % len(names)], roll=list(step.roll))
            row.update(move=step.move, best=step.best, loss=step.loss, luck=step.luck)
            rows.append(Row(row, mark=game.mark(turn, step)))
            if is_mistake(turn, step):
                mistakes[number % len(names)].append((rows[-1], step.situation))
    players, notes = [], []
    for seat, (name, account) in enumerate(zip(names, accounts, strict=True)):
        worst = sorted(mistakes[seat], key=lambda each: -each[0].loss)[:_WORST]
        told = [_mistake_in_words(*each, spec) for each in worst]
        rate = account.loss / account.decisions if account.decisions else None
        players.append(Row(player=name, **account._asdict(), loss_per_decision=rate, worst=told))
        notes.append(_account_in_words(players[-1], game.turns_of(seat), game.by))
        notes += [f"  {each}" for each in told]
    winners, verdict = [names[seat] for seat in game.winners], _verdict(names, game, accounts)
    return Result(
        rules=record.rules,
        title=with_sheets(f"Review of {record.path.name}", (names[seat] for seat in game.sheets)),
        rows=rows,
        columns=[
            Column("line"),
            Column("player"),
            Column("roll"),
            Column("move"),
            Column("best", format=lambda row: row.best * (row.best != row.move)),
            Column("loss", format=lambda row: f"{row.loss:{spec}}" * (row.best != row.move)),
            Column("luck", format=lambda row: f"{row.luck:+z{spec}}" if row.luck else ""),
            Column("mark", missing=""),
        ],
        headline={
            **headline_of([game]),
            "limits": dict(zip(MARKS, game.limits, strict=True)),
            "winners": winners,
            "players": players,
        },
        notes=[*notes, "", *method_notes([game]), _marks_in_words(game)],
        verdict=verdict,
        chart=functools.partial(charts.draw_game, game),
    )


def _accounts(game: JudgedGame) -> list[Account]:
    accounts = accounts_of(game)
    if game.by != WINS:
        return accounts
    chances = [max(each.even_luck, 0) for each in accounts]
    pairs = zip(accounts, chances, strict=True)
    return [each._replace(even_luck=chance / sum(chances)) for each, chance in pairs]


def _mistake_in_words(row: Row, situation: str, spec: str) -> str:
    cost = f"{row.loss:{enough_digits(spec, (row.loss, 0))}}" + " points" * ("%" not in spec)
    mark = f", {row.mark}" if row.mark else ""
    moves = f"chose to {row.move}; best was to {row.best}"
    return f"Line {row.line}{mark} ({cost}): {situation}, {moves}."


def _account_in_words(player: Row, turns: Sequence[JudgedTurn], by: str) -> str:
    spec, parts = spec_of(by), [f"{player.player} scored {player.score:,}."]
    lost, missing = "no choice to make", sum(not turn.noted for turn in turns)
    if player.decisions:
        lost = f"lost {player.loss:{spec}} in {counted(player.decisions, 'decision')}"
    if player.decisions > 1:
        lost += f", {player.loss_per_decision:{spec}} each"
    if spent := sum(step.loss for turn in turns for step in turn.steps if step.for_the_win):
        lost += f", of which {spent:{spec}} went on playing for the win"
    if player.luck:
        parts.append(f"Luck {player.luck:+z{spec}}; {lost}.")
    elif player.decisions:
        parts.append(f"{lost.capitalize()}.")
    if missing:
        parts.append(f"Not noted, in {counted(missing, 'turn')}: {player.unrecorded:+z{spec}}.")
    if by == WINS:
        parts.append(f"In others' turns: {player.others:+z{spec}}.")
    if missing < len(turns):
        even = f"{_chance(player.even_luck)} to win" if by == WINS else f"{player.even_luck:,.0f}"
        parts.append(f"With even luck: {even}.")
    return " ".join(parts)


def _marks_in_words(game: JudgedGame) -> str:
    spec = ".1%" if game.by == WINS else ",g"
    marks = listed(
        f"{mark} from {limit:{spec}}" for mark, limit in zip(MARKS, game.limits, strict=True)
    )
    error = max((turn.error for turn in game.turns), default=0)
    unless = f", unless it is within the values' error (at most {error:.2%})"
    return f"A loss is {marks}{unless * (error > game.limits[0])}."


def _chance(chance: float) -> str:
    return f"{chance:{chance_digits('.0%', chance)}}"


def _verdict(names: Sequence[str], game: JudgedGame, accounts: Sequence[Account]) -> str:
    if not game.turns:
        return "No turn has been played yet."
    ends = [account.end for account in accounts]
    leaders = game.winners or [seat for seat, end in enumerate(ends) if end > max(ends) - FINEST]
    who, first = listed(names[seat] for seat in leaders), accounts[leaders[0]]
    if len(names) == 1:
        outcome = f"{who} {'scored' if game.winners else 'is heading for'} {first.end:,.0f}"
        outcome = (
            outcome
            if game.winners or first.score != round(first.end)
            else f"{who} has {first.score:,}"
        )
    elif game.winners:
        outcome = f"{who} {'tied' if leaders[1:] else 'won'}"
    else:
        outcome = f"The game is unfinished, and {who} {'are level' if leaders[1:] else 'is ahead'}"
        outcome += f" with a {_chance(first.end)} chance" * (game.by == WINS and not leaders[1:])
    if not any(turn.noted for turn in game.turns):
        return f"{outcome}. No turn has all its dice noted, so luck cannot be told from skill."
    if len(names) == 1:
        return f"{outcome}: {_alone(game, first)}."
    return " ".join(_judgement(outcome, names, game, accounts, leaders))


def _alone(game: JudgedGame, own: Account) -> str:
    dice = f"the dice {'gave' if own.luck >= 0 else 'took'} {abs(own.luck):,.0f}"
    play = f"mistakes cost {own.loss:{',.0f' if own.loss >= 1 else '.1f'}}"
    if own.loss < 0.05:
        play = "the play was perfect" if own.decisions else "there was no choice to make"
    if all(turn.noted for turn in game.turns):
        return f"{dice}, and {play}"
    return f"in what was noted, {dice}, and {play}"


def _comparable_losses(game: JudgedGame) -> dict[int, float]:
    """By seat, for those who noted half their turns or more, and had a choice in them.

    All are scaled to the least share noted, so that nobody gains or loses by noting fewer.
    """
    plays = {seat: game.play_of(seat) for seat in range(len(game.scores))}
    shares = {
        seat: play.turns / len(game.turns_of(seat))
        for seat, play in plays.items()
        if play.decisions and 2 * play.turns >= len(game.turns_of(seat))
    }
    return {seat: plays[seat].loss * min(shares.values()) / shares[seat] for seat in shares}


def _judgement(
    outcome: str,
    names: Sequence[str],
    game: JudgedGame,
    accounts: Sequence[Account],
    leaders: Sequence[int],
) -> Iterator[str]:
    rates, word = _comparable_losses(game), "better" if len(names) == 2 else "best"
    if len(rates) < 2 or not set(leaders) <= set(rates):
        yield f"{outcome}. Too few moves are noted to say who played {word}."
        return
    near = max(game.limits[0], *(turn.error for turn in game.turns))
    best = [seat for seat, rate in rates.items() if rate < min(rates.values()) + near]
    ahead, rest = set(best) & set(leaders), "the rest"
    if len(rates) < len(names):
        rest = listed(names[seat] for seat in rates if seat not in best)
        word = f"better than {rest}"
    if len(best) == len(rates):
        both = "the two" if len(names) == 2 else listed(names[seat] for seat in best)
        yield f"{outcome}. Skill did not decide it: {both} played about equally well."
    elif ahead and len(leaders) == 1:
        equals = listed(names[seat] for seat in best if seat not in leaders)
        played = f"as well as {equals}, better than {rest}" if equals else f"{word} too"
        yield f"{outcome}, and played {played}."
    else:
        dice = ": it was the dice" * (len(leaders) == 1 and bool(game.winners))
        yield f"{outcome}, but {listed(names[seat] for seat in best)} played {word}{dice}."
    yield _with_even_luck(names, game, accounts, rates, leaders[0])


def _with_even_luck(
    names: Sequence[str],
    game: JudgedGame,
    accounts: Sequence[Account],
    rated: Iterable[int],
    leader: int,
) -> str:
    order = sorted(rated, key=lambda seat: -accounts[seat].even_luck)
    one, other = order[0], leader if leader != order[0] else order[1]
    high, low = accounts[one].even_luck, accounts[other].even_luck
    if game.by == WINS:
        spec = enough_digits(".0%", (high, low)) if high - low > 1e-3 else ".0%"
        return (
            f"With even luck, the chances would stand at {high:{spec}} for {names[one]} and "
            f"{low:{spec}} for {names[other]}."
        )
    if round(high) == round(low):
        return f"With even luck, {names[one]} and {names[other]} would be level on {high:,.0f}."
    return f"With even luck, {names[one]} would lead {names[other]} by {high:,.0f} to {low:,.0f}."
