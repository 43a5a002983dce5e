"""The checks that one sitting's touches pass among themselves, before any record is looked at."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from fingerdesk.analysis.advice import Advice, advise
from fingerdesk.analysis.network import CELL
from fingerdesk.desk.enrollment.copies import same_touch
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import SAME_SITTING, threshold
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.search.comparing import runs_of_repeats

MOST_IMPRESSIONS = 50  # of one finger at a time; checking them against each other is quadratic
LEAST_QUALITY = 25
LEAST_SKIN = 150 * 150  # px²; less may match a whole print, but few other touches


class FingerPrints(NamedTuple):
    """Impressions that are meant to be of one finger."""

    finger: Finger
    samples: Sequence[Sample]


def is_poor(sample: Sample) -> bool:
    seen = sample.analysis
    return seen is not None and (seen.quality < LEAST_QUALITY or int(seen.mask.sum()) * CELL**2 < LEAST_SKIN)


def too_poor(sample: Sample) -> Refusal | None:
    """Why a print is not enough by itself, with what to change."""
    if sample.analysis is None or not is_poor(sample):
        return None
    advice = advise(sample.analysis)
    words = tr("The print is too poor to enroll. {0}").format(Advice.WORN if advice is Advice.GOOD else advice)
    return Refusal(sample.source, "poor-print", words)


def same_finger(a: Sample, b: Sample) -> bool:
    """For impressions that someone has already said are of one finger."""
    return MATCHER.score(a.template, b.template) >= SAME_SITTING


def sound_touches(fingers: Sequence[FingerPrints]) -> tuple[list[FingerPrints], list[Refusal]]:
    """Without those that do not match their finger's others, however grouped. A poor one cannot stand alone."""
    groups: dict[tuple[Finger, int], list[Sample]] = {}  # unnamed fingers are told apart by their places
    for place, prints in enumerate(fingers):
        groups.setdefault((prints.finger, 0 if prints.finger else place), []).extend(prints.samples)
    kept: set[Sample] = set()
    poor, mismatched = [], []
    for samples in groups.values():
        if len(samples) > MOST_IMPRESSIONS:
            words = tr("At most {0} impressions of a finger can be enrolled at a time.")
            raise FingerdeskError("too-many-impressions", words.format(MOST_IMPRESSIONS))
        kept.update(group := _largest_group(samples))
        faults = {sample: too_poor(sample) for sample in samples if sample not in group}
        poor += [fault for fault in faults.values() if fault]
        mismatch = tr("It does not match the other impressions of this finger.")
        mismatched += [Refusal(s.source, "impressions-differ", mismatch) for s, fault in faults.items() if not fault]
    if mismatched and not kept:
        words = tr("The impressions do not match each other. Take them again, all from one finger.")
        raise FingerdeskError("impressions-differ", words)
    if poor and not kept:
        raise FingerdeskError(poor[0].code, poor[0].reason)
    sound = [prints._replace(samples=[sample for sample in prints.samples if sample in kept]) for prints in fingers]
    _check_names(sound)
    return [prints for prints in sound if prints.samples], poor + mismatched


def _largest_group(samples: Iterable[Sample]) -> list[Sample]:
    """Of impressions that are linked by matches. Sound ones count first; it is empty where two groups tie."""
    groups = _linked(samples, same_finger)
    if len(groups) == 1 and not all(map(is_poor, groups[0])):  # as is usual; looking for copies is slow
        return groups[0]
    weights = [*map(_weight, groups), _weight([])]
    return groups[weights.index(max(weights))] if groups and weights.count(max(weights)) == 1 else []


def _linked(samples: Iterable[Sample], alike: Callable[[Sample, Sample], bool]) -> list[list[Sample]]:
    """In groups, directly or through one another."""
    groups: list[list[Sample]] = []
    for sample in samples:
        linked = [group for group in groups if any(alike(sample, other) for other in group)]
        groups = [group for group in groups if group not in linked]
        groups.append([*(other for group in linked for other in group), sample])
    return groups


def _weight(group: list[Sample]) -> tuple[int, int]:
    """A copy of an image does not bear it out."""
    touches = _linked(group, same_touch)
    return sum(not all(map(is_poor, copies)) for copies in touches), len(touches) if len(touches) > 1 else 0


def _check_names(fingers: Sequence[FingerPrints]) -> None:
    """One finger must not be given under two names."""
    named = [(prints.finger, [sample.template for sample in prints.samples]) for prints in fingers if prints.finger]
    distinct = [(finger, own[run[0]]) for finger, own in named if len(named) > 1 for run in runs_of_repeats(own)]
    pairs = [(a, b) for a, b in combinations(distinct, 2) if a[0] != b[0]]
    for (finger, template), (other, others_template) in pairs:
        if MATCHER.score(template, others_template) >= threshold(10 * len(pairs)):
            words = tr("The {0} and the {1} are the same finger. Take the right one.")
            raise FingerdeskError("same-finger-twice", words.format(finger.words, other.words))
