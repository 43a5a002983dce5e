"""Handwritten characters, for `roughsets`."""

from pathlib import Path

import cv2
import numpy as np

from fingerdesk.files.images import decode_grey, read_file
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.roughsets import RoughSets
from fingerdesk.methods.roughsets.zones import zone_features
from fingerdesk.model.errors import UnusablePrint

SIDE = 192  # px


def handwriting_template(path: Path) -> Template | None:
    """The strokes may be light or dark. Their size and place in the frame are kept: both are a writer's habits."""
    try:
        pixels, _ = decode_grey(read_file(path))
    except UnusablePrint:
        return None
    square = cv2.resize(
        pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA if min(pixels.shape) > SIDE else cv2.INTER_CUBIC
    )
    strokes = cv2.absdiff(square, np.full_like(square, np.median(square)))
    ink = cv2.threshold(strokes, 0, 1, cv2.THRESH_OTSU)[1]
    return RoughSets.template_of(zone_features(ink)) if ink.any() else None
