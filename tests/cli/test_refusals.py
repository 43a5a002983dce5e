"""The rules and their answers on the command line, and what `--json` says of a refusal."""

import io
from pathlib import Path

import pytest

from fingerdesk import Consent
from tests.support import PASSPHRASE, ids, prints, save, save_folder, who


@pytest.fixture
def ask(fingerdesk, desk, tmp_path):
    """Runs a command line. The result is its last JSON line or, if it is refused, its code."""

    def run(command):
        ran = fingerdesk(*command.split(), "--json")
        if ran.lines and "error" in ran.lines[-1]:
            assert (ran.status, len(ran.lines), ran.lines[0]["message"] in ran.err) == (1, 1, True)
            return ran.lines[0]["error"]
        assert ran.status == 0, ran.err
        return ran.lines[-1] if ran.lines else None

    for finger in 1, 2, 3:
        save(tmp_path / f"{finger}.png", finger, 5)
    desk.enroll("1", "Ana", prints(1))
    desk.enroll("2", "Bo", prints(2))
    return run


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("join --id 1 --other 2", "fingers-differ"),
        ("enroll --id 1 --same-person --finger right-index 3.png", "fingers-differ"),
        ("enroll --id 1 3.png", "id-in-use"),
        ("enroll --id 01 3.png", "similar-id"),
        ("enroll --id 3 1.png", "already-enrolled"),
        ("enroll --id 1 --retake --same-person 3.png", "finger-needed"),
        ("enroll --id 3 absent.png", "unreadable-file"),
        ("verify --id 9 1.png", "no-such-person"),
        ("undo 12", "no-such-change"),
        ("people --registry nowhere.db", "no-registry"),
        ("export registry.db", "unknown-format"),
        ("backup registry.db", "would-overwrite"),
        ("convert 1.png 1.png", "would-overwrite"),
        ("merge 1.png", "damaged-backup"),
    ],
)
def test_a_refusal_has_a_code_and_changes_nothing(ask, desk, command, code):
    before = desk.directory()
    assert (ask(command), desk.directory()) == (code, before)


def test_no_output_replaces_a_registry_a_backup_or_an_input(ask, tmp_path):
    save_folder(tmp_path / "set", [1, 2], 2)
    ask("backup people.csv")
    for name in "registry.db", "people.csv", "set/101_1.png":
        before = Path(name).read_bytes()
        assert (ask(f"evaluate set --scores {name}"), Path(name).read_bytes()) == ("would-overwrite", before)
    assert ask("export people.csv") == "would-overwrite"


def test_a_guardian_alone_does_not_lift_a_refusal(ask, desk):
    desk.enroll("3", consent=Consent(False, "I agree"))
    assert ask("enroll --id 3 --guardian Aunt 3.png") == "consent-refused"
    assert ask("enroll --id 3 --guardian Aunt --consent Agreed 3.png")["enrolled"] == 1


def test_two_peoples_prints_together_name_nobody(ask, fingerdesk):
    lines = fingerdesk("identify", "--together", "1.png", "absent.png", "2.png", "--json").lines
    assert [(line["decision"], line["person"]) for line in lines] == [
        ("review", None),
        ("unusable", None),
        ("review", None),
    ]


def test_joining_separating_undoing_and_withdrawing(ask, desk):
    joined = ask("join --id 1 --other 2 --reason scarred")
    assert (joined["confirmed"], "nothing confirms" in joined["note"], who(desk, 2)) == (False, True, "1")
    assert ask("separate --id 1 --other 2")["people"] == ["1", "2"]
    ask("remove-finger --id 2 --finger right-index --reason wrong")
    change = ask("history --id 2")
    assert (change["what"], change["operator"], who(desk, 2)) == ("print-removed", "admin", "no-match")
    ask(f"undo {change['change']}")
    assert (ask("identify 2.png --no-visit")["person"], desk.visits("2")) == ("2", [])
    ask("withdraw --id 2 --yes")
    assert (ask("people")["consent"], ask("identify 2.png")["decision"]) == (False, "no-match")
    assert ask("audit --id 2 --operator ADMIN")["action"] == "withdrawn"


def test_on_a_terminal_a_restore_says_what_it_sets_aside_and_waits_for_a_yes(ask, fingerdesk, desk, monkeypatch):
    daily = ask("backup --folder disk")["file"]
    desk.enroll("later")
    monkeypatch.setenv("FINGERDESK_OTHER_PASSPHRASE", PASSPHRASE)
    for answer, status, people in ("n", 1, 3), ("y", 0, 2):
        monkeypatch.setattr("sys.stdin", typed := io.StringIO(f"{answer}\n"))
        typed.isatty = lambda: True
        ran = fingerdesk("restore", daily)
        assert (ran.status, "People: 1 (later)" in ran.err, len(ids(desk))) == (status, True, people)
