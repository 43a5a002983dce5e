"""Two hands, palms down, that show which finger is next and which are done."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from fingerdesk.gui.widgets.labels import finger_name
from fingerdesk.gui.widgets.theme import ACCENT, TONES, icon
from fingerdesk.language import tr
from fingerdesk.model.prints import Finger

WIDTH, HEIGHT = 400, 205  # of the drawing, which is scaled to fit
# The right hand's fingers from thumb to little: the knuckle's x and y, length, and lean in degrees.
SHAPES = [(82, 160, 74, -42), (84, 112, 86, -7), (111, 108, 97, 0), (137, 112, 89, 6), (159, 124, 72, 15)]
FINGER_WIDTH = 25
LEFT_TO_RIGHT = [Finger(number) for number in (10, 9, 8, 7, 6, 1, 2, 3, 4, 5)]


def _hand_frame(right: bool) -> QTransform:
    return QTransform().translate(WIDTH / 2, 0).scale(1 if right else -1, 1)


def _finger_shape(finger: Finger) -> tuple[QPainterPath, QPointF]:
    """Its outline, and the middle of its tip."""
    x, y, length, lean = SHAPES[(finger - 1) % 5]
    frame = _hand_frame(finger.is_right).translate(x, y).rotate(lean)
    outline = QPainterPath()
    outline.addRoundedRect(-FINGER_WIDTH / 2, -length, FINGER_WIDTH, length + 14, FINGER_WIDTH / 2, FINGER_WIDTH / 2)
    return frame.map(outline), frame.map(QPointF(0, 15 - length))


class Hands(QWidget):
    """A click, or the left and right arrow keys, choose another finger."""

    chosen = Signal(object)
    confirmed = Signal()  # Enter was pressed

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Hands"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(240, 90)
        self._due: Finger | None = None
        self._marks: dict[Finger, tuple[str, str]] = {}

    def sizeHint(self) -> QSize:
        return QSize(WIDTH, HEIGHT)

    def show_fingers(self, due: Finger | None, done: Collection[Finger], excepted: Collection[Finger] = ()) -> None:
        self._due = due
        self._marks = dict.fromkeys(done, ("check-bold", TONES["good"])) | dict.fromkeys(
            excepted, ("close-thick", TONES["neutral"])
        )
        if due:
            self._marks[due] = "fingerprint", ACCENT
        self.setAccessibleDescription(finger_name(due) if due else "")
        self.update()

    def _frame(self) -> QTransform:
        scale = min(self.width() / WIDTH, self.height() / HEIGHT)
        return (
            QTransform()
            .translate((self.width() - scale * WIDTH) / 2, (self.height() - scale * HEIGHT) / 2)
            .scale(scale, scale)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        mask, muted = self.palette().mid().color(), self.palette().placeholderText().color()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(self._frame())
            for finger in LEFT_TO_RIGHT:
                outline, tip = _finger_shape(finger)
                icon_name, colour = self._marks.get(finger, ("", mask.name()))
                painter.fillPath(outline, QColor(colour))
                if finger == self._due and self.hasFocus():
                    painter.strokePath(outline, QPen(self.palette().text().color(), 2))
                if icon_name:
                    painter.drawPixmap(
                        QRectF(tip.x() - 10, tip.y() - 10, 20, 20).toRect(), icon(icon_name, "white").pixmap(80, 80)
                    )
            (font := painter.font()).setPixelSize(19)
            painter.setFont(font)
            for right, name in (False, tr("Left")), (True, tr("Right")):
                palm = QPainterPath()
                palm.addRoundedRect(70, 100, 103, 98, 30, 30)
                palm = _hand_frame(right).map(palm)
                painter.fillPath(palm, mask)
                painter.setPen(muted)
                painter.drawText(palm.boundingRect(), Qt.AlignmentFlag.AlignCenter, name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for finger in LEFT_TO_RIGHT:
            if self._frame().map(_finger_shape(finger)[0]).contains(event.position()):
                self.chosen.emit(finger)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            place = LEFT_TO_RIGHT.index(self._due or Finger.RIGHT_THUMB) + (
                1 if event.key() == Qt.Key.Key_Right else -1
            )
            self.chosen.emit(LEFT_TO_RIGHT[place % len(LEFT_TO_RIGHT)])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)
