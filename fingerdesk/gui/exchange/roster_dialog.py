"""Previews a roster, and lets the operator say what its columns hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QWidget

from fingerdesk.desk.exchange.importing import import_roster
from fingerdesk.files.rosters import Meaning, Roster, RosterRow, read_rosters
from fingerdesk.gui.exchange.import_report import run_import
from fingerdesk.gui.widgets.dialogs import choose_file, show
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, chooser, column, isolated, label, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain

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
        self.setWindowTitle(tr("Import a roster"))
        self._workspace, self._owner, self._path = workspace, parent, path
        self._lane = Lane(workspace.jobs, self)
        self._rosters: list[Roster] = []
        self._roster: Roster | None = None
        self.banner = Banner()
        self._sheet = chooser(tr("Sheet"), {})
        self._encoding = chooser(
            tr("Encoding"),
            {tr("Unicode or Western"): None} | {tr(name): code for name, code in ENCODINGS.items()},
        )
        self._mapping = QScrollArea(widgetResizable=True)
        self._mapping.setFrameShape(QScrollArea.Shape.NoFrame)
        self._mapping.setFixedHeight(4 * self.fontMetrics().height() + 12)
        columns: dict[str, Callable[[RosterRow], object]] = {
            tr("Row"): lambda line: line.number,
            tr("ID"): lambda line: line.id,
            tr("Name"): lambda line: line.name,
            tr("Images"): lambda line: len(line.images) or "",
            tr("Problem"): lambda line: tr(line.fault),
        }
        self.table = Table(tr("Preview"), columns, [6, 14, 28, 7, 0])
        self._go = button(tr("Import"), self._import, "import", primary=True)
        options = row(
            self._sheet,
            label(tr("If names look wrong, try another &encoding:"), of=self._encoding),
            self._encoding,
            STRETCH,
        )
        self._encoding.setAccessibleName(tr("Encoding"))
        self.setLayout(
            column(
                self.banner,
                self._mapping,
                (self.table, 1),
                row((options, 1), button(tr("Cancel"), self.reject), self._go),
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
        self.banner.announce("neutral", "timer-sand", tr("Reading…"), isolated(self._path.name))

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
            tr("Ignore"),
            tr("ID"),
            tr("Name"),
            tr("Notes"),
            tr("Image file"),
            tr("Finger"),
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
        title = tr("Rows to import: {0:,}").format(len(rows) - bad)
        if bad:
            self.banner.announce(
                "warning", "alert", title, tr("Rows with a problem, listed first and left out: {0:,}.").format(bad)
            )
        else:
            self.banner.announce(
                "good", "check-circle", title, tr("Check that each column is understood, then import.")
            )

    def _refuse(self, error: Exception) -> None:
        self.banner.announce("warning", "alert", tr("Not ready to import"), explain(error))

    def _import(self) -> None:
        if self._roster:
            run_import(
                self._workspace,
                self._owner,
                partial(import_roster, self._workspace.desk, self._roster, self._workspace.read_options),
            )
            self.accept()
