"""The desk: everything that the window, the command line and scripts can do with a registry."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from fingerdesk.analysis import Analysis
from fingerdesk.desk.enrollment import Enrollment, FingerPrints, check_holder, check_not_enrolled, consistent
from fingerdesk.desk.mirror import Mirror
from fingerdesk.desk.sample import Sample
from fingerdesk.desk.text import clean_id, clean_name
from fingerdesk.desk.verdict import NOBODY, Decision, Nominee, Poll, Verdict, decide, decide_claim
from fingerdesk.files.images import decode_print, encode_image
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.method import Method
from fingerdesk.methods.minutiae.scale import threshold
from fingerdesk.methods.vote import DEFAULT_K, Ranking, vote
from fingerdesk.prints import Finger, FingerdeskError, Print
from fingerdesk.registry.operators import DEFAULT_OPERATOR
from fingerdesk.registry.records import Impression, Person, now
from fingerdesk.registry.sealing import new_row_key
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, Result, no_progress


class Desk:
    """Safe to share between threads; they take turns."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._mirror = Mirror(registry)
        self._turn = threading.RLock()

    @classmethod
    def create(cls, location: str | Path, passphrase: str, operator: str = DEFAULT_OPERATOR) -> Self:
        """Make a registry, with `operator` as its administrator."""
        return cls(Registry.create(str(location), operator, passphrase))

    @classmethod
    def open(cls, location: str | Path, passphrase: str, operator: str = DEFAULT_OPERATOR) -> Self:
        return cls(Registry.open(str(location), operator, passphrase))

    def close(self) -> None:
        self.registry.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _current(self) -> Iterator[Mirror]:
        with self._turn:
            self._mirror.refresh()
            yield self._mirror

    def prepare(self, progress: Progress = no_progress) -> None:
        """Load the gallery now, so that the first search does not have to."""
        with self._current() as mirror:
            mirror.gallery(MATCHER, progress)

    def people(self) -> list[Person]:
        """In order of ID."""
        with self._current() as mirror:
            return [mirror.by_id[person_id] for person_id in sorted(mirror.by_id)]

    def person(self, person_id: str) -> Person:
        with self._current() as mirror:
            if person := mirror.by_id.get(clean_id(person_id)):
                return person
        raise FingerdeskError(f"Nobody has the ID {clean_id(person_id)}.")

    def stored_print(self, impression: Impression) -> Print:
        with self._current():
            if data := self.registry.image(impression.key):
                return decode_print(data, impression.dpi)
        raise FingerdeskError("That impression has been removed from the registry.")

    def enroll(
        self, person_id: str, name: str = "", fingers: Sequence[FingerPrints] = (), *, same_person: bool = False
    ) -> Enrollment:
        """Store a person and their prints in one transaction, leaving out impressions that match no other.

        Raises `AlreadyEnrolled` for someone else's finger, and `IdInUse` where the ID's record shows
        no sign of being this person's, unless the operator vouches for it with `same_person`.
        """
        person_id, name = clean_id(person_id), clean_name(name)
        checked = [consistent(prints) for prints in fingers]
        refused = [refusal for _, refusals in checked for refusal in refusals]
        samples = [sample for prints, _ in checked for sample in prints.samples]
        if refused and not samples:
            raise FingerdeskError("The impressions do not match each other. Take them again, all from one finger.")
        self.prepare()  # so that other desks do not wait for it
        with self._turn, self.registry.writing(), self._current() as mirror:
            holder = mirror.by_id.get(person_id)
            if holder and not same_person:
                check_holder(mirror, holder, name, samples)
            person = replace(holder, name=holder.name or name) if holder else Person(person_id, name)
            for prints, _ in checked:
                check_not_enrolled(mirror, person, prints)
            person, added = self._add(person, [(prints.finger, s) for prints, _ in checked for s in prints.samples])
            if person != holder:
                self._save(person, added)
        return Enrollment(person, list(added.values()), refused)

    def _add(self, person: Person, touches: list[tuple[Finger, Sample]]) -> tuple[Person, dict[int, Sample]]:
        known, added = {impression.digest: impression for impression in person.impressions}, {}
        for finger, sample in touches:
            if (digest := sample.digest) not in known:
                known[digest] = Impression(new_row_key(), finger, now(), sample.analysis.print.original_dpi, digest)
                added[known[digest].key] = sample
        return replace(person, impressions=tuple(known.values())), added

    def _save(self, person: Person, added: dict[int, Sample]) -> None:
        prints = {key: sample.analysis.print for key, sample in added.items()}
        self.registry.save(
            person, {key: print_.original or encode_image(print_.pixels) for key, print_ in prints.items()}
        )
        self.registry.save_templates(MATCHER.version, {key: sample.template for key, sample in added.items()})

    def erase(self, person_id: str) -> None:
        with self._turn:
            with self.registry.writing():
                self.registry.erase(self.person(person_id).key)
            self._mirror.refresh()

    def identify(self, sample: Sample, k: int = DEFAULT_K) -> Verdict:
        """Search everyone with the default matcher."""
        with self._current() as mirror:
            gallery = mirror.gallery(MATCHER)
            nearest, poll = self._search(sample, gallery, k)
            decision, reason = decide(nearest, threshold(len(gallery)))
        return Verdict(decision, nearest[0].person if decision is Decision.MATCH else None, reason, poll)

    def verify(self, sample: Sample, person_id: str) -> Verdict:
        """Check a claim to be this person, with the default matcher."""
        with self._current() as mirror:
            person = self.person(person_id)
            gallery = mirror.gallery(MATCHER).of_person(person.key)
            if not len(gallery):
                raise FingerdeskError(f"{person.label} has no prints enrolled.")
            nearest, poll = self._search(sample, gallery, DEFAULT_K)
        decision, reason = decide_claim(nearest[0].score, threshold(len(gallery)))
        return Verdict(decision, person if decision is Decision.MATCH else None, reason, poll)

    def poll(self, analysis: Analysis, method: Method, k: int = DEFAULT_K, progress: Progress = no_progress) -> Poll:
        """Any method's k nearest persons and their votes. This decides nothing."""
        with self._current() as mirror:
            gallery = mirror.gallery(method, progress)
            return self._named(method.rank(method.extract(analysis), gallery, k)) if len(gallery) else NOBODY

    def likeness(self, analysis: Analysis, person_id: str, method: Method) -> float:
        """Any method's score for a claim to be this person. This decides nothing."""
        with self._current() as mirror:
            return method.likeness(method.extract(analysis), mirror.gallery(method), self.person(person_id).key)

    def explain(
        self, method: Method, view: Callable[[Callable[[], Gallery]], Result], progress: Progress = no_progress
    ) -> Result:
        """Lend a method's gallery to `view`, which gets a function that loads it."""
        with self._current() as mirror:
            return view(lambda: mirror.gallery(method, progress))

    def _search(self, sample: Sample, gallery: Gallery, k: int) -> tuple[list[Nominee], Poll]:
        """The two nearest persons, whatever k is, and the vote of the k nearest."""
        if not len(gallery):
            return [], NOBODY
        matches = MATCHER.search(sample.template, gallery, k)
        return self._named(vote(*matches, 2)).candidates, self._named(vote(*matches, k, threshold(len(gallery))))

    def _named(self, ranking: Ranking) -> Poll:
        people = self._mirror.people
        nominees = [Nominee(people[c.person], c.impression, c.score, c.votes) for c in ranking.candidates]
        return Poll(nominees, None if ranking.voted is None else people[ranking.voted])
