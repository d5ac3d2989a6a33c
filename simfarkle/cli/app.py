"""The `simfarkle` command."""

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
from simfarkle.cli import cache
from simfarkle.cli.commands import Commands, game_commands, publish_command
from simfarkle.cli.help import GAMES, PUBLISH
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.scratch import clear_own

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
app = Commands(
    _SUMMARY,
    {
        **{name: (GAMES[name].summary, functools.partial(game_commands, name)) for name in GAMES},
        "publish": (PUBLISH.summary, publish_command),
        "cache": (cache.SUMMARY, cache.commands),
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
    from simfarkle.core.report.formats import printable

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
