"""From the default matcher's scores to a decision that the desk may act on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from time import time

from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Ruling
from fingerdesk.model.records import FlagKind, Person
from fingerdesk.model.visits import Admission, Visit

SECOND_FINGER_WAIT = 60  # seconds for which a doubtful finger can be settled by another


class Decision(StrEnum):
    MATCH = "match"
    REVIEW = "review"
    NO_MATCH = "no-match"
    UNUSABLE = "unusable"


class Ground(StrEnum):
    """Why a decision was reached, as a stable code."""

    decision: Decision
    phrase: str

    def __new__(cls, code: str, decision: Decision = Decision.REVIEW, phrase: str = "") -> "Ground":
        ground = str.__new__(cls, code)
        ground._value_, ground.decision, ground.phrase = code, decision, phrase
        return ground

    ONE_MATCH = "one-match", Decision.MATCH, translatable("Matches this person and nobody else. Chance likeness: {0}.")
    TWO_FINGERS = (
        "two-fingers",
        Decision.MATCH,
        translatable("The two fingers together match this person and nobody else."),
    )
    TWO_TOUCHES = (
        "two-touches",
        Decision.MATCH,
        translatable("The two touches together match this person. Chance likeness: {0}."),
    )
    CLAIM_MATCHES = "claim-matches", Decision.MATCH, translatable("Matches the person claimed. Chance likeness: {0}.")
    SEVERAL_MATCHES = (
        "several-matches",
        Decision.REVIEW,
        translatable("The print matches more than one person. Try another finger, or choose."),
    )
    NEAR_MATCH = (
        "near-match",
        Decision.REVIEW,
        translatable("The print is close to someone's, but not close enough. Try again, or try another finger."),
    )
    NEAR_CLAIM = (
        "near-claim",
        Decision.REVIEW,
        translatable("The print is close to this person's, but not close enough. Try again, or try another finger."),
    )
    FLAGGED = "flagged", Decision.REVIEW, translatable("The print matches a flagged record. {0} Settle that in People.")
    ANOTHER_PERSON = (
        "another-person",
        Decision.REVIEW,
        translatable("The prints are not all one person's. Take them one person at a time."),
    )
    NOBODY = "nobody", Decision.NO_MATCH, translatable("Not enrolled: the print matches nobody in the registry.")
    NOT_CLAIMED = (
        "not-claimed",
        Decision.NO_MATCH,
        translatable("The print matches none of this person's enrolled fingers."),
    )


TOO_LOW = Ground.NEAR_MATCH, Ground.NOBODY, Ground.NEAR_CLAIM, Ground.NOT_CLAIMED


@dataclass(frozen=True)
class Candidate:
    """One of the persons nearest to a print."""

    person: Person
    impression: int  # the key of their nearest
    score: float
    votes: int


@dataclass(frozen=True)
class CandidateList:
    """What one method makes of a print."""

    candidates: list[Candidate]  # best first
    voted: Person | None


NOBODY = CandidateList([], None)


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    person: Person | None  # only with a match
    code: str  # a `Ground`, or the code of what makes the print unusable
    reason: str
    poll: CandidateList = NOBODY  # the default matcher's
    finalists: tuple[Person, ...] = ()  # in a review: those whom the print may belong to
    last_visit: Visit | None = None  # in a match: their latest before this touch
    ruling: Ruling | None = None  # in a match at an event, unless the visit could not be written
    unrecorded: FingerdeskError | None = None  # why the visit, or the audit entry, could not be written
    probe: bytes = field(default=b"", repr=False, compare=False)  # its template, to know the same finger again
    reached: float = field(default_factory=time, compare=False)  # by the wall clock, which runs while a laptop sleeps

    @classmethod
    def unusable(cls, code: str, reason: str) -> "Verdict":
        return cls(Decision.UNUSABLE, None, code, reason)

    @property
    def admission(self) -> Admission | None:
        return self.ruling.admission if self.ruling else None

    @property
    def unrecorded_words(self) -> str:
        words = tr("The visit was NOT recorded. {0}") if self.person else tr("The search was not audited. {0}")
        return words.format(self.unrecorded) if self.unrecorded else ""

    @property
    def awaits_second_finger(self) -> bool:
        return self._is_recent(Ground.SEVERAL_MATCHES, Ground.NEAR_MATCH)

    @property
    def awaits_second_touch(self) -> bool:
        return self._is_recent(*TOO_LOW)

    def _is_recent(self, *grounds: Ground) -> bool:
        return self.code in grounds and 0 <= time() - self.reached < SECOND_FINGER_WAIT


def decide(scores: Sequence[float], threshold: float, margin: float) -> Ground:
    """`scores` are the best few persons', best first. Within `margin` under the threshold there is doubt."""
    if above := sum(score >= threshold for score in scores):
        return Ground.ONE_MATCH if above == 1 else Ground.SEVERAL_MATCHES
    return Ground.NEAR_MATCH if scores and scores[0] >= threshold - margin else Ground.NOBODY


def verdict_on(ground: Ground, finalists: Sequence[Person], poll: CandidateList, probe: bytes, chance: str) -> Verdict:
    """The one way to a match: a flagged record is never a plain match, by any of its fingers."""
    flags = [flag for person in finalists for flag in person.flags]
    if flags and (ground.decision is Decision.MATCH or ground is Ground.SEVERAL_MATCHES):
        ground, chance = Ground.FLAGGED, flag_words(flags[0].kind)
    reason = tr(ground.phrase).format(chance)
    if ground.decision is Decision.MATCH:
        return Verdict(ground.decision, finalists[0], ground, reason, poll, probe=probe)
    return Verdict(ground.decision, None, ground, reason, poll, tuple(finalists), probe=probe)


def flag_words(kind: FlagKind) -> str:
    return {
        FlagKind.DUPLICATE: tr("One of its fingers is in another record too."),
        FlagKind.FINGERS_DIFFER: tr("It has two different fingers under one name."),
        FlagKind.NO_COMMON_FINGER: tr("Two desks enrolled it, with no finger in common."),
        FlagKind.TAKEN_WHILE_JOINED: tr("A finger was added while it was joined to another record, and may be theirs."),
    }[kind]
