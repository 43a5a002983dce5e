"""The registry's people, decrypted and indexed."""

from fingerdesk.model.history.erasures import Erasures
from fingerdesk.model.records import Impression, Person, Status
from fingerdesk.model.text import fold_id
from fingerdesk.registry.encoding import Absent
from fingerdesk.registry.store import Registry


class PeopleCache:
    def __init__(self, registry: Registry) -> None:
        self._registry, self._revision = registry, -1
        self.by_key: dict[int, Person] = {}  # held and cancelled ones too
        self.by_id: dict[str, Person] = {}  # the enrolled alone
        self.erasures = Erasures()
        self.unsettled: set[int] = set()  # records whose people are yet to be derived; what is here of them is stale
        self.version = object()  # another whenever a person changes
        self._members: dict[int, int] = {}  # a person's key, by each of their other records
        self._like: dict[str, set[int]] | None = None  # keys by folded ID; only changes need it
        registry.keyring.secrets.clear()

    def refresh(self) -> list[int]:
        """Take in what this desk and others have changed. Returns the keys of those whose prints in use differ."""
        self._revision, rows = self._registry.changed_rows(self._revision)
        self.unsettled.difference_update(rows)
        changed: dict[int, tuple[Person | None, Person | None]] = {}
        for key, row in rows.items():
            if row is Absent.UNSETTLED:
                self.unsettled.add(key)
                continue
            if isinstance(row, frozenset):
                self.erasures.add(key, row)
            before, after = self.by_key.get(key), row if isinstance(row, Person) else None
            if before != after:
                changed[key] = before, after
                self.version = object()
                if before:
                    self._drop(before)
        for _, after in changed.values():
            if after:
                self._add(after)
        return [key for key, (before, after) in changed.items() if searched(before) != searched(after)]

    def _drop(self, person: Person) -> None:
        del self.by_key[person.key]
        if self.by_id.get(person.id) is person:
            del self.by_id[person.id]
        for record in person.records[1:]:
            self._members.pop(record, None)
        if self._like is not None:
            for folded in _folded_ids(person):
                self._like[folded].discard(person.key)

    def _add(self, person: Person) -> None:
        self.by_key[person.key] = person
        if person.status is Status.ENROLLED:
            self.by_id[person.id] = person
        if person.copies or person.joined:
            self._members |= dict.fromkeys(person.records[1:], person.key)
        if self._like is not None:
            _index(self._like, person)

    def of_record(self, record: int) -> Person | None:
        return self.by_key.get(self._members.get(record, record))

    def with_like_id(self, person_id: str) -> list[Person]:
        """Whatever their status, and by their former IDs and those of records joined into theirs too."""
        if self._like is None:
            self._like = {}
            for person in self.by_key.values():
                _index(self._like, person)
        return [self.by_key[key] for key in sorted(self._like.get(fold_id(person_id), ()))]


def searched(person: Person | None) -> tuple[Impression, ...]:
    return person.impressions if person and person.status is Status.ENROLLED else ()


def _folded_ids(person: Person) -> set[str]:
    return set(map(fold_id, person.every_id))


def _index(like: dict[str, set[int]], person: Person) -> None:
    for folded in _folded_ids(person):
        like.setdefault(folded, set()).add(person.key)
