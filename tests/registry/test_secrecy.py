import sys
from pathlib import Path

import pytest
from sqlalchemy import select

from fingerdesk import Desk, FingerdeskError
from fingerdesk.files.images import encode_image
from fingerdesk.logs import explain, start_logging
from fingerdesk.methods.moments import Moments
from fingerdesk.model.records import Consent
from fingerdesk.model.roles import Role
from fingerdesk.registry import schema
from fingerdesk.registry.engines.postgres import without_password
from fingerdesk.registry.keyring import NO_SECRET
from tests.postgres import PASSWORD, needs_own_postgres
from tests.support import PASSPHRASE, both_engines, is_private, pixels, prints, sample


def busy_day(desk):
    """Returns what must stay secret."""
    desk.enroll(
        "ID-31415926", "Wilhelmina", prints(1), notes="diabetic", consent=Consent(True, "I agree", "Bartholomew")
    )
    desk.identify(sample(1, 5))
    desk.poll(sample(1), Moments())
    desk.check_in("ID-31415926", "bandaged hand")
    desk.accounts.add("Ignatius", PASSPHRASE, Role.OPERATOR)
    template, words = (
        sample(1).template,
        ["ID-31415926", "Wilhelmina", "diabetic", "Bartholomew", "bandaged", "Ignatius", PASSPHRASE],
    )
    pieces = [
        encode_image(pixels(1))[200:216],
        pixels(1)[200, 150:166].tobytes(),
        template.summary[:16],
        template.detail[8:24],
    ]
    return [*(word.encode() for word in words), *pieces, Moments().extract(sample(1).analysis).summary[:16]]


@pytest.mark.parametrize("engine", ["sqlite", pytest.param("postgresql", marks=needs_own_postgres)])
def test_no_file_journal_backup_dump_or_log_reveals_anything(desk, engine, location, tmp_path, request):
    secrets, journal = busy_day(desk), b""
    desk.backups.write(tmp_path / "backup")
    start_logging()
    explain(KeyError("Wilhelmina"))
    with desk.transaction():
        desk.edit("ID-31415926", name="Wilhelmina again")
        if engine == "sqlite":
            journal = Path(f"{location}-journal").read_bytes()
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    stolen = journal + b"".join(path.read_bytes() for path in files)
    if engine == "postgresql":
        server = request.getfixturevalue("postgres")
        server.run("pg_dump", "--file", "dump.sql", location)
        stolen += b"".join((server.folder / name).read_bytes() for name in ("dump.sql", "server.log"))
    assert len(stolen) > 500_000
    assert not [secret for secret in secrets if secret in stolen or secret.hex().encode() in stolen]
    inherits = "registry.db-journal" if sys.platform == "win32" else ""  # SQLite gives it its folder's access list
    assert not [file for file in files if file.name != inherits and not is_private(file)]


@both_engines
def test_after_an_erasure_the_key_opens_nothing_of_the_person(desk, engine, location, tmp_path):
    busy_day(desk)
    key = desk.person("ID-31415926").key
    with desk.transaction():
        for number in range(300):  # their rows move as the tables grow
            desk.enroll(str(number))
    with desk.ledger.registry.database.transaction() as connection:
        tables = schema.person_secrets, schema.images, schema.summaries, schema.details, schema.visits, schema.histories
        sealed = [
            row for table in tables for row in connection.scalars(select(table.c.sealed).where(table.c.person == key))
        ]
        sealed.append(connection.scalar(select(schema.people.c.sealed).where(schema.people.c.key == key)))
    desk.erase("ID-31415926")
    desk.backups.write(tmp_path / "later")
    left = (tmp_path / "later").read_bytes() + b"".join(path.read_bytes() for path in tmp_path.glob("registry.db*"))
    assert len(sealed) == 17
    assert not [row for row in sealed if row[8:28] in left or row[-20:] in left]
    assert key not in desk.ledger.registry.keyring.secrets
    with Desk.open(tmp_path / "later", PASSPHRASE) as later:
        assert len(later.people()) == 300


def test_an_erasure_cannot_be_forged_without_the_key(desk, location):
    desk.enroll("1")
    with desk.ledger.session.writing() as connection:
        connection.execute(schema.person_secrets.update().values(sealed=NO_SECRET))
    with pytest.raises(FingerdeskError, match="altered"), Desk.open(location, PASSPHRASE) as reopened:
        reopened.people()


def test_a_database_password_is_never_shown(postgres):
    for url in postgres.url("absent"), postgres.url("postgres").replace("desk:", "stranger:"):
        with pytest.raises(FingerdeskError, match=r"does not exist|authentication failed") as failed:
            Desk.open(url, PASSPHRASE)
        assert PASSWORD not in str(failed.value)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgresql://desk:hunter2@host:5433/db", "postgresql://desk@host:5433/db"),
        ("postgresql://desk@corp:hunter2@host/db", "postgresql://desk%40corp@host/db"),
        (
            "postgres://desk@host/db?sslpassword=hunter2&sslmode=require&password=hunter2",
            "postgres://desk@host/db?sslmode=require",
        ),
        ("postgresql://desk:hunter2@hunter2@host/db", "postgresql://"),
        ("postgresql://desk:a@hunter2/hunter2@host/db", "postgresql://"),
        ("postgresql://desk:hunter2/db", "postgresql://"),
        ("/data/a:b@c.db", "/data/a:b@c.db"),
    ],
)
def test_a_database_password_is_taken_out_of_a_url(url, shown):
    assert without_password(url) == shown
