"""Commands, made from the signatures of the verbs, and the one way that a verb is run.

A verb is imported only when it is named, so that `--help` answers at once.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

from simfarkle.cli.help import GAMES, OPTIONS, PUBLISH, SHARED, Argument, Option, Verb, swept_values
from simfarkle.core.inputs.errors import SimfarkleError, unknown
from simfarkle.core.inputs.files import guards_inputs
from simfarkle.core.report.phrases import parse_setting

if TYPE_CHECKING:
    from simfarkle.core.report.results import Result
    from simfarkle.core.rules import GameRules

_REQUIRED = inspect.Parameter.empty
_FORMATS = ("table", "json", "csv", "markdown")
_OF_A_CHART = ("plot", "title", "size", "style")


class Commands(click.Group):
    """Each is made when it is named. Given none, it prints its help."""

    def __init__(self, summary: str, makers: Mapping[str, tuple[str, Callable[[], Any]]]) -> None:
        """`makers` are by name, each with its summary."""
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__(
            help=summary,
            callback=_help_if_alone,
            invoke_without_command=True,
            context_settings=settings,
        )
        self._makers = makers

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._makers)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self._makers:
            raise unknown("command", cmd_name, list(self._makers))
        command: click.Command = self._makers[cmd_name][1]()
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (summary, _) in self._makers.items()])


@click.pass_context
def _help_if_alone(context: click.Context, /) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


class Command(click.Command):
    """Calls `run` with just the parameters that were given."""

    def __init__(
        self,
        summary: str,
        defaults: Mapping[str, Any],
        words: Mapping[str, Option],
        run: Callable[..., None],
    ) -> None:
        self._words, self._run = words, run
        parameters = [_parameter(name, words[name], default) for name, default in defaults.items()]
        super().__init__(None, params=parameters, help=summary)

    def invoke(self, ctx: click.Context) -> None:
        given = {}
        for name, value in ctx.params.items():
            if ctx.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
                read: Any = self._words[name].repeats or self._words[name].read
                value = list(value) if isinstance(value, tuple) else value
                if value != []:
                    given[name] = read(value) if read else value
        self._run(**given)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[Any]] = {"Arguments": [], "Options": [], "Shared options": []}
        for each in self.get_params(ctx):
            if isinstance(each, click.Argument):
                words = self._words[str(each.name)]
                sections["Arguments"].append((words.metavar, words.help))
            else:
                shared = each.name in SHARED or each.name not in self._words
                sections["Shared options" if shared else "Options"].append(
                    each.get_help_record(ctx)
                )
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _parameter(name: str, words: Option, default: Any) -> click.Parameter:
    required = default is _REQUIRED
    if isinstance(words, Argument):
        metavar = words.metavar + ("..." if words.repeats else "")
        return click.Argument(
            [name],
            required=required,
            nargs=-1 if words.repeats else 1,
            metavar=metavar if required else f"[{metavar}]",
        )
    flag, text = words.flag or f"--{name.replace('_', '-')}", words.help
    if not words.metavar:
        return click.Option([flag, name], is_flag=True, help=text)
    if not required and default not in (None, ()):
        text += f" [default: {default:{',' if isinstance(default, int) else ''}}]"
    return click.Option(
        [flag, name],
        metavar=words.metavar,
        multiple=bool(words.repeats),
        required=required,
        help=text,
    )


def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(function).parameters.items()}


def game_commands(game: str) -> Commands:
    makers = {
        name: (verb.summary, functools.partial(_verb_command, game, name, verb))
        for name, verb in GAMES[game].verbs.items()
    }
    return Commands(GAMES[game].summary, makers)


def _verb_command(game: str, name: str, verb: Verb) -> Command:
    package = importlib.import_module(f"simfarkle.{game}")
    function = None if name == "rules" else getattr(package, name)
    formats = _FORMATS if function else (*_FORMATS, "toml")
    own = _defaults(function) if function else {}
    shared = {"rules": None, "settings": None, "output_format": "table"}
    shared |= dict.fromkeys(_OF_A_CHART if verb.chart else ())
    shared |= {key: own[key] for key in SHARED if key in own}
    printing = {"output_format": SHARED["output_format"]._replace(metavar="|".join(formats))}
    return Command(
        verb.summary,
        {key: own[key] for key in own if key not in shared} | shared,
        ChainMap(printing, dict(verb.options), dict(GAMES[game].options), OPTIONS),
        functools.partial(_run, package.Rules, function, formats),
    )


def publish_command() -> Command:
    from simfarkle.core.report.table import printable
    from simfarkle.publish import publish

    def run(**options: Any) -> None:
        site = publish(**options)
        for name, reason in site.left_out.items():
            print(printable(f"Left out {name}: {reason}"))
        print(printable(f"Published {len(site.files)} files. Open {site.index} in a browser."))

    return Command(PUBLISH.summary, _defaults(publish), PUBLISH.options, run)


@guards_inputs()
def _run(
    kind: type[GameRules],
    verb: Callable[..., Result] | None,
    formats: tuple[str, ...],
    *,
    rules: str | None = None,
    settings: list[str] | None = None,
    output_format: str = "table",
    plot: str | None = None,
    title: str | None = None,
    size: str | None = None,
    style: str | None = None,
    **options: Any,
) -> None:
    """With no `verb`, the rules describe themselves."""
    from simfarkle.core.inputs.files import check_output
    from simfarkle.core.inputs.parsing import parse_choice
    from simfarkle.core.report import charts
    from simfarkle.core.report.style import Look
    from simfarkle.core.report.table import FORMATS

    output_format = parse_choice(output_format, "format", formats)
    chart_path = None if plot is None else check_output(plot, charts.SUFFIXES, "chart")
    if plot is None and (title, size, style) != (None, None, None):
        raise SimfarkleError("--title, --size and --style are for a chart. Add --plot FILE.")
    if plot is None and "chart" in options:
        raise SimfarkleError("--chart says what --plot draws. Add --plot FILE.")
    look = Look.parse(title, size, style)
    keys = dict(parse_setting(setting, "--set") for setting in settings or [])
    loaded = _load(kind, rules, keys, options.get("parameter"))
    if rules is not None or keys:  # a record may bring its own
        options["rules"] = loaded
    if "values" in options:
        options["values"] = swept_values(options["parameter"], options["values"])
    if "checkpoint" in options:
        check_output(options["checkpoint"])
    if verb and verb.__name__ == "games" and output_format in ("json", "csv"):
        _check_listing(options)
    with contextlib.ExitStack() as stack:
        if "executor" in options:
            options["executor"] = _connect(options["executor"], stack)
        result = verb(**options) if verb else loaded.describe()
    print(loaded.to_toml().rstrip() if output_format == "toml" else FORMATS[output_format](result))
    if chart_path:
        charts.save(charts.figure_of(result, look), chart_path, look.style)


def _load(
    kind: type[GameRules], source: str | None, keys: dict[str, Any], swept: str | None
) -> GameRules:
    """A key that has no effect as yet may get one from what is `swept`."""
    from simfarkle.core.inputs.parsing import plain_name

    if swept is None:
        return kind.load(source, **keys)
    swept, needs = plain_name(swept).replace("-", "_"), kind._load_stored(source, keys)._idle_keys()
    waiting = {key for key in keys if key in needs and (swept == "rules" or swept in needs[key])}
    loaded = kind.load(source, **{key: keys[key] for key in keys if key not in waiting})
    return kind._load_stored(loaded, {key: keys[key] for key in waiting})


def _check_listing(options: Mapping[str, Any]) -> None:
    """Before the games are played. A table shows only the first few, but JSON and CSV list all."""
    from simfarkle.core.games.rows import check_listable
    from simfarkle.core.run.jobs import parse_trials

    if "games" in options and "output" not in options:
        check_listable(parse_trials(options["games"], "games"))


def _connect(address: str, stack: contextlib.ExitStack) -> Any:
    """Connect before any table is solved, so that a wrong address fails at once."""
    import logging

    from simfarkle.core.run.cluster import connected

    logging.disable(logging.CRITICAL)  # Dask logs a traceback beside each error that it raises
    stack.callback(logging.disable, logging.NOTSET)
    return stack.enter_context(connected(address))
