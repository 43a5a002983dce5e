import cv2
import numpy as np
import pytest

from fingerdesk import Finger, Print, Sample, UnusablePrint
from fingerdesk.analysis.slaps import Box, Segmentation, segment
from fingerdesk.desk.exchange.fingers import read_fingers
from fingerdesk.desk.exchange.importing import import_record
from fingerdesk.files.contents import AS_FOUND
from fingerdesk.files.images import encode_image
from fingerdesk.files.positions import Slap
from fingerdesk.methods import MATCHER
from fingerdesk.methods.sample import Refusal
from tests.analysis.slaps import LEFT, RIGHT, THUMBS, card, slap
from tests.files.test_exchange import image_record
from tests.support import pixels, sample


def whose(taken):
    scores = {finger: MATCHER.score(taken.template, sample(10 + finger).template) for finger in range(1, 11)}
    return next((finger for finger, score in scores.items() if score > 50), None)


def found(image, *how):
    segmentation = segment(Print(np.ascontiguousarray(image)), *how)
    return [(box.finger, whose(Sample.of(segmentation.cut(box)))) for box in segmentation.boxes]


def leaning(image, degrees):
    image = np.pad(image, 250, constant_values=248)
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, 1)
    return cv2.warpAffine(image, turn, image.shape[::-1], borderValue=248)


@pytest.mark.parametrize(
    ("places", "kind", "without", "degrees"),
    [
        (RIGHT, Slap.RIGHT_FOUR, (), 0),
        (LEFT, Slap.LEFT_FOUR, (), 30),
        (LEFT, Slap.LEFT_FOUR, (), 180),
        (LEFT, None, (), 0),
        (THUMBS, Slap.THUMBS, (), 0),
        *((RIGHT, Slap.RIGHT_FOUR, (finger,), 0) for finger in RIGHT),
    ],
)
def test_a_slaps_fingers_are_found_in_position(places, kind, without, degrees):
    assert found(leaning(slap(places, without), degrees), kind) == [(f, f) for f in places if f not in without]


def test_fingers_whose_positions_are_in_doubt_are_left_unnamed_unless_the_absent_ones_are_known():
    assert found(slap(RIGHT, (2, 5)), Slap.RIGHT_FOUR) == [(0, 3), (0, 4)]
    assert found(slap(RIGHT, (2, 5)), Slap.RIGHT_FOUR, (2, 5)) == [(3, 3), (4, 4)]


def test_a_finger_that_is_said_to_be_absent_but_is_there_does_not_shift_the_others_names():
    for absent in RIGHT:
        assert found(slap(RIGHT), Slap.RIGHT_FOUR, [absent]) == [(f, f) for f in RIGHT if f != absent]


def test_four_fingers_are_not_taken_for_two_thumbs():
    with pytest.raises(UnusablePrint, match="shows 4 fingers"):
        found(slap(RIGHT), Slap.THUMBS)


def test_overlapping_boxes_share_no_ink():
    boxes = [Box(Finger(1), 0, 0, 60, 40), Box(Finger(2), 40, 0, 100, 40)]
    (picture := np.full((400, 100), 250, np.uint8))[:40] = 0
    first, second = (Segmentation(picture, boxes).cut(box).pixels[20] for box in boxes)
    assert (list(first[[45, 55]]), list(second[[5, 15]])) == ([0, 250], [250, 0])


def test_a_slaps_finger_that_matches_no_rolled_print_does_not_cost_the_card_that_finger(desk, tmp_path):
    paper = card()
    paper[1990:2410, 3510:3870] = pixels(1)
    (tmp_path / "7.png").write_bytes(encode_image(paper))
    assert [line.code for line in import_record(desk, tmp_path / "7.png") if line.code] == ["poor-print"]
    assert desk.person("7").fingers == list(range(1, 11))


def test_a_card_is_never_one_print_and_gives_each_finger_twice():
    with pytest.raises(UnusablePrint, match=r"more than one|several"):
        Sample.of(Print(card()))
    assert sorted(found(np.rot90(card(without=[4])))) == [(f, f) for f in range(1, 11) if f != 4 for _ in range(2)]


def test_one_call_reads_a_print_a_slap_or_a_records_slap(tmp_path):
    def read(data, *how):
        (tmp_path / "file").write_bytes(data)
        readings = read_fingers(tmp_path / "file", *how)
        return [one.code if isinstance(one, Refusal) else (one.finger, whose(one)) for one in readings]

    assert read(encode_image(pixels(12, 1))) == [(0, 2)]
    assert read(encode_image(slap(RIGHT))) == [(f, f) for f in RIGHT]
    record = image_record(2011, [14], slap(LEFT))
    assert read(record) == [(f, f) for f in LEFT]
    assert read(record, AS_FOUND, Slap.THUMBS) == ["no-such-slap"]
    for image in pixels(12, 1), np.full((500, 500), 255, np.uint8):
        assert read(encode_image(image), AS_FOUND, Slap.RIGHT_FOUR) == ["fingers-not-found"]
