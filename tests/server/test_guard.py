import logging
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from ipaddress import ip_address
from unittest.mock import Mock

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk import Desk
from fingerdesk.desk.programs.serving import ServerOptions
from fingerdesk.logs import log_file, start_logging
from fingerdesk.model.errors import RegistryError
from fingerdesk.model.programs import clean_origin
from fingerdesk.model.roles import Role
from fingerdesk.server import limits
from fingerdesk.server.address import Address
from tests.server.client import Client, encoded, fault, serving
from tests.support import PASSPHRASE, refused

SITE = "https://records.example"


def test_tokens_by_command(fingerdesk, desk, url, monkeypatch):
    (made,) = fingerdesk("token", "add", "Gate 1", "--json").lines
    other = fingerdesk("token", "add", "clinic", "--enroll").out.strip()
    listed = fingerdesk("token", "list", "--json")
    assert [(line["name"], line["enroll"]) for line in listed.lines] == [("Gate 1", False), ("clinic", True)]
    assert made["token"] not in listed.out + repr(desk.programs.access())
    assert Client(url, made["token"]).identify(1).json()["person"] == "00417"
    assert fingerdesk("token", "remove", "gate 1").status == 0
    for token in made["token"], "", "é":
        assert fault(Client(url, token).identify(1)) == (401, "bad-token")
    assert Client(url, other).ask("GET", "/openapi.json").json()["info"]["title"] == "fingerdesk"
    assert Client(url, other).ask("GET", "/openapi.json", headers={"Authorization": None}).status_code == 401
    desk.accounts.add("Omar", PASSPHRASE, Role.OPERATOR)
    with refused("token-exists"):
        desk.accounts.add("Clinic", PASSPHRASE)
    for arguments, code in {
        ("token", "add", "CLINIC"): "token-exists",
        ("token", "add", "omar"): "operator-exists",
        ("token", "remove", "Gate 1"): "no-such-token",
        ("origin", "add", "*"): "bad-origin",
        ("serve", "--host", "0.0.0.0"): "tls-needed",
        ("serve", "--port", url.rpartition(":")[2]): "cannot-listen",
    }.items():
        assert fingerdesk(*arguments, "--json").lines[0]["error"] == code
    monkeypatch.setenv("FINGERDESK_OPERATOR", "Omar")
    for arguments in ("token", "add", "mine"), ("token", "list"), ("origin", "add", SITE):
        assert fingerdesk(*arguments, "--json").lines[0]["error"] == "not-allowed"


def test_only_our_host_and_listed_origins(gate, desk):
    def from_site(method, origin=SITE, **more):
        return gate.ask(method, "/v1/identify", {"print": encoded(1)}, headers={"Origin": origin, **more})

    for host in "elsewhere.example", "localhost.example", "elsewhere.example@localhost":
        assert fault(gate.post("identify", headers={"Host": host})) == (400, "wrong-host")
    assert gate.ask("GET", "/openapi.json", headers={"Host": "LocalHost:1"}).ok
    desk.programs.add_origin("HTTPS://Records.example:443/")
    for origin in "null", "http://records.example", f"{SITE}.org":
        assert fault(response := from_site("POST", origin)) == (403, "wrong-origin")
        assert "Access-Control-Allow-Origin" not in response.headers
    assert not desk.visits("00417")
    asked = from_site("OPTIONS", Authorization=None), from_site("POST"), from_site("POST", Authorization=None)
    assert [(one.status_code, one.headers["Access-Control-Allow-Origin"]) for one in asked] == [
        (204, SITE),
        (200, SITE),
        (401, SITE),
    ]
    desk.programs.remove_origin(SITE)
    assert fault(from_site("OPTIONS")) == (403, "wrong-origin")


@given(st.text("abAB1.-", min_size=1), st.sampled_from(["", ":80", ":443/", ":3000", "/"]))
def test_an_origin_has_one_spelling(host, rest):
    text = f"https://{host}{rest}"
    assert clean_origin(origin := clean_origin(text)) == origin == clean_origin(text.upper())


def test_a_large_body_is_refused_before_it_is_sent_or_when_it_grows(gate, url, monkeypatch):
    connection = HTTPConnection(url.removeprefix("http://"))
    connection.request(
        "POST", "/v1/identify", None, {"Authorization": f"Bearer {gate.token}", "Content-Length": 10**10}
    )
    assert connection.getresponse().status == 413
    connection.close()
    assert fault(gate.post("identify", data=iter([b" " * 10**6] * 17))) == (413, "body-too-large")
    monkeypatch.setattr(limits, "MOST_HELD", len(encoded(1)) + 100)
    assert fault(gate.post("identify", {"print": encoded(1) * 2})) == (429, "too-many-requests")
    assert [gate.identify(1).status_code for _ in range(2)] == [200, 200]


def test_each_token_has_its_own_rate(desk, monkeypatch):
    monkeypatch.setattr(limits, "monotonic", lambda: now)
    with serving(desk, rate=2) as url:
        now, (one, other) = 0, (Client(url, desk.programs.add_token(name)[1]) for name in "ab")
        assert [one.ask("DELETE", "/v1/desk").status_code for _ in range(5)] == [200] * 4 + [429]
        assert other.ask("DELETE", "/v1/desk").ok
        assert one.ask("DELETE", "/v1/desk").headers["Retry-After"] == "1"
        now = 1
        assert [one.ask("DELETE", "/v1/desk").status_code for _ in range(3)] == [200, 200, 429]


def test_nothing_personal_reaches_a_log(clinic, monkeypatch, caplog, capfd):
    start_logging()
    caplog.set_level(logging.DEBUG, "uvicorn")
    monkeypatch.setattr(Desk, "person", lambda _, person_id: {}[person_id])
    assert fault(clinic.ask("GET", "/v1/people/00417")) == (500, "unexpected")
    logged = log_file().read_text() + caplog.text + "".join(capfd.readouterr())
    assert "KeyError" in logged
    assert "00417" not in logged


def test_the_servers_own_faults_name_none_of_its_files(gate, desk, monkeypatch, tmp_path):
    for error, expected in (
        (KeyError(), (500, "unexpected")),
        (PermissionError(13, "Permission denied", str(tmp_path)), (500, "file-error")),
        (RegistryError("connection-failed", desk.place), (503, "connection-failed")),
    ):
        monkeypatch.setattr(desk.programs, "access", Mock(side_effect=error))
        assert fault(response := gate.identify(1)) == expected
        assert not [word for word in (tmp_path.name, log_file().name) if word in response.text]


def test_tls_and_the_certificates_names(desk, tmp_path):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=desk"),
        datetime.now(UTC),
    )
    names = x509.SubjectAlternativeName([x509.DNSName("*.clinic.example"), x509.IPAddress(ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    files = {"certificate": tmp_path / "cert.pem", "key": tmp_path / "key.pem"}
    files["certificate"].write_bytes(builder.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(pem))
    files["key"].write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    with serving(desk, **files) as url:
        client = Client(url, desk.programs.add_token("far")[1])
        assert url.startswith("https://")
        assert client.ask("GET", "/openapi.json", verify=str(files["certificate"])).ok
    everywhere = Address(ServerOptions("0.0.0.0", **files))
    hosts = "desk.clinic.example:8417", "[::1]:1", "a.b.clinic.example", "0.0.0.0", ""
    assert [*map(everywhere.is_named_by, hosts)] == [True, True, False, False, False]
    for options, code in (ServerOptions(certificate=files["key"]), "bad-certificate"), (ServerOptions(""), "bad-host"):
        with refused(code):
            Address(options)
