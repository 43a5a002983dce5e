"""Enrolls one person: their details, their consent, then each finger in turn."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.desk.enrollment import Enrollment, EnrollmentOptions
from fingerdesk.desk.faults import explain
from fingerdesk.desk.sample import Refusal, Sample
from fingerdesk.desk.sitting import DEFAULT_FINGERS, IMPRESSIONS_WANTED, Sitting
from fingerdesk.gui.consent_box import ConsentBox
from fingerdesk.gui.dialogs import confirm
from fingerdesk.gui.form import Form, ignoring_progress
from fingerdesk.gui.hands import Hands
from fingerdesk.gui.jobs import Lane
from fingerdesk.gui.saving import Saving
from fingerdesk.gui.thumbnails import Thumbnails
from fingerdesk.gui.widgets import STRETCH, Banner, button, chooser, column, field, label, row
from fingerdesk.gui.words import finger_name, person_name, tr
from fingerdesk.gui.workspace import Workspace
from fingerdesk.registry.records import Person
from fingerdesk.text import clean_reason


class EnrollTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self.sitting = Sitting()  # changed only on the lane, so that touches apply in the order they came
        self._returning: Person | None = None  # someone whose fingers are being added or retaken

        self._id, self._name = field(self.tr("ID")), field(self.tr("Name"), self.tr("Optional"))
        self._consent, self.banner, self.hands = ConsentBox(), Banner(), Hands()
        self.thumbnails = Thumbnails(
            self.tr("Impressions taken"), self.tr("Impressions appear here as they are taken.")
        )
        self._retake = button(self.tr("Re&take finger"), lambda: self._step(Sitting.retaking), "restore")
        self._excuse = button(self.tr("&Cannot scan…"), self._ask_excuse, "hand-back-right-off")
        self._save = button(self.tr("Save"), self.save, "content-save", primary=True)
        details = row(
            label(self.tr("I&D"), of=self._id), (self._id, 1), label(self.tr("&Name"), of=self._name), (self._name, 2)
        )
        actions = row(
            self._retake,
            self._excuse,
            button(self.tr("Start &over"), self._ask_to_start_over, "close"),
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
        self.hands.chosen.connect(lambda finger: self._step(lambda sitting: sitting.choosing(finger)))
        self.hands.confirmed.connect(self.save)
        self._save.setAutoDefault(True)
        workspace.arrived.connect(self._take)
        self._consent.ask(workspace.consent_wording)
        self._show(self.sitting)

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.finger_due = self.sitting.finger or DEFAULT_FINGERS[0]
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
            self._step(lambda _: Sitting({}, None))
        elif not self.sitting.touches:
            self._step(lambda _: Sitting())
        self.hands.setFocus()

    def _take(self, reading: Sample | Refusal) -> None:
        if not self.isVisible():
            return
        if isinstance(reading, Refusal):
            self._warn(self.tr("Not taken"), reading.reason)
        else:
            self._step(lambda sitting: sitting.adding(reading))

    def _step(self, change: Callable[[Sitting], Sitting]) -> None:
        def apply(_: object) -> Sitting:
            self.sitting = change(self.sitting)
            return self.sitting

        self._lane.run(
            self.tr("Checking the print"),
            apply,
            self._show,
            lambda error: self._warn(self.tr("Not taken"), explain(error)),
        )

    def _show(self, sitting: Sitting) -> None:
        taken = [(prints.finger, sample) for prints in sitting.fingers for sample in prints.samples]
        self.thumbnails.set_pictures(
            (sample.picture, f"{finger_name(finger)}\n{self._rating(sample)}") for finger, sample in taken
        )
        self.thumbnails.scrollToBottom()
        self.hands.show_fingers(
            sitting.finger, [prints.finger for prints in sitting.fingers], [excuse.finger for excuse in sitting.excuses]
        )
        self._retake.setEnabled(bool(taken))
        self._excuse.setEnabled(sitting.finger is not None)
        if sitting.finger is None:
            title = self.tr("All taken") if taken else self.tr("No prints will be stored")
            self.banner.announce(
                "good", "check-circle", title, self.tr("Check the ID and the name, then press Enter to save.")
            )
            return
        self._workspace.finger_due = sitting.finger
        count = len(sitting.touches[sitting.finger])
        title = self.tr("{0}: touch {1} of {2}").format(
            finger_name(sitting.finger), count + 1, max(IMPRESSIONS_WANTED, count + 1)
        )
        first = self.tr("Put it on the reader, or drop image files. Click another finger to take that one.")
        self.banner.announce(
            "neutral", "fingerprint", title, self.tr("Lift it, and put it down again.") if count else first
        )

    def _rating(self, sample: Sample) -> str:
        return self.tr("quality {0}").format(sample.quality) if sample.analysis else self.tr("template")

    def _warn(self, title: str, reason: str) -> None:
        self.banner.announce("warning", "alert", title, tr(reason))

    def _ask_excuse(self) -> None:
        reasons = [
            self.tr("The ridges are worn"),
            self.tr("Injured or bandaged"),
            self.tr("Missing"),
            self.tr("Too young"),
        ]
        reason = chooser(self.tr("Reason"), {text: text for text in reasons})
        reason.setEditable(True)
        intro = self.tr("Record why this finger gives no print. Another finger is offered in its place.")
        Form(
            self,
            self._lane,
            self.tr("Record"),
            intro,
            [reason],
            lambda: ignoring_progress(clean_reason, reason.currentText()),
            lambda why: self._step(partial(Sitting.excusing, reason=why)),
        )

    def _unless_unsaved(self, then: Callable[[], None]) -> None:
        if self.sitting.fingers:
            confirm(self, self.tr("The prints taken so far are not saved."), self.tr("Discard them"), then)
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
        self._step(lambda _: Sitting())
        self._workspace.present(None)
        self._workspace.rearm_wanted.emit()

    def save(self) -> None:
        consent, sitting = self._consent.consent, self.sitting
        returning = self._returning if self._returning and self._returning.id == self._id.text() else None
        if consent is None and not (returning and returning.consent):
            self._warn(self.tr("Not saved"), self.tr("Record the answer to the consent question first."))
            self._consent.setFocus()
            return
        options = EnrollmentOptions(consent=consent, excuses=sitting.excuses, retake=returning is not None)
        saving = Saving(
            self._workspace, self, self._lane, sitting.fingers, self._saved, partial(self._warn, self.tr("Not saved"))
        )
        start = partial(saving.enroll, self._id.text(), self._name.text(), options)
        if sitting.finger and not (returning and sitting.fingers):
            question = self.tr("The {0} is not finished.").format(finger_name(sitting.finger).lower())
            confirm(self, question, self.tr("Save anyway"), start)
        else:
            start()

    def _saved(self, enrollment: Enrollment) -> None:
        self._start_over()
        title = self.tr("Saved: {0}").format(person_name(enrollment.person))
        detail = self.tr("Impressions enrolled: {0}. Type the next person's ID.").format(len(enrollment.enrolled))
        self._lane.run("", lambda _: None, lambda _: self.banner.announce("good", "check-circle", title, detail))
        self._workspace.reload_people()
