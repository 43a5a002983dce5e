"""Says which program is asking for what. It shows on a locked window too, and then names nobody."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QMainWindow, QSizePolicy, QToolBar

from fingerdesk.desk.programs.reception import DeskRequest, EnrollRequest, IdentifyRequest
from fingerdesk.gui.admin.lock import IdleLock
from fingerdesk.gui.programs.switch import ServerSwitch
from fingerdesk.gui.widgets.labels import fields_in_words, person_name
from fingerdesk.gui.widgets.parts import button, label, row, set_tone
from fingerdesk.gui.widgets.theme import TONES, icon
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Person


class RequestBar(QToolBar):
    due = Signal(object, bool)  # a request to turn to, and whether the operator has said so

    def __init__(self, workspace: Workspace, switch: ServerSwitch, lock: IdleLock, window: QMainWindow) -> None:
        super().__init__(window, movable=False)
        self._workspace, self._reception, self._lock = workspace, switch.reception, lock
        self._shown: DeskRequest | None = None
        self._height_before = 0  # the window's
        self.words, picture = label(role="heading"), QLabel()
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # one line, however long
        self.words.setAccessibleName(tr("A program's request"))
        picture.setPixmap(icon("lan-pending", TONES["warning"]).pixmap(18))
        self._answer, self._decline = button(tr("Answer now"), self._turn_to_it), button(tr("Decline"), self._refuse)
        frame = QFrame()
        frame.setLayout(row(picture, (self.words, 1), self._answer, self._decline))
        frame.setContentsMargins(8, 2, 4, 2)
        set_tone(frame, "warning")
        self.addWidget(frame)
        self.setStyleSheet("QToolBar { border: none; margin: 0 6px; padding: 0; } QPushButton { padding: 1px 12px; }")
        self.toggleViewAction().setVisible(False)
        window.addToolBar(self)
        self.hide()
        switch.request_changed.connect(self._update)
        lock.changed.connect(self._update)

    def offer_to_answer(self, offered: bool) -> None:
        """While the operator is at something else."""
        self._answer.setVisible(offered and not self._lock.locked)

    def _update(self) -> None:
        request, locked = self._reception.request, self._lock.locked
        if request and request is not self._shown:
            self.window().setWindowState(self.window().windowState() & ~Qt.WindowState.WindowMinimized)
            (QApplication.activeModalWidget() or self.window()).raise_()
            QApplication.alert(self.window())
        self._shown = request
        if request:
            self._come()
        else:
            self._go()
        self.words.setText("" if request is None else _words(request, locked))
        self._decline.setVisible(not locked)
        self._answer.hide()
        if (current := None if locked else request) is not self._workspace.request:
            self._workspace.request = current
            self.due.emit(current, False)

    def _come(self) -> None:
        if self.isHidden():
            self._height_before = self.window().height()
            self.show()

    def _go(self) -> None:
        """A window that had to grow for the bar does not shrink by itself."""
        window = self.window()
        stretched = not self.isHidden() and self._height_before < window.height() <= window.minimumHeight()
        self.hide()
        if stretched and (layout := window.layout()):
            layout.activate()
            window.resize(window.width(), self._height_before)

    def _turn_to_it(self) -> None:
        self.due.emit(self._workspace.request, True)

    def _refuse(self) -> None:
        if self._shown:
            self._shown.cancel()


def _words(request: DeskRequest, locked: bool) -> str:
    if locked:
        return tr("{0} is waiting for the desk. Sign in to answer.").format(request.program)
    if isinstance(request, EnrollRequest):
        about = [person_name(Person(request.person_id, request.name)), fields_in_words(request.fields)]
        return tr("{0} asks you to enroll {1}").format(request.program, " · ".join(filter(None, about)))
    assert isinstance(request, IdentifyRequest)
    words = (
        tr("{0} asks whether this is {1}. Take their finger.").format(request.program, person_name(request.claimed))
        if request.claimed
        else tr("{0} asks who is at the desk. Take their finger.").format(request.program)
    )
    return f"{words} · {request.event.label}" if request.event else words
