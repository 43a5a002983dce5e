"""The audit trail, and whether it is whole."""

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.administration import AuditTrail, audit_trail
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.labels import moment_in_time
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr


def show_audit_trail(workspace: Workspace, parent: QWidget) -> None:
    workspace.chores.run(
        tr("Checking the audit trail"),
        lambda _: audit_trail(workspace.desk),
        lambda trail: show(AuditDialog(trail, parent)),
    )


class AuditDialog(QDialog):
    def __init__(self, trail: AuditTrail, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Audit trail"))
        self.banner = Banner()
        if trail.fault:
            self.banner.announce("bad", "shield-alert", tr("The trail has been altered"), trail.fault)
        else:
            detail = tr("Entries checked: {0:,}. None has been changed or removed.").format(len(trail.entries))
            self.banner.announce("good", "shield-check", tr("The trail is whole"), detail)
        columns = {
            tr("When"): lambda entry: moment_in_time(entry.time),
            tr("Operator"): lambda entry: entry.operator,
            tr("What"): lambda entry: tr(entry.action),
            tr("About"): lambda entry: ", ".join(trail.about(entry)),
        }
        table = Table(tr("Entries"), columns, [18, 14, 0, 0])
        table.set_rows(trail.entries[::-1])
        self.setLayout(
            column(self.banner, (table, 1), row(STRETCH, button(tr("Close"), self.accept, primary=True)), margin=14)
        )
        self.resize(860, 560)
