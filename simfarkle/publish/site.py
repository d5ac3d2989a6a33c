"""From each game's rules to a static site in a folder."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_choice, parse_count
from simfarkle.core.progress import notice
from simfarkle.publish import pages
from simfarkle.publish.folder import check_folder, write_site
from simfarkle.publish.head_start import head_start


@dataclass(frozen=True)
class Site:
    index: Path
    """The page to open."""
    files: tuple[str, ...]
    left_out: dict[str, str]
    """By name, such as `farkle-chances`, why these rules do not allow a chart or a card."""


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

    `players` is the size of the Farkle table; Golf's is one of its rules.
    An earlier site in `directory` is replaced once the new one is ready. No other file is touched.
    """
    paper = parse_choice(paper, "paper", ("a4", "letter"))
    seats = parse_count(players, "players", 2, limits.DICE_PLAYERS)
    dice = yahtzee.Rules.load(yahtzee_rules)
    slots, holes = trash.Rules.load(trash_rules), golf.Rules.load(golf_rules)
    site = [
        pages.farkle_page(farkle.Rules.load(farkle_rules), paper, seats),
        pages.yahtzee_page(dice, paper),
        pages.trash_page(slots),
        pages.golf_page(holes, paper),
    ]
    with head_start(dice, slots, holes):
        return publish_pages(directory, site)


def publish_pages(directory: PathLike, site: Sequence[pages.Page]) -> Site:
    folder = check_folder(directory, pages.file_names(site))
    parts = [part for page in site for part in page.parts]
    files: dict[str, bytes] = {}
    try:
        with tempfile.TemporaryDirectory(prefix="simfarkle-") as scratch:
            for number, part in enumerate(parts, 1):
                notice(f"{number} of {len(parts)}: {part.stem}")
                part.make(Path(scratch))
                if not part.left_out:
                    files |= {name: Path(scratch, name).read_bytes() for name in part.names()}
    except OSError as error:
        raise SimfarkleError(f"Cannot draw the site in a temporary folder: {error}.") from None
    files |= pages.render(site)
    write_site(folder, files)
    left_out = {part.stem: part.left_out for part in parts if part.left_out}
    return Site(folder / "index.html", tuple(sorted(files)), left_out)
