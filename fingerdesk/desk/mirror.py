"""The registry's people and galleries in memory, kept in step with it."""

from collections.abc import Iterable
from functools import partial
from itertools import islice

from fingerdesk.analysis import analyse
from fingerdesk.files.images import decode_print
from fingerdesk.methods.gallery import Entry, Gallery, Template
from fingerdesk.methods.method import Method
from fingerdesk.prints import UnusablePrint
from fingerdesk.registry.records import Impression, Person
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

BATCH = 64  # templates derived between saves, so that interrupted work resumes
MANY = 2000  # impressions; for more, reading a whole table is quicker than asking by key


class Mirror:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self.revision = 0
        self.people: dict[int, Person] = {}
        self.by_id: dict[str, Person] = {}
        self._galleries: dict[str, tuple[str, Gallery, set[int]]] = {}  # method -> version, gallery, persons to reload

    def refresh(self) -> None:
        """Take in what this desk and others have changed."""
        self.revision, changed = self._registry.changed_people(self.revision)
        for key in changed.keys() & self.people.keys():
            del self.by_id[self.people.pop(key).id]
        for person in filter(None, changed.values()):
            self.people[person.key] = self.by_id[person.id] = person
        for _, gallery, stale in self._galleries.values() if changed else ():
            gallery.remove(list(changed))
            stale.update(changed)

    def gallery(self, method: Method, progress: Progress = no_progress) -> Gallery:
        """Templates that the registry lacks are derived from its images, and kept."""
        version = method.version
        if self._galleries.get(method.name, ("",))[0] != version:
            self._galleries[method.name] = version, Gallery(partial(self._registry.details, version)), set(self.people)
        _, gallery, stale = self._galleries[method.name]
        if stale:
            wanted = {i.key: (key, i) for key in stale & self.people.keys() for i in self.people[key].impressions}
            try:
                stored = self._registry.summaries(version, list(wanted) if len(wanted) < MANY else None)
                gallery.add(entry for entry in stored if wanted.pop(entry.impression, None) and entry.summary)
                gallery.add(entry for entry in self._derive(method, list(wanted.values()), progress) if entry.summary)
            except BaseException:
                gallery.remove(list(stale))
                raise
            stale.clear()
        return gallery

    def _derive(self, method: Method, owned: list[tuple[int, Impression]], progress: Progress) -> Iterable[Entry]:
        def derive(stored: tuple[int, Impression, bytes | None]) -> tuple[int, int, Template]:
            person, impression, image = stored
            try:
                return person, impression.key, method.extract(analyse(decode_print(image or b"", impression.dpi)))
            except UnusablePrint:
                return person, impression.key, Template(b"")

        if not owned:
            return
        images = ((person, impression, self._registry.image(impression.key)) for person, impression in owned)
        derived = with_progress(in_parallel(derive, images), len(owned), progress)
        while batch := list(islice(derived, BATCH)):
            self._registry.save_templates(method.version, {key: template for _, key, template in batch})
            yield from (Entry(key, person, template.summary) for person, key, template in batch)
