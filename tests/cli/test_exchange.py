from pathlib import Path

import pytest

from tests.support import pixels, prints, save


@pytest.mark.parametrize(
    "out", ["p.png", "p.wsq", "p.iso", "p.iso --edition 2011", "p.ansi", "p.ansi --edition 2009", "p.xyt"]
)
def test_a_converted_print_identifies_whatever_its_ending(fingerdesk, desk, tmp_path, out):
    for finger in 1, 2:
        desk.enroll(str(finger), "", prints(finger))
    assert fingerdesk("convert", save(tmp_path / "in.png", 2, 5), *out.split()).status == 0
    Path(out.split()[0]).rename("probe.dat")
    assert fingerdesk("identify", "probe.dat", "--json").lines[0]["person"] == "2"


def test_a_template_is_enrolled_and_found_by_an_image_or_a_template(fingerdesk, desk, tmp_path):
    for touch in range(2):
        fingerdesk("convert", save(tmp_path / f"{touch}.png", 3, touch), f"{touch}.iso")
    assert fingerdesk("enroll", "--id", "t", "0.iso").status == 0
    assert [
        line["person"] for line in fingerdesk("identify", "1.png", "1.iso", save(tmp_path / "s.png", 8), "--json").lines
    ] == ["t", "t", None]
    assert [
        (line["person"], line["voted"])
        for line in fingerdesk("identify", "1.png", "1.iso", "--method", "zernike", "--json").lines
    ] == [("t", None)] * 2
    for command in ["convert", "0.iso", "0.wsq"], ["inspect", "0.iso"], ["export", "t.an2", "--id", "t"]:
        ran = fingerdesk(*command)
        assert (ran.status, "image" in ran.err + ran.out) == (1, True)


@pytest.mark.parametrize("ending", ["an2", "iso"])
def test_a_person_leaves_for_another_registry(fingerdesk, desk, tmp_path, ending):
    desk.enroll("00417", "José 李", prints(1))
    assert fingerdesk("export", f"00417.{ending}", "--id", "00417").status == 0
    there = "--registry", "there.db"
    fingerdesk("init", *there)
    assert [line["outcome"] for line in fingerdesk("import", f"00417.{ending}", *there, "--json").lines] == [
        "enrolled"
    ] * 3
    (person,) = fingerdesk("people", *there, "--json").lines
    assert (person["id"], person["name"], person["fingers"]) == (
        "00417",
        "José 李" * (ending == "an2"),
        ["right-index"],
    )
    assert fingerdesk("identify", save(tmp_path / "p.png", 1, 5), *there, "--json").lines[0]["person"] == "00417"
    assert "3 prints" in fingerdesk("convert", f"00417.{ending}", "one.xyt").err
    assert fingerdesk("convert", f"00417.{ending}", "one.xyt", "--number", "2").status == 0


def test_raw_grey_is_read_with_its_size(fingerdesk):
    Path("scan.raw").write_bytes(pixels(2).tobytes())
    assert fingerdesk("inspect", "scan.raw", "--size", "360x420", "--json").lines[0]["pattern"] == "left-loop"


def test_benchmark_times_extraction_and_search(fingerdesk, monkeypatch):
    monkeypatch.setattr("fingerdesk.evaluation.speed.PRINTS", 4)
    (times,) = fingerdesk("benchmark", "--gallery", "50", "--json").lines
    assert (times["gallery"], times["extract_ms"] > 0, times["search_ms"] > 0) == (50, True, True)


def test_an_ambiguous_folder_is_refused_rehearsed_imported_and_undone(fingerdesk, desk, tmp_path):
    for finger, name in enumerate(["101_2", "101_7", "102_2", "102_7"], 1):
        save(tmp_path / "prints" / f"{name}.png", finger)
    asked, pattern = fingerdesk("import", "prints"), ("--pattern", "{person}_{finger}")
    assert (asked.status, '--pattern "{person}_{finger}"' in asked.err) == (1, True)
    rehearsed = fingerdesk("import", "prints", *pattern, "--dry-run", "--json")
    assert [(line["person"], line["change"]) for line in rehearsed.lines] == [("101", None)] * 2 + [("102", None)] * 2
    assert not desk.people()
    (change,) = {line["change"] for line in fingerdesk("import", "prints", *pattern, "--json").lines}
    assert len(desk.people()) == 2
    assert fingerdesk("undo", change).status == 0
    assert not desk.people()


def test_a_rosters_names_are_shown_and_its_corrections_need_update(fingerdesk, desk):
    desk.enroll("1", "Pawel")
    Path("roster.csv").write_text("BMI,ID,Name\n21,1,Paweł\n22,2,Bo\n", "cp1250")
    garbled = fingerdesk("import", "roster.csv")
    assert (garbled.status, "Read as cp1252, a name comes out as 'Pawe³'" in garbled.err) == (1, True)
    assert len(desk.people()) == 1
    shown = fingerdesk("import", "roster.csv", "--encoding", "cp1250")
    assert (shown.status, "rightly: Paweł" in shown.err, "--update" in shown.err) == (1, True, True)
    assert fingerdesk("import", "roster.csv", "--encoding", "cp1250", "--update").status == 0
    assert desk.person("1").name == "Paweł"
