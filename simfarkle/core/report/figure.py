"""Kept apart from `charts` because defining these imports matplotlib."""

from matplotlib.figure import Figure


class OwnFigure(Figure):
    """A figure made for one chart, which may therefore resize it, unless its size was given."""

    sized = False


class FileFigure(OwnFigure):
    """One that goes straight to a file. Nobody retitles it, so its title may span its width."""
