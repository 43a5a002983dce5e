"""From a print to a verdict. Nothing here writes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fingerdesk.desk.enrollment.touches import is_poor
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN, SAME_SITTING, SECOND_FINGER, in_words, threshold
from fingerdesk.methods.sample import Sample
from fingerdesk.methods.vote import DEFAULT_K, Ranking
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Person
from fingerdesk.model.verdict import (
    NOBODY,
    TOO_LOW,
    Candidate,
    CandidateList,
    Decision,
    Ground,
    Verdict,
    decide,
    verdict_on,
)
from fingerdesk.search.people import searched

MOST_FINALISTS = 5
ABOUT_A_CLAIM = {
    Ground.ONE_MATCH: Ground.CLAIM_MATCHES,
    Ground.NEAR_MATCH: Ground.NEAR_CLAIM,
    Ground.NOBODY: Ground.NOT_CLAIMED,
}


def search(ledger: Ledger, sample: Sample, k: int, doubt: Verdict | None, earlier: Sequence[Verdict]) -> Verdict:
    """The print may settle a `doubt`, and must not contradict the `earlier` verdicts on the same person's fingers.

    A slap has one verdict: its surest finger's, unless another of its fingers is somebody else's.
    """
    verdicts: list[Verdict] = []
    for finger in (fingers := sample.fingers):
        verdicts.append(_search_finger(ledger, finger, k, doubt, earlier, len(fingers)))
        doubt = verdicts[-1] if verdicts[-1].awaits_second_finger else doubt
    return _unless(_rules_out, _of_all(fingers, verdicts), verdicts)


def search_together(ledger: Ledger, samples: Sequence[Sample], k: int) -> list[Verdict]:
    """Each may settle the last. Nothing shows that they are of one hand, so even a doubt about another names nobody."""
    verdicts: list[Verdict] = []
    for sample in samples:
        verdicts.append(search(ledger, sample, k, next(reversed(verdicts), None), ()))
    return [_unless(_points_elsewhere, verdict, verdicts) for verdict in verdicts]


def _unless(contradicts: Callable[[Verdict, Person], bool], verdict: Verdict, others: Sequence[Verdict]) -> Verdict:
    person = verdict.person
    if person and any(other.code == Ground.ANOTHER_PERSON or contradicts(other, person) for other in others):
        return verdict_on(Ground.ANOTHER_PERSON, [person], verdict.poll, verdict.probe, "")
    return verdict


def _of_all(fingers: Sequence[Sample], verdicts: Sequence[Verdict]) -> Verdict:
    """Two unnamed prints on a page may be two people's. They are one's thumbs only if both say so."""
    best = _surest(verdicts)
    loose = len(fingers) == 2 and not any(one.finger for one in fingers)
    if not loose or all(one.person and best.person and one.person.key == best.person.key for one in verdicts):
        return best
    words = tr("The image holds two prints that are not known to be one person's. Save each in a file of its own.")
    return replace(Verdict.unusable("several-prints", words), poll=best.poll)


def _surest(verdicts: Sequence[Verdict]) -> Verdict:
    def sureness(verdict: Verdict) -> tuple[int, float]:
        return -list(Decision).index(verdict.decision), max((c.score for c in verdict.poll.candidates), default=0)

    return max(verdicts, key=sureness)


def _search_finger(
    ledger: Ledger, sample: Sample, k: int, doubt: Verdict | None, earlier: Sequence[Verdict], tries: int
) -> Verdict:
    """Each of a slap's `tries` is one more chance to name a stranger, so the threshold allows for them."""
    gallery = ledger.galleries.of(MATCHER)
    least = threshold(len(gallery) * tries)
    ground, nearest, poll = _judged(ledger, sample, gallery, k, tries, doubt)
    floor = least if ground.decision is Decision.MATCH else least - REVIEW_MARGIN
    finalists = [candidate.person for candidate in nearest if candidate.score >= floor]
    if (
        ground in TOO_LOW
        and doubt
        and (person := _settle(ledger, sample, doubt))
        and not _nearer_another(ground, nearest, person)
    ):
        ground, finalists = Ground.TWO_FINGERS, [person]
    if ground.decision is Decision.MATCH and any(_rules_out(verdict, finalists[0]) for verdict in earlier):
        ground = Ground.ANOTHER_PERSON
    verdict = verdict_on(ground, finalists, poll, sample.template.detail, in_words(nearest[0].score) if nearest else "")
    if ground is Ground.NOBODY and is_poor(sample):
        return replace(
            verdict, reason=tr("The print matches nobody, but it is poor. Take it again before enrolling them.")
        )
    return verdict


def deciding_finger(sample: Sample, verdict: Verdict) -> Sample:
    """Of a slap, the one that the verdict rests on."""
    return next((one for one in sample.others if one.template.detail == verdict.probe), sample)


def _rules_out(verdict: Verdict, person: Person) -> bool:
    """Whether that print surely matched, and matched only other people."""
    sure = verdict.person is not None or verdict.code in (Ground.FLAGGED, Ground.SEVERAL_MATCHES)
    return sure and _points_elsewhere(verdict, person)


def _points_elsewhere(verdict: Verdict, person: Person) -> bool:
    """Whether that print matched, or came close to, only other people."""
    named = [verdict.person] if verdict.person else verdict.finalists
    return bool(named) and all(other.key not in person.records for other in named)


def _nearer_another(ground: Ground, nearest: Sequence[Candidate], person: Person) -> bool:
    """A touch that by itself comes close to somebody else may be the next in the queue's, and helps nobody."""
    return ground is Ground.NEAR_MATCH and nearest[0].person.key != person.key


def _settle(ledger: Ledger, second: Sample, first: Verdict) -> Person | None:
    """The one finalist whom the second finger supports too. The same finger again is no new evidence."""
    if not first.awaits_second_finger or MATCHER.score(Template(b"", first.probe), second.template) >= SAME_SITTING:
        return None
    gallery = ledger.galleries.of(MATCHER)
    unchanged = [
        found for then in first.finalists if searched(found := ledger.people.by_key.get(then.key)) == then.impressions
    ]
    supported = [
        person
        for person in unchanged
        if person and MATCHER.score_claim(second.template, gallery, person.key) >= SECOND_FINGER
    ]
    return supported[0] if len(supported) == 1 else None


def check_claim(ledger: Ledger, sample: Sample, person: Person, doubt: Verdict | None) -> Verdict:
    gallery = ledger.galleries.of(MATCHER).of_person(person.key)
    if not len(gallery):
        raise FingerdeskError("no-prints", tr("{0} has no prints enrolled.").format(person.label))
    fingers = sample.fingers
    return _of_all(fingers, [_check_finger(ledger, finger, person, gallery, len(fingers), doubt) for finger in fingers])


def _check_finger(
    ledger: Ledger, sample: Sample, person: Person, gallery: Gallery, tries: int, doubt: Verdict | None
) -> Verdict:
    ground, (claimed,), poll = _judged(ledger, sample, gallery, DEFAULT_K, tries, doubt)
    ground = ABOUT_A_CLAIM.get(ground, ground)
    finalists = [] if ground is Ground.NOT_CLAIMED else [person]
    return verdict_on(ground, finalists, poll, sample.template.detail, in_words(claimed.score))


def _judged(
    ledger: Ledger, sample: Sample, gallery: Gallery, k: int, tries: int, doubt: Verdict | None
) -> tuple[Ground, list[Candidate], CandidateList]:
    """A touch that falls short is laid together with the one before, if that was this finger and fell short too."""
    nearest, poll = _nearest(ledger, sample.template, gallery, k)
    ground = decide([candidate.score for candidate in nearest], threshold(len(gallery) * tries), REVIEW_MARGIN)
    if (
        ground in TOO_LOW
        and doubt
        and doubt.awaits_second_touch
        and doubt.probe != sample.template.detail
        and (both := MATCHER.combined(sample.template, Template(b"", doubt.probe)))
    ):
        found, vote = _nearest(ledger, both, gallery, k)
        if (
            decide([one.score for one in found], threshold(2 * len(gallery) * tries), 0) is Ground.ONE_MATCH
            and not _points_elsewhere(doubt, found[0].person)
            and not _nearer_another(ground, nearest, found[0].person)
        ):
            return Ground.TWO_TOUCHES, found, vote
    return ground, nearest, poll


def _nearest(ledger: Ledger, probe: Template, gallery: Gallery, k: int) -> tuple[list[Candidate], CandidateList]:
    """The nearest persons, whatever k is, and the vote of the k nearest."""
    if not len(gallery):
        return [], NOBODY
    ranking = MATCHER.rank(probe, gallery, max(k, MOST_FINALISTS))
    return named(ledger, ranking).candidates[:MOST_FINALISTS], named(ledger, ranking.narrowed(k))


def named(ledger: Ledger, ranking: Ranking) -> CandidateList:
    people = ledger.people.by_key
    candidates = [Candidate(people[c.person], c.impression, c.score, c.votes) for c in ranking.candidates]
    return CandidateList(candidates, None if ranking.voted is None else people[ranking.voted])
