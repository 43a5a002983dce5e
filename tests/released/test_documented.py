"""What the manual of release 0.1.0 shows keeps working, and so does today's."""

import re
import shlex
from pathlib import Path

import pytest

import fingerdesk as api
from tests.support import PASSPHRASE, ROOT, pixels, save, save_folder

RELEASED_EXAMPLE = """
from fingerdesk import Decision, Desk, Finger, FingerPrints, Sample

with Desk.create("clinic.db", "a long passphrase") as desk:
    print("Keep this safe:", desk.recovery_key)
    touches = [Sample.read(path) for path in ("a1.png", "a2.png", "a3.png")]
    desk.enroll("00417", "Ana", [FingerPrints(Finger.RIGHT_INDEX, touches)])

with Desk.open("clinic.db", "a long passphrase") as desk:
    verdict = desk.identify(Sample.read("a4.png"))
    print(verdict.person.name if verdict.decision is Decision.MATCH else verdict.reason)
    for nominee in verdict.poll.candidates:
        print(nominee.person.id, nominee.votes, nominee.score)
"""


def manual(page):
    return (ROOT / "docs" / page).read_text("utf-8")


@pytest.fixture(autouse=True)
def images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for touch in range(1, 5):
        for name, finger in ("a", 1), ("b", 2), ("c", 3):
            save(tmp_path / f"{name}{touch}.png", finger, touch)


@pytest.mark.parametrize("example", [RELEASED_EXAMPLE, manual("api.md").split("```")[1][6:]], ids=["0.1.0", "today"])
def test_the_apis_example(example, capsys):
    exec(example, {})
    assert re.fullmatch(r"Keep this safe: [-A-Z2-7]{39}\nAna\n00417 3 [\d.]+\n", capsys.readouterr().out)


def test_the_apis_names():
    def finger(position, letter):
        return [api.FingerPrints(position, [api.Sample.read(f"{letter}{touch}.png") for touch in (1, 2)])]

    api.Desk.create("clinic.db", PASSPHRASE).close()
    with api.Desk.open("clinic.db", PASSPHRASE, operator="admin") as desk:
        enrollment = desk.enroll("1", "Ana", finger(api.Finger.RIGHT_INDEX, "a"))
        assert (len(enrollment.enrolled), enrollment.refused) == (2, [])
        desk.enroll("1", "Ana", finger(api.Finger.LEFT_INDEX, "b"), same_person=True)
        desk.enroll("2", "Anna", finger(api.Finger.LEFT_THUMB, "c"))

        probe = api.Sample.of(api.Print(pixels(2, 7)), "probe")
        for verdict in desk.identify(probe, k=3, after=None), desk.verify(probe, "1"):
            assert (verdict.decision, verdict.person) == (api.Decision.MATCH, desk.person("1"))
            assert isinstance(verdict.reason, str)
        assert len(desk.visits("1")) == 1

        desk.edit("2", name="Anne")
        desk.keep_apart("1", "2", "two people")
        desk.check_in("2", "no print")
        desk.join("1", "2")
        assert ([person.id for person in desk.people()], len(desk.visits("1"))) == (["1"], 2)
        desk.erase("1")
        with pytest.raises(api.FingerdeskError, match="Nobody has the ID 1"):
            desk.person("1")
    with pytest.raises(api.UnusablePrint, match="cannot be read"):
        api.Sample.read("absent.png")


def test_the_commands_example(fingerdesk):
    lines = re.findall(r"^    fingerdesk (.*)", manual("commands.md").split("\n## ")[0], re.MULTILINE)
    assert len(lines) >= 5
    assert [fingerdesk(*shlex.split(line)).status for line in lines] == [0] * len(lines)


RELEASED_COMMANDS = [  # in order, each with the JSON keys that were promised
    ("init", ""),
    ("enroll --id 00417 --name Ana --finger right-index a1.png a2.png a3.png", "person enrolled"),
    ("enroll --id 00417 --finger left-index --same-person b1.png", "person enrolled"),
    ("enroll --id 00417 --finger left-index --retake b2.png --dpi 500", "person enrolled"),
    ("import set", ""),
    ("import roster.csv", ""),
    ("identify a4.png --method moments -k 2", "image decision person reason voted candidates"),
    ("identify a4.png b4.png --together", "image decision person reason voted candidates"),
    ("verify --id 00417 a4.png", "decision score"),
    ("inspect a4.png", "image dpi quality core pattern moments minutiae"),
    ("inspect a.raw --size 360x420", "image dpi quality core pattern moments minutiae"),
    ("capture taken.png --reader simulated", ""),
    ("people --search ana", "id name impressions"),
    ("edit --id 9 --name Bob", ""),
    ("check-in --id 9 --reason bandage", ""),
    ("keep-apart --id 104 --other 105 --reason twins", ""),
    ("join --id 104 --other 9", ""),
    *((f"export ana.{ending} --id 00417", "") for ending in ("zip", "an2", "eft", "iso", "ansi")),
    *((f"export {table}.xlsx --table {table}", "") for table in ("people", "visits", "moments", "printed-moments")),
    ("convert a1.png a1.iso --edition 2011", ""),
    ("backup monday.backup", ""),
    ("backup monday.backup", ""),
    ("erase --id 105 --yes", ""),
    ("restore monday.backup", ""),
    ("merge monday.backup", ""),
    ("rebuild", ""),
    ("audit", ""),
    ("operators", ""),
    ("new-recovery-key", ""),
    ("evaluate set --enroll 1 --scores scores.csv", "eer fmr1000 rank1 vote"),
]


def test_the_released_commands_and_their_keys(fingerdesk, tmp_path):
    save_folder(tmp_path / "set", [4, 5], 2)
    Path("roster.csv").write_text("ID,Name\n9,Bo\n")
    Path("a.raw").write_bytes(pixels(1).tobytes())
    for command, keys in RELEASED_COMMANDS:
        ran = fingerdesk(*command.split(), "--json")
        assert (ran.status, bool(ran.lines)) == (0, True), (command, ran.err)
        assert all(line.keys() >= set(keys.split()) for line in ran.lines), command
    (line,) = fingerdesk("identify", "a4.png", "--json").lines
    assert (line["decision"], line["person"], line["voted"]) == ("match", "00417", "00417")
    assert line["candidates"][0].keys() >= {"person", "votes", "score"}
    assert fingerdesk("verify", "--id", "00417", "c1.png").status == 1
    assert fingerdesk("verify", "c1.png").status == 2
