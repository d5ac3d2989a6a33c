"""The charts of a review: everybody's value through a game, and a season's losses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.records.ledger import MARKS, WINS, JudgedGame, Step, rivals_shares
from simfarkle.core.report import charts
from simfarkle.core.report.table import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result

_BIG_ROLLS, _NAMED_MISTAKES = 4, 3
_MARK_SIZES = dict(zip(MARKS, (4, 7, 10), strict=True))
_LABEL_PLACES = [(0, 8), (26, 8), (-26, 8), (0, 20), (0, -8), (26, -8), (-26, -8)]


class _Event(NamedTuple):
    step: Step
    line: int
    mark: str | None
    x: float
    rolled: float
    moved: float
    """The mover's value after the roll, and after the move."""


class _Label(NamedTuple):
    text: str
    x: float
    y: float
    direction: float
    """In which the line has just moved, and so has left room."""
    colour: str


def _course(game: JudgedGame, lines: list[int]) -> tuple[Floats, Floats, list[_Event]]:
    """Places in rounds, everybody's values there, and the steps."""
    players, places, values = game.values.shape[1], [0.0], [game.values[0]]
    events = list[_Event]()
    for number, turn in enumerate(game.turns):
        seat, now = number % players, game.values[number]
        moves = np.eye(players)[seat] - (rivals_shares(now, seat) if game.by == WINS else 0)
        if turn.ending_only:
            now = game.values[number + 1] + sum(step.loss for step in turn.steps) * moves
        for place, step in enumerate(turn.steps, 1 + turn.ending_only):
            x = (number + place / (len(turn.steps) + (not turn.noted))) / players
            rolled, now = now + step.luck * moves, now + (step.luck - step.loss) * moves
            places += [x, x]
            values += [rolled, now]
            mark = game.mark(turn, step)
            events.append(_Event(step, lines[len(events)], mark, x, rolled[seat], now[seat]))
        places.append((number + 1) / players)
        values.append(game.values[number + 1])
    return np.array(places), np.array(values), events


def draw_game(game: JudgedGame, result: Result, ax: Axes) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

    charts.resize(ax, 9, 5.6)
    tone = charts.colours()
    places, values, events = _course(game, [row.line for row in result.rows])
    key: list[tuple[Any, str]] = []
    for seat, player in enumerate(result.players):
        lap, place = divmod(seat, len(tone.series))
        style = ("-", "--", ":", "-.")[lap % 4]
        (line,) = ax.plot(places, values[:, seat], style, color=tone.series[place], linewidth=1.6)
        # The space keeps a name that starts with an underscore in the legend.
        key.append((line, f" {charts.literal(player.player, 18, 2)} ({player.score:,})"))
    big = sorted(events, key=lambda event: -abs(event.step.luck))[:_BIG_ROLLS]
    big = [event for event in big if event.step.roll and event.step.luck]
    for sign, marker, name in ((1, "^", "Lucky roll"), (-1, "v", "Unlucky roll")):
        if spots := [(event.x, event.rolled) for event in big if sign * event.step.luck > 0]:
            key.append((ax.plot(*np.transpose(spots), marker, color=tone.ink)[0], f" {name}"))
    for mark, size in _MARK_SIZES.items():
        if spots := [(event.x, event.moved) for event in events if event.mark == mark]:
            (dots,) = ax.plot(
                *np.transpose(spots), "o", ms=size, mec=tone.warning, mfc="none", mew=1.4
            )
            key.append((dots, f" {mark.capitalize()} move"))
    ax.legend(
        *zip(*key, strict=True),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        fontsize=charts.type_size(9),
    )
    ax.set(
        xlabel="Rounds played", ylabel="Chance of winning" if game.by == WINS else "Expected score"
    )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    ax.margins(0.06, 0.12)
    if game.by == WINS:
        ax.set(ylim=(-0.08, 1.08), yticks=np.linspace(0, 1, 5))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y")
    finding = result.verdict.partition(" With even luck, ")[0]
    charts.headline(ax, finding, result, "The chances are estimates." if game.se else "")
    worst = sorted((event for event in events if event.mark), key=lambda event: -event.step.loss)
    labels = [
        _Label(f"rolls {''.join(map(str, e.step.roll))}", e.x, e.rolled, e.step.luck, tone.ink)
        for e in big
    ]
    labels += [
        _Label(f"line {e.line}", e.x, e.moved, -1, tone.warning) for e in worst[:_NAMED_MISTAKES]
    ]
    _place(ax, labels)


def _place(ax: Axes, labels: list[_Label]) -> None:
    """Each goes to the first place near its spot that is free, or is left out."""
    ax.figure.draw_without_rendering()  # type: ignore[union-attr]
    backdrop = {"facecolor": charts.colours().paper, "alpha": 0.8, "pad": 0.5, "linewidth": 0}
    taken = list[Any]()
    for text, x, y, direction, colour in labels:
        for across, along in _LABEL_PLACES:
            offset = across, along * np.sign(direction)
            place: dict[str, Any] = {"ha": "center", "va": "bottom" if offset[1] > 0 else "top"}
            label = ax.annotate(text, (x, y), offset, textcoords="offset points", **place)
            label.set(color=colour, fontsize=charts.type_size(8), bbox=backdrop, in_layout=False)
            box = label.get_window_extent().padded(2)
            if ax.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                break
            label.remove()


def draw_season(rows: Sequence[Row], spec: str, finding: str, result: Result, ax: Axes) -> None:
    from matplotlib.ticker import PercentFormatter

    losses, margins = (
        [row[key] or 0 for row in rows] for key in ("loss_per_turn", "loss_per_turn_margin")
    )
    charts.estimate_bars(ax, [row.player for row in rows], losses, margins, spec, lowest_wins=True)
    ax.set_xlim(left=0)
    if "%" in spec:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(f"{'Chance of winning' if '%' in spec else 'Points'} given away in a turn")
    charts.headline(ax, finding, result, f"{result.games:,} games; 95% intervals.")
