"""From each game's rules to a static site in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.claims import claim_output, guards_inputs
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_choice, parse_count
from simfarkle.publish import pages
from simfarkle.publish.folder import check_folder, write_site
from simfarkle.publish.making import make_pages
from simfarkle.publish.parts import rule_file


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

    `players` is the size of the Farkle table; Golf's is one of its rules.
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
        pages.trash_page(slots),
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
