"""Templates, by impression and version. They can always be derived again from the images."""

from collections.abc import Collection, Generator, Mapping, Sequence
from itertools import product
from operator import itemgetter

from sqlalchemy import BigInteger, String, bindparam, select

from fingerdesk.methods.gallery import Template
from fingerdesk.registry.schema import details, images, summaries
from fingerdesk.registry.session import Session

_KEYS, _VERSION = bindparam("keys", type_=BigInteger, expanding=True), bindparam("wanted", type_=String)
_SAVED = select(summaries).where(summaries.c.impression == images.c.impression, summaries.c.version == _VERSION)
_UNSAVED = select(images.c.impression, images.c.person).where(images.c.impression.in_(_KEYS), ~_SAVED.exists())
_UNSAVED = _UNSAVED.order_by(images.c.person)  # a record's rows are read sooner if they lie together
_ALL = select(summaries.c.impression, summaries.c.person, summaries.c.sealed)
_SUMMARIES = _ALL.where(summaries.c.version == _VERSION)
_SOME_SUMMARIES = _SUMMARIES.where(summaries.c.impression.in_(_KEYS))
_DETAILS = select(details.c.impression, details.c.person, details.c.sealed).where(
    details.c.version == _VERSION, details.c.impression.in_(_KEYS)
)


class Templates:
    def __init__(self, session: Session) -> None:
        self._session, self._keyring = session, session.keyring

    def save(self, version: str, templates: Mapping[int, Template]) -> None:
        """By impression. Those removed meanwhile, or already saved by another desk, are passed over."""
        with self._session.writing() as connection:
            owners = (
                connection.execute(_UNSAVED, {"keys": list(templates), "wanted": version}).all() if templates else []
            )
            for part, table in enumerate((summaries, details)):
                rows = [
                    {
                        "impression": key,
                        "version": version,
                        "person": person,
                        "sealed": self._keyring.encrypt(f"{table.name}/{key}/{version}", data, person),
                    }
                    for key, person in owners
                    if (data := templates[key][:2][part]) or table is summaries
                ]
                if rows:
                    connection.execute(table.insert(), rows)

    def supersede(self, earlier: str, version: str, templates: Mapping[int, Template]) -> None:
        """Replace those that were inherited from an earlier version, and drop its rows. An empty one replaces none."""
        made = {key: template for key, template in templates.items() if template.summary}
        with self._session.writing() as connection:
            inherited = set(connection.scalars(_SOME_SUMMARIES, {"keys": list(templates), "wanted": version}))
            for table, (name, keys) in product(
                (summaries, details), [(version, made), (earlier, inherited | made.keys())]
            ):
                connection.execute(table.delete().where(table.c.version == name, table.c.impression.in_(list(keys))))
            self.save(version, made)

    def summaries(
        self, version: str, impressions: Sequence[int] | None = None
    ) -> Generator[tuple[int, int, bytes], None, None]:
        """Of these impressions, or of all, with key and record. One is empty where the image gave no template."""
        place = f"summaries/%d/{version.replace('%', '%%')}"
        with self._session.reading() as connection:
            if impressions is None:
                with self._session.database.stream(_ALL.where(summaries.c.version == version)) as rows:
                    yield from self._keyring.decrypt_rows(place, rows)
            else:
                found = connection.execute(_SOME_SUMMARIES, {"keys": impressions, "wanted": version}).all()
                yield from self._keyring.decrypt_rows(place, sorted(found, key=itemgetter(1)))

    def records(self, version: str, impressions: Sequence[int] | None = None) -> dict[int, int]:
        """By impression, for those of the given ones, or of all, that have a template of this version."""
        query = (_SUMMARIES if impressions is None else _SOME_SUMMARIES).with_only_columns(
            *summaries.c["impression", "person"]
        )
        with self._session.reading() as connection:
            return dict(connection.execute(query, {"keys": impressions, "wanted": version}).all())

    def details(self, version: str, impressions: Sequence[int]) -> dict[int, bytes]:
        """Of those that have one."""
        with self._session.reading() as connection:
            rows = connection.execute(_DETAILS, {"keys": impressions, "wanted": version}).all()
        return {key: self._keyring.decrypt(f"details/{key}/{version}", sealed, person) for key, person, sealed in rows}

    def keep_only(self, versions: Collection[str], method: str = "") -> None:
        """Of one method's versions, or of every method's. A version's first word is its method's name."""
        with self._session.writing() as connection:
            for table in summaries, details:
                of_method = table.c.version.startswith(f"{method} " if method else "", autoescape=True)
                connection.execute(table.delete().where(of_method, table.c.version.not_in(versions)))
