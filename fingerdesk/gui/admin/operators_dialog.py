"""Adds, resets and removes operators."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.accounts import ShutOut
from fingerdesk.gui.admin.accounts import show_recovery_key
from fingerdesk.gui.widgets.dialogs import confirm, show_error, tell
from fingerdesk.gui.widgets.form import Form, Work, ignoring_progress, new_passphrase_fields, typed_twice
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, column, field, label, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.roles import Operator, Role


class OperatorsDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Operators"))
        self._desk, self._lane = workspace.desk, Lane(workspace.jobs, self)
        columns = {
            tr("Name"): lambda known: known.name,
            tr("Role"): lambda known: role_name(known.role),
        }
        self.table = Table(tr("Operators"), columns, [0, 16])
        self._for_one = [
            button(tr("Reset…"), lambda: self._ask(self.table.current)),
            button(tr("Remove…"), self._remove),
        ]
        roles = tr(
            "Operators enroll and identify. Administrators also erase, export, restore, merge and manage operators."
        )
        buttons = row(
            button(tr("Add…"), lambda: self._ask(None), "account-plus"),
            *self._for_one,
            STRETCH,
            button(tr("Close"), self.accept),
        )
        self.setLayout(column(label(roles, "muted", wrap=True), (self.table, 1), buttons, margin=14))
        self.resize(540, 360)
        self.table.chosen.connect(self._enable)
        self._reload(None)

    def _enable(self, known: Operator | None) -> None:
        for one in self._for_one:
            one.setEnabled(known is not None and known.name != self._desk.operator.name)

    def _reload(self, _: object) -> None:
        self._enable(None)
        self._lane.run("", lambda _: self._desk.accounts.operators(), self.table.set_rows)

    def _ask(self, known: Operator | None) -> None:
        def prepare() -> Work:
            saving = self._desk.accounts.reset if known else self._desk.accounts.add
            return ignoring_progress(saving, name.text(), typed_twice(passphrases), Role(role.currentData()))

        name, passphrases = field(tr("Name"), text=known.name if known else ""), new_passphrase_fields()
        name.setReadOnly(known is not None)
        role = chooser(tr("Role"), {role_name(role): role for role in Role})
        role.setCurrentIndex(list(Role).index(known.role) if known else 0)
        intro = tr("Let them type their own passphrase.")
        Form(
            self,
            self._lane,
            tr("Reset") if known else tr("Add"),
            intro,
            [name, role, *passphrases],
            prepare,
            self._reload,
            title=tr("Operator"),
        )

    def _remove(self) -> None:
        name = self.table.current.name
        removing = partial(
            self._lane.run, "", lambda _: self._desk.accounts.remove(name), self._removed, partial(show_error, self)
        )
        confirm(
            self,
            tr("Remove an operator"),
            tr("{0} will no longer be able to sign in.").format(name),
            tr("Remove"),
            removing,
        )

    def _removed(self, cost: ShutOut) -> None:
        self._reload(None)
        if cost.words:
            tell(self, tr("Operators"), cost.words)
        if cost.recovery_key:
            show_recovery_key(self, cost.recovery_key, tr("The earlier one no longer works."))


def role_name(role: Role) -> str:
    return tr("Administrator") if role is Role.ADMINISTRATOR else tr("Operator")
