"""One of the two prints: where it comes from, and the corrections made to it."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QWidget

from fingerdesk.desk.exchange.converting import TEMPLATES, FingerView, write_prints
from fingerdesk.evaluation.comparison import as_template, corrected
from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.compare.minutiae_view import MinutiaeView
from fingerdesk.gui.features.enrolled import Enrolled
from fingerdesk.gui.people.picker import PersonPicker
from fingerdesk.gui.widgets.dialogs import choose_file
from fingerdesk.gui.widgets.form import Form, ignoring_progress
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import finger_name
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.widgets.parts import label, row
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.methods.sample import Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Array, Finger
from fingerdesk.model.records import Person


class Slot(QWidget):
    changed = Signal(bool)  # whether it is only a correction

    def __init__(self, bench: Bench, name: str) -> None:
        super().__init__()
        self._bench, self._enrolled, self._lane = bench, Enrolled(bench), Lane(bench.jobs)
        self.source: Source | None = None
        self.history: list[Sample] = []  # as read, then after each correction
        self.view = MinutiaeView(name)
        self._waiting, self._title = self.view.hint, label(wrap=True)
        self._title.setFixedHeight(self.fontMetrics().lineSpacing())
        menu, choose = QMenu(self), QPushButton(name)
        menu_item(menu, tr("Open a file…"), lambda: choose_file(self, name, "", self.open))
        on_show = menu_item(menu, tr("The print in the viewer"), self._take_print_on_show)
        if self._enrolled.workspace:
            menu_item(menu, tr("From the registry…"), self._ask_whose)
        menu.addSeparator()
        self._exports = menu.addMenu(tr("Export as a template"))
        for ending, editions in TEMPLATES.items():
            for edition in editions:
                menu_item(self._exports, f"{ending} {edition or ''}".strip(), partial(self._export, ending, edition))
        self._exports.setEnabled(False)
        menu.aboutToShow.connect(lambda: on_show.setEnabled(bench.sample is not None))
        choose.setMenu(menu)
        choose.setStyleSheet("padding-right: 22px")
        self.setLayout(row(choose, (self._title, 1)))
        self.view.edited.connect(self._correct)
        self._enrolled.on_change(self._check_still_enrolled)
        self._enrolled.on_handover(lambda: self.load(None))

    @property
    def sample(self) -> Sample | None:
        return self.history[-1] if self.history else None

    def open(self, path: Path) -> None:
        self._bench.saver.inputs.add(path)
        self.load(Source.of_file(path, self._bench.read_options))

    def load(self, source: Source | None) -> None:
        def take(history: list[Sample], hint: str) -> None:
            self.history, self.view.hint = history, hint
            self._exports.setEnabled(bool(history))
            self._announce(False)

        self._lane.forget()
        self.source = source
        take([], tr("Reading…") if source else self._waiting)
        if source:
            self._lane.run("", lambda _: source.read(), lambda read: take([read], ""), lambda e: take([], explain(e)))

    def undo(self) -> None:
        if len(self.history) > 1:
            self.history.pop()
            self._announce(True)

    def _announce(self, corrected_only: bool) -> None:
        words = tr("{0} (corrected)") if len(self.history) > 1 else "{0}"
        self._title.setText(words.format(self.source.title) if self.source else "")
        self.changed.emit(corrected_only)

    def _correct(self, removed: Sequence[int], added: Array | None) -> None:
        """It takes a millisecond or two, so edits apply in the order made, each to what is on show."""
        try:
            self.history.append(corrected(self.history[-1], removed, added))
        except FingerdeskError as error:
            self._bench.jobs.failed.emit(error)
        self._announce(True)

    def _take_print_on_show(self) -> None:
        if self._bench.sample:
            self.load(Source.of_sample(self._bench.sample))

    def _check_still_enrolled(self) -> None:
        """An erased person's print leaves the screen."""
        if self.source and self.source.stored and not self._enrolled.source(*self.source.stored):
            self.load(None)

    def _ask_whose(self) -> None:
        def offer(person: Person | None) -> None:
            which.clear()
            for number, impression in enumerate(person.impressions if person else (), 1):
                which.addItem(tr("{0}, print {1}").format(finger_name(impression.finger), number), impression.key)

        def chosen(person: Person | None, impression: int) -> Source:
            if not (person and (source := self._enrolled.source(person.key, impression))):
                raise FingerdeskError("no-prints", tr("Choose someone who has prints."))
            return source

        assert self._enrolled.workspace
        who, which = PersonPicker(self._enrolled.workspace), QComboBox()
        who.setAccessibleName(tr("Person"))
        which.setAccessibleName(tr("Impression"))
        who.picked.connect(offer)
        intro = tr("Corrections made here never alter the registry.")
        Form(
            self,
            self._lane,
            tr("Open"),
            intro,
            [who, which],
            lambda: ignoring_progress(chosen, who.person, which.currentData()),
            self.load,
            title=tr("A print from the registry"),
        )

    def _export(self, ending: str, edition: int | None) -> None:
        def write(path: Path, inputs: Iterable[Path], _: object) -> None:
            write_prints(path, [view], edition if path.suffix.lower() == ending else None, inputs)

        if self.sample and self.source:
            view = FingerView(Finger.UNKNOWN, as_template(self.sample))
            self._bench.saver.save(self, "template" + ending, write, self.source.permits)
