"""The methods of recognition. To add one, write a `Method` and list it here."""

from fingerdesk.methods.method import Method
from fingerdesk.methods.minutiae import Minutiae
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.tiled import TiledMoments
from fingerdesk.methods.roughsets import RoughSets
from fingerdesk.methods.zernike import Zernike

MATCHER = Minutiae()  # decides identity; the others rank, vote and explain

_LISTED: list[Method] = [
    MATCHER,
    Moments(),
    TiledMoments(),
    Zernike(),
    RoughSets(),
]
METHODS = {method.name: method for method in _LISTED}
