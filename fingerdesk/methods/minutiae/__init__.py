"""`minutiae`: the default matcher, which decides identity. See docs/matcher.md."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import ANALYSIS_VERSION, Analysis
from fingerdesk.analysis.minutiae import MOST_MINUTIAE
from fingerdesk.analysis.refusals import FEWEST_MINUTIAE
from fingerdesk.language import tr
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Stage
from fingerdesk.methods.minutiae.codes import summary_of
from fingerdesk.methods.minutiae.compare import evidence_against, paired_minutiae
from fingerdesk.methods.minutiae.mosaic import mosaic
from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN, SAME_FINGER, scores_of, threshold
from fingerdesk.methods.minutiae.shortlist import shortlist
from fingerdesk.methods.minutiae.template import pack, unpack
from fingerdesk.methods.ridges import ridge_stages
from fingerdesk.methods.vote import Ranking, tally, vote
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import MINUTIA, Array
from fingerdesk.runtime import Progress, in_parallel, with_progress

USUAL_CONFIDENCE = 0.75  # of the surer half of our own minutiae
FEWEST_IN_FULL, HOPEFUL = 12, 25.0  # of a shortlist, so many are compared in full, and any with this quick score
WHOLE_FINGERS, MOST_ADDED = 2, 4  # persons whose impressions are laid together, and how many on the nearest
GREATEST_GAIN = 35.0  # in score, from doing so
ALWAYS_LISTED, LONGEST_LIST = 25, 100  # persons: the window's greatest k, and the commands'


class Matches(NamedTuple):
    """The shortlisted impressions."""

    impressions: Array
    persons: Array
    scores: Array


class Minutiae:
    name = "minutiae"
    version = f"{name} {ANALYSIS_VERSION}.2"
    inherits = "minutiae 1.1"  # 0.1.0's details can be compared with ours, so they serve until they are derived again

    def extract(self, analysis: Analysis) -> Template:
        return self.summarized(pack(analysis.minutiae, (analysis.maps, analysis.mask)))

    def adopt(self, minutiae: Array) -> Template:
        """From another system's minutiae, the surest first, with no image."""
        if len(minutiae) < FEWEST_MINUTIAE:
            raise UnusablePrint(
                "too-few-minutiae", tr("The template has only {0} minutiae, too few to match.").format(len(minutiae))
            )
        minutiae = minutiae[:MOST_MINUTIAE].copy()
        sure = minutiae["confidence"]  # each vendor has its own scale
        sure[:] = np.minimum(sure * USUAL_CONFIDENCE / max(sure[: len(sure) // 2].mean(), 0.01), 1)
        return self.summarized(pack(minutiae, None))

    def summarized(self, detail: bytes) -> Template:
        return Template(summary_of(detail), detail)

    def score(self, a: Template, b: Template) -> float:
        return float(self._scores(a.detail, [b.detail])[0])

    def paired(self, a: Template, b: Template) -> Array:
        """Rows of (index in a, index in b) into the two analyses' minutiae."""
        return paired_minutiae(a.detail, b.detail)

    def combined(self, a: Template, b: Template) -> Template | None:
        """Two touches as one; None unless they are images that show themselves to be of one finger."""
        if not (a.detail and b.detail and unpack(a.detail).has_ridges and unpack(b.detail).has_ridges):
            return None
        return Template(b"", mosaic(a.detail, b.detail)) if self.score(a, b) >= SAME_FINGER else None

    def search(self, probe: Template, gallery: Gallery, persons: int = 2) -> Matches:
        """Score the shortlist, which holds at least so many persons. A quick comparison settles the hopeless."""
        found = shortlist(probe.detail, gallery, persons)
        details, most = gallery.details(found), max(FEWEST_IN_FULL, 2 * persons)
        scores, hopeful = np.zeros(len(found)), np.arange(len(found))
        if len(found) > most:
            scores = scores_of(evidence_against(probe.detail, details, quick=True))
            hopeful = np.argsort(-scores, kind="stable")[: max(most, np.count_nonzero(scores >= HOPEFUL))]
        scores[hopeful] = self._scores(probe.detail, [details[place] for place in hopeful])
        return Matches(gallery.impressions[found], gallery.persons[found], scores)

    def _search_fingers(self, probe: Template, gallery: Gallery, persons: int) -> Matches:
        """Where no one impression surely matches, the nearest persons' fingers are tried whole."""
        matches = self.search(probe, gallery, persons)
        least, order = threshold(len(gallery)), np.argsort(-matches.scores, kind="stable")
        if matches.scores.max() < least + REVIEW_MARGIN:
            nearest = order[np.sort(np.unique(matches.persons[order], return_index=True)[1])[:WHOLE_FINGERS]]
            for place in nearest[matches.scores[nearest] >= least - GREATEST_GAIN]:
                whole = self._whole_finger(matches.impressions[place], gallery.of_person(matches.persons[place]))
                matches.scores[place] = max(matches.scores[place], self.score(probe, whole))
        return matches

    def _whole_finger(self, impression: int, own: Gallery) -> Template:
        """An impression, with those of its person's others that overlap it, or overlap what has been added."""

        def template(key: int) -> Template:
            return Template(b"", own.details(np.flatnonzero(own.impressions == key))[0])

        impressions, _, scores = self.search(whole := template(impression), own)
        for key in [key for key in impressions[np.argsort(-scores, kind="stable")] if key != impression][:MOST_ADDED]:
            whole = self.combined(whole, template(key)) or whole
        return whole

    def rank(self, probe: Template, gallery: Gallery, k: int) -> Ranking:
        """Only impressions that match vote, so two strangers cannot outvote a person with one impression.

        The same persons are scored whatever k is, so that their order does not change with it. A longer list goes on
        with others.
        """
        ranking = vote(*self._search_fingers(probe, gallery, ALWAYS_LISTED), k, threshold(len(gallery)))
        if k > len(ranking.candidates) >= ALWAYS_LISTED:
            listed = {candidate.person for candidate in ranking.candidates}
            more = tally(*self.search(probe, gallery, most := max(k, LONGEST_LIST)), most, {}).candidates
            return replace(ranking, candidates=[*ranking.candidates, *(c for c in more if c.person not in listed)][:k])
        return ranking

    def warm_up(self) -> None:
        """Load, or compile, the hot loops."""
        minutiae = np.zeros(FEWEST_MINUTIAE, MINUTIA)
        minutiae["x"] = minutiae["y"] = 20 * np.arange(FEWEST_MINUTIAE)
        template = self.adopt(minutiae)
        self.search(template, Gallery.from_templates({0: template}, np.zeros(1, int)))
        mosaic(template.detail, template.detail)

    def score_claim(self, probe: Template, gallery: Gallery, person: int) -> float:
        return float(self._search_fingers(probe, gallery.of_person(person), 1).scores.max())

    def score_pairs(self, templates: Sequence[Template], progress: Progress) -> Array:
        details = [template.detail for template in templates]
        scores = np.zeros((len(details), len(details)))
        rows = in_parallel(lambda i: self._scores(details[i], details[i:]), range(len(details)))
        for i, row in enumerate(with_progress(rows, len(details), progress)):
            scores[i, i:] = scores[i:, i] = row
        return scores

    def stages(self, analysis: Analysis, gallery: Callable[[], Gallery]) -> list[Stage]:
        return ridge_stages(analysis)

    def _scores(self, probe: bytes, others: Sequence[bytes]) -> Array:
        return scores_of(evidence_against(probe, others))
