import pytest

from fingerdesk import FingerdeskError
from fingerdesk.files.folders import labelled_images


@pytest.mark.parametrize(
    ("name", "person", "finger"),
    [
        ("101_1.tif", "101", 0),
        ("012_3_1.TIF", "012", 3),
        ("001_10_2.png", "001", 10),
        ("van_der_berg_2_1.png", "van_der_berg", 2),
        ("ward_17_1.png", "ward_17", 0),
        ("Jose\u0301.jpg", "Jos\u00e9", 0),
        ("00417/IMG_2_0001.png", "00417", 0),
        ("00417/00417_7_1.png", "00417", 7),
        ("00417/Left Thumb 2.png", "00417", 6),
    ],
)
def test_a_name_says_whose_finger_it_is(tmp_path, name, person, finger):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    assert [(image.person, image.finger) for image in labelled_images(tmp_path)] == [(person, finger)]


def test_impressions_come_in_natural_order_without_the_systems_clutter(tmp_path):
    for name in "1_10.png", "1_2.png", "._1_2.png", "Thumbs.db":
        (tmp_path / name).touch()
    assert [image.path.name for image in labelled_images(tmp_path)] == ["1_2.png", "1_10.png"]


def test_a_folder_without_images_is_an_error(tmp_path):
    with pytest.raises(FingerdeskError, match="no image files"):
        labelled_images(tmp_path)
