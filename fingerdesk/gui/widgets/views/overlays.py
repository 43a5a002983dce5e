"""An analysis as shapes to draw over its print."""

import numpy as np
from PySide6.QtGui import QColor, QGuiApplication, QPainterPath, QPen, QPolygonF

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.singularities import cell_centres
from fingerdesk.language import tr
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import lines, to_qt

MASK_COLOUR, ORIENTATION_COLOUR, POINT_COLOUR, ROI_COLOUR = "#7a5af0", "#00a6b8", "#10a54a", "#ff8c00"


def pen(colour: str, width: float = 1.6) -> QPen:
    """Its width is in screen pixels at any zoom."""
    made = QPen(QColor(colour), width * QGuiApplication.primaryScreen().devicePixelRatio())
    made.setCosmetic(True)
    return made


def roi_outline(side: float, disc: bool) -> QPainterPath:
    """About 0, with a cross there."""
    path = lines([-11, -11j], [11, 11j])
    (path.addEllipse if disc else path.addRect)(-side / 2, -side / 2, side, side)
    return path


def readout(analysis: Analysis | None, point: complex) -> str:
    """A place, in px of the whole print at 500 dpi, and the ridges there. Angles run anticlockwise from the right."""
    x, y = round(point.real), round(point.imag)
    if analysis is None:
        return tr("x {0}, y {1}").format(x, y)
    height, width = analysis.pixels.shape
    if not (0 <= x < width and 0 <= y < height):
        return ""
    cell, whole = (y // CELL, x // CELL), analysis.origin + complex(x, y)
    place = tr("x {0:.0f}, y {1:.0f}").format(whole.real, whole.imag)
    if not analysis.mask[cell]:
        return tr("{0}, off the finger").format(place)
    degrees = round(-float(np.angle(analysis.maps.orientation[cell], deg=True)) / 2) % 180
    return tr("{0}, direction {1}°, period {2:.1f} px").format(place, degrees, analysis.maps.period[cell])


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


def singular_marks(analysis: Analysis) -> QPainterPath:
    """A ring for a core and a triangle for a delta."""
    path = QPainterPath()
    for core in analysis.singularities.cores:
        path.addEllipse(to_qt(core), 15, 15)
    for delta in analysis.singularities.deltas:
        path.addPolygon(QPolygonF([to_qt(corner) for corner in delta - 16j * np.exp(2j * np.pi * np.arange(4) / 3)]))
    return path
