import subprocess
import sys

import pytest

from tests.support import prints, save, save_folder


def test_init_enroll_identify_verify_and_people(fingerdesk, tmp_path):
    assert fingerdesk("init").status == 0
    images = [save(tmp_path / f"{touch}.png", 1, touch) for touch in range(3)]
    enrolled = fingerdesk(
        "enroll", "--id", "007", "--name", "[red]Zoë", "--finger", "left-thumb", *images[:2], "--json"
    )
    assert (enrolled.status, enrolled.lines) == (0, [{"person": "007", "enrolled": 2, "refused": []}])
    imported = fingerdesk("import", save_folder(tmp_path / "prints", [2, 3], 2), "--json")
    assert [line["outcome"] for line in imported.lines] == ["enrolled"] * 4
    assert [(p["id"], p["impressions"]) for p in fingerdesk("people", "--json").lines] == [
        ("007", 2),
        ("102", 2),
        ("103", 2),
    ]
    assert "[red]Zoë" in fingerdesk("people").out

    found = fingerdesk("identify", "2.png", save(tmp_path / "stranger.png", 9), "missing.png", "-k", "2", "--json")
    assert found.status == 1
    assert [(line["decision"], line["person"], line["voted"]) for line in found.lines] == [
        ("match", "007", "007"),
        ("no-match", None, None),
        ("unusable", None, None),
    ]
    assert [candidate["votes"] for candidate in found.lines[0]["candidates"]] == [2, 0]

    right, wrong = (fingerdesk("verify", "--id", claim, "2.png", "--json") for claim in ("007", "102"))
    assert (right.status, right.lines[0]["decision"], wrong.status, wrong.lines[0]["decision"]) == (
        0,
        "match",
        1,
        "no-match",
    )
    assert right.lines[0]["score"] > wrong.lines[0]["score"]


def test_another_method_votes_but_does_not_decide(fingerdesk, desk, tmp_path):
    desk.enroll("1", "", prints(1))
    ran = fingerdesk("identify", save(tmp_path / "stranger.png", 6), "--method", "moments", "--json")
    assert (ran.status, ran.lines[0]["decision"], ran.lines[0]["person"], ran.lines[0]["voted"]) == (
        0,
        "no-match",
        None,
        "1",
    )


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["init"], 1, "already a registry"),
        (["people", "--registry", "nowhere.db"], 1, "fingerdesk init"),
        (["--registry", "nowhere.db", "people"], 1, "fingerdesk init"),
        (["enroll", "--id", "1", "missing.png"], 1, "missing.png: The file cannot be read"),
        (["enroll", "--id", "1", "--finger", "toe", "a.png"], 2, "right-index"),
        (["identify", "a.png", "--method", "magic"], 2, "minutiae"),
        (["identify", "a.png", "-k", "0"], 2, "-k"),
        (["import", "nowhere"], 1, "No such file"),
        ([], 2, "no display"),
    ],
)
def test_errors_name_their_cause(fingerdesk, desk, arguments, status, words):
    ran = fingerdesk(*arguments)
    assert (ran.status, ran.out) == (status, "")
    assert words in ran.err


def test_an_unexpected_error_is_logged_without_its_message(fingerdesk, desk, monkeypatch, tmp_path):
    monkeypatch.setattr("fingerdesk.desk.desk.Desk.directory", lambda *_, **__: {}["Wilhelmina"])
    ran = fingerdesk("people")
    log = next(tmp_path.rglob("fingerdesk.log")).read_text()
    assert (ran.status, "KeyError" in log) == (1, True)
    assert not any(word in ran.err + log for word in ("Wilhelmina", "Traceback"))


def test_the_demo_runs_in_a_terminal(fingerdesk):
    out = fingerdesk("demo").out
    assert "Synthetic person 1: match. Synthetic person 1 (D001)" in out
    assert "a stranger: no-match" in out


def test_help_loads_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "fingerdesk", "--help"], capture_output=True, text=True
    )
    assert "identify" in imports.stdout
    assert not [library for library in ("numpy", "PySide6", "sqlalchemy") if library in imports.stderr]
