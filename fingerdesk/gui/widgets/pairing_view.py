"""Two prints side by side, their paired minutiae joined."""

from PySide6.QtCore import QRectF

from fingerdesk.desk.pairing import Pairing
from fingerdesk.gui.widgets import overlays
from fingerdesk.gui.widgets.picture import ZoomView
from fingerdesk.gui.widgets.theme import ACCENT, tinted
from fingerdesk.language import tr

GAP = 40  # px between the prints


class PairingView(ZoomView):
    def __init__(self) -> None:
        super().__init__("", "")
        self.setAccessibleName(tr("The two prints side by side"))
        self.hint = tr("The print and the chosen person's appear here, side by side.")

    def show_pairing(self, pairing: Pairing | None) -> None:
        self.clear()
        if pairing is None:
            return
        height = max(pairing.probe.picture.shape[0], pairing.enrolled.picture.shape[0])
        left, ends = 0.0, []
        for sample, paired in zip((pairing.probe, pairing.enrolled), pairing.pairs.T, strict=True):
            corner = complex(left, (height - sample.picture.shape[0]) / 2)
            minutiae = sample.minutiae[paired]
            marks = self.scene().addPath(overlays.minutia_marks(minutiae), overlays.pen(overlays.MINUTIA_COLOUR))
            marks.setZValue(2)
            for item in self.add_pixels(sample.picture), marks:
                item.setPos(corner.real, corner.imag)
            ends.append(corner + minutiae["x"] + 1j * minutiae["y"])
            left += sample.picture.shape[1] + GAP
        joins = overlays.pen(ACCENT, 1)
        joins.setColor(tinted(ACCENT, 170))
        self.scene().addPath(overlays.lines(*ends), joins)
        self.frame(QRectF(0, 0, left - GAP, height))
