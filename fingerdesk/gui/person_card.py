"""One person's impressions, consent, exceptions and visits."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fingerdesk.desk.faults import explain
from fingerdesk.desk.sample import picture_of
from fingerdesk.gui.jobs import Lane
from fingerdesk.gui.thumbnails import Thumbnails
from fingerdesk.gui.widgets import isolated, row
from fingerdesk.gui.words import finger_name, last_seen, moment_in_time, person_name, tr
from fingerdesk.gui.workspace import Workspace
from fingerdesk.prints import Array
from fingerdesk.registry.records import Consent, Person, Visit

VISITS_SHOWN = 50


class PersonCard(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self.thumbnails = Thumbnails(self.tr("Their impressions"), "")
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.details.setAccessibleName(self.tr("Their details"))
        self.details.setPlaceholderText(self.tr("Their consent and visits appear here."))
        self.setLayout(row((self.thumbnails, 5), (self.details, 4)))
        self.setFixedHeight(self.thumbnails.minimumHeight() + 20)

    def show_person(self, person: Person | None) -> None:
        def read(_: object) -> tuple[list[Array], list[Visit]]:
            assert person
            return [picture_of(desk.stored(impression)) for impression in person.impressions], desk.visits(person.id)

        self._lane.forget()
        self.thumbnails.hint = self.tr("No prints.") if person else self.tr("Choose a person to see their impressions.")
        self.thumbnails.clear()
        self.details.clear()
        desk = self._workspace.desk
        if person:
            self._lane.run(
                self.tr("Reading prints"),
                read,
                lambda found: self._fill(person, *found),
                lambda e: self.details.setPlainText(explain(e)),
            )

    def _fill(self, person: Person, pictures: list[Array], visits: list[Visit]) -> None:
        captions = [f"{finger_name(i.finger)}\n{moment_in_time(i.taken, 'd MMM yyyy')}" for i in person.impressions]
        self.thumbnails.set_pictures(zip(pictures, captions, strict=True))
        lines = [
            person_name(person),
            last_seen(visits[-1] if visits else None),
            *(
                self.tr("May be {0}: {1}. Press Merge to compare.").format(person_name(other), tr(doubt.why))
                for other, doubt in self._workspace.directory.doubts(person)
            ),
            self._describe(person.consent),
            *(f"{finger_name(excuse.finger)}: {isolated(excuse.reason)}" for excuse in person.excuses),
            *(
                self.tr("Kept apart from a like record: {0}").format(isolated(doubt.kept_apart))
                for doubt in person.doubts
                if doubt.kept_apart
            ),
            isolated(person.notes),
            *(
                f"{moment_in_time(v.time)}, {isolated(tr(v.how))} ({isolated(v.operator)})"
                for v in visits[: -VISITS_SHOWN - 1 : -1]
            ),
        ]
        self.details.setPlainText("\n".join(filter(None, lines)))

    def _describe(self, consent: Consent | None) -> str:
        if consent is None:
            return self.tr("No consent is recorded.")
        answer = self.tr("Consented") if consent.given else self.tr("Refused consent")
        who = self.tr(" through {0}").format(isolated(consent.guardian)) if consent.guardian else ""
        return self.tr("{0}{1} on {2}, before {3}.").format(
            answer, who, moment_in_time(consent.time), isolated(consent.operator)
        )
