"""The desk: an operator signed in to a registry, and the one way in to it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Self, Unpack

from fingerdesk.desk.accounts import Accounts
from fingerdesk.desk.backups import restoring
from fingerdesk.desk.backups.schedule import Backups, remember_folder
from fingerdesk.desk.backups.survey import RestoreReport
from fingerdesk.desk.enrollment import enrolling
from fingerdesk.desk.enrollment.enrolling import Enrollment, EnrollmentOptions
from fingerdesk.desk.enrollment.session import EnrollmentSession
from fingerdesk.desk.enrollment.touches import FingerPrints
from fingerdesk.desk.events.admitting import Purpose, PurposeOptions
from fingerdesk.desk.events.events import Events
from fingerdesk.desk.identification import visits
from fingerdesk.desk.identification.searching import named
from fingerdesk.desk.identification.session import IdentificationSession
from fingerdesk.desk.identification.visits import CheckIn
from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.desk.records import destroying, editing, history, joining, undoing
from fingerdesk.desk.records.fields import Fields
from fingerdesk.desk.records.history import HistoryEntry
from fingerdesk.desk.tokens import Programs
from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.method import Method
from fingerdesk.methods.sample import Sample, from_stored
from fingerdesk.methods.vote import DEFAULT_K
from fingerdesk.model.actions import Action
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.directory import Directory
from fingerdesk.model.errors import FingerdeskError, RegistryError
from fingerdesk.model.events import Event
from fingerdesk.model.prints import Print
from fingerdesk.model.records import Consent, Impression, Person
from fingerdesk.model.roles import DEFAULT_OPERATOR, Credentials, Operator, Role
from fingerdesk.model.text import clean_operator
from fingerdesk.model.verdict import NOBODY, CandidateList, Verdict
from fingerdesk.model.visits import Visit, counted
from fingerdesk.registry.database import Database
from fingerdesk.registry.errors import is_a_backup
from fingerdesk.registry.session import Session
from fingerdesk.runtime import Progress, no_progress


class Desk:
    """Safe to share between threads; they take turns.

    A person is named by their ID, or by the `Person` that the operator was shown. That is found by its record,
    whatever has become of the ID, and is refused if what the operator relied on has changed since.
    """

    def __init__(self, session: Session, recovery_key: str | None = None) -> None:
        self.ledger = Ledger(session)  # for this package alone
        self.accounts, self.backups = Accounts(self.ledger), Backups(self.ledger)
        self.fields, self.events = Fields(self.ledger), Events(self.ledger, self.directory)
        self.programs = Programs(self.ledger)
        self.recovery_key = recovery_key  # known only to the desk that created the registry
        self.place, self.title = session.database.backend.place, session.database.backend.title
        self._tidied: date | None = None

    @classmethod
    def create(
        cls, location: str | Path, passphrase: str, operator: str = DEFAULT_OPERATOR, backups: Path | None = None
    ) -> Self:
        """Make a registry, with `operator` as its administrator. `backups` is the folder for its daily backups."""
        with _connecting(location) as session:
            if session.database.is_backup:
                raise is_a_backup()
            if backups and Database.is_vacant(str(location)):  # first, so that its failure cannot lose the recovery key
                remember_folder(session.database.backend.place, backups)
            return cls(session, session.create(clean_operator(operator), passphrase))

    @classmethod
    def open(
        cls, location: str | Path, passphrase: str, operator: str = DEFAULT_OPERATOR, recovery_key: str | None = None
    ) -> Self:
        """With the recovery key, `operator` becomes an administrator with this new passphrase.

        A file that is named as a backup can be looked into, and is left as it is.
        """
        with _connecting(location) as session:
            if (database := session.database).is_backup and database.known_format():
                database.use_copy()
            if recovery_key is None:
                session.sign_in(clean_operator(operator), passphrase)
            else:
                database.read_only = database.is_backup
                session.recover(recovery_key, clean_operator(operator), passphrase)
            desk = cls(session)
            if database.is_backup:
                desk.prepare()
                database.read_only = True
            return desk

    def close(self) -> None:
        self.ledger.session.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def operator(self) -> Operator:
        return self.ledger.session.operator

    @property
    def _tidy(self) -> Ledger:
        """The ledger, once today's expired prints are destroyed."""
        if self._tidied != date.today() and not self.ledger.session.database.in_transaction:
            with suppress(RegistryError):
                destroying.destroy_expired(self.ledger)
                self._tidied = date.today()
        return self.ledger

    @contextmanager
    def transaction(self, batch: int = 0) -> Iterator[None]:
        """What is changed inside is saved together, or not at all. `undo` takes back all that has one `batch` key."""
        with self._tidy.writing():
            outer, self.ledger.batch = self.ledger.batch, batch or self.ledger.batch
            try:
                yield
            finally:
                self.ledger.batch = outer

    # Looking

    def directory(self, *, listing: bool = False) -> Directory:
        """The same object until somebody, or a definition, changes. A `listing` is to be shown, which is audited."""
        with self._tidy.reading() as people:
            if listing:
                self.ledger.note_look(Action.LISTED)
            return people.directory(self.ledger.definitions, self.operator.role is Role.ADMINISTRATOR)

    def people(self) -> list[Person]:
        """In order of ID."""
        with self._tidy.reading() as people:
            self.ledger.note_look(Action.LISTED)
            return [people.by_id[key] for key in sorted(people.by_id)]

    def person(self, who: Who) -> Person:
        with self._tidy.reading():
            self.ledger.note_look(Action.VIEWED, (person := self.ledger.find(who)).key)
            return person

    def visits(self, who: Who) -> list[Visit]:
        """The earliest first."""
        with self.ledger.turn:
            return counted(self.ledger.registry.visits.of(self.person(who).records))

    def definitions(self) -> Definitions:
        """The fields, events and consent wording. It is the same object until one changes."""
        with self._tidy.reading():
            return self.ledger.definitions

    def photo(self, person: Person) -> bytes | None:
        """A JPEG file."""
        with self.ledger.reading():
            return person.photo and self.ledger.registry.image(person.photo.key)

    def history(self, who: Who) -> list[HistoryEntry]:
        return history.history(self._tidy, who)

    def stored(self, impression: Impression) -> Print | MinutiaeView:
        """The print, or the template, that was enrolled."""
        with self.ledger.reading():
            data = self.ledger.registry.image(impression.key)
        if not data:
            raise FingerdeskError("impression-removed", tr("That impression has been removed from the registry."))
        return from_stored(data, impression.dpi)

    def permit_export(self, what: str = "", person: Person | None = None) -> None:
        """Only administrators export, and each export is audited."""
        self.ledger.permit_export(*([person.key] if person else []), subject=what)

    # Searching

    def prepare(self, progress: Progress = no_progress, method: Method = MATCHER) -> None:
        """Load a method's gallery, deriving any templates that are missing."""
        self.ledger.prepare(progress, method)

    def renew_templates(self, progress: Progress = no_progress) -> None:
        """Derive an earlier release's templates again, on one core. They serve meanwhile; stopping loses nothing."""
        if not self.ledger.session.database.read_only:
            self.ledger.renew(progress, gently=True)

    def outdated_templates(self) -> int:
        """How many `renew_templates` has yet to derive."""
        with self.ledger.reading():
            return 0 if self.ledger.session.database.read_only else len(self.ledger.galleries.outdated())

    @contextmanager
    def gallery(self, method: Method) -> Iterator[Gallery]:
        """A method's templates of everyone. Nothing changes meanwhile."""
        with self.ledger.reading():
            yield self.ledger.galleries.of(method)

    def poll(
        self, sample: Sample, method: Method, k: int = DEFAULT_K, progress: Progress = no_progress
    ) -> CandidateList:
        """Any method's k nearest persons and their votes. This decides nothing."""
        self.prepare(progress, method)
        with self.gallery(method) as gallery:
            probe = sample.template_for(method)
            return named(self.ledger, method.rank(probe, gallery, k)) if probe and len(gallery) else NOBODY

    def score(self, sample: Sample, who: Who, method: Method) -> float:
        """Any method's score for a claim to be this person. This decides nothing."""
        if not (probes := [probe for finger in sample.fingers if (probe := finger.template_for(method))]):
            raise FingerdeskError("no-image", tr(NO_IMAGE))
        with self.gallery(method) as gallery:
            return max(method.score_claim(probe, gallery, self.ledger.find(who).key) for probe in probes)

    def identify(
        self, sample: Sample, k: int = DEFAULT_K, after: Verdict | None = None, **purpose: Unpack[PurposeOptions]
    ) -> Verdict:
        """Search everyone with the default matcher. A match is recorded as a visit.

        `after` is the verdict on the same person's touch before. This one may settle its doubt, and is not a match
        if that matched only other people.
        """
        return visits.identify(self._tidy, sample, k, after, [after] if after else [], Purpose(**purpose))

    def identify_together(
        self, samples: Iterable[Sample], k: int = DEFAULT_K, **purpose: Unpack[PurposeOptions]
    ) -> Iterator[Verdict]:
        """One person's fingers, as one visit. Each may settle the last. Two people's name nobody."""
        yield from visits.identify_together(self._tidy, list(samples), k, Purpose(**purpose))

    def verify(
        self, sample: Sample, person_id: Who, after: Verdict | None = None, **purpose: Unpack[PurposeOptions]
    ) -> Verdict:
        """Check a claim to be this person, with the default matcher. A match is recorded as a visit.

        `after` is the verdict on their touch before, which fell short.
        """
        return visits.verify(self._tidy, sample, person_id, after, [], Purpose(**purpose))

    def check_in(
        self,
        person_id: Who,
        reason: str,
        *,
        event: str | Event | None = None,
        override: str | None = None,
        at: datetime | None = None,
    ) -> CheckIn:
        """Record a visit on the operator's word. `at` is the time of a coming or leaving that was forgotten."""
        return visits.check_in(self._tidy, person_id, reason, Purpose(True, event, override), at)

    def begin_identifying(self) -> IdentificationSession:
        return IdentificationSession(self.ledger)

    # Changing

    def enroll(
        self, person_id: str, name: str = "", fingers: Sequence[FingerPrints] = (), **options: Unpack[EnrollmentOptions]
    ) -> Enrollment:
        """Store a person and their prints in one transaction, leaving out impressions that are poor or match no other.

        Raises one of model/refusals.py where the operator must answer for something first.
        """
        return enrolling.enroll(self._tidy, person_id, name, fingers, options)

    def begin_enrolling(self) -> EnrollmentSession:
        return EnrollmentSession(self.ledger)

    def edit(self, person_id: Who, **edits: Unpack[editing.Edits]) -> Person:
        return editing.edit(self._tidy, person_id, edits)

    def record_consent(self, who: Who, consent: Consent) -> Person:
        return editing.record_consent(self._tidy, who, consent)

    def remove_prints(self, who: Who, impressions: Collection[int], reason: str) -> Person:
        """By their keys. They can be brought back for 30 days."""
        return editing.remove_prints(self._tidy, who, impressions, reason)

    def confirm_prints(self, who: Who, reason: str) -> Person:
        """A flagged record's prints are all one person's."""
        return editing.confirm_prints(self._tidy, who, reason)

    def join(self, person_id: Who, other_id: Who, reason: str | None = None) -> Person:
        """Two records are one person's. `reason` is an administrator's override of differing fingers."""
        return joining.join(self._tidy, person_id, other_id, reason)

    def separate(self, who: Who, other_id: str, reason: str = "") -> list[Person]:
        """Undo the join that took the other in."""
        return joining.separate(self._tidy, who, other_id, reason)

    def keep_apart(self, person_id: Who, other_id: Who, reason: str) -> None:
        """Two records with a like finger or a like ID are two people's."""
        joining.keep_apart(self._tidy, person_id, other_id, reason)

    def undo(
        self, change: str | int, reason: str = "", near: Person | None = None, progress: Progress = no_progress
    ) -> int:
        """A change as `history` names it, or an import by its batch. Returns how many changes were taken back."""
        return undoing.undo(self._tidy, change, reason, near, progress)

    # An administrator's

    def withdraw(self, who: Who) -> Person:
        return destroying.withdraw(self._tidy, who)

    def destroy_removed(self, who: Who) -> int:
        return destroying.destroy_removed(self._tidy, who)

    def erase(self, person_id: Who) -> destroying.Erasure:
        return destroying.erase(self._tidy, person_id)

    def release(self, who: Who, reason: str) -> Person:
        """A record that a merge held back is not the erased person's."""
        return destroying.release(self._tidy, who, reason)

    def restore(
        self, path: Path, theirs: Credentials, progress: Progress = no_progress, *, dry_run: bool = False
    ) -> RestoreReport:
        return restoring.restore(self.ledger, path, theirs, progress, dry_run=dry_run)

    def rebuild(self, progress: Progress = no_progress) -> None:
        """Derive the default matcher's missing and inherited templates, and drop those that this release cannot use."""
        self.ledger.session.require(Role.ADMINISTRATOR)
        self.ledger.renew(progress)
        with self.ledger.exclusive(Role.ADMINISTRATOR):
            self.ledger.registry.templates.keep_only([MATCHER.inherits, *(one.version for one in METHODS.values())])
            self.ledger.session.log(Action.REBUILT)


@contextmanager
def _connecting(location: str | Path) -> Iterator[Session]:
    with ExitStack() as on_failure:
        on_failure.callback((database := Database(str(location))).close)
        yield Session(database)
        on_failure.pop_all()
