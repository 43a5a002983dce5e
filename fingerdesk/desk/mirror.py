"""The registry's people and galleries in memory, kept in step with it."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from fingerdesk.analysis import analyse
from fingerdesk.files.images import decode_print
from fingerdesk.methods.gallery import Entry, Gallery, Template
from fingerdesk.methods.method import Method
from fingerdesk.prints import FingerdeskError, UnusablePrint
from fingerdesk.registry.keyring import Gone
from fingerdesk.registry.records import Impression, Person
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import in_parallel
from fingerdesk.text import clean_id

BATCH = 16  # templates derived in one turn and saved together, so that interrupted work resumes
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
        raise FingerdeskError(f"Nobody has the ID {clean_id(person_id)}.")

    def gallery(self, method: Method) -> Gallery:
        while self.fill(method)[1]:
            pass
        return self._loaded[method.name].gallery

    def fill(self, method: Method) -> tuple[int, int]:
        """Read the stored templates, then derive a batch of the missing. Returns how many, and how many are left."""
        loaded = self._loaded.get(method.name)
        if not loaded or loaded.version != method.version:
            gallery = Gallery(partial(self.registry.templates.details, method.version))
            loaded = self._loaded[method.name] = _Loaded(method.version, gallery, set(self.people))
        if loaded.stale:
            self._read_stored(loaded)
        batch = list(islice(loaded.underived.values(), BATCH))
        if batch:
            templates = list(in_parallel(partial(derive, method), [(i, self.registry.image(i.key)) for _, i in batch]))
            self.registry.templates.save(method.version, {i.key: t for (_, i), t in zip(batch, templates, strict=True)})
            for (person, impression), template in zip(batch, templates, strict=True):
                del loaded.underived[impression.key]
                loaded.gallery.add([Entry(impression.key, person, template.summary)] if template.summary else [])
        return len(batch), len(loaded.underived)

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


def derive(method: Method, stored: tuple[Impression, bytes | None]) -> Template:
    """Empty if the image gives none."""
    impression, image = stored
    try:
        return method.extract(analyse(decode_print(image or b"", impression.dpi)))
    except UnusablePrint:
        return Template(b"")
