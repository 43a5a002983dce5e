"""One print with its minutiae, which an examiner can add, move, turn and remove."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from fingerdesk.evaluation.comparison import placed, points_of
from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import MARK_RADIUS, MINUTIA_COLOUR, PAIRED_COLOUR, TAIL, minutia_marks, to_qt

GRIP = 9  # screen pixels within which a press takes hold of a minutia
LEAST_DRAG = 4  # screen pixels
NUDGES = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}
TURNS = {"[": -np.radians(10), "]": np.radians(10)}


class MinutiaeView(ZoomView):
    edited = Signal(object, object)  # the places of the minutiae to remove, and those to add

    def __init__(self, name: str) -> None:
        super().__init__(name, tr("Drop an image or a template here, or choose one above."))
        self.sample: Sample | None = None
        self.editing = False
        self._chosen: Array | None = None  # one minutia; it is known by value, since edits reorder them
        self._draft: Array | None = None  # the one being dragged
        self._pressed, self._aiming = 0j, False
        self._highlight: QGraphicsPathItem | None = None

    def show_sample(self, sample: Sample | None, paired: Array | None = None) -> None:
        self.clear(keep_zoom=sample is not None)
        self.sample, self._highlight = sample, None
        if sample:
            picture = self.add_pixels(sample.picture // 3 * 2 + 85)  # paler, so that the marks stand out
            is_paired = np.isin(np.arange(len(sample.minutiae)), [] if paired is None else paired)
            for shown, colour in (~is_paired, MINUTIA_COLOUR), (is_paired, PAIRED_COLOUR):
                self.scene().addPath(minutia_marks(sample.minutiae[shown]), overlays.pen(colour, 2))
            self._highlight = self.scene().addPath(QPainterPath(), overlays.pen(overlays.ROI_COLOUR, 3.5))
            self.describe = partial(overlays.readout, sample.analysis)
            self.frame(picture.boundingRect())
            self._mark()

    def set_editing(self, editing: bool) -> None:
        self.editing, self._chosen, self._draft = editing, None, None
        self.setDragMode(ZoomView.DragMode.NoDrag if editing else ZoomView.DragMode.ScrollHandDrag)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if editing else Qt.CursorShape.OpenHandCursor)
        self._mark()

    @property
    def _places(self) -> list[int]:
        """Of the chosen minutia, if it is still there."""
        if self.sample is None or self._chosen is None:
            return []
        return list(np.flatnonzero(points_of(self.sample.minutiae) == points_of(self._chosen))[:1])

    def _mark(self) -> None:
        shown = self._chosen if self._draft is None and self._places else self._draft
        if self._highlight:
            self._highlight.setPath(QPainterPath() if shown is None else minutia_marks(shown))

    def _replace(self, minutia: Array | None) -> None:
        removed, self._chosen = self._places, minutia
        self.edited.emit(removed, minutia)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (self.editing and self.sample and event.button() == Qt.MouseButton.LeftButton):
            super().mousePressEvent(event)
            return
        minutiae, self._pressed = self.sample.minutiae, self.place(event)
        heads = points_of(minutiae)
        apart = np.abs(np.array([heads, heads + TAIL * np.exp(1j * minutiae["angle"])]) - self._pressed)
        by_tail, nearest = np.unravel_index(apart.argmin(), apart.shape)
        held = apart.min() < max(GRIP / self.magnification, MARK_RADIUS)
        self._chosen = minutiae[[nearest]] if held else None
        self._aiming, self._draft = bool(by_tail or not held), None
        self._mark()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, dragging = self.place(event), self.editing and event.buttons() & Qt.MouseButton.LeftButton
        if dragging and (self._draft is not None or abs(point - self._pressed) * self.magnification >= LEAST_DRAG):
            head, angle, bifurcation = _parts(self._chosen) if self._chosen is not None else (self._pressed, 0.0, False)
            if self._aiming:
                self._draft = placed(head, float(np.angle(point - head)), bifurcation)
            else:
                self._draft = placed(head + point - self._pressed, angle, bifurcation)
            self._mark()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        draft, self._draft = self._draft, None
        if draft is not None and self.sceneRect().contains(to_qt(_parts(draft)[0])):
            self._replace(draft)
        self._mark()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = event.key(), event.text().lower()
        if not (self.editing and self.sample):
            super().keyPressEvent(event)
        elif text == "n":
            self._chosen = self.sample.minutiae[[sum(place + 1 for place in self._places) % len(self.sample.minutiae)]]
            self.ensureVisible(minutia_marks(self._chosen).boundingRect())
            self._mark()
        elif key == Qt.Key.Key_Insert:
            self._chosen = None
            self._replace(placed(self.middle, 0, False))
        elif self._places and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._replace(None)
        elif self._places and self._chosen is not None and (key in NUDGES or text in (*TURNS, "t")):
            head, angle, bifurcation = _parts(self._chosen)
            shift = NUDGES[Qt.Key(key)] if key in NUDGES else 0
            self._replace(placed(head + shift, angle + TURNS.get(text, 0), bifurcation != (text == "t")))
        else:
            super().keyPressEvent(event)


def _parts(minutia: Array) -> tuple[complex, float, bool]:
    ((x, y, angle, _, bifurcation),) = minutia.tolist()
    return complex(x, y), angle, bifurcation
