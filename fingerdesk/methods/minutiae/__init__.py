"""`minutiae`: the default matcher, which decides identity. See docs/matcher.md."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Stage
from fingerdesk.methods.minutiae.compare import best_alignment
from fingerdesk.methods.minutiae.scale import calibration, threshold
from fingerdesk.methods.minutiae.shortlist import GALLERY_CODES, PROBE_CODES, codes, scan
from fingerdesk.methods.minutiae.template import pack, unpack
from fingerdesk.methods.pictures import flow_colours, grey
from fingerdesk.methods.vote import DEFAULT_K, Ranking, vote
from fingerdesk.prints import Array
from fingerdesk.runtime import Progress, in_parallel, with_progress

SHORTLIST = 100  # impressions compared in full


class Matches(NamedTuple):
    """The shortlisted impressions."""

    impressions: Array
    persons: Array
    scores: Array


class Minutiae:
    name = "minutiae"
    version = f"{name} {ANALYSIS_VERSION}.1"

    def extract(self, analysis: Analysis) -> Template:
        detail = pack(analysis)
        return Template(codes(unpack(detail).words, GALLERY_CODES).tobytes(), detail)

    def score(self, a: Template, b: Template) -> float:
        return float(self._scores(a.detail, [b.detail])[0])

    def paired(self, a: Template, b: Template) -> Array:
        """Rows of (index in a, index in b) into the two analyses' minutiae."""
        return _align(a.detail, b.detail)[0]

    def search(self, probe: Template, gallery: Gallery, k: int = DEFAULT_K) -> Matches:
        """Score the impressions that look nearest, among them those of at least k persons."""
        probe_codes = codes(unpack(probe.detail).words, PROBE_CODES).T.copy()
        order = np.argsort(scan(probe_codes, gallery.summaries(np.uint64)), kind="stable")
        size = SHORTLIST
        while size < len(order) and len(set(gallery.persons[order[:size]])) < max(k, 2):
            size *= 2
        rows = order[:size]
        return Matches(
            gallery.impressions[rows], gallery.persons[rows], self._scores(probe.detail, gallery.details(rows))
        )

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """Only impressions that match vote, so two strangers cannot outvote a person with one impression."""
        return vote(*self.search(probe, gallery, k), k, threshold(len(gallery)))

    def likeness(self, probe: Template, gallery: Gallery, person: int) -> float:
        return float(self.search(probe, gallery.of_person(person)).scores.max())

    def score_pairs(self, templates: Sequence[Template], progress: Progress) -> Array:
        details = [template.detail for template in templates]
        scores = np.zeros((len(details), len(details)))
        rows = in_parallel(lambda i: self._scores(details[i], details[i:]), range(len(details)))
        for i, row in enumerate(with_progress(rows, len(details), progress)):
            scores[i, i:] = scores[i:, i] = row
        return scores

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        maps, skin = analysis.maps, analysis.mask
        return [
            Stage("Local contrast", grey(local_contrast(analysis.pixels), -1.5, 1.5)),
            Stage("Ridge flow", flow_colours(maps.flow * skin)),
            Stage("Cleaned ridges", grey(np.where(skin.repeat(2, axis=0).repeat(2, axis=1), maps.ridges, -1), 1, -1)),
            Stage("Chance of a minutia", grey(maps.heat * skin, 1, 0)),
        ]

    def _scores(self, probe: bytes, others: Sequence[bytes]) -> Array:
        evidence = [_align(probe, other)[1] if other else () for other in others]
        return calibration().score(np.array([calibration().weights @ e if len(e) else -np.inf for e in evidence]))


def _align(a: bytes, b: bytes) -> tuple[Array, Array]:
    """Two templates are always taken in the same order, so it does not matter which is the probe."""
    if a <= b:
        return best_alignment(unpack(a), unpack(b), calibration().weights)
    pairs, evidence = _align(b, a)
    return pairs[:, ::-1], evidence
