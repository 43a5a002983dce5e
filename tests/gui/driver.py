"""Works the real window as an operator does: by names, button texts, keys and the mouse."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

PATIENCE = 120_000  # ms; the first test waits for numba


def plain(text):
    return text.replace("&", "").translate(dict.fromkeys(map(ord, "\u200e\u200f\u2068\u2069")))


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.settle()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        QApplication.processEvents()
        self.wait(lambda: getattr(self.window, "workspace", self.window).jobs.idle)

    @property
    def dialog(self):
        modal = QApplication.activeModalWidget()
        return modal if modal is not self.window else None

    def _visible(self, kind):
        return [widget for widget in (self.dialog or self.window).findChildren(kind) if widget.isVisible()]

    def named(self, name):
        (widget,) = (
            w for w in self._visible(QWidget) if w.accessibleName() == name and not isinstance(w.parent(), QComboBox)
        )
        return widget

    def texts(self, name):
        """A table's cells, as it shows them."""
        model = self.named(name).model()
        return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]

    @property
    def reader_is_ready(self):
        return any(label.text().endswith(": ready") for label in self.window.statusBar().findChildren(QLabel))

    def click(self, text):
        (button,) = (button for button in self._visible(QAbstractButton) if plain(button.text()) == text)
        assert button.isEnabled()
        QTest.mouseClick(
            button, Qt.MouseButton.LeftButton, pos=button.rect().center() - QPointF(button.width() / 2 - 8, 0).toPoint()
        )
        self.settle()

    def menu(self, text):
        (action,) = (action for action in self.window.findChildren(QAction) if plain(action.text()) == text)
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def type(self, name, text):
        field = self.named(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            field.insert(text)
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick((self.dialog or self.window).focusWidget(), key, modifier)
        self.settle()

    def select(self, name, text):
        box = self.named(name)
        assert isinstance(box, QComboBox)
        assert box.findText(text) >= 0
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        self.settle()

    def page(self, title):
        ((bar, index),) = (
            (bar, i) for bar in self._visible(QTabBar) for i in range(bar.count()) if bar.tabText(i) == title
        )
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
        self.settle()

    def choose_path(self, path):
        assert isinstance(self.dialog, QFileDialog)
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(self.window.rect().center(), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(self.window.rect().center()), *how))
        self.settle()

    def touch(self, put_finger_down):
        """Returns once the reader has taken, or missed, the press."""
        with self.qtbot.waitSignal(self.window.workspace.arrived, timeout=PATIENCE):
            put_finger_down()
        self.settle()

    @property
    def headline(self):
        return plain(self.window.tabs.currentWidget().banner.title.text())

    @property
    def explanation(self):
        return plain(self.window.tabs.currentWidget().banner.detail.text())
