"""The checks that prints pass before they are stored under someone's name."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis.advice import Advice, advise
from fingerdesk.desk.mirror import Mirror
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.minutiae.scale import SAME_SITTING, threshold
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import Person
from fingerdesk.model.text import fold

MOST_IMPRESSIONS = 50  # of one finger at a time; checking them against each other is quadratic
LEAST_QUALITY = 25
REPEAT = 130  # an impression that scores this against the one before it finds nobody whom that one misses


class FingerPrints(NamedTuple):
    """Impressions that are meant to be of one finger."""

    finger: Finger
    samples: Sequence[Sample]


class Twin(NamedTuple):
    """Someone else's impression that one of a person's matches."""

    person: Person
    impression: int
    place: int  # of the matching template, among those searched for


def too_poor(sample: Sample) -> str | None:
    """Why a print is held back, with what to change."""
    if sample.analysis is None or sample.analysis.quality >= LEAST_QUALITY:
        return None
    advice = advise(sample.analysis)
    return f"The print is too poor to enroll. {Advice.WORN if advice is Advice.GOOD else advice}"


def same_finger(a: Sample, b: Sample) -> bool:
    """For impressions that someone has already said are of one finger."""
    return MATCHER.score(a.template, b.template) >= SAME_SITTING


def is_holder(mirror: Mirror, holder: Person, name: str, templates: Sequence[Template]) -> bool:
    """New prints must match the record's. Where either has none, the names must not differ."""
    if not holder.impressions or not templates:
        return not (name and holder.name) or fold(name) == fold(holder.name)
    theirs = mirror.gallery(MATCHER).of_person(holder.key)
    return len(theirs) > 0 and any(
        MATCHER.search(template, theirs).scores.max() >= threshold(len(theirs)) for template in templates
    )


def find_twins(mirror: Mirror, person: Person, templates: Sequence[Template]) -> list[Twin]:
    """The other people whom any of the templates matches, but for those already flagged against this person."""
    if not templates or not len(gallery := mirror.gallery(MATCHER)):
        return []
    twins: dict[int, Twin] = {}
    known = {person.key, *(doubt.other for doubt in person.doubts)}
    for place in _without_repeats(templates):
        matches = MATCHER.search(templates[place], gallery)
        for row in np.argsort(-matches.scores)[
            : np.count_nonzero(matches.scores >= threshold(len(gallery) * len(templates)))
        ]:
            other = mirror.people[matches.persons[row]]
            if not other.keys & known and not any(doubt.other in person.keys for doubt in other.doubts):
                twins.setdefault(other.key, Twin(other, int(matches.impressions[row]), place))
    return list(twins.values())


def _without_repeats(templates: Sequence[Template]) -> list[int]:
    """The places of those worth searching for."""
    places: list[int] = []
    for place, template in enumerate(templates):
        if not places or MATCHER.score(template, templates[places[-1]]) < REPEAT:
            places.append(place)
    return places


def sound_touches(fingers: Sequence[FingerPrints]) -> tuple[list[tuple[Finger, Sample]], list[Refusal]]:
    touches, refused = [], []
    for finger, samples in fingers:
        if len(samples) > MOST_IMPRESSIONS:
            raise FingerdeskError(
                "too-many-impressions",
                tr("At most {0} impressions of a finger can be enrolled at a time.").format(MOST_IMPRESSIONS),
            )
        faults = {sample: too_poor(sample) for sample in samples}
        kept = _largest_group(sample for sample in samples if not faults[sample])
        touches += [(finger, sample) for sample in samples if sample in kept]
        mismatch = "It does not match the other impressions of this finger."
        refused += [
            Refusal(sample.source, "poor-print", faults[sample] or mismatch) for sample in samples if sample not in kept
        ]
    if refused and not touches:
        poor = [refusal.reason for refusal in refused if refusal.reason != mismatch]
        raise FingerdeskError(
            "impressions-differ",
            poor[0] if poor else "The impressions do not match each other. Take them again, all from one finger.",
        )
    return touches, refused


def _largest_group(samples: Iterable[Sample]) -> list[Sample]:
    """Of impressions that are linked by matches; none where two groups tie."""
    groups: list[list[Sample]] = []
    for sample in samples:
        linked = [group for group in groups if any(same_finger(sample, other) for other in group)]
        groups = [group for group in groups if group not in linked]
        groups.append([*(other for group in linked for other in group), sample])
    first, second, *_ = sorted([*groups, [], []], key=len, reverse=True)
    return first if len(first) > len(second) else []


def check_positions(mirror: Mirror, person: Person, touches: list[tuple[Finger, Sample]]) -> None:
    """One finger must not stand under two names."""
    by_finger = {finger: [s.template for f, s in touches if f == finger] for finger, _ in touches if finger}
    new = [(finger, own[place]) for finger, own in by_finger.items() for place in _without_repeats(own)]
    named = {i.key: i.finger for i in person.impressions if i.finger and new}
    stored = (
        [
            (named[key], template)
            for key, template in mirror.registry.templates.whole(MATCHER.version, list(named)).items()
        ]
        if named
        else []
    )
    pairs = [(a, b) for a, b in (*combinations(new, 2), *product(new, stored)) if a[0] != b[0]]
    for (finger, template), (other, others_template) in pairs:
        if MATCHER.score(template, others_template) >= threshold(10 * len(pairs)):
            raise FingerdeskError(
                "same-finger-twice",
                tr("The {0} and the {1} are the same finger. Take the right one.").format(finger.words, other.words),
            )
