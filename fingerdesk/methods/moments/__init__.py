"""`moments`: twelve invariants of the grey ROI and a k-NN vote (Lafta and Abbas)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.roi import DEFAULT_ROI_SIZE, crop_roi
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.moments.invariants import invariants
from fingerdesk.methods.moments.space import MomentSpace, closeness
from fingerdesk.methods.vote import Ranking, vote
from fingerdesk.prints import Array
from fingerdesk.runtime import Progress, with_progress


@dataclass(frozen=True)
class Moments:
    roi_size: int = DEFAULT_ROI_SIZE
    name = "moments"

    @property
    def version(self) -> str:
        return f"{self.name} {ANALYSIS_VERSION}.1 w={self.roi_size}"

    def values(self, analysis: Analysis) -> Array:
        return invariants(crop_roi(analysis.print.pixels, analysis.origin + analysis.core, self.roi_size))

    def extract(self, analysis: Analysis) -> Template:
        return Template(self.values(analysis).astype("<f8").tobytes())

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        return vote(gallery.impressions, gallery.persons, self._scores(probe, gallery), k)

    def likeness(self, probe: Template, gallery: Gallery, person: int) -> float:
        return float(self._scores(probe, gallery)[gallery.persons == person].max())

    def _scores(self, probe: Template, gallery: Gallery) -> Array:
        enrolled = gallery.summaries("<f8")
        space = MomentSpace.fit(enrolled)
        return closeness(
            np.linalg.norm(space.place(enrolled) - space.place(np.frombuffer(probe.summary, "<f8")), axis=1)
        )

    def score_pairs(self, templates: Sequence[Template], progress: Progress) -> Array:
        vectors = np.array([np.frombuffer(template.summary, "<f8") for template in templates])
        places = MomentSpace.fit(vectors).place(vectors)
        rows = with_progress(places, len(places), progress)
        return closeness(np.array([np.linalg.norm(places - place, axis=1) for place in rows]))
