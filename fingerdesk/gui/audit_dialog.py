"""The audit trail, and whether it is whole."""

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.administration import AuditTrail, audit_trail
from fingerdesk.gui.dialogs import show
from fingerdesk.gui.tables import Table
from fingerdesk.gui.widgets import STRETCH, Banner, button, column, row
from fingerdesk.gui.words import moment_in_time, tr
from fingerdesk.gui.workspace import Workspace


def show_audit_trail(workspace: Workspace, parent: QWidget) -> None:
    workspace.chores.run(
        tr("Checking the audit trail"),
        lambda _: audit_trail(workspace.desk),
        lambda trail: show(AuditDialog(trail, parent)),
    )


class AuditDialog(QDialog):
    def __init__(self, trail: AuditTrail, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Audit trail"))
        self.banner = Banner()
        if trail.fault:
            self.banner.announce("bad", "shield-alert", self.tr("The trail has been altered"), trail.fault)
        else:
            detail = self.tr("Entries checked: {0:,}. None has been changed or removed.").format(len(trail.entries))
            self.banner.announce("good", "shield-check", self.tr("The trail is whole"), detail)
        columns = {
            self.tr("When"): lambda entry: moment_in_time(entry.time),
            self.tr("Operator"): lambda entry: entry.operator,
            self.tr("What"): lambda entry: tr(entry.action),
            self.tr("About"): lambda entry: ", ".join(trail.about(entry)),
        }
        table = Table(self.tr("Entries"), columns, [18, 14, 0, 0])
        table.set_rows(trail.entries[::-1])
        self.setLayout(
            column(
                self.banner, (table, 1), row(STRETCH, button(self.tr("Close"), self.accept, primary=True)), margin=14
            )
        )
        self.resize(860, 560)
