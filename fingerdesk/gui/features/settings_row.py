"""The settings of `moments`, which every page and the Identify tab follow."""

from PySide6.QtWidgets import QWidget

from fingerdesk.gui.bench import Bench
from fingerdesk.gui.widgets.parts import STRETCH, chooser, label, number, row, switch
from fingerdesk.language import tr
from fingerdesk.methods.vote import DEFAULT_K


class SettingsRow(QWidget):
    def __init__(self, bench: Bench, with_gallery: bool) -> None:
        super().__init__()
        self.k = number(DEFAULT_K, 1, 25)
        picture = chooser(tr("Picture"), {tr("Ridge flow"): "flow", tr("Raw grey"): "grey"})
        picture.setToolTip(tr("What the moments are taken of. The paper's raw grey mostly measures finger pressure."))
        count = chooser(tr("Invariants"), {tr("All twelve"): 12, tr("Hu's seven"): 7})
        by_class = switch(tr("Prefer the print's class"), True, lambda on: bench.set_moments(within_class=on))
        own = label(tr("Pi&cture"), of=picture), picture, label(tr("&Invariants"), of=count), count
        searching = (label(tr("&Neighbours"), of=self.k), self.k, by_class) if with_gallery else ()
        self.setLayout(row(*own, *searching, STRETCH))
        picture.activated.connect(lambda: bench.set_moments(picture=picture.currentData()))
        count.activated.connect(lambda: bench.set_moments(count=count.currentData()))
        bench.print_changed.connect(lambda: picture.setCurrentIndex(picture.findData(bench.moments.picture)))
