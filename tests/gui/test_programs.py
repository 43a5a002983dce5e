import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from fingerdesk.__main__ import start_server
from fingerdesk.desk.identification import session
from fingerdesk.desk.programs.serving import ServerOptions
from fingerdesk.runtime import no_progress
from tests.gui.driver import plain
from tests.server.client import Client, fault
from tests.support import PASSPHRASE, prints, save


class Program:
    """It asks on a thread of its own, while the window is worked."""

    def __init__(self, operator, client, pool, folder):
        self.operator, self.client, self._pool, self._folder = operator, client, pool, folder

    @property
    def bar(self):
        bar = self.operator.window.request_bar
        return plain(bar.words.text()) if bar.isVisible() else ""

    def ask(self, path, body=None, **how):
        asked = self._pool.submit(self.client.post, f"desk/{path}", body, **how)
        self.operator.wait(lambda: self.bar or asked.done())
        return asked

    def reply(self, asked):
        self.operator.wait(lambda: asked.done() and not self.bar)
        self.operator.settle()
        return asked.result()

    def touch(self, finger, *touches):
        self.operator.drop(*(save(self._folder / f"{finger}-{n}.png", finger, n) for n in touches))


@pytest.fixture
def program(open_window, desk, tmp_path):
    desk.enroll("00417", "Ana", prints(1), fields={"Village": "Kaya"})
    desk.events.add("Rice", "once")
    operator = open_window(start_server=start_server)
    (server := operator.window.server).start(ServerOptions(port=0), no_progress)
    with ThreadPoolExecutor() as pool:
        yield Program(
            operator, Client(server.url, desk.programs.add_token("clinic", may_enroll=True)[1]), pool, tmp_path
        )
        server.stop()


def test_an_administrator_switches_it_on_and_keeps_the_tokens(open_window, desk):
    operator = open_window(start_server=start_server)
    assert not operator.window.server.url
    operator.menu("Other programs…")
    operator.click("Add a program…")
    operator.type("Name", "clinic")
    operator.click("Add")
    token = operator.named("Token").text()
    operator.click("Close")
    operator.click("Add a site…")
    operator.type("Site", "http://localhost:3000/")
    operator.click("Add")
    assert (operator.texts("Programs")[0][:2], operator.texts("Sites")) == (
        ["clinic", "Identify only"],
        [["http://localhost:3000"]],
    )
    operator.click("Switch on…")
    operator.named("Port").setValue(0)
    operator.type("Address", "0.0.0.0")
    operator.click("Switch on")
    assert "TLS certificate" in operator.named("Problem").text()
    operator.type("Address", "127.0.0.1")
    operator.click("Switch on")
    assert (url := operator.window.server.url) in operator.dialog.banner.detail.text()
    assert Client(url, token).identify(1).json()["decision"] == "no-match"
    operator.click("Close")
    operator.window.close()

    operator = open_window(start_server=start_server)  # it is still on
    operator.menu("Other programs…")
    operator.named("Programs").selectRow(0)
    operator.click("Revoke…")
    operator.click("Revoke")
    assert Client(operator.window.server.url, token).identify(1).status_code == 401
    operator.click("Switch off")
    assert (operator.window.server.url, operator.window.server.is_wanted) == ("", False)


def test_the_desk_takes_a_finger_for_a_program_once(program, desk):
    operator = program.operator
    program.touch(7, 0)  # from before the request
    operator.click("Automatic")
    operator.menu("People")
    asked = program.ask("identify", {"event": "Rice"}, key="a")
    assert program.bar == "clinic asks who is at the desk. Take their finger. · Rice"
    assert operator.headline == "Ready for a finger"
    assert fault(program.client.post("desk/identify")) == (409, "desk-busy")
    program.touch(1, 5)
    reply = program.reply(asked).json()
    assert (reply["person"], reply["admission"], operator.headline) == ("00417", "admitted", "Ana (00417)")
    assert program.client.post("desk/identify", {"event": "Rice"}, key="a").json() == reply
    assert [(e.operator, e.action) for e in desk.accounts.audit_trail().entries[-2:]] == [
        ("clinic", "asked"),
        ("admin", "identified"),
    ]
    assert fault(program.client.post("desk/identify", {"id": "9"})) == (404, "no-such-person")

    asked = program.ask("identify", {"id": "00417"})
    operator.menu("Lock")
    assert program.bar == "clinic is waiting for the desk. Sign in to answer."
    operator.type("Passphrase", PASSPHRASE)
    operator.click("Unlock")
    assert "Ana" in program.bar
    program.touch(7, 1)
    assert (program.reply(asked).json()["code"], operator.headline) == ("not-claimed", "Not this person")


def test_every_way_that_a_request_ends_unanswered(program, desk):
    operator, client = program.operator, program.client
    assert fault(program.reply(program.ask("identify", {"timeout": 0.05}))) == (409, "timed-out")
    for end in lambda: operator.click("Decline"), lambda: client.ask("DELETE", "/v1/desk"):
        asked = program.ask("identify")
        end()
        assert fault(program.reply(asked)) == (409, "cancelled")
    connection = HTTPConnection(client.url.removeprefix("http://"))
    connection.request("POST", "/v1/desk/enroll", json.dumps({"id": "8"}), {"Authorization": f"Bearer {client.token}"})
    operator.wait(lambda: program.bar)
    assert operator.named("ID").text() == "8"
    connection.close()
    operator.wait(lambda: not program.bar)
    assert operator.named("ID").text() == ""
    asked = program.ask("identify")
    desk.programs.remove_token("clinic")
    assert fault(program.reply(asked)) == (401, "bad-token")
    client.token = desk.programs.add_token("clinic")[1]
    asked = program.ask("identify")
    operator.window.close()
    assert fault(asked.result()) == (409, "cancelled")


def test_the_operator_enrolls_for_a_program_whose_connection_drops(program, desk):
    operator, body = program.operator, {"id": "8", "name": "Zoé", "fields": {"village": "Dori", "Ward": "3"}}
    operator.menu("Enroll")
    operator.type("ID", "somebody else")
    lost = program.ask("enroll", body, key="a")
    assert operator.named("ID").text() == "somebody else"
    operator.click("Answer now")
    assert [operator.named(name).text() for name in ("ID", "Name", "Village")] == ["8", "Zoé", "Dori"]
    operator.click("Agrees")
    program.touch(3, 0, 1, 2)
    asked = program.ask("enroll", body, key="a")
    operator.wait(lost.done)
    program.touch(4, 0, 1, 2)
    operator.click("Save")
    reply = program.reply(asked).json()
    assert (
        reply
        == {"person": "8", "enrolled": 6, "refused": []}
        == program.client.post("desk/enroll", body, key="a").json()
    )
    assert desk.definitions().named(person := desk.person("8")) == {"Village": "Dori", "Ward": "3"}
    assert (person.consent.operator, operator.headline) == ("admin", "Saved: Zoé (8)")


def test_a_programs_person_is_not_silently_put_into_another_persons_record(program, desk):
    operator = program.operator
    desk.enroll("8", "Ben")
    operator.wait(lambda: "8" in operator.window.workspace.directory.by_id)
    asked = program.ask("enroll", {"id": "8", "name": "Zoé"})
    operator.click("Agrees")
    program.touch(3, 0, 1, 2)
    program.touch(4, 0, 1, 2)
    operator.click("Save")
    assert (operator.headline, desk.person("8").impressions, asked.done()) == ("Not saved", (), False)
    operator.dialog.reject()
    operator.click("Decline")
    assert fault(program.reply(asked)) == (409, "cancelled")


def test_somebody_typed_over_a_programs_person_is_not_its_answer(program, desk):
    operator = program.operator
    asked = program.ask("enroll", {"id": "8", "name": "Zoé", "fields": {"Ward": "3"}}, key="a")
    operator.type("ID", "9")
    operator.type("Name", "Ben")
    operator.click("Refuses")
    operator.click("Save")
    assert fault(program.reply(asked)) == (409, "cancelled")
    assert (desk.person("9").name, desk.person("9").fields) == ("Ben", {})

    asked = program.ask("enroll", {"id": "8"})
    operator.type("ID", "10")
    program.client.ask("DELETE", "/v1/desk")
    program.reply(asked)
    assert operator.named("ID").text() == "10"


@pytest.mark.parametrize(("typed", "answer"), [("8", "00417"), ("9", None)])
def test_a_record_found_by_its_finger_answers_only_for_the_person_who_was_sent(program, typed, answer):
    operator = program.operator
    asked = program.ask("enroll", {"id": "8"})
    operator.type("ID", typed)
    operator.click("Agrees")
    program.touch(1, 5)
    operator.click("It is them: use the enrolled record")
    operator.click("Save")
    operator.click("Save anyway")
    assert program.reply(asked).json().get("person") == answer


def test_a_programs_answer_does_not_pass_for_an_admission_to_the_windows_event(program, desk):
    operator = program.operator
    workspace, banner = operator.window.workspace, operator.window.identify.banner
    workspace.choose_event(next(iter(workspace.definitions.events.values())))
    for touch, event in (5, None), (6, "Rice"):
        asked = program.ask("identify", {"event": event})
        program.touch(1, touch)
        admission = program.reply(asked).json()["admission"]
        warned = "Not counted at Rice: this finger was for clinic." in plain(banner.detail.text())
        assert (admission, warned) == (("admitted", False) if event else (None, True))


def test_a_doubtful_finger_counts_only_for_the_program_that_it_was_taken_for(program, desk, monkeypatch):
    def identify(ledger, sample, k, doubt, *rest):
        helped.append(doubt is not None)
        return real(ledger, sample, k, doubt, *rest)

    helped, real = [], session.identify
    monkeypatch.setattr(session, "identify", identify)
    clinic, school = program.client.token, desk.programs.add_token("school")[1]
    program.touch(7, 0)
    for touch, program.client.token in enumerate([clinic, clinic, school], 1):
        asked = program.ask("identify")
        program.touch(7, touch)
        program.reply(asked)
    assert helped == [False, False, True, False]


def test_a_request_does_not_bury_an_open_dialog(program, monkeypatch):
    operator, raised = program.operator, []
    operator.menu("Other programs…")
    for one in operator.window, operator.dialog:
        monkeypatch.setattr(one, "raise_", lambda one=one: raised.append(one))
    program.ask("identify")
    assert raised == [operator.dialog]


@pytest.mark.parametrize("spare", [0, 10, 200])
def test_the_window_is_as_tall_after_a_request_as_before(program, spare):
    window = program.operator.window
    window.resize(window.width(), height := window.minimumSizeHint().height() + spare)
    asked = program.ask("identify")
    program.operator.click("Decline")
    program.reply(asked)
    assert window.height() == height
