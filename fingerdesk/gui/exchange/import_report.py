"""Runs an import, reports what became of each file, and offers to take it back."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.exchange.importing.lines import ImportLine, Outcome, changed_anything, summary
from fingerdesk.gui.widgets.dialogs import confirm, show, show_error, tell
from fingerdesk.gui.widgets.jobs import Cancelled
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.records import new_key
from fingerdesk.runtime import Progress


class Importing(Protocol):
    def __call__(self, progress: Progress, /, *, batch: int) -> Iterator[ImportLine]: ...


def run_import(workspace: Workspace, parent: QWidget, importing: Importing) -> None:
    def finish(error: Exception | None) -> None:
        workspace.reload_people()
        if error and not lines and not isinstance(error, Cancelled):
            show_error(parent, error)
        else:
            show(ImportReport(lines, error, undo, parent))

    def undo() -> None:
        workspace.chores.run(tr("Undoing"), lambda progress: workspace.desk.undo(batch, progress=progress), undone)

    def undone(_changes: int) -> None:
        workspace.reload_people()
        tell(parent, tr("Import"), tr("The import is undone."))

    lines: list[ImportLine] = []
    batch = new_key()
    workspace.chores.run(
        tr("Importing"), lambda progress: lines.extend(importing(progress, batch=batch)), finish, finish
    )


class ImportReport(QDialog):
    def __init__(
        self, lines: list[ImportLine], error: Exception | None, undo: Callable[[], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import"))
        self._undo = undo
        outcomes = [line.outcome for line in lines]
        self.banner = Banner()
        if error:
            why = tr("Import again to add the rest.") if isinstance(error, Cancelled) else explain(error)
            self.banner.announce("warning", "stop-circle", tr("Import stopped"), f"{summary(outcomes)} {why}")
        elif Outcome.REFUSED in outcomes:
            self.banner.announce("warning", "alert", tr("Imported, with refusals"), summary(outcomes))
        else:
            self.banner.announce("good", "check-circle", tr("Imported"), summary(outcomes))
        columns = {
            tr("File or row"): lambda line: Path(line.source).name,
            tr("ID"): lambda line: line.person,
            tr("Why"): lambda line: line.reason,
        }
        self.table = Table(tr("What was refused"), columns, [26, 10, 0])
        self.table.set_rows([line for line in lines if line.reason and line.outcome is not Outcome.UPDATED])
        back, close = button(tr("Undo this import…"), self._ask, "undo"), button(tr("Close"), self.accept, primary=True)
        self.setLayout(column(self.banner, (self.table, 1), row(back, STRETCH, close), margin=14))
        close.setDefault(True)
        close.setFocus()
        back.setVisible(changed_anything(outcomes))
        self.table.setVisible(bool(self.table.rows))
        self.resize(*((900, 420) if self.table.rows else (520, 0)))

    def _ask(self) -> None:
        def agreed() -> None:
            self._undo()
            self.accept()

        confirm(
            self, tr("Import"), tr("Take back everything that this import enrolled or corrected?"), tr("Undo"), agreed
        )
