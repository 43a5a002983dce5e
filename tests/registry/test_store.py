import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from fingerdesk import Desk, FingerdeskError
from fingerdesk.files.images import encode_image
from fingerdesk.model.errors import Damaged, WrongPassphrase
from fingerdesk.registry import schema
from tests.support import PASSPHRASE, both_engines, is_private, pixels, prints, refused, sample


@both_engines
def test_people_images_and_templates_come_back(desk, location):
    person = desk.enroll("00417", "José", prints(1)).person
    with Desk.open(location, PASSPHRASE) as reopened:
        assert reopened.people() == [person]
        assert (reopened.stored(person.impressions[1]).pixels == pixels(1, 1)).all()
        assert reopened.identify(sample(1, 5)).person == person


@both_engines
def test_the_migrations_make_the_schema(desk):
    assert desk.ledger.registry.database.format() == schema.FORMAT
    with desk.ledger.registry.database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_the_file_is_private_and_reveals_nothing(desk, location):
    desk.enroll("ID-31415926", "Wilhelmina", prints(1))
    stored, template = Path(location).read_bytes(), sample(1).template
    for secret in (
        b"ID-31415926",
        b"Wilhelmina",
        encode_image(pixels(1))[200:232],
        template.summary[:32],
        template.detail[8:40],
    ):
        assert secret not in stored
    assert is_private(Path(location))


@pytest.mark.parametrize(("passphrase", "operator"), [("not the one", "admin"), (PASSPHRASE, "nobody")])
@both_engines
def test_a_wrong_passphrase_or_operator_is_refused(desk, location, passphrase, operator):
    with pytest.raises(WrongPassphrase):
        Desk.open(location, passphrase, operator)


@pytest.mark.parametrize("table", [schema.people, schema.summaries, schema.details, schema.person_secrets])
@both_engines
def test_a_row_moved_to_another_place_is_noticed(desk, location, table):
    desk.enroll("1", "", prints(1))
    desk.enroll("2", "", prints(2))
    with desk.ledger.session.writing() as connection:
        connection.execute(table.update().values(sealed=connection.scalar(select(table.c.sealed))))
    with pytest.raises(Damaged), Desk.open(location, PASSPHRASE) as reopened:
        reopened.identify(sample(1, 5))


@both_engines
def test_an_enrollment_that_fails_midway_leaves_nothing(desk, monkeypatch):
    monkeypatch.setattr(desk.ledger.registry.templates, "save", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        desk.enroll("1", "", prints(1))
    with desk.ledger.session.reading() as connection:
        assert connection.execute(select(schema.images)).all() == []
    assert desk.people() == []


@both_engines
def test_a_registry_from_a_newer_release_is_left_alone(desk, location):
    with desk.ledger.session.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(FingerdeskError, match="newer"):
        Desk.open(location, PASSPHRASE)


def test_opening_creates_nothing(location):
    with refused("no-registry"):
        Desk.open(location, PASSPHRASE)
    assert not Path(location).exists()


def test_creating_overwrites_nothing(desk, location, tmp_path):
    (tmp_path / "letter.txt").write_text("Dear reader. " * 100)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE notes (line)")
    for path in Path(location), tmp_path / "letter.txt", tmp_path / "other.db":
        before = path.read_bytes()
        with pytest.raises(FingerdeskError, match=r"already a registry|not a fingerdesk registry"):
            Desk.create(path, PASSPHRASE)
        assert path.read_bytes() == before
