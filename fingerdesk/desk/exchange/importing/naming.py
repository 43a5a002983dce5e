"""Settles how a folder's names are to be read, by checking each possible scheme against the prints."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.desk.enrollment.touches import same_finger, too_poor
from fingerdesk.desk.exchange.importing.sources import Read, Source, read_source
from fingerdesk.files.contents import AS_FOUND, ReadOptions
from fingerdesk.files.folders import natural_order, print_files, unclear_names
from fingerdesk.files.folders.conventions import possible_schemes
from fingerdesk.files.folders.patterns import Label, Pattern
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae.scale import threshold
from fingerdesk.methods.sample import Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

RUN = 32  # neighbouring files that are compared; a large folder is checked in three such runs
MOST_FINGERS = 12  # of one person, allowing for prints too poor to match
MISLABELLED, MISLABELLED_IF_STATED = 0.34, 0.49  # shares of the prints beyond which the scheme itself is wrong


class Fit(NamedTuple):
    """Of a pattern to the prints that were compared."""

    compared: int
    misfits: list[str]  # those that are not the finger, or not the person's, that the pattern says
    confirmed: bool  # some print matches another of its person

    def contradicts(self, share: float) -> bool:
        return len(self.misfits) > max(1, share * self.compared)


class FolderStudy:
    """A folder's files, and which of them show one finger. It needs no registry."""

    def __init__(self, folder: Path, read_options: ReadOptions = AS_FOUND, progress: Progress = no_progress) -> None:
        self.files = print_files(folder, raw=bool(read_options.raw_size))
        self.folder, self.read_options = folder, read_options
        self.schemes = possible_schemes(list(self.files.values()))
        self.read: dict[Path, Read] = {}  # kept for the import
        self._fingers = _fingers_of(self._samples(progress))

    def _samples(self, progress: Progress) -> Iterator[tuple[str, Sample]]:
        """Those worth comparing, by name. The later are read while the earlier are compared."""
        paths = self._compared()
        reads = in_parallel(lambda path: read_source(Source(str(path), path), self.read_options), paths, RUN)
        for path, read in zip(paths, with_progress(reads, len(paths), progress), strict=True):
            if len(read.found) == 1:
                self.read[path] = read
                if isinstance(sample := read.found[0].reading, Sample) and not too_poor(sample):
                    yield self.files[path], sample

    def _compared(self) -> list[Path]:
        """Neighbours by folder, and neighbours by name whatever their folder."""
        paths = list(self.files)
        if len(paths) <= 3 * RUN:
            return paths
        by_name = sorted(paths, key=lambda path: natural_order(path.name))
        return list(dict.fromkeys(paths[:RUN] + by_name[len(paths) // 2 :][:RUN] + paths[-RUN:]))

    def labels(self, pattern: Pattern) -> dict[Path, Label | None]:
        return {path: pattern.label(name) for path, name in self.files.items()}

    def pattern(self, stated: str | None = None) -> Pattern:
        """The one stated, or else the one that the names and the prints leave. Raises unless it is certain."""
        if stated is not None:
            return self._checked(Pattern(stated))
        left = self.choices()
        if left and self._stands(left):
            return self._strictest(left[0])
        confirmed = [pattern for pattern in left if self._fit(pattern).confirmed]
        if len(set(map(self._people, confirmed))) == 1 and self._could_be_refuted(confirmed):
            return confirmed[0]
        offered = [f'--pattern "{pattern.text}": {self.describe(pattern)}' for pattern in left]
        raise unclear_names(offered or [self._contradiction(pattern) for pattern, _ in self.schemes[:1]])

    def choices(self) -> list[Pattern]:
        """Those that the prints allow, the likeliest first."""
        return [pattern for pattern, _ in self.schemes if not self._fit(pattern).contradicts(MISLABELLED)]

    def describe(self, pattern: Pattern) -> str:
        labels = [label for label in self.labels(pattern).values() if label]
        people = list(dict.fromkeys(label.person for label in labels))
        fingers = {(label.person, label.finger) for label in labels if label.finger}
        return tr("People: {0:,} ({1}). Named fingers: {2:,}. Files: {3:,} of {4:,}.").format(
            len(people), ", ".join(people[:3]) + "…" * (len(people) > 3), len(fingers), len(labels), len(self.files)
        )

    def _checked(self, pattern: Pattern) -> Pattern:
        if not any(map(pattern.label, self.files.values())):
            words = tr("No file's name fits the pattern. The first is {0}.")
            raise FingerdeskError("bad-pattern", words.format(next(iter(self.files.values()))))
        if self._fit(pattern).contradicts(MISLABELLED_IF_STATED):
            raise FingerdeskError("pattern-contradicted", self._contradiction(pattern))
        return pattern

    def _contradiction(self, pattern: Pattern) -> str:
        fit = self._fit(pattern)
        words = tr("The prints contradict the pattern {0}: of {1} compared, {2} are not the finger that it says ({3}).")
        return words.format(pattern.text, fit.compared, len(fit.misfits), ", ".join(fit.misfits[:3]))

    def _strictest(self, pattern: Pattern) -> Pattern:
        """Where each person's files are one finger but for a few odd ones, the odd ones are nobody's second finger."""
        if not pattern.text.endswith("/*"):
            return pattern
        fit = self._fit(strict := Pattern(f"{pattern.text}[{{impression}}]"))
        odd = [(label.person, self._fingers[name]) for name in fit.misfits if (label := strict.label(name))]
        fits = fit.confirmed and len(set(odd)) == len(odd) and not fit.contradicts(MISLABELLED / 2)
        return strict if fits else pattern

    def _stands(self, left: list[Pattern]) -> bool:
        """Whether the prints leave the likeliest scheme standing or, of a folder for each person, its people."""
        likeliest, sure = self.schemes[0]
        if "/" not in likeliest.text:
            return sure and left[0] == likeliest
        return all(self._people(pattern) == self._people(likeliest) for pattern in (left[:1] if sure else left))

    def _could_be_refuted(self, patterns: list[Pattern]) -> bool:
        """No prints contradict a pattern that lumps files together by a wildcard; nor can they choose between IDs."""
        ids = {frozenset(label.person for label in self.labels(pattern).values() if label) for pattern in patterns}
        return len(ids) == 1 and not patterns[0].text.endswith("*")

    def _people(self, pattern: Pattern) -> tuple[int, ...]:
        numbers: dict[str | None, int] = {}
        return tuple(numbers.setdefault(one and one.person, len(numbers)) for one in self.labels(pattern).values())

    def _fit(self, pattern: Pattern) -> Fit:
        """A person's named finger must be one finger, and one finger must be one person's, under one name."""

        def dissenters(group: Callable[[str], Hashable], value: Callable[[str], Hashable]) -> set[str]:
            votes: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
            for name in labels:
                votes[group(name)][value(name)] += 1
            return {name for name in labels if value(name) != votes[group(name)].most_common(1)[0][0]}

        labels = {name: label for name in self._fingers if (label := pattern.label(name))}
        finger = self._fingers.__getitem__
        owned = {(label.person, finger(name)) for name, label in labels.items()}
        counts = Counter(person for person, _ in owned)
        misfits = (
            dissenters(lambda name: name if labels[name].alone else (labels[name].person, labels[name].finger), finger)
            | dissenters(finger, lambda name: labels[name].person)
            | dissenters(lambda name: finger(name) if labels[name].finger else name, lambda name: labels[name].finger)
            | {name for name, label in labels.items() if counts[label.person] > MOST_FINGERS}
        )
        return Fit(len(labels), [name for name in labels if name in misfits], len(owned) < len(labels))


def _fingers_of(named: Iterable[tuple[str, Sample]]) -> dict[str, int]:
    """A number for each one's finger. Neighbours mostly match, which saves comparing every pair."""
    names: list[str] = []
    samples: list[Sample] = []
    numbers: list[int] = []
    least = threshold(3 * RUN)
    for place, (name, sample) in enumerate(named):
        names.append(name)
        samples.append(sample)
        if place and same_finger(sample, samples[place - 1]):
            numbers.append(numbers[-1])
            continue
        alike = set()
        if place:
            earlier = {at: samples[at].template for at in range(place) if numbers[:at].count(numbers[at]) < 3}
            found = MATCHER.search(sample.template, Gallery.from_templates(earlier, np.array(numbers)))
            alike = set(found.persons[found.scores >= least].tolist())
        numbers = [place if number in alike else number for number in numbers] + [place]
    return dict(zip(names, numbers, strict=True))
