"""Enrolls one person: their details, then each finger in turn."""

from collections.abc import Callable

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.desk.enrollment import Enrollment, IdInUse
from fingerdesk.desk.faults import explain
from fingerdesk.desk.sample import Refusal, Sample
from fingerdesk.desk.sitting import DEFAULT_FINGERS, IMPRESSIONS_WANTED, Sitting
from fingerdesk.gui.dialogs import confirm
from fingerdesk.gui.hands import Hands
from fingerdesk.gui.jobs import Lane
from fingerdesk.gui.thumbnails import Thumbnails
from fingerdesk.gui.widgets import STRETCH, Banner, button, column, field, label, row
from fingerdesk.gui.words import finger_name, person_name, tr
from fingerdesk.gui.workspace import Workspace


class EnrollTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self.sitting = Sitting()  # changed only on the lane, so that touches apply in the order they came

        self._id, self._name = field(self.tr("ID")), field(self.tr("Name"), self.tr("Optional"))
        self.banner, self.hands = Banner(), Hands()
        self.thumbnails = Thumbnails(
            self.tr("Impressions taken"), self.tr("Impressions appear here as they are taken.")
        )
        self._retake = button(self.tr("&Retake finger"), self._retake_finger, "restore")
        self._save = button(self.tr("Save"), self.save, "content-save", primary=True)
        details = row(
            label(self.tr("I&D"), of=self._id), (self._id, 1), label(self.tr("&Name"), of=self._name), (self._name, 2)
        )
        actions = row(self._retake, button(self.tr("Start &over"), self._start_over, "close"), STRETCH, self._save)
        self.setLayout(column(details, self.banner, (self.hands, 1), self.thumbnails, actions, margin=12))
        self.thumbnails.setFixedHeight(self.thumbnails.minimumHeight())

        self._id.returnPressed.connect(self._name.setFocus)
        self._name.returnPressed.connect(self.save)
        self.hands.chosen.connect(lambda finger: self._step(lambda sitting: sitting.choosing(finger)))
        workspace.arrived.connect(self._take)
        self._show(self.sitting)

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.finger_due = self.sitting.finger or DEFAULT_FINGERS[0]
        if not self._id.text():
            self._id.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._workspace.finger_due = DEFAULT_FINGERS[0]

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
        taken = [(prints.finger, sample.analysis) for prints in sitting.fingers for sample in prints.samples]
        caption = self.tr("{0}\nquality {1}")
        self.thumbnails.set_pictures(
            (analysis.pixels, caption.format(finger_name(finger), analysis.quality)) for finger, analysis in taken
        )
        self.thumbnails.scrollToBottom()
        self.hands.show_fingers(sitting.finger, [prints.finger for prints in sitting.fingers])
        self._retake.setEnabled(bool(taken))
        if sitting.finger is None:
            self.banner.announce(
                "good", "check-circle", self.tr("All taken"), self.tr("Check the ID and the name, then save.")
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

    def _warn(self, title: str, reason: str) -> None:
        self.banner.announce("warning", "alert", title, tr(reason))

    def _retake_finger(self) -> None:
        self._step(Sitting.retaking)

    def _start_over(self) -> None:
        self._id.clear()
        self._name.clear()
        self._id.setFocus()
        self._step(lambda _: Sitting())
        self._workspace.present(None)
        self._workspace.rearm_wanted.emit()

    def save(self, *, same_person: bool = False) -> None:
        person_id, name, desk = self._id.text(), self._name.text(), self._workspace.desk
        if not self.sitting.fingers:
            self._warn(self.tr("Not saved"), self.tr("Take at least one print first."))
            return
        self._lane.run(
            self.tr("Saving"),
            lambda _: desk.enroll(person_id, name, self.sitting.fingers, same_person=same_person),
            self._saved,
            self._refused,
        )

    def _saved(self, enrollment: Enrollment) -> None:
        self._start_over()
        title = self.tr("Saved: {0}").format(person_name(enrollment.person))
        detail = self.tr("{0} impressions enrolled. Type the next person's ID.").format(len(enrollment.enrolled))
        self._lane.run("", lambda _: None, lambda _: self.banner.announce("good", "check-circle", title, detail))
        self._workspace.reload_people()

    def _refused(self, error: Exception) -> None:
        self._warn(self.tr("Not saved"), explain(error))
        if isinstance(error, IdInUse):
            question = self.tr("{0}\n\nAdd these prints to that record only if you are sure that it is.").format(error)
            confirm(self, question, self.tr("It is the same person"), lambda: self.save(same_person=True))
