"""The `simfarkle` command, and those of its commands that belong to no game."""

import contextlib
import functools
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from simfarkle import __version__
from simfarkle.cli.commands import Command, Commands, game_commands, publish_command
from simfarkle.cli.help import GAMES, PUBLISH, Option
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.scratch import clear_own

SUMMARY = "List or clear the solved tables kept on disk."
_LIST = "Show the cached tables, the most recently used first."
_CLEAR = "Remove the cached tables. Each is solved again when it is next needed."

_READER_LEFT, _BAD_INPUT, _INTERRUPTED = 1, 2, 130

_SUMMARY = """How to play your family's dice and card games, under your own house rules.

\b
Start with one of these:
  simfarkle farkle thresholds      when to bank
  simfarkle farkle compare         what a rule of thumb costs
  simfarkle farkle rules           the rules in force, and the presets
  simfarkle yahtzee advise 22333   which box to fill
  simfarkle publish site           every chart and card, as a website
"""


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
    from simfarkle.core.report.table import printable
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


app = Commands(
    _SUMMARY,
    {
        **{name: (GAMES[name].summary, functools.partial(game_commands, name)) for name in GAMES},
        "publish": (PUBLISH.summary, publish_command),
        "cache": (SUMMARY, commands),
    },
)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = _dispatch(list(arguments))
        print(end="", flush=True)  # a full disk may show only now
        return status
    except BrokenPipeError:
        return _READER_LEFT
    except OSError as error:
        what = f"use {error.filename}" if error.filename else "write the output"
        message = f"Cannot {what}: {error.strerror or error}."
    except KeyboardInterrupt:
        return _INTERRUPTED
    except SimfarkleError as error:
        message = str(error)
    except MemoryError:
        message = "There is not enough memory for this. Ask for less, or use smaller rules."
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "simfarkle"
        message = f"{error.format_message()}\nSee '{path} --help'."
    from simfarkle.core.report.table import printable

    with contextlib.suppress(OSError):
        print("Error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return _BAD_INPUT


def _dispatch(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print(f"simfarkle {__version__}")
        return 0
    try:
        with app.make_context("simfarkle", arguments) as context:
            app.invoke(context)
    except click.exceptions.Exit as stop:  # after --help
        return stop.exit_code
    return 0


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files get UTF-8 on every system; a terminal that lacks a sign gets an escape.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8")
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    status = run(sys.argv[1:])
    if status == _INTERRUPTED:
        # An ordinary exit would wait for threads that are still compiling or playing.
        clear_own()
        with contextlib.suppress(OSError):
            sys.stdout.flush()
            print("Interrupted.", file=sys.stderr, flush=True)
        os._exit(status)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # already reported; Python would try again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
