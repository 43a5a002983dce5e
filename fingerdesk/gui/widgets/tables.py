"""A read-only table of any rows, and a bar to draw in its cells."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from fingerdesk.files.spreadsheets import as_text
from fingerdesk.gui.widgets.picture import write_hint
from fingerdesk.gui.widgets.theme import ORANGE

Index = QModelIndex | QPersistentModelIndex
Columns = Mapping[str, Callable[[Any], object]]  # heading -> what a row shows under it
ROOT = QModelIndex()


class RowsModel(QAbstractTableModel):
    def __init__(self, columns: Columns, parent: QTableView) -> None:
        super().__init__(parent)
        self.headings, self.cells = list(columns), list(columns.values())
        self.rows: Sequence[Any] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = str(self.cells[index.column()](self.rows[index.row()]))
        return text if role == Qt.ItemDataRole.DisplayRole else f"<p>{escape(text)}</p>"  # tool tips are HTML

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        return (
            self.headings[section]
            if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )


class Table(QTableView):
    """`widths` are in characters; a column of width 0 takes the spare room."""

    chosen = Signal(object)  # the current row, or None

    def __init__(self, name: str, columns: Columns, widths: Sequence[int], hint: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.hint = hint
        self._model = RowsModel(columns, self)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        for section, width in enumerate(widths):
            self.setColumnWidth(section, self.fontMetrics().horizontalAdvance("0" * width) + 12)
            if not width:
                self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(lambda: self.chosen.emit(self.current))

    @property
    def rows(self) -> Sequence[Any]:
        return self._model.rows

    @property
    def current(self) -> Any:
        selected = self.selectionModel().selection()
        return self.rows[selected.first().top()] if selected.count() else None

    def set_rows(self, rows: Sequence[Any]) -> None:
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()

    def fit_rows(self, count: int) -> None:
        self.setFixedHeight((count + 1) * self.verticalHeader().defaultSectionSize() + 6)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.current is not None:
            QApplication.clipboard().setText("\t".join(as_text(str(cell(self.current))) for cell in self._model.cells))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                write_hint(painter, self, self.viewport().rect(), self.hint)


class BarDelegate(QStyledItemDelegate):
    """Draws a cell's whole number, and a bar of its share of `full`."""

    full = 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        track = QRectF(option.rect.adjusted(26, 0, -8, 0))
        track = QRectF(track.x(), track.center().y() - 4, track.width(), 8)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, share in (option.palette.mid().color(), 1), (QColor(ORANGE), int(index.data()) / self.full):
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(track.x(), track.y(), track.width() * share, track.height()), 4, 4)
        painter.restore()
