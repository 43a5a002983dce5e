from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fingerdesk import FingerdeskError
from fingerdesk.files.finger_names import finger_of
from fingerdesk.files.folders import labelled_images
from fingerdesk.files.folders.conventions import possible_schemes
from fingerdesk.files.folders.patterns import Pattern
from fingerdesk.files.positions import Slap


def folder_of(tmp_path, names):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    "expected",
    [
        {"101_1": "101 0", "101_2": "101 0"},
        {"012_3_1": "012 3", "012_10_2": "012 10"},
        {"012-3-1": "012 3", "013-4-1": "013 4"},
        {"p12_f3_i1": "p12 3", "p13_f4_i1": "p13 4"},
        {"101_1": "101 0", "102_1": "102 0", "012_3_1": "012 3"},
        {"van_der_berg_2_1": "van_der_berg 2", "li_2_1": "li 2"},
        {"ward_17_1": "ward_17 0"},
        {"Jose\u0301": "Jos\u00e9 0", "Bo": "Bo 0"},
        {"Ana": "Ana 0", "Ana (2)": "Ana 0", "Bo Li": "Bo Li 0", "Bo Li (2)": "Bo Li 0"},
        {"Ana_scan1": "Ana 0", "Ana_scan2": "Ana 0", "Bo_scan1": "Bo 0"},
        {"batch1/012_3_1": "012 3", "batch1/013_3_1": "013 3"},
        {"2027-01-02/Session 1/17_1": "17 0", "2027-01-03/Session 2/18_1": "18 0"},
        {"student_01_1": "student_01 0", "student_06_2": "student_06 0"},
        {"ward_09_1": "ward_09 0", "ward_10_1": "ward_10 0", "ward_10_2": "ward_10 0", "ward_11_1": "ward_11 0"},
        {"student_01": "student_01 0", "student_02": "student_02 0"},
        {"1__M_Left_index_finger": "1 7", "1__M_Right_index_finger_CR": "1 2", "2__F_Left_little_finger": "2 10"},
        {"Ana - left thumb (1)": "Ana 6", "Ana - right index (1)": "Ana 2", "Bo Little - left thumb": "Bo Little 6"},
        {"Ana_Little_left_thumb": "Ana_Little 6", "Bo_ThumbRight_2": "Bo 1"},
        {"left thumb - Ana": "Ana 6", "right ring - Bo Li": "Bo Li 4"},
        {"17_RI_1": "17 2", "17_LT_1": "17 6", "18_RI_2": "18 2"},
        {"17RT1": "17 1", "18LI2": "18 7"},
        {"101L_1": "101 0", "101R_1": "101 0", "102L_1": "102 0"},
        {"101_L_1": "101 0", "101_R_1": "101 0"},
        {"Lote 1/1": "1 0", "Lote 1/2": "2 0"},
        {"RM001": "RM001 0", "RM002": "RM002 0"},
        {"fp_012_1": "012 0", "fp_013_1": "013 0"},
        {"012_finger1": "012 1", "012_finger7": "012 7"},
        {"Ana_thumb_1": "Ana 0", "Ana_index_1": "Ana 0"},
        {"017 Ana Diallo_1": "017 0", "018 Bo_1": "018 0"},
        {"00417/IMG_2_0001": "00417 0", "00417/Left Thumb 2": "00417 6"},
        {"00417/00417_7_1": "00417 7", "00418/00418_2_1": "00418 2"},
        {"Ana/2_1": "Ana 2", "Bo/2_1": "Bo 2"},
        {"Ana/R2": "Ana 2", "Ana/L1": "Ana 6"},
        {"scans/Ana/left/thumb": "Ana 6", "scans/Bo/right/index": "Bo 2"},
        {"Ana/101_1": "Ana 0", "Ana/101_2": "Ana 0", "Bo/102_1": "Bo 0"},
        {"right index/Ana": "Ana 2", "left thumb/Ana": "Ana 6"},
    ],
    ids=lambda expected: next(iter(expected)),
)
def test_one_scheme_says_whose_finger_each_file_is(tmp_path, expected):
    found = labelled_images(folder_of(tmp_path, [f"{name}.TIF" for name in expected]))
    assert {i.path.relative_to(tmp_path).as_posix()[:-4]: f"{i.person} {int(i.finger)}" for i in found} == expected
    assert possible_schemes(list(expected))[0].sure


@pytest.mark.parametrize(
    "names",
    [
        ["ward_01_1", "ward_02_1", "clinic_01_1"],
        ["Ana_1_1", "Ana_2_1"],
        ["Kibera/012_3_1", "Kibera/013_4_1"],
        ["Kibera/Ana/1", "Kibera/Bo/1"],
        ["Kibera/Kibera_012_1", "Kibera/Kibera_013_1"],
        ["2024_01_1", "2024_02_1"],
        ["2024_0417", "2024_0418"],
        ["101_a", "101_b", "102_a", "102_b"],
        [f"{who}_{finger}_1" for who in ("Ana", "Bo Li") for finger in ("jempol kiri", "telunjuk kanan")],
        ["Kibera/1_1", "Kibera/2_1", "Mathare/3_1"],
        ["5B/1_2_1", "5B/2_2_1"],
        ["101a", "101b", "102a", "102b"],
        ["IMG_0001", "IMG_0002"],
    ],
    ids=lambda names: names[0],
)
def test_names_that_could_be_meant_two_ways_are_not_taken_on_trust(names):
    assert not any(scheme.sure for scheme in possible_schemes(names))


@pytest.mark.parametrize(
    ("pattern", "path", "label"),
    [
        ("{finger}-{person}.png", "a/7-0417", ("0417", "", 7, None, False)),
        ("{person} {name}\\*", "17 Ana_Diallo/b/right four", ("17", "Ana Diallo", 0, Slap.RIGHT_FOUR, True)),
        ("{person}/{impression}", "2027/Ana/3", ("Ana", "", 0, None, False)),
        ("{person}_{finger}", "Ana_11", None),
    ],
)
def test_a_pattern_names_the_parts_of_a_path(pattern, path, label):
    assert Pattern(pattern).label(path) == label


@pytest.mark.parametrize("pattern", ["", "{finger}", "{person}{person}", "{person}_{id}", "{person}[", "[{person}]"])
def test_a_bad_pattern_is_explained(pattern):
    with pytest.raises(FingerdeskError, match=r"has \{person\} once"):
        Pattern(pattern).label("a")


@pytest.mark.parametrize(
    ("text", "finger"),
    [
        ("R. Index", 2),
        ("LeftHandRingFinger", 9),
        ("índice izquierdo", 7),
        ("little (L)", 10),
        ("LL", 10),
        ("toe", None),
    ],
)
def test_a_finger_is_known_however_it_is_written(text, finger):
    assert finger_of(text) == finger


PIECES = st.lists(
    st.sampled_from([*"_- /()[]{}*.\\é1", "07", "Ana", "left", "thumb", "RI", "scan"]), min_size=1, max_size=8
)


@settings(max_examples=300)
@given(st.lists(PIECES.map("".join), min_size=1, max_size=5), PIECES.map("".join))
def test_any_names_and_pattern_give_people_or_a_clear_error(names, text):
    for scheme in possible_schemes(names):
        assert any(map(scheme.pattern.label, names))
    with suppress(FingerdeskError):
        assert all(label.person for label in map(Pattern(f"{text}{{person}}").label, names) if label)


def test_impressions_come_in_natural_order_without_the_systems_clutter(tmp_path):
    folder_of(tmp_path, ["1_10.png", "1_2.png", "._1_2.png", "Thumbs.db", "readme.txt"])
    assert [image.path.name for image in labelled_images(tmp_path)] == ["1_2.png", "1_10.png"]


def test_a_folder_without_images_is_an_error(tmp_path):
    with pytest.raises(FingerdeskError, match="no image files"):
        labelled_images(tmp_path)
