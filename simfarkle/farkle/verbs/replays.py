"""One game of a tournament, roll by roll. The tournament's own kernel plays it."""

from collections.abc import Iterator, Sequence

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.results import Column, Result, Row
from simfarkle.core.run.streams import resolve_seed, seed_key
from simfarkle.farkle.model.scoring import Keep, score_table
from simfarkle.farkle.play.arena import Arena, new_batch
from simfarkle.farkle.play.state import BANK, OVER, Game, new_games
from simfarkle.farkle.policies.text import PoliciesLike, many_policies
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.wording import dice_count

_LONGEST_TURN = 4096


def replay(
    policies: PoliciesLike, rules: RulesLike = None, *, game: Count = 1, seed: Count | None = None
) -> Result:
    """Game number `game`, from 1, of the tournament with these policies and this seed."""
    rules, (field, names) = Rules.load(rules), many_policies(policies)
    number, seed = parse_count(game, "game", 1, limits.TRIALS), resolve_seed(seed)
    arena, starts = Arena(rules, field, len(field)), new_games([range(len(field))])
    batch = new_batch(starts, seed_key(seed), number - 1, number, True, _LONGEST_TURN)
    before, rows = starts[0], list[Row]()
    before["mover"] = (number - 1) % len(field)
    while not rows or before["status"] != OVER:
        batch.log[:] = 0
        while batch.lanes[0]["turns"] == before["turns"]:
            arena.advance(batch, 1)
        after = batch.lanes[0].copy()
        rows += _turn_rows(rules, names, before, after, batch.log[batch.log[:, 0] > 0])
        before = after

    scores = before["scores"][: len(field)].tolist()
    winners = [name for seat, name in enumerate(names) if int(batch.winners[0]) >> seat & 1]
    verdict = f"The game was stopped unfinished after {before['turns']:,} turns."
    if winners:
        outcome = "wins" if len(winners) == 1 else "tie"
        verdict = f"{' and '.join(winners)} {outcome} with {max(scores):,}."
    final = "; ".join(f"{name} {score:,}" for name, score in zip(names, scores, strict=True))
    return Result(
        rules=rules,
        title=f"Game {number:,} of the tournament with seed {seed}",
        rows=rows,
        columns=[Column("turn", format=","), Column("policy"), Column("text", "What happens")],
        headline={
            "seed": seed,
            "game": number,
            "turns": int(before["turns"]),
            "scores": scores,
            "winners": winners,
        },
        notes=[f"Final scores: {final}."],
        verdict=verdict,
    )


def _turn_rows(
    rules: Rules, names: Sequence[str], before: Game, after: Game, log: Ints
) -> Iterator[Row]:
    table, mover = score_table(rules), before["mover"]
    score, new_score = int(before["scores"][mover]), int(after["scores"][mover])

    def row(action: str, text: str, roll: Sequence[int] = (), keep: Sequence[int] = ()) -> Row:
        where = Row(turn=int(after["turns"]), policy=names[mover], roll=list(roll), keep=list(keep))
        return Row(where, action=action, total=total, score=score, text=text)

    rolls: list[tuple[list[int], Keep | None]] = []
    for dice, number, answer in log.tolist():
        faces = [int(digit) + 1 for digit in np.unravel_index(number, (6,) * dice)]
        keeps = table.keeps[table.roll_class[6**dice + number]]
        rolls.append((faces, keeps[answer - 1] if answer else None))
    total = int(after["level"]) * table.step - sum(keep.points for _, keep in rolls if keep)
    if before["offer_dice"]:
        offer = f"{before['offer_level'] * table.step:,} with {dice_count(before['offer_dice'])}"
        yield row("press", f"Presses {offer}.") if total else row("fresh", f"Declines {offer}.")

    for place, (faces, keep) in enumerate(rolls, 1):
        text = f"Rolls {dice_text(faces)}"
        if keep is None:
            text += f": a farkle, which loses {total:,}." if total else ": a farkle."
            if new_score < score:
                text += f" The streak costs {score - new_score:,}, leaving {new_score:,}."
            total, score = 0, new_score
            yield row("farkle", text, faces)
            return
        total += keep.points
        text += f", keeps {dice_text(keep.dice)} for {keep.points:,}"
        text += "" if keep.dice_left else " (hot dice)"
        if place < len(rolls):
            yield row("roll", f"{text}, and rolls on with {total:,}.", faces, keep.dice)
        elif after["action"] == BANK:
            score = new_score
            text += f", and banks {total:,}, for a score of {score:,}."
            if after["last_turns"] and not before["last_turns"]:
                text += " The final round begins."
            yield row("bank", text, faces, keep.dice)
        else:
            text += f", which ends the turn; {total:,} may not be banked."
            yield row("stop", text, faces, keep.dice)
