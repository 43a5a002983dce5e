"""Kills, full disks, lost servers and rivals. KILLS=200 gives the long run."""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from threading import Timer

import pytest

from fingerdesk import Desk, FingerdeskError
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry.backup.checking import check_rows
from fingerdesk.registry.engines.sqlite import Sqlite
from fingerdesk.runtime import no_progress
from tests.postgres import needs_own_postgres
from tests.registry.workers import PROCESSES, enroll_at_once, follow
from tests.support import ADMIN, PASSPHRASE, both_engines, prints, sample, save_folder

KILLS = int(os.environ.get("KILLS", "8"))


def whole_people(location):
    """The fingers of everyone enrolled, after checking that nothing is partial or altered."""
    with Desk.open(location, PASSPHRASE) as desk:
        check_rows(desk.ledger.registry, no_progress)
        derived = []
        desk.prepare(lambda done, _: derived.append(done))
        assert (derived, desk.accounts.audit_trail().fault) == ([], None)
        assert all(len(person.impressions) == 3 for person in desk.people())
        return {int(person.id) - 100 for person in desk.people()}


@both_engines
def test_a_kill_at_any_moment_keeps_all_that_was_acknowledged_and_nothing_partial(desk, location, tmp_path):
    rng, folder, backup = random.Random(1), save_folder(tmp_path / "prints", [7, 8, 9], 3), tmp_path / "backup"
    for finger in 1, 2:
        desk.enroll(str(100 + finger), "", prints(finger))
    desk.backups.write(backup)
    base = {1, 2}
    plans = {  # the steps, and who is enrolled before the first and after each
        "enroll": ([("enroll", f) for f in (3, 4, 5, 6)], [base | set(range(3, 3 + n)) for n in range(5)]),
        "import": ([("import", str(folder))], [base | set(range(7, 7 + n)) for n in range(4)]),
        "erase": ([("erase", f) for f in (3, 4, 5, 6)], [base | set(range(3 + n, 7)) for n in range(5)]),
        "restore": ([("restore", str(backup))], [base | {3, 4, 5, 6}, base]),
    }
    lengths, cut_short = {}, Counter()
    for action in list(plans) * (1 + KILLS // len(plans)):
        plan, states = plans[action]
        with desk.transaction():
            for finger in {int(person.id) - 100 for person in desk.people()} - states[0]:
                desk.erase(str(100 + finger))
            for finger in states[0] - {int(person.id) - 100 for person in desk.people()}:
                desk.enroll(str(100 + finger), "", prints(finger))
        ours, theirs = PROCESSES.Pipe(duplex=False)
        (worker := PROCESSES.Process(target=follow, args=(location, plan, theirs))).start()
        theirs.close()
        assert ours.recv() == "ready"
        started, acknowledged = time.monotonic(), 0
        if action in lengths:  # the first run of each only measures how long it takes
            time.sleep(rng.uniform(0, lengths[action]))
            worker.kill()
        with suppress(EOFError):
            while ours.recv():
                acknowledged += 1
                took = time.monotonic() - started
        if action not in lengths:
            lengths[action] = took
        worker.join()
        cut_short[action] += acknowledged < len(states) - 1
        assert whole_people(location) in states[acknowledged : acknowledged + 2]
    print(f"{KILLS} kills; those that cut the work short: {dict(cut_short)}")
    assert cut_short.total() > 0


def test_a_crashed_writers_work_is_undone_while_another_desk_is_open(desk, location):
    desk.enroll("101", "", prints(1))
    crash = """import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.executescript("PRAGMA cache_size = 1; PRAGMA secure_delete = ON; BEGIN; DELETE FROM images")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", crash, location], check=True)
    assert any((journal := Path(f"{location}-journal")).read_bytes()[:8])
    with closing(Sqlite(location)) as registry, registry.engine.connect():
        assert not any(journal.read_bytes()[:8])  # it is still there for the scrubbing
        desk.enroll("102", "", prints(2))
    assert whole_people(location) == {1, 2}


def rivals(location, lists):
    barrier, outcomes = PROCESSES.Barrier(len(lists)), PROCESSES.SimpleQueue()
    workers = [PROCESSES.Process(target=enroll_at_once, args=(location, people, barrier, outcomes)) for people in lists]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
        assert worker.exitcode == 0
    return Counter(outcomes.get() for people in lists for _ in people)


@both_engines
def test_four_processes_enrolling_at_once_lose_nothing(desk, location):
    assert rivals(location, [[(str(100 + f), f) for f in range(first, 13, 4)] for first in range(1, 5)]) == {
        "saved": 12
    }
    assert whole_people(location) == set(range(1, 13))


@both_engines
def test_the_same_finger_or_id_at_two_desks_at_once_is_flagged(desk, location):
    lists = [[("101", 1), ("102", 2), ("105", 5)], [("103", 1), ("104", 2), ("105", 6)]]
    assert rivals(location, lists) == {"saved": 3, "AlreadyEnrolled": 2, "IdInUse": 1}
    assert len(whole_people(location)) == 3


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounting = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs Linux, and root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_gives_a_clear_error_and_changes_nothing(small_disk, tmp_path):
    location, saved = small_disk / "registry.db", set()
    with Desk.create(location, PASSPHRASE) as desk:
        desk.backups.write(small_disk / "earlier")
        earlier = (small_disk / "earlier").read_bytes()
        with pytest.raises(RegistryError, match="disk is full"):
            for finger in range(1, 14):
                desk.enroll(str(100 + finger), "", prints(finger))
                saved.add(finger)
        desk.backups.write(tmp_path / "elsewhere")
        for attempt in (
            lambda: desk.backups.write(small_disk / "earlier"),
            lambda: desk.restore(tmp_path / "elsewhere", ADMIN),
        ):
            with pytest.raises(FingerdeskError, match=r"disk is full|No space"):
                attempt()
        assert {int(person.id) - 100 for person in desk.people()} == whole_people(location) == saved != set()
        assert sorted(path.name for path in small_disk.iterdir() if "journal" not in path.name) == [
            "earlier",
            "registry.db",
        ]
        assert (small_disk / "earlier").read_bytes() == earlier
        subprocess.run(["mount", "-o", "remount,size=9m", small_disk], check=True)
        assert desk.enroll("113", "", prints(13)).changed


@pytest.mark.parametrize("engine", ["postgresql"])
@needs_own_postgres
def test_a_server_that_crashes_in_mid_use_loses_nothing_acknowledged(desk, location, postgres):
    saved, enrollments = set(), {finger: prints(finger) for finger in range(1, 14)}
    desk.enroll("101", "", enrollments[1])
    (crash := Timer(0.05, postgres.control, ["stop", "immediate"])).start()
    try:
        with pytest.raises(RegistryError, match=r"connection to registry\w+ on 127.0.0.1 failed"):
            for finger in list(enrollments) * 1000:
                desk.enroll(str(100 + finger), "", enrollments[finger])
                saved.add(finger)
    finally:
        crash.join()
        postgres.control("start")
    assert saved <= whole_people(location) <= {1, finger} | saved
    assert desk.identify(sample(1, 5)).person.id == "101"
    postgres.control("restart")
    assert desk.check_in("101", "a restart between two actions goes unnoticed")
