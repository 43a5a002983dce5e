"""The registry with its people and galleries in memory. Threads take turns at it."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from time import monotonic, sleep

from fingerdesk.desk.ledger.deriving import Derivation
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.method import Method
from fingerdesk.model.actions import Action
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.errors import FingerdeskError, RegistryError, SignedOut
from fingerdesk.model.history.people import people_of
from fingerdesk.model.records import Person, Status
from fingerdesk.model.refusals import ChangedElsewhere
from fingerdesk.model.roles import Role
from fingerdesk.model.text import clean_id, fold_id
from fingerdesk.registry.encoding import decode_history
from fingerdesk.registry.session import Session
from fingerdesk.registry.statements import batches
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, in_parallel, no_progress
from fingerdesk.search.galleries import BATCH, GalleryCache, derive
from fingerdesk.search.people import PeopleCache

Who = str | Person  # an ID, or the person as the operator last saw them

SETTLED_AT_ONCE = 300  # records
ONE_LOOK = 60  # seconds within which the same look is audited once


class Ledger:
    def __init__(self, session: Session) -> None:
        self.session, self.registry = session, Registry(session)
        self.turn = threading.RLock()
        self.batch = 0  # the import under way
        self._looks: dict[object, float] = {}
        self.forget()

    def forget(self) -> None:
        """Read everything afresh next time."""
        self.people = PeopleCache(self.registry)
        self.galleries = GalleryCache(self.registry, self.people)
        self._definitions, self._defined_by = Definitions(), -1  # a revision

    def refresh(self) -> None:
        self.galleries.drop(self.people.refresh())

    @contextmanager
    def reading(self) -> Iterator[PeopleCache]:
        """The registry as it is now."""
        with self.turn:
            try:
                self.refresh()
            except SignedOut:
                self.forget()
                raise
            if self.people.unsettled:
                with self.exclusive():
                    self.settle()
            yield self.people

    @contextmanager
    def writing(self, role: Role = Role.OPERATOR) -> Iterator[PeopleCache]:
        """One transaction, which other desks wait for. A change begun inside another is part of it."""
        with self.exclusive(role), self.reading() as people:
            yield people

    @contextmanager
    def exclusive(self, role: Role = Role.OPERATOR) -> Iterator[None]:
        """The same without reading the people, who may be damaged."""
        with self.turn:
            outermost, writes = not self.session.database.in_transaction, self.session.database.writes
            try:
                with self.session.writing():
                    self.session.require(role)
                    yield
            except BaseException:
                if outermost and writes != self.session.database.writes:  # memory may hold what was not committed
                    self.forget()
                raise

    @property
    def definitions(self) -> Definitions:
        """While reading or writing."""
        if self._defined_by != self.people.revision:
            if (history := self.registry.definitions(self._defined_by)) and history != self._definitions.history:
                self._definitions = Definitions(history)
            self._defined_by = self.people.revision
        return self._definitions

    def derivation(self, unsaved: Mapping[int, Template] | None = None) -> Derivation:
        return Derivation(self.registry, self.people, self.galleries, unsaved)

    def settle(self, progress: Progress = no_progress) -> None:
        """Derive the people whose histories came in bulk: by a merge, a restore, an erasure or a migration."""
        self.refresh()
        by_id: dict[str, list[int]] = {}
        for key, data in self.registry.encoded_histories(waiting := list(self.people.unsettled)):
            for folded in set(map(fold_id, decode_history(key, data).ids)):
                by_id.setdefault(folded, []).append(key)
        for batch in batches(waiting, SETTLED_AT_ONCE):
            progress(len(waiting) - len(self.people.unsettled), len(waiting))
            derivation = self.derivation()
            derivation.read(self.people.unsettled.intersection(batch), unsettled=by_id)
            derivation.save(records := derivation.records(), people_of(records, derivation))
            self.refresh()

    def prepare(self, progress: Progress = no_progress, method: Method = MATCHER) -> None:
        """Load a method's gallery. Missing templates are derived out of turn, so the desk stays usable."""
        done = 0
        _warm_up()
        while method is not MATCHER:  # in steps, since identifying need not wait for it
            with self.reading():
                if not self.galleries.read_some(method):
                    break
            progress(0, 0)
            sleep(0.001)  # or this thread would take the next turn too
        while True:
            with self.reading():
                batch, left = self.galleries.underived(method)
            if not batch:
                return
            templates, total = {}, done + left
            for key, template in in_parallel(partial(derive, method), batch):
                progress(done, total)
                templates[key], done = template, done + 1
            with self.reading():
                self.galleries.supply(method, templates)

    def renew(self, progress: Progress = no_progress, *, gently: bool = False) -> None:
        """Derive the inherited templates from their images, while they go on serving. `gently` uses only one core."""
        self.prepare(progress)
        with self.reading():
            outdated = [one.key for one in self.galleries.outdated()]
        done = 0
        for keys in batches(outdated, BATCH):
            with self.reading():
                sources = self.galleries.files_of_outdated(keys)  # another desk may have done some
            templates: dict[int, Template] = {}
            for key, template in (map if gently else in_parallel)(partial(derive, MATCHER), sources):
                progress(done + len(templates), len(outdated))
                templates[key] = template
            with self.reading():
                self.galleries.renew(templates)
            done += len(keys)

    def find(self, who: Who, *unchanged: str, hidden: bool = False) -> Person:
        """A person who was seen earlier is found by their record, and these attributes must be as they were.

        `hidden` also finds held and cancelled records.
        """
        if isinstance(who, Person):
            person = self.people.of_record(who.key)
            if not person or who.key not in person.own_records or (person.status is not Status.ENROLLED and not hidden):
                raise ChangedElsewhere
            if any(getattr(person, name) != getattr(who, name) for name in unchanged):
                raise ChangedElsewhere
            return person
        if person := self.people.by_id.get(person_id := clean_id(who)):
            return person
        like = sorted(self.people.with_like_id(person_id), key=lambda other: other.status is Status.CANCELLED)
        if hidden and (person := next((other for other in like if other.id == person_id), None)):
            return person
        words = tr("Nobody has the ID {0}.").format(person_id)
        if near := [other.label for other in like if other.status is Status.ENROLLED]:
            words += " " + tr("Did you mean {0}?").format(", ".join(near))
        raise FingerdeskError("no-such-person", words)

    def permit_export(self, *records: int, subject: str = "") -> None:
        """Only administrators export, and each export is audited."""
        with self.turn:
            self.session.require(Role.ADMINISTRATOR)
            if not self.session.database.read_only:  # a backup has no trail to add to
                self.session.log(Action.EXPORTED, *records, subject=subject)

    def note_upheaval(self, action: Action, *records: int) -> None:
        """Audit what may give an ID to another person. The next look is then a new one."""
        self.session.log(action, *records)
        self._looks.clear()

    def note_look(self, action: Action, *records: int) -> None:
        """Audit what was only read. A registry that cannot be written can still be read."""
        with self.turn, suppress(RegistryError):
            self._looks = {look: time for look, time in self._looks.items() if monotonic() < time + ONE_LOOK}
            if (look := (self.session.operator, action, records)) not in self._looks:
                self.session.log(action, *records)
                self._looks[look] = monotonic()


@cache
def _warm_up() -> None:
    """Before a transaction begins, since compiling would hold the other desks up."""
    MATCHER.warm_up()
