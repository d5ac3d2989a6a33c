"""The options that commands share, and the one way that a command runs and prints.

Nothing heavy is imported here at top level, so that `--help` answers at once.
"""

from __future__ import annotations

import contextlib
import glob
import inspect
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simfarkle.core.inputs.claims import guards_inputs
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.commands import parse_setting, unescaped

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result
    from simfarkle.core.rules.base import GameRules


def option(metavar: str, text: str, *flags: str) -> Any:
    """An option whose value stays text, for the Python API to read and check."""
    return typer.Option(*flags, metavar=metavar, help=text)


def argument(metavar: str, text: str, read: Callable[[Any], Any] | None = None) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False, callback=read)


def matching_files(names: list[str]) -> list[str]:
    """With `*` and `?` expanded, which the shells of Windows leave to the program."""
    files = []
    for name in names:
        if os.path.lexists(name) or not {"*", "?"} & set(name):
            files.append(name)
        elif matches := glob.glob(os.path.expanduser(name).replace("[", "[[]")):
            files += sorted(matches)
        else:
            raise SimfarkleError(f"No file matches {name}.")
    return files


def new_app(summary: str) -> typer.Typer:
    """A group of commands, which prints its help when given none."""
    app = typer.Typer(
        help=summary,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )

    @app.callback(invoke_without_command=True)
    def show_help(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            print(context.get_help())

    return app


def _parameter(name: str, kind: Any, info: Any, default: Any = None) -> inspect.Parameter:
    annotation = Annotated[kind, info]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default
    )


_RULES = [
    _parameter("rules", str | None, option("PRESET|FILE", "The rules to play by.", "--rules")),
    _parameter("settings", list[str] | None, option("KEY=VALUE", "Change one rule.", "--set")),
]
_PLOT = [
    _parameter("plot", str | None, option("FILE", "Save a chart: .png, .svg or .pdf.")),
    _parameter("title", str | None, option("TEXT", "The chart's title.")),
    _parameter("size", str | None, option("WxH", "The chart's size in inches.")),
    _parameter("style", str | None, option("NAME|FILE", "The chart's matplotlib style.")),
]
_WORKERS = option("N", "Threads. [default: one for each core]")
_SIMULATION = [
    _parameter("seed", str | None, option("N", "The same seed plays the same games.")),
    _parameter("workers", str | None, _WORKERS),
    _parameter("scheduler", str | None, option("ADDRESS", "Run on this Dask scheduler.")),
    _parameter("checkpoint", str | None, option("FILE", "Save progress here, and resume from it.")),
]
Workers = Annotated[str | None, _WORKERS]
By = Annotated[str, option("wins|points", "Judge by whole games, or by points a turn.")]
Records = Annotated[
    list[str], argument("FILE", "A game's record; or several, for a season.", matching_files)
]
RecordTo = Annotated[str | None, option("FILE", "Also save the game, as a record to review.")]
GamesTo = Annotated[str | None, option("FILE", "Stream the rows to a .csv or .parquet file.")]
_FORMATS = ("table", "json", "csv", "markdown")


class Game:
    """A game's commands. Each verb is a function from its own options to a `Result`."""

    def __init__(self, summary: str, rules_class: Callable[[], type[GameRules]]) -> None:
        self.app = new_app(summary)
        self._rules_class = rules_class

        @self.verb(formats=(*_FORMATS, "toml"))
        def rules(rules: GameRules) -> Result:
            """Show the rules in force, and list the presets."""
            return rules.describe()

    def verb(
        self, *, chart: bool = False, resumes: bool = True, formats: Sequence[str] = _FORMATS
    ) -> Callable[[Callable[..., Result]], None]:
        """Register a function as a command, with the options that every command has.

        Its `rules` parameter gets the loaded rules, or stays None, if that is its default, where
        none were given. If it has `**run`, the command also takes the options of a simulation,
        which arrive as the keywords that the Python API takes; a checkpoint only if it `resumes`.
        """

        def register(function: Callable[..., Result]) -> None:
            parameters = inspect.signature(function).parameters
            own = [
                parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
                for name, parameter in parameters.items()
                if name not in ("rules", "run")
            ]
            output = option("|".join(formats), "How to print the result.", "--format")
            shared = [*_RULES, _parameter("output_format", str, output, "table")]
            simulation = [each for each in _SIMULATION if resumes or each.name != "checkpoint"]
            shared += _PLOT * chart + simulation * ("run" in parameters)

            def command(**options: Any) -> None:
                self._run(function, formats, **options)

            command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
            command.__annotations__ = {p.name: p.annotation for p in [*own, *shared]}
            name = function.__name__.replace("_", "-")
            self.app.command(name, help=function.__doc__)(command)

        return register

    @guards_inputs()
    def _run(
        self,
        function: Callable[..., Result],
        formats: Sequence[str],
        *,
        rules: str | None,
        settings: list[str] | None,
        output_format: str,
        plot: str | None = None,
        title: str | None = None,
        size: str | None = None,
        style: str | None = None,
        **options: Any,
    ) -> None:
        from simfarkle.core.inputs.files import check_output
        from simfarkle.core.inputs.parsing import parse_choice
        from simfarkle.core.report import charts
        from simfarkle.core.report.formats import FORMATS
        from simfarkle.core.report.looks import Look

        output_format = parse_choice(output_format, "format", formats)
        chart_path = None if plot is None else check_output(plot, charts.SUFFIXES, "chart")
        if plot is None and (title, size, style) != (None, None, None):
            raise SimfarkleError("--title, --size and --style are for a chart. Add --plot FILE.")
        if plot is None and options.get("chart"):
            raise SimfarkleError("--chart says what --plot draws. Add --plot FILE.")
        look = Look.parse(title, size, style)
        overrides = dict(parse_setting(setting, "--set") for setting in settings or [])
        loaded = _load(self._rules_class(), rules, overrides, options.get("parameter"))
        optional = inspect.signature(function).parameters["rules"].default is None
        given = None if optional and rules is None and not overrides else loaded
        _unescape_dice(options)
        if options.get("checkpoint") is not None:
            check_output(options["checkpoint"])
        if function.__name__ == "games" and options["output"] is None:
            _check_listing(options["games"], output_format)
        with contextlib.ExitStack() as stack:
            if "scheduler" in options:
                options["executor"] = _connect(options.pop("scheduler"), stack)
            result = function(rules=given, **options)
        print(
            loaded.to_toml().rstrip() if output_format == "toml" else FORMATS[output_format](result)
        )
        if chart_path:
            charts.save(charts.figure_of(result, look), chart_path, look.style)


def _load(
    kind: type[GameRules], source: str | None, keys: dict[str, Any], swept: str | None
) -> GameRules:
    """A key may wait for the one that is `swept` to give it an effect."""
    from simfarkle.core.inputs.parsing import plain_name

    needs = kind._load_stored(source, keys)._idle_keys() if swept else {}
    swept = plain_name(swept).replace("-", "_")
    waiting = {key: keys[key] for key in keys if key in needs and swept in f"{needs[key]} rules"}
    loaded = kind.load(source, **{key: keys[key] for key in keys if key not in waiting})
    return kind._load_stored(loaded, waiting)


def _unescape_dice(options: dict[str, Any]) -> None:
    """As a card's command gives them. A path on Windows may only seem to hold an escape."""
    if loadouts := options.get("loadout"):
        options["loadout"] = [unescaped(loadout) for loadout in loadouts]
    if (path := options.get("catalogue")) and not os.path.exists(os.path.expanduser(path)):
        options["catalogue"] = unescaped(path)


def _check_listing(games: str, output_format: str) -> None:
    """Before the games are played. Tables show only the first few, but these formats list all."""
    from simfarkle.core.games.result import check_listable
    from simfarkle.core.run.options import parse_trials

    if output_format in ("json", "csv"):
        check_listable(parse_trials(games, "games"))


def _connect(address: str | None, stack: contextlib.ExitStack) -> Any:
    """Connect before any table is solved, so that a wrong address fails at once."""
    if address is None:
        return None
    import logging

    from simfarkle.core.run.cluster import connected

    logging.disable(logging.CRITICAL)  # Dask logs a traceback beside each error that it raises
    stack.callback(logging.disable, logging.NOTSET)
    return stack.enter_context(connected(address))
