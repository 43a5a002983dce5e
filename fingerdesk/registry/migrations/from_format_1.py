"""Turns format 1's rows into format 2's. Images, templates and the audit trail stay as they are."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from sqlalchemy import Connection, bindparam, select

from fingerdesk.model.actions import Action
from fingerdesk.model.history.changes import DESTROYED, Change, Detail, Duplicate, History, Link, Values, linking
from fingerdesk.model.history.record import described
from fingerdesk.model.records import Consent, Impression, local_day
from fingerdesk.model.visits import How, Visit
from fingerdesk.registry import audit
from fingerdesk.registry.accounts.operators import share_new_key
from fingerdesk.registry.encoding import Absent, Row, encode_history, encode_row
from fingerdesk.registry.keyring import Keyring
from fingerdesk.registry.schema import histories, people, person_secrets, state, visits
from fingerdesk.registry.visit_rows import visit_row

ONE_ENROLLMENT = timedelta(milliseconds=3)  # impressions stamped closer together than this were saved together
BATCH = 1000  # rows


def convert_rows(connection: Connection, data_key: bytes) -> None:
    """The data key becomes the root key. People are left unsettled, for the desk to derive."""
    keyring = Keyring(data_key)
    share_new_key(connection, keyring)
    for record, secret in connection.execute(select(person_secrets.c.person, person_secrets.c.sealed)).all():
        keyring.learn(record, secret)
    _convert_visits(connection, keyring)
    rows: dict[int, Row] = {}
    records: dict[int, dict[str, Any]] = {}
    for key, sealed in connection.execute(select(people.c.key, people.c.sealed)).all():
        if key in keyring.secrets:
            records[key] = json.loads(keyring.decrypt("people", sealed, key))
        else:
            rows[key] = frozenset() if keyring.decrypt(f"people/{key}", sealed) == b"erased" else Absent.SET_ASIDE
    converted = _histories(records, {key for key, row in rows.items() if isinstance(row, frozenset)})
    _write(connection, keyring, rows | dict.fromkeys(converted, Absent.UNSETTLED), converted)
    audit.append(connection, keyring, "", Action.MIGRATED)


def _write(connection: Connection, keyring: Keyring, rows: dict[int, Row], converted: dict[int, History]) -> None:
    known = {row.person: row.serial for row in connection.execute(select(person_secrets))}
    serials = count(max(known.values(), default=0) + 1)
    for key in converted.keys() - keyring.secrets.keys():  # those that were joined into others
        secret = {"sealed": keyring.new_secret(key)}
        if key in known:
            connection.execute(person_secrets.update().where(person_secrets.c.person == key), secret)
        else:
            connection.execute(person_secrets.insert(), {"serial": next(serials), "person": key, **secret})
            connection.execute(people.insert(), {"key": key, "revision": 0, "sealed": b""})
    last = connection.execute(
        state.update().values(revision=state.c.revision + len(rows)).returning(state.c.revision)
    ).scalar_one()
    new_rows = [
        {
            "record": key,
            "revision": last - place,
            "sealed": keyring.encrypt("people", encode_row(row), key)
            if key in converted
            else keyring.encrypt(f"people/{key}", encode_row(row)),
        }
        for place, (key, row) in enumerate(rows.items())
    ]
    if new_rows:
        connection.execute(people.update().where(people.c.key == bindparam("record")), new_rows)
    if converted:
        connection.execute(
            histories.insert(),
            [
                {"person": key, "sealed": keyring.encrypt(f"histories/{key}", encode_history(history), key)}
                for key, history in converted.items()
            ],
        )


def _convert_visits(connection: Connection, keyring: Keyring) -> None:
    query = select(visits.c.key, visits.c.person, visits.c.sealed).where(visits.c.key > bindparam("last"))
    last = -1
    while rows := connection.execute(query.order_by(visits.c.key).limit(BATCH), {"last": last}).all():
        converted = []
        for last, record, sealed in rows:
            time, operator, how, digest = json.loads(keyring.decrypt(f"visits/{last}", sealed, record))
            how, colon, reason = how.partition(": ")
            visit = Visit(
                last, record, time, operator, How.CHECKED_IN if colon else how, digest, reason, str(local_day(time))
            )
            converted.append({"visit": last, **visit_row(keyring, visit)})
        connection.execute(visits.update().where(visits.c.key == bindparam("visit")), converted)


def _change(
    owners: object, values: Values, time: str = "", parents: tuple[int, ...] = (), operator: str = "", reason: str = ""
) -> Change:
    """Its key comes from its content, so desks that upgrade the same record each by itself make the same changes."""
    content = json.dumps([owners, values, time, parents, reason], sort_keys=True).encode()
    key = int.from_bytes(hashlib.sha256(content).digest()[:8]) >> 1
    return Change(key, parents, time, operator, Action.MIGRATED, values, reason)


def _histories(records: dict[int, dict[str, Any]], erased: set[int]) -> dict[int, History]:
    converted = {key: History(key).adding(list(_own_changes(key, record))) for key, record in records.items()}
    owners = {alias: key for key, record in records.items() for alias in (*record.get("aliases", ()), key)}

    def link(record: int, other: int, kind: Link, reason: str = "") -> None:
        for key, values in linking(record, other, kind).items():
            converted[key] = converted.get(key, History(key)).adding([_change(key, values, reason=reason)])

    for key, record in records.items():
        for alias in set(record.get("aliases", ())) - erased:
            link(alias, key, Link.INTO)
        for alias, why, kept_apart in record.get("doubts", ()):
            if (other := owners.get(alias, key)) == key:
                continue
            if kept_apart:
                link(key, other, Link.APART, kept_apart)
            elif why == "the same finger":  # which prints matched was not kept, so any pair stands for them
                pairs = [
                    (a[0], b[0]) for a in record.get("impressions", ()) for b in records[other].get("impressions", ())
                ]
                converted[key] = converted[key].adding((), [Duplicate(a, other, b) for a, b in pairs])
                converted[other] = converted[other].adding((), [Duplicate(b, key, a) for a, b in pairs])
    return converted


def _own_changes(key: int, record: dict[str, Any]) -> Iterator[Change]:
    details: Values = {detail: record[detail] for detail in ("id", "name", "notes") if detail in record}
    details |= {Detail.EXCEPTION.of(finger): reason for finger, reason in record.get("excuses", ())}
    details |= {Detail.PRINT.of(removed): DESTROYED for removed in record.get("removed", ())}
    yield _change(key, details, record.get("edited", ""))
    if consent := record.get("consent") and Consent(*record["consent"]):
        yield _change(key, {Detail.CONSENT: consent._asdict()}, consent.time, operator=consent.operator)
    enrollments: list[list[Impression]] = []
    for impression, finger, *rest in sorted(record.get("impressions", ()), key=lambda row: row[2]):
        one = Impression(impression, key, finger, *rest)
        if (
            not enrollments
            or datetime.fromisoformat(one.taken) > datetime.fromisoformat(enrollments[-1][-1].taken) + ONE_ENROLLMENT
            or one.finger != enrollments[-1][-1].finger
        ):
            enrollments.append([])
        enrollments[-1].append(one)
    parents: tuple[int, ...] = ()
    for prints in enrollments:
        yield (
            change := _change(
                key,
                {Detail.PRINT.of(one.key): described(one._replace(taken=prints[0].taken)) for one in prints},
                prints[0].taken,
                parents,
            )
        )
        parents = (change.key,)
