"""The public surface is what `surface.txt` lists. What leaves it needs an upgrade step."""

import importlib
import inspect
from pathlib import Path

import pydantic

from simfarkle import farkle
from simfarkle.cli.app import app
from simfarkle.core.printing.result import PrintedCard
from simfarkle.core.report.results import Advice, Result
from simfarkle.publish.site import Site
from simfarkle.yahtzee.policies.view import Rival

MODULES = ["", ".farkle", ".yahtzee", ".trash", ".golf", ".publish"]
HANDED_OUT = (Result, Advice, PrintedCard, Site, Rival)
"""Types that users get from us and cannot import: only their members are public."""


def parameters(function):
    """A line for each parameter, with its place if it may be given without its name."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            by_place = each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
            default = "" if each.default is each.empty else f"={each.default!r}"
            yield f"({f'{place}: ' * by_place}{each.name}{default})"


def members(kind):
    """What our own classes define. What pydantic or `tuple` brings is theirs, even overridden."""
    names = {*getattr(kind, "model_fields", ())}
    for base in kind.__mro__:
        if base.__module__.startswith("simfarkle"):
            names |= {*vars(base), *inspect.get_annotations(base)}
    if issubclass(kind, pydantic.BaseModel):
        names -= {*dir(pydantic.BaseModel)}
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def describe(path, value):
    yield path
    if inspect.isroutine(value) and callable(value):
        yield from (path + line for line in parameters(value))
    elif inspect.isclass(value):
        if hasattr(value, "model_rebuild"):
            value.model_rebuild()  # rules have no signature until they are first used
        made_by_us = value in HANDED_OUT or path == "simfarkle.yahtzee.Turn"
        if inspect.isfunction(value.__init__) and not made_by_us:
            yield from (path + line for line in parameters(value))
        for name in members(value):
            yield from describe(f"{path}.{name}", getattr(value, name, None))


def commands(path, command):
    yield path
    for each in command.params:
        yield f"{path} {each.opts[0] if each.param_type_name == 'option' else 'ARGUMENT'}"
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from commands(f"{path} {name}", command.get_command(None, name))


def surface():
    for module in (importlib.import_module(f"simfarkle{name}") for name in MODULES):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    for kind in HANDED_OUT:
        yield from describe(kind.__name__, kind)
    yield from (f"Result.{name}" for name in vars(farkle.score("1")) if not name.startswith("_"))
    yield from commands("$ simfarkle", app)


def test_the_surface_is_the_one_listed():
    listed, found = (
        set(Path(__file__).with_name("surface.txt").read_text().splitlines()),
        {*surface()},
    )
    assert sorted(listed - found) == [], "released, so it has to stay"
    assert sorted(found - listed) == [], "make it private, or add it to surface.txt"
