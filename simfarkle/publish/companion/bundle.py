"""Joins the page's modules into one script, since a page opened from a file may import none."""

import os
import re
from pathlib import Path

SCRIPTS = Path(__file__).with_name("scripts")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)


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
