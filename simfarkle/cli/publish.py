"""`simfarkle publish`."""

from typing import Annotated, Any

from simfarkle.cli.common import argument, option


def _rules(game: str) -> Any:
    return option("PRESET|FILE", f"The rules of {game}.")


def publish(
    directory: Annotated[str, argument("DIR", "The folder for the site; made if it is missing.")],
    farkle_rules: Annotated[str | None, _rules("Farkle")] = None,
    yahtzee_rules: Annotated[str | None, _rules("Yahtzee")] = None,
    trash_rules: Annotated[str | None, _rules("Trash")] = None,
    golf_rules: Annotated[str | None, _rules("Golf")] = None,
    players: Annotated[str, option("N", "How many play Farkle, from 2 to 8.")] = "2",
    paper: Annotated[str, option("a4|letter", "The size of the cards.")] = "a4",
) -> None:
    """Write a site of strategy charts and cards."""
    from simfarkle.core.report.formats import printable
    from simfarkle.publish import publish

    site = publish(
        directory,
        farkle_rules=farkle_rules,
        yahtzee_rules=yahtzee_rules,
        trash_rules=trash_rules,
        golf_rules=golf_rules,
        players=players,
        paper=paper,
    )
    for name, reason in site.left_out.items():
        print(printable(f"Left out {name}: {reason}"))
    print(printable(f"Published {len(site.files)} files. Open {site.index} in a browser."))
