"""Judges an image's resolution. Tags are often wrong, so the ridges have the last word."""

from typing import NamedTuple

from fingerdesk.analysis import analyse
from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.quality import ridge_clarity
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
    choices = [choice for choice in (tagged, (DPI, DPI)) if choice]
    spacing = ridge_spacing(pixels)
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
        raise UnusablePrint(
            "resolution-needed",
            tr(
                "The image's resolution is unknown: its ridges suggest about {0:.0f} dpi. State the true resolution."
            ).format(round(suggested, -2)),
        )
    return choices[0]


def _is_human(pixels: Pixels, spacing: float, dpi: tuple[float, float]) -> bool:
    """Coarse ridges on a huge finger mean a higher resolution, though either alone can be real."""
    scale = DPI / dpi[0]
    if not HUMAN_SPACING[0] <= spacing * scale <= HUMAN_SPACING[1]:
        return False
    doubtful = dpi == (DPI, DPI) and spacing > COARSE_SPACING and min(pixels.shape) ** 2 > HUGE_FINGER
    return not doubtful or _seen(pixels, dpi).area < HUGE_FINGER


class _Seen(NamedTuple):
    clarity: float
    area: float


def _seen(pixels: Pixels, dpi: tuple[float, float]) -> _Seen:
    try:
        analysis = analyse(Print(resample(pixels, *dpi)))
    except UnusablePrint:
        return _Seen(0, 0)
    return _Seen(ridge_clarity(analysis.maps, analysis.mask), analysis.mask.sum() * CELL**2)
