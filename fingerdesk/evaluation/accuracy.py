"""Measures a method on a labelled folder, with each finger as an identity."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.analysis.reading import read_print
from fingerdesk.evaluation.handwriting import handwriting_template
from fingerdesk.evaluation.intervals import Interval, rate_intervals, share_interval
from fingerdesk.evaluation.rates import STRICT_RATE, ErrorCurve, Pairs
from fingerdesk.evaluation.suspects import Suspect, Witness, find_suspects
from fingerdesk.files.contents import AS_FOUND, NO_IMAGE, ReadOptions
from fingerdesk.files.folders import labelled_images
from fingerdesk.files.outputs import private_file
from fingerdesk.files.spreadsheets import write_csv
from fingerdesk.language import tr
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.method import Method, titled
from fingerdesk.methods.sample import Sample, read_or_refuse
from fingerdesk.methods.vote import DEFAULT_K, Ranking
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import Array
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

DEFAULT_ENROLLED = 3
DEEPEST_RANK = 10
MOST_IMAGES = 5000  # every pair is scored


class MistakeKind(StrEnum):
    UNUSABLE = "unusable"
    SUSPECT = "suspect"
    WRONG_NEAREST = "wrong-nearest"
    LOW_MATES = "low-mates"
    HIGH_STRANGERS = "high-strangers"


class Mistake(NamedTuple):
    kind: MistakeKind
    first: int  # places in `Evaluation.paths`
    second: int  # an unusable image is both
    score: float


@dataclass(frozen=True)
class Evaluation:
    method: str
    title: str  # the method's, with the settings that are not the defaults
    settings: str
    enrolled: int
    k: int
    folder: Path
    paths: list[Path]
    fingers: Array  # a number for each image's finger
    unusable: dict[int, str]  # why, by its place in `paths`
    scores: Array  # of every two images; an unusable one scores lowest
    rankings: dict[int, Ranking]  # for each probe, by its place in `paths`; `DEEPEST_RANK` persons or more
    suspects: list[Suspect] = field(default_factory=list)
    without_suspects: "Evaluation | None" = None  # as if they were not in the folder
    cleaned: bool = False  # it is another's `without_suspects`

    def name(self, place: int) -> str:
        return self.paths[place].relative_to(self.folder).as_posix()

    @cached_property
    def pairs(self) -> tuple[Pairs, Pairs]:
        """The mated pairs and the impostors'."""
        first, second = np.triu_indices(len(self.paths), 1)
        every, mated = Pairs(first, second, self.scores[first, second]), self.fingers[first] == self.fingers[second]
        return every.where(mated), every.where(~mated)

    @cached_property
    def curve(self) -> ErrorCurve:
        return ErrorCurve.of(*(pairs.scores for pairs in self.pairs))

    @cached_property
    def figures(self) -> dict[str, float | None]:
        """In per cent. `rank1` and `vote` are None where no finger has an impression left to probe with."""
        return {
            "eer": 100 * self.curve.equal_error_rate,
            "fmr1000": 100 * self.curve.misses_at(STRICT_RATE),
            "rank1": self.within_rank(1) if self.rankings else None,
            "vote": voted_right(self.rankings, self.fingers, self.k) if self.rankings else None,
        }

    @cached_property
    def intervals(self) -> dict[str, Interval | None]:
        """Of the `figures`."""
        probes, rights = self.fingers[list(self.rankings)], (self._found(1), _won(self.rankings, self.fingers, self.k))
        shares = (share_interval(right, probes) if self.rankings else None for right in rights)
        return dict(zip(self.figures, (*rate_intervals(*self.pairs, self.fingers), *shares), strict=True))

    def within_rank(self, rank: int) -> float:
        """The probes, in per cent, whose finger is among the nearest so many."""
        return 100 * float(self._found(rank).mean())

    def _found(self, rank: int) -> Array:
        return np.array(
            [any(c.person == self.fingers[place] for c in r.candidates[:rank]) for place, r in self.rankings.items()]
        )

    def mistakes(self, most: int = 20) -> list[Mistake]:
        """Suspects, unusable images, probes nearest the wrong finger, and the worst pairs that no threshold parts."""
        unusable = list(self.unusable)
        mated, impostors = (p.where(~np.isin(p.first, unusable) & ~np.isin(p.second, unusable)) for p in self.pairs)
        found = [Mistake(MistakeKind.SUSPECT, a, b, float(self.scores[a, b])) for a, b, _ in self.suspects]
        found += [Mistake(MistakeKind.UNUSABLE, place, place, 0) for place in unusable]
        found += [
            Mistake(MistakeKind.WRONG_NEAREST, place, nearest.impression, nearest.score)
            for place, ranking in self.rankings.items()
            for nearest in ranking.candidates[:1]
            if nearest.person != self.fingers[place]
        ][:most]
        for kind, wrong, sign in (
            (MistakeKind.LOW_MATES, mated.where(mated.scores <= impostors.scores.max(initial=-np.inf)), 1),
            (MistakeKind.HIGH_STRANGERS, impostors.where(impostors.scores >= mated.scores.min(initial=np.inf)), -1),
        ):
            worst = wrong.where(np.argsort(sign * wrong.scores)[:most])
            found += [Mistake(kind, *pair) for pair in zip(*(part.tolist() for part in worst), strict=True)]
        return found

    def write_scores(self, out: Path) -> None:
        names = list(map(self.name, range(len(self.paths))))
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
    if not _has_both_kinds_of_pair(fingers):
        raise FingerdeskError(
            "too-few-prints",
            tr("The folder needs two fingers or more, one with several impressions: 101_1.png, 101_2.png, 102_1.png."),
        )
    return [image.path for image in images], fingers


def _has_both_kinds_of_pair(fingers: Array) -> bool:
    return 1 < len(set(fingers)) < len(fingers)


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

    def extract(path: Path) -> tuple[Template | None, Witness | None, str]:
        """The last says why, if there is no template."""
        if handwriting:
            return handwriting_template(path), None, tr("It holds no handwriting that can be read.")
        if isinstance(sample := read_or_refuse(path, read_options), Sample):
            return sample.template_for(method), Witness(sample.template, sample.quality), tr(NO_IMAGE)
        return None, None, sample.reason

    def measured(kept: Array) -> Evaluation:
        chosen, own, depth = [templates[place] for place in kept], fingers[kept], max(k, DEEPEST_RANK)
        return Evaluation(
            method=method.name,
            title=titled(method),
            settings=", ".join(f"{name}={value}".lower() for name, value in vars(method).items() if str(value) != "0"),
            enrolled=enrolled,
            k=k,
            folder=folder,
            paths=[paths[place] for place in kept],
            fingers=own,
            unusable={place: reasons[kept[place]] for place, template in enumerate(chosen) if not template},
            scores=scores[np.ix_(kept, kept)],
            rankings=probe(method, chosen, own, first_of_each(own, enrolled), depth, progress),
            cleaned=len(kept) < len(paths),
        )

    paths, fingers = labelled_fingers(folder)
    templates, witnesses, reasons = zip(*with_progress(in_parallel(extract, paths), len(paths), progress), strict=True)
    usable = {place: template for place, template in enumerate(templates) if template}
    if not usable:
        raise FingerdeskError("no-usable-print", tr("None of the images in {0} is usable.").format(folder))
    found = method.score_pairs(list(usable.values()), progress)
    scores = np.full((len(paths), len(paths)), found.min() - 1)
    scores[np.ix_(list(usable), list(usable))] = found
    suspects, everything = find_suspects(witnesses, fingers, progress), np.arange(len(paths))
    others = np.delete(everything, [suspect.place for suspect in suspects])
    cleaned = measured(others) if suspects and _has_both_kinds_of_pair(fingers[others]) else None
    return replace(measured(everything), suspects=suspects, without_suspects=cleaned)


def voted_right(rankings: dict[int, Ranking], fingers: Array, k: int) -> float:
    """In per cent."""
    return 100 * float(_won(rankings, fingers, k).mean())


def _won(rankings: dict[int, Ranking], fingers: Array, k: int) -> Array:
    return np.array([ranking.voted_at(k) == fingers[place] for place, ranking in rankings.items()])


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
