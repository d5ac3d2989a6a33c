"""What the tests of `review` share."""

import contextlib
import csv
import io
import json
import random
import re
from pathlib import Path

import pytest

from simfarkle import SimfarkleError
from simfarkle.core.report.table import FORMATS

FARKLE, YAHTZEE = (
    Path(__file__).with_name("released") / f"{game}-record.txt" for game in ("farkle", "yahtzee")
)
_PIECES = [
    *"0123456789,,::;#=\"'+-[]()⚀é名\n\n\t  \x00\x1b\u202e\u0663\u00b2",
    *[" keep ", " bank ", " press ", "farkle", " leaving ", " none", " all", " stop", " win"],
    *[" bonus", "threes", "chance", "\nset: ", "\nplayers: ", "\nrules: ", "9" * 30, "1,000"],
]


def saved(folder, text, name="game.txt"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def from_a_spreadsheet(text, delimiter, quoting=csv.QUOTE_MINIMAL, parts=": "):
    """Each line is split into columns at `parts`, beside an empty one."""
    rows, out = [re.split(parts, line) for line in text.splitlines()], io.StringIO()
    rows.insert(text.splitlines().index("") + 1, ["Player", "Turn"])
    padded = [[*row, "", "", "", ""][:5] for row in rows]
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows(padded)
    return out.getvalue()


def as_people_keep_it(text):
    """Other texts of the same game."""
    return [
        *(from_a_spreadsheet(text, delimiter) for delimiter in ",;\t"),
        *(from_a_spreadsheet(text, delimiter, parts=": |, ") for delimiter in ",;\t"),
        from_a_spreadsheet(text, ",", csv.QUOTE_ALL),
        from_a_spreadsheet(text, ";", csv.QUOTE_ALL, parts="(?<=:) "),
        from_a_spreadsheet(text, ",", parts="one column"),
        from_a_spreadsheet(text.replace("North", "Player #1"), ";"),
        from_a_spreadsheet(text.replace("bank\n", "bank # at last, a bank\n"), ","),
        f"Game night: Friday, 19:30\n\nDate: 3/1/2026\n{text}",
        text.replace("\n\n", "\ndate: 2026-01-03\nPlace: the yacht club\n"),
        text.replace(", South", " and South"),
        text.replace(", South", " & South  # 2 of us"),
        text.replace("North", "Salt and Pepper"),
        text.replace("North", '"Player #1"'),
        text.replace("North", "Date"),
        text.replace("players: North", "players: North #1").replace("North:", "North #1:"),
    ]


def figures(result):
    """All but the lines' numbers and the players' names."""
    keys = "start", "end", "luck", "loss", "unrecorded", "decisions", "score"
    rows = [(row.roll, row.move, row.best, row.loss, row.luck) for row in result.rows]
    return rows, [[player[key] for key in keys] for player in result.players]


def assert_books_balance(result):
    changes = [each.luck - each.loss + each.unrecorded for each in result.players]
    for seat, player in enumerate(result.players):
        assert player.end == pytest.approx(player.start + changes[seat] + player.others, abs=1e-6)
        if result.objective == "points":
            assert player.others == pytest.approx(0, abs=1e-6)
        elif len(changes) == 2:
            assert player.others == pytest.approx(-changes[1 - seat], abs=1e-6)
        own = [row for row in result.rows if row.player == player.player]
        assert sum(row.luck for row in own) == pytest.approx(player.luck)
        assert sum(row.loss for row in own) == pytest.approx(player.loss)


def mangled(text, seed):
    chance = random.Random(seed)
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        parts = re.split(chance.choice([r"(\W+)", "(\n)", "()"]), text)
        here, there = (chance.randrange(len(parts)) for _ in range(2))
        parts[here] = chance.choice(["", parts[there], parts[here] * 2, chance.choice(_PIECES)])
        text = "".join(parts)
    return text


def survives_mangling(review, text, folder, seeds):
    """Returns how many were still records."""
    count = 0
    for seed in seeds:
        path = saved(folder, mangled(text, seed))
        with contextlib.suppress(SimfarkleError):
            try:
                result = review(path)
            except SimfarkleError as error:
                assert re.search(r"line \d+: \S.{9,}|is not text|names no players", str(error))
                assert len(str(error)) < 600 + len(str(path))
                raise
            assert_books_balance(result)
            assert all(form(result) for form in FORMATS.values())
            assert json.loads(FORMATS["json"](result))["players"]
            count += 1
    return count
