"""Judges an image's resolution. Tags are often wrong, so the ridges have the last word."""

from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import analyse
from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.ink import relative_ink
from fingerdesk.analysis.mask import find_mask
from fingerdesk.analysis.network import CELL, run_network
from fingerdesk.analysis.quality import ridge_clarity
from fingerdesk.analysis.reading.polarity import within_canvas
from fingerdesk.analysis.reading.spacing import ridge_spacing
from fingerdesk.files.resolution import HIGHEST_DPI, LOWEST_DPI, credible, resample
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, Pixels, Print

EDITORS_DPI = 300, 350  # what editors and cameras write by default; these count no more than having no tag
HUMAN_SPACING = (5.4, 15.5)  # px between ridges at 500 dpi
EITHER_SPACING = (6.0, 7.5)  # px: fine ridges at 500 dpi, or coarse ones at an editor's
USUAL_SPACING, COARSE_SPACING = 9.2, 12.5
HUGE_FINGER = 480 * 480  # px²
DOUBLE = 2 * DPI, 2 * DPI
ROOM_FOR_DOUBLE = 500 * 500  # px²; readers of one finger at 500 dpi mostly give less
FINEST_PERIOD, CLEAR = 5.95, 0.53  # what the network sees in the finest and the faintest real ridges
WINDOW = 1200  # px, of the middle of a picture of several prints


def choose_resolution(pixels: Pixels, tag: tuple[float, float] | None, stated: float | None) -> tuple[float, float]:
    """Dpi across and down: as stated, else as tagged, else 500, whichever first fits the ridges."""
    if stated is not None:
        if not LOWEST_DPI <= stated <= HIGHEST_DPI:
            raise UnusablePrint(
                "bad-resolution",
                tr("A resolution of {0:g} dpi is outside {1} to {2}.").format(stated, LOWEST_DPI, HIGHEST_DPI),
            )
        return stated, stated
    tagged = credible(tag)
    if tagged and tagged[0] != tagged[1]:  # no program writes such a tag by default
        return tagged
    spacing = ridge_spacing(pixels)
    chosen = _first_that_fits(pixels, spacing, [choice for choice in (tagged, (DPI, DPI)) if choice])
    if chosen != tagged and _may_be_double(pixels, spacing):
        raise _unknown(DOUBLE[0])
    return chosen


def _first_that_fits(pixels: Pixels, spacing: float | None, choices: list[tuple[float, float]]) -> tuple[float, float]:
    if spacing is None:
        return choices[0]
    if choices[0][0] in EDITORS_DPI:
        if spacing > EITHER_SPACING[1]:
            choices.reverse()
        elif spacing > EITHER_SPACING[0]:
            raise UnusablePrint(
                "resolution-needed",
                tr(
                    "The image's resolution is unclear: its tag says {0} dpi, but its ridges would also fit {1}. "
                    "State the true resolution."
                ).format(choices[0][0], DPI),
            )
    for dpi in choices:
        if _is_human(pixels, spacing, dpi):
            return dpi
    # Smudges and creases can mislead the spectrum, so the network has to see ridges at that scale too.
    suggested = DPI * spacing / USUAL_SPACING
    if _seen(pixels, (suggested, suggested)).clarity > 0.8 * _seen(pixels, choices[0]).clarity:
        raise _unknown(suggested)
    return choices[0]


def _unknown(suggested: float) -> UnusablePrint:
    words = tr("The image's resolution is unknown: its ridges suggest about {0:.0f} dpi. State the true resolution.")
    if round(suggested, -2) < LOWEST_DPI:
        words = tr("The image's resolution is too low: its ridges suggest about {0:.0f} dpi. Scan it again at 500.")
    return UnusablePrint("resolution-needed", words.format(round(suggested, -2)))


def _may_be_double(pixels: Pixels, spacing: float | None) -> bool:
    """Fine ridges at 1000 dpi are as far apart as coarse ones at 500, but at half the size they stay clear."""
    if (spacing and spacing < 2 * HUMAN_SPACING[0]) or within_canvas(pixels).size < ROOM_FOR_DOUBLE:
        return False
    halved = _seen(pixels, DOUBLE)
    if halved.period < FINEST_PERIOD or halved.clarity < CLEAR:
        return False
    long = max(pixels.shape) > 2 * min(pixels.shape)  # a whole finger's length makes a large picture too
    return halved.clarity > (0.85 if long else 0.8) * _seen(pixels, (DPI, DPI)).clarity


def _is_human(pixels: Pixels, spacing: float, dpi: tuple[float, float]) -> bool:
    """Coarse ridges on a huge finger mean a higher resolution, though either alone can be real."""
    scale = DPI / dpi[0]
    if not HUMAN_SPACING[0] <= spacing * scale <= HUMAN_SPACING[1]:
        return False
    doubtful = dpi == (DPI, DPI) and spacing > COARSE_SPACING and min(pixels.shape) ** 2 > HUGE_FINGER
    return not doubtful or _seen(pixels, dpi).area < HUGE_FINGER


class _Seen(NamedTuple):
    clarity: float = 0
    area: float = 0
    period: float = 0


def _seen(pixels: Pixels, dpi: tuple[float, float]) -> _Seen:
    pixels = resample(pixels, *dpi)
    try:
        analysis = analyse(Print(pixels))
        maps, mask, area = analysis.maps, analysis.mask, analysis.mask.sum() * CELL**2
    except UnusablePrint as error:
        if error.code != "several-prints":
            return _Seen()
        top, left = (max(side - WINDOW, 0) // 2 for side in pixels.shape)
        middle = pixels[top : top + WINDOW, left : left + WINDOW]
        maps = run_network(*(seen := (local_contrast(middle), relative_ink(middle, several=True))))
        mask, area = find_mask(maps, *seen), 0
    return _Seen(ridge_clarity(maps, mask), area, float(np.median(maps.period[mask]))) if mask.any() else _Seen()
