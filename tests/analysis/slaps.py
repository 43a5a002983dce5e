"""Slaps and cards made of synthetic fingers. Finger n of the hands is `grow_finger(10 + n)`."""

import numpy as np

from tests.support import pixels

RIGHT = {2: (40, 200), 3: (370, 40), 4: (700, 100), 5: (1030, 390)}
LEFT = {10: (40, 390), 9: (370, 100), 8: (700, 40), 7: (1030, 200)}
THUMBS = {6: (30, 200), 1: (420, 210)}


def inked(paper, places, touch, left=0, top=0):
    for finger, (x, y) in places.items():
        under = paper[top + y : top + y + 420, left + x : left + x + 360]
        np.minimum(under, pixels(10 + finger, touch), out=under)
    return paper


def slap(places, without=(), touch=1):
    return inked(np.full((900, 1450), 248, np.uint8), {f: at for f, at in places.items() if f not in without}, touch)


def card(without=()):
    paper = np.full((2500, 4000), 248, np.uint8)
    paper[::750], paper[:1500, ::800] = 30, 30
    inked(paper, {f: (200 + 800 * ((f - 1) % 5), 170 + 750 * (f > 5)) for f in range(1, 11) if f not in without}, 2)
    for places, left in (LEFT, 60), (THUMBS, 1600), (RIGHT, 2480):
        inked(paper, {f: at for f, at in places.items() if f not in without}, 1, left, 1600)
    return paper
