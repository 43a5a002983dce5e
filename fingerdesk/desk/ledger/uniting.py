"""Takes in histories and erasures from elsewhere. It refuses nothing: what breaks a rule is flagged when derived."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.model.history.changes import Detail, History, Link
from fingerdesk.model.history.erasures import Digests, Erasures
from fingerdesk.model.history.record import Record
from fingerdesk.model.records import Person, Status
from fingerdesk.model.rules import in_use
from fingerdesk.registry import schema
from fingerdesk.registry.backup.copying import copy_rows
from fingerdesk.registry.encoding import Absent, decode_history
from fingerdesk.registry.statements import batches
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, with_progress

AT_ONCE = 200  # records


class Source(NamedTuple):
    """What another registry holds."""

    registry: Registry
    records: list[int]
    erasures: dict[int, Digests]
    in_use: set[int]  # impressions
    people: int
    united: dict[int, Person]  # those of several records, by each

    @classmethod
    def of(cls, registry: Registry) -> "Source":
        rows = registry.changed_rows(-1)[1]
        erasures = {key: row for key, row in rows.items() if isinstance(row, frozenset)}
        people = [row for row in rows.values() if isinstance(row, Person)]
        records = [key for key in rows if key in registry.keyring.secrets]
        count = sum(person.status is Status.ENROLLED for person in people)
        underived = [key for key, row in rows.items() if row is Absent.UNSETTLED]  # a format-1 backup's
        for record in (Record(decode_history(*found)) for found in registry.encoded_histories(underived)):
            count += bool(record.value(Detail.ID)) and Link.INTO not in record.links.values()
        united = {key: person for person in people if len(person.records) > 1 for key in person.records}
        return cls(registry, records, erasures, in_use(people), count, united)


def new_erasures(ledger: Ledger, erasures: Mapping[int, Digests]) -> dict[int, Digests]:
    known = ledger.people.erasures.digests
    return {
        key: digests | known.get(key, frozenset())
        for key, digests in erasures.items()
        if key not in known or digests - known[key]
    }


def add_erasures(ledger: Ledger, erasures: Mapping[int, Digests], ids: Collection[str] | None = None) -> None:
    """Without the `ids` that the digests are of, everyone's is tested. `settle` must follow."""
    if not erasures:
        return
    if ids is None:
        (incoming := Erasures()).add(0, frozenset().union(*erasures.values()))
        ids = [given for person in ledger.people.by_key.values() for given in person.every_id if incoming.of_id(given)]
    (derivation := ledger.derivation()).read(erasures, ids)
    records = derivation.records()
    left = [record for key, record in records.items() if key not in erasures]
    # Format 1 could leave one impression in two records, with one image between them.
    theirs = {key for erased in erasures.keys() & records.keys() for key in records[erased].stored}
    shared = {one: ledger.registry.image(key) for record in left for key, one in record.prints.items() if key in theirs}
    ledger.registry.remove(erasures)
    ledger.registry.destroy_images([one.key for one in shared])
    ledger.registry.add_images({one: image for one, image in shared.items() if image})
    ledger.registry.save({record.key: Absent.UNSETTLED for record in left}, ())
    ledger.refresh()


def add_histories(ledger: Ledger, incoming: Iterable[History]) -> list[History]:
    """Returns the unions. `settle` must follow."""
    wanted = [history for history in incoming if history.key not in ledger.people.erasures]
    ours = ledger.registry.histories(
        [history.key for history in wanted if history.key in ledger.registry.keyring.secrets]
    )
    unions = [ours[h.key].adding(h.changes, h.duplicates) if h.key in ours else h for h in wanted]
    ledger.registry.save(dict.fromkeys((history.key for history in unions), Absent.UNSETTLED), unions)
    return unions


def with_news(ledger: Ledger, source: Source, progress: Progress) -> list[int]:
    """The source's records that have a change or a visit that this registry lacks."""
    found, erasures = [], ledger.people.erasures
    wanted = [key for key in source.records if key not in erasures]
    for batch in with_progress(batches(wanted, AT_ONCE), -(-len(wanted) // AT_ONCE), progress):
        ours, visits = dict(ledger.registry.encoded_histories(batch)), source.registry.visits.keys(batch)
        visited = {visits[key] for key in visits.keys() - ledger.registry.present(schema.visits, visits)}
        for key, data in source.registry.encoded_histories(batch):
            if key not in ours or key in visited:
                found.append(key)
            elif data != ours[key]:
                known, theirs = decode_history(key, ours[key]), decode_history(key, data)
                union = known.adding(theirs.changes, theirs.duplicates)
                if union.forgetting(erasures, Record(union).destroyed) != known:
                    found.append(key)
    return found


def take_in(ledger: Ledger, source: Source, records: Collection[int], progress: Progress) -> int:
    """Their histories, and the images, templates and visits that this registry lacks. Returns how many visits."""
    registry, count = ledger.registry, 0
    for batch in with_progress(batches(records, AT_ONCE), -(-len(records) // AT_ONCE), progress):
        unions = add_histories(ledger, source.registry.histories(batch).values())
        images = {key: history.key for history in unions for key in Record(history).stored}
        visits = source.registry.visits.keys([history.key for history in unions])
        for owners, table in (images, schema.images), (visits, schema.visits):
            for key in registry.present(table, owners):
                del owners[key]
        for table in schema.images, schema.summaries, schema.details:
            copy_rows(source.registry, registry, table, images)
        registry.visits.take_in(source.registry.visits.with_keys(visits))
        count += len(visits)
    return count


def new_definitions(ledger: Ledger, source: Source) -> History | None:
    """The union, if the source has anything to add."""
    ours, theirs = ledger.definitions.history, source.registry.definitions()
    return union if theirs and (union := ours.adding(theirs.changes)) != ours else None


def add_definitions(ledger: Ledger, source: Source) -> None:
    if union := new_definitions(ledger, source):
        ledger.registry.save_definitions(union)
        ledger.refresh()
