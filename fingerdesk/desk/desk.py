"""The desk: an operator signed in to a registry. The modules beside this one hold the rest of what it can do."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, Unpack

from fingerdesk.desk import enrollment, identification, records
from fingerdesk.desk.checks import FingerPrints
from fingerdesk.desk.enrollment import Enrollment, EnrollmentOptions
from fingerdesk.desk.mirror import Mirror, derive
from fingerdesk.desk.verdict import NOBODY, CandidateList, Verdict
from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.method import Method
from fingerdesk.methods.sample import Sample, from_stored
from fingerdesk.methods.vote import DEFAULT_K
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Print
from fingerdesk.model.records import Impression, Person, Visit
from fingerdesk.model.text import clean_operator
from fingerdesk.registry.operators import DEFAULT_OPERATOR, Role
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, in_parallel, no_progress


class Desk:
    """Safe to share between threads; they take turns."""

    def __init__(self, registry: Registry, recovery_key: str | None = None) -> None:
        self.registry = registry
        self.recovery_key = recovery_key  # known only to the desk that created the registry
        self._mirror = Mirror(registry)
        self.turn = threading.RLock()
        self._changing = False

    @classmethod
    def create(cls, location: str | Path, passphrase: str, operator: str = DEFAULT_OPERATOR) -> Self:
        """Make a registry, with `operator` as its administrator."""
        return cls(*Registry.create(str(location), clean_operator(operator), passphrase))

    @classmethod
    def open(
        cls, location: str | Path, passphrase: str, operator: str = DEFAULT_OPERATOR, recovery_key: str | None = None
    ) -> Self:
        """With the recovery key, `operator` becomes an administrator with this new passphrase."""
        return cls(Registry.open(str(location), clean_operator(operator), passphrase, recovery_key))

    def close(self) -> None:
        self.registry.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def reading(self) -> Iterator[Mirror]:
        """The registry as it is now."""
        with self.turn:
            self._mirror.refresh()
            yield self._mirror

    @contextmanager
    def changing(self, role: Role = Role.OPERATOR) -> Iterator[Mirror]:
        """One transaction, which other desks wait for. A change begun inside another is part of it."""
        with self.exclusive(role), self.reading() as mirror:
            yield mirror

    @contextmanager
    def exclusive(self, role: Role) -> Iterator[None]:
        """The same without reading the people, who may be damaged."""
        with self.turn:
            outermost, self._changing = not self._changing, True
            writes = self.registry.keyring.changes
            try:
                with self.registry.writing():
                    if outermost or role is Role.ADMINISTRATOR:
                        self.registry.require(role)
                    yield
            except BaseException:
                if outermost and writes != self.registry.keyring.changes:  # memory holds what was never committed
                    self.forget()
                raise
            finally:
                self._changing = not outermost

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is changed inside is saved together, or not at all."""
        with self.changing():
            yield

    @contextmanager
    def gallery(self, method: Method) -> Iterator[Gallery]:
        """A method's templates of everyone. Nothing changes meanwhile."""
        with self.reading() as mirror:
            yield mirror.gallery(method)

    def forget(self) -> None:
        """Read everything afresh next time."""
        self._mirror = Mirror(self.registry)

    def prepare(self, progress: Progress = no_progress, method: Method = MATCHER) -> None:
        """Load a method's gallery. Missing templates are derived out of turn, so the desk stays usable."""
        done = 0
        while True:
            with self.reading() as mirror:
                batch, left = mirror.underived(method)
            if not batch:
                return
            templates, total = {}, done + left
            for key, template in in_parallel(partial(derive, method), batch):
                progress(done, total)
                templates[key], done = template, done + 1
            with self.reading() as mirror:
                mirror.supply(method, templates)

    def people(self) -> list[Person]:
        """In order of ID."""
        with self.reading() as mirror:
            return [mirror.by_id[person_id] for person_id in sorted(mirror.by_id)]

    def person(self, person_id: str) -> Person:
        with self.reading() as mirror:
            return mirror.person(person_id)

    def visits(self, person_id: str) -> list[Visit]:
        """The earliest first."""
        with self.reading() as mirror:
            return self.registry.visits(mirror.person(person_id).key)

    def stored(self, impression: Impression) -> Print | MinutiaeView:
        """The print, or the template, that was enrolled."""
        with self.reading():
            data = self.registry.image(impression.key)
        if not data:
            raise FingerdeskError("impression-removed", tr("That impression has been removed from the registry."))
        return from_stored(data, impression.dpi)

    def enroll(
        self, person_id: str, name: str = "", fingers: Sequence[FingerPrints] = (), **options: Unpack[EnrollmentOptions]
    ) -> Enrollment:
        """Store a person and their prints in one transaction, leaving out impressions that are poor or match no other.

        Raises `AlreadyEnrolled` for someone else's finger, and `IdInUse` where the ID's record shows no sign
        of being this person's.
        """
        if fingers:
            self.prepare()  # so that other desks do not wait for it
        with self.changing() as mirror:
            return enrollment.enroll(mirror, person_id, name, fingers, options)

    def enroll_as_known(
        self,
        known_id: str,
        person_id: str,
        name: str,
        fingers: Sequence[FingerPrints],
        **options: Unpack[EnrollmentOptions],
    ) -> Enrollment:
        """The newcomer `person_id` turns out to be enrolled as `known_id`: all they gave goes into that record."""
        with self.changing():
            self.enroll(person_id, name, same_person=options.get("same_person", False))
            self.join(known_id, person_id)
            return self.enroll(known_id, "", fingers, **options | {"same_person": True})

    def identify(self, sample: Sample, k: int = DEFAULT_K, after: Verdict | None = None) -> Verdict:
        """Search everyone with the default matcher; a match is recorded as a visit.

        `after` is the doubtful verdict on another finger of the same person, which this one may settle.
        """
        with self.reading() as mirror:
            return self._visited(identification.identify(mirror, sample, k, after), "identified")

    def verify(self, sample: Sample, person_id: str) -> Verdict:
        """Check a claim to be this person, with the default matcher; a match is recorded as a visit."""
        with self.reading() as mirror:
            return self._visited(identification.verify(mirror, sample, mirror.person(person_id)), "verified")

    def _visited(self, verdict: Verdict, how: str) -> Verdict:
        if not verdict.person:
            return verdict
        with self.changing() as mirror:
            return identification.record_visit(mirror, verdict, how)

    def permit_export(self, what: str) -> None:
        """Only administrators export, and each export is audited."""
        with self.exclusive(Role.ADMINISTRATOR):
            self.registry.log(f"exported-{what}")

    def check_in(self, person_id: str, reason: str) -> Visit:
        """Record a visit on the operator's word."""
        with self.changing() as mirror:
            return records.check_in(mirror, mirror.person(person_id), reason)

    def edit(
        self, person_id: str, *, new_id: str | None = None, name: str | None = None, notes: str | None = None
    ) -> Person:
        with self.changing() as mirror:
            return records.edit(mirror, mirror.person(person_id), new_id, name, notes)

    def join(self, person_id: str, other_id: str) -> Person:
        """Two records are one person: move everything from the other into this one."""
        with self.changing() as mirror:
            return records.join(mirror, mirror.person(person_id), mirror.person(other_id))

    def keep_apart(self, person_id: str, other_id: str, reason: str) -> None:
        """Two records that were flagged are two people."""
        with self.changing() as mirror:
            records.keep_apart(mirror, mirror.person(person_id), mirror.person(other_id), reason)

    def erase(self, person_id: str) -> None:
        with self.turn:
            with self.changing(Role.ADMINISTRATOR) as mirror:
                records.erase(mirror, mirror.person(person_id).keys)
            self._mirror.refresh()

    def poll(
        self, sample: Sample, method: Method, k: int = DEFAULT_K, progress: Progress = no_progress
    ) -> CandidateList:
        """Any method's k nearest persons and their votes. This decides nothing."""
        self.prepare(progress, method)
        with self.reading() as mirror:
            gallery, probe = mirror.gallery(method), sample.template_for(method)
            return identification.named(mirror, method.rank(probe, gallery, k)) if probe and len(gallery) else NOBODY

    def score(self, sample: Sample, person_id: str, method: Method) -> float:
        """Any method's score for a claim to be this person. This decides nothing."""
        if not (probe := sample.template_for(method)):
            raise FingerdeskError("no-image", tr(NO_IMAGE))
        with self.reading() as mirror:
            return method.score_claim(probe, mirror.gallery(method), mirror.person(person_id).key)
