"""Tells another touch of a finger from a copy of the same touch: one saved again, cropped, turned or resized.

Skin never comes down twice with the same stretch and the same pores, so only a copy fits grain for grain.
"""

import cv2
import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import SAME_SITTING
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array

COPY = 0.97  # correlation; on six sets, copies down to JPEG quality 30 were over 0.99, and other touches under 0.94
REFINING = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3
BLUR = 3  # px


def same_touch(a: Sample, b: Sample) -> bool:
    if a.digest == b.digest:
        return True
    if not (a.analysis and b.analysis) or MATCHER.score(a.template, b.template) < SAME_SITTING:
        return False
    return _correlation(a.analysis, b.analysis, MATCHER.paired(a.template, b.template)) >= COPY


def _correlation(a: Analysis, b: Analysis, pairs: Array) -> float:
    """Of the skin that both show, with one laid over the other by the paired minutiae, and not bent."""

    def laid_over(image: Array) -> Array:
        return cv2.warpAffine(image, fit, a.print.pixels.shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    try:
        fit, _ = cv2.estimateAffinePartial2D(_places(a)[pairs[:, 0]], _places(b)[pairs[:, 1]])
        shared = np.asarray(laid_over(b.skin.astype(np.uint8)) & a.skin, np.uint8)
        ours, theirs = local_contrast(a.print.pixels), laid_over(local_contrast(b.print.pixels))
        in_place = np.eye(2, 3, dtype=np.float32)
        return cv2.findTransformECC(theirs, ours, in_place, cv2.MOTION_AFFINE, REFINING, shared, BLUR)[0]
    except cv2.error:  # they do not fit at all
        return 0


def _places(analysis: Analysis) -> Array:
    """Of its minutiae, in the whole print."""
    return np.column_stack(
        [analysis.minutiae["x"] + analysis.origin.real, analysis.minutiae["y"] + analysis.origin.imag]
    )
