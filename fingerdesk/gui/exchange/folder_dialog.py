"""Previews whose finger each file of a folder is, and lets the operator correct how the names are read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.desk.exchange.importing.naming import FolderStudy
from fingerdesk.files.folders.patterns import Label
from fingerdesk.gui.exchange.import_report import run_import
from fingerdesk.gui.exchange.preview import Preview
from fingerdesk.gui.widgets.labels import finger_name
from fingerdesk.gui.widgets.parts import chooser, label, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import capitalized, isolated, tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.runtime import Progress

MOST_CHOICES = 5
TYPING = 300  # ms of rest before a typed pattern is tried


class _Row(NamedTuple):
    file: str
    label: Label | None


class FolderDialog(Preview):
    def __init__(self, workspace: Workspace, parent: QWidget, path: Path) -> None:
        super().__init__(workspace, parent, path, tr("Import a folder"), tr("Import"))
        self._study: FolderStudy | None = None
        self._choices: dict[str, str] = {}  # each pattern with what it gives
        self._pattern = chooser(tr("Pattern"), {})
        self._pattern.setEditable(True)
        self._pattern.setCompleter(None)  # type: ignore[arg-type]
        self._pattern.setEnabled(False)
        columns: dict[str, Callable[[_Row], object]] = {
            tr("File"): lambda line: line.file,
            tr("ID"): lambda line: line.label.person if line.label else tr("Left out"),
            tr("Name"): lambda line: line.label.name if line.label else "",
            tr("Finger"): lambda line: _finger(line.label) if line.label else "",
        }
        self.table = Table(tr("Preview"), columns, [0, 20, 20, 22])
        parts = "{person}, {name}, {finger}, {impression}"
        help_ = label(
            tr("Choose a pattern, or type one with {0}, and * for any other text.").format(parts), "muted", wrap=True
        )
        self._lay_out(row(label(tr("&Pattern"), of=self._pattern), (self._pattern, 1)), help_, (self.table, 1))
        self._typing = QTimer(self, singleShot=True, interval=TYPING)
        self._typing.timeout.connect(self._preview)
        self._pattern.editTextChanged.connect(self._edited)
        self._pattern.activated.connect(self._chosen)
        self._wait()
        self._lane.run(
            tr("Checking the names against the prints"), self._read, lambda found: self._offer(*found), self._refuse
        )

    def _read(self, progress: Progress) -> tuple[FolderStudy, dict[str, str], str]:
        study = FolderStudy(self._path, self._workspace.read_options, progress)
        try:
            certain = study.pattern().text
        except FingerdeskError:
            certain = ""
        return study, {pattern.text: study.describe(pattern) for pattern in study.choices()[:MOST_CHOICES]}, certain

    def _offer(self, study: FolderStudy, choices: dict[str, str], certain: str) -> None:
        self._study, self._choices = study, choices
        self._pattern.addItems(list(dict.fromkeys([certain] * bool(certain) + list(choices))))
        self._pattern.setEditText(certain)
        self._pattern.setEnabled(True)
        self._pattern.setFocus()
        self._preview()

    def _edited(self) -> None:
        self._lane.forget()
        self._go.setEnabled(False)
        self._typing.start()

    def _chosen(self) -> None:
        """Qt also says so when the focus leaves, as it does for the Import button."""
        if self._typing.isActive():
            self._preview()

    def _preview(self) -> None:
        def work(_: object) -> tuple[list[_Row], str]:
            pattern = study.pattern(text) if text else None
            rows = [
                _Row(name + path.suffix, pattern.label(name) if pattern else None) for path, name in study.files.items()
            ]
            return sorted(rows, key=lambda line: bool(line.label)), study.describe(pattern) if pattern else ""

        self._typing.stop()
        if self._study:
            study, text = self._study, self._pattern.currentText().strip()
            self._wait()
            self._lane.run("", work, lambda found: self._show(*found), self._refuse)

    def _show(self, rows: list[_Row], description: str) -> None:
        self.table.set_rows(rows)
        self.table.setColumnHidden(1, not description)
        self._go.setEnabled(bool(description))
        if not description:
            words = tr("Neither the names nor the prints show it for certain. Choose a pattern.")
            choices = (f"{isolated(text)}  \N{RIGHTWARDS ARROW}  {gives}" for text, gives in self._choices.items())
            self.banner.announce(
                "warning", "help-circle", tr("Whose finger is each file?"), "\n".join([words, *choices])
            )
        elif rows[0].label:
            self.banner.announce("good", "check-circle", tr("Check the IDs and fingers"), description)
        else:
            self.banner.announce("warning", "alert", tr("Some names do not fit, and are listed first"), description)

    def _proceed(self) -> None:
        if study := self._study:
            pattern = self._pattern.currentText().strip()
            importing = partial(import_folder, self._workspace.desk, study, study.read_options, pattern=pattern)
            run_import(self._workspace, self._owner, importing)
            self.accept()


def _finger(found: Label) -> str:
    return capitalized(found.slap.words) if found.slap else finger_name(found.finger)
