"""Colours and shapes that files and the window draw alike."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, Qt
from PySide6.QtGui import QImage, QPainterPath

from fingerdesk.model.prints import Array

# These read on white and on dark, and apart with red-green colour blindness or in grey, by their dashes.
LINE_STYLES = [
    ("#2f74e0", Qt.PenStyle.SolidLine),
    ("#e8820c", Qt.PenStyle.DashLine),
    ("#1a9e8f", Qt.PenStyle.DotLine),
    ("#c755b8", Qt.PenStyle.DashDotLine),
    ("#7b8594", Qt.PenStyle.DashDotDotLine),
]
MINUTIA_COLOUR, PAIRED_COLOUR, JOIN_COLOUR = "#f0353f", "#2f74e0", "#aa2f74e0"
MARK_RADIUS, TAIL = 4, 13  # px


def to_qt(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def lines(starts: Iterable[complex], ends: Iterable[complex]) -> QPainterPath:
    path = QPainterPath()
    for start, end in zip(starts, ends, strict=True):
        path.moveTo(to_qt(start))
        path.lineTo(to_qt(end))
    return path


def minutia_marks(minutiae: Array) -> QPainterPath:
    """A ring for an ending and a square for a bifurcation, each with a tail in its direction."""
    points, directions = minutiae["x"] + 1j * minutiae["y"], np.exp(1j * minutiae["angle"])
    path = lines(points + MARK_RADIUS * directions, points + TAIL * directions)
    for corner, bifurcation in zip(points - MARK_RADIUS * (1 + 1j), minutiae["bifurcation"], strict=True):
        (path.addRect if bifurcation else path.addEllipse)(corner.real, corner.imag, 2 * MARK_RADIUS, 2 * MARK_RADIUS)
    return path


def encode_png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
