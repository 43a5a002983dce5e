"""What every view and plot offers: buttons in its corner and a menu, to save it or let it fill the window."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QHideEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QMainWindow, QToolButton, QWidget

from fingerdesk.gui.widgets.parts import STRETCH, button, column, label, row
from fingerdesk.gui.widgets.theme import icon
from fingerdesk.language import tr

INSET = 5  # px from the view's corner
STYLE = """
QToolButton { background: palette(button); border: 1px solid palette(mid); border-radius: 5px; padding: 2px; }
QToolButton:hover { border-color: palette(highlight); }
"""


def add_action(widget: QWidget, text: str, icon_name: str, chosen: Callable[[], object], key: str = "") -> QAction:
    """To its context menu, which the Menu key opens too."""
    action = QAction(QIcon(icon(icon_name).pixmap(32, 32)), text, widget)  # a font's icon is slow to repaint
    action.setShortcut(QKeySequence(key))
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.triggered.connect(lambda: chosen())
    widget.addAction(action)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    return action


class Vacancy(QWidget):
    """Keeps a view's place while it fills the window, and takes it back on being hidden, as when the desk locks."""

    def __init__(self, view: QWidget, ended: Callable[[], object]) -> None:
        super().__init__()
        window, home = view.window(), view.parentWidget()
        layout = home.layout() if home else None
        assert layout
        self._view: QWidget | None = view
        self._layout, self._ended = layout, ended
        self._room = (window.centralWidget() if isinstance(window, QMainWindow) else None) or window
        layout.replaceWidget(view, self)
        self._cover = QFrame(window)
        self._cover.setAutoFillBackground(True)
        back = button(tr("Back"), self.end, "fullscreen-exit")
        heading = row(label(view.windowTitle() or view.accessibleName(), "heading"), STRETCH, back)
        self._cover.setLayout(column(heading, (view, 1), margin=8))
        QShortcut(QKeySequence.StandardKey.Cancel, self._cover, self.end)
        self._room.installEventFilter(self)
        self._fit()
        self._cover.show()
        view.setFocus()

    def _fit(self) -> None:
        self._cover.setGeometry(self._room.rect() if self._room.isWindow() else self._room.geometry())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._view and event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.end()

    def end(self) -> None:
        view, self._view = self._view, None
        if view:
            self._layout.replaceWidget(self, view)
            for spent in self._cover, self:
                spent.hide()
                spent.deleteLater()
            if view.parentWidget().isVisible():  # type: ignore[union-attr]
                view.setFocus()
            self._ended()


class ViewTools(QWidget):
    """`filled` is what fills the window, where that is more than the view."""

    def __init__(self, view: QWidget, save: Callable[[], object]) -> None:
        super().__init__(view)
        self.filled = self._view = view
        self._vacancy: Vacancy | None = None
        self.setStyleSheet(STYLE)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._fill = add_action(view, tr("Fill the window"), "fullscreen", self._toggle, "F")
        self._fill.setCheckable(True)
        buttons = [QToolButton(), QToolButton()]
        for tool, action in zip(
            buttons, (add_action(view, tr("Save as PNG…"), "download", save), self._fill), strict=True
        ):
            tool.setDefaultAction(action)
            tool.setAccessibleName(action.text())
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menu serves the keyboard
        self.setLayout(row(*buttons, spacing=3))
        self.adjustSize()
        view.installEventFilter(self)

    def offer(self, offered: bool) -> None:
        """Not while the view is empty."""
        self.setVisible(offered)
        for action in self._view.actions():
            action.setEnabled(offered)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.move(self._view.width() - self.width() - INSET, INSET)
        return False

    def _toggle(self) -> None:
        if self._vacancy:
            self._vacancy.end()
        else:
            self._vacancy = Vacancy(self.filled, self._emptied)
            self._view.setFocus()

    def _emptied(self) -> None:
        self._vacancy = None
        self._fill.setChecked(False)
