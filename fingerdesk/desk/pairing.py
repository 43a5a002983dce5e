"""Why two prints match, or do not: their paired minutiae."""

from dataclasses import dataclass
from itertools import product

from fingerdesk.desk.desk import Desk
from fingerdesk.methods import MATCHER
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array
from fingerdesk.model.records import Impression, Person


@dataclass(frozen=True)
class Pairing:
    probe: Sample
    enrolled: Sample
    pairs: Array  # rows of indices into their minutiae


def pair_with_enrolled(desk: Desk, probe: Sample, impression: Impression) -> Pairing:
    enrolled = Sample.of(desk.stored(impression))
    return Pairing(probe, enrolled, MATCHER.paired(probe.template, enrolled.template))


def closest_pairing(desk: Desk, person: Person, other: Person) -> Pairing | None:
    """Of the two records' most alike impressions; None if either has none."""
    with desk.reading() as mirror:
        mirror.gallery(MATCHER)
        ours, theirs = (
            desk.registry.templates.whole(MATCHER.version, [i.key for i in p.impressions]) for p in (person, other)
        )
    if not ours or not theirs:
        return None
    first, second = max(product(ours, theirs), key=lambda keys: MATCHER.score(ours[keys[0]], theirs[keys[1]]))
    return pair_with_enrolled(desk, Sample.of(desk.stored(person.impression(first))), other.impression(second))
