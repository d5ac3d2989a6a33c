"""The passing of the dice: what a turn's end does to the record of a game under way."""

from simfarkle.core.arrays import as_int
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.game import Mover, end_turn, is_opened
from simfarkle.farkle.model.graph import NO_OFFER, WIN
from simfarkle.farkle.play.state import OVER, Game, Track


@part
def best_rival(track: Track, game: Game) -> int:
    best = track.house.floor
    for seat in range(track.house.players):
        if seat != game.mover:
            best = max(best, game.scores[seat])
    return best


@part
def _leaders(track: Track, game: Game) -> int:
    best, leaders = max(best_rival(track, game), game.scores[game.mover]), 0
    for seat in range(track.house.players):
        leaders |= (game.scores[seat] == best) << seat
    return leaders


@part
def leave_offer(track: Track, game: Game, may_press: bool) -> None:
    """From the `level` and `column` at which a turn has ended."""
    pressed_in = track.pressed_in[game.column]
    game.offer_level = game.level * (may_press & (pressed_in != NO_OFFER))
    game.offer_column = max(pressed_in, 0)


@part
def pass_the_dice(track: Track, game: Game) -> int:
    """Score the turn just played. If that ends the game, returns a bit for each winner."""
    mover, players = game.mover, track.house.players
    others = game.unopened & ~(1 << mover)
    follower = (mover + 1) * (mover + 1 < players)
    before = Mover(
        as_int(game.scores[mover]),
        as_int(game.streaks[mover]),
        as_int(game.order),
        as_int(game.last_turns),
        others == 0,
        as_int(game.scores[follower]),
    )
    after = end_turn(track.house, before, game.action, game.level)
    game.scores[mover], game.streaks[mover] = after.score, after.streak
    game.unopened = others | (not is_opened(after.score)) << mover
    leave_offer(track, game, after.may_press)
    game.resumes, game.last_turns = False, after.last_turns
    game.mover, game.turns = follower, game.turns + 1
    game.order = (game.order + 1) * (game.order + 1 < players)
    if after.over | (game.turns >= track.most_turns) & (after.last_turns == 0):
        game.status = OVER
        if game.action == WIN:
            return 1 << as_int(mover)
        return _leaders(track, game) if after.over else 0
    return 0
