"""A registry and backups that release 0.1.0 wrote open, restore and merge whole."""

import json
import os
import random
import shutil
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, select

from fingerdesk import Desk, Finger, Sample
from fingerdesk.desk.backups.restoring import restore_at
from fingerdesk.desk.exchange.merging import MergeReport, merge
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.roles import Role
from fingerdesk.registry import schema
from fingerdesk.registry.accounts.operators import their_keys
from fingerdesk.registry.database import Database
from tests.registry.workers import PROCESSES, upgrade_registry
from tests.support import ADMIN, PASSPHRASE, ROOT, both_engines, ids, pixels, prints, refused, save, who

RIGHT, LEFT = Finger.RIGHT_INDEX, Finger.LEFT_INDEX

FIXTURE = ROOT / "tests" / "released" / "format_1"
FACTS = json.loads((FIXTURE / "facts.json").read_text())
BACKUP = FIXTURE / "registry.fdbackup"
KILLS = int(os.environ.get("KILLS", "4"))
PEOPLE = ["00417", "kept", "mixed", "refused", "retaken", "twin"]


def lay_out(location):
    """The registry as that release left it, on either engine."""
    if "://" not in location:
        shutil.copy(FIXTURE / "registry.db", location)
        return
    with closing(Database(location)) as target, target.transaction(write=True) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(ROOT / "fingerdesk" / "registry" / "migrations"))
        command.upgrade(config, "1")
        (tables := MetaData()).reflect(connection)
        with closing(sqlite3.connect(f"file:{FIXTURE / 'registry.db'}?mode=ro", uri=True)) as source:
            for table in tables.sorted_tables:
                if table.name != "alembic_version":
                    connection.execute(table.insert().values(source.execute(f"SELECT * FROM {table.name}").fetchall()))


def check_whole(desk):
    zoe, kept = desk.person("00417"), desk.person("kept")
    assert set(ids(desk)) - {"elsewhere"} == set(PEOPLE)
    assert (zoe.name, zoe.notes, zoe.consent.guardian, zoe.exceptions) == (
        "Zoë",
        "north",
        "Their aunt",
        ((LEFT, "missing"),),
    )
    assert (desk.stored(zoe.impressions[1]).pixels == pixels(1, 1)).all()
    assert [(visit.how, visit.operator) for visit in desk.visits(zoe)] == [
        ("identified", "Clerk"),
        ("verified", "Clerk"),
    ]
    assert (kept.name, kept.fingers, desk.visits(kept)[0].reason) == ("Bo", [RIGHT, LEFT], "bandage")
    assert (desk.person("refused").has_refused, len(desk.person("retaken").impressions)) == (True, 1)
    # The two right indexes that were joined are flagged now, and the twins are not.
    assert [person.id for person in desk.directory().to_review if person.flags] == ["mixed"]
    assert [who(desk, finger) for finger in (1, 2, 3, 4, 5, 6)] == [
        "00417",
        "kept",
        "kept",
        "no-match",
        "review",
        "review",
    ]


@both_engines
@pytest.mark.parametrize("first", ["admin", "Clerk", "the recovery key"])
def test_it_opens_whoever_comes_first_and_then_for_everyone(location, first):
    lay_out(location)
    ways = {name: (location, passphrase, name) for name, passphrase in FACTS["operators"].items()}
    ways["the recovery key"] = location, "a new passphrase", "Heir", FACTS["recovery_key"]
    for way in ways[first], *ways.values():
        with Desk.open(*way) as desk:
            check_whole(desk)
    with Desk.open(*ways["admin"]) as desk:
        trail = desk.accounts.audit_trail()
    assert (trail.fault, trail.entries[1].words) == (None, "added an operator: Clerk")
    assert {entry.action for entry in trail.entries} <= set(Action)
    assert trail.entries[FACTS["audit_entries"]].action == "migrated"


@both_engines
def test_its_backup_restores_into_a_vacancy_for_everyone_and_is_left_as_it_was(location):
    before = BACKUP.read_bytes()
    restore_at(location, ADMIN, BACKUP, ADMIN)
    for name, passphrase in FACTS["operators"].items():
        with Desk.open(location, passphrase, name) as desk:
            check_whole(desk)
    Desk.open(location, "a new passphrase", "Heir", FACTS["recovery_key"]).close()
    assert BACKUP.read_bytes() == before


@both_engines
@pytest.mark.parametrize("use", [Desk.restore, merge])
def test_its_backup_restores_and_merges_into_another_registry(desk, use):
    use(desk, BACKUP, ADMIN)
    check_whole(desk)


@both_engines
@pytest.mark.parametrize("order", [1, -1])
def test_desks_that_had_swapped_backups_still_merge(desk, order):
    for backup in [BACKUP, FIXTURE / "other.fdbackup"][::order]:
        merge(desk, backup, ADMIN)
    check_whole(desk)
    assert (who(desk, 8), len(desk.visits("kept"))) == ("elsewhere", 2)


def test_the_upgraded_registry_finds_nothing_new_in_its_backup_and_may_replace_it(location, tmp_path):
    lay_out(location)
    with Desk.open(location, PASSPHRASE) as desk:
        assert merge(desk, BACKUP, ADMIN) == MergeReport()
        desk.backups.write(Path(shutil.copy(BACKUP, tmp_path)))
        with refused("cannot-undo"):
            desk.undo(desk.history("kept")[0].change)


@pytest.mark.parametrize("tampering", ["UPDATE state SET manifest = NULL", "DELETE FROM visits"])
def test_its_backup_is_checked_before_it_is_upgraded(desk, tmp_path, tampering):
    with closing(sqlite3.connect(copy := shutil.copy(BACKUP, tmp_path))) as connection, connection:
        connection.execute(tampering)
    with refused("damaged-backup"):
        desk.restore(Path(copy), ADMIN)


def test_a_removal_shuts_out_everyone_who_still_has_the_old_common_key(location):
    lay_out(location)
    with Desk.open(location, PASSPHRASE) as desk:
        desk.accounts.add("Leaver", PASSPHRASE)
        cost = desk.accounts.remove("Leaver")
        with desk.ledger.session.reading() as connection:
            root = desk.ledger.session.keyring.root
            assert [their_keys(connection, name, root) for name in ("admin", "Clerk", "")] == [None] * 3
        assert cost.operators == ["Clerk"]
        with refused("reset-needed"):
            Desk.open(location, FACTS["operators"]["Clerk"], "Clerk")
        desk.accounts.reset("Clerk", PASSPHRASE, Role.OPERATOR)
    for way in (PASSPHRASE, "Clerk"), (PASSPHRASE, "Heir", cost.recovery_key):
        with Desk.open(location, *way) as desk:
            assert ids(desk) == PEOPLE


@both_engines
def test_an_upgrade_that_is_killed_at_any_moment_leaves_it_whole(engine, request, tmp_path):
    rng, length, formats = random.Random(1), None, Counter()
    for number in range(1 + KILLS):
        location = (
            str(tmp_path / f"{number}.db") if engine == "sqlite" else request.getfixturevalue("postgres").new_database()
        )
        lay_out(location)
        ours, theirs = PROCESSES.Pipe(duplex=False)
        (worker := PROCESSES.Process(target=upgrade_registry, args=(location, theirs))).start()
        theirs.close()
        assert ours.recv() == "upgrading"
        started = time.monotonic()
        if length is None:  # the first run only measures how long it takes
            ours.recv()
            length = time.monotonic() - started
        else:
            time.sleep(rng.uniform(0, length) * rng.random() * (number > 1))  # one is sure to be early
            worker.kill()
        worker.join()
        with closing(Database(location)) as database:
            formats[database.format()] += 1
        with Desk.open(location, FACTS["operators"]["Clerk"], "Clerk") as desk:
            check_whole(desk)
    print(f"{KILLS} kills; registries left at each format: {dict(formats)}")
    assert formats[1] > 0


def test_a_backup_that_is_opened_as_a_registry_is_whole_and_stays_as_that_release_wrote_it(tmp_path):
    with Desk.open(copy := shutil.copy(BACKUP, tmp_path / "monday.backup"), PASSPHRASE) as desk:
        check_whole(desk)
    assert copy.read_bytes() == BACKUP.read_bytes()


def test_a_restore_says_how_old_its_backup_is_and_how_many_it_holds(desk):
    report = desk.restore(BACKUP, ADMIN, dry_run=True)
    assert (report.holds, report.made < desk.accounts.audit_trail().entries[0].time) == (len(PEOPLE), True)


def versions(desk):
    with desk.ledger.session.reading() as connection:
        return Counter(connection.scalars(select(schema.details.c.version)))


@both_engines
def test_everyone_is_identified_before_and_while_the_templates_are_derived_again(location, monkeypatch):
    def stop_in_the_third_batch(done, _):
        with ThreadPoolExecutor(1) as other_thread:  # which would wait for ever if the work held the desk's turn
            assert other_thread.submit(answers, desk).result(60) == before
        if done == 4:
            raise KeyboardInterrupt

    def answers(desk):
        return [who(desk, finger) for finger in range(1, 10)]

    lay_out(location)
    monkeypatch.setattr("fingerdesk.desk.ledger.ledger.BATCH", 2)
    with Desk.open(location, PASSPHRASE) as desk:
        with monkeypatch.context() as patch:
            patch.delattr("fingerdesk.search.galleries.from_stored")  # no image is read for these
            before = answers(desk)
            with refused("already-enrolled"):
                desk.enroll("again", "", prints(before.index("00417") + 1, [6, 7]))
        assert {"00417", "kept"} <= set(before)
        in_use, inherited = sum(len(person.impressions) for person in desk.people()), versions(desk)[MATCHER.inherits]
        with pytest.raises(KeyboardInterrupt):
            desk.renew_templates(stop_in_the_third_batch)
    with Desk.open(location, PASSPHRASE) as desk:
        totals = set()
        desk.renew_templates(lambda _, total: totals.add(total))
        assert (totals, answers(desk)) == ({in_use - 4}, before)
        assert versions(desk)[MATCHER.inherits] == inherited - in_use
        with desk.gallery(MATCHER) as gallery:
            for one in desk.person("00417").impressions:
                rows, fresh = np.flatnonzero(gallery.impressions == one.key), Sample.of(desk.stored(one)).template
                assert Template(gallery.summaries(np.uint8)[rows].tobytes(), *gallery.details(rows)) == fresh


@pytest.mark.parametrize("renewing", [["rebuild"], ["serve", "--port", "0"]])
def test_the_commands_tell_of_old_templates_until_they_are_renewed(
    location, fingerdesk, tmp_path, monkeypatch, renewing
):
    def told():
        return [
            "fingerdesk rebuild" in fingerdesk(*verb, image).err for verb in (["identify"], ["verify", "--id", "kept"])
        ]

    lay_out(location)
    image = save(tmp_path / "a.png", 1, 5)
    monkeypatch.setattr("fingerdesk.cli.serving.signal", Mock())
    monkeypatch.setattr("fingerdesk.cli.serving.time", Mock(sleep=Mock(side_effect=KeyboardInterrupt)))
    assert (told(), fingerdesk(*renewing).status, told()) == ([True, True], 0, [False, False])


def test_a_person_whose_images_are_now_refused_keeps_their_templates(location, monkeypatch):
    def refuse(_):
        raise UnusablePrint("no-finger", "")

    lay_out(location)
    monkeypatch.setattr("fingerdesk.search.galleries.analyse", refuse)
    with Desk.open(location, PASSPHRASE) as desk:
        before = [who(desk, finger) for finger in range(1, 10)]
        desk.rebuild()
    with Desk.open(location, PASSPHRASE) as desk:
        desk.renew_templates(lambda *_: pytest.fail("they are tried only once"))
        assert [who(desk, finger) for finger in range(1, 10)] == before and "00417" in before
