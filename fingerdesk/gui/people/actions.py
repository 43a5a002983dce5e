"""What the operator can do to one person's record."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.enrollment.session import Unanswered
from fingerdesk.desk.exchange.exporting import export_person
from fingerdesk.desk.records.destroying import erasure_leaves, erasure_limits
from fingerdesk.desk.records.editing import Edits
from fingerdesk.gui.details.field_entries import FieldEntries
from fingerdesk.gui.details.photos import PhotoChooser
from fingerdesk.gui.exchange.exporting import TEMPLATE_FORMATS, export_as
from fingerdesk.gui.widgets.consent_box import ConsentBox
from fingerdesk.gui.widgets.dialogs import confirm, tell
from fingerdesk.gui.widgets.form import Form, Work, ignoring_progress
from fingerdesk.gui.widgets.labels import finger_name, person_name
from fingerdesk.gui.widgets.parts import chooser, field, switch
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Person
from fingerdesk.model.rules import KEPT_DAYS


def edit(workspace: Workspace, parent: QWidget, person: Person) -> None:
    def prepare() -> Work:
        new_id, name, notes = (
            entry.text() if entry.text() != was else None for entry, was in zip(fields, shown, strict=True)
        )
        edits = Edits(new_id=new_id, name=name, notes=notes, distinct_id=distinct.isChecked())
        return partial(save, edits | Edits(fields=own.changes, photo=photo.photo))

    def save(edits: Edits, _: object) -> Person:
        return workspace.desk.edit(person, **edits)

    shown = person.id, person.name, person.notes
    fields = [field(name, text=text) for name, text in zip((tr("ID"), tr("Name"), tr("Notes")), shown, strict=True)]
    distinct = switch(tr("It is meant to differ from another's only by case or zeros"), False)
    distinct.setAccessibleName(tr("New ID"))
    distinct.setEnabled(False)
    fields[0].textChanged.connect(lambda text: distinct.setEnabled(text != person.id))
    own, photo = FieldEntries(1, 8), PhotoChooser(workspace, workspace.errands)
    own.setAccessibleName(tr("Fields"))
    own.set_fields(workspace.definitions.fields)
    own.fill(person.fields)
    entries = [*fields, *([own] if own.entries else []), photo, distinct]
    intro = tr("Edit {0}.").format(person_name(person))
    Form(parent, workspace.errands, tr("Save"), intro, entries, prepare, workspace.changed, title=tr("Edit a record"))


def record_consent(workspace: Workspace, parent: QWidget, person: Person, why: str = "") -> None:
    def prepare() -> Work:
        if (consent := box.consent) is None:
            raise Unanswered
        return ignoring_progress(workspace.desk.record_consent, person, consent)

    (box := ConsentBox()).ask(workspace.consent_wording)
    box.setAccessibleName(tr("Consent"))
    Form(
        parent,
        workspace.errands,
        tr("Record"),
        f"{person_name(person)}. {why}",
        [box],
        prepare,
        workspace.changed,
        title=tr("Consent"),
    )


def remove_finger(workspace: Workspace, parent: QWidget, person: Person) -> None:
    def prepare() -> Work:
        keys = [one.key for one in person.impressions if one.finger == finger.currentData()]
        return ignoring_progress(workspace.desk.remove_prints, person, keys, reason.text())

    finger, reason = chooser(tr("Finger"), {finger_name(one): one for one in person.fingers}), field(tr("Reason"))
    intro = tr("Take prints out of the record of {0}. They can be brought back for {1} days.")
    Form(
        parent,
        workspace.errands,
        tr("Remove"),
        intro.format(person_name(person), KEPT_DAYS),
        [finger, reason],
        prepare,
        workspace.changed,
        title=tr("Remove a finger"),
    )


def separate(workspace: Workspace, parent: QWidget, person: Person) -> None:
    def prepare() -> Work:
        return ignoring_progress(workspace.desk.separate, person, other.currentData(), reason.text())

    records: dict[str, object] = {person_name(one): one.id for one in person.joined if one.id}
    if person.copies:
        records[tr("Other desks' records of this ID")] = person.id
    other, reason = chooser(tr("Record"), records), field(tr("Reason"))
    intro = tr("Part a record from {0}, with its own prints and visits.").format(person_name(person))
    Form(
        parent,
        workspace.errands,
        tr("Separate"),
        intro,
        [other, reason],
        prepare,
        workspace.changed,
        title=tr("Separate a record"),
    )


def destroy_removed(workspace: Workspace, parent: QWidget, person: Person) -> None:
    question = tr("Destroy the removed prints of {0} now? They can then never be brought back.")
    _destroy(workspace, parent, question, tr("Destroy"), workspace.desk.destroy_removed, person)


def withdraw(workspace: Workspace, parent: QWidget, person: Person) -> None:
    question = tr(
        "Withdraw the consent of {0}? Their prints and photo are destroyed, and their record and visits stay. "
        "This cannot be undone."
    )
    _destroy(workspace, parent, question, tr("Withdraw"), workspace.desk.withdraw, person)


def erase(workspace: Workspace, parent: QWidget, person: Person) -> None:
    question = tr("Erase {0}, with their prints and visits? This cannot be undone.")
    leaves = erasure_leaves(person, workspace.directory.by_key)
    _destroy(workspace, parent, question, tr("Erase"), workspace.desk.erase, person, *leaves)


def _destroy(
    workspace: Workspace,
    parent: QWidget,
    question: str,
    verb: str,
    act: Callable[[Person], object],
    person: Person,
    *remarks: str,
) -> None:
    def done(_: object) -> None:
        workspace.present(None)  # it may be their print
        workspace.reload_people()
        tell(parent, verb, tr("Done.") + f" {erasure_limits()}")

    confirm(
        parent,
        verb,
        "\n\n".join([question.format(person_name(person)), *remarks]),
        verb,
        lambda: workspace.errands.run(verb, lambda _: act(person), done),
    )


def export_data(workspace: Workspace, parent: QWidget, person: Person) -> None:
    formats = {
        tr("Everything held on them (ZIP)"): (".zip", None),
        tr("ANSI/NIST-ITL transaction"): (".an2", None),
        **TEMPLATE_FORMATS,
    }
    export_as(workspace, parent, "person", formats, partial(export_person, workspace.desk, person))
