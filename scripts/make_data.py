"""Remake the tables in data/tables and the charts in docs/images: `make data`."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.report import charts
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import csv_text
from simfarkle.publish.exhibits import SEED, farkle_exhibits

ROOT = Path(__file__).parent.parent
TABLE_FOLDER, IMAGE_FOLDER = ROOT / "data" / "tables", ROOT / "docs" / "images"
DECIMALS = 9
"""Later digits differ between machines."""

Rows = Sequence[Mapping[str, Any]]


def yahtzee_first_turn() -> Rows:
    rows = []
    for left in (2, 1, 0):
        for dice in itertools.combinations_with_replacement(range(1, 7), 5):
            best = yahtzee.advise(dice, rolls_left=left).best
            move = {key: best[key] for key in ("action", "keep", "box", "value")}
            rows.append({"dice": dice, "rolls_left": left, **move})
    return rows


def farkle_wins() -> Result:
    """The site's own chart, since the README shows it as that."""
    rules = farkle.Rules()
    return next(shown for shown in farkle_exhibits(rules) if shown.slug == "wins").result(rules)


TABLES: dict[str, Callable[[], Rows]] = {
    "farkle-odds": lambda: farkle.odds().rows,
    "farkle-thresholds": lambda: farkle.thresholds().rows,
    "farkle-thresholds-unopened": lambda: farkle.thresholds(unopened=True).rows,
    "farkle-thresholds-by-lead": lambda: farkle.solve(by_lead=True).rows,
    "yahtzee-odds": lambda: yahtzee.odds().rows,
    "yahtzee-boxes": lambda: yahtzee.solve().rows,
    "yahtzee-first-turn": yahtzee_first_turn,
    "trash-chances": lambda: trash.solve().rows,
    "golf-discard": lambda: golf.study("discard", seed=SEED).rows,
    "golf-going-out": lambda: golf.study("going-out", deals=10_000, seed=SEED).rows,
}
IMAGES: dict[str, Callable[[], Result]] = {
    "farkle-target": lambda: farkle.sweep("target", "1000:4000:1000", seed=SEED),
    "farkle-thresholds": farkle.thresholds,
    "farkle-wins": farkle_wins,
    "yahtzee-zeros": lambda: yahtzee.solve(chart="zeros"),
}


def table_text(name: str) -> str:
    rows = [
        {key: round(cell, DECIMALS) if isinstance(cell, float) else cell for key, cell in items}
        for items in (row.items() for row in TABLES[name]())
    ]
    return csv_text(list(rows[0]), rows)


def main() -> None:
    for name in TABLES:
        (TABLE_FOLDER / f"{name}.csv").write_bytes(table_text(name).encode())
        print(f"data/tables/{name}.csv")
    for name, result in IMAGES.items():
        charts.save(charts.figure_of(result()), IMAGE_FOLDER / f"{name}.png")
        print(f"docs/images/{name}.png")


if __name__ == "__main__":
    main()
