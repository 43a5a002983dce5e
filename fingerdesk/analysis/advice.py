"""The one thing that would most improve a print."""

from enum import Enum

import cv2
import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.quality import GOOD_QUALITY
from fingerdesk.analysis.singularities import cell_centres
from fingerdesk.language import tr, translatable

SMALL_CONTACT = 190 * 190  # px²
CORE_MARGIN, SKIN_MARGIN = 40, 100  # px from the image's edge; nearer leaves much of the pattern outside
GLASS = 360  # px; on a smaller reader the margins shrink in step
PARCHED_INK, DRY_INK, HEAVY_INK, SOAKED_INK = 0.11, 0.33, 0.62, 0.8  # share of the skin that is dark
DIRT_CONTRAST = 12  # grey levels
DIRTY_SHARE = 0.12  # of the glass round the finger


class Advice(Enum):
    """Directions are those of the image."""

    GOOD = translatable("Good print.")
    MOVE_UP = translatable("Move the finger up.")
    MOVE_DOWN = translatable("Move the finger down.")
    MOVE_LEFT = translatable("Move the finger left.")
    MOVE_RIGHT = translatable("Move the finger right.")
    PRESS_HARDER = translatable("Lay the finger flat and press harder.")
    PRESS_LIGHTER = translatable("Press more lightly.")
    TOO_DRY = translatable("Too dry. Moisten the finger, or breathe on it.")
    TOO_WET = translatable("Too wet. Wipe the finger and press lightly.")
    CLEAN_GLASS = translatable("Clean the glass.")
    WORN = translatable("The ridges are unclear. Hold still, or try another finger.")

    def __str__(self) -> str:
        return tr(self.value)


def advise(analysis: Analysis) -> Advice:
    if move := _centring(analysis):
        return move
    ink, small = _ink_share(analysis), analysis.mask.sum() * CELL**2 < SMALL_CONTACT
    if ink > SOAKED_INK:
        return Advice.TOO_WET
    if ink < PARCHED_INK and not small:
        return Advice.TOO_DRY
    if small:
        return Advice.PRESS_HARDER
    if analysis.quality >= GOOD_QUALITY:
        return Advice.GOOD
    if not DRY_INK < ink < HEAVY_INK:
        return Advice.TOO_DRY if ink <= DRY_INK else Advice.PRESS_LIGHTER
    return Advice.CLEAN_GLASS if _dirt_share(analysis) > DIRTY_SHARE else Advice.WORN


def _centring(analysis: Analysis) -> Advice | None:
    """Away from an edge that the core, or the bulk of the skin, is too near."""
    height, width = analysis.print.pixels.shape
    bulk = complex(cell_centres(analysis.mask.shape)[analysis.mask].mean())
    for point, margin in (analysis.origin + bulk, SKIN_MARGIN), (analysis.origin + analysis.core, CORE_MARGIN):
        room = {
            Advice.MOVE_RIGHT: point.real / min(width / GLASS, 1),
            Advice.MOVE_LEFT: (width - point.real) / min(width / GLASS, 1),
            Advice.MOVE_DOWN: point.imag / min(height / GLASS, 1),
            Advice.MOVE_UP: (height - point.imag) / min(height / GLASS, 1),
        }
        if room[move := min(room, key=room.__getitem__)] < margin:
            return move
    return None


def _skin_pixels(analysis: Analysis, grown: int = 0) -> np.typing.NDArray[np.bool_]:
    mask = cv2.dilate(analysis.mask.astype(np.uint8), np.ones((2 * grown + 1,) * 2, np.uint8))
    height, width = analysis.pixels.shape
    return np.asarray(mask.repeat(CELL, axis=0).repeat(CELL, axis=1)[:height, :width] > 0)


def _ink_share(analysis: Analysis) -> float:
    skin = analysis.pixels[_skin_pixels(analysis)]
    return float((skin < np.percentile(skin, [2, 98]).mean()).mean())


def _dirt_share(analysis: Analysis) -> float:
    marks = cv2.absdiff(analysis.pixels, cv2.medianBlur(analysis.pixels, 15))[~_skin_pixels(analysis, grown=3)]
    return float((marks > DIRT_CONTRAST).sum() / (len(marks) + SMALL_CONTACT / 10))
