import pytest

from fingerdesk import Finger, FingerdeskError
from fingerdesk.desk.exchange.importing import Outcome, import_folder, import_record, import_roster, rehearse
from fingerdesk.files.images import encode_image
from fingerdesk.files.rosters import read_rosters
from fingerdesk.runtime import no_progress
from tests.analysis.slaps import LEFT, RIGHT, slap
from tests.files.test_exchange import WRITERS, image_record, view_of
from tests.files.test_other_systems import SPELLINGS, ZKTECO
from tests.support import prints, sample, save, save_folder


@pytest.fixture
def folder(tmp_path):
    def make(files):
        """From each file's name to the finger that it shows; each is another touch."""
        touches = {}
        for name, finger in files.items():
            touches[finger] = touches.get(finger, -1) + 1
            save(tmp_path / "prints" / f"{name}.png", finger, touches[finger])
        return tmp_path / "prints"

    return make


@pytest.fixture
def roster(tmp_path):
    def make(text):
        (tmp_path / "roster.csv").write_text(text, "utf-8")
        return read_rosters(tmp_path / "roster.csv")[0]

    return make


def enrolled(desk):
    return {person.id: sorted(int(one.finger) for one in person.impressions) for person in desk.people()}


def refused(lines):
    return [line.source.rpartition("prints")[2][1:-4].replace("\\", "/") for line in lines if line.outcome == "refused"]


def test_importing_twice_changes_nothing(desk, tmp_path):
    folder = save_folder(tmp_path / "prints", [1, 2], 2)
    save(folder / "103_1.png", 1, 5)
    first = list(import_folder(desk, folder, progress=no_progress))
    assert [line.outcome for line in first] == [Outcome.ENROLLED] * 4 + [Outcome.REFUSED]
    assert "101" in first[-1].reason
    people = desk.people()
    assert [line.outcome for line in import_folder(desk, folder)] == [Outcome.UNCHANGED] * 4 + [Outcome.REFUSED]
    assert desk.people() == people


@pytest.mark.parametrize(
    ("files", "people"),
    [
        ({"batch1/012_3_1": 1, "batch1/013_3_1": 2}, {"012": [3], "013": [3]}),
        (
            {f"student_0{n}_{touch}": n for n in range(1, 7) for touch in (1, 2)},
            {f"student_0{n}": [0, 0] for n in range(1, 7)},
        ),
        ({"1__M_Left_index_finger": 1, "1__M_Right_index_finger_CR": 2}, {"1": [2, 7]}),
        ({"Ana - left thumb (1)": 1, "Ana - right index (1)": 2}, {"Ana": [2, 6]}),
        ({"Ana/scan 1": 1, "Ana/scan 2": 2}, {"Ana": [0, 0]}),
        ({"Ana/1": 1, "Ana/2": 1, "Ana/3": 1, "Ana/4": 2, "Ana/5": 2}, {"Ana": [0] * 5}),
        ({"ana1": 1, "ana2": 1, "bo1": 2, "bo2": 2}, {"ana": [0, 0], "bo": [0, 0]}),
        ({"7a": 1, "7b": 1, "8a": 2, "8b": 2}, {"7": [0, 0], "8": [0, 0]}),
        ({"left/017": 1, "right/017": 2}, {"017": [0, 0]}),
        ({"7_1_1": 1, "7_2_1": 1, "8_1_1": 2, "8_2_1": 2}, {"7": [1, 1], "8": [1, 1]}),
        ({"am/017": 1, "am/018": 2, "pm/017": 1, "pm/018": 2}, {"017": [0, 0], "018": [0, 0]}),
    ],
    ids=lambda files: next(iter(files)),
)
def test_the_names_and_the_prints_together_say_who_is_in_a_folder(desk, folder, files, people):
    assert (refused(import_folder(desk, folder(files))), enrolled(desk)) == ([], people)


@pytest.mark.parametrize(
    ("files", "pattern", "people"),
    [
        ({"101_2": 1, "101_7": 2, "102_2": 3, "102_7": 4}, "{person}_{finger}", {"101": [2, 7], "102": [2, 7]}),
        (
            {"ward_01_1": 1, "ward_01_2": 1, "ward_02_1": 2},
            "{person}_{impression}",
            {"ward_01": [0, 0], "ward_02": [0]},
        ),
        ({"x_7_a": 1, "x_7_b": 1, "x_8_a": 2, "x_8_b": 2}, "x_{person}_*", {"7": [0, 0], "8": [0, 0]}),
        ({"Kibera/012_3_1": 1, "Kibera/013_4_1": 2}, "{person}_{finger}_{impression}", {"012": [3], "013": [4]}),
    ],
)
def test_an_ambiguous_folder_enrolls_nobody_until_a_pattern_is_given(desk, folder, files, pattern, people):
    with pytest.raises(FingerdeskError, match="--pattern") as asked:
        list(import_folder(desk, path := folder(files)))
    assert pattern in str(asked.value) or pattern.startswith("x")  # no convention has that one
    assert (asked.value.code, enrolled(desk)) == ("ambiguous-names", {})
    assert (refused(import_folder(desk, path, pattern=pattern)), enrolled(desk)) == ([], people)


def test_where_the_prints_leave_no_scheme_the_files_at_fault_are_named(desk, folder):
    with pytest.raises(FingerdeskError, match=r"not the finger that it says \(ana_2, bo_2\)"):
        list(import_folder(desk, folder({"Ana_1": 1, "ana_2": 1, "Bo_1": 2, "bo_2": 2})))


def test_a_pattern_that_the_prints_contradict_enrolls_nobody(desk, tmp_path):
    with pytest.raises(FingerdeskError, match="contradict the pattern"):
        list(import_folder(desk, save_folder(tmp_path / "prints", [1, 2], 2), pattern="{person}"))
    assert not desk.people()


@pytest.mark.parametrize(
    "names", [("right index 1", "right index 2", "R-Index"), ("RI_1", "RI_2", "RI_3"), ("a", "b", "c")]
)
def test_a_strangers_print_in_a_persons_folder_is_refused(desk, folder, names):
    path = folder({f"Ana/{name}": finger for name, finger in zip(names, (1, 1, 2), strict=True)})
    assert refused(import_folder(desk, path)) == [f"Ana/{names[2]}"]
    assert desk.identify(sample(2, 5)).person is None


@pytest.mark.parametrize("names", [("Class A/7", "Class B/7"), ("Class A/Ana/scan 1", "Class B/Ana/scan 2")])
def test_namesakes_in_two_folders_are_not_one_person(desk, folder, names):
    assert refused(import_folder(desk, folder({names[0]: 1, names[1]: 2}))) == [names[1]]
    assert desk.identify(sample(2, 5)).person is None


def test_the_record_says_which_of_two_prints_is_the_strangers(desk, folder):
    desk.enroll("Ana", "", prints(1, [5]) + prints(3, [5], Finger.LEFT_THUMB))
    path = folder({"Ana/right index 1": 2, "Ana/right index 2": 1, "Ana/left thumb": 3})
    assert (refused(import_folder(desk, path)), enrolled(desk)) == (["Ana/right index 1"], {"Ana": [2, 2, 6, 6]})


def test_a_neighbours_finger_is_left_out_only_where_another_shows_them_to_be_two_people(desk, folder):
    desk.enroll("Bo", "", prints(1, [5]) + prints(2, [5], Finger.LEFT_THUMB))
    path = folder({"Ana/right index": 1, "Ana/left thumb": 3, "Cy/left thumb": 2, "Cy/left ring": 4})
    assert refused(import_folder(desk, path)) == ["Ana/right index", "Cy/left ring", "Cy/left thumb"]


def test_an_import_is_undone_as_a_whole_and_a_rehearsal_saves_nothing(desk, tmp_path, roster):
    desk.enroll("101", "Ana")
    path = save_folder(tmp_path / "prints", [1, 2], 2)
    rehearsed = rehearse(desk, import_folder(desk, path))
    assert enrolled(desk) == {"101": []}
    assert list(import_folder(desk, path, batch=77)) == rehearsed
    list(import_roster(desk, roster("ID,Name\n101,Anna\n9,Bo\n"), update=True, batch=77))
    desk.undo(77)
    assert (enrolled(desk), desk.person("101").name) == ({"101": []}, "Ana")


def test_one_id_on_two_rows_is_one_person_only_if_the_prints_or_the_fingers_say_so(desk, folder, roster):
    folder({"a": 1, "b": 2, "c": 1, "d": 3, "e": 4})
    rows = "1,,prints/a.png", "1,,prints/b.png", "1,,prints/c.png", "2,1,prints/d.png", "2,6,prints/e.png"
    lines = list(import_roster(desk, roster("\n".join(["ID,Finger,Image", *rows]))))
    assert (refused(lines), lines[1].code, enrolled(desk)) == (["b"], "id-repeated", {"1": [0, 0], "2": [1, 6]})


@pytest.mark.parametrize(("heading", "first"), [("FINGERID", 2), ("Finger index", 2), ("Finger", 0)])
def test_another_systems_numbers_tell_fingers_apart_but_do_not_name_them(desk, folder, roster, heading, first):
    folder({"a": 1, "b": 2, "c": 3})
    rows = f"USERID,{heading},Image\n1,{first},prints/a.png\n1,6,prints/b.png\n1,6,prints/c.png"
    assert (refused(import_roster(desk, roster(rows))), enrolled(desk)) == (["c"], {"1": [0, 0]})


def test_ids_that_differ_by_case_or_zeros_never_become_two_people(desk, roster):
    desk.enroll("00017", "Ana")
    lines = import_roster(desk, roster("ID,Name\n17,Ana\nab12,Bo\nAB12,Cy\n"))
    assert [(line.person, line.code) for line in lines] == [("AB12", "bad-row"), ("17", "similar-id"), ("ab12", "")]


def test_a_corrected_roster_shows_its_changes_and_applies_them_when_told(desk, folder, roster):
    desk.enroll("1", "Jose", notes="ward 2")
    desk.enroll("2", "Bo", prints(1))
    folder({"stranger": 2})
    corrected = roster("ID,Name,Notes,Image\n1,José,,\n2,Cy,,prints/stranger.png\n")
    first, *_ = import_roster(desk, corrected)
    assert (first.outcome, "'Jose' becomes 'José'" in first.reason, desk.person("1").name) == ("refused", True, "Jose")
    assert [line.outcome for line in import_roster(desk, corrected, update=True)] == ["updated", "refused", "refused"]
    assert [(person.name, person.notes) for person in desk.people()] == [("José", "ward 2"), ("Bo", "")]


@pytest.mark.parametrize("spelling", ["standard", "SQL Server's hex"])
def test_a_table_of_templates_enrolls_them_and_never_shows_one(desk, roster, spelling):
    template = WRITERS[".iso 2005"]([view_of(1)])
    cells = [SPELLINGS[spelling](data).decode() for data in (template, ZKTECO, template[:-40])] + ["!" + "x" * 300]
    table = "".join(f"{number},{cell}\n" for number, cell in enumerate(cells, 1))
    lines = list(import_roster(desk, roster(f"user_id,fingerprint\n{table}")))
    assert [line.code for line in lines] == ["", "proprietary-template", "damaged-file", "unknown-format"]
    assert not any(cell[20:50] in str(lines) for cell in cells)
    assert desk.identify(sample(1, 5)).person.id == "1"


def test_slaps_are_split_in_a_record_and_in_a_folder(desk, tmp_path):
    (tmp_path / "7.fir").write_bytes(image_record(2011, [13], slap(RIGHT)))
    (tmp_path / "prints").mkdir()
    (tmp_path / "prints" / "8 left four.png").write_bytes(encode_image(slap(LEFT, without=[9])))
    lines = [*import_record(desk, tmp_path / "7.fir"), *import_folder(desk, tmp_path / "prints")]
    assert (refused(lines), enrolled(desk)) == ([], {"7": [2, 3, 4, 5], "8": [7, 8, 10]})
    assert {one.kind for one in desk.person("7").impressions} == {"slap"}
