"""Which of a record's impressions a retake replaces."""

from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import Impression, Person
from fingerdesk.search.comparing import Comparer

NewPrints = dict[Impression, Sample]  # of one finger


def retaken(person: Person, groups: list[NewPrints], comparer: Comparer) -> tuple[list[NewPrints], list[Impression]]:
    """The new prints under their right names, and what they replace: the finger named, or else the one that matches."""
    given = {one.finger for group in groups for one in group}
    others = [one for one in person.impressions if not one.finger or one.finger not in given]
    named, replaced = [], []
    for group in groups:
        finger = next(iter(group)).finger
        like = _linked(list(group), others, comparer)
        if not finger and not like and person.impressions:
            words = tr(
                "The new prints match none of the record's, so nothing was replaced. Name the finger to replace."
            )
            raise FingerdeskError("finger-needed", words)
        right = next((one.finger for one in like if one.finger), finger)
        named.append({one._replace(finger=right): sample for one, sample in group.items()})
        if finger in (right, Finger.UNKNOWN):  # mixed-up hands are put right, and replace nothing
            replaced += [one for one in person.impressions if one in like or (right and one.finger == right)]
    return named, replaced


def _linked(prints: list[Impression], others: list[Impression], comparer: Comparer) -> list[Impression]:
    """Those that match the prints, directly or through one another."""
    found = list(prints)
    for known in found:
        found += [one for one in others if one not in found and comparer.match([known], [one])]
    return found[len(prints) :]
