"""One person's enrollment while it is being taken: which finger is next, and whether a touch belongs."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from fingerdesk.analysis.coverage import guidance
from fingerdesk.desk.enrollment.copies import same_touch
from fingerdesk.desk.enrollment.touches import MOST_IMPRESSIONS, FingerPrints, is_poor, same_finger, too_poor
from fingerdesk.language import capitalized, tr, translatable
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import BiometricException

DEFAULT_FINGERS = Finger.RIGHT_INDEX, Finger.LEFT_INDEX
IMPRESSIONS_WANTED = 3
ADVICE_TRIES = 2  # poor touches of a finger that are answered with advice, before matching ones will do
SPARE_FINGERS = [Finger(number) for number in (2, 7, 3, 8, 1, 6, 4, 9, 5, 10)]  # index, middle, thumb, ring, little
HELD = translatable("The touch is held: a few that match will do.")


class HeldBack(FingerdeskError):
    """A poor touch is not taken, but `draft` remembers it."""

    def __init__(self, fault: Refusal, draft: "EnrollmentDraft") -> None:
        super().__init__(fault.code, f"{fault.reason} {tr(HELD)}")
        self.fault, self.draft = fault, draft


@dataclass(frozen=True)
class EnrollmentDraft:
    """Each step gives a new draft, so a refused touch changes nothing."""

    touches: dict[Finger, tuple[Sample, ...]] = field(default_factory=lambda: dict.fromkeys(DEFAULT_FINGERS, ()))
    finger: Finger | None = DEFAULT_FINGERS[0]  # the one to take next; None when all are taken
    exceptions: tuple[BiometricException, ...] = ()
    held: tuple[tuple[Finger, Sample], ...] = ()  # poor touches that were answered with advice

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
        return replace(self, touches=self.touches | {finger: ()}, finger=finger, held=())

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
        draft, faults, hint = self, [], []
        for one in slap.fingers:
            try:
                if not one.finger:
                    raise FingerdeskError("finger-needed", tr("Open the slap again, and name the finger in each box."))
                draft = (draft.choosing(one.finger) if draft.touches else draft).adding(one)
            except HeldBack as held:
                draft, hint = replace(draft, held=held.draft.held), [tr(HELD)]
                faults.append(f"{capitalized(one.finger.words)}: {held.fault.reason}")
            except FingerdeskError as error:
                faults.append(f"{capitalized(one.finger.words)}: {error}")
        taken = {finger: samples for finger, samples in draft.touches.items() if samples}
        after = (
            replace(self, held=draft.held)
            if draft.fingers == self.fingers
            else replace(draft, touches=taken, finger=None)
        )
        return after, [*dict.fromkeys(faults), *hint]

    def adding(self, sample: Sample) -> "EnrollmentDraft":
        """Raises, with advice, if the touch is not a new impression of the finger that is due."""
        if not self.touches:
            raise FingerdeskError("no-prints-wanted", tr("No prints are being taken from this person."))
        if improved := self._improved_by(sample):
            return replace(self, touches=self.touches | {improved: (*self.touches[improved], sample)})
        if self.finger is None or len(self.touches[self.finger]) >= MOST_IMPRESSIONS:
            raise FingerdeskError(
                "too-many-impressions", tr("All the impressions are taken. Save, or choose another finger.")
            )
        self._refuse_repeat(sample, self.finger)
        earlier, new = self.touches[self.finger], [sample]
        linked = any(same_finger(sample, other) for other in earlier)
        if fault := too_poor(sample):
            held = [other for finger, other in self.held if finger == self.finger]
            new = [*(other for other in held if other not in earlier and same_finger(sample, other)), sample]
            if len(held) < ADVICE_TRIES or not (linked if earlier else len(new) > 1):
                raise HeldBack(fault, replace(self, held=(*self.held, (self.finger, sample))[-MOST_IMPRESSIONS:]))
        elif all(map(is_poor, earlier)) and not linked:  # a sound touch outweighs them
            earlier = ()
        elif not linked:
            raise FingerdeskError(
                "impressions-differ",
                tr("That does not match the earlier touches. Use the {0} finger, or retake it.").format(
                    self.finger.words
                ),
            )
        touches = self.touches | {self.finger: (*earlier, *new)}
        due = (finger for finger in (self.finger, *touches) if len(touches[finger]) < IMPRESSIONS_WANTED)
        return replace(self, touches=touches, finger=next(due, None))

    def _improved_by(self, sample: Sample) -> Finger | None:
        """A finished finger that has only poor touches, if this is a sound one of it."""
        for finger, samples in () if is_poor(sample) else self.touches.items():
            wanted = finger != self.finger and all(map(is_poor, samples))
            if wanted and any(MATCHER.score(sample.template, one.template) >= LOWEST_THRESHOLD for one in samples):
                return finger
        return None

    def _refuse_repeat(self, sample: Sample, due: Finger) -> None:
        taken = [(finger, other) for finger, samples in self.touches.items() for other in samples]
        held = [one for one in self.held if one[0] == due and is_poor(sample)]
        if any(same_touch(sample, other) for _, other in (*taken, *held)):
            raise FingerdeskError(
                "repeated-image", tr("That image is already taken. Each impression must be a new touch.")
            )
        for finger, other in taken:
            if finger != due and MATCHER.score(sample.template, other.template) >= LOWEST_THRESHOLD:
                words = tr("That is the {0} finger again. Use the {1} finger.")
                raise FingerdeskError("same-finger-twice", words.format(finger.words, due.words))

    @cached_property
    def guidance(self) -> str:
        """How to lay the finger that is due, so that its touches cover it; empty before the first."""
        return guidance([one.analysis for one in self.touches[self.finger] if one.analysis]) if self.finger else ""
