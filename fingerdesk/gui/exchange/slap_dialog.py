"""Shows where the fingers of a slap or a card were found, for correction."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.analysis.slaps import Segmentation
from fingerdesk.desk.exchange.fingers import corrected_fingers, segment_file
from fingerdesk.files.positions import Slap
from fingerdesk.gui.exchange.box_editor import BoxEditor
from fingerdesk.gui.exchange.preview import Preview
from fingerdesk.gui.widgets.labels import finger_name
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, label, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import capitalized, tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Finger

TakeSlap = Callable[[Sample], object]


class SlapDialog(Preview):
    def __init__(self, workspace: Workspace, parent: QWidget, path: Path, take_slap: TakeSlap) -> None:
        super().__init__(workspace, parent, path, tr("Slap or card"), tr("Use these fingers"))
        self._take_slap = take_slap
        self._segmentation: Segmentation | None = None
        self._kind = chooser("", {tr("Not stated"): None} | {capitalized(slap.words): slap.value for slap in Slap})
        self._finger = chooser("", {finger_name(finger): int(finger) for finger in Finger})
        self.editor = BoxEditor()
        self._remove = button(tr("&Remove box"), self.editor.remove_box, "minus")
        controls = row(
            label(tr("&Image shows"), of=self._kind),
            self._kind,
            STRETCH,
            label(tr("&Finger in the box"), of=self._finger),
            self._finger,
            button(tr("&Add box"), self.editor.add_box, "plus"),
            self._remove,
        )
        keys = tr("Drag a box or its edges. Space goes to the next; arrows move it, and with Shift resize it.")
        self._lay_out(controls, (self.editor, 1), foot=(label(keys, "muted", wrap=True), 1))
        self._kind.activated.connect(self._read)
        self._finger.activated.connect(lambda: self.editor.name_box(Finger(self._finger.currentData())))
        self.editor.changed.connect(self._describe)
        self._read()

    def _read(self) -> None:
        slap, options = Slap(kind) if (kind := self._kind.currentData()) else None, self._workspace.read_options
        self._wait()
        self._lane.run("", lambda _: segment_file(self._path, options, slap), self._show, self._refuse)

    def _show(self, segmentation: Segmentation) -> None:
        self._segmentation = segmentation
        self.editor.show_segmentation(segmentation)
        self.editor.setFocus()

    def _describe(self) -> None:
        boxes = self.editor.boxes
        self._lane.forget()
        for control in self._finger, self._remove, self._go:
            control.setEnabled(bool(boxes and self._segmentation))
        title = tr("Fingers marked: {0}").format(len(boxes))
        if boxes:
            self._finger.setCurrentIndex(self._finger.findData(int(boxes[self.editor.current].finger)))
        if not boxes:
            self.banner.announce("warning", "alert", title, tr("Add a box round each fingertip."))
        elif all(box.finger for box in boxes):
            self.banner.announce(
                "good", "check-circle", title, tr("Check each box and its name. A missing finger needs none.")
            )
        else:
            self.banner.announce("warning", "help-circle", title, tr("Say what the image shows, or name each finger."))

    def _proceed(self) -> None:
        def hand_over(fingers: Sample) -> None:
            self.accept()
            self._take_slap(fingers)

        if self._segmentation:
            marked = self._segmentation._replace(boxes=self.editor.boxes.copy())
            self._wait()
            self._lane.run("", lambda _: corrected_fingers(marked, str(self._path)), hand_over, self._refuse)
