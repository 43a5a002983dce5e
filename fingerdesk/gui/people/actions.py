"""What the operator can do to one person's record."""

from functools import partial

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.exchange.exporting import export_person
from fingerdesk.desk.records import ERASURE_LIMITS
from fingerdesk.gui.exchange.exporting import TEMPLATE_FORMATS, export_as
from fingerdesk.gui.people.picker import PersonPicker
from fingerdesk.gui.people.review_dialog import review_records
from fingerdesk.gui.widgets.dialogs import confirm, tell
from fingerdesk.gui.widgets.form import Form, Work, ignoring_progress
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.parts import field
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Person


def edit(workspace: Workspace, parent: QWidget, person: Person) -> None:
    def prepare() -> Work:
        new_id, name, notes = (entry.text() for entry in fields)
        return lambda _: workspace.desk.edit(person.id, new_id=new_id, name=name, notes=notes)

    fields = [
        field(tr("ID"), text=person.id),
        field(tr("Name"), text=person.name),
        field(tr("Notes"), text=person.notes),
    ]
    Form(
        parent,
        workspace.errands,
        tr("Save"),
        tr("Edit {0}.").format(person_name(person)),
        fields,
        prepare,
        workspace.changed,
    )


def check_in(workspace: Workspace, parent: QWidget, person: Person, reason: str = "") -> None:
    def done(_: object) -> None:
        workspace.visited.emit()
        tell(parent, tr("{0} is checked in.").format(person_name(person)))

    why = field(tr("Reason"), text=reason or tr("No usable print"))
    intro = tr("Record a visit by {0} on your own word. It goes into the audit trail under your name.").format(
        person_name(person)
    )
    Form(
        parent,
        workspace.errands,
        tr("Check in"),
        intro,
        [why],
        lambda: ignoring_progress(workspace.desk.check_in, person.id, why.text()),
        done,
    )


def merge_with(workspace: Workspace, parent: QWidget, person: Person) -> None:
    """With the record that it is flagged against, or else one that the operator names."""

    def prepare() -> Work:
        if (other := picker.person) is None or other.key == person.key:
            raise FingerdeskError("nobody-chosen", tr("Choose another person from the list that appears as you type."))
        return lambda _: other

    if doubts := workspace.directory.doubts(person):
        review_records(workspace, parent, person, *doubts[0])
        return
    picker = PersonPicker(workspace)
    picker.setAccessibleName(tr("The other record"))
    intro = tr("Which other record is also {0}?").format(person_name(person))
    Form(
        parent,
        workspace.errands,
        tr("Compare"),
        intro,
        [picker],
        prepare,
        partial(review_records, workspace, parent, person),
    )


def export_data(workspace: Workspace, parent: QWidget, person: Person) -> None:
    formats = {
        tr("Everything held on them (ZIP)"): (".zip", None),
        tr("ANSI/NIST-ITL transaction"): (".an2", None),
        **TEMPLATE_FORMATS,
    }
    export_as(workspace, parent, "person", formats, partial(export_person, workspace.desk, person.id))


def erase(workspace: Workspace, parent: QWidget, person: Person) -> None:
    def done(_: object) -> None:
        workspace.present(None)  # it may be their print
        workspace.reload_people()
        tell(parent, tr("Erased.") + f" {tr(ERASURE_LIMITS)}")

    question = tr("Erase {0}, with their prints and visits? This cannot be undone.").format(person_name(person))
    confirm(
        parent,
        question,
        tr("Erase"),
        lambda: workspace.errands.run(tr("Erasing"), lambda _: workspace.desk.erase(person.id), done),
    )
