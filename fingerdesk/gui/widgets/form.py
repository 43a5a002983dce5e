"""A dialog of a few fields, whose button runs a job. It stays open, with the reason, if the job fails."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.jobs import Cancelled, Lane
from fingerdesk.gui.widgets.parts import STRETCH, Notice, button, column, field, label, row
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.runtime import Progress

Work = Callable[[Progress], Any]


def ignoring_progress(function: Callable[..., object], *arguments: object) -> Work:
    return lambda _: function(*arguments)


def form_layout(fields: Sequence[QWidget]) -> QFormLayout:
    """Each field is labelled with its accessible name."""
    layout = QFormLayout()
    for entry in fields:
        name = label(entry.accessibleName(), of=entry)
        name.setMinimumHeight(min(entry.sizeHint().height(), 32))  # level with the field's text
        layout.addRow(name, entry)
    return layout


def new_passphrase_fields() -> list[QLineEdit]:
    return [field(tr("New passphrase"), secret=True), field(tr("Once more"), secret=True)]


def typed_twice(fields: Sequence[QLineEdit]) -> str:
    if fields[0].text() != fields[1].text():
        raise FingerdeskError("passphrases-differ", tr("The two passphrases differ. Type both again."))
    return fields[0].text()


class Form(QDialog):
    """`prepare` reads the fields, on the window's thread, and returns the work."""

    def __init__(
        self,
        parent: QWidget,
        lane: Lane,
        verb: str,
        intro: str,
        fields: Sequence[QWidget],
        prepare: Callable[[], Work],
        then: Callable[[Any], object],
        title: str = "",
    ) -> None:
        """It needs a title where its verb does not say what it is for."""
        super().__init__(parent)
        self.setWindowTitle(title or verb)
        self._lane, self._prepare, self._then = lane, prepare, then
        self._problem = Notice(tr("Problem"), "warning")
        self._go = button(verb, self._submit, primary=True)
        self._go.setDefault(True)
        buttons = row(STRETCH, button(tr("Cancel"), self.reject), self._go)
        layout = column(label(intro, wrap=True), form_layout(fields), self._problem, buttons, margin=16, spacing=12)
        layout.addStrut(470)
        self.setLayout(layout)
        show(self)
        next((entry for entry in fields if isinstance(entry, QLineEdit) and not entry.text()), fields[0]).setFocus()

    def _submit(self) -> None:
        try:
            work = self._prepare()
        except FingerdeskError as error:
            self._refuse(error)
            return
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self.hide()  # the window shows the job's progress, and can cancel it
        self._lane.run(self.windowTitle(), work, self._finish, self._refuse)

    def _finish(self, result: object) -> None:
        self.deleteLater()
        self._then(result)

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.deleteLater()
            return
        self._problem.say(explain(error))
        show(self)
        self.resize(self.width(), self.heightForWidth(self.width()))


def ask_reason(
    parent: QWidget,
    lane: Lane,
    verb: str,
    intro: str,
    act: Callable[[str], object],
    then: Callable[[Any], object],
    usual: str = "",
) -> None:
    reason = field(tr("Reason"), text=usual)
    Form(parent, lane, verb, intro, [reason], lambda: ignoring_progress(act, reason.text()), then)
