"""A ranking of moves as advice: by points, by exact chances, or by rollouts."""

import functools
from collections.abc import Callable, Mapping, Sequence

from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.phrases import (
    capital,
    chance_digits,
    enough_digits,
    lead,
    listed,
    number_word,
    too_close,
)
from simfarkle.core.report.results import Advice
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.api.questions import (
    alone_objective,
    long_run_of,
    notes_on_game,
    notes_on_need,
    standing_text,
)
from simfarkle.farkle.api.reasons import at_stake, the_risk, the_scores
from simfarkle.farkle.model.graph import BANK, ROLL, WIN, turn_graph
from simfarkle.farkle.model.loadouts import first_pool
from simfarkle.farkle.model.position import (
    Move,
    Position,
    banks_enough,
    farkle_chance,
    last_total,
    move_in_words,
)
from simfarkle.farkle.ranking import Ranking, rank
from simfarkle.farkle.scoring import keeps_of, wins_at_once
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.value.value_function import ESTIMATE
from simfarkle.farkle.wording import (
    dice_count,
    face_names,
    faces_text,
    names_in_words,
    points_caution,
)

_STOPPED = ", since hot dice stop it before you may bank"
_WINS = "This throw wins the game at once."


def points_in_words(
    position: Position, unopened: bool, players: int, streak: int | None, notes: Sequence[str]
) -> Advice:
    """`notes` are on the question; those on the answer are added here."""
    rules, ranking = position.rules, rank(position)
    spec = enough_digits(",.2f", ranking.values)
    title = _question(position) + (", unopened" if unopened else "")
    more = notes_on_need(rules, position.cap)
    if first_pool(position.loadouts) and len(ranking.moves) > 1:
        more += points_caution(rules, "to win, give --scores")
    return _solved(
        position,
        title if position.roll else f"Press {title}, or start fresh?",
        _rows(position, ranking),
        spec,
        {"objective": "points"},
        [*more, *notes],
        # A card may have to be fitted, which a reader of the rows alone need not wait for.
        functools.partial(_points_verdict, position, ranking, spec, unopened, players, streak),
    )


def chances_in_words(position: Position, ranking: Ranking, notes: Sequence[str]) -> Advice:
    rules, standing, accuracy = position.rules, position.standing, ranking.accuracy
    assert standing is not None
    title, verdict, spec = _by_chances(position, ranking, standing_text(rules, standing))
    if (moves := ranking.moves) and moves[0].action != WIN:
        verdict = _sentences(
            verdict, the_risk(position, moves[0], moves), the_scores(position, moves[0])
        )
    errors = [(accuracy.error, accuracy.move_error * (place > 0)) for place in range(len(moves))]
    rows = _rows(position, ranking, errors if len(standing.scores) > 2 or accuracy.error else ())
    headline = {"objective": "win", "method": accuracy.method}
    notes = [*notes_on_game(rules, standing, accuracy), *notes]
    return _solved(position, title, rows, spec, headline, notes, verdict)


def alone_in_words(position: Position, ranking: Ranking, notes: Sequence[str]) -> Advice:
    rules, standing, values = position.rules, position.standing, ranking.values
    assert standing is not None
    spec, (objective, heading) = enough_digits(",.2f", values), alone_objective(rules)

    def outlook(value: float) -> str:
        if rules.rounds:
            return f"{value:{spec}} points to come on average, this turn's included"
        return f"{value:{spec}} turns to play on average, this one included"

    verdict = _no_keep(position, f"there are {outlook(ranking.farkle)}")
    if values:
        verdict = f"{capital(_phrase(position, ranking.moves[0], _STOPPED))}: {outlook(values[0])}."
    return Advice(
        rules=rules,
        title=f"{_question(position)}, alone at {standing_text(rules, standing)}",
        rows=_rows(position, ranking),
        columns=[
            *_move_columns(position),
            Column("value", heading, spec),
            Column("loss", format=spec),
        ],
        headline={"objective": objective, "method": ranking.accuracy.method},
        notes=["The figures are exact, for best play from here on.", *notes],
        verdict=_WINS if values and ranking.moves[0].action == WIN else verdict,
    )


def _solved(
    position: Position,
    title: str,
    rows: Sequence[Row],
    spec: str,
    headline: Mapping[str, object],
    notes: Sequence[str],
    verdict: str | Callable[[], str],
) -> Advice:
    heading = "Chance of winning" if position.standing else "Expected points"
    return Advice(
        rules=position.rules,
        title=title,
        rows=rows,
        columns=[
            *_move_columns(position),
            Column("value", heading, spec),
            Column("loss", format=spec),
        ],
        headline=headline,
        notes=notes,
        verdict=_WINS if position.roll and wins_at_once(position.rules, position.roll) else verdict,
    )


def _sentences(*each: str) -> str:
    return " ".join(filter(None, each))


def _rows(
    position: Position, ranking: Ranking, errors: Sequence[tuple[float, float]] = ()
) -> list[Row]:
    """`errors` are of each value and its loss, where those are estimates."""
    rows = [
        Row(_named(move), value=value, loss=abs(value - ranking.values[0]))
        for move, value in zip(ranking.moves, ranking.values, strict=True)
    ]
    if position.loadouts:
        for row, places in zip(rows, _places(position, ranking.moves), strict=True):
            row["keep_dice"] = [place + 1 for place in places]
    for row, (se, loss_se) in zip(rows, errors, strict=False):
        low, high = max(row.value - Z95 * se, 0.0), min(row.value + Z95 * se, 1.0)
        row.update(se=se, low=low, high=high, loss_se=loss_se)
    for row, move in zip(rows, ranking.moves, strict=True):
        rolls = move.action == ROLL
        row["farkle"] = farkle_chance(position, move) if rolls else None
        row["at_stake"] = at_stake(position, move) if rolls else None
    return rows


def _places(position: Position, moves: Sequence[Move]) -> list[tuple[int, ...]]:
    """Of each move's dice, in the loadout. A throw that wins at once takes them all."""
    keeps = position.loadouts[0].keeps(position.rules, position.shown)
    return [keeps.get(move.keep, tuple(range(position.dice))) for move in moves if move.keep]


def _named(move: Move) -> Row:
    if move.keep is None:
        return Row(action="press" if move.level else "fresh")
    return Row(
        keep=face_names(move.keep.dice), action={ROLL: "roll", WIN: "win"}.get(move.action, "bank")
    )


def _no_keep(position: Position, then: str = "the turn is over") -> str:
    if position.roll and keeps_of(position.rules, position.roll):
        return f"Farkle: every keep would pass the exact target, and {then}."
    if position.dice == 1 and position.rules.last_die_tries > 1:
        tries = number_word(position.rules.last_die_tries)
        return f"Nothing scores: throw it again. After {tries} misses it is a farkle, and {then}."
    return f"Farkle: nothing scores, and {then}."


def _move_columns(position: Position) -> list[Column]:
    if first_pool(position.loadouts):
        names = position.loadouts[0].places_text
        which = Column("keep_dice", "Which", lambda row: names([n - 1 for n in row.keep_dice]))
        return [Column("keep"), Column("keep_dice", "Dice"), which, Column("action")]
    return [Column("keep"), Column("action")][position.roll is None :]


def _phrase(position: Position, move: Move, why_it_stops: str = "") -> str:
    pool, which = first_pool(position.loadouts), ""
    if pool and move.keep and move.keep.dice_left:
        (places,) = _places(position, [move])
        numbers = f"{'dice' if len(places) > 1 else 'die'} {listed(str(n + 1) for n in places)}"
        which = f" ({numbers}: {position.loadouts[0].places_text(places)})"
    return move_in_words(turn_graph(position.rules, pool=pool), move, why_it_stops, which)


def _question(position: Position) -> str:
    if position.roll is None:
        return f"{position.total:,} with {dice_count(position.dice)}"
    faces = position.shown if first_pool(position.loadouts) else position.roll
    return f"{faces_text(faces)} on a turn total of {position.total:,}"


def _points_verdict(
    position: Position,
    ranking: Ranking,
    spec: str,
    unopened: bool,
    players: int,
    streak: int | None,
) -> str:
    """The first row, unless more than this turn's points speak for another."""
    rules, moves, values = position.rules, ranking.moves, ranking.values
    if not moves:
        return _no_keep(position)
    best = capital(_phrase(position, moves[0], _STOPPED))
    if banks_enough(position, moves[0]):
        wins = position.cap == last_total(rules, unopened) and not rules.exact_target
        return f"{best}: {'that wins the game' if wins else 'that is all you need'}."
    if len(moves) > 1:
        why, move = _better_move(position, moves, players, streak)
        if move != moves[0]:
            said = (
                f"The first row makes the most of this turn, but {why} {_phrase(position, move)}."
            )
            return _sentences(said, the_risk(position, move, moves))
    said = f"{best}."
    if position.roll is None:
        said = f"{best}: it is worth {lead(values):{spec}} points more."
        if too_close(values):
            return f"Too close to call: either is worth {values[0]:,.2f} points."
    return _sentences(said, the_risk(position, moves[0], moves))


def _better_move(
    position: Position, moves: Sequence[Move], players: int, streak: int | None
) -> tuple[str, Move]:
    """The move to close with, which may be the first, and the words that lead up to it."""
    from simfarkle.farkle.policies.card import move_to_win

    card = move_to_win(position, moves, players)
    # The card does not count farkles in a row, so it is no reason to risk another.
    if card and (card.action == BANK or not streak):
        return f"to win a game of {number_word(players)}, the card says to", card
    if streak is None and (streaks := long_run_of(position.rules, first_pool(position.loadouts))):
        minding = rank(position._replace(farkle_cost=streaks[1][0]))
        return "with the penalty for farkles it is better to", minding.moves[0]
    return "", moves[0]


def _by_chances(position: Position, ranking: Ranking, game: str) -> tuple[str, str, str]:
    values, title, accuracy = ranking.values, f"{_question(position)}, at {game}", ranking.accuracy
    spec, about = chance_digits(".2%", ranking.farkle), "about " * (accuracy.method == ESTIMATE)
    if values:
        spec = chance_digits(enough_digits(".2%" if about else ".4%", values), values[0])
    if not values:
        now = f"your chance of winning is now {about}{ranking.farkle:{spec}}"
        return title, _no_keep(position, now), spec
    best = capital(_phrase(position, ranking.moves[0], _STOPPED))
    wins = f"you win {about}{values[0]:{spec}} of the time"
    close = bool(about) and len(values) > 1 and lead(values) < accuracy.move_error
    if position.roll is not None:
        rival = (
            f" By estimate it is too close to call against: {_phrase(position, ranking.moves[1])}."
            if close
            else ""
        )
        return title, f"{best}: {wins}.{rival}", spec
    verdict = f"{best}: {wins}, against {values[1]:{spec}}."
    if close or too_close(values):
        call = "It makes no difference" if values[0] - values[1] <= TIE else "Too close to call"
        verdict = f"{call}: either way {wins}."
    return f"Press {_question(position)} at {game}?", verdict, spec


def rollouts_in_words(
    position: Position, ranking: Ranking, rivals: Sequence[str], notes: Sequence[str]
) -> Advice:
    assert position.standing is not None
    title = "Pressing " * (position.roll is None) + _question(position)
    title += f", with {standing_text(position.rules, position.standing)}"
    shares, places = ranking.shares, range(len(ranking.moves))
    errors = [
        (shares.estimate(n).se, shares.difference(0, n).se) if shares else (0.0, 0.0)
        for n in places
    ]
    rows, columns = _rows(position, ranking, errors), _move_columns(position)
    headline: dict[str, object] = {
        "objective": "win",
        "method": "rollouts",
        "against": list(rivals),
    }
    verdict = _WINS if rows else _no_keep(position)
    if (run := ranking.run) and shares:
        best, *others = (_phrase(position, move) for move in ranking.moves)
        spec = chance_digits(shares.digits(".2%"), rows[0].value)
        verdict = f"{capital(best)}: an estimated {rows[0].value:{spec}} chance of winning."
        if others and not shares.is_clear(0, 1):
            verdict = f"By estimate, too close to call: {best}, or {others[0]}."
        columns += [
            Column("value", "Chance of winning", with_margin("value", "se", spec)),
            Column("loss", format=with_margin("loss", "loss_se", spec)),
        ]
        headline |= {"rollouts": run.trials, **run.headline()}
        notes = [
            f"These are estimates, with 95% intervals, from {run.trials:,} games after each move "
            f"(seed {run.seed}).",
            f"In those games you go on as max-points would, against {names_in_words(rivals)}.",
            *notes,
        ]
    return Advice(
        rules=position.rules,
        title=title,
        rows=rows,
        columns=columns,
        headline=headline,
        notes=notes,
        verdict=verdict,
    )
