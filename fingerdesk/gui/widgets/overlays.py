"""An analysis as shapes to draw over its print."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtGui import QColor, QGuiApplication, QPainterPath, QPen, QPolygonF

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.singularities import cell_centres
from fingerdesk.gui.widgets.picture import to_qt
from fingerdesk.model.prints import Array

MASK_COLOUR, ORIENTATION_COLOUR, MINUTIA_COLOUR, POINT_COLOUR, ROI_COLOUR = (
    "#7a5af0",
    "#00a6b8",
    "#f0353f",
    "#10a54a",
    "#ff8c00",
)


def pen(colour: str, width: float = 1.6) -> QPen:
    """Its width is in screen pixels at any zoom."""
    made = QPen(QColor(colour), width * QGuiApplication.primaryScreen().devicePixelRatio())
    made.setCosmetic(True)
    return made


def lines(starts: Iterable[complex], ends: Iterable[complex]) -> QPainterPath:
    path = QPainterPath()
    for start, end in zip(starts, ends, strict=True):
        path.moveTo(to_qt(start))
        path.lineTo(to_qt(end))
    return path


def mask_shade(analysis: Analysis) -> Array:
    """RGBA, a pixel a cell, tinting what is not skin."""
    shade = np.zeros((*analysis.mask.shape, 4), np.uint8)
    shade[..., :3] = list(bytes.fromhex(MASK_COLOUR[1:]))
    shade[..., 3] = np.where(analysis.mask, 0, 90)
    height, width = analysis.pixels.shape
    return shade[: -(-height // 4), : -(-width // 4)]


def orientation_strokes(analysis: Analysis) -> QPainterPath:
    every = np.s_[2::4, 2::4]
    shown = analysis.mask[every]
    centres = cell_centres(analysis.mask.shape)[every][shown]
    halves = 6 * np.sqrt(analysis.maps.orientation[every][shown])
    return lines(centres - halves, centres + halves)


def minutia_marks(minutiae: Array) -> QPainterPath:
    """A ring for an ending and a square for a bifurcation, each with a tail in its direction."""
    points, directions = minutiae["x"] + 1j * minutiae["y"], np.exp(1j * minutiae["angle"])
    path = lines(points + 4 * directions, points + 13 * directions)
    for point, bifurcation in zip(points, minutiae["bifurcation"], strict=True):
        (path.addRect if bifurcation else path.addEllipse)(point.real - 4, point.imag - 4, 8, 8)
    return path


def singular_marks(analysis: Analysis) -> QPainterPath:
    """A ring for a core and a triangle for a delta."""
    path = QPainterPath()
    for core in analysis.singularities.cores:
        path.addEllipse(to_qt(core), 15, 15)
    for delta in analysis.singularities.deltas:
        path.addPolygon(QPolygonF([to_qt(corner) for corner in delta - 16j * np.exp(2j * np.pi * np.arange(4) / 3)]))
    return path
