"""Hides the desk when nobody has used it for a while, until an operator signs in again."""

from time import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QWindow
from PySide6.QtWidgets import QApplication, QDialog, QStackedWidget, QWidget

from fingerdesk.gui.widgets.form import form_layout
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, field, framed, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.errors import SignedOut

ACTIVITY = {QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel}


class IdleLock(QStackedWidget):
    changed = Signal(bool)  # whether it is now locked

    def __init__(self, workspace: Workspace, content: QWidget, demo: bool) -> None:
        """The demo has no passphrase to ask for."""
        super().__init__()
        self._workspace, self._demo = workspace, demo
        self._lane = Lane(workspace.jobs)
        self.last_used = time()  # the wall clock, which runs on while a laptop sleeps
        self.banner = Banner()
        self._operator, self._passphrase = field(tr("Operator")), field(tr("Passphrase"), secret=True)
        unlock = button(tr("Unlock"), self._unlock, "lock-open", primary=True)
        card = framed(
            column(
                self.banner,
                form_layout([self._operator, self._passphrase]),
                row(STRETCH, unlock),
                margin=16,
                spacing=12,
            ),
            "card",
        )
        card.setFixedWidth(500)
        self.addWidget(content)
        self.addWidget(framed(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH)))

        self._passphrase.returnPressed.connect(self._unlock)
        workspace.arrived.connect(self._note_use)
        workspace.signed_out.connect(self._sign_out)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._check)
        self._timer.start(1000)

    @property
    def locked(self) -> bool:
        return self.currentIndex() == 1

    def close_down(self) -> None:
        self._timer.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in ACTIVITY:
            self._note_use()
        return False

    def _note_use(self) -> None:
        if not self._overdue():
            self.last_used = time()

    def _overdue(self) -> bool:
        return time() > self.last_used + 60 * self._workspace.idle_minutes

    def _check(self) -> None:
        window: QWindow | None = QGuiApplication.focusWindow()
        if window:
            window.installEventFilter(self)
        if not self.locked and not self._demo and self._overdue():
            self.lock()

    def lock(self) -> None:
        for dialog in self.window().findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
        for window in QApplication.topLevelWidgets():  # an open menu could still export, and suggestions hold names
            if window.windowType() in (Qt.WindowType.Popup, Qt.WindowType.ToolTip):
                window.close()
        self._workspace.jobs.hold(except_for=self._lane)  # their results may open dialogs, with names in them
        self._operator.setText(self._workspace.desk.operator.name)
        advice = tr("In the demo, no passphrase is needed.") if self._demo else tr("Any operator can sign in to go on.")
        self.banner.announce("neutral", "lock", tr("Locked"), advice)
        self.setCurrentIndex(1)
        self._passphrase.setFocus(Qt.FocusReason.OtherFocusReason)
        self.changed.emit(True)

    def _sign_out(self) -> None:
        if not self.locked:
            self.lock()
            self.banner.announce("warning", "lock", tr("Signed out"), str(SignedOut()))

    def _unlock(self) -> None:
        name, passphrase = self._operator.text(), self._passphrase.text()
        self._passphrase.clear()
        self._lane.run(
            "",
            lambda _: None if self._demo else self._workspace.desk.accounts.sign_in_again(name, passphrase),
            self._open,
            lambda error: self.banner.announce("warning", "alert", tr("Still locked"), explain(error)),
        )

    def _open(self, _: object) -> None:
        self.last_used = time()
        self.setCurrentIndex(0)
        self.changed.emit(False)
        self._workspace.operator_changed.emit()
        self._workspace.jobs.release()
