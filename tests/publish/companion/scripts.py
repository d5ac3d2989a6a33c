"""A recorded game as steps for `driver.js`, with what Python says at each of them."""

from typing import NamedTuple

from simfarkle import farkle, yahtzee
from simfarkle.core.records.reading import read_record
from simfarkle.farkle import referee as farkle_referee
from simfarkle.farkle.model.graph import WIN
from simfarkle.farkle.model.position import Position, move_in_words
from simfarkle.farkle.model.state import Standing
from simfarkle.farkle.ranking import rank
from simfarkle.farkle.scoring import keeps_of
from simfarkle.yahtzee import records as yahtzee_referee
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.state import Sheet, open_boxes
from simfarkle.yahtzee.model.tables import hand_of
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words
from tests.publish.companion.pages import number


class Ranked(NamedTuple):
    values: dict
    """By the move in words."""
    kind: str
    """Python's method: "points", "exact" or "estimate"; "simplified" if only Python's is exact."""


class Script:
    def __init__(self, path, kind, referee):
        record = read_record(path, kind, None)
        self.rules, self.names = record.rules, record.players
        self.game = referee(record.rules, len(record.players))
        record.follow(self.game.play)
        self.steps, self.expected = [], []

    def ask(self, action, expected):
        self.steps.append((action, None))
        self.expected.append(expected)

    def press(self, words):
        self.steps.append(("press", capital(words)))

    def compare(self, seen):
        """Checks scores and legal moves. Returns each ranking's kind, its loss and its error."""
        found = []
        for shown, expected in zip(seen, self.expected, strict=True):
            if not isinstance(expected, Ranked):
                assert [number(score) for score, _ in shown] == expected
                continue
            values = {capital(words): value for words, value in expected.values.items()}
            assert sorted(words for words, _ in shown) == sorted(values)
            error = max(abs(number(value) - values[words]) for words, value in shown)
            found.append((expected.kind, max(values.values()) - values[shown[0][0]], error))
        return found


def capital(words):
    return words[0].upper() + words[1:]


def digits(faces):
    return "".join(map(str, faces))


def farkle_script(path, advised=True, method="exact"):
    """`method` is that for two players."""
    script = Script(path, farkle.Rules, farkle_referee.Referee)
    game, rules, players = script.game, script.rules, len(script.names)

    for turn_number, (turn, state) in enumerate(zip(game.turns, game.states, strict=False)):
        scores = tuple((state.scores[0] * game.house.unit).tolist())
        standing = Standing(scores, tuple(state.streaks[0].tolist()), int(state.place[0]))
        if rules.rounds:
            played, place = divmod(turn_number, players)
            standing = standing._replace(round=played + 1, place=place)
        script.ask("board", [scores[(seat - turn_number) % players] for seat in range(players)])
        stage = game.graph.stage(scores[0] > 0)
        for roll, level, moves, made in turn.decisions:
            # The referee keeps only the last try of a lone die.
            tries = rules.last_die_tries * (len(roll) == 1 and not keeps_of(rules, roll))
            script.steps.append(("dice", "2" * (tries - 1) + digits(roll)))
            if made is None or made.action == WIN:
                continue
            if advised:
                dice = len(roll) or int(game.graph.phases["dice"][moves[0].phase])
                position = Position(rules, level * game.graph.step, dice, roll or None, stage)
                script.ask("ranking", _farkle_ranking(game, position, standing, state, method))
            script.press(move_in_words(game.graph, made))
            stage = int(game.graph.phases["stage"][made.phase])
    script.ask("board", game.scores)
    return script


def _farkle_ranking(game, position, standing, state, method):
    two = len(standing.scores) == 2
    ranking = rank(position._replace(standing=standing), method if two else "estimate")
    words = [move_in_words(game.graph, move) for move in ranking.moves]
    is_last = 0 < state.last_turns[0] <= len(standing.scores)
    kind = "exact" if is_last else method if two else "estimate"
    return Ranked(dict(zip(words, ranking.values, strict=True)), kind)


def yahtzee_script(path, rounds_for_the_win=3):
    script = Script(path, yahtzee.Rules, yahtzee_referee.Referee)
    game, rules = script.game, script.rules
    for turn_number, (turn, table) in enumerate(zip(game.turns, game.tables, strict=False)):
        script.ask("board", [each.score for each in table])
        seat, kept = turn_number % len(table), ()
        mover, *rivals = (_card(game, each) for each in table[seat:] + table[:seat])
        to_win = bool(rivals) and len(mover["open"]) <= rounds_for_the_win
        asked = {**mover, "rivals": rivals} if to_win else {**mover, "score": None}
        for place, (roll, keep) in enumerate(zip(turn.rolls, [*turn.keeps, None], strict=True), 1):
            thrown = list(roll)
            for face in kept:
                thrown.remove(face)
            script.steps.append(("dice", digits(thrown)))
            advice = yahtzee.advise(roll, rules, rolls_left=rules.rolls - place, **asked)
            numbered = dice_sets(rules.dice).roll_number[roll]
            hand = hand_of(game.game, numbered, rules.rolls - place)
            points = Sheet(rules, table[seat].card).options(hand)
            values = {
                _words(rules, row.box or row.keep, points): row.value
                + mover["score"] * (not to_win)
                for row in advice.rows
            }
            kind = advice.method if to_win else "points"
            if kind == "exact" and len(mover["open"]) > 2:
                kind = "simplified"
            script.ask("ranking", Ranked(values, kind))
            if (kept := keep) is None:
                script.press(_words(rules, turn.box, points))
            else:
                script.steps.append(("hold", digits(keep)))
                script.press(f"Reroll {'all ' * (not keep)}{rules.dice - len(keep)}")
    script.ask("board", [each.score for each in game.tables[-1]])
    return script


def _card(game, standing):
    return {
        "open": list(open_boxes(game.rules, standing.card)),
        "upper": standing.upper,
        "has_yahtzee": standing.card >= game.game.yahtzee_bit,
        "score": standing.score,
    }


def _words(rules, move, points):
    return (
        fill_in_words(move, points[move])
        if isinstance(move, str)
        else keep_in_words(move, rules.dice)
    )
