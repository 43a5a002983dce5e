"""Enrolls one person: their details, their consent, then each finger in turn."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.desk.enrollment.draft import DEFAULT_FINGERS, IMPRESSIONS_WANTED, EnrollmentDraft, HeldBack
from fingerdesk.desk.enrollment.enrolling import Enrollment
from fingerdesk.desk.enrollment.session import HolderChanged, IdStatus, Unanswered
from fingerdesk.desk.enrollment.touches import is_poor
from fingerdesk.desk.programs.reception import DeskRequest, EnrollRequest
from fingerdesk.gui.details.field_entries import FieldEntries
from fingerdesk.gui.details.photos import PhotoChooser
from fingerdesk.gui.enroll.hands import Hands
from fingerdesk.gui.enroll.questions import Questions
from fingerdesk.gui.widgets.consent_box import ConsentBox
from fingerdesk.gui.widgets.dialogs import confirm
from fingerdesk.gui.widgets.form import Form, ignoring_progress
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import finger_name, person_name
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, chooser, column, field, label, row
from fingerdesk.gui.widgets.thumbnails import Thumbnails
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Person
from fingerdesk.model.refusals import AlreadyEnrolled
from fingerdesk.model.text import clean_reason


class EnrollTab(QWidget):
    request_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self.session = (
            workspace.desk.begin_enrolling()
        )  # its draft changes only on the lane, so touches keep their order
        self._questioned: list[Sample] = []  # touches that wait for the operator to say whose they are
        self._filled_name = ""  # from the ID's record, not typed
        self._saving = False
        self.request: EnrollRequest | None = None  # another program's, which saving answers
        self._asked_id = ""  # of the request's person: as it gave it, or that of the record found to be theirs

        self._id, self._name = field(tr("ID")), field(tr("Name"), tr("Optional"))
        self._fields, self._photo = FieldEntries(3, 2), PhotoChooser(workspace, self._lane)
        self.id_status = label(role="muted", wrap=True)
        self.id_status.setAccessibleName(tr("About this ID"))
        self._consent, self.banner, self.hands = ConsentBox(), Banner(), Hands()
        self.thumbnails = Thumbnails(tr("Impressions taken"), tr("Impressions appear here as they are taken."))
        self._retake = button(tr("Re&take finger"), lambda: self._step(EnrollmentDraft.retaking), "restore")
        self._exception = button(tr("&Cannot scan…"), self._ask_exception, "hand-back-right-off")
        self._save = button(tr("Save"), self.save, "content-save", primary=True)
        details = row(
            label(tr("I&D"), of=self._id),
            (self._id, 1),
            label(tr("&Name"), of=self._name),
            (self._name, 2),
            self._photo,
        )
        actions = row(
            self._retake,
            self._exception,
            button(tr("Start &over"), self._ask_to_start_over, "close"),
            STRETCH,
            self._save,
        )
        self.setLayout(
            column(
                details,
                self.id_status,
                self._fields,
                self._consent,
                self.banner,
                (self.hands, 1),
                self.thumbnails,
                actions,
                margin=10,
                spacing=6,
            )
        )
        self.thumbnails.setFixedHeight(self.thumbnails.minimumHeight())

        self._id.returnPressed.connect(self._name.setFocus)
        self._id.textChanged.connect(self._look_up)
        for entry in self._id, self._name:
            entry.textEdited.connect(lambda: self._show(self.session.draft))
        workspace.people_changed.connect(self._look_up)
        self._name.returnPressed.connect(lambda: self._fields.go_to(0))
        self._fields.finished.connect(self._consent.setFocus)
        workspace.event_changed.connect(self._take_definitions)
        self._consent.answered.connect(self._answered)
        self.hands.chosen.connect(lambda finger: self._step(lambda draft: draft.choosing(finger)))
        self.hands.confirmed.connect(self.save)
        self._save.setAutoDefault(True)
        workspace.arrived.connect(self._take)
        self._take_definitions()
        self._show(self.session.draft)
        self._look_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._show(self.session.draft)
        if not self._id.text():
            self._id.setFocus()

    def _take_definitions(self) -> None:
        self._fields.set_fields(self._workspace.definitions.fields)
        for before, after in pairwise([self._name, *self._fields.entries.values(), self._photo]):
            self.setTabOrder(before, after)
        if self._consent.consent is None:
            self._consent.ask(self._workspace.consent_wording)

    def hideEvent(self, event: QHideEvent) -> None:
        self._workspace.finger_due = DEFAULT_FINGERS[0]

    def continue_with(self, person: Person) -> None:
        """Fingers that they already have are replaced by those taken now."""

        def begin() -> None:
            self._start_over()
            self._switch_to(person)
            self.session.answer(person.id, retake=True)
            self.hands.setFocus()

        self._unless_unsaved(begin)

    @property
    def is_begun(self) -> bool:
        return bool(self._id.text() or self.session.draft.fingers)

    def answer(self, request: EnrollRequest) -> None:
        def begin() -> None:
            self._start_over()
            self.request, self._asked_id = request, request.person_id
            self._id.setText(request.person_id)
            self._name.setText(request.name or self._name.text())  # one that is not the record's is questioned
            self._fields.enter(request.fields)
            self._consent.setFocus()
            self.request_changed.emit()

        if self.request is not request:
            self._unless_unsaved(begin)

    def follow(self, request: DeskRequest | None) -> None:
        """The work goes on for a repetition. When a program stops waiting, only an untouched form is cleared."""
        if isinstance(request, EnrollRequest) and request.repeats(self.request):
            self.request = request
        elif (held := self._request_in_form) and not (
            held.is_open or self._saving or self._consent.consent or self._photo.photo or self.session.draft.fingers
        ):
            self._start_over()

    @property
    def _request_in_form(self) -> EnrollRequest | None:
        """None once another ID is typed. The program would take whoever is saved for the person that it sent."""
        return self.request if self._id.text().strip() == self._asked_id else None

    def _switch_to(self, person: Person) -> None:
        if self._request_in_form:
            self._asked_id = person.id
        self._fields.fill({}, afresh=True)  # what was typed was about somebody else
        self._id.setText(person.id)
        self._fields.fill(person.fields)
        self._name.setText(person.name)
        self._filled_name = person.name

    def _look_up(self) -> None:
        """Say whose the ID is. Someone on the roster need not be typed again."""
        try:
            status, person = self.session.look_up(self._workspace.directory, self._id.text())
            words = {
                IdStatus.NEW: tr("A new ID."),
                IdStatus.SIMILAR: tr("A new ID, but easily taken for that of {0}."),
                IdStatus.ON_ROSTER: tr("On the roster, with no prints yet: {0}."),
                IdStatus.ENROLLED: tr("Already enrolled, with prints: {0}."),
                IdStatus.REFUSED: tr("Known, and has refused consent: {0}."),
            }[status].format(person and person_name(person))
        except HolderChanged as error:
            self._not_saved(error)
            return
        except FingerdeskError as error:
            status, person, words = (
                IdStatus.NEW,
                None,
                str(error) if self._id.text().strip() else tr("Type the person's ID."),
            )
        self.id_status.setText(words)
        self._fields.fill(person.fields if person and status is not IdStatus.SIMILAR else {})
        if self._name.text() == self._filled_name:
            self._filled_name = person.name if person and status is not IdStatus.SIMILAR else ""
            self._name.setText(self._filled_name)

    def _answered(self) -> None:
        self._on_lane(partial(self.session.note_consent, self._consent.consent))
        self.hands.setFocus()

    def _take(self, reading: Sample | Refusal) -> None:
        if not self.isVisible():
            return
        if isinstance(reading, Refusal):
            self._warn(tr("Not taken"), reading.reason)
        else:
            self._on_lane(partial(self.session.touch, reading, self._id.text()), reading)

    def _step(self, change: Callable[[EnrollmentDraft], EnrollmentDraft]) -> None:
        self._on_lane(partial(self.session.redraft, change))

    def _on_lane(self, act: Callable[[], EnrollmentDraft], touch: Sample | None = None) -> None:
        def refused(error: Exception) -> None:
            self._show(self.session.draft)  # a slap may be taken in part
            self._warn(tr("Touch again") if isinstance(error, HeldBack) else tr("Not taken"), explain(error))
            if touch and isinstance(error, AlreadyEnrolled):
                self._questioned.append(touch)
                if len(self._questioned) == 1:
                    self._questions(self._take_questioned).review(error, touch.fingers, self._questioned.clear)

        self._lane.run(tr("Checking the print"), lambda _: act(), self._show, refused)

    def _take_questioned(self) -> None:
        touches, self._questioned = self._questioned, []
        for touch in touches:
            self._take(touch)

    def _questions(self, again: Callable[[], object]) -> Questions:
        typed = self._id.text(), self._name.text()
        return Questions(
            self._workspace, self, self._lane, self.session, typed, self._photo.photo, self._switch_to, again
        )

    def _show(self, draft: EnrollmentDraft) -> None:
        taken = [(prints.finger, sample) for prints in draft.fingers for sample in prints.samples]
        self.thumbnails.set_pictures(
            (sample.picture, f"{finger_name(finger)}\n{self._rating(sample)}") for finger, sample in taken
        )
        self.thumbnails.scrollToBottom()
        self.hands.show_fingers(
            draft.finger, [prints.finger for prints in draft.fingers], [one.finger for one in draft.exceptions]
        )
        self._retake.setEnabled(bool(taken))
        self._exception.setEnabled(draft.finger is not None)
        if draft.finger is None:
            title = tr("All taken") if taken else tr("No prints will be stored")
            self.banner.announce(
                "good", "check-circle", title, tr("Check the ID and the name, then press Enter to save.")
            )
            return
        if self.isVisible():
            self._workspace.finger_due = draft.finger
        count = len(draft.touches[draft.finger])
        title = tr("{0}: touch {1} of {2}").format(
            finger_name(draft.finger), count + 1, max(IMPRESSIONS_WANTED, count + 1)
        )
        first = tr("Put it on the reader, or drop image files. Click another finger to take that one.")
        again = draft.guidance or tr("Lift it, and put it down again.")
        self.banner.announce("neutral", "fingerprint", title, again if count else first)

    def _rating(self, sample: Sample) -> str:
        if is_poor(sample):
            return tr("{0}, poor").format(sample.quality)
        return tr("quality {0}").format(sample.quality) if sample.analysis else tr("template")

    def _warn(self, title: str, reason: str) -> None:
        self.banner.announce("warning", "alert", title, reason)

    def _ask_exception(self) -> None:
        reasons = [
            tr("The ridges are worn"),
            tr("Injured or bandaged"),
            tr("Missing"),
            tr("Too young"),
        ]
        reason = chooser(tr("Reason"), {text: text for text in reasons})
        reason.setEditable(True)
        intro = tr("Record why this finger gives no print. Another finger is offered in its place.")
        Form(
            self,
            self._lane,
            tr("Record"),
            intro,
            [reason],
            lambda: ignoring_progress(clean_reason, reason.currentText()),
            lambda why: self._step(partial(EnrollmentDraft.excepting, reason=why)),
            title=tr("A finger that gives no print"),
        )

    def _unless_unsaved(self, then: Callable[[], None]) -> None:
        if self.session.draft.fingers:
            confirm(self, tr("Not saved"), tr("The prints taken so far are not saved."), tr("Discard them"), then)
        else:
            then()

    def _ask_to_start_over(self) -> None:
        self._unless_unsaved(self._start_over)

    def _start_over(self) -> None:
        self._lane.forget()
        if self.request:
            self.request.cancel()
        self.request = None
        self.session, self._questioned, self._saving = self._workspace.desk.begin_enrolling(), [], False
        self._id.clear()
        self._name.clear()
        self._fields.fill({}, afresh=True)
        self._photo.set_photo(None)
        self._filled_name = ""
        self._consent.ask(self._workspace.consent_wording)
        self._id.setFocus()
        self._show(self.session.draft)
        self._workspace.present(None)
        self._workspace.rearm_wanted.emit()

    def save(self) -> None:
        if finger := self.session.unfinished:
            question = tr("The {0} is not finished.").format(finger.words)
            confirm(self, tr("Unfinished finger"), question, tr("Save anyway"), self._save_now)
        else:
            self._save_now()

    def _save_now(self) -> None:
        if not self._saving:
            self._saving, request = True, self._request_in_form
            as_asked = request and request.person_id == self._asked_id
            save = partial(
                self.session.save,
                self._id.text(),
                self._name.text(),
                self._consent.consent,
                self._fields.changes | self._fields.without_entries(request.fields if request and as_asked else {}),
                self._photo.photo,
            )
            self._lane.run(
                tr("Saving"), lambda _: request.answer(save) if request else save(), self._saved, self._not_saved
            )

    def _not_saved(self, error: Exception) -> None:
        self._saving = False
        if isinstance(error, HolderChanged):
            self._start_over()
        self._warn(tr("Not saved"), explain(error))
        if isinstance(error, Unanswered):
            self._consent.setFocus()
        elif isinstance(error, AlreadyEnrolled):
            samples = [sample for prints in self.session.draft.fingers for sample in prints.samples]
            self._questions(self._save_now).review(error, samples)
        else:
            self._questions(self._save_now).ask(error)

    def _saved(self, enrollment: Enrollment) -> None:
        self._start_over()
        title = tr("Saved: {0}").format(person_name(enrollment.person))
        count = tr("Impressions enrolled: {0}.").format(len(enrollment.enrolled))
        detail = " ".join([count, *enrollment.remarks, tr("Type the next person's ID.")])
        self.banner.announce("good", "check-circle", title, detail)
        self._workspace.reload_people()
