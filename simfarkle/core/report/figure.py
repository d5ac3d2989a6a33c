"""Kept apart from `charts` because defining it imports matplotlib."""

from matplotlib.figure import Figure


class OwnFigure(Figure):
    """A figure made for one chart, which may therefore resize it and use its whole width."""
