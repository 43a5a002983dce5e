"""Previews a roster, and lets the operator say what its columns hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QWidget

from fingerdesk.desk.faults import explain
from fingerdesk.desk.importing import import_roster
from fingerdesk.files.rosters import Meaning, Roster, RosterRow, read_rosters
from fingerdesk.gui.dialogs import choose_file, show
from fingerdesk.gui.import_report import run_import
from fingerdesk.gui.jobs import Lane
from fingerdesk.gui.tables import Table
from fingerdesk.gui.widgets import STRETCH, Banner, button, chooser, column, isolated, label, row
from fingerdesk.gui.words import tr
from fingerdesk.gui.workspace import Workspace

ROSTER_ENDINGS = ".csv", ".tsv", ".txt", ".xlsx", ".xls"
ENCODINGS = {
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Thai": "cp874",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Western, Mac": "mac_roman",
}


def choose_roster(workspace: Workspace, parent: QWidget) -> None:
    kinds = tr("Rosters ({0})").format(" ".join(f"*{ending}" for ending in ROSTER_ENDINGS))
    choose_file(parent, tr("Import a roster"), kinds, partial(preview_roster, workspace, parent))


def preview_roster(workspace: Workspace, parent: QWidget, path: Path) -> None:
    show(RosterDialog(workspace, parent, path))


class RosterDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget, path: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Import a roster"))
        self._workspace, self._owner, self._path = workspace, parent, path
        self._lane = Lane(workspace.jobs, self)
        self._rosters: list[Roster] = []
        self._roster: Roster | None = None
        self.banner = Banner()
        self._sheet = chooser(self.tr("Sheet"), {})
        self._encoding = chooser(
            self.tr("Encoding"),
            {self.tr("Unicode or Western"): None} | {tr(name): code for name, code in ENCODINGS.items()},
        )
        self._mapping = QScrollArea(widgetResizable=True)
        self._mapping.setFrameShape(QScrollArea.Shape.NoFrame)
        self._mapping.setFixedHeight(4 * self.fontMetrics().height() + 12)
        columns: dict[str, Callable[[RosterRow], object]] = {
            self.tr("Row"): lambda line: line.number,
            self.tr("ID"): lambda line: line.id,
            self.tr("Name"): lambda line: line.name,
            self.tr("Images"): lambda line: len(line.images) or "",
            self.tr("Problem"): lambda line: tr(line.fault),
        }
        self.table = Table(self.tr("Preview"), columns, [6, 14, 28, 7, 0])
        self._go = button(self.tr("Import"), self._import, "import", primary=True)
        options = row(
            self._sheet,
            label(self.tr("If names look wrong, try another &encoding:"), of=self._encoding),
            self._encoding,
            STRETCH,
        )
        self._encoding.setAccessibleName(self.tr("Encoding"))
        self.setLayout(
            column(
                self.banner,
                self._mapping,
                (self.table, 1),
                row((options, 1), button(self.tr("Cancel"), self.reject), self._go),
                margin=14,
            )
        )
        self.resize(960, 580)
        self._encoding.activated.connect(self._read)
        self._sheet.activated.connect(lambda: self._offer_columns(self._rosters[self._sheet.currentIndex()]))
        self._read()

    def _wait(self) -> None:
        self._lane.forget()
        self._go.setEnabled(False)
        self.table.set_rows([])
        self.banner.announce("neutral", "timer-sand", self.tr("Reading…"), isolated(self._path.name))

    def _read(self) -> None:
        encoding = self._encoding.currentData()
        self._wait()
        self._sheet.hide()
        self._lane.run("", lambda _: read_rosters(self._path, encoding), self._offer_sheets, self._refuse)

    def _offer_sheets(self, rosters: list[Roster]) -> None:
        self._rosters = rosters
        self._sheet.clear()
        self._sheet.addItems([roster.sheet.name for roster in rosters])
        self._sheet.setVisible(len(rosters) > 1)
        self._offer_columns(rosters[0])

    def _offer_columns(self, roster: Roster) -> None:
        names = (
            self.tr("Ignore"),
            self.tr("ID"),
            self.tr("Name"),
            self.tr("Notes"),
            self.tr("Image file"),
            self.tr("Finger"),
        )
        grid, boxes = QGridLayout(holder := QWidget()), []
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (heading, meaning) in enumerate(zip(roster.headings, roster.meanings, strict=True)):
            boxes.append(box := chooser(heading, dict(zip(names, Meaning, strict=True))))
            box.setCurrentIndex(list(Meaning).index(meaning))
            box.activated.connect(
                lambda: self._preview(replace(roster, meanings=[Meaning(box.currentData()) for box in boxes]))
            )
            grid.addWidget(label(heading[:40], "heading"), 0, place)
            grid.addWidget(box, 1, place)
        grid.setColumnStretch(len(boxes), 1)
        grid.setRowStretch(2, 1)
        self._mapping.setWidget(holder)
        self._preview(roster)

    def _preview(self, roster: Roster) -> None:
        self._wait()
        self._roster = roster
        self._lane.run(
            "", lambda _: sorted(roster.rows(), key=lambda line: not line.fault), self._show_rows, self._refuse
        )

    def _show_rows(self, rows: list[RosterRow]) -> None:
        bad = sum(bool(line.fault) for line in rows)
        self.table.set_rows(rows)
        self._go.setEnabled(bad < len(rows))
        title = self.tr("Rows to import: {0:,}").format(len(rows) - bad)
        if bad:
            self.banner.announce(
                "warning", "alert", title, self.tr("Rows with a problem, listed first and left out: {0:,}.").format(bad)
            )
        else:
            self.banner.announce(
                "good", "check-circle", title, self.tr("Check that each column is understood, then import.")
            )

    def _refuse(self, error: Exception) -> None:
        self.banner.announce("warning", "alert", self.tr("Not ready to import"), explain(error))

    def _import(self) -> None:
        if self._roster:
            run_import(
                self._workspace,
                self._owner,
                partial(import_roster, self._workspace.desk, self._roster, self._workspace.stated),
            )
            self.accept()
