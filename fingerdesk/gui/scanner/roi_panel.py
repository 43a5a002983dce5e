"""The ROI and core-point viewer."""

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QGraphicsItem, QGraphicsPathItem, QGridLayout

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.roi import LARGEST_ROI_SIZE, SMALLEST_ROI_SIZE
from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.widgets.labels import pattern_name
from fingerdesk.gui.widgets.parts import STRETCH, button, column, label, number, row
from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.methods.moments import Moments
from fingerdesk.reports.marks import MINUTIA_COLOUR, lines, minutia_marks, to_qt

GRIP = 14  # screen pixels from the core within which a press takes hold of it
NUDGES = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}


class CoreView(ZoomView):
    core_moved = Signal(object)

    def __init__(self) -> None:
        super().__init__("", "")
        self.setAccessibleName(tr("The print, with its core and ROI"))
        self.setToolTip(tr("Drag the orange cross, or use the arrow keys, to move the core. Scroll to zoom."))
        self.layers: dict[str, QGraphicsItem] = {}
        self._analysis: Analysis | None = None
        self._dragging = False
        self.describe = lambda point: overlays.readout(self._analysis, point)

    def show_analysis(self, analysis: Analysis | None, method: Moments) -> None:
        if not (analysis and self._analysis and analysis.print is self._analysis.print):
            self._draw(analysis)
        self._analysis = analysis
        if analysis and isinstance(roi := self.layers["roi"], QGraphicsPathItem):
            roi.setPath(overlays.roi_outline(method.side, method.of_flow))
            roi.setPos(to_qt(method.centre(analysis)))

    def _draw(self, analysis: Analysis | None) -> None:
        self.layers = {}
        self.clear()
        if analysis:
            add, pen = self.scene().addPath, overlays.pen
            picture = self.add_pixels(analysis.pixels)
            self.layers = {
                "mask": self.add_pixels(overlays.mask_shade(analysis), CELL),
                "flow": add(overlays.orientation_strokes(analysis), pen(overlays.ORIENTATION_COLOUR)),
                "minutiae": add(minutia_marks(analysis.minutiae), pen(MINUTIA_COLOUR, 1.3)),
                "singular": add(overlays.singular_marks(analysis), pen(overlays.POINT_COLOUR, 2.5)),
                "roi": add(lines([], []), pen(overlays.ROI_COLOUR, 2.5)),
            }
            self.frame(QRectF(picture.boundingRect()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._analysis and self.layers["roi"].isVisible():
            self._dragging = (
                self.mapFromScene(to_qt(self._analysis.core)) - event.position().toPoint()
            ).manhattanLength() < 2 * GRIP
        if not self._dragging:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._move_core(self.place(event))
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._analysis and event.key() in NUDGES:
            self._move_core(self._analysis.core + NUDGES[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def _move_core(self, point: complex) -> None:
        if self.sceneRect().contains(to_qt(point)):
            self.core_moved.emit(point)


class RoiPanel(QFrame):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._bench = bench
        self.view = CoreView()
        self.view.tools.filled = self
        self.setAccessibleName(tr("The viewer"))
        self.summary = label(role="muted")
        self._reset = button(tr("Reset core"), lambda: bench.move_core(None))
        self._size = size = number(bench.moments.side, SMALLEST_ROI_SIZE, LARGEST_ROI_SIZE, 8, tr(" px"))
        names = {
            "roi": tr("ROI"),
            "singular": tr("Cores, deltas"),
            "minutiae": tr("Minutiae"),
            "flow": tr("Ridge flow"),
            "mask": tr("Mask"),
        }
        self._switches = {layer: QCheckBox(name) for layer, name in names.items()}
        switches = QGridLayout()
        switches.setVerticalSpacing(2)
        for place, (layer, switch) in enumerate(self._switches.items()):
            switch.setChecked(bool(bench.settings.value(f"overlays/{layer}", layer in ("roi", "singular"), bool)))
            switch.toggled.connect(lambda shown, layer=layer: self._switch(layer, shown))
            switches.addWidget(switch, *divmod(place, 3))
        heading = row(label(tr("ROI and core"), "heading"), STRETCH, self.summary)
        controls = row(label(tr("ROI size w"), of=size), size, STRETCH, self._reset)
        self.setLayout(column(heading, (self.view, 1), switches, controls, margin=10, spacing=6))

        size.valueChanged.connect(lambda side: bench.set_moments(roi_size=side))
        self.view.core_moved.connect(bench.move_core)
        bench.print_changed.connect(self._refresh)
        self._refresh()

    def _switch(self, layer: str, shown: bool) -> None:
        self._bench.settings.setValue(f"overlays/{layer}", shown)
        self._refresh()

    def _refresh(self) -> None:
        analysis = self._bench.analysis
        waiting = tr("A print's core and region of interest appear here.")
        self.view.hint = tr(NO_IMAGE) if self._bench.sample else waiting
        self.view.show_analysis(analysis, self._bench.moments)
        with QSignalBlocker(self._size):
            self._size.setValue(self._bench.moments.side)
        for layer, item in self.view.layers.items():
            item.setVisible(self._switches[layer].isChecked())
        self._reset.setEnabled(analysis is not None and analysis.chosen_core is not None)
        summary = tr("{0}, {1} minutiae")
        self.summary.setText(summary.format(pattern_name(analysis.pattern), len(analysis.minutiae)) if analysis else "")
