"""The registry's own fields."""

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.gui.details.condition import OR
from fingerdesk.gui.widgets.dialogs import confirm
from fingerdesk.gui.widgets.form import Form, Work, ignoring_progress
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, column, field, row, switch
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.fields import Field, FieldKind


class FieldsDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Fields"))
        self._workspace = workspace
        columns = {
            tr("Name"): lambda one: one.name,
            tr("Kind"): lambda one: one.kind.words,
            tr("Choices"): lambda one: ", ".join(one.choices),
            tr("Shown with a verdict"): lambda one: tr("Yes") * one.shown,
        }
        hint = tr(
            "Fields hold what else you know of people, such as a village or a class. "
            "A roster's other columns become fields."
        )
        self.table = Table(tr("Fields"), columns, [20, 10, 0, 22], hint, private=False)
        self._for_field = [
            button(tr("&Change…"), lambda: self._ask(self.table.current), "pencil"),
            button(tr("&Remove…"), self._remove, "minus"),
        ]
        buttons = row(
            button(tr("&Add…"), lambda: self._ask(None), "plus"),
            *self._for_field,
            STRETCH,
            button(tr("Close"), self.accept, primary=True),
        )
        self.setLayout(column((self.table, 1), buttons, margin=14))
        self.resize(760, 400)
        self.table.chosen.connect(self._offer)
        workspace.event_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        self.table.keep_place(list(self._workspace.definitions.fields.values()), lambda one: one.key)

    def _offer(self, chosen: Field | None) -> None:
        for control in self._for_field:
            control.setEnabled(chosen is not None)

    def _ask(self, known: Field | None) -> None:
        def prepare() -> Work:
            given = [one for one in choices.text().split(OR) if one.strip()] if choices.isEnabled() else None
            return ignoring_progress(
                self._workspace.desk.fields.set, name.text(), kind.currentData(), given, shown.isChecked()
            )

        was = known or Field("")
        name, kind = field(tr("Name"), text=was.name), chooser(tr("Kind"), {one.words: one.value for one in FieldKind})
        choices = field(
            tr("Choices"), tr("Put {0} between several values.").format(OR), text=f" {OR} ".join(was.choices)
        )
        shown = switch(tr("Shown with a verdict"), was.shown)
        shown.setAccessibleName(tr("At the desk"))
        name.setReadOnly(known is not None)
        kind.setCurrentIndex(kind.findData(was.kind.value))
        choices.setEnabled(was.kind is FieldKind.CHOICE)
        kind.currentIndexChanged.connect(lambda: choices.setEnabled(kind.currentData() == FieldKind.CHOICE))
        intro = tr("What is shown with a verdict can be read by the queue.")
        Form(
            self,
            self._workspace.errands,
            tr("Save"),
            intro,
            [name, kind, choices, shown],
            prepare,
            self._workspace.changed,
            title=tr("Field"),
        )

    def _remove(self) -> None:
        workspace, name = self._workspace, self.table.current.name
        question = tr("Remove the field {0}? Its values are hidden, and come back with a field of that name.")
        confirm(
            self,
            tr("Remove a field"),
            question.format(name),
            tr("Remove"),
            lambda: workspace.errands.run("", lambda _: workspace.desk.fields.remove(name), workspace.changed),
        )
