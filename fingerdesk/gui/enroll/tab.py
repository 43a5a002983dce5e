"""Enrolls one person: their details, their consent, then each finger in turn."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.desk.enrollment import Enrollment, EnrollmentOptions
from fingerdesk.desk.sitting import DEFAULT_FINGERS, IMPRESSIONS_WANTED, EnrollmentDraft
from fingerdesk.gui.enroll.consent_box import ConsentBox
from fingerdesk.gui.enroll.hands import Hands
from fingerdesk.gui.enroll.saving import Saving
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
from fingerdesk.model.records import Person
from fingerdesk.model.text import clean_reason


class EnrollTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self.draft = EnrollmentDraft()  # changed only on the lane, so that touches apply in the order they came
        self._returning: Person | None = None  # someone whose fingers are being added or retaken

        self._id, self._name = field(tr("ID")), field(tr("Name"), tr("Optional"))
        self._consent, self.banner, self.hands = ConsentBox(), Banner(), Hands()
        self.thumbnails = Thumbnails(tr("Impressions taken"), tr("Impressions appear here as they are taken."))
        self._retake = button(tr("Re&take finger"), lambda: self._step(EnrollmentDraft.retaking), "restore")
        self._excuse = button(tr("&Cannot scan…"), self._ask_excuse, "hand-back-right-off")
        self._save = button(tr("Save"), self.save, "content-save", primary=True)
        details = row(label(tr("I&D"), of=self._id), (self._id, 1), label(tr("&Name"), of=self._name), (self._name, 2))
        actions = row(
            self._retake,
            self._excuse,
            button(tr("Start &over"), self._ask_to_start_over, "close"),
            STRETCH,
            self._save,
        )
        self.setLayout(
            column(details, self._consent, self.banner, (self.hands, 1), self.thumbnails, actions, margin=12)
        )
        self.thumbnails.setFixedHeight(self.thumbnails.minimumHeight())

        self._id.returnPressed.connect(self._look_up)
        self._name.returnPressed.connect(self._consent.setFocus)
        self._consent.answered.connect(self._answered)
        self.hands.chosen.connect(lambda finger: self._step(lambda draft: draft.choosing(finger)))
        self.hands.confirmed.connect(self.save)
        self._save.setAutoDefault(True)
        workspace.arrived.connect(self._take)
        self._consent.ask(workspace.consent_wording)
        self._show(self.draft)

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.finger_due = self.draft.finger or DEFAULT_FINGERS[0]
        if not self._id.text():
            self._id.setFocus()
        if self._consent.consent is None:
            self._consent.ask(self._workspace.consent_wording)

    def hideEvent(self, event: QHideEvent) -> None:
        self._workspace.finger_due = DEFAULT_FINGERS[0]

    def continue_with(self, person: Person) -> None:
        """Fingers that they already have are replaced by those taken now."""

        def begin() -> None:
            self._start_over()
            self._returning = person
            self._id.setText(person.id)
            self._name.setText(person.name)
            self.hands.setFocus()

        self._unless_unsaved(begin)

    def _look_up(self) -> None:
        """Someone on the roster need not be typed again."""
        known = next(
            (
                person
                for person in self._workspace.directory.search(self._id.text())
                if person.id == self._id.text().strip()
            ),
            None,
        )
        if known and not self._name.text():
            self._name.setText(known.name)
        self._name.setFocus()

    def _answered(self) -> None:
        if (consent := self._consent.consent) and not consent.given:
            self._step(lambda _: EnrollmentDraft({}, None))
        elif not self.draft.touches:
            self._step(lambda _: EnrollmentDraft())
        self.hands.setFocus()

    def _take(self, reading: Sample | Refusal) -> None:
        if not self.isVisible():
            return
        if isinstance(reading, Refusal):
            self._warn(tr("Not taken"), reading.reason)
        else:
            self._step(lambda draft: draft.adding(reading))

    def _step(self, change: Callable[[EnrollmentDraft], EnrollmentDraft]) -> None:
        def apply(_: object) -> EnrollmentDraft:
            self.draft = change(self.draft)
            return self.draft

        self._lane.run(
            tr("Checking the print"),
            apply,
            self._show,
            lambda error: self._warn(tr("Not taken"), explain(error)),
        )

    def _show(self, draft: EnrollmentDraft) -> None:
        taken = [(prints.finger, sample) for prints in draft.fingers for sample in prints.samples]
        self.thumbnails.set_pictures(
            (sample.picture, f"{finger_name(finger)}\n{self._rating(sample)}") for finger, sample in taken
        )
        self.thumbnails.scrollToBottom()
        self.hands.show_fingers(
            draft.finger, [prints.finger for prints in draft.fingers], [excuse.finger for excuse in draft.excuses]
        )
        self._retake.setEnabled(bool(taken))
        self._excuse.setEnabled(draft.finger is not None)
        if draft.finger is None:
            title = tr("All taken") if taken else tr("No prints will be stored")
            self.banner.announce(
                "good", "check-circle", title, tr("Check the ID and the name, then press Enter to save.")
            )
            return
        self._workspace.finger_due = draft.finger
        count = len(draft.touches[draft.finger])
        title = tr("{0}: touch {1} of {2}").format(
            finger_name(draft.finger), count + 1, max(IMPRESSIONS_WANTED, count + 1)
        )
        first = tr("Put it on the reader, or drop image files. Click another finger to take that one.")
        self.banner.announce("neutral", "fingerprint", title, tr("Lift it, and put it down again.") if count else first)

    def _rating(self, sample: Sample) -> str:
        return tr("quality {0}").format(sample.quality) if sample.analysis else tr("template")

    def _warn(self, title: str, reason: str) -> None:
        self.banner.announce("warning", "alert", title, tr(reason))

    def _ask_excuse(self) -> None:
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
            lambda why: self._step(partial(EnrollmentDraft.excusing, reason=why)),
        )

    def _unless_unsaved(self, then: Callable[[], None]) -> None:
        if self.draft.fingers:
            confirm(self, tr("The prints taken so far are not saved."), tr("Discard them"), then)
        else:
            then()

    def _ask_to_start_over(self) -> None:
        self._unless_unsaved(self._start_over)

    def _start_over(self) -> None:
        self._returning = None
        self._id.clear()
        self._name.clear()
        self._consent.ask(self._workspace.consent_wording)
        self._id.setFocus()
        self._step(lambda _: EnrollmentDraft())
        self._workspace.present(None)
        self._workspace.rearm_wanted.emit()

    def save(self) -> None:
        consent, draft = self._consent.consent, self.draft
        returning = self._returning if self._returning and self._returning.id == self._id.text() else None
        if consent is None and not (returning and returning.consent):
            self._warn(tr("Not saved"), tr("Record the answer to the consent question first."))
            self._consent.setFocus()
            return
        options = EnrollmentOptions(consent=consent, excuses=draft.excuses, retake=returning is not None)
        saving = Saving(
            self._workspace, self, self._lane, draft.fingers, self._saved, partial(self._warn, tr("Not saved"))
        )
        start = partial(saving.enroll, self._id.text(), self._name.text(), options)
        if draft.finger and not (returning and draft.fingers):
            question = tr("The {0} is not finished.").format(finger_name(draft.finger).lower())
            confirm(self, question, tr("Save anyway"), start)
        else:
            start()

    def _saved(self, enrollment: Enrollment) -> None:
        self._start_over()
        title = tr("Saved: {0}").format(person_name(enrollment.person))
        detail = tr("Impressions enrolled: {0}. Type the next person's ID.").format(len(enrollment.enrolled))
        self._lane.run("", lambda _: None, lambda _: self.banner.announce("good", "check-circle", title, detail))
        self._workspace.reload_people()
