"""Two prints side by side, their paired minutiae joined."""

from typing import NamedTuple, Protocol

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from fingerdesk.evaluation.comparison import points_of
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import JOIN_COLOUR, PAIRED_COLOUR, encode_png, lines, minutia_marks, to_qt

GAP = 40  # px between the prints
ENLARGED = 2  # in a file, so that the marks are crisp


class Paired(Protocol):
    @property
    def probe(self) -> Sample: ...

    @property
    def enrolled(self) -> Sample: ...

    @property
    def pairs(self) -> Array: ...


class SideBySide(NamedTuple):
    corners: tuple[complex, complex]  # of the two pictures
    width: int
    height: int
    marks: list[QPainterPath]  # on each
    joins: QPainterPath

    @classmethod
    def of(cls, paired: Paired) -> "SideBySide":
        (rows, columns), (other_rows, other_columns) = paired.probe.picture.shape, paired.enrolled.picture.shape
        height = max(rows, other_rows)
        corners = complex(0, (height - rows) // 2), complex(columns + GAP, (height - other_rows) // 2)
        marks, ends = [], []
        for sample, corner, chosen in zip((paired.probe, paired.enrolled), corners, paired.pairs.T, strict=True):
            marks.append(minutia_marks(sample.minutiae[chosen]).translated(to_qt(corner)))
            ends.append(corner + points_of(sample.minutiae[chosen]))
        return cls(corners, columns + GAP + other_columns, height, marks, lines(*ends))


def pairing_png(paired: Paired) -> bytes:
    layout = SideBySide.of(paired)
    image = QImage(ENLARGED * layout.width, ENLARGED * layout.height, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(ENLARGED, ENLARGED)
        for sample, corner in zip((paired.probe, paired.enrolled), layout.corners, strict=True):
            pixels = np.ascontiguousarray(sample.picture)
            height, width = pixels.shape
            painter.drawImage(to_qt(corner), QImage(pixels.data, width, height, width, QImage.Format.Format_Grayscale8))
        painter.translate(0.5, 0.5)  # to the pixels' centres
        painter.strokePath(layout.joins, QPen(QColor(JOIN_COLOUR), 0.7))
        for marks in layout.marks:
            painter.strokePath(marks, QPen(QColor(PAIRED_COLOUR), 1.2))
    return encode_png(image)
