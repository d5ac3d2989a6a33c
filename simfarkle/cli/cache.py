"""`simfarkle cache`."""

from typing import Annotated

from simfarkle.cli.common import new_app, option

app = new_app("List or clear the solved tables kept on disk.")


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"


@app.command("list")
def list_tables(
    output_format: Annotated[str, option("table|json", "How to print them.", "--format")] = "table",
) -> None:
    """Show the cached tables, the most recently used first."""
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


@app.command()
def clear() -> None:
    """Remove the cached tables. Each is solved again when it is next needed."""
    from simfarkle.core.run import cache

    removed = cache.clear()
    print(f"Tables removed: {len(removed)}, freeing {_megabytes(sum(e.size for e in removed))}.")
