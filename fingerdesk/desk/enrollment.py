"""The checks that prints pass before they are stored under someone's name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fingerdesk.desk.mirror import Mirror
from fingerdesk.desk.sample import Refusal, Sample
from fingerdesk.desk.text import fold
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import SAME_SITTING, threshold
from fingerdesk.prints import Finger, FingerdeskError
from fingerdesk.registry.records import Person

MOST_IMPRESSIONS = 50  # of one finger at a time; checking them against each other is quadratic


@dataclass(frozen=True)
class FingerPrints:
    """Impressions that are meant to be of one finger."""

    finger: Finger
    samples: Sequence[Sample]


@dataclass(frozen=True)
class Enrollment:
    person: Person
    enrolled: list[Sample]  # without the images that the record already held
    refused: list[Refusal]


class IdInUse(FingerdeskError):
    def __init__(self, holder: Person) -> None:
        super().__init__(f"The ID belongs to {holder.label}, and nothing shows that this is the same person.")
        self.holder = holder


class AlreadyEnrolled(FingerdeskError):
    def __init__(self, holder: Person, impression: int, sample: Sample) -> None:
        super().__init__(f"This finger is already enrolled, as {holder.label}.")
        self.holder, self.impression, self.sample = holder, impression, sample


def consistent(prints: FingerPrints) -> tuple[FingerPrints, list[Refusal]]:
    """Keep the largest group of impressions that are linked by matches; where two groups tie, keep neither."""
    if len(prints.samples) > MOST_IMPRESSIONS:
        raise FingerdeskError(f"At most {MOST_IMPRESSIONS} impressions of a finger can be enrolled at a time.")
    groups: list[list[Sample]] = []
    for sample in prints.samples:
        linked = [group for group in groups if any(same_finger(sample, other) for other in group)]
        groups = [group for group in groups if group not in linked]
        groups.append([*(other for group in linked for other in group), sample])
    groups.sort(key=len, reverse=True)
    kept = groups[0] if len(groups) == 1 or (groups and len(groups[0]) > len(groups[1])) else []
    reason = "It does not match the other impressions of this finger."
    refused = [Refusal(sample.source, reason) for sample in prints.samples if sample not in kept]
    return FingerPrints(prints.finger, [sample for sample in prints.samples if sample in kept]), refused


def same_finger(a: Sample, b: Sample) -> bool:
    """For impressions that someone has already said are of one finger."""
    return MATCHER.score(a.template, b.template) >= SAME_SITTING


def check_holder(mirror: Mirror, holder: Person, name: str, samples: Sequence[Sample]) -> None:
    """New prints join a record only if one matches it; a record without prints must not bear another name."""
    theirs = mirror.gallery(MATCHER).of_person(holder.key)
    if len(theirs) and samples:
        if not any(
            MATCHER.search(sample.template, theirs).scores.max() >= threshold(len(theirs)) for sample in samples
        ):
            raise IdInUse(holder)
    elif name and holder.name and fold(name) != fold(holder.name):
        raise IdInUse(holder)


def check_not_enrolled(mirror: Mirror, person: Person, prints: FingerPrints) -> None:
    """The finger must be nobody else's."""
    gallery = mirror.gallery(MATCHER)
    for sample in prints.samples if len(gallery) else ():
        matches = MATCHER.search(sample.template, gallery)
        others = np.where(matches.persons == person.key, 0, matches.scores)
        if others.max() >= threshold(len(gallery) * len(prints.samples)):
            best = others.argmax()
            raise AlreadyEnrolled(mirror.people[matches.persons[best]], int(matches.impressions[best]), sample)
