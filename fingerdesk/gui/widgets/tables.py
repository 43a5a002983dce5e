"""A read-only table of any rows, and a bar to draw in its cells."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from fingerdesk.files.spreadsheets import as_text, write_table
from fingerdesk.gui.widgets.saving import Saver
from fingerdesk.gui.widgets.theme import ORANGE
from fingerdesk.gui.widgets.views.picture import write_hint
from fingerdesk.gui.widgets.views.tools import add_action
from fingerdesk.language import is_right_to_left, isolated, tr

Index = QModelIndex | QPersistentModelIndex
Columns = Mapping[str, Callable[[Any], object]]  # heading -> what a row shows under it
ROOT = QModelIndex()
ROOM, WIDE = 84, 24  # characters


class Number(NamedTuple):
    """A cell that shows rounded, and is copied and exported in full."""

    value: float
    layout: str

    def __str__(self) -> str:
        return format(self.value, self.layout)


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
        if is_right_to_left() and not text.isalnum():  # or -1 would show as 1-
            text = isolated(text)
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

    def __init__(
        self, name: str, columns: Columns, widths: Sequence[int], hint: str = "", *, private: bool = True
    ) -> None:
        super().__init__()
        self.private = private  # see `Saver`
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
        self._set_widths(widths)
        self.selectionModel().selectionChanged.connect(lambda: self.chosen.emit(self.current))
        add_action(self, tr("Copy the table"), "content-copy", self.copy)
        add_action(self, tr("Export the table…"), "table-arrow-right", self.export)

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

    def keep_place(self, rows: Sequence[Any], key: Callable[[Any], object]) -> None:
        """New rows, scrolled as far as the old, and with the same one chosen."""
        chosen, scrolled = self.current, self.verticalScrollBar().value()
        self.set_rows(rows)
        self.choose(chosen, key)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def selectRow(self, row: int) -> None:
        """Qt's own selects nothing in a mirrored table, where it looks for a column just beyond the edge."""
        edge = self.viewport().width() - 1 if self.isRightToLeft() else 0
        self.setCurrentIndex(self._model.index(row, max(self.columnAt(edge), 0)))

    def choose(self, row: Any, key: Callable[[Any], object]) -> None:
        if row is not None and key(row) in (keys := list(map(key, self.rows))):
            self.selectRow(keys.index(key(row)))
        else:
            self.chosen.emit(None)

    def set_columns(self, columns: Columns, widths: Sequence[int]) -> None:
        self._model.beginResetModel()
        self._model.headings, self._model.cells = list(columns), list(columns.values())
        self._model.endResetModel()
        self._set_widths(widths)

    def _set_widths(self, widths: Sequence[int]) -> None:
        """Where the others leave little room, the table scrolls."""
        modes, cramped = QHeaderView.ResizeMode, sum(widths) > ROOM
        for section, width in enumerate(widths):
            self.horizontalHeader().setSectionResizeMode(
                section, modes.Interactive if width or cramped else modes.Stretch
            )
            if width or cramped:
                wanted = self.fontMetrics().horizontalAdvance("0" * (width or WIDE)) + 12
                self.setColumnWidth(section, max(wanted, self.horizontalHeader().sectionSizeHint(section)))

    @property
    def rows_on_show(self) -> Sequence[Any]:
        first = max(self.rowAt(0), 0)
        return self.rows[first : first + self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2]

    def fit_rows(self, count: int) -> None:
        self.setFixedHeight((count + 1) * self.verticalHeader().defaultSectionSize() + 6)

    def _cells(self, row: Any) -> list[object]:
        found = (cell(row) for cell in self._model.cells)
        return [float(c.value) if isinstance(c, Number) else c if isinstance(c, int | float) else str(c) for c in found]

    def _line(self, cells: Sequence[object]) -> str:
        return "\t".join(as_text(" ".join(c.split())) if isinstance(c, str) else str(c) for c in cells)

    def copy(self) -> None:
        """All of it, to paste into a spreadsheet."""
        rows, lines = self.rows, [self._line(self._model.headings)]
        Saver.of(self).run(
            lambda _: lines.extend(self._line(self._cells(row)) for row in rows),
            lambda: QApplication.clipboard().setText("\n".join(lines)),
            self.private,
        )

    def export(self) -> None:
        def write(path: Path, inputs: Iterable[Path], _: object) -> None:
            write_table(path, chain([self._model.headings], map(self._cells, rows)), inputs)

        rows = self.rows
        Saver.of(self).save(self, "table.csv", write, self.private, (".csv", ".xlsx"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.current is None:
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self._line(self._cells(self.current)))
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
        if option.direction == Qt.LayoutDirection.RightToLeft:
            painter.translate(2 * QRectF(option.rect).center().x(), 0)
            painter.scale(-1, 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, share in (option.palette.mid().color(), 1), (QColor(ORANGE), int(index.data()) / self.full):
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(track.x(), track.y(), track.width() * share, track.height()), 4, 4)
        painter.restore()
