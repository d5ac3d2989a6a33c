"""`simfarkle cache`."""

from simfarkle.cli.commands import Command, Commands
from simfarkle.cli.help import Option

SUMMARY = "List or clear the solved tables kept on disk."
_LIST = "Show the cached tables, the most recently used first."
_CLEAR = "Remove the cached tables. Each is solved again when it is next needed."


def commands() -> Commands:
    words = {"output_format": Option("table|json", "How to print them.", "--format")}
    listing = Command(_LIST, {"output_format": "table"}, words, _list)
    clearing = Command(_CLEAR, {}, {}, _clear)
    return Commands(
        SUMMARY, {"list": (_LIST, lambda: listing), "clear": (_CLEAR, lambda: clearing)}
    )


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"


def _list(output_format: str = "table") -> None:
    import json

    from simfarkle.core.inputs import limits
    from simfarkle.core.inputs.parsing import parse_choice
    from simfarkle.core.report.formats import printable
    from simfarkle.core.run import cache

    entries, folder = cache.entries(), cache.cache_folder()
    size = sum(entry.size for entry in entries)
    if parse_choice(output_format, "format", ("table", "json")) == "json":
        rows = [
            {"file": entry.path.name, "kind": entry.kind, "rules": entry.label, "bytes": entry.size}
            for entry in entries
        ]
        totals = {"folder": str(folder), "bytes": size, "limit": limits.CACHE_BYTES}
        print(json.dumps({**totals, "rows": rows}, indent=2))
        return
    for entry in entries:
        print(f"{_megabytes(entry.size):>11}  {entry.kind:<16}  {printable(entry.label)}")
    limit = _megabytes(limits.CACHE_BYTES)
    print(f"Tables in {folder}: {len(entries)}, using {_megabytes(size)} of at most {limit}.")


def _clear() -> None:
    from simfarkle.core.run import cache

    removed = cache.clear()
    print(f"Tables removed: {len(removed)}, freeing {_megabytes(sum(e.size for e in removed))}.")
