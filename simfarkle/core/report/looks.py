"""A saved chart's title, size and style, as the command line takes them."""

import logging
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import read_text
from simfarkle.core.inputs.parsing import parse_choice
from simfarkle.core.inputs.scratch import scratch_in
from simfarkle.core.report.style import Settings

_NUMBER = r"\s*([0-9]+(?:[.,][0-9]+)?)\s*(?:in)?\s*"
_SIZE = re.compile(f"{_NUMBER}[x×*]{_NUMBER}", re.IGNORECASE)
_FEWEST_INCHES, _MOST_INCHES = 2, 40
_STYLE_FILE = re.compile(r"[/\\]|\.(mplstyle|txt|rc)$|matplotlibrc", re.IGNORECASE)


@dataclass(frozen=True)
class Look:
    title: str | None = None
    size: tuple[float, float] | None = None
    style: Settings | None = None

    @classmethod
    def parse(cls, title: str | None, size: str | None, style: str | None) -> "Look":
        return cls(
            title,
            None if size is None else _parse_size(size),
            None if style is None else _parse_style(style),
        )


def _parse_size(text: str) -> tuple[float, float]:
    if match := _SIZE.fullmatch(text):
        width, height = (float(side.replace(",", ".")) for side in match.groups())
        if min(width, height) >= _FEWEST_INCHES and max(width, height) <= _MOST_INCHES:
            return width, height
    raise SimfarkleError(
        f"size must be a width and a height in inches, each from {_FEWEST_INCHES} to "
        f"{_MOST_INCHES}, as in 8x4.5; not {quoted(text)}."
    )


def _parse_style(text: str) -> Settings:
    from matplotlib.style import library

    if text not in library and (os.path.isfile(text) or _STYLE_FILE.search(text)):
        return _read_style(text)
    names = ["default", *sorted(name for name in library if not name.startswith("_"))]
    return dict(library.get(parse_choice(text, "style", names), {}))


def _read_style(path: str) -> Settings:
    """Matplotlib reads only UTF-8, and skips a bad line with a warning."""
    import matplotlib

    text, complaints = read_text(path, "style"), list[str]()

    def note(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            complaints.append(record.getMessage().strip().splitlines()[0])
        return False

    log = logging.getLogger("matplotlib")
    with scratch_in(Path(tempfile.gettempdir())) as copy:
        copy.write_text(text, "utf-8")
        log.addFilter(note)
        try:
            settings = dict(matplotlib.rc_params_from_file(copy, use_default_template=False))
        except ValueError as error:
            complaints.append(str(error))
        finally:
            log.removeFilter(note)
    # A key given twice takes its last value.
    for complaint in (each for each in complaints if not each.startswith("Duplicate key")):
        reason = re.sub(r" in file .*?, line", " on line", complaint)
        raise SimfarkleError(f"Cannot use the style {path}: {reason.rstrip('.')}.")
    return {key: value for key, value in settings.items() if key != "backend"}
