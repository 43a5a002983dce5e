"""How likely a print is to be matched."""

import json
from functools import cache

import numpy as np

from fingerdesk.analysis.network import Maps
from fingerdesk.model.prints import Array
from fingerdesk.runtime import resource

CLEAR_ORIENTATION = 0.7  # length of the flow vector where ridges can be followed
GOOD_QUALITY = 50
EVEN_ODDS, TENFOLD = (
    25,
    20,
)  # the quality at which half of the mates are missed, and what makes the odds ten times better


def ridge_clarity(maps: Maps, mask: Array) -> float:
    """How surely the network tells ridge from valley, from 0 to 1."""
    return float(np.abs(maps.ridges[::2, ::2][mask]).mean())


def merits(maps: Maps, mask: Array, minutiae: Array) -> Array:
    """The ridges' clarity, the log of the sure minutiae's number, and 1."""
    return np.array([ridge_clarity(maps, mask), np.log1p((minutiae["confidence"] ** 2).sum()), 1])


@cache
def _weights() -> Array:
    """From the `merits` to the log odds of matching a clean mate; fitted by training/fit_quality.py."""
    return np.array(json.loads(resource("quality.json").read_text()))


def quality(maps: Maps, mask: Array, minutiae: Array) -> int:
    """0 to 100."""
    odds = float(merits(maps, mask, minutiae) @ _weights() / np.log(10))
    return min(max(round(EVEN_ODDS + TENFOLD * odds), 0), 100)
