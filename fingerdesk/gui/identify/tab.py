"""Who is this? The verdict, the k nearest persons with their votes, and the prints side by side."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from fingerdesk.desk.identification.searching import deciding_finger
from fingerdesk.desk.pairing import Pairing, pair_with_enrolled
from fingerdesk.desk.programs.reception import IdentifyRequest
from fingerdesk.gui.events.admission import EventChooser, check_in
from fingerdesk.gui.identify.candidate_table import CandidateTable
from fingerdesk.gui.identify.outcome import Announcement, OutcomePanel, announcement_of
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, column, field, label, number, row
from fingerdesk.gui.widgets.views.pairing_view import PairingView
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.minutiae.scale import in_words
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.methods.vote import DEFAULT_K
from fingerdesk.model.directory import Directory
from fingerdesk.model.events import Event, Ruling
from fingerdesk.model.records import Person
from fingerdesk.model.verdict import NOBODY, Candidate, CandidateList, Decision, Verdict

SETTLE = 150  # ms without a change to the core or ROI before the second method votes again


class IdentifyTab(QWidget):
    announced = Signal(object)  # an Announcement

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._deciding, self._polling, self._pairing = (Lane(workspace.jobs) for _ in range(3))
        self._reading: Sample | Refusal | None = None  # the one on show
        self._session = workspace.desk.begin_identifying()
        self._verdict: Verdict | None = None
        self._claimed = ""  # the ID that the verdict is on, if any

        self.outcome = OutcomePanel(workspace)
        self.banner = self.outcome.identity
        self._event, self._event_label = EventChooser(workspace), label(tr("&Event"))
        self._event_label.setBuddy(self._event)
        self._event.setAccessibleName(tr("Event"))
        self._vouch = button(tr("Check in the chosen…"), self._check_in, "account-check")
        self._again = button(tr("Try again"), self._claim_again, "refresh")
        for action in self._vouch, self._again:
            self.banner.actions_row.addWidget(action)
        self._claim = field(tr("Claimed ID"), tr("Leave empty to search everyone"))
        self._k = number(DEFAULT_K, 1, 25)
        self._automatic = QCheckBox(tr("Automatic"))
        self._automatic.setChecked(bool(workspace.settings.value("automatic", True, bool)))
        self._automatic.setToolTip(tr("Identify each print as soon as it is taken"))
        self._go = button(tr("Identify"), self.identify, "magnify", primary=True)
        self._method = chooser(tr("Second method"), {name: name for name in METHODS if name != MATCHER.name})
        self.matcher_table, self.method_table = (
            CandidateTable(tr("Nearest by minutiae")),
            CandidateTable(tr("Nearest by the second method")),
        )
        self._caption, self.pairing_view = label(role="muted", wrap=True), PairingView()
        self._settled = QTimer(self, singleShot=True, interval=SETTLE)

        controls = row(
            self._event_label,
            self._event,
            label(tr("&Claimed ID"), of=self._claim),
            (self._claim, 1),
            label(tr("&k nearest"), of=self._k),
            self._k,
            self._automatic,
            self._go,
        )
        matcher_heading = label(tr("minutiae"), "heading")
        matcher_heading.setMinimumHeight(self._method.sizeHint().height())
        polls = row(
            (
                column(
                    row(matcher_heading, label(tr("decides who it is"), "muted"), STRETCH),
                    self.matcher_table,
                    spacing=4,
                ),
                1,
            ),
            (
                column(
                    row(self._method, label(tr("votes only, and can be wrong"), "muted"), STRETCH),
                    self.method_table,
                    spacing=4,
                ),
                1,
            ),
            spacing=12,
        )
        self.setLayout(column(controls, self.outcome, polls, (self.pairing_view, 1), self._caption, margin=12))

        self._claim.returnPressed.connect(self.identify)
        self._claim.textChanged.connect(lambda text: self._go.setText(tr("Verify") if text.strip() else tr("Identify")))
        self._k.valueChanged.connect(self._list_again)
        self._automatic.toggled.connect(lambda on: workspace.settings.setValue("automatic", on))
        self._method.currentIndexChanged.connect(self._poll)
        self._settled.timeout.connect(self._poll)
        for table in self.matcher_table, self.method_table:
            table.chosen.connect(lambda candidate, table=table: self._compare(table, candidate))
        workspace.print_changed.connect(self._print_changed)
        workspace.people_changed.connect(self._people_changed)
        workspace.event_changed.connect(self._event_changed)
        workspace.visited.connect(lambda: self._session.forget())
        self.outcome.admission.changed.connect(self.overrule)
        self._shown_event: Event | None = None
        self._announcement = Announcement("neutral", "fingerprint", "")
        self._event_changed()
        self._reset()

    def _event_changed(self) -> None:
        """An admission to one event must not stand under another's name."""
        for part in self._event_label, self._event:
            part.setVisible(self._event.count() > 1)
        event, shown = self._workspace.chosen_event, self._shown_event
        self._shown_event = event
        if (event and event.key) != (shown and shown.key) and self._verdict and not self._ruled_on(event):
            self._reset()

    def _ruled_on(self, event: Event | None) -> bool:
        ruling = self._verdict and self._verdict.ruling
        return bool(event and ruling and ruling.event.key == event.key)

    def overrule(self, person: Person, ruling: Ruling | None) -> None:
        """After an override or a void. The screen may have cleared meanwhile, or another finger come."""
        said = self._announcement
        if not said.person or said.person.key != person.key:
            self._workspace.present(None)
            said = Announcement("neutral", "account-check", person_name(person), person=person, at_event=True)
        self._announce(said.overruled(ruling))

    def _claim_again(self) -> None:
        """For another finger of the same person. A claim never stays by itself."""
        claimed = self._claimed
        self._workspace.present(None)
        self._claim.setText(claimed)

    def _announce(self, announcement: Announcement) -> None:
        self._announcement = announcement
        self.outcome.show_announcement(announcement)
        self.announced.emit(announcement)

    def _say(self, tone: str, icon_name: str, title: str, detail: str) -> None:
        self._announce(Announcement(tone, icon_name, title, detail))

    def hideEvent(self, event: QHideEvent) -> None:
        """On locking too. Whoever comes next must inherit neither a claim nor a doubtful finger."""
        self._session = self._workspace.desk.begin_identifying()
        self._claim.clear()

    @property
    def _probe(self) -> Sample | None:
        """The print that the verdict rests on."""
        sample = self._workspace.sample
        return deciding_finger(sample, self._verdict) if sample and self._verdict else None

    @property
    def _request(self) -> IdentifyRequest | None:
        """Another program's, which the next search answers. Its claim and its event then stand for the tab's."""
        request = self._workspace.request
        return request if isinstance(request, IdentifyRequest) and request.is_open else None

    def take_touch(self) -> None:
        """A print has just been taken for this tab. Nothing else searches unasked."""
        if self._automatic.isChecked() or self._request:
            self.identify()

    def _print_changed(self) -> None:
        now, shown = self._workspace.reading, self._reading
        if isinstance(now, Sample) and isinstance(shown, Sample) and now.template is shown.template:
            self._settled.start()
        else:
            self._reset()

    def _people_changed(self) -> None:
        """Nothing that has been erased or changed stays on show, and nothing is searched for again."""

        def current(person: Person | None) -> bool:
            return person is None or self._workspace.person(person.key) == person

        if self._verdict and not all(map(current, [self._verdict.person, *self._verdict.finalists])):
            self._reset()
            self._say("neutral", "fingerprint", tr("The record has changed"), tr("Press Identify to search again."))
        elif not all(current(one.person) for table in (self.matcher_table, self.method_table) for one in table.rows):
            self._list_again()

    def _list_again(self) -> None:
        """Only to look: the verdict stands, and no visit is recorded."""
        if self._verdict and not self._claimed and (sample := self._probe):
            k = self._k.value()
            self._deciding.run("", lambda _: self._workspace.desk.poll(sample, MATCHER, k), self._show_nearest)
        self._poll()

    def _check_in(self) -> None:
        if candidate := self.matcher_table.current:
            check_in(self._workspace, self, candidate.person, tr("The operator chose them from a doubtful print"))

    def _reset(self) -> None:
        """Nothing said of the last print may stay beside the next."""
        self._clear()
        self._reading = reading = self._workspace.reading
        self._go.setEnabled(isinstance(reading, Sample))
        if isinstance(reading, Refusal):
            self._announce(announcement_of(Verdict.unusable(reading.code, reading.reason)))
        elif reading:
            advice, brief = tr("Press Identify to search for it."), tr("Lift it, and put it down again.")
            self._announce(Announcement("neutral", "fingerprint", tr("Print taken"), advice, brief=brief))
        else:
            advice = tr("Put a finger on the reader, or drop an image file on the window.")
            brief = tr("Put a finger on the reader.")
            self._announce(Announcement("neutral", "fingerprint", tr("Ready for a finger"), advice, brief=brief))

    def _clear(self) -> None:
        for lane in self._deciding, self._polling, self._pairing:
            lane.forget()
        for table in self.matcher_table, self.method_table:
            table.show_candidates(NOBODY, self._k.value())
        self._verdict = None
        self._vouch.hide()
        self._again.hide()
        self.pairing_view.show_pairing(None)
        self._caption.clear()

    def identify(self) -> None:
        def search(_: object) -> tuple[Verdict, Directory, bytes | None, Event | None]:
            desk = self._workspace.desk
            event = request.event if request else self._workspace.event_among(desk.definitions())
            touch = partial(session.touch, sample, k, claim, event, request.program if request else "")
            verdict = request.answer(touch) if request else touch()
            return verdict, desk.directory(), desk.photo(verdict.person) if verdict.person else None, event

        if not (taken := self._workspace.sample):
            return
        session, sample, request, k = self._session, taken, self._request, self._k.value()
        claim = request.claim if request else self._claim.text().strip()
        self._clear()
        self._claimed = claim
        self._claim.clear()  # it is for this print alone
        self._say("neutral", "timer-sand", tr("Searching…"), tr("Comparing the print with the registry."))
        self._deciding.run(
            tr("Searching"),
            search,
            lambda found: self._show_verdict(*found, request),
            lambda error: self._announce(
                Announcement("warning", "alert", tr("Could not check"), explain(error), "unsure")
            ),
        )

    def _show_verdict(
        self,
        verdict: Verdict,
        directory: Directory,
        photo: bytes | None,
        event: Event | None,
        request: IdentifyRequest | None,
    ) -> None:
        self._workspace.take_people(directory)  # so that the verdict is not newer than the people it is held against
        self._verdict = verdict
        shown = directory.definitions.named(verdict.person, only_shown=True) if verdict.person else {}
        said = announcement_of(verdict, shown, photo, at_event=event is not None)
        if request and said.person and (chosen := self._workspace.chosen_event) and not self._ruled_on(chosen):
            said = said.uncounted(chosen, request.program)
        self._announce(said)
        self._vouch.setVisible(verdict.decision is Decision.REVIEW)
        self._again.setVisible(bool(self._claimed) and not verdict.person)
        self._show_nearest(verdict.poll)
        self._poll()

    def _show_nearest(self, nearest: CandidateList) -> None:
        self.matcher_table.show_candidates(nearest, self._k.value())
        self.matcher_table.selectRow(0)

    def _poll(self) -> None:
        if not (sample := self._probe):
            return
        method, k = self._workspace.method(self._method.currentData()), self._k.value()
        self._polling.forget()
        self.method_table.hint = (
            tr("The nearest persons appear here.") if sample.analysis else tr("This method needs an image.")
        )
        self.method_table.show_candidates(NOBODY, k)
        self._polling.run(
            tr("Preparing {0}").format(method.name),
            lambda progress: self._workspace.desk.poll(sample, method, k, progress),
            lambda poll: self.method_table.show_candidates(poll, k),
        )

    def _compare(self, table: CandidateTable, candidate: Candidate | None) -> None:
        if not candidate or not (sample := self._probe):
            return
        (self.method_table if table is self.matcher_table else self.matcher_table).clearSelection()
        impression = candidate.person.impression(candidate.impression)

        def show(pairing: Pairing) -> None:
            self.pairing_view.show_pairing(pairing)
            caption = tr("Left: this print. Right: {0}, {1}. Lines join the {2} minutiae that fit best.")
            if table is self.matcher_table:
                caption += tr(" Chance of two different fingers being so alike: {0}.").format(in_words(candidate.score))
            self._caption.setText(
                caption.format(person_name(candidate.person), impression.finger.words, len(pairing.pairs))
            )

        self._pairing.forget()
        self._pairing.run("", lambda _: pair_with_enrolled(self._workspace.desk, sample, impression), show)
