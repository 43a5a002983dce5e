"""Why two prints match, or do not: their paired minutiae."""

from dataclasses import dataclass

from fingerdesk.analysis import Analysis
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.sample import Sample
from fingerdesk.methods import MATCHER
from fingerdesk.prints import Array
from fingerdesk.registry.records import Impression


@dataclass(frozen=True)
class Pairing:
    probe: Analysis
    enrolled: Analysis
    pairs: Array  # rows of indices into their minutiae

    @classmethod
    def of(cls, probe: Sample, enrolled: Sample) -> "Pairing":
        return cls(probe.analysis, enrolled.analysis, MATCHER.paired(probe.template, enrolled.template))


def pair_with_enrolled(desk: Desk, probe: Sample, impression: Impression) -> Pairing:
    return Pairing.of(probe, Sample.of(desk.stored_print(impression)))
