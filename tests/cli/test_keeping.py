from pathlib import Path

from tests.support import both_engines, prints, save


@both_engines
def test_a_day_on_the_command_line(fingerdesk, tmp_path, monkeypatch):
    key = fingerdesk("init", "--json").lines[0]["recovery_key"]
    Path("roster.csv").write_text("Code;Who\n007;Zoë\n008;Bo\n007;Cy\n", "cp1252")
    assert "which one column" in fingerdesk("import", "roster.csv").err
    imported = fingerdesk("import", "roster.csv", "--column", "code=id", "--column", "who=name", "--json")
    assert (imported.status, sorted(line["outcome"] for line in imported.lines)) == (
        1,
        ["enrolled", "enrolled", "refused"],
    )
    assert fingerdesk("enroll", "--id", "007", save(tmp_path / "a.png", 1), "--consent", "I agree").status == 0
    twice = fingerdesk("enroll", "--id", "009", save(tmp_path / "b.png", 1, 1))
    assert (twice.status, "Zoë (007)" in twice.err) == (1, True)

    for command in [
        ["check-in", "--id", "008", "--reason", "no finger"],
        ["edit", "--id", "008", "--name", "=Bo"],
        ["export", "visits.csv", "--table", "visits"],
        ["export", "zoe.zip", "--id", "007"],
        ["backup", "evening"],
        ["erase", "--id", "008", "--yes"],
        ["restore", "evening"],
        ["merge", "evening"],
        ["rebuild"],
    ]:
        ran = fingerdesk(*command, "--json")
        assert (ran.status, len(ran.lines)) == (0, 1), ran.err
    assert ",008,'=Bo," in Path("visits.csv").read_text()
    assert [line["id"] for line in fingerdesk("people", "--json").lines] == ["007"]
    assert [line["action"] for line in fingerdesk("audit", "--json").lines][-5:] == [
        "erased",
        "restored",
        "merged",
        "rebuilt",
        "listed",
    ]

    monkeypatch.setenv("FINGERDESK_NEW_PASSPHRASE", "a new passphrase")
    assert len(fingerdesk("operators", "--add", "clerk", "--json").lines) == 2
    assert fingerdesk("passphrase").status == 0
    assert "wrong" in fingerdesk("people").err
    monkeypatch.setenv("FINGERDESK_NEW_PASSPHRASE", "correct horse battery")
    monkeypatch.setenv("FINGERDESK_RECOVERY_KEY", key)
    assert fingerdesk("recover").status == fingerdesk("people").status == 0


def test_erasing_needs_confirming_and_an_id_in_use_needs_vouching(fingerdesk, desk, tmp_path):
    desk.enroll("1", "", prints(1))
    assert fingerdesk("erase", "--id", "1").status == 2
    command = ["enroll", "--id", "1", "--finger", "left-index", save(tmp_path / "new.png", 2)]
    assert "--same-person" in fingerdesk(*command).err
    assert fingerdesk(*command, "--same-person").status == 0
    assert fingerdesk("backup", "b").status == fingerdesk("restore", "b", "--registry", "fresh.db").status == 0
    assert fingerdesk("people", "--registry", "fresh.db", "--json").lines[0]["impressions"] == 4
