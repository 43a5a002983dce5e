"""Settles what is wrong with a record: a like finger or ID, differing or poor prints, clashing details, or a hold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from fingerdesk.desk.pairing import UNCONFIRMED, Comparison, Pairing, compare_records, pair_enrolled
from fingerdesk.gui.people import actions
from fingerdesk.gui.people.picker import PersonPicker
from fingerdesk.gui.people.review_dialog import Answer, ReviewDialog
from fingerdesk.gui.widgets.dialogs import offer, show_error
from fingerdesk.gui.widgets.form import Form, Work, ask_reason
from fingerdesk.gui.widgets.labels import fields_in_words, finger_name, moment_in_time, person_name
from fingerdesk.gui.widgets.parts import chooser
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.concerns import HELD, POOR_PRINTS, Concern
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import Detail
from fingerdesk.model.records import Person, ReviewFlag
from fingerdesk.model.refusals import FingersDiffer


@dataclass
class Review:
    workspace: Workspace
    parent: QWidget
    person: Person

    def begin(self, retake: Callable[[Person], object]) -> None:
        """With the gravest of their concerns."""
        concern = self.workspace.directory.concerns(self.person)[0]
        if concern.other:
            self.compare(concern.other, concern)
        elif concern.flag and len(concern.flag.impressions) < 2:
            self._whose(concern.words, concern.flag)
        elif concern.flag:
            self._compare_own(concern.words, concern.flag)
        elif concern.code == HELD:
            self._held(concern.words)
        elif concern.code == Detail.CONSENT:
            self._consent(concern.words)
        elif concern.code == POOR_PRINTS:
            answers = {tr("Take better ones"): partial(retake, self.person)}
            offer(self.parent, tr("Review a record"), f"{person_name(self.person)}\n\n{concern.words}", answers)
        else:
            self._choose(concern)

    def ask_for_other(self) -> None:
        def prepare() -> Work:
            if (other := picker.person) is None or other.key == self.person.key:
                raise FingerdeskError(
                    "nobody-chosen", tr("Choose another person from the list that appears as you type.")
                )
            return lambda _: other

        picker = PersonPicker(self.workspace)
        picker.setAccessibleName(tr("The other record"))
        intro = tr("Which other record is also {0}?").format(person_name(self.person))
        Form(
            self.parent,
            self.workspace.errands,
            tr("Compare"),
            intro,
            [picker],
            prepare,
            self.compare,
            title=tr("Join with another record"),
        )

    def compare(self, other: Person, concern: Concern | None = None) -> None:
        def read(_: object) -> tuple[Comparison, list[bytes | None]]:
            return compare_records(desk, person, other), [desk.photo(person), desk.photo(other)]

        def ask(comparison: Comparison, photos: list[bytes | None]) -> None:
            why = [concern.words if concern else "", "" if comparison.common_finger else tr(UNCONFIRMED)]
            why.append(tr("Joining takes the right one into the left. It can be undone."))
            answers = [Answer(tr("Join them"), "call-merge", lambda _: self._join(other), needs_reason=False)]
            if concern:
                answers.append(
                    Answer(tr("Keep apart"), "call-split", self._saving(partial(desk.keep_apart, person, other)))
                )
            if concern and not concern.flag:
                edit = partial(actions.edit, self.workspace, self.parent, person)
                answers.append(Answer(tr("Change the left ID…"), "pencil", lambda _: edit(), needs_reason=False))
            definitions = self.workspace.definitions
            left, right = (
                f"{person_name(one)}\n{fields_in_words(definitions.named(one))}".strip() for one in (person, other)
            )
            ReviewDialog(self.parent, " ".join(filter(None, why)), (left, right), comparison.pairing, answers, photos)

        desk, person = self.workspace.desk, self.person
        self.workspace.errands.run(tr("Comparing"), read, lambda found: ask(*found))

    def _join(self, other: Person) -> None:
        def refused(error: Exception) -> None:
            if isinstance(error, FingersDiffer) and workspace.is_administrator:
                intro = tr("{0} Join them only if you are sure that they are one.").format(error)
                ask_reason(self.parent, workspace.errands, tr("Override"), intro, join, workspace.changed)
            else:
                show_error(self.parent, error)

        workspace, join = self.workspace, partial(self.workspace.desk.join, self.person, other)
        workspace.errands.run(tr("Joining"), lambda _: join(), workspace.changed, refused)

    def _compare_own(self, why: str, flag: ReviewFlag) -> None:
        def ask(pairing: Pairing) -> None:
            removals = zip((tr("Remove the left"), tr("Remove the right")), sides, strict=True)
            answers = [
                Answer(text, "delete", self._saving(partial(desk.remove_prints, person, person.taken_with(one))))
                for text, one in removals
            ]
            if sides[0].record != sides[1].record:
                other_id = next((j.id for j in person.joined if j.key in (sides[0].record, sides[1].record)), person.id)
                answers.append(
                    Answer(tr("Separate them"), "call-split", self._saving(partial(desk.separate, person, other_id)))
                )
            answers.append(
                Answer(tr("They are one person's"), "account-check", self._saving(partial(desk.confirm_prints, person)))
            )
            left, right = (f"{finger_name(one.finger)}, {moment_in_time(one.taken)}" for one in sides)
            ReviewDialog(self.parent, f"{person_name(person)}: {why}", (left, right), pairing, answers)

        desk, person = self.workspace.desk, self.person
        sides = [person.listed(key) for key in flag.impressions[:2]]
        self.workspace.errands.run(tr("Comparing"), lambda _: pair_enrolled(desk, *sides), ask)

    def _whose(self, why: str, flag: ReviewFlag) -> None:
        def with_reason(verb: str, change: Callable[[str], object]) -> Callable[[], object]:
            return partial(ask_reason, self.parent, self.workspace.errands, verb, intro, change, self.workspace.changed)

        desk, person, one = self.workspace.desk, self.person, self.person.listed(flag.impressions[0])
        intro = f"{person_name(person)}: {why}\n\n{finger_name(one.finger)}, {moment_in_time(one.taken)}"
        answers = {
            tr("Remove the finger…"): with_reason(
                tr("Remove"), partial(desk.remove_prints, person, person.taken_with(one))
            ),
            tr("It is theirs…"): with_reason(tr("Confirm"), partial(desk.confirm_prints, person)),
        }
        offer(self.parent, tr("Review a record"), intro, answers)

    def _consent(self, why: str) -> None:
        """Two desks' records of one ID may be two people, of whom only one refused."""
        about = self.workspace, self.parent, self.person
        ask = partial(actions.record_consent, *about, why)
        if self.person.copies:
            answers = {tr("Ask them again…"): ask, tr("They are two people…"): partial(actions.separate, *about)}
            offer(self.parent, tr("Review a record"), f"{person_name(self.person)}\n\n{why}", answers)
        else:
            ask()

    def _held(self, why: str) -> None:
        workspace, parent, person = self.workspace, self.parent, self.person
        intro = tr("Why is {0} not the person who was erased?").format(person_name(person))
        release = partial(workspace.desk.release, person)
        answers = {
            tr("It is them: erase…"): partial(actions.erase, workspace, parent, person),
            tr("Another person: release…"): partial(
                ask_reason, parent, workspace.errands, tr("Release"), intro, release, workspace.changed
            ),
        }
        offer(parent, tr("Review a record"), f"{person_name(person)}\n\n{why}", answers)

    def _choose(self, concern: Concern) -> None:
        def prepare() -> Work:
            value, (kind, _, field) = values[choice.currentIndex()], concern.code.partition("/")
            chosen: Any = {"fields": {field: value}} if field else {"new_id" if kind == Detail.ID else kind: value}
            return lambda _: self.workspace.desk.edit(self.person, **chosen)

        values = next(one.values for one in self.person.conflicts if one.detail == concern.code and one.values)
        choice = chooser(tr("Keep"), {value or tr("(nothing)"): value for value in values})
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        intro = f"{person_name(self.person)}: {concern.words}"
        Form(
            self.parent,
            self.workspace.errands,
            tr("Save"),
            intro,
            [choice],
            prepare,
            self.workspace.changed,
            title=tr("Edit a record"),
        )

    def _saving(self, change: Callable[[str], object]) -> Callable[[str], None]:
        return lambda reason: self.workspace.errands.run(tr("Saving"), lambda _: change(reason), self.workspace.changed)
