"""Templates, by impression and version. They can always be derived again from the images."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlalchemy import BigInteger, String, bindparam, select

from fingerdesk.methods.gallery import Entry, Template
from fingerdesk.registry.database import Database
from fingerdesk.registry.keyring import Keyring
from fingerdesk.registry.schema import details, images, summaries

_KEYS, _VERSION = bindparam("keys", type_=BigInteger, expanding=True), bindparam("wanted", type_=String)
_SAVED = select(summaries).where(summaries.c.impression == images.c.impression, summaries.c.version == _VERSION)
_UNSAVED = select(images.c.impression, images.c.person).where(images.c.impression.in_(_KEYS), ~_SAVED.exists())
_SUMMARIES = select(summaries.c.impression, summaries.c.person, summaries.c.sealed).where(
    summaries.c.version == _VERSION
)
_SOME_SUMMARIES = _SUMMARIES.where(summaries.c.impression.in_(_KEYS))
_DETAILS = (
    select(images.c.impression, details.c.person, details.c.sealed)
    .outerjoin(details, (details.c.impression == images.c.impression) & (details.c.version == _VERSION))
    .where(images.c.impression.in_(_KEYS))
)


class Templates:
    def __init__(self, database: Database, keyring: Keyring) -> None:
        self._database, self._keyring = database, keyring

    def save(self, version: str, templates: Mapping[int, Template]) -> None:
        """By impression. Those removed meanwhile, or already saved by another desk, are passed over."""
        with self._database.transaction(write=True) as connection:
            owners = (
                connection.execute(_UNSAVED, {"keys": list(templates), "wanted": version}).all() if templates else []
            )
            for part, table in enumerate((summaries, details)):
                rows = [
                    {
                        "impression": key,
                        "version": version,
                        "person": person,
                        "sealed": self._keyring.seal(person, f"{table.name}/{key}/{version}", data),
                    }
                    for key, person in owners
                    if (data := templates[key][:2][part]) or table is summaries
                ]
                if rows:
                    connection.execute(table.insert(), rows)

    def summaries(self, version: str, impressions: Sequence[int] | None = None) -> Iterator[Entry]:
        """Of the given impressions, or of all. A summary is empty where the image gave no template."""
        query = _SUMMARIES if impressions is None else _SOME_SUMMARIES
        with self._database.transaction() as connection:
            for key, person, sealed in connection.execute(query, {"keys": impressions, "wanted": version}):
                if (
                    person in self._keyring.secrets
                ):  # else enrolled elsewhere a moment ago, and read with the next changes
                    yield Entry(key, person, self._keyring.unseal(person, f"summaries/{key}/{version}", sealed))

    def details(self, version: str, impressions: Sequence[int]) -> list[bytes]:
        """In the order asked for; empty for an impression that has been removed."""
        with self._database.transaction() as connection:
            rows = connection.execute(_DETAILS, {"keys": impressions, "wanted": version}).all()
        found = {key: self._keyring.unseal(person, f"details/{key}/{version}", sealed) for key, person, sealed in rows}
        return [found.get(key, b"") for key in impressions]

    def whole(self, version: str, impressions: Sequence[int]) -> dict[int, Template]:
        """Those of the impressions that have one."""
        entries = [entry for entry in self.summaries(version, impressions) if entry.summary]
        found = self.details(version, [entry.impression for entry in entries])
        return {entry.impression: Template(entry.summary, detail) for entry, detail in zip(entries, found, strict=True)}

    def keep_only(self, versions: Collection[str]) -> None:
        with self._database.transaction(write=True) as connection:
            for table in summaries, details:
                connection.execute(table.delete().where(table.c.version.not_in(versions)))
