"""The companion as a part of the site: one page with everything in it."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import jinja2

from simfarkle import farkle, yahtzee
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.records.ledger import WIN_LIMITS
from simfarkle.core.records.reading import game_names, header_lines
from simfarkle.core.report.charts import INK, ORANGE, pip_centres
from simfarkle.core.rules import GameRules
from simfarkle.farkle.notation import WORDS
from simfarkle.publish.companion.books import Data, farkle_book, yahtzee_book
from simfarkle.publish.companion.farkle_tables import farkle_tables
from simfarkle.publish.companion.yahtzee_tables import yahtzee_tables
from simfarkle.publish.parts import Part
from simfarkle.yahtzee.boxes import BY_NAME

SCRIPTS = Path(__file__).with_name("scripts")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)

_HERE = Path(__file__).parent
_ICON_SIZES = (192, 512)


def bundle(entry: str) -> str:
    """Each module becomes a function that returns its exports, after those that it imports."""
    modules: dict[Path, str] = {}

    def include(path: Path) -> str:
        name = "_".join(path.relative_to(SCRIPTS).with_suffix("").parts).replace("-", "_")
        if path not in modules:

            def taken(found: re.Match[str]) -> str:
                imported = include(Path(os.path.normpath(path.parent / found[2])))
                return f"const {found[1]} = {imported};\n"

            text = _IMPORT.sub(taken, _COMMENT.sub("", path.read_text("utf-8")))
            names, text = [name for _, name in _EXPORT.findall(text)], _EXPORT.sub(r"\1", text)
            modules[path] = (
                f"const {name} = (() => {{\n{text}return {{ {', '.join(names)} }};\n}})();\n"
            )
        return name

    include(SCRIPTS / entry)
    return '"use strict";\n' + "".join(modules.values())


class Companion(Part):
    SUFFIXES = (".html", ".webmanifest", "-worker.js", *(f"-{size}.png" for size in _ICON_SIZES))

    def __init__(
        self,
        rules: GameRules,
        book: Callable[[], Data],
        tables: Callable[[], Data],
        spellings: Data,
        players: int = 2,
    ) -> None:
        super().__init__(rules, f"{rules.GAME}-table", "Keep score and get advice at the table")
        self._book, self._tables, self._spellings, self._players = book, tables, spellings, players

    def _work_out(self) -> None:
        """Rules that cannot be solved still have their score kept."""
        kind = type(self.rules)
        self._data: Data = {
            "book": self._book(),
            "players": self._players,
            "presets": {name: header_lines(kind.load(name)) for name in kind.PRESETS},
            "usual_preset": kind.PRESETS[0],
            "game_names": game_names(kind),
            "spellings": self._spellings,
            "win_limits": WIN_LIMITS,
        }
        try:
            self._data |= {"tables": self._tables(), "no_advice": ""}
        except SimfarkleError as error:
            self._data |= {"tables": None, "no_advice": " ".join(str(error).split())}

    def _save(self, stem: Path) -> None:
        game, icons = self.rules.GAME, {size: f"{self.stem}-{size}.png" for size in _ICON_SIZES}
        page = jinja2.Template((_HERE / "page.html").read_text("utf-8"), autoescape=True).render(
            game=game,
            stem=self.stem,
            style=(_HERE / "page.css").read_text("utf-8"),
            script=bundle(f"{game}/main.js"),
            data=self._data,
        )
        manifest = {
            "name": f"{game.capitalize()} at the table",
            "short_name": game.capitalize(),
            "start_url": f"{self.stem}.html",
            "scope": self.stem,
            "display": "standalone",
            "background_color": "#f6f4ef",
            "theme_color": "#14507d",
            "icons": [
                {"src": name, "sizes": f"{n}x{n}", "type": "image/png"} for n, name in icons.items()
            ],
        }
        # A worker is installed anew only when its own text changes.
        version = hashlib.sha256(page.encode()).hexdigest()[:16]
        worker = f"// {version}\n" + (SCRIPTS / "worker.js").read_text("utf-8")
        texts = page, json.dumps(manifest, indent=1), worker
        for name, text in zip(self.names(), texts, strict=False):
            stem.with_name(name).write_bytes(text.encode())
        for size, name in icons.items():
            _draw_icon(stem.with_name(name), size, face=5 if game == "yahtzee" else 6)


def _draw_icon(path: Path, size: int, face: int) -> None:
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle

    figure = Figure(figsize=(1, 1), facecolor=ORANGE)
    for centre in pip_centres(face, 1):
        figure.add_artist(Circle(centre, 0.095, color=INK, linewidth=0))
    figure.savefig(
        path, dpi=size, facecolor=ORANGE, transparent=False, bbox_inches=figure.bbox_inches
    )


def farkle_companion(rules: farkle.Rules, players: int) -> Companion:
    book, tables = partial(farkle_book, rules), partial(farkle_tables, rules)
    return Companion(rules, book, tables, WORDS, players)


def yahtzee_companion(rules: yahtzee.Rules) -> Companion:
    return Companion(rules, partial(yahtzee_book, rules), partial(yahtzee_tables, rules), BY_NAME)
