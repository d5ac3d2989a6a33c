"""From each game's rules to a static site. A page is made again only if its sources change."""

import contextlib
import functools
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, claim_output, guards_inputs
from simfarkle.core.inputs.parsing import Count, parse_choice, parse_count
from simfarkle.core.inputs.scratch import scratch_in
from simfarkle.core.progress import notice
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Slot
from simfarkle.publish import pages, sources
from simfarkle.publish.folder import check_folder, write_site
from simfarkle.publish.helpers import Helpers
from simfarkle.publish.pages import Menu, Page, menu_of, render_page, render_tile
from simfarkle.publish.parts import rule_file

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
    tasks = {page.title: functools.partial(_make_ahead, page, menu) for page in missing[1:]}
    with contextlib.closing(Helpers(tasks)) as helpers:
        for page in missing:
            if helpers.take_back(page.title):
                made[page.title] = _make(page, menu, slots[page.title])
        for page in missing:
            if page.title not in made:
                helpers.wait_for(page.title)
                slot = slots[page.title]
                made[page.title] = _load(slot) or _make(page, menu, slot)
    return [made[page.title] for page in site]


def _make_ahead(page: Page, menu: Menu) -> None:
    """Under this process's own key, so that a helper that would draw otherwise does no harm."""
    (slot,) = _slots([page], menu)
    _make(page, menu, slot)


def _make(page: Page, menu: Menu, slot: Slot) -> Made:
    files: dict[str, bytes] = {}
    try:
        with scratch_in(Path(tempfile.gettempdir())) as scratch:
            scratch.mkdir(0o700)
            for number, part in enumerate(page.parts, 1):
                notice(f"{page.title}, {number} of {len(page.parts)}: {part.stem}")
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
    keys = sources.sources_of(*((page, menu) for page in pages))
    return [
        Slot(f"{page.rules.GAME}-page", key, rules_label(page.rules))
        for page, key in zip(pages, keys, strict=True)
    ]


def _keep(slot: Slot, made: Made) -> None:
    if not sources.package.has_changed():
        contents = made.files | {_NOTES: json.dumps([made.tile, made.left_out]).encode()}
        slot.save({name: np.frombuffer(content, np.uint8) for name, content in contents.items()})


def _load(slot: Slot) -> Made | None:
    files = {name: array.tobytes() for name, array in slot.load().items()}
    if not files or sources.package.has_changed():
        return None
    tile, left_out = json.loads(files.pop(_NOTES))
    return Made(files, tile, left_out)


@dataclass(frozen=True)
class Site:
    index: Path
    """The page to open."""
    files: tuple[str, ...]
    left_out: dict[str, str]
    """By name, such as `farkle-chances`, why these rules do not allow a chart or a card."""


@guards_inputs()
def publish(
    directory: PathLike,
    *,
    farkle_rules: farkle.Rules | PathLike | None = None,
    yahtzee_rules: yahtzee.Rules | PathLike | None = None,
    trash_rules: trash.Rules | PathLike | None = None,
    golf_rules: golf.Rules | PathLike | None = None,
    players: Count = 2,
    paper: str = "a4",
) -> Site:
    """Write a site with a page for each game: its card, its charts and their numbers.

    `players` is the size of the Farkle table; in the card games, that is one of the rules.
    An earlier site in `directory` is replaced once the new one is ready. No other file is touched.
    A game's page is made again only if something that it is made from has changed.
    """
    paper = parse_choice(paper, "paper", ("a4", "letter"))
    seats = parse_count(players, "players", 2, limits.DICE_PLAYERS)
    dice = yahtzee.Rules.load(yahtzee_rules)
    slots, holes = trash.Rules.load(trash_rules), golf.Rules.load(golf_rules)
    site = [
        pages.farkle_page(farkle.Rules.load(farkle_rules), paper, seats),
        pages.yahtzee_page(dice, paper),
        pages.trash_page(slots, paper),
        pages.golf_page(holes, paper),
    ]
    return publish_pages(directory, site)


def publish_pages(directory: PathLike, site: Sequence[pages.Page]) -> Site:
    folder = check_folder(directory, pages.file_names(site))
    for page in site:
        # A site may be made again from its own rule files, so long as that leaves them as they are.
        path = folder / rule_file(page.rules)
        if path.exists() and path.read_bytes() != page.rules.to_toml().encode():
            claim_output(path, "site")
    made = make_pages(site)
    files = pages.render_front(pages.menu_of(site), [each.tile for each in made])
    files |= {name: content for each in made for name, content in each.files.items()}
    write_site(folder, files)
    left_out = {stem: why for each in made for stem, why in each.left_out.items()}
    return Site(folder / "index.html", tuple(sorted(files)), left_out)
