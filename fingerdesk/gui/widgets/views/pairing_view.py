"""Two prints side by side, their paired minutiae joined."""

from PySide6.QtCore import QRectF

from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.reports.marks import JOIN_COLOUR, PAIRED_COLOUR, to_qt
from fingerdesk.reports.pairing import Paired, SideBySide


class PairingView(ZoomView):
    def __init__(self) -> None:
        hint = tr("The print and the chosen person's appear here, side by side.")
        super().__init__(tr("The two prints side by side"), hint)
        self.private = True

    def show_pairing(self, pairing: Paired | None, keep_zoom: bool = False) -> None:
        self.clear(keep_zoom)
        if pairing is None:
            return
        layout, samples = SideBySide.of(pairing), (pairing.probe, pairing.enrolled)
        for sample, corner in zip(samples, layout.corners, strict=True):
            self.add_pixels(sample.picture).setPos(to_qt(corner))
        self.scene().addPath(layout.joins, overlays.pen(JOIN_COLOUR, 1))
        for marks in layout.marks:
            self.scene().addPath(marks, overlays.pen(PAIRED_COLOUR))

        def describe(point: complex) -> str:
            side = int(point.real >= layout.corners[1].real - 0.5)
            return overlays.readout(samples[side].analysis, point - layout.corners[side])

        self.describe = describe
        self.frame(QRectF(0, 0, layout.width, layout.height))
