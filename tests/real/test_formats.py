"""Other makers' files, and real interoperation. Run with -s to see the figures."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fingerdesk import Finger, Sample, UnusablePrint
from fingerdesk.analysis.reading import read_one, read_print
from fingerdesk.desk.exchange.fingers import read_fingers
from fingerdesk.desk.exchange.importing import import_folder, import_record
from fingerdesk.evaluation import nbis
from fingerdesk.evaluation.accuracy import evaluate, first_of_each, probe, voted_right
from fingerdesk.files.contents import decode_contents, read_contents
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.minutiae.writing import encode_iso_2005
from fingerdesk.files.positions import Slap
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD
from fingerdesk.runtime import in_parallel
from tests.support import SHARED, needs_shared

pytestmark = needs_shared
FORMATS = SHARED / "formats"
CARD = FORMATS / "an2" / "type-4-tpcard.an2"
SECUGEN = FORMATS / "minutiae" / "secugen_fvc2002_db1_b"


def test_the_wsq_samples_decode_to_their_pixels():
    expected = sorted((FORMATS / "wsq" / "expected_decoded").glob("*/*.webp"))
    assert len(expected) == 14
    for path in expected:
        found = read_print(FORMATS / "wsq" / path.parent.name / f"{path.stem}.wsq").pixels
        assert np.array_equal(found, Image.open(path).convert("L")), path.name


@pytest.mark.parametrize(
    ("name", "steps"),
    [("ansi378v2009", 180), ("ansi378v2009am1", 180), ("iso19794p2v2005", 256), ("iso19794p2v2011", 256)],
)
def test_the_template_samples_give_their_values(name, steps):
    path = FORMATS / "minutiae" / "fingerprintio" / f"{name}-sample.dat"
    parts = read_contents(path).parts
    assert [part.finger for part in parts] == [7, 2]
    for part, finger in zip(parts, json.loads(path.with_suffix(".json").read_text())["fingerprints"], strict=True):
        found = [
            (x, y, round(-angle * steps / (2 * np.pi)) % steps, round(100 * sure), bifurcation)
            for x, y, angle, sure, bifurcation in part.decode().minutiae.tolist()
        ]
        assert found == [
            (m["positionX"], m["positionY"], m["angle"], m["quality"], m["type"] == "BIFURCATION")
            for m in finger["minutiae"]
        ]


@pytest.mark.parametrize(
    ("name", "fingers", "skipped"),
    [
        ("minutiae/biomdi/Appendix-B2_Example.raw", [7, 2], 0),
        ("minutiae/biomdi/Appendix-C2_Example.raw", [7, 2], 0),
        ("minutiae/sourceafis/1_1.ist", [0], 0),
        ("iso19794-4/annexc.fir", [7], 0),
        ("iso19794-4/twofingers.fir", [7, 8], 0),
        ("an2/type-4-slaps.an2", [6, 1, "left-four", "right-four"], 0),
        ("an2/type-14-amp-nqm-utf8.an2", ["thumbs", "right-four", "left-four"], 0),
        ("an2/type-9-14-m1.an2", [8], 1),
        ("an2/type-9-4-iafis.an2", [8], 1),
        ("an2/type-8-sig-fax.an2", [], 1),
    ],
)
def test_each_record_gives_its_fingers_and_lists_what_is_skipped(name, fingers, skipped):
    contents = read_contents(FORMATS / name)
    found = [part.slap.value if part.slap else part.finger for part in contents.parts + contents.slaps if part.decode()]
    assert (found, len(contents.skipped)) == (fingers, skipped)


def test_each_finger_of_a_cards_slaps_is_in_position_and_matches_its_rolled_print():
    rolled = {one.finger: one for one in read_fingers(CARD)[:10]}
    for slap, fingers in (Slap.RIGHT_FOUR, [2, 3, 4, 5]), (Slap.LEFT_FOUR, [10, 9, 8, 7]):
        found = read_fingers(CARD, slap=slap)
        assert [one.finger for one in found] == fingers
        for finger, plain in zip(map(Finger, fingers), found, strict=True):
            scores = {other: MATCHER.score(plain.template, one.template) for other, one in rolled.items()}
            print(f"{finger.slug}: {(own := scores.pop(finger)):.0f}; other fingers at most {max(scores.values()):.0f}")
            assert own >= LOWEST_THRESHOLD > max(scores.values())


def test_a_slap_lacks_the_finger_that_its_record_says_is_amputated():
    path = FORMATS / "an2" / "type-14-amp-nqm-utf8.an2"
    assert read_contents(path).slaps[2].absent == {9}
    assert [one.finger for one in read_fingers(path) if isinstance(one, Sample)] == [6, 1, 2, 3, 4, 5, 10, 8, 7]


def test_jpeg_2000_is_scaled_by_its_tag_and_a_bad_template_is_refused_with_the_reason():
    assert read_print(FORMATS / "jp2" / "img.jp2").pixels.shape == (504, 454)
    with pytest.raises(UnusablePrint, match="version"):
        read_contents(FORMATS / "minutiae" / "fingerprintio" / "ansi378v2004-sample.dat")


def test_a_ten_print_card_is_imported(desk):
    lines = list(import_record(desk, FORMATS / "an2" / "type-4-tpcard.an2"))
    assert sorted(line.outcome for line in lines) == ["enrolled"] * 20
    assert desk.person("type-4-tpcard").fingers == list(range(1, 11))


def test_a_vendors_templates_identify_each_other():
    figures = evaluate(SECUGEN, MATCHER).figures
    print(f"SecuGen's templates: {figures}")
    assert figures["rank1"] >= 95
    assert figures["vote"] >= 92


def test_a_vendors_minutiae_agree_with_ours_in_place_and_direction():
    gaps, turns = [], []
    for path in sorted(SECUGEN.iterdir()):
        theirs, ours = (
            read_one(path).minutiae,
            Sample.read(SHARED / "prints" / "fvc2002_db1_b" / f"{path.stem}.tif").analysis,
        )
        places = theirs["x"] * 388 / 300 + 1j * theirs["y"] * 374 / 400
        directions = np.cos(theirs["angle"]) * 388 / 300 + 1j * np.sin(theirs["angle"]) * 374 / 400
        distances = np.abs(places[:, None] - (ours.origin + ours.minutiae["x"] + 1j * ours.minutiae["y"]))
        gaps += list(distances.min(axis=1))
        turns += list(np.angle(directions / np.exp(1j * ours.minutiae["angle"][distances.argmin(axis=1)]), deg=True))
    agreeing = np.mean((np.array(gaps) < 10) & (np.abs(turns) < 25))
    print(
        f"{agreeing:.1%} of SecuGen's minutiae lie within 10 px and 25 degrees of ours;",
        f"medians {np.median(gaps):.1f} px, {np.median(np.abs(turns)):.1f}",
    )
    assert agreeing > 0.8


def test_nbis_minutiae_identify_people_enrolled_from_images():
    def template(place):
        if enrolled[place]:
            return Sample.read(paths[place]).template
        view = MinutiaeView(0, 504, 480, nbis.minutiae_of(read_print(paths[place]).pixels))
        return Sample.of(decode_contents(encode_iso_2005([view])).parts[0].decode()).template

    paths, fingers = sorted((SHARED / "prints" / "crossmatch").iterdir()), np.arange(51).repeat(8)
    enrolled = first_of_each(fingers, 3)
    right = voted_right(probe(MATCHER, list(in_parallel(template, range(408))), fingers, enrolled, 3), fingers, 3)
    print(f"NBIS's minutiae as probes: {right:.1f}% identified")
    assert right >= 95


def test_a_mislabelled_set_is_imported_without_its_mislabelled_images(desk):
    lines = list(import_folder(desk, SHARED / "prints" / "fcj2020"))
    mislabelled = "101_5_1 101_7_1 102_4_1 102_5_1 102_6_1 103_7_1 111_6_1 114_6_3 124_5_1"  # model-labelled
    assert " ".join(Path(line.source).stem for line in lines if line.code not in ("", "poor-print")) == mislabelled
    assert len(desk.people()) == 35
