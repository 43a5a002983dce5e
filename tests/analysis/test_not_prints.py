"""Pictures with ridges that can match nobody are unusable, never a stranger's."""

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from fingerdesk import UnusablePrint
from fingerdesk.analysis.reading import to_print
from fingerdesk.analysis.reading.spacing import ridge_spacing
from fingerdesk.files.images import decode_scan
from tests.files.test_images import IMAGE, enlarged, saved
from tests.support import decode_print, pixels


def at_width(image, width):
    return image.ravel()[: image.size // width * width].reshape(-1, width)


def shuffled(image, rows, columns):
    height, width = image.shape[0] // rows * rows, image.shape[1] // columns * columns
    blocks = image[:height, :width].reshape(height // rows, rows, -1, columns).swapaxes(1, 2)
    mixed = np.random.default_rng(0).permutation(blocks.reshape(-1, rows, columns))
    return mixed.reshape(blocks.shape).swapaxes(1, 2).reshape(height, width)


GARBLED = {
    "a pixel too wide": lambda image: at_width(image, image.shape[1] + 1),
    "four too narrow": lambda image: at_width(image, image.shape[1] - 4),
    "half as wide": lambda image: at_width(image, image.shape[1] // 2),
    "rows shuffled": lambda image: shuffled(image, 1, image.shape[1]),
    "bands shuffled": lambda image: shuffled(image, 12, image.shape[1]),
    "blocks shuffled": lambda image: shuffled(image, 32, 32),
    "bytes dropped": lambda image: np.vstack([np.roll(image[y : y + 24], y * y % 197, 1) for y in range(0, 400, 24)]),
}


@pytest.mark.parametrize("how", GARBLED)
def test_a_garbled_frame_is_unusable(how):
    with pytest.raises(UnusablePrint, match="garbled"):
        decode_print(saved(Image.fromarray(GARBLED[how](pixels(2)))))


def photograph(skin, background, scale):
    print_ = np.pad(pixels(2)[:, ::-1], 100, constant_values=248)
    finger = cv2.ellipse(np.zeros_like(print_), (280, 380), (160, 300), 0, 0, 360, 255, -1)[..., None] > 0
    shaded = np.array(skin) * (0.7 + 0.3 * print_[..., None] / 255) * np.linspace(1, 0.8, 560)[:, None]
    return enlarged(Image.fromarray(np.where(finger, shaded, background).astype(np.uint8)), scale)


@pytest.mark.parametrize(
    ("skin", "background", "scale"),
    [
        ((230, 180, 150), (30, 30, 40), 1),
        ((150, 100, 75), (240, 240, 240), 3),
        ((235, 165, 150), (120, 80, 40), 2),
        ((230, 160, 170), (40, 60, 40), 1),
    ],
)
def test_a_photograph_of_a_finger_is_unusable(skin, background, scale):
    with pytest.raises(UnusablePrint, match="photograph of a finger"):
        decode_print(saved(photograph(skin, background, scale), "JPEG"))


@pytest.mark.parametrize(
    ("ink", "paper"), [("black", "burlywood"), ("firebrick", "white"), ("purple", "wheat"), ("black", "pink")]
)
def test_ink_on_tinted_paper_is_no_photograph(ink, paper):
    assert decode_print(saved(ImageOps.colorize(IMAGE, ink, paper))).pixels.shape == (420, 360)


def test_a_cameras_picture_needs_its_resolution():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 4.2
    with pytest.raises(UnusablePrint, match="photograph, so its resolution is unknown"):
        decode_print(data := saved(IMAGE, "JPEG", exif=exif))
    assert decode_print(data, 500).pixels.shape == (420, 360)


def test_what_a_registry_already_holds_stays_readable():
    scan = decode_scan(saved(Image.fromarray(GARBLED["blocks shuffled"](pixels(2)))))
    assert to_print(scan, 500, stored=True).pixels.shape == (416, 352)


def test_fine_ridges_at_1000_dpi_are_not_taken_for_coarse_ones_at_500():
    small_finger = Image.fromarray(pixels(2, pressure=0.6))
    with pytest.raises(UnusablePrint, match="about 1000 dpi"):
        decode_print(saved(enlarged(small_finger, 14 / ridge_spacing(pixels(2)))))
