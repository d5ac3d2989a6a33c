"""The companion as a part of the site: one page with everything in it."""

import hashlib
import json
import os
import re
from pathlib import Path

import jinja2

from simfarkle.core.records.ledger import WIN_LIMITS
from simfarkle.core.records.reading import game_names, header_lines
from simfarkle.core.report.charts import INK, ORANGE, pip_centres
from simfarkle.core.rules import GameRules
from simfarkle.farkle.notation import WORDS
from simfarkle.publish.companion.packing import Data
from simfarkle.publish.companion.schema import schema_of
from simfarkle.publish.companion.tables import inputs_of, solved_for
from simfarkle.publish.parts import Part
from simfarkle.yahtzee.boxes import BY_NAME

SCRIPTS = Path(__file__).with_name("scripts")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)

_HERE = Path(__file__).parent
_ICON_SIZES = (192, 512)
_ICON_FACES = {"farkle": 6, "yahtzee": 5, "golf": 4, "trash": 1}
_SPELLINGS: dict[str, Data] = {"farkle": WORDS, "yahtzee": BY_NAME}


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

    def __init__(self, rules: GameRules, players: int = 2) -> None:
        advises = rules.GAME in _SPELLINGS
        heading = f"Keep score {'and get advice ' * advises}at the table"
        super().__init__(rules, f"{rules.GAME}-table", heading)
        self._players = players

    def _work_out(self) -> None:
        kind, game = type(self.rules), self.rules.GAME
        self._script, inputs = bundle(f"{game}/main.js"), inputs_of(game)
        self._data: Data = {
            "schema": schema_of(kind),
            "header": header_lines(self.rules),
            "players": self._players,
            "game_names": game_names(kind),
            "spellings": _SPELLINGS.get(game, {}),
            "win_limits": WIN_LIMITS,
            "inputs": inputs,
            "solved": solved_for(self.rules),
            "version": hashlib.sha256(json.dumps([self._script, inputs]).encode()).hexdigest()[:16],
        }

    def _save(self, stem: Path) -> None:
        game, icons = self.rules.GAME, {size: f"{self.stem}-{size}.png" for size in _ICON_SIZES}
        templates = jinja2.Environment(autoescape=True)
        templates.policies["json.dumps_kwargs"] = {}  # the order of presets and of boxes matters
        page = templates.from_string((_HERE / "page.html").read_text("utf-8")).render(
            game=game,
            stem=self.stem,
            style=(_HERE / "page.css").read_text("utf-8"),
            script=self._script,
            data=self._data,
        )
        manifest = {
            "name": f"{game.capitalize()} at the table",
            "short_name": game.capitalize(),
            "start_url": f"{self.stem}.html",
            "scope": game,
            "display": "standalone",
            "background_color": "#f6f4ef",
            "theme_color": "#14507d",
            "icons": [
                {"src": name, "sizes": f"{n}x{n}", "type": "image/png"} for n, name in icons.items()
            ],
        }
        worker = (SCRIPTS / "worker.js").read_text("utf-8")
        texts = page, json.dumps(manifest, indent=1), worker
        for name, text in zip(self.names(), texts, strict=False):
            stem.with_name(name).write_bytes(text.encode())
        for size, name in icons.items():
            _draw_icon(stem.with_name(name), size, face=_ICON_FACES[game])


def _draw_icon(path: Path, size: int, face: int) -> None:
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle

    figure = Figure(figsize=(1, 1), facecolor=ORANGE)
    for centre in pip_centres(face, 1):
        figure.add_artist(Circle(centre, 0.095, color=INK, linewidth=0))
    figure.savefig(
        path, dpi=size, facecolor=ORANGE, transparent=False, bbox_inches=figure.bbox_inches
    )
