"""Takes earlier fingers' traces out of the skin.

The network knows a trace next to the finger, but farther off may take it for dry skin.
"""

import cv2
import numpy as np

from fingerdesk.analysis.ink import BLOCK, square
from fingerdesk.analysis.network import CELL, Maps
from fingerdesk.language import translatable
from fingerdesk.model.prints import Array, Pixels

TRACE_ON_GLASS = translatable("That is the trace of an earlier finger. Wipe the glass, then touch it again.")

# Depths are shares of the darkest ridges' ink.
FAINT, FAINT_PATCH = 0.42, 0.62  # for a part of the finger's patch; for the deepest place in another
BULK, FAINT_BULK = 0.85, 0.48  # if such a share of the skin is shallower than this, the finger is only the rest
FADE, GENTLE = 20, 0.62  # within so many px of a faint part of the finger, the rest is no deeper than this
WIDEST_RIM, LONG_JOINT = 52, 360  # px
RING, LEAST_RING = (16, 44), 3000  # px outside the finger where a trace is looked for, and px² of it
BARE = 0.25  # mean local contrast
OWN_RIM = 0.14  # of a soaked finger's skin: so much of its own ridges may lie outside it
SMUDGE = 11  # times its ridges' contrast, by which a smudge is darker than its surround
STRONGER = 2.5  # times a trace's ridges that a finger's must be
DARKER = 1.45  # times the ridges' ink; the solid parts of real fingers reach 1.35
NARROWEST_SMUDGE, SMUDGE_REACH = 36, 48  # px across, and from the ridges
DARK_LEVEL = 12  # grey levels added, so that noise in the black is not taken for contrast
DEEPEST_SHADE = 0.5  # ink of the valleys, on glass that is greyer than its surround


def without_traces(skin: Array, ink: Array) -> Array:
    if not skin.any():
        return skin
    levels = cv2.resize(ink, skin.shape[::-1], interpolation=cv2.INTER_NEAREST)[skin]
    valleys = np.partition(levels, tenth := len(levels) // 10)[tenth]
    shade = min(valleys, DEEPEST_SHADE)
    depth = np.minimum((_peaks(ink, skin) - shade) / (1 - shade), 1)
    if np.mean(depth[skin] < FAINT_BULK) > BULK:  # a tiny touch sets too shallow a depth
        skin = skin & (depth > GENTLE)
    return _without_faint_patches(_without_faint_parts(skin, depth), depth)


def _without_faint_parts(skin: Array, depth: Array) -> Array:
    """A narrow rim stays. So does a part that the finger fades gently into, along enough of their joint."""
    faint = (skin & (depth < FAINT)).astype(np.uint8)
    _, parts = cv2.connectedComponents(faint)
    away = cv2.distanceTransform((~skin | (faint > 0)).astype(np.uint8), cv2.DIST_C, 3)  # cells
    joints = away <= 1
    nearby = cv2.dilate(depth, square(2 * FADE // CELL + 1))
    for part in np.unique(parts[(faint > 0) & (away > WIDEST_RIM / CELL)]):
        joint = nearby[joints & (parts == part)]
        share = 1 / 2 if CELL * len(joint) < LONG_JOINT else 1 / 4
        if np.count_nonzero(joint < GENTLE) < max(WIDEST_RIM / CELL, share * len(joint)):
            skin = skin & (parts != part)
    return skin


def _without_faint_patches(skin: Array, depth: Array) -> Array:
    count, patches = cv2.connectedComponents(skin.astype(np.uint8))
    deep = skin & (depth >= max(FAINT_PATCH * depth[skin].max(initial=0), FAINT))
    return (np.bincount(patches[deep], minlength=count) > 0)[np.asarray(patches, np.int32)]


def lies_round_a_smudge(maps: Maps, mask: Array, ink: Array) -> bool:
    """Whether the ridges read are a trace's, beside a touch that has none: that is darker all over than they are."""
    levels = cv2.resize(cv2.blur(ink, (BLOCK, BLOCK)), mask.shape[::-1], interpolation=cv2.INTER_NEAREST)
    solid = cv2.erode(levels, square(NARROWEST_SMUDGE // CELL), borderValue=0)
    if solid.max() < DARKER * FAINT:  # ridges so much fainter are not read
        return False
    near = cv2.dilate(mask.astype(np.uint8), square(2 * SMUDGE_REACH // CELL + 1)) > 0
    peaks, clarity = _peaks(ink, mask)[mask], maps.ridges[::2, ::2][mask] ** 2
    return bool(clarity[DARKER * peaks < solid[near].max()].sum() > clarity.sum() / 2)


def shows_through(pixels: Pixels, texture: Array, mask: Array) -> bool:
    """Whether the ridges read are a trace's, seen through a smudge: those outside it are hardly weaker."""
    outside = CELL * cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3)
    ring = (outside > RING[0]) & (outside < RING[1])
    if CELL**2 * np.count_nonzero(ring & (texture > BARE)) < LEAST_RING:
        return False
    if not (core := CELL * cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3) > RING[0]).any():
        return False
    light = cv2.GaussianBlur(np.log(pixels + np.float32(DARK_LEVEL)), (0, 0), 1)
    ridges, level = light - cv2.GaussianBlur(light, (0, 0), 2), in_cells(light, mask)
    if np.median(level[ring]) - np.median(level[core]) < SMUDGE * np.median(in_cells(np.abs(ridges), mask)[core]):
        return False
    across, down = (cv2.Sobel(ridges, cv2.CV_32F, *axis)[::2, ::2] for axis in ((1, 0), (0, 1)))
    cos, sin = (in_cells(cv2.blur(part, (2, 2)), mask) for part in (down**2 - across**2, -2 * across * down))
    strength = np.sqrt(np.hypot(cos, sin))
    trace = ring & (STRONGER * strength > np.median(strength[core]))
    return bool(trace.sum() > max(LEAST_RING / CELL**2, OWN_RIM * mask.sum()))


def in_cells(picture: Array, cells: Array) -> Array:
    """Its mean over about three ridges."""
    return cv2.blur(cv2.resize(picture, cells.shape[::-1], interpolation=cv2.INTER_NEAREST), (7, 7))


def _peaks(ink: Array, cells: Array) -> Array:
    """The ridges' ink."""
    return in_cells(cv2.dilate(cv2.blur(ink, (3, 3)), square(BLOCK)), cells)
