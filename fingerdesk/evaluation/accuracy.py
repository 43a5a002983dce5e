"""Measures a method on a labelled folder, with each finger as an identity."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.analysis.reading import read_print
from fingerdesk.evaluation.handwriting import handwriting_template
from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.files.contents import AS_FOUND, ReadOptions
from fingerdesk.files.folders import labelled_images
from fingerdesk.files.outputs import private_file
from fingerdesk.files.spreadsheets import write_csv
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Method
from fingerdesk.methods.sample import Sample, read_or_refuse
from fingerdesk.methods.vote import DEFAULT_K, Ranking
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import Array
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

DEFAULT_ENROLLED = 3
DEEPEST_RANK = 10
MOST_IMAGES = 5000  # every pair is scored


class Mistake(NamedTuple):
    kind: str
    first: int  # places in `Evaluation.paths`
    second: int
    score: float


@dataclass(frozen=True)
class Evaluation:
    method: str
    k: int
    paths: list[Path]
    fingers: Array  # a number for each image's finger
    unusable: int
    scores: Array  # of every two images; an unusable one scores lowest
    rankings: dict[int, Ranking]  # for each probe, by its place in `paths`; `DEEPEST_RANK` persons or more

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """The scores of the mated pairs and of the impostors'."""
        first, second = np.triu_indices(len(self.paths), 1)
        scores, mated = self.scores[first, second], self.fingers[first] == self.fingers[second]
        return scores[mated], scores[~mated]

    @cached_property
    def curve(self) -> ErrorCurve:
        return ErrorCurve.of(*self.pairs)

    @cached_property
    def figures(self) -> dict[str, float | None]:
        """In per cent. `rank1` and `vote` are None where no finger has an impression left to probe with."""
        return {
            "eer": 100 * self.curve.equal_error_rate,
            "fmr1000": 100 * self.curve.misses_at(1e-3),
            "rank1": self.within_rank(1) if self.rankings else None,
            "vote": voted_right(self.rankings, self.fingers, self.k) if self.rankings else None,
        }

    def within_rank(self, rank: int) -> float:
        """The probes, in per cent, whose finger is among the nearest so many."""
        found = [
            any(c.person == self.fingers[place] for c in r.candidates[:rank]) for place, r in self.rankings.items()
        ]
        return 100 * float(np.mean(found))

    def mistakes(self, most: int = 20) -> list[Mistake]:
        """Probes nearest to the wrong finger, then the worst of the pairs that no threshold can tell apart."""
        mated, impostors = self.pairs
        first, second = np.triu_indices(len(self.paths), 1)
        scores, same = self.scores[first, second], self.fingers[first] == self.fingers[second]
        found = [
            Mistake("Wrong finger nearest", place, nearest.impression, nearest.score)
            for place, ranking in self.rankings.items()
            for nearest in ranking.candidates[:1]
            if nearest.person != self.fingers[place]
        ][:most]
        for kind, wrong, sign in (
            ("Mates score low", same & (scores <= impostors.max()), 1),
            ("Strangers score high", ~same & (scores >= mated.min()), -1),
        ):
            worst = np.flatnonzero(wrong)[np.argsort(sign * scores[wrong])[:most]]
            found += [Mistake(kind, int(first[pair]), int(second[pair]), float(scores[pair])) for pair in worst]
        return found

    def write_scores(self, folder: Path, out: Path) -> None:
        names = [path.relative_to(folder).as_posix() for path in self.paths]
        rows = ((names[a], names[b], self.scores[a, b]) for a, b in combinations(range(len(names)), 2))
        with private_file(out, self.paths) as file:
            write_csv(file, chain([("a", "b", "score")], rows))


def labelled_fingers(folder: Path) -> tuple[list[Path], Array]:
    """The folder's images, and a number for each one's finger."""
    images = labelled_images(folder)
    numbers: dict[object, int] = {}
    fingers = np.array([numbers.setdefault((image.person, image.finger), len(numbers)) for image in images])
    if len(images) > MOST_IMAGES:
        raise FingerdeskError(
            "too-many-prints",
            tr("At most {0} images can be evaluated; {1} has {2}.").format(MOST_IMAGES, folder, len(images)),
        )
    if len(numbers) in (1, len(images)):
        raise FingerdeskError(
            "too-few-prints",
            tr("The folder needs two fingers or more, one with several impressions: 101_1.png, 101_2.png, 102_1.png."),
        )
    return [image.path for image in images], fingers


def analysis_of(path: Path, read_options: ReadOptions = AS_FOUND) -> Analysis | None:
    try:
        return analyse(read_print(path, read_options))
    except UnusablePrint:
        return None


def evaluate(
    folder: Path,
    method: Method,
    enrolled: int = DEFAULT_ENROLLED,
    k: int = DEFAULT_K,
    read_options: ReadOptions = AS_FOUND,
    progress: Progress = no_progress,
    *,
    handwriting: bool = False,
) -> Evaluation:
    """Score every pair; then enroll each finger's first `enrolled` impressions and probe with the rest.

    With `handwriting`, the folder holds a folder for each writer, and the method must be `roughsets`.
    """

    def extract(path: Path) -> Template | None:
        if handwriting:
            return handwriting_template(path)
        if method is MATCHER:  # which reads templates too
            reading = read_or_refuse(path, read_options)
            return reading.template if isinstance(reading, Sample) else None
        analysis = analysis_of(path, read_options)
        return method.extract(analysis) if analysis else None

    paths, fingers = labelled_fingers(folder)
    templates = list(with_progress(in_parallel(extract, paths), len(paths), progress))
    usable = {place: template for place, template in enumerate(templates) if template}
    if not usable:
        raise FingerdeskError("no-usable-print", tr("None of the images in {0} is usable.").format(folder))
    found = method.score_pairs(list(usable.values()), progress)
    scores = np.full((len(paths), len(paths)), found.min() - 1)
    scores[np.ix_(list(usable), list(usable))] = found
    rankings = probe(method, templates, fingers, first_of_each(fingers, enrolled), max(k, DEEPEST_RANK), progress)
    return Evaluation(method.name, k, paths, fingers, len(paths) - len(usable), scores, rankings)


def voted_right(rankings: dict[int, Ranking], fingers: Array, k: int) -> float:
    """In per cent."""
    return 100 * float(np.mean([ranking.voted_at(k) == fingers[place] for place, ranking in rankings.items()]))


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
