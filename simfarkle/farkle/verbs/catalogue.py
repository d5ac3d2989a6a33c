"""The dice that can be named in a loadout."""

import functools

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.farkle.keys import FACES
from simfarkle.farkle.model.catalogues import BUILT_IN, WEIGHTS, load_catalogue
from simfarkle.farkle.rules import Rules, RulesLike


def dice(rules: RulesLike = None, *, catalogue: PathLike | None = None) -> Result:
    """The dice of "kcd2" (the default), "kcd1" or a CSV file. The rows are such a file's."""
    rules, found = Rules.load(rules), load_catalogue(catalogue)
    rows = [
        Row(name=name, **dict(zip(WEIGHTS, weights, strict=True)), joker=die.joker)
        for name, die, weights in found.dice.values()
    ]
    notes = ["On a joker die, the 1 is a joker."] * any(row.joker for row in rows)
    if found.name in BUILT_IN:
        notes.append(
            "Patches have changed some dice. For weights of your own, save --format csv, edit it, "
            "and give it as --catalogue."
        )
    return Result(
        rules=rules,
        title=f"The dice of {found.name}, with the chance of each face",
        rows=rows,
        columns=[
            Column("name", "Die"),
            *(
                Column(key, str(face), functools.partial(_chance, key))
                for face, key in zip(FACES, WEIGHTS, strict=True)
            ),
            Column("name", "Joker", lambda row: "yes" * row.joker),
        ],
        headline={"catalogue": found.name},
        notes=notes,
        verdict=f"{counted(len(rows), 'kind')} of dice. Name them in --loadout or --have.",
        rules_named="any",
    )


def _chance(key: str, row: Row) -> str:
    most = max(row[each] for each in WEIGHTS)
    return f"{row[key] / most / sum(row[each] / most for each in WEIGHTS):.1%}"
