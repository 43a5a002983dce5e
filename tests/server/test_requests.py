import os
import subprocess
import sys
from base64 import b64decode, b64encode, urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor

from fingerdesk.files.images import encode_image
from fingerdesk.server import shapes
from tests.server.client import applicant, encoded, fault
from tests.support import pixels, save


def test_replies_are_the_commands_own(clinic, fingerdesk, tmp_path):
    image, looking = save(tmp_path / "a.png", 1, 5), ("--no-visit", "--event", "Rice", "--json")
    (identified,), (verified,) = (
        fingerdesk(*verb, image, *looking).lines for verb in (["identify"], ["verify", "--id", "2"])
    )
    assert clinic.identify(1, visit=False, event="Rice").json() == identified | {"image": None}
    assert clinic.identify(1, id="2", visit=False, event="Rice").json() == verified
    assert (identified["person"], verified["decision"]) == ("00417", "no-match")
    (listed, _) = fingerdesk("people", "--json").lines
    assert clinic.ask("GET", "/v1/people/00417").json() == listed | {"person": "00417"}
    (refusal,) = fingerdesk("verify", "--id", "417", image, "--json").lines
    assert clinic.identify(1, id="417").json() == refusal
    assert (set(identified), set(listed) | {"person"}) == (
        set(shapes.Identification.model_fields),
        set(shapes.Person.model_fields),
    )


def test_a_token_that_only_identifies_learns_of_nobody_else(gate, desk):
    desk.enroll("3", "Cleo")
    assert gate.identify(2, event="Rice").json()["admission"] == "admitted"
    second = gate.identify(1, event="Rice").json()
    assert (second["person"], second["admission"], second["earlier"]["person"]) == ("00417", "repeat", None)
    assert gate.identify(2, event="Rice").json()["earlier"]["person"] == "2"
    stranger, near, printless = gate.identify(7), gate.identify(1, id="417"), gate.identify(1, id="3")
    assert not {"candidates", "voted"} & {*second, *stranger.json()}
    assert (stranger.json()["decision"], fault(near), fault(printless)) == (
        "no-match",
        (404, "no-such-person"),
        (409, "no-prints"),
    )
    assert not [word for word in ("00417", "Ana", "Cleo") if word in stranger.text + near.text + printless.text]
    assert [gate.identify(finger, id="2").json()["score"] is None for finger in (1, 2)] == [True, False]
    for method, path, body in (
        ("POST", "people", {"id": "9"}),
        ("POST", "desk/enroll", {"id": "9"}),
        ("GET", "people/2", None),
        ("PATCH", "people/2", {"name": "B"}),
    ):
        assert fault(gate.ask(method, f"/v1/{path}", body)) == (403, "not-allowed")


def test_enrolling_and_editing_obey_the_rules_and_are_audited_by_name(clinic, desk):
    assert fault(clinic.post("people", applicant("A/7", 3, consent=" "))) == (422, "consent-needed")
    assert fault(clinic.post("people", applicant("A/7", 1))) == (409, "already-enrolled")
    assert fault(clinic.post("people", applicant("417", 3))) == (409, "similar-id")
    assert fault(clinic.post("people", applicant("2", 3, same_person=True))) == (409, "fingers-differ")
    assert fault(clinic.post("people", applicant("A/7", 3, prints=[{"print": ""}]))) == (422, "empty-file")
    body = applicant("A/7", 3, fields={"Age": 12})
    body["prints"].append({"finger": "left-thumb", "print": b64encode(b"\xff\x00junk").decode()})
    made = clinic.post("people", body).json()
    assert (made["person"], made["enrolled"], [one["source"] for one in made["refused"]]) == ("A/7", 2, ["prints[2]"])
    edited = clinic.ask("PATCH", "/v1/people/A%2F7", {"notes": "ليلى", "fields": {"Village": "Kaya"}}).json()
    assert (edited["name"], edited["notes"], edited["fields"]) == (
        "Wilhelmina",
        "ليلى",
        {"Age": "12", "Village": "Kaya"},
    )
    assert clinic.identify(3).json()["person"] == "A/7"
    by_name = [entry.action for entry in desk.accounts.audit_trail().only(operator="clinic", person_id="A/7")]
    assert by_name == ["enrolled", "edited", "identified"]
    assert {desk.person("A/7").consent.operator, desk.visits("A/7")[0].operator} == {"clinic"}
    assert desk.accounts.audit_trail().entries[-1].operator == "admin"


def test_prints_as_browsers_write_them_and_bodies_that_are_wrong(gate):
    url_safe = urlsafe_b64encode(b64decode(encoded(1))).decode().rstrip("=")
    for text in f"data:image/png;base64,{encoded(1)}", url_safe:
        assert gate.post("identify", {"print": text}).json()["person"] == "00417"
    assert gate.post("identify", {"print": "/wAA"}).json()["decision"] == "unusable"
    for body in {}, [], {"print": "not base64!"}, {"print": encoded(1), "vist": False}, {"print": encoded(1), "dpi": 5}:
        assert fault(refused := gate.post("identify", body)) == (422, "bad-request")
        assert len(refused.text) < 300
    for data in b"{", b"\xff\xfe\xff", b"[" * 100_000, b'{"print": "", "dpi": NaN}', rb'{"print": "", "\ud800": 1}':
        assert fault(gate.post("identify", data=data, key="a")) == (422, "bad-request")
    assert fault(gate.identify(1, event="Beans")) == (404, "no-such-event")
    assert fault(gate.post("desk/identify")) == (409, "no-window")
    assert [fault(gate.ask("GET", path))[0] for path in ("/docs", "/v1/identify")] == [404, 405]


def test_a_damaged_wsq_file_does_not_end_the_server(gate):
    sound = encode_image(pixels(1, 5), ".wsq")
    damaged = bytearray(sound)
    damaged[sound.rindex(b"\xff\xa6") + 4] = 200  # a Huffman table's number
    replies = [gate.post("identify", {"print": b64encode(data).decode()}).json() for data in (damaged, sound)]
    assert [reply["code"] for reply in replies] == ["damaged-file", "one-match"]


def test_a_record_is_described_with_all_its_keys(clinic):
    described = clinic.ask("GET", "/openapi.json").json()["components"]["schemas"]["Person"]["properties"]
    assert clinic.ask("GET", "/v1/people/00417").json().keys() == described.keys()


def test_fifty_clients_at_once_each_get_their_own_answer(gate):
    fingers = [1, 2, 7, 1, 2] * 10
    with ThreadPoolExecutor(50) as pool:
        found = [reply.json()["person"] for reply in pool.map(gate.identify, fingers)]
    assert found == [{1: "00417", 2: "2"}.get(finger) for finger in fingers]


def test_schemathesis_finds_no_server_error_and_no_undescribed_reply(clinic, url, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", "--checks", checks]
    command += ["--header", f"Authorization: Bearer {clinic.token}", "--seed", "1", "--max-examples", "10"]
    command += ["--phases", "examples,coverage,fuzzing", "--generation-database", "none", "--rate-limit", "90/s"]
    environment = os.environ | {"no_proxy": "*", "PYTHONUTF8": "1"}
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", env=environment)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Tested: 8" in ran.stdout
