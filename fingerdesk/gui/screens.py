"""Keeps windows within the screen. At 150%, a laptop's has only 1280 x 720 points."""

from PySide6.QtCore import QMargins
from PySide6.QtGui import QGuiApplication, QWindow
from PySide6.QtWidgets import QWidget

FRAME = QMargins(8, 32, 8, 8)  # about the title bar and the borders


def show_within_screen(window: QWidget) -> None:
    room = window.screen().availableGeometry().marginsRemoved(FRAME).size()
    if window.size().boundedTo(room) == window.size():
        window.show()
    else:
        window.resize(window.size().boundedTo(room))
        window.showMaximized()


def keep_dialogs_within_screen(app: QGuiApplication) -> None:
    def fit(window: QWindow | None) -> None:
        if window and window.transientParent():
            room = window.screen().availableGeometry().marginsRemoved(FRAME)
            if (size := window.size().boundedTo(room.size()).expandedTo(window.minimumSize())) != window.size():
                window.setGeometry(room.center().x() - size.width() // 2, room.top(), size.width(), size.height())

    app.focusWindowChanged.connect(fit)
