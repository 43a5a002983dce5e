"""A PDF, laid out from the top down. All text is drawn as plain text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPageLayout, QPageSize, QPainter, QPdfWriter, QPen, QPolygonF

from fingerdesk.evaluation.charts import Chart
from fingerdesk.files.outputs import write_private
from fingerdesk.reports.marks import LINE_STYLES

DOTS = 10  # a point; Qt rounds glyphs' places to whole dots
INK, MUTED, RULE = QColor("#1b2330"), QColor("#5b6676"), QColor("#d3d9e2")
ROW, CHART_HEIGHT, CHART_GAP = 15 * DOTS, 185 * DOTS, 14 * DOTS
Align = Qt.AlignmentFlag


class Document:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter, self._top = writer, painter, 0.0
        self._width = writer.width()

    def heading(self, text: str, size: float = 12) -> None:
        self._take(10 * DOTS if self._top else 0, keep=5 * ROW)
        self.paragraph(text, size, bold=True)

    def paragraph(self, text: str, size: float = 8.5, bold: bool = False) -> None:
        self._style(size, INK, bold)
        flags = Qt.TextFlag.TextWordWrap.value
        height = self._painter.boundingRect(QRectF(0, 0, self._width, 1), flags, text).height()
        self._painter.drawText(self._take(height + 5 * DOTS), flags, text)

    def table(self, headings: Sequence[str], shares: Sequence[float], rows: Iterable[Sequence[str]]) -> None:
        """`shares` are the columns' widths. The headings are repeated on each page."""
        edges = np.cumsum([0, *shares]) * self._width / sum(shares)

        def line(cells: Sequence[str], colour: QColor) -> None:
            box = self._take(ROW)
            self._style(7, colour)
            for cell, left, room in zip(cells, edges, np.diff(edges), strict=False):
                fitted = self._painter.fontMetrics().elidedText(cell, Qt.TextElideMode.ElideMiddle, int(room) - DOTS)
                self._write(QRectF(left, box.top(), room, ROW), fitted, Align.AlignVCenter)
            self._painter.setPen(QPen(RULE, DOTS / 2))
            self._painter.drawLine(box.bottomLeft(), box.bottomRight())

        for number, cells in enumerate(rows):
            if self._take(0, keep=2 * ROW).top() == 0 or not number:
                line(headings, MUTED)
            line(cells, INK)
        self._take(5 * DOTS)

    def charts(self, charts: Sequence[Chart]) -> None:
        """Two abreast."""
        for first in range(0, len(charts), 2):
            band, width = self._take(CHART_HEIGHT), (self._width - CHART_GAP) / 2
            for place, chart in enumerate(charts[first : first + 2]):
                self._chart(chart, QRectF(place * (width + CHART_GAP), band.top(), width, CHART_HEIGHT))

    def _chart(self, chart: Chart, box: QRectF) -> None:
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
        if self._top and self._top + height + keep > self._writer.height():
            self._writer.newPage()
            self._top = 0
        self._top += height
        return QRectF(0, self._top - height, self._width, height)

    def _style(self, size: float, colour: QColor, bold: bool = False) -> None:
        font = QFont()
        font.setPointSizeF(size)
        font.setBold(bold)
        self._painter.setFont(font)
        self._painter.setPen(colour)

    def _write(self, box: QRectF, text: str, align: Align = Align.AlignCenter) -> None:
        self._painter.drawText(box, align.value, text)


@contextmanager
def pdf(path: Path, title: str, inputs: Iterable[Path] = ()) -> Iterator[Document]:
    if QGuiApplication.instance() is None:  # a command has none, and fonts need one; Qt keeps it alive
        QGuiApplication(["fingerdesk", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("fingerdesk")
    writer.setResolution(72 * DOTS)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 16, 16, 16), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        document = Document(writer, painter)
        document.heading(title, 16)
        yield document
    write_private(path, bytes(buffer.data().data()), inputs)
