"""The first thing the operator sees: setting up a new registry, or opening one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.faults import explain
from fingerdesk.gui.jobs import JobRunner, Lane
from fingerdesk.gui.widgets import STRETCH, Banner, button, column, field, label, row
from fingerdesk.registry.operators import SHORTEST_PASSPHRASE


class SignIn(QDialog):
    opened = Signal(object)  # the Desk

    def __init__(self, location: str, operator: str, is_new: bool) -> None:
        super().__init__()
        self.setWindowTitle("fingerdesk")
        self._location, self._is_new = location, is_new
        self.jobs = JobRunner(self)
        self._lane = Lane(self.jobs)
        self.banner = Banner()
        self._operator = field(self.tr("Operator"))
        self._operator.setText(operator)
        self._passphrase, self._again = (
            field(self.tr("Passphrase"), secret=True),
            field(self.tr("Once more"), secret=True),
        )
        form = QFormLayout()
        for entry in self._operator, self._passphrase, self._again:
            form.addRow(label(entry.accessibleName(), of=entry), entry)
        self._go = button(self.tr("Create registry") if is_new else self.tr("Sign in"), self._submit, primary=True)
        self._go.setDefault(True)
        self.setLayout(
            column(
                self.banner, form, label(location, "muted", wrap=True), row(STRETCH, self._go), margin=16, spacing=12
            )
        )
        form.setRowVisible(self._again, is_new)
        if is_new:
            advice = self.tr(
                "Choose a passphrase of {0} characters or more. It encrypts everything that this desk stores."
            )
            self.banner.announce(
                "neutral", "shield-key", self.tr("Set up this desk"), advice.format(SHORTEST_PASSPHRASE)
            )
        else:
            self.banner.announce("neutral", "lock", self.tr("Sign in"), self.tr("Type your name and passphrase."))
        self.setMinimumWidth(500)
        self._passphrase.setFocus()
        self.finished.connect(self.jobs.close)

    def sign_in_with(self, passphrase: str) -> None:
        self._passphrase.setText(passphrase)
        self._submit()

    def _submit(self) -> None:
        operator, passphrase = self._operator.text(), self._passphrase.text()
        if self._is_new and passphrase != self._again.text():
            self._refuse(self.tr("The two passphrases differ. Type both again."))
            return
        self._go.setEnabled(False)
        opening = Desk.create if self._is_new else Desk.open
        self._lane.run(
            "",
            lambda _: opening(self._location, passphrase, operator),
            self._open,
            lambda error: self._refuse(explain(error)),
        )

    def _open(self, desk: Desk) -> None:
        self.opened.emit(desk)
        self.accept()

    def _refuse(self, reason: str) -> None:
        self.banner.announce(
            "warning", "alert", self.tr("Not created") if self._is_new else self.tr("Not signed in"), reason
        )
        self._go.setEnabled(True)
        self._passphrase.selectAll()
        self._passphrase.setFocus()
