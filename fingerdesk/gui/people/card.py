"""One person's impressions, consent, exceptions and visits."""

from PySide6.QtWidgets import QWidget

from fingerdesk.gui.details.photos import PhotoView
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import fields_in_words, finger_name, last_seen, moment_in_time, person_name
from fingerdesk.gui.widgets.parts import row, text_box
from fingerdesk.gui.widgets.thumbnails import Thumbnails
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import isolated, tr
from fingerdesk.logs import explain
from fingerdesk.methods.sample import picture_of
from fingerdesk.model.prints import Array
from fingerdesk.model.records import Consent, Person
from fingerdesk.model.visits import Visit, last_visit

VISITS_SHOWN = 50


class PersonCard(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self.thumbnails = Thumbnails(tr("Their impressions"), "")
        self.details = text_box(tr("Their details"))
        self.details.setPlaceholderText(tr("Their consent and visits appear here."))
        self.setFixedHeight(self.thumbnails.minimumHeight() + 20)
        self.photo = PhotoView(self.height())
        self.setLayout(row(self.photo, (self.thumbnails, 5), (self.details, 4)))

    def show_person(self, person: Person | None) -> None:
        def read(_: object) -> tuple[list[Array], list[Visit], bytes | None]:
            assert person
            return (
                [picture_of(desk.stored(impression)) for impression in person.impressions],
                [] if person.held_by else desk.visits(person),
                desk.photo(person),
            )

        self._lane.forget()
        self.thumbnails.hint = tr("No prints.") if person else tr("Choose a person to see their impressions.")
        self.thumbnails.clear()
        self.details.clear()
        self.photo.set_photo(None)
        desk = self._workspace.desk
        if person:
            self._lane.run(
                tr("Reading prints"),
                read,
                lambda found: self._fill(person, *found),
                lambda e: self.details.setPlainText(explain(e)),
            )

    def _fill(self, person: Person, pictures: list[Array], visits: list[Visit], photo: bytes | None) -> None:
        self.photo.set_photo(photo)
        captions = [f"{finger_name(i.finger)}\n{moment_in_time(i.taken, 'd MMM yyyy')}" for i in person.impressions]
        self.thumbnails.set_pictures(zip(pictures, captions, strict=True))
        lines = [
            person_name(person),
            *(concern.words for concern in self._workspace.directory.concerns(person)),
            fields_in_words(self._workspace.definitions.named(person)),
            last_seen(last_visit(visits)),
            *(tr("Also enrolled as {0}.").format(person_name(other)) for other in person.joined if other.id),
            self._describe(person.consent),
            *(f"{finger_name(exception.finger)}: {isolated(exception.reason)}" for exception in person.exceptions),
            tr("Removed prints and photos that can still be brought back: {0}.").format(len(person.removed))
            if person.removed
            else "",
            isolated(person.notes),
            *(
                f"{moment_in_time(v.time)}, {isolated(v.words)} ({isolated(v.operator)})"
                for v in visits[: -VISITS_SHOWN - 1 : -1]
            ),
        ]
        self.details.setPlainText("\n".join(filter(None, lines)))

    def _describe(self, consent: Consent | None) -> str:
        if consent is None:
            return tr("No consent is recorded.")
        answer = (
            tr("Consented") if consent.given else tr("Withdrew consent") if consent.withdrawn else tr("Refused consent")
        )
        words = tr("{0} through {3} on {1}, before {2}.") if consent.guardian else tr("{0} on {1}, before {2}.")
        return words.format(answer, moment_in_time(consent.time), consent.operator, consent.guardian)
