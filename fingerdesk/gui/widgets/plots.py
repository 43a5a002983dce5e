"""Plots in the window's style."""

import pyqtgraph

from fingerdesk.gui.widgets.theme import GREY

pyqtgraph.setConfigOptions(imageAxisOrder="row-major", antialias=True, background=None, foreground=GREY)


def plot(name: str, across: str = "", up: str = "") -> pyqtgraph.PlotWidget:
    """pyqtgraph reads its titles and legends as HTML, so users' text must not go into them."""
    widget = pyqtgraph.PlotWidget(enableMenu=False)
    widget.setAccessibleName(name)
    widget.setMouseEnabled(False, False)
    widget.hideButtons()
    widget.getPlotItem().setContentsMargins(4, 8, 12, 4)
    for side, title in ("bottom", across), ("left", up):
        widget.getAxis(side).enableAutoSIPrefix(False)
        widget.getAxis(side).setLabel(title)
    widget.showGrid(y=True, alpha=0.15)
    return widget
