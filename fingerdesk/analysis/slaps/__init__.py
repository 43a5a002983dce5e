"""Splits a slap, or a ten-print card, into its fingers."""

from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np

from fingerdesk.analysis.slaps.cards import name_card
from fingerdesk.analysis.slaps.hands import SHAPES, count_fingers, direction, name_fingers
from fingerdesk.analysis.slaps.tips import Tip, find_tips
from fingerdesk.files.positions import Slap
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array, Finger, Pixels, Print

LARGEST_PAGE = 4300 * 7100  # px² at 500 dpi; legal paper
FEWEST_ON_CARD = 7  # patches; a slap's joints add a few to its four
LEAST_TURN = 0.3  # radians; a hand that leans less is left as it is
MARGIN = 12  # px round a fingertip
LONGEST_TIP = 1.7  # times its width; what lies below is the next joint


class Box(NamedTuple):
    finger: Finger
    left: int
    top: int
    right: int
    bottom: int
    rolled: bool = False

    def reach(self, x: Array, y: Array) -> Array:
        """From 0 at its middle to 1 at the middles of its sides."""
        across = (2 * x - self.left - self.right) / max(self.right - self.left, 1)
        return np.asarray(np.hypot(across, (2 * y - self.top - self.bottom) / max(self.bottom - self.top, 1)))


class Segmentation(NamedTuple):
    pixels: Pixels  # the picture, turned upright
    boxes: list[Box]

    def cut(self, box: Box) -> Print:
        """Where boxes overlap, a pixel goes to the one that it is deepest in, and is paper in the other."""
        left, top, right, bottom = (max(edge, 0) for edge in (box.left, box.top, box.right, box.bottom))
        pixels = self.pixels[top:bottom, left:right].copy()
        y, x = np.ogrid[top : top + pixels.shape[0], left : left + pixels.shape[1]]
        for other in self.boxes:
            shared = (other.left <= x) & (x < other.right) & (other.top <= y) & (y < other.bottom)
            if shared.any():
                pixels[shared & (other.reach(x, y) < box.reach(x, y))] = _paper(self.pixels)
        return Print(pixels)


def segment(print_: Print, slap: Slap | None = None, absent: Collection[int] = ()) -> Segmentation:
    """`slap` is what the picture is known to be, and `absent` the fingers that it is known to lack."""
    if print_.pixels.size > LARGEST_PAGE:
        raise UnusablePrint("too-large", tr("The image is larger than a sheet of paper. Crop it to the prints."))
    if not (tips := find_tips(print_.pixels)):
        return Segmentation(print_.pixels, [])
    is_card = slap is Slap.CARD or (slap is None and len(tips) >= FEWEST_ON_CARD and _two_rows(tips))
    turn = (
        1j ** round(np.angle(sum(tip.weight * tip.turn for tip in tips)) / (np.pi / 2)) if is_card else direction(tips)
    )
    upright = [tip.turned(1 / turn) for tip in tips]
    if slap in SHAPES and (count := count_fingers(upright)) > len(SHAPES[slap]):
        words = tr("The image shows {0} fingers, so it is not of this kind: {1}.")
        raise UnusablePrint("no-such-slap", words.format(count, slap.words))
    rolled, plain = name_card(upright) if is_card else ([], name_fingers(upright, slap, absent))
    kept = turn if abs(np.angle(turn)) < LEAST_TURN else 1  # of the turn, in the picture that is cut
    pixels, shift = _turned(print_.pixels, kept / turn)
    boxes = [_box(finger, tip.turned(kept, shift), rolled=True) for finger, tip in rolled]
    return Segmentation(pixels, boxes + [_box(finger, tip.turned(kept, shift), rolled=False) for finger, tip in plain])


def _two_rows(tips: list[Tip]) -> bool:
    """A card has more large prints than a hand has fingers."""
    return sum(tip.weight > max(other.weight for other in tips) / 2 for tip in tips) > 4


def _turned(pixels: Pixels, turn: complex) -> tuple[Pixels, complex]:
    """The picture, and what to add to a turned point to find it there."""
    if abs(turn - 1) < 1e-6:
        return pixels, 0
    height, width = pixels.shape
    corners = np.array([0, width - 1, (height - 1) * 1j, width - 1 + (height - 1) * 1j]) * turn
    shift = -complex(corners.real.min(), corners.imag.min())
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    size = round(np.ptp(corners.real)) + 1, round(np.ptp(corners.imag)) + 1
    turned = cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(_paper(pixels),))
    return np.asarray(turned, np.uint8), shift


def _paper(pixels: Pixels) -> float:
    return float(np.percentile(pixels[::8, ::8], 80))


def _box(finger: Finger, tip: Tip, rolled: bool) -> Box:
    x, y = tip.points.real, tip.points.imag
    x, y = (axis[y <= y.min() + LONGEST_TIP * np.ptp(x)] for axis in (x, y))
    left, top, right, bottom = map(round, (x.min() - MARGIN, y.min() - MARGIN, x.max() + MARGIN, y.max() + MARGIN))
    return Box(finger, max(left, 0), max(top, 0), right, bottom, rolled)
