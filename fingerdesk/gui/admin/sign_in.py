"""The first thing the operator sees: setting up a new registry, or opening one."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit

from fingerdesk.desk.backups.restoring import restore_at
from fingerdesk.desk.backups.survey import RestoreReport
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.locations import default_location, is_vacant, without_password
from fingerdesk.gui.admin.accounts import show_recovery_key
from fingerdesk.gui.admin.backups import with_backup
from fingerdesk.gui.guide import open_guide
from fingerdesk.gui.language_menu import language_menu
from fingerdesk.gui.widgets.dialogs import choose_folder, tell
from fingerdesk.gui.widgets.form import Form, Work, form_layout, ignoring_progress, new_passphrase_fields, typed_twice
from fingerdesk.gui.widgets.jobs import JobBar, JobRunner, Lane
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, field, label, row, typed_path
from fingerdesk.gui.widgets.theme import icon
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.roles import DEFAULT_OPERATOR, SHORTEST_PASSPHRASE, Credentials
from fingerdesk.runtime import Progress


class SignIn(QDialog):
    opened = Signal(object)  # the Desk
    inspector_wanted = Signal()

    def __init__(self, location: str | None, settings: QSettings) -> None:
        """Without a location, the one chosen last time."""
        super().__init__()
        self._settings = settings
        self._location, self._is_new = "", False
        self.jobs = JobRunner(self)
        self._lane = Lane(self.jobs)
        self.banner, self._place = Banner(), label(role="muted", wrap=True)
        self._operator = field(tr("Operator"), text=os.environ.get("FINGERDESK_OPERATOR") or DEFAULT_OPERATOR)
        self._passphrases = [field(tr("Passphrase"), secret=True), field(tr("Once more"), secret=True)]
        self._backups = field(tr("Daily backups in"), tr("Beside the registry. A folder on another disk is safer."))
        browse = self._backups.addAction(icon("folder-open"), QLineEdit.ActionPosition.TrailingPosition)
        browse.setToolTip(tr("Choose…"))
        browse.triggered.connect(
            lambda: choose_folder(self, tr("Keep the daily backups in"), lambda path: self._backups.setText(str(path)))
        )
        self._form = form_layout([self._operator, *self._passphrases, self._backups])
        self._restore = button(tr("Restore a backup…"), self._ask_for_backup)
        self._recover = button(tr("Forgot it…"), self._ask_for_recovery_key)
        self._go = button("", self._submit, primary=True)
        self._go.setDefault(True)
        buttons = row(
            button(tr("Other registry…"), self._ask_for_location), self._restore, self._recover, STRETCH, self._go
        )
        languages = button(tr("&Language"), lambda: None, "translate")
        languages.setMenu(language_menu(self))
        guide = button(tr("&Help"), lambda: open_guide(self), "help-circle-outline")
        QShortcut(Qt.Key.Key_F1, self, guide.click)
        inspect = row(
            button(tr("Inspect prints without a registry"), self.inspector_wanted.emit, "magnify"),
            STRETCH,
            languages,
            guide,
        )
        self.setLayout(
            column(self.banner, self._form, self._place, JobBar(self.jobs), buttons, inspect, margin=16, spacing=12)
        )
        self.setMinimumWidth(640)
        self.finished.connect(self.jobs.close)
        self._show(False)
        if settings.contains("registry"):  # an earlier release could leave a password in it
            settings.setValue("registry", without_password(str(settings.value("registry"))))
        self._look_at(location or str(settings.value("registry", default_location())))

    def _look_at(self, location: str) -> None:
        def show(is_new: bool) -> None:
            self._show(is_new)
            self._go.setEnabled(True)
            if not is_new and (passphrase := os.environ.get("FINGERDESK_PASSPHRASE")):
                self._passphrases[0].setText(passphrase)
                self._submit()

        self._location = location
        self._place.setText(tr("Registry: {0}").format(without_password(location)))
        self._go.setEnabled(False)
        self._lane.run(tr("Connecting"), lambda _: is_vacant(location), show, self._refuse)

    def _show(self, is_new: bool) -> None:
        self._is_new = is_new
        self.setWindowTitle(tr("Set up fingerdesk") if is_new else tr("Sign in to fingerdesk"))
        self._form.setRowVisible(self._passphrases[1], is_new)
        self._form.setRowVisible(self._backups, is_new)
        self._recover.setVisible(not is_new)
        self._go.setText(tr("Create registry") if is_new else tr("Sign in"))
        self._passphrases[0].setFocus()
        if is_new:
            advice = tr("Choose a passphrase of {0} characters or more. It encrypts all that this desk stores.")
            self.banner.announce("neutral", "shield-key", tr("Set up this desk"), advice.format(SHORTEST_PASSPHRASE))
        else:
            self.banner.announce("neutral", "lock", tr("Sign in"), tr("Type your name and passphrase."))

    def _submit(self) -> None:
        try:
            passphrase = typed_twice(self._passphrases) if self._is_new else self._passphrases[0].text()
        except FingerdeskError as error:
            self._refuse(error)
            return
        self._go.setEnabled(False)
        who, folder = (self._location, passphrase, self._operator.text()), typed_path(self._backups)
        if self._is_new:
            opening = ignoring_progress(Desk.create, *who, Path(folder) if folder else None)
        else:
            opening = ignoring_progress(Desk.open, *who)
        self._lane.run("", opening, self._open, self._refuse)

    def _open(self, desk: Desk) -> None:
        if key := desk.recovery_key:
            self._show(is_new=True)  # in place of an earlier attempt's refusal
            desk.recovery_key = None
            show_recovery_key(self, key, then=lambda: self._open(desk))
            return
        for entry in self._passphrases:
            entry.clear()
        self.opened.emit(desk)
        self.accept()

    def _refuse(self, error: Exception) -> None:
        self.banner.announce(
            "warning", "alert", tr("Not created") if self._is_new else tr("Not signed in"), explain(error)
        )
        self._go.setEnabled(True)
        self._passphrases[0].selectAll()
        self._passphrases[0].setFocus()

    def _ask_for_location(self) -> None:
        def use(location: str) -> None:
            self._settings.setValue("registry", without_password(location))
            self._look_at(location)

        place = field(tr("Registry"), text=without_password(self._location))
        intro = tr(
            "A file, or postgresql://user@host/database for several desks. A password in the URL is not remembered."
        )
        Form(
            self,
            self._lane,
            tr("Use"),
            intro,
            [place],
            lambda: ignoring_progress(str, typed_path(place) or default_location()),
            use,
            title=tr("Other registry"),
        )

    def _ask_for_backup(self) -> None:
        def restore(path: Path, theirs: Credentials, progress: Progress, *, dry_run: bool) -> RestoreReport:
            return restore_at(location, ours if ours.passphrase else theirs, path, theirs, progress, dry_run=dry_run)

        def done(report: RestoreReport) -> None:
            self._look_at(location)
            tell(self, tr("Restore"), report.outcome)

        location, ours = self._location, Credentials(self._operator.text(), self._passphrases[0].text())
        intro = tr(
            "The people here are replaced by those in {0}. The registry as it is, even if damaged, is kept aside."
        )
        if self._is_new:
            intro = tr("This desk starts from {0}, with its operators and their passphrases.")
        with_backup(self, self._lane, tr("Restore"), intro, restore, lambda report: report.words, done)

    def _ask_for_recovery_key(self) -> None:
        def prepare() -> Work:
            return ignoring_progress(Desk.open, self._location, typed_twice(new), name.text(), key.text())

        name, key, new = (
            field(tr("Operator"), text=self._operator.text()),
            field(tr("Recovery key")),
            new_passphrase_fields(),
        )
        intro = tr("An administrator can give you a new passphrase. If none can sign in, use the recovery key.")
        Form(self, self._lane, tr("Recover"), intro, [name, key, *new], prepare, self._open, title=tr("Recovery key"))
