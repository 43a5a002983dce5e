"""NIST's NBIS, as a peer to measure against. It is not a dependency: install `nbis-py` to use this."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from fingerdesk.files.images import encode_image
from fingerdesk.model.prints import MINUTIA, Array, Pixels


def is_installed() -> bool:
    return find_spec("nbis") is not None


@cache
def _extractor() -> Any:
    nbis = import_module("nbis")
    settings = {
        "min_quality": 0.0,
        "get_center": False,
        "check_fingerprint": False,
        "compute_nfiq2": False,
        "ppi": None,
    }
    return nbis.new_nbis_extractor(nbis.NbisExtractorSettings(**settings))


def extract(png: bytes) -> Any:
    """Its own template, whose `compare` gives Bozorth3's score."""
    return _extractor().extract_minutiae(png)


def minutiae_of(pixels: Pixels) -> Array:
    """As `MINUTIA` records, the surest first."""
    found = sorted(extract(encode_image(pixels)).get(), key=lambda minutia: -minutia.reliability())
    return np.array(
        [(m.x(), m.y(), -np.radians(m.angle()), m.reliability(), m.kind().name == "BIFURCATION") for m in found],
        MINUTIA,
    )
