"""Puts an enrollment's refusals to the operator, and gives their answers to the session."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.enrollment.session import EnrollmentSession
from fingerdesk.desk.pairing import Pairing, pair_with_enrolled
from fingerdesk.gui.people.review_dialog import Answer, ReviewDialog
from fingerdesk.gui.widgets.dialogs import confirm, offer, show_error
from fingerdesk.gui.widgets.form import ask_reason
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.records import Person
from fingerdesk.model.refusals import AlreadyEnrolled, ConsentRefused, FingersDiffer, IdInUse, SimilarId
from fingerdesk.model.text import clean_reason


@dataclass
class Questions:
    workspace: Workspace
    parent: QWidget
    lane: Lane
    session: EnrollmentSession
    typed: tuple[str, str]  # the ID and the name
    photo: bytes | None
    switch_to: Callable[[Person], object]  # the form is to be about this person
    again: Callable[[], object]  # after an answer

    def ask(self, error: Exception) -> None:
        match error:
            case IdInUse():
                question = tr("{0}\n\nAdd to that record only if you are sure that it is.").format(error)
                confirm(
                    self.parent,
                    tr("The same person?"),
                    question,
                    tr("It is the same person"),
                    partial(self._answer, vouched=error.holder),
                )
            case SimilarId():
                answers: dict[str, Callable[[], object]] = {
                    tr("Use the ID {0}").format(error.holder.id): partial(self._switch, error.holder),
                    tr("It is another person"): partial(self._answer, distinct_from=error.holder),
                }
                offer(self.parent, tr("The same person?"), str(error), answers)
            case FingersDiffer():
                answers = {tr("Replace the stored prints"): partial(self._answer, retake=True)}
                if self.workspace.is_administrator:
                    answers[tr("Keep both…")] = partial(self._override, str(error))
                question = tr("{0}\n\nCheck the ID. Go on only if you are sure that this is their record.").format(
                    error
                )
                offer(self.parent, tr("The same person?"), question, answers)
            case ConsentRefused(holder=holder) if holder.has_refused:
                question = tr("{0} refused consent before. Have they now changed their mind?").format(
                    person_name(holder)
                )
                confirm(
                    self.parent,
                    tr("Consent"),
                    question,
                    tr("They agree now"),
                    partial(self._answer, consents_now=holder),
                )

    def review(
        self, found: AlreadyEnrolled, samples: list[Sample], cancelled: Callable[[], object] = lambda: None
    ) -> None:
        """Whoever has the ID that was typed may be somebody else, so their record is left as it is."""

        def keep_apart(reason: str) -> None:
            self.session.keep_apart(found.holder, reason)
            self.again()

        def read(_: object) -> tuple[Pairing, bytes | None]:
            desk = self.workspace.desk
            return pair_with_enrolled(desk, sample, found.impression), desk.photo(found.holder)

        def ask(pairing: Pairing, photo: bytes | None) -> None:
            why = tr("This finger is already enrolled. Ask the person, and compare the two prints.")
            who = person_name(Person(*self.typed)) if self.typed[0].strip() else tr("the person at the desk")
            answers = [
                Answer(
                    tr("It is them: use the enrolled record"),
                    "account-check",
                    lambda _: self._switch(found.holder),
                    needs_reason=False,
                ),
                Answer(tr("Keep apart"), "call-split", keep_apart),
            ]
            ReviewDialog(
                self.parent, why, (who, person_name(found.holder)), pairing, answers, (self.photo, photo)
            ).rejected.connect(cancelled)

        def fail(error: Exception) -> None:
            cancelled()
            show_error(self.parent, error)

        sample = next((one for one in samples if one.digest == found.digest), samples[0])
        self.lane.run("", read, lambda both: ask(*both), fail)

    def _answer(self, **answers: Any) -> None:
        self.session.answer(self.typed[0], **answers)
        self.again()

    def _switch(self, person: Person) -> None:
        self.switch_to(person)
        self.again()

    def _override(self, intro: str) -> None:
        ask_reason(
            self.parent, self.lane, tr("Override"), intro, clean_reason, lambda reason: self._answer(override=reason)
        )
