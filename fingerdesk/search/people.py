"""The registry's people, decrypted and indexed."""

from collections.abc import Callable, Collection, Hashable, Iterable

from fingerdesk.model.definitions import Definitions
from fingerdesk.model.directory import Directory
from fingerdesk.model.events import Event
from fingerdesk.model.history.erasures import Erasures
from fingerdesk.model.records import Impression, Person, Status
from fingerdesk.model.text import fold_id
from fingerdesk.registry.encoding import Absent
from fingerdesk.registry.store import Registry

MOST_INSERTED = 500  # changed people; for more, a directory is sooner made afresh


class _Index:
    def __init__(self, terms: Callable[[Person], Iterable[Hashable]], people: Iterable[Person]) -> None:
        self._terms = terms
        self.keys: dict[Hashable, list[int]] = {}
        for person in people:
            self.add(person)

    def add(self, person: Person) -> None:
        for term in self._terms(person):
            self.keys.setdefault(term, []).append(person.key)

    def drop(self, person: Person) -> None:
        for term in self._terms(person):
            self.keys[term].remove(person.key)


class PeopleCache:
    def __init__(self, registry: Registry) -> None:
        self._registry, self.revision = registry, -1
        self.by_key: dict[int, Person] = {}  # held and cancelled ones too
        self.by_id: dict[str, Person] = {}  # the enrolled alone
        self.erasures = Erasures()
        self.unsettled: set[int] = set()  # records whose people are yet to be derived; what is here of them is stale
        self._listed: tuple[Directory, bool] | None = None  # the last, and whether it has the held
        self._unlisted: set[int] = set()  # those who have changed since
        self._members: dict[int, int] = {}  # a person's key, by each of their other records
        self._indexes: dict[Hashable, _Index] = {}  # each is built when it is first needed
        registry.keyring.secrets.clear()

    def refresh(self) -> Iterable[int]:
        """Take in what this desk and others have changed. Returns the keys of those whose prints in use differ."""
        self.revision, rows = self._registry.changed_rows(self.revision)
        self.unsettled.difference_update(rows)
        gone: dict[int, Person] = {}
        come: dict[int, Person] = {}
        for key, row in rows.items():
            if row is Absent.UNSETTLED:
                self.unsettled.add(key)
                continue
            if (before := self.by_key.get(key)) and before == row:
                continue
            if before:
                self._drop(gone.setdefault(key, before))
            if isinstance(row, Person):
                come[key] = row
            elif isinstance(row, frozenset):
                self.erasures.add(key, row)
        for person in come.values():
            self._add(person)
        if self._listed:
            self._unlisted.update(gone, come)
        return (key for key in gone | come if searched(gone.get(key)) != searched(come.get(key)))

    def directory(self, definitions: Definitions, with_held: bool) -> Directory:
        """The same object until somebody, or a definition, changes."""

        def listing(people: Collection[Person]) -> Directory:
            enrolled = (person for person in people if person.status is Status.ENROLLED)
            return Directory(enrolled, (person for person in people if person.held_by and with_held), definitions)

        if not self._listed or self._listed[1] != with_held or len(self._unlisted) > MOST_INSERTED:
            directory = listing(self.by_key.values())
        elif self._unlisted or self._listed[0].definitions is not definitions:
            changed = listing([self.by_key[key] for key in self._unlisted if key in self.by_key])
            directory = self._listed[0].with_changes(self._unlisted, changed)
        else:
            directory = self._listed[0]
        self._listed, self._unlisted = (directory, with_held), set()
        return directory

    def _drop(self, person: Person) -> None:
        del self.by_key[person.key]
        if self.by_id.get(person.id) is person:
            del self.by_id[person.id]
        for record in person.records[1:]:
            self._members.pop(record, None)
        for index in self._indexes.values():
            index.drop(person)

    def _add(self, person: Person) -> None:
        self.by_key[person.key] = person
        if person.status is Status.ENROLLED:
            self.by_id[person.id] = person
        if person.copies or person.joined:
            self._members |= dict.fromkeys(person.records[1:], person.key)
        for index in self._indexes.values():
            index.add(person)

    def of_record(self, record: int) -> Person | None:
        return self.by_key.get(self._members.get(record, record))

    def with_like_id(self, person_id: str) -> list[Person]:
        """Whatever their status, and by their former IDs and those of records joined into theirs too."""
        return self._found("ID", lambda person: set(map(fold_id, person.every_id)), fold_id(person_id))

    def in_group(self, event: Event, group: Hashable) -> list[Person]:
        """Those who count as one with each other, whatever their status."""
        return self._found(event.per, lambda person: [event.group(person)], group)

    def _found(self, name: Hashable, terms: Callable[[Person], Iterable[Hashable]], term: Hashable) -> list[Person]:
        if name not in self._indexes:
            self._indexes[name] = _Index(terms, self.by_key.values())
        return [self.by_key[key] for key in sorted(self._indexes[name].keys.get(term, ()))]


def searched(person: Person | None) -> tuple[Impression, ...]:
    return person.impressions if person and person.status is Status.ENROLLED else ()
