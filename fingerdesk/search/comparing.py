"""Asks the default matcher about stored impressions, and about new ones that are not stored yet."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.minutiae.scale import SAME_FINGER, threshold
from fingerdesk.model.records import Impression
from fingerdesk.search.galleries import GalleryCache

REPEAT = 130  # an impression that scores this against the one before it finds nobody whom that one misses


class Comparer:
    """It remembers templates and scores, so it serves one piece of work."""

    def __init__(self, galleries: GalleryCache, unsaved: Mapping[int, Template] | None = None) -> None:
        self._galleries, self._templates = galleries, dict(unsaved or {})
        self._scores: dict[frozenset[int], float] = {}

    def templates(self, impressions: Collection[Impression]) -> list[Template]:
        self._templates |= self._galleries.templates([one for one in impressions if one.key not in self._templates])
        return [self._templates[one.key] for one in impressions]

    def scores(
        self, ours: Collection[Impression], theirs: Collection[Impression]
    ) -> Iterator[tuple[float, Impression, Impression]]:
        """Of every pair, computed as they are asked for."""
        if ours and theirs:
            self.templates([*ours, *theirs])
        for a, b in product(ours, theirs):
            if (pair := frozenset((a.key, b.key))) not in self._scores:
                self._scores[pair] = MATCHER.score(self._templates[a.key], self._templates[b.key])
            yield self._scores[pair], a, b

    def match(self, ours: Collection[Impression], theirs: Collection[Impression]) -> bool:
        return self._reach(ours, theirs, threshold(len(ours) * len(theirs)))

    def agree(self, ours: Collection[Impression], theirs: Collection[Impression]) -> bool:
        return self._reach(ours, theirs, SAME_FINGER)

    def _reach(self, ours: Collection[Impression], theirs: Collection[Impression], least: float) -> bool:
        same_image = not {one.digest for one in ours}.isdisjoint(one.digest for one in theirs)
        return same_image or any(score >= least for score, *_ in self.scores(ours, theirs))


class Hit(NamedTuple):
    place: int  # of the template, among those searched for
    person: int
    impression: int


def find_enrolled(templates: list[Template], gallery: Gallery) -> list[Hit]:
    """The impressions that one person's templates match, the best first for each."""
    hits: list[Hit] = []
    least = threshold(len(gallery) * len(templates))
    for run in runs_of_repeats(templates) if len(gallery) else ():
        impressions, persons, scores = MATCHER.search(templates[run[0]], gallery)
        rows = np.argsort(-scores)[: np.count_nonzero(scores >= least)]
        hits += [Hit(place, int(persons[row]), int(impressions[row])) for place in run for row in rows]
    return hits


def runs_of_repeats(templates: list[Template]) -> list[list[int]]:
    """Their places. The first of each run can stand for the rest."""
    runs: list[list[int]] = []
    for place, template in enumerate(templates):
        if runs and MATCHER.score(template, templates[runs[-1][0]]) >= REPEAT:
            runs[-1].append(place)
        elif template.detail:
            runs.append([place])
    return runs
