"""The methods of recognition. To add one, write a `Method` and list it in `methods`."""

from fingerdesk.analysis.roi import DEFAULT_ROI_SIZE
from fingerdesk.methods.method import Method
from fingerdesk.methods.minutiae import Minutiae
from fingerdesk.methods.moments import Moments

MATCHER = Minutiae()  # decides identity; the others rank, vote and explain


def methods(roi_size: int = DEFAULT_ROI_SIZE) -> dict[str, Method]:
    listed: list[Method] = [
        MATCHER,
        Moments(roi_size),
    ]
    return {method.name: method for method in listed}
