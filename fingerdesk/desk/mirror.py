"""The registry's people and galleries in memory, kept in step with it."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from fingerdesk.analysis import analyse
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Entry, Gallery, Template
from fingerdesk.methods.method import Method
from fingerdesk.methods.sample import Sample, from_stored
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import Print
from fingerdesk.model.records import Impression, Person
from fingerdesk.model.text import clean_id
from fingerdesk.registry.keyring import Gone
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import in_parallel

Stored = tuple[Impression, bytes | None]  # with its file

BATCH = 32  # templates saved together, so that interrupted work resumes
MANY = 2000  # impressions; for more, reading a whole table is quicker than asking by key


@dataclass
class _Loaded:
    version: str
    gallery: Gallery
    stale: set[int]  # persons whose templates are yet to be read
    underived: dict[int, tuple[int, Impression]] = field(default_factory=dict)  # by key, with their person's


class Mirror:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.revision = -1
        self.people: dict[int, Person] = {}
        self.by_id: dict[str, Person] = {}
        self.erased: set[int] = set()
        self._loaded: dict[str, _Loaded] = {}  # by method
        registry.keyring.secrets.clear()

    def refresh(self) -> None:
        """Take in what this desk and others have changed."""
        self.revision, changed = self.registry.changed_people(self.revision)
        printed = []  # those whose impressions may differ
        for key, record in changed.items():
            if before := self.people.pop(key, None):
                del self.by_id[before.id]
            if (before.impressions if before else ()) != (record.impressions if isinstance(record, Person) else ()):
                printed.append(key)
        for key, record in changed.items():
            if isinstance(record, Person):
                self.people[key] = self.by_id[record.id] = record
            elif record is Gone.ERASED:
                self.erased.add(key)
        for loaded in self._loaded.values() if printed else ():
            loaded.gallery.remove(printed)
            loaded.stale.update(printed)
            for key in [key for key, (person, _) in loaded.underived.items() if person in loaded.stale]:
                del loaded.underived[key]

    def person(self, person_id: str) -> Person:
        if person := self.by_id.get(clean_id(person_id)):
            return person
        raise FingerdeskError("no-such-person", tr("Nobody has the ID {0}.").format(clean_id(person_id)))

    def gallery(self, method: Method) -> Gallery:
        while batch := self.underived(method)[0]:
            self.supply(method, dict(in_parallel(partial(derive, method), batch)))
        return self._loaded[method.name].gallery

    def underived(self, method: Method) -> tuple[list[Stored], int]:
        """Read the method's stored templates. Returns a batch of the impressions that lack one, and how many do."""
        loaded = self._loaded.get(method.name)
        if not loaded or loaded.version != method.version:
            gallery = Gallery(partial(self.registry.templates.details, method.version))
            loaded = self._loaded[method.name] = _Loaded(method.version, gallery, set(self.people))
        if loaded.stale:
            self._read_stored(loaded)
        batch = [
            (impression, self.registry.image(impression.key))
            for _, impression in islice(loaded.underived.values(), BATCH)
        ]
        return batch, len(loaded.underived)

    def supply(self, method: Method, templates: dict[int, Template]) -> None:
        """Keep templates that were derived for `underived`, by impression."""
        self.registry.templates.save(method.version, templates)
        if (loaded := self._loaded.get(method.name)) and loaded.version == method.version:
            owners = {key: loaded.underived.pop(key)[0] for key in templates.keys() & loaded.underived.keys()}
            loaded.gallery.add(
                Entry(key, person, templates[key].summary) for key, person in owners.items() if templates[key].summary
            )

    def _read_stored(self, loaded: _Loaded) -> None:
        wanted = {i.key: (key, i) for key in loaded.stale & self.people.keys() for i in self.people[key].impressions}
        try:
            stored = self.registry.templates.summaries(loaded.version, list(wanted) if len(wanted) < MANY else None)
            loaded.gallery.add(entry for entry in stored if wanted.pop(entry.impression, None) and entry.summary)
        except BaseException:
            loaded.gallery.remove(list(loaded.stale))
            raise
        loaded.underived |= wanted
        loaded.stale.clear()


def derive(method: Method, stored: Stored) -> tuple[int, Template]:
    """The impression's key, and its template; empty where the method can make none."""
    impression, file = stored
    try:
        taken = from_stored(file or b"", impression.dpi)
        if isinstance(taken, Print):
            return impression.key, method.extract(analyse(taken))
        return impression.key, Sample.of(taken).template if method is MATCHER else Template(b"")
    except UnusablePrint:
        return impression.key, Template(b"")
