"""Derives a few related records' people from their histories, and saves both."""

from collections.abc import Collection, Iterable, Mapping

from fingerdesk.methods.gallery import Template
from fingerdesk.model.errors import Damaged
from fingerdesk.model.history.changes import History
from fingerdesk.model.history.erasures import Erasures
from fingerdesk.model.history.record import Record
from fingerdesk.model.records import Person, now
from fingerdesk.model.text import fold_id
from fingerdesk.registry.encoding import Absent
from fingerdesk.registry.store import Registry
from fingerdesk.search.comparing import Comparer
from fingerdesk.search.galleries import GalleryCache
from fingerdesk.search.people import PeopleCache


class Derivation(Comparer):
    """The `Facts` of one piece of work, and the histories that it has read."""

    def __init__(
        self,
        registry: Registry,
        people: PeopleCache,
        galleries: GalleryCache,
        unsaved: Mapping[int, Template] | None = None,
    ) -> None:
        super().__init__(galleries, unsaved)
        self._registry, self._people = registry, people
        self.histories: dict[int, History] = {}  # as they are stored
        self._asked: set[int] = set()

    @property
    def erasures(self) -> Erasures:
        return self._people.erasures

    def was_visited(self, record: int) -> bool:
        return bool(self._registry.visits.keys([record]))

    def removed_since(self, record: int, impression: int) -> str:
        known = person.removed if (person := self._people.of_record(record)) else ()
        return next((one.since for one in known if one.key == impression), now())

    def read(
        self, records: Iterable[int], ids: Iterable[str] = (), unsettled: Mapping[str, list[int]] | None = None
    ) -> None:
        """These records, those with like IDs, and all that bear on any of them. `unsettled` are by folded ID."""
        wanted, names = set(records), set(ids)
        while True:
            for name in names:
                wanted.update(key for person in self._people.with_like_id(name) for key in person.records)
                wanted.update(unsettled.get(fold_id(name), ()) if unsettled else ())
            if not (wanted := (wanted - self._asked) & self._registry.keyring.secrets.keys()):
                return
            self._asked |= wanted
            if len(found := self._registry.histories(wanted)) < len(wanted):
                raise Damaged
            self.histories |= found
            known = [person for key in wanted if (person := self._people.of_record(key))]
            wanted = {key for history in found.values() for key in history.linked}.union(*(p.records for p in known))
            names = {name for history in found.values() for name in history.ids}

    @property
    def before(self) -> dict[int, Person]:
        """The people of the records read, as they are stored, by record."""
        return {key: person for key in self.histories if (person := self._people.of_record(key))}

    def records(self, changed: Mapping[int, History] | None = None) -> dict[int, Record]:
        return {key: Record(history) for key, history in {**self.histories, **(changed or {})}.items()}

    def save(self, records: Mapping[int, Record], people: Collection[Person]) -> None:
        histories = [
            record.history.forgetting(self.erasures, record.destroyed)
            if record.destroyed or record.history.linked
            else record.history
            for record in records.values()
        ]
        rows: dict[int, Person | Absent] = dict.fromkeys(records, Absent.MEMBER)
        self._registry.save(
            rows | {person.key: person for person in people}, [h for h in histories if h != self.histories.get(h.key)]
        )
        self._registry.destroy_images([key for record in records.values() for key in record.destroyed])
