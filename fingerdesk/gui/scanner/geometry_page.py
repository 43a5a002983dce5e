"""A reader's rotation and scale, and their calibration against a ruler."""

from dataclasses import replace

from PySide6.QtCore import QLineF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGraphicsLineItem, QWidget

from fingerdesk.capture.readers.geometry import STRETCH_RANGE, Geometry
from fingerdesk.capture.readers.reader import Reader
from fingerdesk.gui.widgets.dialogs import tell
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, column, label, row
from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Print


class MeasuringView(ZoomView):
    """Dragging draws a line."""

    def __init__(self) -> None:
        super().__init__("", "")
        self.setAccessibleName(tr("The reader's picture"))
        self.hint = tr("The reader's picture appears here when something touches the glass.")
        self.setDragMode(ZoomView.DragMode.NoDrag)
        self._line: QGraphicsLineItem | None = None

    @property
    def line(self) -> complex:
        return complex(self._line.line().dx(), self._line.line().dy()) if self._line else 0

    def show_print(self, print_: Print) -> None:
        self.clear()
        self.frame(self.add_pixels(print_.pixels).boundingRect())
        self._line = self.scene().addLine(QLineF(), overlays.pen(overlays.ROI_COLOUR, 3))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._line:
            start = self.mapToScene(event.position().toPoint())
            self._line.setLine(QLineF(start, start))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._line and event.buttons():
            self._line.setLine(QLineF(self._line.line().p1(), self.mapToScene(event.position().toPoint())))


class GeometryPage(QWidget):
    def __init__(self, reader: Reader, in_use: Geometry) -> None:
        super().__init__()
        self._in_use = in_use  # the pictures that arrive have it
        self._turn = chooser(tr("Rotation"), {f"{90 * turns}°": turns for turns in range(4)})
        self._across, self._down = (
            QDoubleSpinBox(minimum=STRETCH_RANGE[0], maximum=STRETCH_RANGE[1], decimals=3, singleStep=0.01)
            for _ in range(2)
        )
        self._length = QDoubleSpinBox(minimum=2, maximum=50, value=10, decimals=1, suffix=tr(" mm"))
        self.view = MeasuringView()
        how = tr(
            "Until it is calibrated, the {0} is at a nominal 500 dpi. Press a ruler or a grid on the glass, "
            "drag a line between two marks, give its true length and calibrate: once across, once down. "
            "Do this before enrolling anyone."
        )
        settings = row(
            label(tr("&Rotation"), of=self._turn),
            self._turn,
            label(tr("Scale &across"), of=self._across),
            self._across,
            label(tr("Scale &down"), of=self._down),
            self._down,
            STRETCH,
            button(tr("Reset"), lambda: self._show(Geometry())),
        )
        measuring = row(
            label(tr("The &line's true length"), of=self._length),
            self._length,
            button(tr("Calibrate"), self._calibrate),
            STRETCH,
        )
        self.setLayout(
            column(settings, label(how.format(reader.name), "muted", wrap=True), (self.view, 1), measuring, margin=12)
        )
        self._turn.activated.connect(self._swap_scales)
        self._show(in_use)

    @property
    def chosen(self) -> Geometry:
        return Geometry(self._turn.currentIndex(), self._across.value(), self._down.value())

    def _show(self, geometry: Geometry) -> None:
        self._shown_turns = geometry.quarter_turns
        self._turn.setCurrentIndex(geometry.quarter_turns)
        self._across.setValue(geometry.across)
        self._down.setValue(geometry.down)

    def _swap_scales(self, turns: int) -> None:
        now = self.chosen
        self._show(replace(now, across=now.down, down=now.across) if (turns - self._shown_turns) % 2 else now)

    def _calibrate(self) -> None:
        line, now = self.view.line, self.chosen
        if not line or now.quarter_turns != self._in_use.quarter_turns:
            tell(
                self,
                tr("Calibrate"),
                tr("Save the new rotation first.") if line else tr("Drag a line on the picture first."),
            )
            return
        try:
            measured = self._in_use.calibrated(line, self._length.value())
        except FingerdeskError as error:
            tell(self, tr("Calibrate"), str(error))
            return
        self._show(
            replace(now, across=measured.across)
            if abs(line.real) >= abs(line.imag)
            else replace(now, down=measured.down)
        )
