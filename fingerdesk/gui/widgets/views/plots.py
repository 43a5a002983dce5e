"""Plots in the window's style."""

from collections.abc import Callable, Sequence
from functools import cached_property
from html import escape
from itertools import cycle
from typing import Generic, TypeVar

import numpy as np
import pyqtgraph
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPaintDevice, QPainter, QPaintEvent, QShowEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QToolTip, QWidget

from fingerdesk.evaluation.charts import Chart
from fingerdesk.gui.widgets.parts import column
from fingerdesk.gui.widgets.saving import save_picture
from fingerdesk.gui.widgets.theme import GREY, tinted
from fingerdesk.gui.widgets.views.picture import write_hint
from fingerdesk.gui.widgets.views.tools import ViewTools, add_action
from fingerdesk.language import tr
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import LINE_STYLES

pyqtgraph.setConfigOptions(imageAxisOrder="row-major", antialias=True, background=None, foreground=GREY)

Page = TypeVar("Page", bound=QWidget)

REACH = 12  # screen pixels within which the pointer is on a point
KEY_HEIGHT, TOOLS_WIDTH = 30, 50  # screen pixels
ENLARGED = 2  # in a PNG file


class Deferred(QWidget, Generic[Page]):
    """A page of plots, made when it is first wanted: each plot would add 10 ms to the window's start."""

    def __init__(self, make: Callable[[], Page]) -> None:
        super().__init__()
        self._make, self._layout = make, column()
        self.setLayout(self._layout)

    @cached_property
    def page(self) -> Page:
        self._layout.addWidget(page := self._make())
        return page

    def showEvent(self, event: QShowEvent) -> None:
        self.page.show()


class Key(pyqtgraph.GraphicsWidget):  # type: ignore[misc]
    """A legend above the data, never on it: one line, or two where one would reach the tools."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[pyqtgraph.GraphicsObject, str]] = []

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        widths = [painter.fontMetrics().horizontalAdvance(name) + 34 for _, name in self.entries]
        room, left = self.size().width() - TOOLS_WIDTH, 4.0
        wraps = sum(widths) > room + 34
        middle = KEY_HEIGHT / 4 + 1 if wraps else KEY_HEIGHT / 2 - 2
        for (item, name), width in zip(self.entries, widths, strict=True):
            if wraps and left + width > room and middle < KEY_HEIGHT / 2:
                left, middle = 4.0, middle + KEY_HEIGHT / 2 - 1
            is_line = isinstance(item, pyqtgraph.PlotDataItem)
            swatch = QRectF(left, middle - 5, 20 if is_line else 10, 10)
            painter.setPen(item.opts["pen"] if is_line else Qt.PenStyle.NoPen)
            if is_line:
                painter.drawLine(QPointF(left, middle), QPointF(swatch.right(), middle))
            else:
                painter.setBrush(item.opts["brush"])
                (painter.drawEllipse if isinstance(item, pyqtgraph.ScatterPlotItem) else painter.drawRect)(swatch)
            painter.setPen(QColor(GREY))
            painter.drawText(QPointF(swatch.right() + 4, middle + painter.fontMetrics().capHeight() / 2), name)
            left = swatch.right() + painter.fontMetrics().horizontalAdvance(name) + 14


class Plot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    """pyqtgraph reads its titles as HTML, so users' text must not go into them."""

    clicked = Signal(complex)

    def __init__(self, name: str, across: str = "", up: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.describe: Callable[[complex], str] = lambda _: ""  # the plain words for a place under the pointer
        self.hint = ""  # shown in place of data
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # so that files dropped here reach the window
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.set_titles(across, up)
        self.showGrid(y=True, alpha=0.15)
        item = self.getPlotItem()
        item.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        item.layout.setContentsMargins(4, 4, 12, 4)
        self.key = Key()
        item.layout.removeItem(item.titleLabel)
        item.layout.addItem(self.key, 0, 0, 1, 3)
        item.layout.setRowFixedHeight(0, KEY_HEIGHT)
        self.tools = ViewTools(self, lambda: self._save("plot.png"))
        add_action(self, tr("Save as SVG…"), "svg", lambda: self._save("plot.svg"))
        self.scene().sigMouseClicked.connect(self._click)

    def set_titles(self, across: str, up: str) -> None:
        for side, title in ("bottom", across), ("left", up):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setLabel(title)

    def add(self, item: pyqtgraph.GraphicsObject, name: str = "") -> pyqtgraph.GraphicsObject:
        self.addItem(item)
        if name:
            self.key.entries.append((item, name))
            self.key.update()
        return item

    def empty(self) -> None:
        self.clear()
        self.key.entries.clear()

    def nearest(self, points: Array, place: complex) -> int | None:
        """Which of the points, as complex numbers, is under the pointer."""
        across, up = self.getViewBox().viewPixelSize()
        apart = np.hypot((points - place).real / across, (points - place).imag / up)
        return int(apart.argmin()) if len(apart) and apart.min() < REACH else None

    def _place(self, point: QPointF) -> complex | None:
        box = self.getViewBox()
        found = box.mapSceneToView(point)
        return complex(found.x(), found.y()) if box.sceneBoundingRect().contains(point) else None

    def _click(self, event: pyqtgraph.GraphicsScene) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place(event.scenePos())) is not None:
            self.clicked.emit(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        place = self._place(self.mapToScene(event.position().toPoint()))
        words = "" if place is None else self.describe(place)
        QToolTip.showText(
            event.globalPosition().toPoint(), words and f"<p style='white-space:pre'>{escape(words)}</p>", self
        )

    def leaveEvent(self, event: QEvent) -> None:
        QToolTip.hideText()
        super().leaveEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hint:
            with QPainter(self.viewport()) as painter:
                write_hint(painter, self, self.viewport().rect(), self.hint)
        else:
            super().paintEvent(event)

    def set_hint(self, hint: str) -> None:
        self.hint = hint
        self.tools.offer(not hint)
        self.viewport().update()

    def _draw_on(self, device: QPaintDevice, scale: float) -> None:
        items: Sequence[pyqtgraph.GraphicsItem] = [i for i in self.scene().items() if hasattr(i, "setExportMode")]
        for item in items:  # points are then drawn as shapes, not from cached pixels
            item.setExportMode(True, {"antialias": True})
        with QPainter(device) as painter:
            target = QRectF(0, 0, scale * self.viewport().width(), scale * self.viewport().height())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(target, self.palette().base())
            self.scene().render(painter, target, self.mapToScene(self.viewport().rect()).boundingRect())
        for item in items:
            item.setExportMode(False)

    def image(self) -> QImage:
        image = QImage(self.viewport().size() * ENLARGED, QImage.Format.Format_RGB32)
        self._draw_on(image, ENLARGED)
        return image

    def _svg(self) -> bytes:
        buffer, drawing = QBuffer(), QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setResolution(self.logicalDpiX())
        drawing.setSize(self.viewport().size())
        drawing.setViewBox(self.viewport().rect())
        drawing.setTitle(self.accessibleName())
        self._draw_on(drawing, 1)
        return bytes(buffer.data().data())

    def _save(self, suggestion: str) -> None:
        save_picture(self, suggestion, {".png": self.image(), ".svg": self._svg()}, private=False)


def show_chart(plot: Plot, chart: Chart) -> None:
    def describe(place: complex) -> str:
        for line in chart.lines:
            if (found := plot.nearest(line.x + 1j * line.y, place)) is not None:
                x, y = (10**value if chart.logarithmic else value for value in (line.x[found], line.y[found]))
                return f"{line.name}\n{chart.across}: {x:.3g}\n{chart.up}: {y:.3g}"
        return ""

    plot.empty()
    plot.describe = describe
    plot.set_titles(chart.across, chart.up)
    for side, ticks in ("bottom", chart.x_ticks), ("left", chart.y_ticks):
        plot.getAxis(side).setTicks([list(ticks.items())])
    across, up = ((min(ticks), max(ticks)) for ticks in (chart.x_ticks, chart.y_ticks))
    plot.setXRange(*across, padding=0.04)
    plot.setYRange(*up, padding=0.12)  # room for the first and last ticks' labels
    for line, (colour, dashes) in zip(chart.lines, cycle(LINE_STYLES)):
        fill = {"fillLevel": 0, "brush": tinted(colour, 70)} if line.filled else {}
        pen = pyqtgraph.mkPen(colour, width=2, style=dashes)
        plot.add(pyqtgraph.PlotDataItem(line.x, line.y, pen=pen, **fill), line.name)
