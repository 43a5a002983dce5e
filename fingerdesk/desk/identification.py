"""Identifying and verifying with the default matcher."""

from dataclasses import replace

from fingerdesk.desk.checks import same_finger
from fingerdesk.desk.mirror import Mirror
from fingerdesk.desk.verdict import NOBODY, Candidate, CandidateList, Decision, Verdict, decide, decide_claim
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN, SECOND_FINGER, threshold
from fingerdesk.methods.sample import Sample
from fingerdesk.methods.vote import DEFAULT_K, Ranking, vote
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Person, Visit, new_row_key, now

MOST_FINALISTS = 5


def identify(mirror: Mirror, sample: Sample, k: int, after: Verdict | None) -> Verdict:
    gallery = mirror.gallery(MATCHER)
    nearest, poll = _search(mirror, sample, gallery, k)
    decision, reason = decide([candidate.score for candidate in nearest], least := threshold(len(gallery)))
    if decision is Decision.MATCH:
        return Verdict(decision, nearest[0].person, reason, poll, sample)
    finalists = tuple(candidate.person for candidate in nearest if candidate.score >= least - REVIEW_MARGIN)
    person = _settle(mirror, sample, after) if after else None
    if person and all(candidate.score < least for candidate in nearest if candidate.person.key != person.key):
        return Verdict(
            Decision.MATCH, person, "The two fingers together match this person and nobody else.", poll, sample
        )
    return Verdict(decision, None, reason, poll, sample, finalists)


def _settle(mirror: Mirror, second: Sample, first: Verdict) -> Person | None:
    """The one finalist whom the second finger supports too. The same finger again is no new evidence."""
    if not first.sample or same_finger(first.sample, second):
        return None
    gallery = mirror.gallery(MATCHER)
    own = {person.key: gallery.of_person(person.key) for person in first.finalists}
    supported = [
        key
        for key, theirs in own.items()
        if len(theirs) and MATCHER.search(second.template, theirs).scores.max() >= SECOND_FINGER
    ]
    return mirror.people[supported[0]] if len(supported) == 1 else None


def verify(mirror: Mirror, sample: Sample, person: Person) -> Verdict:
    gallery = mirror.gallery(MATCHER).of_person(person.key)
    if not len(gallery):
        raise FingerdeskError("no-prints", tr("{0} has no prints enrolled.").format(person.label))
    nearest, poll = _search(mirror, sample, gallery, DEFAULT_K)
    decision, reason = decide_claim(nearest[0].score, threshold(len(gallery)))
    return Verdict(decision, person if decision is Decision.MATCH else None, reason, poll, sample)


def record_visit(mirror: Mirror, verdict: Verdict, how: str) -> Verdict:
    assert verdict.person
    assert verdict.sample
    registry, key, digest = mirror.registry, verdict.person.key, verdict.sample.digest
    if key not in mirror.people:
        raise FingerdeskError("changed-elsewhere", tr("That record has just been changed at another desk. Try again."))
    visits, time = registry.visits(key), now()
    earlier = [visit for visit in visits if (visit.digest, visit.time[:10]) != (digest, time[:10])]
    if earlier == visits:
        registry.add_visit(Visit(new_row_key(), key, time, registry.operator.name, how, digest))
        registry.log(how, key)
    return replace(verdict, last_visit=earlier[-1] if earlier else None)


def _search(mirror: Mirror, sample: Sample, gallery: Gallery, k: int) -> tuple[list[Candidate], CandidateList]:
    """The nearest persons, whatever k is, and the vote of the k nearest."""
    if not len(gallery):
        return [], NOBODY
    matches = MATCHER.search(sample.template, gallery, k)
    return named(mirror, vote(*matches, MOST_FINALISTS)).candidates, named(
        mirror, vote(*matches, k, threshold(len(gallery)))
    )


def named(mirror: Mirror, ranking: Ranking) -> CandidateList:
    candidates = [Candidate(mirror.people[c.person], c.impression, c.score, c.votes) for c in ranking.candidates]
    return CandidateList(candidates, None if ranking.voted is None else mirror.people[ranking.voted])
