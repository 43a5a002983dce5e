"""`moments`: twelve invariants of the grey ROI and a k-NN vote within the pattern class (Lafta and Abbas)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.pattern import plausible_patterns
from fingerdesk.analysis.roi import DEFAULT_ROI_SIZE, LARGEST_ROI_SIZE, SMALLEST_ROI_SIZE, crop_roi
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Stage
from fingerdesk.methods.moments.invariants import invariants
from fingerdesk.methods.moments.space import MomentSpace, closeness
from fingerdesk.methods.nearest import ScoresEveryone
from fingerdesk.methods.vote import Ranking, vote
from fingerdesk.model.prints import Array, Pattern

BITS = {pattern: 1 << place for place, pattern in enumerate(Pattern)}
SUMMARY = np.dtype([("values", "<f8", 12), ("pattern", "u1"), ("plausible", "u1")])  # the last two as `BITS`
OTHER_CLASS = -100  # added to a score, which puts it below every one in the probe's class


@dataclass(frozen=True)
class Moments(ScoresEveryone):
    roi_size: int = DEFAULT_ROI_SIZE
    count: int = 12  # or Hu's 7
    within_class: bool = True
    name = "moments"

    def __post_init__(self) -> None:
        if self.count not in (7, 12) or not SMALLEST_ROI_SIZE <= self.roi_size <= LARGEST_ROI_SIZE:
            raise ValueError(f"count is 7 or 12, and roi_size {SMALLEST_ROI_SIZE} to {LARGEST_ROI_SIZE}.")

    @property
    def version(self) -> str:
        return f"{self.name} {ANALYSIS_VERSION}.1 w={self.roi_size}"

    def roi(self, analysis: Analysis) -> Array:
        return crop_roi(analysis.print.pixels, analysis.origin + analysis.core, self.roi_size)

    def values(self, analysis: Analysis) -> Array:
        return invariants(self.roi(analysis))

    def extract(self, analysis: Analysis) -> Template:
        plausible = sum(BITS[pattern] for pattern in plausible_patterns(analysis.pattern, analysis.mask, analysis.pose))
        return Template(np.array((self.values(analysis), BITS[analysis.pattern], plausible), SUMMARY).tobytes())

    def places(self, probe: Template, gallery: Gallery) -> tuple[Array, Array]:
        """The probe and the enrolled impressions in the space where distances are taken."""

        def fit() -> tuple[MomentSpace, Array]:
            values = gallery.summaries(SUMMARY)[:, 0]["values"][:, : self.count]
            space = MomentSpace.fit(values)
            return space, space.place(values)

        space, enrolled = gallery.fitted(self, fit)
        return space.place(np.frombuffer(probe.summary, SUMMARY)[0]["values"][: self.count]), enrolled

    def scores(self, probe: Template, gallery: Gallery) -> Array:
        place, enrolled = self.places(probe, gallery)
        own, others = np.frombuffer(probe.summary, SUMMARY)[0], gallery.summaries(SUMMARY)[:, 0]
        apart = (own["plausible"] & others["pattern"] | own["pattern"] & others["plausible"]) == 0
        return np.asarray(
            closeness(np.linalg.norm(enrolled - place, axis=1)) + OTHER_CLASS * (apart & self.within_class)
        )

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """Impressions of another class are listed last, and do not vote."""
        return vote(gallery.impressions, gallery.persons, self.scores(probe, gallery), k, 0)

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        classes = sorted(
            plausible_patterns(analysis.pattern, analysis.mask, analysis.pose) if self.within_class else Pattern
        )
        searched = f"Classes searched: {', '.join(classes).replace('-', ' ')}."
        return [Stage("The print", analysis.pixels), Stage("The ROI, in raw grey", self.roi(analysis), [searched])]
