"""One game in words, roll by roll, with its scorecard."""

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.results import Column, Result, Row
from simfarkle.core.run.seeds import Bits, resolve_seed, seed_key
from simfarkle.yahtzee.boxes import UPPER, box_label
from simfarkle.yahtzee.model.keeps import KEEPS, ROLLS, STAND
from simfarkle.yahtzee.model.tables import bonus_for, game_tables, points_for
from simfarkle.yahtzee.play.simulate import Games, play_games
from simfarkle.yahtzee.policies.players import Player
from simfarkle.yahtzee.policies.seating import seat_players
from simfarkle.yahtzee.policies.text import PoliciesLike, many_policies
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words, listed


def replay(
    policies: PoliciesLike | None = None,
    rules: RulesLike = None,
    *,
    seed: Count | None = None,
    game: Count = 1,
) -> Result:
    """Game number `game` of the tournament with this seed. By default, `optimal` plays alone."""
    rules, seed = Rules.load(rules), resolve_seed(seed)
    trial = parse_count(game, "game", 1, limits.TRIALS) - 1
    field, names = many_policies(policies, ["optimal"])
    if len(field) > limits.DICE_PLAYERS:
        raise SimfarkleError(f"A game seats 1 to {limits.DICE_PLAYERS} policies, not {len(field)}.")
    turns = [
        _turns(player, name, seed_key(seed), trial, seat)
        for seat, (player, name) in enumerate(zip(seat_players(field, rules), names, strict=True))
    ]
    order = [(trial + place) % len(field) for place in range(len(field))]
    scores = [own[-1].score for own in turns]
    winners = [name for name, score in zip(names, scores, strict=True) if score == max(scores)]
    ending = "scores" if len(field) == 1 else "wins with" if len(winners) == 1 else "tie with"
    cards = [_scorecard(rules, own) for own in turns]
    return Result(
        rules=rules,
        title=f"Game {trial + 1:,} (seed {seed})",
        rows=[turns[seat][number] for number in range(len(rules.boxes)) for seat in order],
        columns=[
            Column("round"),
            *([Column("policy")] if len(field) > 1 else []),
            Column("play"),
            Column("score", format=","),
        ],
        headline={
            "seed": seed,
            "game": trial + 1,
            "scores": scores,
            "winners": winners,
            "scorecards": cards,
        },
        notes=[*_scorecard_lines(names, cards), ""],
        verdict=f"{listed(winners)} {ending} {max(scores):,}.",
    )


def _turns(player: Player, name: str, key: Bits, trial: int, seat: int) -> list[Row]:
    game = player.game
    turns: list[Row] = []
    rolls: list[list[int]] = []
    keeps: list[list[int]] = []

    def watch(games: Games, rolls_left: int, moves: Ints) -> None:
        dice, move = ROLLS[games.rolls[0]], int(moves[0])
        if rolls_left:
            if move != STAND:
                rolls.append(list(dice))
                keeps.append(list(KEEPS[move]))
            return
        box, points = player.rules.boxes[game.fill_box[move]], int(game.fill_points[move])
        extra = int(points_for(game, games.cards[0], move)) - points
        bonus = int(bonus_for(game, games.uppers[0], game.fill_upper[move]))
        steps = [f"{dice_text(r)}, {keep_in_words(k)}" for r, k in zip(rolls, keeps, strict=True)]
        steps.append(f"{dice_text(dice)}, {fill_in_words(box, points)}")
        steps += [f"Yahtzee bonus {extra}"] * bool(extra) + [f"upper bonus {bonus}"] * bool(bonus)
        row = Row(round=len(turns) + 1, policy=name, play="; ".join(steps))
        row |= {"rolls": [*rolls, list(dice)], "keeps": list(keeps), "box": box, "points": points}
        score = int(games.scores[0]) + points + bonus + extra
        turns.append(Row(row, upper_bonus=bonus, yahtzee_bonus=extra, score=score))
        rolls.clear()
        keeps.clear()

    play_games(player, key, trial, trial + 1, seat, watch)
    return turns


def _scorecard(rules: Rules, turns: list[Row]) -> dict[str, int]:
    points = {turn.box: turn.points for turn in turns}
    card = {box: points[box] for box in rules.boxes if box in UPPER}
    if game_tables(rules).threshold:
        card["upper-bonus"] = sum(turn.upper_bonus for turn in turns)
    card |= {box: points[box] for box in rules.boxes if box not in UPPER}
    if rules.yahtzee_bonus and "yahtzee" in rules.boxes:
        card["yahtzee-bonus"] = sum(turn.yahtzee_bonus for turn in turns)
    return card | {"total": turns[-1].score}


def _scorecard_lines(names: list[str], cards: list[dict[str, int]]) -> list[str]:
    widths = [max(len(name), 5) for name in names]
    grid = {"Scorecard": names} | {
        box_label(line).capitalize(): [f"{card[line]:,}" for card in cards] for line in cards[0]
    }
    return [
        "  ".join([heading.ljust(15), *map(str.rjust, cells, widths)])
        for heading, cells in grid.items()
    ]
