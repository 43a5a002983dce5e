from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter, ImageOps

from fingerdesk import Sample, UnusablePrint
from fingerdesk.analysis.reading import read_print
from fingerdesk.analysis.reading.spacing import ridge_spacing
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import threshold
from tests.support import decode_print, pixels, sample

IMAGE = Image.fromarray(pixels(2))


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def enlarged(image, across, down=None):
    return image.resize((round(image.width * across), round(image.height * (down or across))), Image.Resampling.BICUBIC)


def mirrored_with_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 2
    return saved(ImageOps.mirror(image), "JPEG", exif=exif)


def on_a_page(image):
    page = Image.new("L", (2400, 3000), 248)
    page.paste(image, (1500, 700))
    return saved(page, compress_level=1)


AS_PEOPLE_SAVE_IT = {
    "screen tag": lambda image: saved(image, "BMP", dpi=(72, 72)),
    "an editor's 300 dpi tag": lambda image: saved(image, dpi=(300, 300)),
    "1000 dpi": lambda image: saved(enlarged(image, 2), "TIFF", dpi=(1000, 1000)),
    "oblong pixels": lambda image: saved(enlarged(image, 1.2, 2), dpi=(600, 1000)),
    "colour JPEG": lambda image: saved(ImageOps.colorize(image, "navy", "beige"), "JPEG"),
    "12 bits in 16": lambda image: saved(Image.fromarray(np.asarray(image).astype(np.uint16) * 16), "TIFF"),
    "ink on transparency": lambda image: saved(Image.merge("LA", [Image.new("L", image.size), ImageOps.invert(image)])),
    "palette": lambda image: saved(image.convert("RGB").quantize(16), "GIF"),
    "bilevel": lambda image: saved(
        Image.fromarray(np.asarray(image) > np.asarray(image.filter(ImageFilter.BoxBlur(12))) - 6.0), "TIFF"
    ),
    "negative": lambda image: saved(ImageOps.invert(image)),
    "on a black canvas": lambda image: saved(ImageOps.expand(image, 40, fill=0)),
    "exif": mirrored_with_exif,
    "page": on_a_page,
}


@pytest.mark.parametrize("way", AS_PEOPLE_SAVE_IT)
def test_a_print_matches_however_it_was_saved(way):
    taken = Sample.of(decode_print(AS_PEOPLE_SAVE_IT[way](IMAGE)))
    assert MATCHER.score(taken.template, sample(2, 1).template) > threshold(1_000_000)


def test_an_untagged_resolution_is_asked_for():
    with pytest.raises(UnusablePrint, match=r"resolution.*about (900|1000|1100) dpi"):
        decode_print(saved(enlarged(IMAGE, 2)))
    assert decode_print(saved(enlarged(IMAGE, 2), dpi=(72, 72)), dpi=1000).pixels.shape == (420, 360)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "empty"),
        (lambda: b"ID,Name\n", "not an image"),
        (lambda: saved(IMAGE)[:5000], "cut short"),
        (lambda: saved(IMAGE, "TIFF", save_all=True, append_images=[IMAGE]), "several pages"),
        (lambda: saved(Image.new("1", (7000, 7000))), "40 megapixels"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(make, reason):
    with pytest.raises(UnusablePrint, match=reason):
        decode_print(make())


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in tmp_path / "gone.png", tmp_path:
        with pytest.raises(UnusablePrint, match="cannot be read"):
            read_print(path)


@given(st.sampled_from(["PNG", "TIFF", "BMP", "JPEG", "GIF"]), st.integers(0, 199), st.integers(0, 255))
def test_an_altered_file_gives_a_print_or_a_refusal(kind, place, value):
    data = bytearray(saved(IMAGE.crop((100, 100, 164, 164)), kind))
    data[place] = value
    with suppress(UnusablePrint):
        assert decode_print(bytes(data)).pixels.dtype == np.uint8


def test_an_editors_tag_is_believed_only_where_the_ridges_rule_out_500_dpi():
    def with_spacing(pixels_apart):
        return saved(enlarged(IMAGE, pixels_apart / ridge_spacing(np.asarray(IMAGE))), dpi=(300, 300))

    assert decode_print(with_spacing(5.2)).original_dpi == 300
    assert decode_print(with_spacing(8.5)).original_dpi == 500
    with pytest.raises(UnusablePrint, match="tag says 300 dpi, but its ridges would also fit 500"):
        decode_print(with_spacing(6.8))
