import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

from sqlalchemy import select

from fingerdesk import Desk
from fingerdesk.desk.backups.restoring import restore_at
from fingerdesk.desk.exchange.merging import merge
from fingerdesk.registry import schema
from fingerdesk.registry.errors import disk_full
from fingerdesk.registry.programs.receipts import read_receipt
from tests.postgres import needs_own_postgres
from tests.server.client import Client, applicant, encoded, fault, serve_command, serving
from tests.support import ADMIN, PASSPHRASE, both_engines, ids, prints


@both_engines
def test_a_repeated_request_is_answered_and_not_done_again_even_after_a_restart(clinic, gate, desk, location):
    first = [clinic.identify(1, key="a", event="Rice"), clinic.post("people", applicant("7", 3), key="b")]
    assert (first[0].json()["admission"], first[1].json()["enrolled"]) == ("admitted", 2)
    entries = len(desk.accounts.audit_trail().only(operator="clinic"))
    with Desk.open(location, PASSPHRASE) as reopened, serving(reopened) as url:
        later = Client(url, clinic.token)
        respelled = json.dumps({"event": "Rice", "print": encoded(1)}, indent=1)
        again = [later.post("identify", data=respelled, key="a"), later.post("people", applicant("7", 3), key="b")]
        assert fault(later.identify(2, key="a", event="Rice")) == (422, "key-reused")
    assert [one.text for one in again] == [one.text for one in first]
    assert ["Idempotent-Replayed" in one.headers for one in first + again] == [False, False, True, True]
    assert (len(desk.events.visits(every=True)), len(desk.accounts.audit_trail().only(operator="clinic"))) == (
        1,
        entries,
    )
    assert gate.identify(1, key="a", event="Rice").json()["admission"] == "repeat"  # its keys are its own


def test_a_visit_and_its_receipt_are_saved_together_or_not_at_all(gate, desk, monkeypatch):
    def fail(*_):
        raise disk_full()

    for step in "desk.programs.receipts.add_receipt", "registry.audit.append":
        with monkeypatch.context() as patched:
            patched.setattr(f"fingerdesk.{step}", fail)
            assert fault(gate.identify(1, key="a", event="Rice")) == (503, "disk-full")
        assert not desk.visits("00417")
    assert gate.identify(1, key="a", event="Rice").json()["admission"] == "admitted"
    monkeypatch.setattr("fingerdesk.registry.programs.receipts.KEPT", timedelta(-1))
    gate.identify(7, key="b")  # which clears the old ones away
    assert gate.identify(1, key="a", event="Rice").json()["admission"] == "repeat"


def test_an_erased_person_is_in_no_receipt_and_no_repetition_brings_them_back(clinic, desk):
    body = applicant("ID-31415926", 3, fields={"Household": "H1"})
    clinic.post("people", body, key="enroll ID-31415926")
    clinic.ask("PATCH", "/v1/people/ID-31415926", {"notes": "diabetic"}, key="edit")
    clinic.identify(3, key="theirs", event="Rice")
    assert clinic.identify(1, key="another's", event="Rice").json()["earlier"]["person"] == "ID-31415926"
    desk.erase("ID-31415926")
    with desk.ledger.session.reading() as connection:
        kept = [
            read_receipt(desk.ledger.session, key) for key in connection.scalars(select(schema.receipts.c.key)).all()
        ]
    assert sorted(map(bool, kept)) == [False, False, False, True]
    assert b"31415926" not in b"".join(kept)
    again = clinic.identify(1, key="another's", event="Rice")
    assert (again.json()["admission"], "31415926" in again.text) == ("repeat", False)
    assert fault(clinic.post("people", body, key="enroll ID-31415926")) == (410, "reply-gone")
    assert ids(desk) == ["00417", "2"]


def test_no_restore_or_merge_brings_a_revoked_token_back(gate, clinic, desk, location, tmp_path):
    desk.backups.write(backup := tmp_path / "monday.fdbackup")
    shutil.copy(location, copy := tmp_path / "copy.db")
    desk.programs.remove_token("gate")
    clinic.identify(1, key="a")
    for source in backup, copy:
        desk.restore(source, ADMIN)
        merge(desk, source, ADMIN)
        assert (gate.identify(2).status_code, clinic.identify(2).status_code) == (401, 200)
        restore_at(elsewhere := str(tmp_path / f"new-{source.stem}.db"), ADMIN, source, ADMIN)
        with Desk.open(elsewhere, PASSPHRASE) as rescued:
            assert (ids(rescued), rescued.programs.access().tokens) == (["00417", "2"], ())
    assert fault(clinic.identify(1, key="a")) == (410, "reply-gone")
    with closing(sqlite3.connect(location)) as database, database:
        database.execute("PRAGMA journal_mode = PERSIST")  # Windows would not delete it
        database.execute("UPDATE programs SET sealed = x'00'")
    assert fault(clinic.identify(2)) == (503, "damaged-registry")
    desk.restore(backup, ADMIN)
    assert fault(clinic.identify(2)) == (401, "bad-token")


@needs_own_postgres
def test_two_servers_admit_a_person_once_and_outlast_the_databases_restart(postgres):
    with Desk.create(location := postgres.new_database(), PASSPHRASE) as desk:
        for finger in 1, 2:
            desk.enroll(str(finger), "", prints(finger))
        desk.events.add("Rice", "once")
        token = desk.programs.add_token("gate", may_enroll=True)[1]
        with serve_command(location) as one, serving(desk) as other, ThreadPoolExecutor(8) as pool:
            clients = [Client(one, token), Client(other, token)]

            def at_once(ask):
                return [reply.json() for reply in pool.map(ask, clients * 4)]

            racing = at_once(lambda client: client.identify(1, event="Rice"))
            assert sorted(reply["admission"] for reply in racing) == ["admitted"] + ["repeat"] * 7
            repeated = at_once(lambda client: client.identify(2, key="a", event="Rice"))
            assert repeated == [repeated[0] | {"admission": "admitted"}] * 8
            assert {reply["enrolled"] for reply in at_once(lambda c: c.post("people", applicant("3", 3), key="b"))} == {
                2
            }
            postgres.control("stop", "immediate")
            try:
                assert [fault(client.identify(1)) for client in clients] == [(503, "connection-failed")] * 2
            finally:
                postgres.control("start")
            assert [client.identify(3).json()["person"] for client in clients] == ["3", "3"]
            assert [client.identify(2, key="a", event="Rice").json() for client in clients] == repeated[:2]
            assert len(desk.events.visits(event="Rice")) == 2
            desk.programs.remove_token("gate")
            assert [client.identify(1).status_code for client in clients] == [401, 401]
