"""Where prints come in: from a reader, live, or from image files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar

from fingerdesk.analysis.advice import Advice, advise
from fingerdesk.analysis.quality import GOOD_QUALITY
from fingerdesk.capture.best_frame import CaptureEvent, Missed, Preview, Taken
from fingerdesk.desk.exchange.fingers import read_probe
from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.gui.scanner.reader_chooser import ReaderChooser
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import STRETCH, button, column, label, row, set_tone
from fingerdesk.gui.widgets.theme import TONES, icon
from fingerdesk.gui.widgets.views.picture import Picture
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal, Sample

ADVICE_ICONS = {
    Advice.GOOD: "check-circle",
    Advice.MOVE_UP: "arrow-up-bold",
    Advice.MOVE_DOWN: "arrow-down-bold",
    Advice.MOVE_LEFT: "arrow-left-bold",
    Advice.MOVE_RIGHT: "arrow-right-bold",
    Advice.PRESS_HARDER: "arrow-collapse-down",
    Advice.PRESS_LIGHTER: "arrow-expand-up",
    Advice.TOO_DRY: "water-plus",
    Advice.TOO_WET: "water-minus",
    Advice.CLEAN_GLASS: "spray-bottle",
    Advice.WORN: "alert",
}


class ScannerPanel(QFrame):
    files_wanted = Signal()
    seen = Signal(object, str)  # the pixels on show, or None, and the advice while a finger is down

    def __init__(self, workspace: Workspace, demo: bool) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace = workspace
        self._files = Lane(workspace.jobs)

        self.readers = ReaderChooser(workspace, demo)
        self.preview = Picture(tr("The print"), tr("Drop an image file here"))
        self.preview.setFixedSize(132, 154)
        self.quality, self._quality_words = QProgressBar(textVisible=False), label(role="muted")
        self.quality.setAccessibleName(tr("Quality"))
        self._advice_icon, self.advice = QLabel(), label(wrap=True)
        for part in self._advice_icon, self.advice:
            part.setAlignment(Qt.AlignmentFlag.AlignTop)
        side = column(
            row(label(tr("Quality")), STRETCH, self._quality_words),
            self.quality,
            (row(self._advice_icon, (self.advice, 1), spacing=6), 1),
            button(tr("Open image…"), self.files_wanted.emit, "folder-open"),
            spacing=6,
        )
        self.setLayout(column(self.readers, row(self.preview, (side, 1), spacing=10), margin=10))

        self.readers.captured.connect(self._show_event)
        workspace.print_changed.connect(self._clear_if_none)
        self._clear_if_none()

    def open_files(self, paths: list[Path]) -> None:
        for path in paths:
            self._open(partial(read_probe, path, self._workspace.read_options))

    def take_sample(self, sample: Sample) -> None:
        self._open(lambda: sample)

    def _open(self, read: Callable[[], Sample | Refusal]) -> None:
        def advised(_: object) -> tuple[Sample | Refusal, Advice | None]:
            reading = read()
            return reading, advise(reading.analysis) if isinstance(reading, Sample) and reading.analysis else None

        self._files.run(tr("Reading the image"), advised, lambda found: self._take(*found))

    def _show_event(self, event: CaptureEvent) -> None:
        match event:
            case Preview(print_, quality, advice):
                if self._workspace.reading:  # the last person's verdict must not stand beside this finger
                    self._workspace.present(None)
                self.preview.set_pixels(print_.pixels)
                self._rate(quality, ADVICE_ICONS[advice], str(advice), good=advice is Advice.GOOD)
                self.seen.emit(print_.pixels, self.advice.text())
            case Taken(sample, advice):
                self._take(sample, advice)
            case Missed(refusal):
                self._take(refusal, None)

    def _take(self, reading: Sample | Refusal, advice: Advice | None) -> None:
        if isinstance(reading, Refusal):
            self.preview.set_pixels(None)
            self._rate(0, "fingerprint-off", reading.reason, good=False)
        elif advice and reading.analysis:
            self.preview.set_pixels(reading.picture)
            self._rate(reading.analysis.quality, ADVICE_ICONS[advice], str(advice), good=advice is Advice.GOOD)
        else:
            self.preview.set_pixels(reading.picture)
            self._rate(0, "vector-point", tr(NO_IMAGE), good=True)
            self._quality_words.setText(tr("not rated"))
        self.seen.emit(reading.picture if isinstance(reading, Sample) else None, "")
        self._workspace.present(reading)

    def _rate(self, quality: int, icon_name: str, advice: str, *, good: bool) -> None:
        self.quality.setValue(quality)
        set_tone(self.quality, "good" if quality >= GOOD_QUALITY else "warning")
        self._quality_words.setText((tr("{0}, good") if quality >= GOOD_QUALITY else tr("{0}, poor")).format(quality))
        self._advice_icon.setPixmap(icon(icon_name, TONES["good" if good else "warning"]).pixmap(26, 26))
        self.advice.setText(advice)

    def _clear_if_none(self) -> None:
        if self._workspace.reading is None:
            self.preview.set_pixels(None)
            self.seen.emit(None, "")
            self.quality.setValue(0)
            for part in self._quality_words, self._advice_icon, self.advice:
                part.clear()
