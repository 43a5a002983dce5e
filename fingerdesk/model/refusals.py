"""The refusals that an operator can answer, with what is needed to ask."""

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import Impression, Person


class IdInUse(FingerdeskError):
    def __init__(self, holder: Person) -> None:
        words = tr("The ID belongs to {0}, and nothing shows that this is the same person.")
        super().__init__("id-in-use", words.format(holder.label))
        self.holder = holder


class SimilarId(FingerdeskError):
    def __init__(self, person_id: str, holder: Person) -> None:
        words = tr("The ID {0} is easily taken for that of {1}. Use their ID if it is the same person.")
        super().__init__("similar-id", words.format(person_id, holder.label))
        self.holder = holder


class AlreadyEnrolled(FingerdeskError):
    def __init__(self, holder: Person, impression: Impression, digest: str) -> None:
        """`impression` is the holder's, and `digest` that of the new print."""
        super().__init__("already-enrolled", tr("This finger is already enrolled, as {0}.").format(holder.label))
        self.holder, self.impression, self.digest = holder, impression, digest


class FingersDiffer(FingerdeskError):
    def __init__(self, person: Person, finger: Finger) -> None:
        words = tr("{0} would have two different fingers as the {1}, so these may be two people.")
        super().__init__("fingers-differ", words.format(person.label, finger.words))
        self.holder, self.finger = person, finger


class ConsentRefused(FingerdeskError):
    def __init__(self, person: Person) -> None:
        words = tr("{0} has refused consent, and that stands until their new consent is recorded.")
        super().__init__("consent-refused", words.format(person.label))
        self.holder = person


class ChangedElsewhere(FingerdeskError):
    def __init__(self) -> None:
        super().__init__(
            "changed-elsewhere", tr("That record has just been changed, so nothing was done. Look at it again.")
        )
