"""The `simfarkle` command."""

import contextlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import typer

from simfarkle import __version__
from simfarkle.cli import cache, farkle, golf, publish, trash, yahtzee
from simfarkle.cli.common import new_app
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.scratch import clear_own

_READER_LEFT, _BAD_INPUT, _INTERRUPTED = 1, 2, 130

app = new_app(
    """How to play your family's dice and card games, under your own house rules.

    \b
    Start with one of these:
      simfarkle farkle thresholds      when to bank
      simfarkle farkle compare         what a rule of thumb costs
      simfarkle farkle rules           the rules in force, and the presets
      simfarkle yahtzee advise 22333   which box to fill
      simfarkle publish site           every chart and card, as a website
    """
)
app.add_typer(farkle.game.app, name="farkle")
app.add_typer(yahtzee.game.app, name="yahtzee")
app.add_typer(trash.game.app, name="trash")
app.add_typer(golf.game.app, name="golf")
app.command()(publish.publish)
app.add_typer(cache.app, name="cache")

# Typer gives this class no public name before 0.27.2.
_UsageError: Any = typer.BadParameter.__base__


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
    except _UsageError as error:
        context = getattr(error, "ctx", None)
        path = context.command_path if context else "simfarkle"
        message = f"{error.format_message()}\nSee '{path} --help'."
    from simfarkle.core.report.formats import printable

    with contextlib.suppress(OSError):
        print("Error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return _BAD_INPUT


def _dispatch(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print(f"simfarkle {__version__}")
        return 0
    return typer.main.get_command(app).main(arguments, "simfarkle", standalone_mode=False) or 0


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
