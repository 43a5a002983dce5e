"""The twelve moments drawn three ways: as signed logs, standardized, and as shares of each distance."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pyqtgraph

from fingerdesk.gui.widgets.theme import ACCENT, GREY, ORANGE, SERIES, tinted
from fingerdesk.gui.widgets.views.plots import Plot
from fingerdesk.language import tr
from fingerdesk.model.prints import Array

NAMES = [f"φ{number}" for number in range(1, 13)]
FLOOR = 30  # values below 10^-FLOOR are drawn as 0
LEAST_RANGE = 3  # standard deviations either way
NOTHING = np.zeros((0, 12))


def signed_log(values: Array) -> Array:
    """Keeps sign and order, so a larger value has a longer bar."""
    return np.asarray(np.sign(values) * np.log10(1 + np.abs(values) * 10.0**FLOOR))


def _bars(colour: str, opacity: int = 255) -> pyqtgraph.BarGraphItem:
    return pyqtgraph.BarGraphItem(
        x=[0], height=[0], width=0.7, brush=tinted(colour, opacity), pen=pyqtgraph.mkPen(None)
    )


def _scatter(item: pyqtgraph.ScatterPlotItem, rows: Array) -> None:
    """A row's values each in its invariant's column, the rows spread across it."""
    spread = np.linspace(-0.25, 0.25, len(rows) + 2)[1:-1, None]
    item.setData((np.arange(rows.shape[1]) + spread).ravel(), rows.ravel())


class ByMoment(Plot):
    """A column an invariant. Hovering on one lists its values."""

    def __init__(self, name: str, up: str) -> None:
        super().__init__(name, up=up)
        self._names: Sequence[str] = ()
        self._listed: Sequence[tuple[str, Array]] = ()
        self._layout = ""
        self.describe = self._describe

    def _label(self, names: Sequence[str], listed: Sequence[tuple[str, Array]], layout: str) -> None:
        if names != self._names:
            self.getAxis("bottom").setTicks([list(enumerate(names))])
            self.setXRange(-0.6, len(names) - 0.4, padding=0)
        self._names, self._listed, self._layout = names, listed, layout

    def _describe(self, place: complex) -> str:
        if not 0 <= (column := round(place.real)) < len(self._names):
            return ""
        lines = (
            f"{title}: " + ", ".join(format(value, self._layout) for value in np.atleast_2d(rows)[:, column])
            for title, rows in self._listed
            if len(rows)
        )
        return "\n".join([self._names[column], *lines])


class LogPlot(ByMoment):
    def __init__(self, own: str, others: str) -> None:
        super().__init__(tr("The twelve moments as bars"), tr("Value, on a signed log scale"))
        self._titles = own, others
        marks = [(sign * (FLOOR + power), f"{sign}e{power}") for sign in (1, -1) for power in (-20, -10, 0)]
        self.getAxis("left").setTicks([[(0, "0"), *marks]])
        self.setYRange(-0.8 * FLOOR, FLOOR, padding=0.02)
        self.bars = self.add(_bars(ACCENT), own)
        self.dots = self.add(pyqtgraph.ScatterPlotItem(size=8, symbol="d", brush=ORANGE, pen="w"), others)

    def show_values(self, names: Sequence[str], values: Array, chosen: Array) -> None:
        self._label(names, list(zip(self._titles, (values, chosen), strict=True)), ".4e")
        self.bars.setOpts(x=np.arange(len(values)), height=signed_log(values))
        _scatter(self.dots, signed_log(chosen))


class StandardPlot(ByMoment):
    """One print's values against a second set: a person's impressions, or another print."""

    def __init__(self, own: str, others: str, *, typical: bool) -> None:
        """`typical` says that the grey band is not the enrolled's."""
        super().__init__(tr("The standardized moments"), tr("Standard deviations"))
        self._titles = own, others
        self.everyone, self.band = _bars(GREY, 60), self.add(_bars(ORANGE, 90))
        self.dots = pyqtgraph.ScatterPlotItem(size=8, symbol="d", brush=ORANGE, pen="w")
        self.own = pyqtgraph.ScatterPlotItem(size=11, brush=ACCENT, pen="w")
        self.before = self.add(pyqtgraph.ScatterPlotItem(size=17, brush=None, pen=pyqtgraph.mkPen(ACCENT, width=1.3)))
        crowd = tr("Typical prints") if typical else tr("Everyone")
        for item, name, level in (self.own, own, 3), (self.dots, others, 2), (self.everyone, crowd, -1):
            self.add(item, name).setZValue(level)

    def show_values(self, values: Array, everyone: Array, others: Array, before: Array = NOTHING) -> None:
        """All are standardized. `before` is a row of the print's own, if it has been turned or shifted."""
        columns, listed = np.arange(len(values)), list(zip(self._titles, (values, others), strict=True))
        self._label(
            NAMES[: len(values)], [*listed, (tr("Before moving"), before), (tr("Nine prints in ten"), everyone)], "+.2f"
        )
        low, high = (others.min(axis=0), others.max(axis=0)) if len(others) else (values, values)
        self.everyone.setOpts(x=columns, y0=everyone[0], height=everyone[1] - everyone[0], width=0.8)
        self.band.setOpts(x=columns, y0=low, height=high - low, width=0.55)
        for item, rows in (self.own, values[None]), (self.dots, others), (self.before, before):
            _scatter(item, rows)
        reach = max(np.ceil(np.abs([values, low, high]).max()), LEAST_RANGE)
        self.setYRange(-reach, reach, padding=0.04)


class SharesPlot(ByMoment):
    def __init__(self) -> None:
        super().__init__(tr("Each moment's share of the distance"), tr("Distance, %"))
        self.series: list[pyqtgraph.BarGraphItem] = []

    def show_shares(self, shares: Array, names: Sequence[str]) -> None:
        """A row of shares for each neighbour."""
        if len(shares) != len(self.series):
            self.empty()
            self.series = [
                self.add(_bars(colour), tr("No. {0}").format(number) if number <= len(SERIES) else "")
                for number, colour in zip(range(1, len(shares) + 1), cycle(SERIES))
            ]
        self._label(NAMES[: shares.shape[1]], list(zip(names, shares, strict=True)), ".0%")
        for place, (bars, row) in enumerate(zip(self.series, shares, strict=True)):
            width = 0.8 / len(shares)
            bars.setOpts(x=np.arange(len(row)) - 0.4 + width * (place + 0.5), height=100 * row, width=0.9 * width)
        self.setYRange(0, max(np.ceil(10 * shares.max(initial=0)) * 10, 30), padding=0.03)
