"""What is wrong with a record, in words, for the window and the commands alike."""

from collections.abc import Mapping
from typing import NamedTuple

from fingerdesk.language import tr
from fingerdesk.model.history.changes import Detail
from fingerdesk.model.records import Person, ReviewFlag, Status
from fingerdesk.model.verdict import flag_words

HELD, SAME_ID, SIMILAR_ID, POOR_PRINTS = "held", "same-id", "similar-id", "poor-prints"


class Concern(NamedTuple):
    code: str  # a `FlagKind`, one of those above, or the detail that two desks disagree on
    words: str
    other: Person | None = None
    flag: ReviewFlag | None = None  # only these stop a match


def concerns(person: Person, people: Mapping[int, Person]) -> list[Concern]:
    """The gravest first. `people` are by key."""
    if person.status is Status.HELD:
        return [Concern(HELD, tr("Held back: an erased person had this ID, or was joined to this record."))]
    found = []
    for flag in person.flags:
        other = people.get(flag.other)
        words = tr("May be {0}: the same finger.").format(other.label) if other else flag_words(flag.kind)
        found.append(Concern(flag.kind, words, other, flag))
    for detail, values, key in person.conflicts:
        if other := people.get(key):
            same = other.given_id == person.given_id
            words = tr("{0} has the same ID.") if same else tr("{0} has a similar ID.")
            found.append(Concern(SAME_ID if same else SIMILAR_ID, words.format(other.label), other))
        elif detail == Detail.CONSENT:
            found.append(Concern(detail, tr("One desk recorded a refusal and another did not. The refusal stands.")))
        elif values:
            kinds: dict[str, str] = {
                Detail.ID: tr("Two desks gave different IDs: {0}."),
                Detail.NAME: tr("Two desks gave different names: {0}."),
                Detail.NOTES: tr("Two desks gave different notes: {0}."),
            }
            words = kinds.get(detail, tr("Two desks gave different values for {1}: {0}."))
            listed = ", ".join(f"“{value}”" for value in values)
            found.append(Concern(detail, words.format(listed, detail.partition("/")[2])))
    if words := better_capture(person):
        found.append(Concern(POOR_PRINTS, words))
    return found


def better_capture(person: Person) -> str:
    """Empty unless a finger of theirs has only poor prints. That holds nobody up."""
    fingers = ", ".join(finger.words for finger in person.poor_fingers)
    return fingers and tr("Only poor prints are enrolled ({0}). Take better ones when you can.").format(fingers)
