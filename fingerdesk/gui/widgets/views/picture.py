"""Pictures of prints: one that fits its box, and one to zoom and pan."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsPixmapItem, QGraphicsScene, QGraphicsView, QWidget

from fingerdesk.gui.widgets.parts import label, pixmap
from fingerdesk.gui.widgets.saving import Private, save_picture
from fingerdesk.gui.widgets.views.tools import INSET, ViewTools, add_action
from fingerdesk.language import tr
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import to_qt

ZOOM_STEP = 1.25
ZOOM_RANGE = 0.1, 64.0
SQUARE_PIXELS = 4  # from this zoom on, pixels are shown as they are
SAVED_SIDE = 1200  # px, the longer side of a saved view, at the least
READOUT_STYLE = "background: palette(button); border: 1px solid palette(mid); border-radius: 4px; padding: 1px 5px"


def write_hint(painter: QPainter, widget: QWidget, box: QRect, hint: str) -> None:
    painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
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

    moved = Signal()  # zoomed or panned

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(name)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setAcceptDrops(False)  # so that files dropped here reach the window
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hint = hint
        self.private: Private = False  # see `Saver`
        self.describe: Callable[[complex], str] = lambda _: ""  # the readout for a place under the pointer
        self.fitted = True
        self.readout = label()
        self.readout.setParent(self)
        self.readout.setStyleSheet(READOUT_STYLE)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.viewport().setMouseTracking(True)
        self.tools = ViewTools(self, lambda: save_picture(self, "view.png", {".png": self.image()}, self.private))
        add_action(self, tr("Zoom in"), "magnify-plus", lambda: self.zoom(3))
        add_action(self, tr("Zoom out"), "magnify-minus", lambda: self.zoom(-3))
        add_action(self, tr("Show all"), "fit-to-screen", self.fit)
        self.tools.offer(False)

    def clear(self, keep_zoom: bool = False) -> None:
        """With `keep_zoom`, the next `frame` leaves the view where it is."""
        self.scene().clear()
        self.readout.hide()
        if not keep_zoom:
            self.fitted = True
            self.setSceneRect(QRectF(0, 0, 0, 1))
            self.tools.offer(False)
        self.viewport().update()

    def add_pixels(self, pixels: Array, scale: float = 1) -> QGraphicsPixmapItem:
        """Scene coordinates are then those of the pixels' centres."""
        item = self.scene().addPixmap(pixmap(pixels))
        item.setScale(scale)
        item.setOffset(-0.5 / scale, -0.5 / scale)
        return item

    def frame(self, area: QRectF) -> None:
        self.setSceneRect(area)
        self.tools.offer(True)
        if self.fitted:
            self.fit()
        else:
            self._zoomed()

    def fit(self) -> None:
        self.fitted = True
        self.fitInView(self.sceneRect(), Qt.AspectRatioMode.KeepAspectRatio)
        self._zoomed()

    @property
    def magnification(self) -> float:
        return self.transform().m11()

    @property
    def middle(self) -> complex:
        point = self.viewportTransform().inverted()[0].map(QRectF(self.viewport().rect()).center())
        return complex(point.x(), point.y())

    def zoom(self, steps: float) -> None:
        if ZOOM_RANGE[0] < self.magnification * ZOOM_STEP**steps < ZOOM_RANGE[1]:
            self.fitted = False
            self.scale(ZOOM_STEP**steps, ZOOM_STEP**steps)
            self._zoomed()

    def look_at(self, point: complex, magnification: float) -> None:
        self.fitted = False
        self.scale(*[magnification / self.magnification] * 2)
        self.centerOn(to_qt(point))
        self._zoomed()

    def _zoomed(self) -> None:
        modes = Qt.TransformationMode
        for item in self.scene().items():
            if isinstance(item, QGraphicsPixmapItem):
                smooth = self.magnification < SQUARE_PIXELS
                item.setTransformationMode(modes.SmoothTransformation if smooth else modes.FastTransformation)
        self.moved.emit()

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        self.moved.emit()

    def place(self, event: QMouseEvent) -> complex:
        point = self.mapToScene(event.position().toPoint())
        return complex(point.x(), point.y())

    def image(self) -> QImage:
        """The part on show, with its overlays."""
        area = self.mapToScene(self.viewport().rect()).boundingRect() & self.sceneRect()
        scale = max(SAVED_SIDE / max(area.width(), area.height()), 1)
        image = QImage((area.size() * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.setRenderHints(self.renderHints())
            self.scene().render(painter, QRectF(image.rect()), area)
        return image

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = self.place(event)
        self.readout.setText(self.describe(point) if self.sceneRect().contains(to_qt(point)) else "")
        self.readout.adjustSize()
        self.readout.move(INSET, self.height() - self.readout.height() - INSET)
        self.readout.setVisible(bool(self.readout.text()))

    def leaveEvent(self, event: QEvent) -> None:
        self.readout.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.zoom(event.angleDelta().y() / 120)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)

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
        if self.fitted:
            self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.sceneRect().isEmpty():
            with QPainter(self.viewport()) as painter:
                write_hint(painter, self, self.viewport().rect(), self.hint)
