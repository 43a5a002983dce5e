"""Any two prints compared: side by side, overlaid, paired, and by every method."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from fingerdesk.evaluation.comparison import Comparison
from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.compare.overlay_view import OverlayView
from fingerdesk.gui.compare.scores_page import ScoresPage
from fingerdesk.gui.compare.slot import Slot
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import Banner, button, column, framed, label, pages, row, switch, unmirrored
from fingerdesk.gui.widgets.views.pairing_view import PairingView
from fingerdesk.gui.widgets.views.plots import Deferred
from fingerdesk.language import tr
from fingerdesk.methods.frame import Frame
from fingerdesk.model.verdict import Decision


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class CompareTab(QWidget):
    compared = Signal(object)  # a Comparison, or None

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._lane = Lane(bench.jobs)
        self.comparison: Comparison | None = None
        self.slots = Slot(bench, tr("First print")), Slot(bench, tr("Second print"))
        self._corrected: list[Slot] = []  # in the order of their corrections
        self._following = False
        self.banner, self._overlay, self._pairing = Banner(), OverlayView(), PairingView()
        self._pairing.hint = tr("Choose two prints.")
        self._linked = switch(tr("Link the zoom"), True)
        self._undo = button(tr("Undo"), self._take_back, "undo")
        self._undo.setEnabled(False)
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        self._legend, self._score = label(role="muted", wrap=True), label(role="heading")
        self._score.setAccessibleName(tr("Score"))  # for when the banner is covered
        editing = switch(tr("Correct minutiae"), False, self._set_editing)
        views = unmirrored(row(*((slot.view, 1) for slot in self.slots)))
        both = framed(
            column(
                (views, 1),
                row(self._linked, editing, self._undo, (self._legend, 1), self._score, spacing=12),
                spacing=6,
            )
        )
        both.setAccessibleName(tr("Side by side"))
        key = tr(
            "The first print is blue, the second orange, and ridges that coincide are dark. Green marks the pairs."
        )
        self.pages = pages(
            {
                tr("Side by side"): framed(column(both)),
                tr("Overlaid"): framed(column((self._overlay, 1), label(key, "muted", wrap=True))),
                tr("Paired"): framed(column(self._pairing)),
                tr("Scores and moments"): Deferred(lambda: ScoresPage(bench, self.comparison, self.compared)),
            }
        )
        self.setLayout(
            column(
                unmirrored(row(*((slot, 1) for slot in self.slots))), self.banner, (self.pages, 1), margin=10, spacing=6
            )
        )

        for side, slot in enumerate(self.slots):
            slot.view.tools.filled = both
            slot.view.moved.connect(partial(self._follow, side))
            slot.changed.connect(partial(self._compare, slot))
        bench.comparison_wanted.connect(self.open_sources)
        self._set_editing(False)
        self._show(None, False)

    def open_sources(self, first: Source, second: Source) -> None:
        for slot, source in zip(self.slots, (first, second), strict=True):
            slot.load(source)

    def open_paths(self, paths: list[Path]) -> None:
        """Two fill both sides. One fills the first if that is empty, and otherwise the second."""
        for slot, path in zip(self.slots[len(paths) == 1 and self.slots[0].source is not None :], paths, strict=False):
            slot.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """A folder is left to the window."""
        event.setAccepted(any(not path.is_dir() for path in dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        if len(paths := dropped_paths(event)) == 1:
            self.slots[event.position().x() > self.width() / 2].open(paths[0])
        else:
            self.open_paths(paths)

    def _set_editing(self, editing: bool) -> None:
        for slot in self.slots:
            slot.view.set_editing(editing)
        how = tr(
            "Drag a minutia to move it, its tail to turn it, bare skin to add one. Delete removes; T changes the type."
        )
        self._legend.setText(how if editing else tr("Blue minutiae are paired, and red are not."))

    def _take_back(self) -> None:
        self._corrected.pop().undo()

    def _compare(self, changed: Slot, corrected_only: bool) -> None:
        self._lane.forget()
        first, second = (slot.sample for slot in self.slots)
        corrections = max(len(changed.history) - 1, 0)
        if corrections > self._corrected.count(changed):
            self._corrected.append(changed)
        elif not corrections:
            self._corrected = [slot for slot in self._corrected if slot is not changed]
        self._undo.setEnabled(bool(self._corrected))
        if corrected_only:
            changed.view.show_sample(changed.sample)
        else:
            self._show(None, False)
        if first and second:
            self._lane.run("", lambda _: Comparison.of(first, second), lambda found: self._show(found, corrected_only))

    def _show(self, comparison: Comparison | None, keep_zoom: bool) -> None:
        self.comparison = comparison
        permits = [slot.source.permits if slot.source else () for slot in self.slots]
        for side, slot in enumerate(self.slots):
            slot.view.show_sample(slot.sample, comparison.pairs[:, side] if comparison else None)
            slot.view.private = permits[side]
        self._overlay.private = self._pairing.private = permits[0] + permits[1]
        self._overlay.show_comparison(comparison, keep_zoom)
        self._pairing.show_pairing(comparison, keep_zoom)
        self._score.setText(tr("Score {0:.1f}").format(comparison.score) if comparison else "")
        self.compared.emit(comparison)
        if comparison is None:
            advice = tr("From files or the registry. Nothing is enrolled, and no visit is recorded.")
            self.banner.announce("neutral", "compare", tr("Choose two prints"), advice)
            return
        tone, icon_name, title = {
            Decision.MATCH: ("good", "check-circle", tr("The same finger")),
            Decision.REVIEW: ("warning", "help-circle", tr("Too close to say")),
            Decision.NO_MATCH: ("bad", "close-circle", tr("No match")),
        }[comparison.decision]
        facts = tr("Score {0:.1f}, with {1} minutiae paired. {2}")
        self.banner.announce(
            tone, icon_name, title, facts.format(comparison.score, len(comparison.pairs), comparison.reason)
        )

    def _follow(self, side: int) -> None:
        """The other view shows the same skin at the same size."""
        leader, other = self.slots[side].view, self.slots[1 - side].view
        if self._following or not (self.comparison and self._linked.isChecked()):
            return
        self._following = True
        if leader.fitted:
            other.fit()
        else:
            frame = self.comparison.alignment or Frame()
            other.look_at(
                frame.on_print(leader.middle) if side else frame.in_picture(leader.middle), leader.magnification
            )
        self._following = False
