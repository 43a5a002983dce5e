"""Saves an enrollment, asking the operator whatever the desk will not decide alone."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.checks import FingerPrints
from fingerdesk.desk.enrollment import AlreadyEnrolled, Enrollment, EnrollmentOptions, IdInUse
from fingerdesk.desk.pairing import Pairing, pair_with_enrolled
from fingerdesk.gui.people.review_dialog import ReviewDialog
from fingerdesk.gui.widgets.dialogs import confirm, show_error
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.parts import isolated
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.errors import FingerdeskError


@dataclass
class Saving:
    workspace: Workspace
    parent: QWidget
    lane: Lane
    fingers: list[FingerPrints]
    saved: Callable[[Enrollment], object]
    refused: Callable[[str], object]

    def enroll(self, person_id: str, name: str, options: EnrollmentOptions) -> None:
        def ask(error: Exception) -> None:
            if not isinstance(error, FingerdeskError):
                show_error(self.parent, error)
                return
            self.refused(str(error))
            if isinstance(error, IdInUse):
                question = tr("{0}\n\nAdd to that record only if you are sure that it is.").format(error)
                confirm(
                    self.parent,
                    question,
                    tr("It is the same person"),
                    lambda: self.enroll(person_id, name, options | {"same_person": True}),
                )
            elif isinstance(error, AlreadyEnrolled):
                self._review(error, person_id, name, options)

        self.lane.run(
            tr("Saving"),
            lambda _: self.workspace.desk.enroll(person_id, name, self.fingers, **options),
            self.saved,
            ask,
        )

    def _review(self, found: AlreadyEnrolled, person_id: str, name: str, options: EnrollmentOptions) -> None:
        def ask(pairing: Pairing) -> None:
            why = tr("This finger is already enrolled. Ask the person, and compare the two prints.")
            names = f"{isolated(name)} ({isolated(person_id)})", person_name(found.holder)
            merging = (
                tr("Merge into the enrolled record"),
                lambda: self.lane.run(tr("Saving"), merge, self.saved, lambda e: self.refused(explain(e))),
            )
            ReviewDialog(
                self.parent,
                why,
                names,
                pairing,
                merging,
                lambda reason: self.enroll(person_id, name, options | {"kept_apart": reason}),
            )

        def merge(_: object) -> Enrollment:
            return desk.enroll_as_known(found.holder.id, person_id, name, self.fingers, **options)

        desk = self.workspace.desk
        self.lane.run(
            "", lambda _: pair_with_enrolled(desk, found.sample, found.holder.impression(found.impression)), ask
        )
