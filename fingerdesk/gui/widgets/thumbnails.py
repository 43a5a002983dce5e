"""Thumbnails of impressions, with captions."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from fingerdesk.gui.widgets.parts import pixmap
from fingerdesk.gui.widgets.views.picture import write_hint
from fingerdesk.model.prints import Array

SIZE = QSize(96, 112)


class Thumbnails(QListWidget):
    def __init__(self, name: str, hint: str, size: QSize = SIZE) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.hint = hint
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setIconSize(size)
        self.setGridSize(size + QSize(28, 2 * self.fontMetrics().height() + 14))
        self.setMinimumHeight(self.gridSize().height() + 6)

    def set_pictures(self, pictures: Iterable[tuple[Array, str]]) -> None:
        self.clear()
        for pixels, caption in pictures:
            small = pixmap(pixels).scaled(
                self.iconSize() * 2, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            item = QListWidgetItem(QIcon(small), caption, self)
            item.setSizeHint(self.gridSize() - QSize(4, 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                write_hint(painter, self, self.viewport().rect(), self.hint)
