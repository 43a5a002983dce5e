"""Pictures of prints: one that fits its box, and one to zoom and pan."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsPixmapItem, QGraphicsScene, QGraphicsView, QWidget

from fingerdesk.gui.widgets.parts import pixmap
from fingerdesk.model.prints import Array

ZOOM_STEP = 1.25
ZOOM_RANGE = 0.1, 16.0


def to_qt(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def write_hint(painter: QPainter, widget: QWidget, box: QRect, hint: str) -> None:
    painter.setPen(widget.palette().placeholderText().color())
    painter.drawText(box.adjusted(8, 4, -8, -4), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, hint)


class Picture(QFrame):
    """Shows its hint while it has no picture."""

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__()
        self.setProperty("role", "inset")
        self.setAccessibleName(name)
        self.hint = hint
        self.image = QPixmap()

    def set_pixels(self, pixels: Array | None) -> None:
        self.image = QPixmap() if pixels is None else pixmap(pixels)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            if self.image.isNull():
                write_hint(painter, self, self.rect(), self.hint)
                return
            room = self.rect().adjusted(3, 3, -3, -3).size() * self.devicePixelRatio()
            fitted = self.image.scaled(
                room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            fitted.setDevicePixelRatio(self.devicePixelRatio())
            size = fitted.deviceIndependentSize()
            painter.drawPixmap(QPointF(self.width() - size.width(), self.height() - size.height()) / 2, fitted)


class ZoomView(QGraphicsView):
    """The wheel or + and - zoom, dragging pans, and a double click or 0 fits the picture again."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(name)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setAcceptDrops(False)  # so that files dropped here reach the window
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hint = hint
        self._fitted = True

    def clear(self) -> None:
        self.scene().clear()
        self.setSceneRect(QRectF(0, 0, 0, 1))
        self.viewport().update()

    def add_pixels(self, pixels: Array, scale: float = 1) -> QGraphicsPixmapItem:
        """Scene coordinates are then those of the pixels' centres."""
        item = self.scene().addPixmap(pixmap(pixels))
        item.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        item.setScale(scale)
        item.setOffset(-0.5 / scale, -0.5 / scale)
        return item

    def frame(self, area: QRectF) -> None:
        self.setSceneRect(area)
        self.fit()

    def fit(self) -> None:
        self._fitted = True
        self.fitInView(self.sceneRect(), Qt.AspectRatioMode.KeepAspectRatio)

    def zoom(self, steps: float) -> None:
        if ZOOM_RANGE[0] < self.transform().m11() * ZOOM_STEP**steps < ZOOM_RANGE[1]:
            self._fitted = False
            self.scale(ZOOM_STEP**steps, ZOOM_STEP**steps)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            self.zoom(-1 if event.text() == "-" else 1)
        elif event.text() == "0":
            self.fit()
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.sceneRect().isEmpty():
            with QPainter(self.viewport()) as painter:
                write_hint(painter, self, self.viewport().rect(), self.hint)
