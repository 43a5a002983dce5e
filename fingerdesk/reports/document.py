"""A PDF, laid out from the top down. All text is drawn as plain text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
    QPolygonF,
)

from fingerdesk.evaluation.charts import Chart
from fingerdesk.files.outputs import write_private
from fingerdesk.language import is_right_to_left, isolated, tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.reports.marks import LINE_STYLES

DOTS = 10  # a point; Qt rounds glyphs' places to whole dots
INK, MUTED, RULE = QColor("#1b2330"), QColor("#5b6676"), QColor("#d3d9e2")
ROW, CHART_HEIGHT, CHART_GAP = 15 * DOTS, 185 * DOTS, 14 * DOTS
Align = Qt.AlignmentFlag


class Document:
    def __init__(self, pages: QPagedPaintDevice, painter: QPainter) -> None:
        self._pages, self._painter, self._top = pages, painter, 0.0
        scale = pages.logicalDpiX() / (72 * DOTS)  # a printer has its own resolution
        self._width, self._height = pages.width() / scale, pages.height() / scale
        self._mirrored = is_right_to_left()
        painter.scale(scale, scale)
        painter.setLayoutDirection(Qt.LayoutDirection.RightToLeft if self._mirrored else Qt.LayoutDirection.LeftToRight)

    def heading(self, text: str, size: float = 12) -> None:
        self._take(10 * DOTS if self._top else 0, keep=5 * ROW)
        self.paragraph(isolated(text), size, bold=True)

    def paragraph(self, text: str, size: float = 8.5, bold: bool = False) -> None:
        self._style(size, INK, bold)
        flags = Qt.TextFlag.TextWordWrap.value
        height = self._painter.boundingRect(QRectF(0, 0, self._width, 1), flags, text).height()
        self._painter.drawText(self._take(height + 5 * DOTS), flags, text)

    def table(self, headings: Sequence[str], shares: Sequence[float], rows: Iterable[Sequence[str]]) -> None:
        """`shares` are the columns' widths. The headings are repeated on each page, and long cells wrap."""
        edges = np.cumsum([0, *shares]) * self._width / sum(shares)
        rooms, flags = np.diff(edges) - 2 * DOTS, Qt.TextFlag.TextWordWrap.value | Align.AlignVCenter.value
        lefts = self._width - edges[:-1] - rooms if self._mirrored else edges[:-1]

        def line(cells: Sequence[str], colour: QColor) -> None:
            self._style(7, colour)
            metrics = self._painter.fontMetrics()
            cells = [_breakable(cell, metrics, room) for cell, room in zip(cells, rooms, strict=False)]
            tall = [
                self._painter.boundingRect(QRectF(0, 0, room, 1), flags, cell).height() + 4 * DOTS
                for cell, room in zip(cells, rooms, strict=False)
                if metrics.horizontalAdvance(cell) > room
            ]
            box = self._take(max([ROW, *tall]))
            for cell, left, room in zip(cells, lefts, rooms, strict=False):
                self._painter.drawText(QRectF(left, box.top(), room, box.height()), flags, isolated(cell))
            self._painter.setPen(QPen(RULE, DOTS / 2))
            self._painter.drawLine(box.bottomLeft(), box.bottomRight())

        for number, cells in enumerate(rows):
            if self._take(0, keep=3 * ROW).top() == 0 or not number:
                line(headings, MUTED)
            line(cells, INK)
        self._take(5 * DOTS)

    def fitted_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """With each column as wide as its contents need, and none that is empty."""
        self._style(7, INK)
        width = self._painter.fontMetrics().horizontalAdvance
        longest = [max((row[place] for row in rows), key=len, default="") for place in range(len(headings))]
        used = [place for place, cell in enumerate(longest) if cell]
        shares = [min(max(width(longest[place]), width(headings[place])) + 8 * DOTS, self._width / 4) for place in used]
        self.table([headings[place] for place in used], shares, ([row[place] for place in used] for row in rows))

    def charts(self, charts: Sequence[Chart]) -> None:
        """Two abreast."""
        for first in range(0, len(charts), 2):
            band, width = self._take(CHART_HEIGHT), (self._width - CHART_GAP) / 2
            self._painter.save()
            for place, chart in enumerate(charts[first : first + 2]):
                self._chart(chart, QRectF(place * (width + CHART_GAP), band.top(), width, CHART_HEIGHT))
            self._painter.restore()

    def _chart(self, chart: Chart, box: QRectF) -> None:
        self._painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # a plot is never mirrored
        painter, area = self._painter, box.adjusted(34 * DOTS, 32 * DOTS, -8 * DOTS, -34 * DOTS)

        def at(x: float, y: float) -> QPointF:
            return QPointF(
                np.interp(x, [min(chart.x_ticks), max(chart.x_ticks)], [area.left(), area.right()]),
                np.interp(y, [min(chart.y_ticks), max(chart.y_ticks)], [area.bottom(), area.top()]),
            )

        self._style(8.5, INK, bold=True)
        self._write(box, chart.title, Align.AlignTop)
        self._style(7, MUTED)
        self._write(QRectF(area.left(), area.bottom() + 12 * DOTS, area.width(), ROW), chart.across)
        painter.save()
        painter.translate(box.left(), area.bottom())
        painter.rotate(-90)
        self._write(QRectF(0, 0, area.height(), 10 * DOTS), chart.up)
        painter.restore()
        for x, text in chart.x_ticks.items():
            self._write(QRectF(at(x, 0).x() - ROW, area.bottom(), 2 * ROW, ROW), text)
        for y, text in chart.y_ticks.items():
            self._write(
                QRectF(area.left() - 24 * DOTS, at(0, y).y() - ROW, 21 * DOTS, 2 * ROW),
                text,
                Align.AlignVCenter | Align.AlignRight,
            )
        painter.setPen(QPen(RULE, DOTS / 2))
        for y in chart.y_ticks:
            painter.drawLine(QPointF(area.left(), at(0, y).y()), QPointF(area.right(), at(0, y).y()))
        key = QPointF(box.left(), box.top() + 17 * DOTS)
        self._style(6, MUTED)
        for line, (colour, dashes) in zip(chart.lines, cycle(LINE_STYLES)):
            width = 14 * DOTS + painter.fontMetrics().horizontalAdvance(line.name)
            if key.x() > box.left() and key.x() + width > box.right():
                key = QPointF(box.left(), key.y() + 7 * DOTS)
            shape = QPolygonF(list(map(at, line.x, line.y)))
            painter.setPen(QPen(QColor(colour), 1.2 * DOTS, dashes))
            painter.drawPolyline(shape)
            painter.drawLine(key, key + QPointF(12 * DOTS, 0))
            painter.drawText(key + QPointF(14 * DOTS, 2 * DOTS), line.name)
            key += QPointF(width + 4 * DOTS, 0)

    def _take(self, height: float, keep: float = 0) -> QRectF:
        """The next band; on a new page unless it fits with `keep` to spare."""
        if self._top and self._top + height + keep > self._height:
            self._pages.newPage()
            self._top = 0
        self._top += height
        return QRectF(0, self._top - height, self._width, height)

    def _style(self, size: float, colour: QColor, bold: bool = False) -> None:
        font = QFont()
        font.setPixelSize(round(size * DOTS))
        font.setBold(bold)
        self._painter.setFont(font)
        self._painter.setPen(colour)

    def _write(self, box: QRectF, text: str, align: Align = Align.AlignCenter) -> None:
        self._painter.drawText(box, align.value, text)


def _breakable(cell: str, metrics: QFontMetrics, room: float) -> str:
    """A word that is wider than its column may break anywhere."""
    return " ".join("\u200b".join(word) if metrics.horizontalAdvance(word) > room else word for word in cell.split(" "))


@contextmanager
def laid_out(pages: QPagedPaintDevice, title: str) -> Iterator[Document]:
    """On a printer, or in a file."""
    pages.setPageMargins(QMarginsF(16, 16, 16, 16), QPageLayout.Unit.Millimeter)
    with QPainter(pages) as painter:
        if not painter.isActive():
            raise FingerdeskError("not-printed", tr("The printer did not take the pages. Check that it is connected."))
        document = Document(pages, painter)
        document.heading(title, 16)
        yield document


@contextmanager
def pdf(path: Path, title: str, inputs: Iterable[Path] = (), *, wide: bool = False) -> Iterator[Document]:
    if QGuiApplication.instance() is None:  # a command has none, and fonts need one; Qt keeps it alive
        QGuiApplication(["fingerdesk", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("fingerdesk")
    writer.setResolution(72 * DOTS)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    if wide:
        writer.setPageOrientation(QPageLayout.Orientation.Landscape)
    with laid_out(writer, title) as document:
        yield document
    write_private(path, bytes(buffer.data().data()), inputs)
