"""Runs an import, and reports what became of each file."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.exchange.importing import ImportLine, Outcome
from fingerdesk.gui.widgets.dialogs import show, show_error
from fingerdesk.gui.widgets.jobs import Cancelled
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.runtime import Progress


def run_import(workspace: Workspace, parent: QWidget, importing: Callable[[Progress], Iterator[ImportLine]]) -> None:
    def finish(error: Exception | None) -> None:
        workspace.reload_people()
        if error and not lines and not isinstance(error, Cancelled):
            show_error(parent, error)
        else:
            show(ImportReport(lines, error, parent))

    lines: list[ImportLine] = []
    workspace.chores.run(tr("Importing"), lambda progress: lines.extend(importing(progress)), finish, finish)


class ImportReport(QDialog):
    def __init__(self, lines: list[ImportLine], error: Exception | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import"))
        counts = Counter(line.outcome for line in lines)
        summary = tr("{0} enrolled, {1} already there, {2} refused.").format(*(counts[outcome] for outcome in Outcome))
        summary += tr(" {0} skipped.").format(counts[Outcome.SKIPPED]) * (Outcome.SKIPPED in counts)
        self.banner = Banner()
        if error:
            why = tr("Import again to add the rest.") if isinstance(error, Cancelled) else explain(error)
            self.banner.announce("warning", "stop-circle", tr("Import stopped"), f"{summary} {why}")
        elif counts[Outcome.REFUSED]:
            self.banner.announce("warning", "alert", tr("Imported, with refusals"), summary)
        else:
            self.banner.announce("good", "check-circle", tr("Imported"), summary)
        columns = {
            tr("Left out"): lambda line: Path(line.source).name,
            tr("ID"): lambda line: line.person,
            tr("Why"): lambda line: tr(line.reason),
        }
        self.table = Table(tr("What was refused"), columns, [26, 10, 0])
        self.table.set_rows([line for line in lines if line.reason])
        close = button(tr("Close"), self.accept, primary=True)
        close.setDefault(True)
        self.setLayout(column(self.banner, (self.table, 1), row(STRETCH, close), margin=14))
        self.table.setVisible(bool(self.table.rows))
        self.resize(*((900, 420) if self.table.rows else (520, 0)))
