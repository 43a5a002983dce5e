"""Tells a photograph of a finger from a print. It is a mirror image at no known scale, and would match nobody."""

import cv2
import numpy as np

from fingerdesk.model.prints import Array

LONGEST_SIDE = 1600  # px that are looked at
BLOCK = 16  # px, which holds a ridge and a valley
HUES, SATURATIONS = (-10, 22), (35, 200)  # of skin, pink to dark, on OpenCV's scales of 180 and 255
LEAST_SKIN = 0.4  # of the picture's middle
RIDGED_BLOCKS = 100  # about a fingertip's centre
SHADOW, FAINT_INK = 0.16, 0.22  # ridges' depth, as a share of the brightness


def shows_skin(colours: Array) -> bool:
    """A print's valleys are paper and its ridges ink. In a photograph both are skin, in a little light and shade."""
    if (scale := LONGEST_SIDE / max(colours.shape)) < 1 and min(colours.shape[:2]) * scale > 1:
        colours = cv2.resize(colours, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rows, columns = (side // BLOCK for side in colours.shape[:2])
    if min(rows, columns) < 6:
        return False
    valleys = cv2.dilate(colours, np.ones((BLOCK, BLOCK), np.uint8))[BLOCK // 2 :: BLOCK, BLOCK // 2 :: BLOCK]
    hue, saturation, _ = cv2.split(cv2.cvtColor(valleys[:rows, :columns], cv2.COLOR_RGB2HSV))
    reddish = (hue >= 180 + HUES[0]) | (hue <= HUES[1])
    skin = reddish & (SATURATIONS[0] <= saturation) & (saturation <= SATURATIONS[1])
    inside = cv2.erode(skin.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    if skin[rows // 3 : -rows // 3, columns // 3 : -columns // 3].mean() < LEAST_SKIN or not inside.any():
        return False
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY).astype(np.float32)
    light = cv2.blur(grey, (BLOCK, BLOCK))
    depths = cv2.resize(np.abs(grey - light) / (light + 1), (columns, rows), interpolation=cv2.INTER_AREA)
    depth = np.median(np.sort(depths[inside])[-RIDGED_BLOCKS:])
    return bool(depth < (SHADOW if skin.mean() > 0.9 else FAINT_INK))  # tinted paper has nothing round it
