"""One game of a tournament, told roll by roll from its record."""

from collections.abc import Iterator, Sequence

from simfarkle.core.games.contests import Contest
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, check_output, guards_inputs
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.records.reading import write_record
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import resolve_seed
from simfarkle.farkle.api.questions import with_dice, with_loadouts
from simfarkle.farkle.api.tournaments import FARKLE
from simfarkle.farkle.engine.replay import record_game
from simfarkle.farkle.model.graph import BANK, WIN
from simfarkle.farkle.model.loadouts import (
    Loadout,
    LoadoutsLike,
    parse_loadouts,
    pools_of,
)
from simfarkle.farkle.notation import PlayedTurn, turn_text
from simfarkle.farkle.policies.text import PoliciesLike
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.scoring import keeps_of
from simfarkle.farkle.wording import dice_count, face_names, faces_text


@guards_inputs()
def replay(
    policies: PoliciesLike,
    rules: RulesLike = None,
    *,
    game: Count = 1,
    seed: Count | None = None,
    shuffle: bool | None = None,
    record: PathLike | None = None,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
) -> Result:
    """Game number `game`, from 1, of the tournament with these policies and this seed.

    `record` is a file to save it in, for `review`. With a `loadout`, as for `tournament`, faces
    are in its order, with x for a die set aside.
    """
    path = None if record is None else check_output(record)
    contest = Contest(FARKLE, policies, rules, shuffle=shuffle)
    rules, field = contest.rules, contest.field
    number, seed = parse_count(game, "game", 1, limits.TRIALS), resolve_seed(seed)
    loadouts = parse_loadouts(rules, loadout, catalogue, len(field))
    if path and pools_of(loadouts):
        raise SimfarkleError("A record is reviewed as if its dice were fair. Leave out --record.")
    order, names = contest.seats_in(seed, number - 1), with_dice(contest.names, field, loadouts)
    field, names = [field[policy] for policy in order], [names[policy] for policy in order]
    seated = [loadouts[policy] for policy in order if pools_of(loadouts)]
    turns, scores, seats = record_game(rules, field, seed, number - 1, seated)
    if path:
        starter = turns[0].seat
        write_record(path, rules, names[starter:] + names[:starter], map(turn_text, turns))
    winners = [names[seat] for seat in seats]
    verdict = f"The game was stopped unfinished after {len(turns):,} turns."
    if winners:
        outcome = "wins" if len(winners) == 1 else "tie"
        how = "at once, by the throw" if turns[-1].ending == WIN else f"with {max(scores):,}"
        verdict = f"{' and '.join(winners)} {outcome} {how}."
    final = "; ".join(f"{name} {score:,}" for name, score in zip(names, scores, strict=True))
    result = Result(
        rules=rules,
        title=f"Game {number:,} of the tournament with seed {seed}",
        rows=[
            Row(turn=place, policy=names[turn.seat], **row)
            for place, turn in enumerate(turns, 1)
            for row in _told(rules, turn, seated[turn.seat] if seated else None)
        ],
        columns=[Column("turn", format=","), Column("policy"), Column("text", "What happens")],
        headline={
            "seed": seed,
            "game": number,
            "turns": len(turns),
            "scores": [scores[order.index(policy)] for policy in range(len(order))],
            "winners": winners,
        },
        notes=[f"Final scores: {final}."],
        verdict=verdict,
    )
    return with_loadouts(result, loadouts)


def _told(rules: Rules, turn: PlayedTurn, loadout: Loadout | None) -> Iterator[Row]:
    total, score = turn.offer.total if turn.offer and turn.pressed else 0, turn.score_before
    kept: tuple[int, ...] = ()

    def row(action: str, text: str, roll: Sequence[int] = (), keep: Sequence[int] = ()) -> Row:
        dice = Row(roll=face_names(roll), keep=face_names(keep))
        dice |= {"keep_dice": [place + 1 for place in kept]} if loadout else {}
        return Row(dice, action=action, total=total, score=score, text=text)

    if turn.offer:
        offer = f"{turn.offer.total:,} with {dice_count(turn.offer.dice)}"
        yield row("press", f"Presses {offer}.") if total else row("fresh", f"Declines {offer}.")
    for place, (faces, keep, misses, kept) in enumerate(turn.rolls, 1):
        text = "Rolls " + ", then ".join([*map(str, face_names(misses)), faces_text(faces)])
        if keep is None and turn.ending == WIN:
            yield row("win", f"{text}, which wins at once.", faces)
            return
        if keep is None:
            text += ", where every keep passes the target" * bool(
                keeps_of(rules, tuple(sorted(filter(None, faces))))
            )
            text += f": a farkle, which loses {total:,}." if total else ": a farkle."
            if turn.score < score:
                text += f" The streak costs {score - turn.score:,}, leaving {turn.score:,}."
            total, score = 0, turn.score
            yield row("farkle", text, faces)
            return
        total += keep.points
        which = (
            f" ({loadout.places_text(kept)})" if loadout and loadout.pool and keep.dice_left else ""
        )
        text += f", keeps {faces_text(keep.dice)}{which} for {keep.points:,}"
        text += "" if keep.dice_left else " (hot dice)"
        if place < len(turn.rolls):
            yield row("roll", f"{text}, and rolls on with {total:,}.", faces, keep.dice)
        elif turn.ending == BANK:
            score = turn.score
            text += f", and banks {total:,}, for a score of {score:,}."
            yield row(
                "bank",
                text + " The final round begins." * turn.begins_final_round,
                faces,
                keep.dice,
            )
        else:
            text += f", which ends the turn; {total:,} may not be banked."
            yield row("stop", text, faces, keep.dice)
