"""Each game's files: taken from the cache if nothing has changed, or else made and kept there."""

import contextlib
import functools
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.scratch import scratch_in
from simfarkle.core.progress import notice
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Slot
from simfarkle.publish.helpers import Helpers
from simfarkle.publish.pages import Menu, Page, menu_of, render_page, render_tile
from simfarkle.publish.sources import package_has_changed, sources_of

_NOTES = "notes"
"""Beside the files' names, which all have a dot."""


class Made(NamedTuple):
    files: dict[str, bytes]
    tile: str
    """The game's HTML on the first page."""
    left_out: dict[str, str]


def make_pages(site: Sequence[Page]) -> list[Made]:
    menu = menu_of(site)
    slots = dict(zip((page.title for page in site), _slots(site, menu), strict=True))
    made = {title: kept for title, slot in slots.items() if (kept := _load(slot))}
    for title in made:
        notice(f"{title}: as it was last made")
    missing = [page for page in site if page.title not in made]
    parts = [part for page in missing for part in page.parts]
    tasks = {part.stem: part.groundwork for part in parts if part.groundwork}
    tasks |= {page.title: functools.partial(_make_ahead, page, menu) for page in missing[1:]}
    with contextlib.closing(Helpers(tasks)) as helpers:
        for page in missing:
            if helpers.take_back(page.title):
                made[page.title] = _make(page, menu, slots[page.title], helpers)
        for page in missing:
            if page.title not in made:
                helpers.wait_for(page.title)
                slot = slots[page.title]
                made[page.title] = _load(slot) or _make(page, menu, slot, helpers)
    return [made[page.title] for page in site]


def _make_ahead(page: Page, menu: Menu) -> None:
    """Under this process's own key, so that a helper that would draw otherwise does no harm."""
    (slot,) = _slots([page], menu)
    _make(page, menu, slot, Helpers({}))


def _make(page: Page, menu: Menu, slot: Slot, helpers: Helpers) -> Made:
    files: dict[str, bytes] = {}
    try:
        with scratch_in(Path(tempfile.gettempdir())) as scratch:
            scratch.mkdir(0o700)
            for number, part in enumerate(page.parts, 1):
                notice(f"{page.title}, {number} of {len(page.parts)}: {part.stem}")
                helpers.wait_for(part.stem)
                part.make(scratch)
                if not part.left_out:
                    files |= {name: (scratch / name).read_bytes() for name in part.names()}
    except OSError as error:
        raise SimfarkleError(f"Cannot draw the site in a temporary folder: {error}.") from None
    left_out = {part.stem: part.left_out for part in page.parts if part.left_out}
    made = Made(files | render_page(page, menu), render_tile(page), left_out)
    _keep(slot, made)
    return made


def _slots(pages: Sequence[Page], menu: Menu) -> list[Slot]:
    keys = sources_of(*((page, menu) for page in pages))
    return [
        Slot(f"{page.rules.GAME}-page", key, rules_label(page.rules))
        for page, key in zip(pages, keys, strict=True)
    ]


def _keep(slot: Slot, made: Made) -> None:
    if not package_has_changed():
        contents = made.files | {_NOTES: json.dumps([made.tile, made.left_out]).encode()}
        slot.save({name: np.frombuffer(content, np.uint8) for name, content in contents.items()})


def _load(slot: Slot) -> Made | None:
    files = {name: array.tobytes() for name, array in slot.load().items()}
    if not files or package_has_changed():
        return None
    tile, left_out = json.loads(files.pop(_NOTES))
    return Made(files, tile, left_out)
