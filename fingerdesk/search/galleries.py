"""Each method's gallery. Templates that the registry lacks are derived from its images, and saved.

The matcher's templates of an earlier version are inherited instead, which is far quicker: the detail is kept, under a
new summary. The earlier rows stay, as the mark of what is yet to be derived again.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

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

BATCH = 32  # templates saved together, so that interrupted work resumes
INHERITED_AT_ONCE = 500
READ_AT_ONCE = 150  # people; even with ten fingers each they are not `MANY`
MANY = 5000  # impressions; for more, reading a whole table is quicker than asking by key


class Source(NamedTuple):
    """What a template is derived from: one or the other."""

    impression: Impression
    file: bytes | None = None
    inherited: bytes = b""  # a detail


@dataclass
class _Loaded:
    version: str
    gallery: Gallery
    stale: list[int]  # persons whose templates are yet to be read
    underived: dict[int, int] = field(default_factory=dict)  # their persons, by impression
    pruned: bool = False


class GalleryCache:
    def __init__(self, registry: Registry, people: PeopleCache) -> None:
        self._registry, self._people = registry, people
        self._loaded: dict[str, _Loaded] = {}  # by method

    def drop(self, whose: Iterable[int]) -> None:
        """These persons' prints have changed."""
        changed = set(whose) if self._loaded else set()
        persons = sorted(changed)
        for loaded in self._loaded.values() if persons else ():
            loaded.gallery.remove(persons)
            loaded.stale = list(dict.fromkeys([*loaded.stale, *persons]))
            for key in [key for key, person in loaded.underived.items() if person in changed]:
                del loaded.underived[key]

    def of(self, method: Method) -> Gallery:
        while batch := self.underived(method)[0]:
            self.supply(method, dict(in_parallel(partial(derive, method), batch)))
        return self._loaded[method.name].gallery

    def read_some(self, method: Method) -> int:
        """A short step of reading a method's stored templates. Returns for how many people they are yet to be read."""
        self._read_stored(loaded := self._current(method), READ_AT_ONCE)
        return len(loaded.stale)

    def _current(self, method: Method) -> _Loaded:
        loaded = self._loaded.get(method.name)
        if not loaded or loaded.version != method.version:
            gallery = Gallery(partial(self._details, method))
            loaded = self._loaded[method.name] = _Loaded(method.version, gallery, list(self._people.by_key))
        return loaded

    def underived(self, method: Method) -> tuple[list[Source], int]:
        """Read the method's stored templates. Returns a batch of the impressions that lack one, and how many do."""
        self._read_stored(loaded := self._current(method), len(loaded.stale))
        waiting = islice(loaded.underived.items(), INHERITED_AT_ONCE)
        first = [self._people.by_key[person].impression(key) for key, person in waiting]
        return self._inherited(method, first) or self._files(first[:BATCH]), len(loaded.underived)

    def supply(self, method: Method, templates: dict[int, Template]) -> None:
        """Keep templates that were derived for `underived`, by impression."""
        loaded = self._loaded.get(method.name)
        with suppress(RegistryError):  # they can be derived again, and a full disk must not stop identifying
            if loaded and not loaded.pruned and method is not MATCHER:  # of each setting tried, only the last is kept
                self._registry.templates.keep_only({method.version, METHODS[method.name].version}, method.name)
                loaded.pruned = True
            self._registry.templates.save(method.version, templates)
        if loaded and loaded.version == method.version:
            owners = {key: loaded.underived.pop(key) for key in templates.keys() & loaded.underived.keys()}
            loaded.gallery.add(
                Entry(key, person, templates[key].summary) for key, person in owners.items() if templates[key].summary
            )

    def templates(self, impressions: Collection[Impression], method: Method = MATCHER) -> dict[int, Template]:
        """To compare, by key. Their summaries may be left out."""
        stored = (
            self._registry.templates.details(method.version, [one.key for one in impressions]) if impressions else {}
        )
        missing = {one.key: one for one in impressions if one.key not in stored}
        sources = self._inherited(method, missing.values())
        sources += self._files([missing[key] for key in missing.keys() - {one.impression.key for one in sources}])
        derived = dict(in_parallel(partial(derive, method), sources)) if sources else {}
        if derived:
            with suppress(RegistryError):
                self._registry.templates.save(method.version, derived)
        return {key: Template(b"", detail) for key, detail in stored.items()} | derived

    def outdated(self, among: Sequence[int] | None = None) -> list[Impression]:
        """The impressions in use, or those of them with these keys, whose matcher's template is inherited."""
        records = self._registry.templates.records(MATCHER.inherits, among)
        people = {person.key: person for record in records.values() if (person := self._people.of_record(record))}
        return [one for person in people.values() for one in searched(person) if one.key in records]

    def files_of_outdated(self, among: Sequence[int]) -> list[Source]:
        return self._files(self.outdated(among))

    def renew(self, templates: dict[int, Template]) -> None:
        """Keep what was derived from `files_of_outdated`. Where that is empty, the inherited template stays."""
        self._registry.templates.supersede(MATCHER.inherits, MATCHER.version, templates)
        if loaded := self._loaded.get(MATCHER.name):
            loaded.gallery.replace({key: template.summary for key, template in templates.items() if template.summary})

    def _details(self, method: Method, keys: Sequence[int]) -> list[bytes]:
        """A desk with another extractor may have dropped them since this gallery was read."""
        found = self._registry.templates.details(method.version, keys)
        if missing := set(keys) - found.keys():
            dropped = [
                one for person in self._people.by_id.values() for one in person.impressions if one.key in missing
            ]
            found |= {key: template.detail for key, template in self.templates(dropped, method).items()}
        return [found.get(key, b"") for key in keys]

    def _inherited(self, method: Method, impressions: Collection[Impression]) -> list[Source]:
        if method is not MATCHER or not impressions:
            return []
        details = self._registry.templates.details(MATCHER.inherits, [one.key for one in impressions])
        return [Source(one, inherited=details[one.key]) for one in impressions if one.key in details]

    def _files(self, impressions: list[Impression]) -> list[Source]:
        return [Source(one, self._registry.image(one.key)) for one in impressions]

    def _read_stored(self, loaded: _Loaded, most: int) -> None:
        if not (persons := loaded.stale[:most]):
            return
        wanted = {one.key: key for key in persons for one in searched(self._people.by_key.get(key))}
        keys = list(wanted) if len(wanted) < MANY else None
        try:
            with closing(self._registry.templates.summaries(loaded.version, keys)) as stored:
                loaded.gallery.add(
                    (key, owner, summary) for key, _, summary in stored if (owner := wanted.pop(key, None)) and summary
                )
        except BaseException:
            loaded.gallery.remove(persons)
            raise
        loaded.underived |= wanted
        del loaded.stale[:most]


def derive(method: Method, source: Source) -> tuple[int, Template]:
    """The impression's key, and its template; empty where the method can make none."""
    impression, file, inherited = source
    if inherited:
        return impression.key, MATCHER.summarized(inherited)
    try:
        taken = from_stored(file or b"", impression.dpi)
        if isinstance(taken, Print):
            return impression.key, method.extract(analyse(taken))
        return impression.key, Sample.of(taken).template if method is MATCHER else Template(b"")
    except UnusablePrint:
        return impression.key, Template(b"")
