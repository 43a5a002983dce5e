"""One person's enrollment while it is being taken: which finger is next, and whether a touch belongs."""

from dataclasses import dataclass, field, replace

from fingerdesk.desk.enrollment.touches import MOST_IMPRESSIONS, FingerPrints, same_finger, too_poor
from fingerdesk.language import capitalized, tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD
from fingerdesk.methods.sample import Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import BiometricException

DEFAULT_FINGERS = Finger.RIGHT_INDEX, Finger.LEFT_INDEX
IMPRESSIONS_WANTED = 3
SPARE_FINGERS = [Finger(number) for number in (2, 7, 3, 8, 1, 6, 4, 9, 5, 10)]  # index, middle, thumb, ring, little


@dataclass(frozen=True)
class EnrollmentDraft:
    """Each step gives a new draft, so a refused touch changes nothing."""

    touches: dict[Finger, tuple[Sample, ...]] = field(default_factory=lambda: dict.fromkeys(DEFAULT_FINGERS, ()))
    finger: Finger | None = DEFAULT_FINGERS[0]  # the one to take next; None when all are taken
    exceptions: tuple[BiometricException, ...] = ()

    @property
    def fingers(self) -> list[FingerPrints]:
        return [FingerPrints(finger, samples) for finger, samples in self.touches.items() if samples]

    def choosing(self, finger: Finger) -> "EnrollmentDraft":
        """Take this finger next, in place of the one that is due if that has no impression yet."""
        kept = {
            f: samples for f, samples in self.touches.items() if samples or f != self.finger or finger in self.touches
        }
        return replace(self, touches=kept | {finger: self.touches.get(finger, ())}, finger=finger)

    def retaking(self) -> "EnrollmentDraft":
        """Drop the impressions of the finger in hand, or else of the last one taken."""
        taken = [finger for finger, samples in self.touches.items() if samples]
        if not taken:
            return self
        finger = self.finger if self.finger in taken else taken[-1]
        return replace(self, touches=self.touches | {finger: ()}, finger=finger)

    def excepting(self, reason: str) -> "EnrollmentDraft":
        """Record why the finger that is due gives no print, and offer another in its place."""
        if self.finger is None:
            return self
        exceptions = (*self.exceptions, BiometricException(self.finger, reason))
        touches = {finger: samples for finger, samples in self.touches.items() if finger != self.finger}
        used = {*touches, *(exception.finger for exception in exceptions)}
        spares = sorted(
            (f for f in SPARE_FINGERS if f not in used), key=lambda f: f.is_right != exceptions[-1].finger.is_right
        )
        touches = dict.fromkeys(spares[:1], ()) | touches
        return EnrollmentDraft(
            touches, next((f for f, samples in touches.items() if len(samples) < IMPRESSIONS_WANTED), None), exceptions
        )

    def adding_slap(self, slap: Sample) -> tuple["EnrollmentDraft", list[str]]:
        """With why each finger that is left out was. One slap is enough, so no other finger stays due."""
        draft, faults = self, []
        for one in slap.fingers:
            try:
                if not one.finger:
                    raise FingerdeskError("finger-needed", tr("Open the slap again, and name the finger in each box."))
                draft = (draft.choosing(one.finger) if draft.touches else draft).adding(one)
            except FingerdeskError as error:
                faults.append(f"{capitalized(one.finger.words)}: {error}")
        taken = {finger: samples for finger, samples in draft.touches.items() if samples}
        return self if draft is self else replace(draft, touches=taken, finger=None), list(dict.fromkeys(faults))

    def adding(self, sample: Sample) -> "EnrollmentDraft":
        """Raises, with advice, if the touch is not a new impression of the finger that is due."""
        if not self.touches:
            raise FingerdeskError("no-prints-wanted", tr("No prints are being taken from this person."))
        if self.finger is None or len(self.touches[self.finger]) >= MOST_IMPRESSIONS:
            raise FingerdeskError(
                "too-many-impressions", tr("All the impressions are taken. Save, or choose another finger.")
            )
        if fault := too_poor(sample):
            raise FingerdeskError(fault.code, fault.reason)
        earlier = self.touches[self.finger]
        for finger, samples in self.touches.items():
            for other in samples:
                if other.digest == sample.digest:
                    raise FingerdeskError(
                        "repeated-image", tr("That image is already taken. Each impression must be a new touch.")
                    )
                if finger != self.finger and MATCHER.score(sample.template, other.template) >= LOWEST_THRESHOLD:
                    raise FingerdeskError(
                        "same-finger-twice",
                        tr("That is the {0} finger again. Use the {1} finger.").format(finger.words, self.finger.words),
                    )
        if earlier and not any(same_finger(sample, other) for other in earlier):
            raise FingerdeskError(
                "impressions-differ",
                tr("That does not match the earlier touches. Use the {0} finger, or retake it.").format(
                    self.finger.words
                ),
            )
        touches = self.touches | {self.finger: (*earlier, sample)}
        due = (finger for finger in (self.finger, *touches) if len(touches[finger]) < IMPRESSIONS_WANTED)
        return replace(self, touches=touches, finger=next(due, None))
