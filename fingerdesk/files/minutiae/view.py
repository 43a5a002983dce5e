"""One finger's minutiae as other systems exchange them, and what the standards share."""

from dataclasses import dataclass

import numpy as np

from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, Array

MAGIC = b"FMR\0"
PIXELS_PER_CM = 197  # 500 dpi, as the standards round it
ISO_STEPS, INCITS_STEPS = 256, 180  # of an angle, in a whole turn; both turn anticlockwise
ENDING, BIFURCATION = 1, 2
UNRATED = 0.6  # the confidence of a minutia that has no quality
UNKNOWN_VENDOR = 0x0103  # IBIA's code, for INCITS's product identifier
LARGEST_SIDE = 2000  # px; a template of more is not of one finger


@dataclass(frozen=True, eq=False)
class MinutiaeView:
    """One finger's minutiae, at 500 dpi."""

    position: int  # 0 to 10 are single fingers
    width: int
    height: int
    minutiae: Array  # `MINUTIA` records, in the file's order


def confidence_of(qualities: Array) -> Array:
    return np.where((qualities > 0) & (qualities <= 100), qualities / 100, UNRATED)


def scaled_view(position: int, width: int, height: int, minutiae: Array, across: float, down: float) -> MinutiaeView:
    if (minutiae["x"] > width).any() or (minutiae["y"] > height).any():
        raise UnusablePrint("damaged-template", tr("The template has minutiae outside its image."))
    width, height = round(width * DPI / across), round(height * DPI / down)
    if max(width, height) > LARGEST_SIDE:
        raise UnusablePrint(
            "too-large",
            tr("The template's image is more than {0} pixels across, which is not one finger.").format(LARGEST_SIDE),
        )
    minutiae["x"] *= DPI / across
    minutiae["y"] *= DPI / down
    minutiae["angle"] = np.arctan2(np.sin(minutiae["angle"]) / down, np.cos(minutiae["angle"]) / across)
    return MinutiaeView(position, width, height, minutiae)


def on_pixels(view: MinutiaeView) -> list[tuple[int, int, float, float, bool]]:
    return [
        (min(max(round(x), 0), view.width), min(max(round(y), 0), view.height), angle, sure, bifurcation)
        for x, y, angle, sure, bifurcation in view.minutiae.tolist()
    ]
