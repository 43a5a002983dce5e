"""Measures a method on a labelled folder, with each finger as an identity."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from fingerdesk.analysis import analyse
from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.files.folders import labelled_images
from fingerdesk.files.images import read_print
from fingerdesk.files.spreadsheets import as_text
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Method
from fingerdesk.methods.vote import DEFAULT_K, Ranking
from fingerdesk.prints import Array, FingerdeskError, UnusablePrint
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

DEFAULT_ENROLLED = 3
MOST_IMAGES = 5000  # every pair is scored


@dataclass(frozen=True)
class Evaluation:
    paths: list[Path]
    fingers: Array  # a number for each image's finger
    unusable: int
    scores: Array  # of every two images; an unusable one scores lowest
    rankings: dict[int, Ranking]  # for each probe, by its place in `paths`

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """The scores of the mated pairs and of the impostors'."""
        first, second = np.triu_indices(len(self.paths), 1)
        scores, mated = self.scores[first, second], self.fingers[first] == self.fingers[second]
        return scores[mated], scores[~mated]

    @cached_property
    def curve(self) -> ErrorCurve:
        return ErrorCurve.of(*self.pairs)

    def figures(self) -> dict[str, float | None]:
        """In per cent. `rank1` and `vote` are None where no finger has an impression left to probe with."""

        def share_right(answers: list[int | None]) -> float | None:
            return 100 * float(np.mean(self.fingers[list(self.rankings)] == answers)) if answers else None

        return {
            "eer": 100 * self.curve.equal_error_rate,
            "fmr1000": 100 * self.curve.misses_at(1e-3),
            "rank1": share_right([r.candidates[0].person if r.candidates else None for r in self.rankings.values()]),
            "vote": share_right([ranking.voted for ranking in self.rankings.values()]),
        }

    def write_scores(self, folder: Path, out: Path) -> None:
        names = [as_text(path.relative_to(folder).as_posix()) for path in self.paths]
        with out.open("w", newline="", encoding="utf-8", errors="replace") as file:
            rows = (
                (names[a], names[b], self.scores[a, b]) for a, b in zip(*np.triu_indices(len(names), 1), strict=True)
            )
            writer = csv.writer(file)
            writer.writerow(["a", "b", "score"])
            writer.writerows(rows)


def labelled_fingers(folder: Path) -> tuple[list[Path], Array]:
    """The folder's images, and a number for each one's finger."""
    images = labelled_images(folder)
    numbers: dict[object, int] = {}
    fingers = np.array([numbers.setdefault((image.person, image.finger), len(numbers)) for image in images])
    if len(images) > MOST_IMAGES:
        raise FingerdeskError(f"At most {MOST_IMAGES} images can be evaluated; {folder} has {len(images)}.")
    if len(numbers) in (1, len(images)):
        raise FingerdeskError(
            "The folder needs two fingers or more, one with several impressions: 101_1.png, 101_2.png, 102_1.png."
        )
    return [image.path for image in images], fingers


def evaluate(
    folder: Path,
    method: Method,
    enrolled: int = DEFAULT_ENROLLED,
    k: int = DEFAULT_K,
    dpi: float | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Score every pair; then enroll each finger's first `enrolled` impressions and probe with the rest."""

    def extract(path: Path) -> Template | None:
        try:
            return method.extract(analyse(read_print(path, dpi)))
        except UnusablePrint:
            return None

    paths, fingers = labelled_fingers(folder)
    templates = list(with_progress(in_parallel(extract, paths), len(paths), progress))
    usable = {place: template for place, template in enumerate(templates) if template}
    if not usable:
        raise FingerdeskError(f"None of the images in {folder} holds a usable print.")
    found = method.score_pairs(list(usable.values()), progress)
    scores = np.full((len(paths), len(paths)), found.min() - 1)
    scores[np.ix_(list(usable), list(usable))] = found
    rankings = probe(method, templates, fingers, first_of_each(fingers, enrolled), k, progress)
    return Evaluation(paths, fingers, len(paths) - len(usable), scores, rankings)


def first_of_each(fingers: Array, count: int) -> Array:
    """True for each finger's first `count` images."""
    seen: Counter[int] = Counter()
    chosen = np.zeros(len(fingers), bool)
    for place, finger in enumerate(fingers):
        seen[finger] += 1
        chosen[place] = seen[finger] <= count
    return chosen


def probe(
    method: Method,
    templates: Sequence[Template | None],
    fingers: Array,
    enrolled: Array,
    k: int,
    progress: Progress = no_progress,
) -> dict[int, Ranking]:
    """Rank the images that are not `enrolled` against those that are. An unusable one names nobody."""
    kept = {place: template for place, template in enumerate(templates) if template and enrolled[place]}
    gallery = Gallery.from_templates(kept, fingers)

    def rank(place: int) -> Ranking:
        template = templates[place]
        return method.rank(template, gallery, k) if template and kept else Ranking([], None)

    probes = np.flatnonzero(~enrolled).tolist()
    return dict(zip(probes, with_progress(in_parallel(rank, probes), len(probes), progress), strict=True))
