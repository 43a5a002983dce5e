"""Each method's gallery. Templates that the registry lacks are derived from its images, and saved."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from fingerdesk.analysis import analyse
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.gallery import Entry, Gallery, Template
from fingerdesk.methods.method import Method
from fingerdesk.methods.sample import Sample, from_stored
from fingerdesk.model.errors import RegistryError, UnusablePrint
from fingerdesk.model.prints import Print
from fingerdesk.model.records import Impression
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import in_parallel
from fingerdesk.search.people import PeopleCache, searched

Stored = tuple[Impression, bytes | None]  # with its file

BATCH = 32  # templates saved together, so that interrupted work resumes
MANY = 2000  # impressions; for more, reading a whole table is quicker than asking by key


@dataclass
class _Loaded:
    version: str
    gallery: Gallery
    stale: set[int]  # persons whose templates are yet to be read
    underived: dict[int, tuple[int, Impression]] = field(default_factory=dict)  # by key, with their person's
    pruned: bool = False


class GalleryCache:
    def __init__(self, registry: Registry, people: PeopleCache) -> None:
        self._registry, self._people = registry, people
        self._loaded: dict[str, _Loaded] = {}  # by method

    def drop(self, persons: Sequence[int]) -> None:
        """Their prints have changed."""
        for loaded in self._loaded.values() if persons else ():
            loaded.gallery.remove(persons)
            loaded.stale.update(persons)
            for key in [key for key, (person, _) in loaded.underived.items() if person in loaded.stale]:
                del loaded.underived[key]

    def of(self, method: Method) -> Gallery:
        while batch := self.underived(method)[0]:
            self.supply(method, dict(in_parallel(partial(derive, method), batch)))
        return self._loaded[method.name].gallery

    def underived(self, method: Method) -> tuple[list[Stored], int]:
        """Read the method's stored templates. Returns a batch of the impressions that lack one, and how many do."""
        loaded = self._loaded.get(method.name)
        if not loaded or loaded.version != method.version:
            gallery = Gallery(partial(self._details, method))
            loaded = self._loaded[method.name] = _Loaded(method.version, gallery, set(self._people.by_key))
        if loaded.stale:
            self._read_stored(loaded)
        return self._with_files([one for _, one in islice(loaded.underived.values(), BATCH)]), len(loaded.underived)

    def supply(self, method: Method, templates: dict[int, Template]) -> None:
        """Keep templates that were derived for `underived`, by impression."""
        loaded = self._loaded.get(method.name)
        with suppress(RegistryError):  # they can be derived again, and a full disk must not stop identifying
            if loaded and not loaded.pruned and method is not MATCHER:  # of each setting tried, only the last is kept
                self._registry.templates.keep_only({method.version, METHODS[method.name].version}, method.name)
                loaded.pruned = True
            self._registry.templates.save(method.version, templates)
        if loaded and loaded.version == method.version:
            owners = {key: loaded.underived.pop(key)[0] for key in templates.keys() & loaded.underived.keys()}
            loaded.gallery.add(
                Entry(key, person, templates[key].summary) for key, person in owners.items() if templates[key].summary
            )

    def templates(self, impressions: Collection[Impression], method: Method = MATCHER) -> dict[int, Template]:
        """To compare, by key. Their summaries may be left out."""
        stored = (
            self._registry.templates.details(method.version, [one.key for one in impressions]) if impressions else {}
        )
        missing = self._with_files([one for one in impressions if one.key not in stored])
        derived = dict(in_parallel(partial(derive, method), missing)) if missing else {}
        if derived:
            with suppress(RegistryError):
                self._registry.templates.save(method.version, derived)
        return {key: Template(b"", detail) for key, detail in stored.items()} | derived

    def _details(self, method: Method, keys: Sequence[int]) -> list[bytes]:
        """A desk with another extractor may have dropped them since this gallery was read."""
        found = self._registry.templates.details(method.version, keys)
        if missing := set(keys) - found.keys():
            dropped = [
                one for person in self._people.by_id.values() for one in person.impressions if one.key in missing
            ]
            found |= {key: template.detail for key, template in self.templates(dropped, method).items()}
        return [found.get(key, b"") for key in keys]

    def _with_files(self, impressions: list[Impression]) -> list[Stored]:
        return [(one, self._registry.image(one.key)) for one in impressions]

    def _read_stored(self, loaded: _Loaded) -> None:
        wanted = {one.key: (key, one) for key in loaded.stale for one in searched(self._people.by_key.get(key))}
        try:
            stored = self._registry.templates.summaries(loaded.version, list(wanted) if len(wanted) < MANY else None)
            loaded.gallery.add(
                (key, owner[0], summary) for key, summary in stored if (owner := wanted.pop(key, None)) and summary
            )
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
