"""Any two prints compared, with no registry. An examiner may correct their minutiae."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fingerdesk.analysis.minutiae import MOST_MINUTIAE
from fingerdesk.analysis.refusals import FEWEST_MINUTIAE
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.method import Method
from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN, in_words, threshold
from fingerdesk.methods.sample import Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import MINUTIA, Array
from fingerdesk.model.verdict import Decision, decide

EXAMINERS_CONFIDENCE = 0.9  # of a minutia placed by hand: that of the network's surest


def points_of(minutiae: Array) -> Array:
    return np.asarray(minutiae["x"] + 1j * minutiae["y"])


@dataclass(frozen=True, eq=False)
class Comparison:
    probe: Sample
    enrolled: Sample  # the other print, which need not be
    score: float  # the default matcher's
    pairs: Array  # rows of indices into the two prints' minutiae

    @classmethod
    def of(cls, first: Sample, second: Sample) -> "Comparison":
        templates = first.template, second.template
        return cls(first, second, MATCHER.score(*templates), MATCHER.paired(*templates))

    @property
    def decision(self) -> Decision:
        """Always the default matcher's, as when a claim is verified."""
        return decide([self.score], threshold(1), REVIEW_MARGIN).decision

    @property
    def reason(self) -> str:
        if self.decision is Decision.MATCH:
            return tr("Chance likeness: {0}.").format(in_words(self.score))
        if self.decision is Decision.REVIEW:
            return tr("The prints are close, but not close enough to say.")
        return tr("The prints are of different fingers, or share too little skin.")

    @cached_property
    def alignment(self) -> Frame | None:
        """The turn and shift that best lay the second print's paired minutiae on the first's."""
        if not len(self.pairs):
            return None
        onto, moved = (
            points_of(self.probe.minutiae[self.pairs[:, 0]]),
            points_of(self.enrolled.minutiae[self.pairs[:, 1]]),
        )
        turn = complex(np.exp(1j * np.angle(np.vdot(moved - moved.mean(), onto - onto.mean()))))
        return Frame(complex(onto.mean() - turn * moved.mean()), turn)

    def score_by(self, method: Method) -> float | None:
        """The mean of enrolling each print alone and probing with the other. None if it needs an image."""
        if method is MATCHER:
            return self.score
        first, second = self.probe.template_for(method), self.enrolled.template_for(method)
        if not (first and second):
            return None
        both_ways = (
            method.score_claim(probe, Gallery.from_templates({0: enrolled}, np.zeros(1, int)), 0)
            for probe, enrolled in ((first, second), (second, first))
        )
        return sum(both_ways) / 2


def placed(point: complex, angle: float, bifurcation: bool) -> Array:
    """One minutia, as an examiner marks it."""
    return np.array(
        [(point.real, point.imag, np.angle(np.exp(1j * angle)), EXAMINERS_CONFIDENCE, bifurcation)], MINUTIA
    )


def corrected(sample: Sample, removed: Sequence[int] = (), added: Array | None = None) -> Sample:
    """A copy with other minutiae, and the template that follows from them. To move one, remove it and add it."""
    kept = np.delete(sample.minutiae, list(removed))
    minutiae = kept if added is None else np.concatenate([added, kept])
    minutiae = minutiae[np.argsort(-minutiae["confidence"], kind="stable")]
    height, width = sample.picture.shape
    if len(minutiae) < FEWEST_MINUTIAE:
        raise FingerdeskError("too-few-minutiae", tr("A print must keep {0} minutiae.").format(FEWEST_MINUTIAE))
    if len(minutiae) > max(MOST_MINUTIAE, len(sample.minutiae)):
        words = tr("The matcher reads {0} minutiae at most. Remove one first.")
        raise FingerdeskError("too-many-minutiae", words.format(MOST_MINUTIAE))
    if added is not None and not all(0 <= x <= width - 1 and 0 <= y <= height - 1 for x, y, *_ in added.tolist()):
        raise FingerdeskError("outside-print", tr("A minutia must lie on the print."))
    if sample.analysis:
        return Sample.of_analysis(replace(sample.analysis, minutiae=minutiae), sample.source)
    return Sample.of(replace(as_template(sample), minutiae=minutiae), sample.source)


def as_template(sample: Sample) -> MinutiaeView:
    """Its present minutiae, where they lie in the whole image."""
    if isinstance(sample.taken, MinutiaeView):
        return sample.taken
    minutiae, origin = sample.minutiae.copy(), sample.analysis.origin if sample.analysis else 0j
    minutiae["x"] += origin.real
    minutiae["y"] += origin.imag
    height, width = sample.taken.pixels.shape
    return MinutiaeView(0, width, height, minutiae)
