"""Drawn faces, for people who do not exist."""

import cv2
import numpy as np

from fingerdesk.model.prints import Array

SKINS = (241, 200, 168), (212, 160, 118), (165, 110, 72), (112, 72, 48)
HAIRS = (38, 30, 28), (84, 54, 34), (150, 150, 150)
CLOTHES = (47, 116, 224), (232, 130, 12), (26, 158, 143), (199, 85, 184), (219, 69, 69)


def avatar(number: int) -> Array:
    """In RGB."""

    def oval(
        centre: tuple[int, int],
        radii: tuple[int, int],
        colour: tuple[int, ...],
        arc: tuple[int, int] = (0, 360),
        width: int = -1,
    ) -> None:
        cv2.ellipse(picture, centre, radii, 0, arc[0], arc[1], colour, width, cv2.LINE_AA)

    skin, hair, clothes = (choices[number % len(choices)] for choices in (SKINS, HAIRS, CLOTHES))
    picture = np.full((360, 300, 3), [(4 * 255 + part) // 5 for part in clothes], np.uint8)
    oval((150, 150 + 30 * (number % 2)), (84, 88 + 34 * (number % 2)), hair)
    oval((150, 370), (130, 100), clothes)
    oval((150, 262), (30, 40), skin)
    oval((150, 168), (72, 86), skin)
    oval((150, 122), (68, 46), hair, (180, 360))
    for x in 122, 178:
        oval((x, 164), (7, 9), HAIRS[0])
    oval((150, 200), (26, 16), (120, 48, 44), (20, 160), 4)
    return picture
