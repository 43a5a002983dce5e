"""A method's stages as pictures, the chosen one large."""

from functools import partial

from PySide6.QtCore import QSize, Qt

from fingerdesk.analysis import Analysis
from fingerdesk.desk.inspection import stages
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.features.live_page import LivePage
from fingerdesk.gui.widgets.parts import STRETCH, chooser, column, label, row, text_box
from fingerdesk.gui.widgets.thumbnails import Thumbnails
from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import Stage


class StagesPage(LivePage):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._working = self.follower()
        self._stages: list[Stage] = []
        self._analysis: Analysis | None = None
        self._method = chooser(tr("Method"), {name: name for name in METHODS})
        self._pictures = Thumbnails(tr("The method's stages"), tr("Working…"), QSize(120, 96))
        self._pictures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pictures.setFixedWidth(2 * self._pictures.gridSize().width() + 24)
        self.view = ZoomView(tr("The chosen stage"), "")
        self._notes = text_box(tr("Notes on the stages"))
        choosing = row(label(tr("&Method"), of=self._method), self._method, STRETCH)
        self.setLayout(row(column(choosing, (self._pictures, 1)), (column((self.view, 3), (self._notes, 1)), 1)))
        self._method.currentIndexChanged.connect(self._start_over)
        self._pictures.currentRowChanged.connect(self._enlarge)

    def _start_over(self) -> None:
        self._working.forget()
        self._show(None, [])
        self.refresh()

    def inspect(self, analysis: Analysis) -> None:
        method = self.bench.method(self._method.currentData())
        work = partial(stages, self.enrolled.desk, analysis, method)
        self._working.run(tr("Preparing {0}").format(method.name), work, partial(self._show, analysis))

    def _show(self, analysis: Analysis | None, found: list[Stage]) -> None:
        chosen = max(self._pictures.currentRow(), 0)
        self._analysis, self._stages = analysis, found
        self._pictures.set_pictures((stage.picture, stage.title) for stage in found)
        self._pictures.setCurrentRow(min(chosen, len(found) - 1))
        lines = []
        for stage in (stage for stage in found if stage.notes):
            name = "" if stage.person is None else self.enrolled.name(stage.person)
            lines += [stage.title + (name and f": {name}"), *(f"    {note}" for note in stage.notes)]
        self._notes.setPlainText("\n".join(lines))
        self._notes.setVisible(bool(lines))

    def _enlarge(self, place: int) -> None:
        self.view.clear()
        if 0 <= place < len(self._stages):
            frame, analysis = self._stages[place].frame, self._analysis
            self.view.setWindowTitle(self._stages[place].title)
            self.view.describe = lambda point: overlays.readout(
                *((analysis, frame.on_print(point)) if frame else (None, point))
            )
            self.view.frame(self.view.add_pixels(self._stages[place].picture).boundingRect())
