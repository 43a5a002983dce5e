"""Previews a roster, and lets the operator say what its columns hold."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QGridLayout, QScrollArea, QWidget

from fingerdesk.desk.exchange.importing import import_roster
from fingerdesk.desk.exchange.importing.corrections import Correction, find_corrections
from fingerdesk.files.rosters import ENDINGS, Meaning, Roster, RosterRow, read_rosters
from fingerdesk.gui.exchange.import_report import run_import
from fingerdesk.gui.exchange.preview import Preview
from fingerdesk.gui.widgets.dialogs import choose_file, file_kinds, show
from fingerdesk.gui.widgets.parts import chooser, label, row, switch
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import isolated, tr, translatable

NAMES_SHOWN = 4
ENCODINGS = {
    translatable("Western"): "cp1252",
    translatable("Western, Mac"): "mac_roman",
    translatable("Central European"): "cp1250",
    translatable("Baltic"): "cp1257",
    translatable("Cyrillic"): "cp1251",
    translatable("Greek"): "cp1253",
    translatable("Turkish"): "cp1254",
    translatable("Hebrew"): "cp1255",
    translatable("Arabic"): "cp1256",
    translatable("Thai"): "cp874",
    translatable("Vietnamese"): "cp1258",
    translatable("Chinese, simplified"): "gb18030",
    translatable("Chinese, traditional"): "cp950",
    translatable("Japanese"): "cp932",
    translatable("Korean"): "cp949",
}


def choose_roster(workspace: Workspace, parent: QWidget) -> None:
    kinds = file_kinds(tr("Rosters"), ENDINGS)
    choose_file(parent, tr("Import a roster"), kinds, partial(preview_roster, workspace, parent))


def preview_roster(workspace: Workspace, parent: QWidget, path: Path) -> None:
    show(RosterDialog(workspace, parent, path))


class RosterDialog(Preview):
    def __init__(self, workspace: Workspace, parent: QWidget, path: Path) -> None:
        super().__init__(workspace, parent, path, tr("Import a roster"), tr("Import"))
        self._rosters: list[Roster] = []
        self._roster: Roster | None = None
        self._corrections: dict[str, Correction] = {}
        self._boxes: list[QComboBox] = []
        self._sheet = chooser(tr("Sheet"), {})
        self._encoding = chooser(
            "", {tr("Unicode, or this computer's"): None} | {tr(name): code for name, code in ENCODINGS.items()}
        )
        self._encoding_label, self.names = label(tr("&Encoding"), of=self._encoding), label(wrap=True)
        self._update = switch(tr("&Apply the corrections"), on=True)
        self._mapping = QScrollArea(widgetResizable=True)
        self._mapping.setFrameShape(QScrollArea.Shape.NoFrame)
        self._mapping.setFixedHeight(4 * self.fontMetrics().height() + 12)
        columns: dict[str, Callable[[RosterRow], object]] = {
            tr("Row"): lambda line: line.number,
            tr("ID"): lambda line: line.id,
            tr("Name"): lambda line: line.name,
            tr("Prints"): lambda line: len(line.images) or "",
            tr("Problem or correction"): self._remark,
        }
        self.table = Table(tr("Preview"), columns, [6, 14, 28, 7, 0])
        source = row(self._sheet, self._encoding_label, self._encoding, (self.names, 1))
        self._lay_out(source, self._mapping, (self.table, 1), foot=(row(self._update, None), 1))
        self._encoding.activated.connect(self._read)
        self._sheet.activated.connect(lambda: self._offer_columns(self._rosters[self._sheet.currentIndex()]))
        self._read()

    def _remark(self, line: RosterRow) -> str:
        return line.fault or (self._corrections[line.id].words if line.id in self._corrections else "")

    def _wait(self) -> None:
        super()._wait()
        self._update.hide()
        self.table.set_rows([])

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
        for part in self._encoding, self._encoding_label:
            part.setVisible(bool(rosters[0].sheet.encoding))
        self._offer_columns(rosters[0])

    def _offer_columns(self, roster: Roster) -> None:
        names = (
            tr("Ignore"),
            tr("ID"),
            tr("Name"),
            tr("Notes"),
            tr("Fingerprint"),
            tr("Finger"),
            tr("Field"),
            tr("Photo"),
        )
        grid, self._boxes = QGridLayout(holder := QWidget()), []
        grid.setContentsMargins(0, 0, 0, 0)
        for place, heading in enumerate(roster.headings):
            self._boxes.append(box := chooser(heading, dict(zip(names, Meaning, strict=True))))
            box.setPlaceholderText(tr("Choose…"))
            box.activated.connect(partial(self._choose, place))
            grid.addWidget(label(heading[:40], "heading"), 0, place)
            grid.addWidget(box, 1, place)
        grid.setColumnStretch(len(self._boxes), 1)
        grid.setRowStretch(2, 1)
        self._mapping.setWidget(holder)
        self._preview(roster)

    def _choose(self, place: int, choice: int) -> None:
        if self._roster:
            self._preview(self._roster.with_columns({place: list(Meaning)[choice]}))

    def _preview(self, roster: Roster) -> None:
        def work(_: object) -> tuple[list[RosterRow], dict[str, Correction]]:
            corrections = find_corrections(self._workspace.desk, rows := list(roster.rows()))
            return sorted(rows, key=lambda line: (not line.fault, line.id not in corrections)), corrections

        self._wait()
        self._roster = roster
        for place, (box, meaning) in enumerate(zip(self._boxes, roster.meanings, strict=True)):
            in_doubt = any(place in columns for columns in roster.doubts.values())
            box.setCurrentIndex(-1 if in_doubt else list(Meaning).index(meaning))
        self._lane.run("", lambda _: list(islice(roster.accented_names(), NAMES_SHOWN)), self._show_names)
        self._lane.run("", work, lambda found: self._show_rows(*found), self._refuse)

    def _show_names(self, names: list[str]) -> None:
        self.names.setText(
            tr("Check that these read rightly: {0}").format("; ".join(map(isolated, names))) * bool(names)
        )

    def _show_rows(self, rows: list[RosterRow], corrections: dict[str, Correction]) -> None:
        self._corrections, bad = corrections, sum(bool(line.fault) for line in rows)
        self.table.set_rows(rows)
        self._go.setEnabled(bad < len(rows))
        self._update.setVisible(bool(corrections))
        remarks = {
            tr("Rows with a problem, listed first and left out: {0:,}."): bad,
            tr("Records that this roster corrects: {0:,}."): len(corrections),
        }
        title = tr("Rows to import: {0:,}").format(len(rows) - bad)
        if detail := " ".join(words.format(count) for words, count in remarks.items() if count):
            self.banner.announce("warning", "alert", title, detail)
        else:
            self.banner.announce(
                "good", "check-circle", title, tr("Check that each column is understood, then import.")
            )

    def _proceed(self) -> None:
        if self._roster:
            workspace, update = self._workspace, self._update.isVisible() and self._update.isChecked()
            importing = partial(import_roster, workspace.desk, self._roster, workspace.read_options, update=update)
            run_import(workspace, self._owner, importing)
            self.accept()
