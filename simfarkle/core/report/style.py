"""How charts look: the user's matplotlib style and options, and ours wherever those are silent."""

from __future__ import annotations

import contextlib
import logging
import os
import re
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import read_text
from simfarkle.core.inputs.parsing import parse_choice
from simfarkle.core.inputs.scratch import scratch_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Settings = Mapping[Any, Any]
"""Some of matplotlib's `rcParams`."""

# Dark, light and middle tones, so that they differ in greyscale as well as in hue.
BLUE, ORANGE, SKY, GREY, INK = "#14507d", "#eda033", "#9ccbe8", "#66707a", "#1c2329"
_MORE_SERIES = ("#2b9a7c", "#a05aa8")

_DEFAULTS: Settings = {
    "axes.labelcolor": INK,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.figsize": (8.0, 4.8),
    "image.cmap": "cividis",
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "svg.hashsalt": "simfarkle",
    "text.color": INK,
}
_FRAME: Settings = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e2e6ea",
    "legend.frameon": False,
}
"""These go together, so a style with a frame or a ground of its own gets none of them."""
_OWN_FRAME = ("axes.edgecolor", "axes.facecolor", "axes.grid")
_TEXT_STAYS_TEXT: Settings = {"text.parse_math": True, "text.usetex": False}
_INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")

_NUMBER = r"\s*([0-9]+(?:[.,][0-9]+)?)\s*(?:in)?\s*"
_SIZE = re.compile(f"{_NUMBER}[x×*]{_NUMBER}", re.IGNORECASE)
_FEWEST_INCHES, _MOST_INCHES = 2, 40
_STYLE_FILE = re.compile(r"[/\\]|\.(mplstyle|txt|rc)$|matplotlibrc", re.IGNORECASE)


class Colours(NamedTuple):
    """The colours of the style in force, by their jobs."""

    main: str
    accent: str
    pale: str
    """For large areas, with ink on top."""
    ink: str
    quiet: str
    paper: str
    warning: str
    series: tuple[str, ...]


@contextlib.contextmanager
def house_style(style: Settings | None = None, like: Axes | None = None) -> Iterator[None]:
    """`style` goes over the user's settings. `like` may have been made under other settings."""
    import matplotlib

    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        # At a size that the user asked for, a crowded chart is better than none.
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        given = {**_settings_of(like), **(style or {})}
        matplotlib.rcParams.update(given)
        ours = {**_DEFAULTS, "axes.prop_cycle": _cycle()}
        if not any(is_set(key) for key in _OWN_FRAME):
            ours |= _FRAME
        elif is_dark(_paper()) and not matplotlib.rcParams["axes.grid"]:
            ours["grid.alpha"] = 0.25  # such a style expects no grid, and would draw ours in white
        ours = {key: value for key, value in ours.items() if key not in given and not is_set(key)}
        matplotlib.rcParams.update({**ours, **_TEXT_STAYS_TEXT})
        yield


def is_set(key: Any) -> bool:
    import matplotlib

    return bool(matplotlib.rcParams[key] != matplotlib.rcParamsDefault[key])


def setting(key: Any) -> Any:
    import matplotlib

    return matplotlib.rcParams[key]


def _settings_of(ax: Axes | None) -> Settings:
    if ax is None or _hex(ax.get_facecolor()) == _hex(setting("axes.facecolor")):
        return {}
    inks = dict.fromkeys(_INKED, ax.xaxis.label.get_color())
    return {**inks, "axes.facecolor": ax.get_facecolor()}


def _cycle() -> Any:
    from matplotlib.rcsetup import cycler

    return cycler(color=[SKY if is_dark(_paper()) else BLUE, ORANGE, *_MORE_SERIES])


def colours() -> Colours:
    ink, paper = _hex(setting("text.color")), _paper()
    cycle = [*dict.fromkeys(map(_hex, setting("axes.prop_cycle").by_key().get("color", [ink])))]
    quiet = GREY if ink == INK else _blend(ink, paper, 0.85)
    main, accent = [*cycle, quiet][:2]
    dark = is_dark(paper)
    pale = SKY if main == BLUE else _blend(main, paper, 0.6 if dark else 0.4)
    return Colours(
        main, accent, pale, ink, quiet, paper, "#ff8a80" if dark else "#c5221f", (*cycle,)
    )


def ink_on(ground: Any) -> str:
    return "white" if is_dark(ground) else INK


def is_dark(colour: Any) -> bool:
    """Whether white reads better on it than black."""
    from matplotlib.colors import to_rgb

    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return bool(0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.2)


def type_size(points: float) -> float:
    """Our sizes are for matplotlib's 10-point type, and follow the user's."""
    return float(points * setting("font.size") / 10)


def _paper() -> str:
    from matplotlib.colors import to_rgba

    grounds = (to_rgba(setting(f"{part}.facecolor")) for part in ("axes", "figure"))
    return next((_hex(ground) for ground in grounds if ground[3]), "#ffffff")


def _hex(colour: Any) -> str:
    from matplotlib.colors import to_hex

    return to_hex(colour)


def _blend(colour: str, ground: str, share: float) -> str:
    from matplotlib.colors import to_rgb

    pairs = zip(to_rgb(colour), to_rgb(ground), strict=True)
    return _hex([share * own + (1 - share) * under for own, under in pairs])


@dataclass(frozen=True)
class Look:
    title: str | None = None
    size: tuple[float, float] | None = None
    style: Settings | None = None

    @classmethod
    def parse(cls, title: str | None, size: str | None, style: str | None) -> Look:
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
