"""Whether someone is admitted, and what the operator can do about it."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QWidget

from fingerdesk.desk.identification.visits import CheckIn
from fingerdesk.gui.widgets.dialogs import offer, tell
from fingerdesk.gui.widgets.form import Form, Work, ask_reason, ignoring_progress
from fingerdesk.gui.widgets.labels import moment_in_time, person_name
from fingerdesk.gui.widgets.parts import Banner, button, field
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Event, Rule, Ruling
from fingerdesk.model.records import Person, local_time, now
from fingerdesk.model.visits import Admission, Visit


def looks(ruling: Ruling) -> tuple[str, str]:
    """A tone and an icon."""
    if ruling.is_double_touch:
        return "solid-warning", "clock-check"
    if ruling.admission is Admission.ADMITTED:
        return "solid-good", "logout" if ruling.leaving else "check-bold"
    return "solid-bad", "hand-back-right" if ruling.admission is Admission.REPEAT else "cancel"


class AdmissionBanner(Banner):
    changed = Signal(object, object)  # by an override or a void: the Person, and the Ruling or None

    def __init__(self, workspace: Workspace, *, large: bool = False) -> None:
        super().__init__(large=large)
        self._workspace = workspace
        self._act: Callable[[], object] = lambda: None
        self._button = button("", lambda: self._act())
        self.actions_row.addWidget(self._button)
        self.hide()

    def show_ruling(self, person: Person, ruling: Ruling | None) -> None:
        """None where their visit could not be written, or has been voided."""
        workspace, window = self._workspace, self.window()
        self._button.setVisible(ruling is not None and not ruling.is_double_touch)
        self.show()
        if ruling is None:
            self.announce(
                "solid-warning", "content-save-alert", tr("Not admitted"), tr("No visit stands for this touch.")
            )
            return
        self.announce(*looks(ruling), ruling.headline, ruling.words)
        if ruling.admission is Admission.ADMITTED and ruling.visit:
            self._button.setText(tr("Vo&id…"))
            self._act = partial(void, workspace, window, person, ruling.visit, lambda: self.changed.emit(person, None))
        else:
            self._button.setText(tr("&Override…"))
            self._act = partial(
                override, workspace, window, person, ruling.event, lambda done: self.changed.emit(person, done.ruling)
            )


class EventChooser(QComboBox):
    """The event that this desk admits people to."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon, minimumContentsLength=14
        )
        self._workspace = workspace
        self._events: list[Event | None] = []
        self.activated.connect(lambda place: workspace.choose_event(self._events[place]))
        workspace.event_changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        chosen = self._workspace.chosen_event
        self._events = [None, *(e for e in self._workspace.definitions.events.values() if not e.closed or e is chosen)]
        self.clear()
        self.addItems([event.label if event else tr("No event") for event in self._events])
        self.setCurrentIndex(self._events.index(chosen))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A stray turn must not change the event."""
        event.ignore()


def check_in(
    workspace: Workspace, parent: QWidget, person: Person, reason: str = "", event: Event | None = None
) -> None:
    """To the desk's event, unless another is given."""

    def prepare() -> Work:
        try:
            at = datetime.strptime(when.text().strip(), "%Y-%m-%d %H:%M") if when.text().strip() else None
        except ValueError:
            raise FingerdeskError("bad-time", when.placeholderText()) from None
        return ignoring_progress(partial(workspace.desk.check_in, person, why.text(), event=event, at=at))

    def done(result: CheckIn) -> None:
        workspace.visited.emit()
        if not (ruling := result.ruling):
            tell(parent, tr("Check in"), tr("{0} is checked in.").format(person_name(person)))
            return
        words = f"{ruling.headline}\n\n{person_name(person)}\n{ruling.words}"
        if ruling.admission is Admission.ADMITTED or ruling.is_double_touch:
            tell(parent, tr("Check in"), words)
        else:
            offer(
                parent,
                tr("Check in"),
                words,
                {tr("Override…"): partial(override, workspace, parent, person, ruling.event, done)},
            )

    event = event or workspace.chosen_event
    intro = tr("Record a visit by {0} on your own word. It goes into the audit trail under your name.")
    intro = intro.format(person_name(person)) + (" " + tr("Event: {0}").format(event.label) if event else "")
    why = field(tr("Reason"), text=reason or tr("No usable print"))
    when = field(tr("Time"), tr("Now; or, for a forgotten touch, such as {0}").format(local_time(now())[:16]))
    timed = event and event.rule is Rule.IN_OUT and workspace.is_administrator
    Form(parent, workspace.errands, tr("Check in"), intro, [why, when] if timed else [why], prepare, done)


def override(
    workspace: Workspace, parent: QWidget, person: Person, event: Event, then: Callable[[CheckIn], object]
) -> None:
    def done(result: CheckIn) -> None:
        workspace.visited.emit()
        then(result)

    intro = tr("Admit {0} to {1} all the same? The report lists this, with your name and your reason.")
    intro = intro.format(person_name(person), event.label)
    ask_reason(
        parent,
        workspace.errands,
        tr("Admit"),
        intro,
        lambda why: workspace.desk.check_in(person, why, event=event, override=why),
        done,
    )


def void(workspace: Workspace, parent: QWidget, person: Person, visit: Visit, then: Callable[[], object]) -> None:
    def done(_: object) -> None:
        workspace.visited.emit()
        then()

    intro = tr("Void the visit of {0} on {1}? It then counts no more.").format(
        person_name(person), moment_in_time(visit.time)
    )
    ask_reason(parent, workspace.errands, tr("Void"), intro, partial(workspace.desk.events.void, visit), done)
