"""From the default matcher's scores to a decision that the desk may act on."""

from dataclasses import dataclass
from enum import StrEnum

from fingerdesk.desk.sample import Sample
from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN
from fingerdesk.registry.records import Person, Visit


class Decision(StrEnum):
    MATCH = "match"
    REVIEW = "review"
    NO_MATCH = "no-match"
    UNUSABLE = "unusable"


@dataclass(frozen=True)
class Nominee:
    """One of the persons nearest to a print."""

    person: Person
    impression: int  # the key of their nearest
    score: float
    votes: int


@dataclass(frozen=True)
class Poll:
    """What one method makes of a print."""

    candidates: list[Nominee]  # best first
    voted: Person | None


NOBODY = Poll([], None)


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    person: Person | None  # only with a match
    reason: str
    poll: Poll  # the default matcher's
    sample: Sample | None = None
    finalists: tuple[Person, ...] = ()  # in a review: those whom another finger may settle between
    last_visit: Visit | None = None  # in a match: their latest before this one

    @classmethod
    def unusable(cls, reason: str) -> "Verdict":
        return cls(Decision.UNUSABLE, None, reason, NOBODY)


def decide(nearest: list[Nominee], threshold: float) -> tuple[Decision, str]:
    """`nearest` holds the two best persons, or as many as there are."""
    above = sum(nominee.score >= threshold for nominee in nearest)
    if above == 1:
        return Decision.MATCH, "The print matches this person and nobody else."
    if above:
        return Decision.REVIEW, "The print matches more than one person. Try another finger, or choose."
    if nearest and nearest[0].score >= threshold - REVIEW_MARGIN:
        return (
            Decision.REVIEW,
            "The print is close to someone's, but not close enough. Try another finger.",
        )
    return Decision.NO_MATCH, "Not enrolled: the print matches nobody in the registry."


def decide_claim(score: float, threshold: float) -> tuple[Decision, str]:
    if score >= threshold:
        return Decision.MATCH, "The print matches the person claimed."
    if score >= threshold - REVIEW_MARGIN:
        return (
            Decision.REVIEW,
            "The print is close to this person's, but not close enough. Try again, or try another finger.",
        )
    return Decision.NO_MATCH, "The print matches none of this person's enrolled fingers."
