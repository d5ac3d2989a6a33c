"""What a card says, with nothing yet measured. Each part can also give itself as text."""

from dataclasses import dataclass
from typing import Literal

from simfarkle.core.inputs.notation import dice_text

LARGE_TYPE = 11.0
"""In points."""


@dataclass(frozen=True)
class Dice:
    """In a table's cell, they stand for their number."""

    faces: tuple[int, ...]
    kept: tuple[bool, ...] = ()
    """Where given, the dice that are not kept are drawn faintly."""

    def __str__(self) -> str:
        return str(len(self.faces))


@dataclass(frozen=True)
class Chance:
    """A share from 0 to 1, drawn as a bar."""

    share: float

    def __str__(self) -> str:
        return f"{self.share:.1%}" if 0 < self.share < 0.1 else f"{self.share:.0%}"


@dataclass(frozen=True)
class Number:
    """What the reader looks up, in large type."""

    text: str

    def __str__(self) -> str:
        return self.text


Cell = str | Dice | Chance | Number


@dataclass(frozen=True)
class Text:
    text: str
    aside: bool = False
    """Whether it is a remark, set smaller than the advice."""

    def lines(self) -> list[str]:
        return [self.text]


@dataclass(frozen=True)
class Steps:
    """Sentences in a numbered list, each beside its dice if it has any."""

    steps: tuple[tuple[str, Dice | None], ...]

    def lines(self) -> list[str]:
        return [f"{number}. {text}" for number, (text, _) in enumerate(self.steps, 1)]


@dataclass(frozen=True)
class Example:
    dice: Dice
    text: str

    def lines(self) -> list[str]:
        return [f"For example, {dice_text(self.dice.faces)}. {self.text}"]


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    def lines(self) -> list[str]:
        named = (zip(self.header, row, strict=True) for row in self.rows)
        return ["; ".join(f"{head}: {c}" for head, c in cells if c != "") + "." for cells in named]


@dataclass(frozen=True)
class PlayingCards:
    """A picture of what the page also says in words."""

    rows: tuple[tuple[str, ...], ...]
    captions: tuple[str, ...] = ()
    """Under the last row."""
    face_down: bool = False

    def lines(self) -> list[str]:
        return []


Block = Text | Steps | Example | Table | PlayingCards
Place = Literal["wide", "left", "right"]
"""Wide sections stand above the two columns."""


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: tuple[Block, ...]
    place: Place = "wide"

    def lines(self) -> list[str]:
        return [line for block in self.blocks for line in block.lines()]


@dataclass(frozen=True)
class Page:
    title: str
    aim: str
    """A sentence on what the advice is for."""
    rules: tuple[tuple[str, str], ...]
    """Each rule's heading and words."""
    sections: tuple[Section, ...]
    """In reading order."""
    cost: str
    large_print: bool = False
    """Whether the small print shrinks to keep the advice in `LARGE_TYPE`."""

    @property
    def lead(self) -> str:
        """The aim, and a word on the pictures for wherever they are shown."""
        steps = [
            block for part in self.sections for block in part.blocks if isinstance(block, Steps)
        ]
        if any(dice for block in steps for _, dice in block.steps):
            return f"{self.aim} In each example, the dark dice are kept."
        return self.aim
