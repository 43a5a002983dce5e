"""A slap with a box round each finger, to move and resize by mouse or keyboard."""

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from fingerdesk.analysis.slaps import Box, Segmentation
from fingerdesk.gui.widgets.theme import ACCENT, ORANGE
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.model.prints import Finger

GRIP = 8  # px of the screen, within which an edge is caught
STEP, SMALLEST, USUAL = 10, 80, QPoint(280, 400)  # px of the picture
LABEL = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
EDGES = "left", "top", "right", "bottom"
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class BoxEditor(ZoomView):
    changed = Signal()  # a box, or which one is current

    def __init__(self) -> None:
        super().__init__(tr("The fingers' boxes"), "")
        self.boxes: list[Box] = []
        self.current = -1
        self._drag: tuple[Box, QPointF, tuple[str, ...]] | None = None  # as it was, from where, and by which edges

    def show_segmentation(self, segmentation: Segmentation) -> None:
        self.clear()
        self.frame(self.add_pixels(segmentation.pixels).boundingRect())
        self.boxes = list(segmentation.boxes)
        self.choose(0)

    def choose(self, place: int) -> None:
        self.current = min(max(place, 0), len(self.boxes) - 1)
        self.viewport().update()
        self.changed.emit()

    def add_box(self) -> None:
        corner = self.mapToScene(self.viewport().rect().center()).toPoint() - USUAL / 2
        self.boxes.append(Box(Finger.UNKNOWN, corner.x(), corner.y(), corner.x() + USUAL.x(), corner.y() + USUAL.y()))
        self.choose(len(self.boxes))

    def remove_box(self) -> None:
        if self.boxes:
            del self.boxes[self.current]
            self.choose(self.current)

    def name_box(self, finger: Finger) -> None:
        if self.boxes:
            self.boxes[self.current] = self.boxes[self.current]._replace(finger=finger)
            self.choose(self.current)

    def _move(self, box: Box, edges: tuple[str, ...], across: float, down: float) -> None:
        steps = zip(EDGES, box[1:5], (across, down) * 2, strict=True)
        left, top, right, bottom = (round(at + step * (edge in edges)) for edge, at, step in steps)
        moved = box._replace(left=left, top=top, right=right, bottom=bottom)
        if min(right - left, bottom - top) >= SMALLEST and self.sceneRect().contains(_rectangle(moved).center()):
            self.boxes[self.current] = moved
            self.choose(self.current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, grip = self.mapToScene(event.position().toPoint()), GRIP / self.transform().m11()
        for place in sorted(range(len(self.boxes)), key=lambda place: place != self.current):
            if _rectangle(box := self.boxes[place]).adjusted(-grip, -grip, grip, grip).contains(point):
                near = zip(EDGES, box[1:5], (point.x(), point.y()) * 2, strict=True)
                self._drag = box, point, tuple(edge for edge, at, to in near if abs(at - to) < grip) or EDGES
                self.choose(place)
                return
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            box, start, edges = self._drag
            shift = self.mapToScene(event.position().toPoint()) - start
            self._move(box, edges, shift.x(), shift.y())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.boxes and (way := ARROWS.get(Qt.Key(event.key()))):
            resizing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._move(self.boxes[self.current], EDGES[2:] if resizing else EDGES, STEP * way[0], STEP * way[1])
        elif event.key() == Qt.Key.Key_Delete:
            self.remove_box()
        elif event.key() == Qt.Key.Key_Space and self.boxes:
            self.choose((self.current + 1) % len(self.boxes))
        else:
            super().keyPressEvent(event)

    def drawForeground(self, painter: QPainter, _area: QRectF | object) -> None:
        painter.resetTransform()  # lines and labels keep their size at any zoom
        for place, box in enumerate(self.boxes):
            outline = self.mapFromScene(_rectangle(box)).boundingRect()
            colour, words = QColor(ORANGE if place == self.current else ACCENT), box.finger.words
            painter.setPen(QPen(colour, 2))
            painter.drawRect(outline)
            tag = painter.fontMetrics().boundingRect(outline, LABEL, words).adjusted(-3, 0, 3, 0)
            painter.fillRect(tag, colour)
            painter.setPen(QColor("white"))
            painter.drawText(tag, LABEL, words)


def _rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)
