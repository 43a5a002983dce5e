"""Chooses a reader, keeps it armed, and says what is wrong with it."""

from threading import Event

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from fingerdesk.capture.best_frame import CaptureEvent, Ready, Taken, capture
from fingerdesk.capture.readers import NO_READER, find_readers, preferred
from fingerdesk.capture.readers.reader import Reader, Resting
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.capture.readers.simulated import SimulatedReader
from fingerdesk.capture.traces import Glass
from fingerdesk.demo import ENROLLED, VISITORS, demo_name, finger_seed
from fingerdesk.gui.scanner.reader_dialog import ReaderDialog
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import button, chooser, column, framed, label, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain

LOOK_EVERY = 1000  # ms between looks for readers, and between tries of one in trouble


class ReaderChooser(QWidget):
    captured = Signal(object)  # a CaptureEvent
    status_changed = Signal(str)
    _simulating = Signal(bool)
    _heard = Signal(object, object)  # from the capture's thread: its stop event, and a CaptureEvent

    def __init__(self, workspace: Workspace, demo: bool) -> None:
        super().__init__()
        self._workspace = workspace
        self._looking, self._capturing = Lane(workspace.jobs), Lane(workspace.jobs)
        self._settings = ReaderSettings.load()
        self._simulated = SimulatedReader()
        self._chosen = self._simulated.key if demo else self._settings.chosen
        self._readers: list[Reader] = []
        self._reader: Reader | None = None
        self._stop = Event()
        self._resting = False
        self._glasses: dict[str, Glass] = {}  # by reader
        self._setting_up: ReaderDialog | None = None

        self.list = chooser(tr("Reader"), {})
        self.list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list.setPlaceholderText(tr("No reader"))
        self.trouble = label(wrap=True)
        self.trouble.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)  # a cure may hold a command
        self._wake = button(tr("Wake"), self.rearm)
        self._trouble_box = framed(row((self.trouble, 1), self._wake, margin=6))
        self._trouble_box.setProperty("tone", "warning")
        heading = row(label(tr("Scanner"), "heading"), (self.list, 1), button(tr("Set up…"), self.set_up))
        self.setLayout(column(heading, self._trouble_box, self.touch_controls(), spacing=6))
        self._trouble_box.hide()

        self.list.activated.connect(self._choose)
        self._heard.connect(self._hear)
        workspace.rearm_wanted.connect(self.rearm)
        self._timer = QTimer(self, interval=LOOK_EVERY)
        self._timer.timeout.connect(self._look)
        self.start()

    def start(self) -> None:
        self._timer.start()
        self._look()

    def stop(self) -> None:
        self._timer.stop()
        self._looking.forget()
        self._disarm()

    def set_up(self) -> None:
        dialog = ReaderDialog(self._settings, None if self._reader is self._simulated else self._reader, self)
        self._setting_up = dialog
        dialog.finished.connect(lambda: setattr(self, "_setting_up", None))
        dialog.saved.connect(self._apply)
        show(dialog)

    def _apply(self, settings: ReaderSettings) -> None:
        if settings.chosen != self._settings.chosen:
            self._chosen = settings.chosen
        self._settings = settings
        settings.save()
        self.stop()
        self.start()

    def _look(self) -> None:
        if not self._looking.busy:
            self._looking.run("", lambda _: [*find_readers(self._settings), self._simulated], self._offer, self._report)

    def _offer(self, readers: list[Reader]) -> None:
        if [reader.key for reader in readers] != [reader.key for reader in self._readers]:
            self.list.clear()
            self.list.addItems([reader.name for reader in readers])
        self._readers = readers
        reader = preferred(readers, self._chosen)
        self.list.setCurrentIndex(readers.index(reader) if reader else -1)
        self._simulating.emit(reader is self._simulated)
        if (reader and reader.key) != (self._reader and self._reader.key):
            self._disarm()
        self._reader = reader
        if reader is None:
            self._say(tr("No reader"), tr(NO_READER))
        elif not self._capturing.busy and not self._resting:
            self._arm(reader)

    def _choose(self, index: int) -> None:
        self._chosen = self._settings.chosen = self._readers[index].key
        self._settings.save()
        self._offer(self._readers)

    def rearm(self) -> None:
        """Nothing that reached the reader before now will count."""
        if self._timer.isActive() and self._readers:
            self._disarm()
            self._offer(self._readers)

    def _disarm(self) -> None:
        self._stop.set()
        self._capturing.forget()
        self._resting = False

    def _arm(self, reader: Reader) -> None:
        def listen(_: object) -> None:
            for event in capture(reader, stop, glass):
                self._heard.emit(stop, event)

        self.status_changed.emit(tr("{0}: connecting…").format(reader.name))
        self._stop = stop = Event()
        glass = self._glasses.setdefault(reader.key, Glass())
        self._capturing.run("", listen, failed=self._report, endless=True)

    def _hear(self, stop: Event, event: CaptureEvent) -> None:
        if stop.is_set() or not self._reader:
            return
        if isinstance(event, Ready):
            self._say(tr("{0}: ready").format(self._reader.name))
        elif isinstance(event, Taken):
            self._say(tr("{0}: taken. Lift the finger.").format(self._reader.name))
        if self._setting_up:  # a ruler is nobody's finger
            self._setting_up.show_event(event)
        else:
            self.captured.emit(event)

    def _report(self, error: Exception) -> None:
        self._resting = isinstance(error, Resting)
        self._say(tr("The reader is resting") if self._resting else tr("The reader needs attention"), explain(error))

    def _say(self, status: str, trouble: str = "") -> None:
        self.status_changed.emit(status)
        self.trouble.setText(trouble)
        self._trouble_box.setVisible(bool(trouble))
        self._wake.setVisible(self._resting)

    def touch_controls(self) -> QWidget:
        """For the simulated reader, and hidden with any other."""

        def touch() -> None:
            self._simulated.touch(finger_seed(visitor.currentData(), self._workspace.finger_due))

        names = {n: demo_name(n) for n in ENROLLED} | {n: tr("{0}, new").format(demo_name(n)) for n in VISITORS}
        visitor = chooser(tr("Whose finger"), {name: n for n, name in names.items()})
        controls = framed(row((visitor, 1), button(tr("Touch"), touch, "gesture-tap", primary=True)))
        controls.hide()
        self._simulating.connect(controls.setVisible)
        return controls
