"""The twelve moments: the picture they are taken of, their values beside a person's, and what they do in a search."""

from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QSlider, QSpinBox, QStackedWidget

from fingerdesk.analysis import Analysis
from fingerdesk.desk.inspection import explanation, moment_table, printed_moments
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.features.live_page import LivePage
from fingerdesk.gui.features.moment_plots import NAMES, NOTHING, LogPlot, SharesPlot, StandardPlot
from fingerdesk.gui.people.picker import PersonPicker
from fingerdesk.gui.widgets.parts import button, chooser, column, framed, label, row, switch
from fingerdesk.gui.widgets.tables import Number, Table
from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.explaining import Explanation, moved
from fingerdesk.methods.moments.invariants import as_printed, invariants
from fingerdesk.model.prints import Array
from fingerdesk.model.records import Impression
from fingerdesk.reports.marks import to_qt

MOST_NAMED = 5  # neighbours, under the plots; hovering names them all
FARTHEST_TURN, DETENT = 90, 2  # degrees either way; within the second, the print is left as it is
SHIFT_A_DEGREE = 0.45 + 0.2j  # px
SEEN = 180  # px round the core that the small view of the print shows
SIDE_WIDTH = 170  # screen pixels, of the two small views
PRINTED_NAMES = [f"Q{number}" for number in range(1, 13)]


class Taken(NamedTuple):
    """The moments of the print, wherever the slider has put it."""

    analysis: Analysis
    method: Moments
    degrees: int
    picture: Array
    values: Array
    printed: Array
    before: Array  # a row of the unmoved print's values, if it has moved


def take_moments(analysis: Analysis, method: Moments, degrees: int) -> Taken:
    now = moved(analysis, degrees, degrees * SHIFT_A_DEGREE)
    roi, before = method.roi(now), method.values(analysis)[None] if degrees else NOTHING
    return Taken(now, method, degrees, method.shown(roi), invariants(roi), as_printed(roi), before)


class MomentsPage(LivePage):
    def __init__(self, bench: Bench, k: QSpinBox) -> None:
        super().__init__(bench)
        self._k, self._taking, self._searching, self._reading = k, self.follower(), self.follower(), self.follower()
        self._taken: Taken | None = None
        self._found: Explanation | None = None
        self._as_printed: dict[object, Array] = {}  # the chosen person's values, which no gallery holds

        workspace = self.enrolled.workspace
        self.picker = PersonPicker(workspace) if workspace else None
        self._picture, self._print = (
            ZoomView(tr("What the moments are taken of"), ""),
            ZoomView(tr("The moved print"), ""),
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-FARTHEST_TURN, FARTHEST_TURN)
        self._motion = label(role="muted", wrap=True)
        self._motion.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        titles = tr("This print"), tr("The person") if workspace else ""
        self.standard, self.logs = StandardPlot(*titles, typical=not workspace), LogPlot(*titles)
        self._which = label(role="muted")
        self.shares, self._neighbours = SharesPlot(), label(role="muted", wrap=True)
        self._scale = chooser(tr("Scale"), {tr("Standardized"): 0, tr("Signed logs"): 1})
        self._plots = QStackedWidget()
        for plot in self.standard, self.logs:
            self._plots.addWidget(framed(column(plot)))
        self._printed = switch(tr("As the paper prints them"), False, self._show_as_printed)
        self._printed.setToolTip(tr("Equations 9.1 to 9.5 of Lafta and Abbas on raw grey, which change as it turns"))
        headings = [tr("Invariant"), tr("This print"), *([tr("Their median")] if workspace else [])]
        columns = {heading: itemgetter(place) for place, heading in enumerate(headings)}
        self.table = Table(tr("The twelve moments' values"), columns, [7, 0, 0][: len(columns)], private=False)

        moving = label(tr("&Turn and shift"), of=self.slider), self.slider, self._motion
        pictures = framed(column((self._picture, 1), (self._print, 1), *moving, spacing=4))
        pictures.setFixedWidth(SIDE_WIDTH)
        actions = row(button(tr("Copy values"), self.table.copy))
        choosing, plots = row(self._scale, self._printed), column((self._plots, 3), spacing=6)
        values = framed(column((self.table, 1), actions, spacing=6))
        values.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * (13 * len(columns) - 2)))
        self.setLayout(page := column(choosing, (row(pictures, (plots, 1), values), 1), spacing=6))
        if self.picker:
            actions.addWidget(button(tr("Export everyone's…"), self._export))
            choosing.addLayout(row(label(tr("Compare &with"), of=self.picker), (self.picker, 1), self._which), 1)
            plots.addWidget(self.shares, 2)
            page.addWidget(self._neighbours)
            self.picker.picked.connect(self.refresh)
            self.enrolled.on_handover(self.picker.clear)
        else:
            choosing.addStretch()

        for changed in self.slider.valueChanged, k.valueChanged:
            changed.connect(self.refresh)
        self._scale.currentIndexChanged.connect(self._plots.setCurrentIndex)
        self._scale.currentIndexChanged.connect(self._show_values)
        bench.arrived.connect(lambda: self.slider.setValue(0))

    def _show_as_printed(self, printed: bool) -> None:
        self._scale.setEnabled(not printed)
        if printed:
            self._scale.setCurrentIndex(1)
            self.bench.set_moments(picture="grey")
        else:
            self.refresh()

    def inspect(self, analysis: Analysis) -> None:
        method, degrees = self.bench.moments, self.slider.value() * (abs(self.slider.value()) > DETENT)
        if method.of_flow:
            self._printed.setChecked(False)
        self._taking.run(
            "",
            lambda _: take_moments(analysis, method, degrees),
            self._take,
            lambda error: self._motion.setText(explain(error)),
        )

    def _take(self, taken: Taken) -> None:
        """The print's own values are drawn at once; the search may have a gallery to prepare."""
        if not self._taken or self._taken.method != taken.method:
            self._found = None
            for plot in self.standard, self.shares:
                plot.set_hint(tr("Working…"))
        self._taken = taken
        desk, person, k = self.enrolled.desk, self.picker.person if self.picker else None, self._k.value()
        self._searching.run(
            tr("Preparing moments"),
            partial(explanation, desk, taken.analysis, taken.method, k, person),
            self._take_search,
        )
        self._show_pictures(taken)
        self._show_values()

    @property
    def _finger(self) -> list[Impression]:
        """The chosen person's nearest."""
        person, keys = self.picker and self.picker.person, self._found.chosen_keys if self._found else ()
        return [impression for impression in person.impressions if impression.key in keys] if person else []

    def _whose(self, taken: Taken) -> object:
        return taken.method, *self._finger

    def _read_printed(self, taken: Taken) -> None:
        desk, finger, key = self.enrolled.desk, self._finger, self._whose(taken)
        if desk and self._printed.isChecked() and key not in self._as_printed:
            self._reading.run(
                tr("Reading prints"), lambda _: {key: printed_moments(desk, finger, taken.method)}, self._take_printed
            )

    def _take_printed(self, values: dict[object, Array]) -> None:
        self._as_printed = values
        self._show_values()

    def _take_search(self, found: Explanation | None) -> None:
        self._found = found
        self._which.setText(
            tr("Their nearest finger: {0}").format(self._finger[0].finger.words) if self._finger else ""
        )
        if not found:
            self._scale.setCurrentIndex(1)
        self.standard.set_hint(
            "" if found else tr("Raw grey is standardized against the enrolled, and there are none.")
        )
        searched = found is not None and len(found.shares) > 0
        self.shares.set_hint("" if searched else tr("Enroll someone to see what sets this print apart from theirs."))
        if found and (taken := self._taken):
            own = taken.values[: taken.method.count], found.chosen, taken.before[:, : taken.method.count]
            values, chosen, before = map(found.space.standardized, own)
            self.standard.show_values(values, found.everyone, chosen, before)
            self._read_printed(taken)
        if not searched:
            self._neighbours.clear()
        elif found:
            names = [self.enrolled.name(person) for person in found.neighbours.persons.tolist()]
            self.shares.show_shares(found.shares, names)
            words = tr("No. {0}: {1}, {2:.1f} away"), tr("No. {0}: {1}, {2:.1f} away, of another class")
            listed = zip(range(1, MOST_NAMED + 1), names, found.distances, found.other_class.tolist(), strict=False)
            self._neighbours.setText("   ·   ".join(words[other].format(*facts) for *facts, other in listed))
        self._show_values()

    def _show_pictures(self, taken: Taken) -> None:
        analysis, method, degrees = taken.analysis, taken.method, taken.degrees
        centre, shift = method.centre(analysis), degrees * SHIFT_A_DEGREE
        frame = Frame.round(centre, method.side, len(taken.picture))
        for view, pixels in (self._picture, taken.picture), (self._print, analysis.pixels):
            view.clear(keep_zoom=True)
            view.add_pixels(pixels)
        self._picture.describe = lambda point: overlays.readout(analysis, frame.on_print(point))
        self._picture.frame(self._picture.scene().itemsBoundingRect())
        self._print.describe = partial(overlays.readout, analysis)
        outline = overlays.roi_outline(method.side, method.of_flow).translated(to_qt(centre))
        self._print.scene().addPath(outline, overlays.pen(overlays.ROI_COLOUR))
        self._print.frame(QRectF(*(to_qt(centre - shift + way * SEEN * (1 + 1j)) for way in (-1, 1))))
        motion = tr("{0}° and {1:.0f} px. Rings mark the values before.").format(degrees, abs(shift))
        self._motion.setText(motion if degrees else tr("Invariants stay still as the print moves."))

    def _show_values(self) -> None:
        if not (taken := self._taken):
            return
        found, count = self._found, taken.method.count
        names, values, chosen = NAMES[:count], taken.values[:count], found.chosen if found else NOTHING[:, :count]
        if self._printed.isChecked():
            names, values = PRINTED_NAMES, taken.printed
            chosen = self._as_printed.get(self._whose(taken), NOTHING)
        if self.logs.isVisibleTo(self):
            self.logs.show_values(names, values, chosen)
        medians = [Number(one, ".4e") for one in np.median(chosen, axis=0)] if len(chosen) else [""] * len(names)
        if (rows := list(zip(names, (Number(one, ".4e") for one in values), medians, strict=True))) != self.table.rows:
            self.table.set_rows(rows)

    def _export(self) -> None:
        if desk := self.enrolled.desk:
            rows = partial(moment_table, desk, self.bench.moments, self._printed.isChecked())
            self.bench.saver.save(
                self, "moments.csv", lambda path, inputs, progress: write_table(path, rows(progress), inputs)
            )
