"""Why two prints match, or do not: their paired minutiae."""

from dataclasses import dataclass
from typing import NamedTuple

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.ledger.ledger import Who
from fingerdesk.language import translatable
from fingerdesk.methods import MATCHER
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array
from fingerdesk.model.records import Impression

UNCONFIRMED = translatable("The two have no finger in common, so nothing confirms that they are one person.")


@dataclass(frozen=True)
class Pairing:
    probe: Sample
    enrolled: Sample
    pairs: Array  # rows of indices into their minutiae


def pair_with_enrolled(desk: Desk, probe: Sample, impression: Impression) -> Pairing:
    enrolled = Sample.of(desk.stored(impression))
    return Pairing(probe, enrolled, MATCHER.paired(probe.template, enrolled.template))


class Comparison(NamedTuple):
    pairing: Pairing | None  # of the most alike impressions; None if either side has none
    common_finger: bool


def compare_records(desk: Desk, who: Who, other: Who) -> Comparison:
    with desk.ledger.reading():
        ours, theirs = (desk.ledger.find(each).impressions for each in (who, other))
        comparer = desk.ledger.derivation()
        closest, common = max(comparer.scores(ours, theirs), default=None), comparer.match(ours, theirs)
    return Comparison(pair_enrolled(desk, *closest[1:]) if closest else None, common)


def pair_enrolled(desk: Desk, one: Impression, other: Impression) -> Pairing:
    return pair_with_enrolled(desk, Sample.of(desk.stored(one)), other)
