"""Asks which report is wanted, and saves or prints it."""

import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtCore import QDate
from PySide6.QtGui import QPageLayout
from PySide6.QtWidgets import QDateEdit, QWidget

from fingerdesk.desk.events.report import Report, table_titles
from fingerdesk.gui.exchange.exporting import export
from fingerdesk.gui.widgets.dialogs import show, tell
from fingerdesk.gui.widgets.form import Form, ignoring_progress
from fingerdesk.gui.widgets.parts import chooser, switch
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.events import Event
from fingerdesk.reports.attendance import lay_out, write_report
from fingerdesk.reports.document import laid_out
from fingerdesk.runtime import Progress


def day_entry(name: str) -> QDateEdit:
    entry = QDateEdit(QDate.currentDate())
    entry.setCalendarPopup(True)
    entry.setDisplayFormat("yyyy-MM-dd")
    entry.setKeyboardTracking(False)
    entry.setAccessibleName(name)
    return entry


def day_in(entry: QDateEdit) -> date:
    return date(entry.date().year(), entry.date().month(), entry.date().day())


def ask_for_report(workspace: Workspace, parent: QWidget, event: Event | None) -> None:
    def read() -> tuple[object, ...]:
        days = [day_in(entry) if limited.isChecked() else None for entry in (first, last)]
        return event if covering.currentData() else None, *days, table.currentData(), kind.currentData()

    def start(wanted: tuple[Event | None, date | None, date | None, str | None, str]) -> None:
        def save(path: Path, progress: Progress) -> None:
            write_report(path, workspace.desk.events.report(*wanted[:3]), wanted[3], progress)

        if wanted[4]:
            export(workspace, parent, f"report-{date.today()}{wanted[4]}", save)
        else:
            _print(workspace, parent, lambda: workspace.desk.events.report(*wanted[:3]), wanted[3])

    covering = chooser(tr("Of"), ({event.label: True} if event else {}) | {tr("Every visit"): False})
    first, last = day_entry(tr("From")), day_entry(tr("To"))
    limited = switch(tr("Only some days"), event is None)
    limited.setAccessibleName(tr("Days"))
    for entry in first, last:
        entry.setEnabled(limited.isChecked())
        limited.toggled.connect(entry.setEnabled)
    table = chooser(
        tr("Tables"), {tr("All (in CSV, by person)"): None, **{title: name for name, title in table_titles().items()}}
    )
    kind = chooser(tr("Format"), {tr("Workbook (xlsx)"): ".xlsx", "CSV": ".csv", "PDF": ".pdf", tr("On paper"): ""})
    intro = tr("Who came and who did not, by person and by day, with overrides and double collections.")
    entries = [covering, limited, first, last, table, kind]
    Form(parent, workspace.errands, tr("Make report"), intro, entries, lambda: ignoring_progress(tuple, read()), start)


def _print(workspace: Workspace, parent: QWidget, make: Callable[[], Report], table: str | None) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # slow to import

    def send(progress: Progress) -> None:
        report = make()
        report.chosen(table)
        with laid_out(printer, report.title) as document:
            lay_out(document, report, table, progress)

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if sys.platform != "linux" and printer.outputFormat() is not QPrinter.OutputFormat.NativeFormat:
        tell(parent, tr("Print"), tr("No printer is installed. Install one, or make the report as a PDF."))
        return  # the system's own dialog would not open
    printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    dialog = QPrintDialog(printer, parent)
    dialog.setWindowTitle(tr("Print"))
    dialog.finished.connect(lambda accepted: workspace.chores.run(tr("Printing"), send) if accepted else None)
    show(dialog)
