"""A played turn, and its line in a record: `press 15 keep 15, 223466`."""

import re
from typing import NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.notation import DICE_IN_A_LINE, parse_dice
from simfarkle.core.inputs.parsing import parse_count
from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import BANK, FARKLE, STOP, WIN
from simfarkle.farkle.scoring import Keep

ENDINGS = {"bank": BANK, "farkle": FARKLE, "stop": STOP, "win": WIN}
_SPELLINGS = {
    "press": "press presses pressed",
    "fresh": "fresh",
    "keep": "keep keeps kept hold holds held",
    "all": "all",
    "bank": "bank banks banked",
    "farkle": "farkle farkles farkled farkel zilch bust",
    "stop": "stop stops stopped",
    "win": "win wins won",
    "leaving": "leaving leave leaves",
    "": "roll rolls rolled and then",
}
WORDS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_TOKEN = re.compile(rf"(?P<dice>{DICE_IN_A_LINE})|(?P<word>[^\W\d_]+)|[,;\s]+|(?P<other>.)")
_POINTS = r"([0-9](?:[0-9,.' _]*[0-9])?(?: ?k\b)?)(?: ?(?:points|pts))?"
_TOTAL = re.compile(rf"[\s:=,+(\[]*{_POINTS}[)\]]?")
_BARE_TOTAL = re.compile(rf"\+?{_POINTS}(?: bank(?:ed)?)?")
_LEFT = re.compile(r"\s*([0-9]+)(?: ?(?:dice|die))?")
_EXAMPLE = "as in '115234 keep 115, 146 keep 1 bank'"


class Roll(NamedTuple):
    faces: Faces
    """In the order rolled."""
    keep: Keep | None
    """None for a farkle, or a roll that wins at once."""
    misses: tuple[int, ...] = ()
    """The earlier tries of a lone die."""
    kept: tuple[int, ...] = ()
    """Weighted dice show their faces in the loadout's order: these are the places of the keep."""


class Offer(NamedTuple):
    total: int
    dice: int


class PlayedTurn(NamedTuple):
    seat: int
    offer: Offer | None
    pressed: bool
    rolls: tuple[Roll, ...]
    ending: int
    """`BANK`, `STOP`, `FARKLE` or `WIN`."""
    score_before: int
    score: int
    begins_final_round: bool


class Record(NamedTuple):
    turns: list[PlayedTurn]
    scores: list[int]
    winners: list[int]
    """Their seats; none if the game is unfinished."""


class Throw(NamedTuple):
    faces: Faces
    keep: Faces | None = None
    """Both are sorted."""


class WrittenTurn(NamedTuple):
    pressed: bool | None
    """None where the line does not say."""
    throws: list[Throw]
    ending: int | None
    total: int | None = None
    leaving: int | None = None


class _Token(NamedTuple):
    word: str
    """Or "dice"."""
    faces: Faces = ()
    number: int | None = None


def parse_turn(text: str, dice: int) -> WrittenTurn:
    """From text in lower case, for a game with so many dice."""
    if (bare := _BARE_TOTAL.fullmatch(text)) and not _could_be_a_roll(bare[1], dice):
        fix = f"bank {bare[1]}" if bare[1].strip("0") else "farkle"
        raise SimfarkleError(f"{quoted(text)} is not a roll. For a turn's points, write {fix!r}.")
    tokens = _tokens(text.rstrip(".!"))[::-1]

    def take(*words: str) -> _Token | None:
        return tokens.pop() if tokens and tokens[-1].word in words else None

    start, throws = take("press", "fresh"), []
    while roll := take("dice"):
        kept = None
        if take("keep") and not (kept := take("dice", "all")):
            raise SimfarkleError(f"keep must be followed by the dice kept, {_EXAMPLE}.")
        throws.append(Throw(roll.faces, kept and (kept.faces or roll.faces)))
    end = take(*ENDINGS)
    left = take("leaving") if end and end.word == "bank" else None
    if tokens and end:
        raise SimfarkleError(f"the turn ends at {end.word}, but the line goes on. Start a new one.")
    if tokens:
        place = (
            "start a turn"
            if tokens[-1].word in ("press", "fresh")
            else "follow a roll, and a comma goes before each roll"
        )
        place = "follow a bank" if tokens[-1].word == "leaving" else place
        raise SimfarkleError(f"{tokens[-1].word} can only {place}. Write a turn {_EXAMPLE}.")
    if not throws and not end:
        raise SimfarkleError(f"the turn is missing. Write it {_EXAMPLE}, 'bank 450' or 'farkle'.")
    pressed = start and start.word == "press"
    ending = ENDINGS[end.word] if end else None
    return WrittenTurn(pressed, throws, ending, end and end.number, left and left.number)


def _could_be_a_roll(number: str, dice: int) -> bool:
    digits = re.sub(r"\D", "", number)
    return len(digits) >= min(dice, 5) and not digits.endswith("0")


def _tokens(text: str) -> list[_Token]:
    tokens, place = [], 0
    while found := _TOKEN.match(text, place):
        place, word = found.end(), WORDS.get(found["word"] or "")
        if found["dice"]:
            tokens.append(_Token("dice", parse_dice(found["dice"], 1, len(found["dice"]))))
        elif found["other"]:
            raise SimfarkleError(
                f"cannot read {quoted(text[found.start() :])}. Write a turn {_EXAMPLE}."
            )
        elif found["word"] and word is None:
            error = unknown("word", found["word"], ["press", "keep", "bank", "leaving", "farkle"])
            raise SimfarkleError(f"{error} A comment starts with #.")
        elif word in ("bank", "leaving") and (
            typed := (_TOTAL if word == "bank" else _LEFT).match(text, place)
        ):
            place = typed.end()
            tokens.append(_Token(word, number=parse_count(typed[1], word, 0, limits.POINTS)))
        elif word == "leaving":
            raise SimfarkleError("leaving must be followed by a count of dice, as in 'leaving 2'.")
        elif word:
            tokens.append(_Token(word))
    return tokens


def turn_text(turn: PlayedTurn) -> str:
    parts = []
    for faces, keep, misses, _ in turn.rolls:
        kept = f" keep {''.join(map(str, keep.dice))}" if keep else ""
        parts += [*map(str, misses), "".join(map(str, faces)) + kept]
    ending = next(word for word, ending in ENDINGS.items() if ending == turn.ending)
    return f"{'press ' * turn.pressed}{', '.join(parts)} {ending}"
