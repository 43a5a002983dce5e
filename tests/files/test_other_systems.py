"""What other systems and capture programs export."""

import base64
import json
import struct
from contextlib import suppress
from datetime import date

import nistitl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fingerdesk import Finger, UnusablePrint
from fingerdesk.files.encoded import unwrapped
from fingerdesk.files.images import encode_image
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.transactions import TYPE_4_HEADER, encode_transaction
from tests.files.test_exchange import WRITERS, decoded, image_record, view_of
from tests.support import pixels

ZKTECO = b"\x4c\x05SS21\0\0" + bytes(range(200))
DIGITALPERSONA = bytes.fromhex("00f87f01c82ae3735cc04137") + bytes(range(200))
SPELLINGS = {
    "standard": base64.b64encode,
    "URL-safe, unpadded": lambda data: base64.urlsafe_b64encode(data).rstrip(b"="),
    "in lines": lambda data: base64.encodebytes(data).replace(b"\n", b"\r\n"),
    "a URI": lambda data: b"data:image/png;charset=utf-8;base64," + base64.b64encode(data),
    "a JSON string": lambda data: json.dumps(base64.encodebytes(data).decode()).replace("/", "\\/").encode(),
    "from PowerShell": lambda data: (base64.b64encode(data).decode() + "\r\n").encode("utf-16"),
    "from Notepad": lambda data: base64.b64encode(data).decode().encode("utf-8-sig"),
    "from certutil": lambda data: b"-----BEGIN DATA-----\n%s-----END DATA-----\n" % base64.encodebytes(data),
    "in XML": lambda data: (
        b'<?xml version="1.0"?><Fid><Bytes>%s</Bytes><Format>1</Format></Fid>' % base64.b64encode(data)
    ),
    "from Python": lambda data: repr(base64.b64encode(data)).encode(),
    "twice": lambda data: base64.b64encode(base64.b64encode(data)),
    "hex": lambda data: data.hex().encode(),
    "SQL Server's hex": lambda data: b"0x" + data.hex().upper().encode(),
    "PostgreSQL's hex": lambda data: b"\\x" + data.hex().encode(),
    "hex in pairs": lambda data: data.hex(" ").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_print_written_as_text_is_read(spelling):
    spell, template = SPELLINGS[spelling], WRITERS[".iso 2005"]([view_of(1)])
    assert np.array_equal(decoded(spell(encode_image(pixels(1))))[0].pixels, pixels(1))
    assert decoded(spell(template))[0].minutiae.tolist() == decoded(template)[0].minutiae.tolist()


def test_base64_whose_pluses_a_web_form_made_spaces_is_read():
    image = encode_image(pixels(1))
    assert unwrapped(base64.b64encode(image).replace(b"+", b" ")) == image


@given(st.sampled_from(list(SPELLINGS)), st.binary(min_size=40, max_size=300))
def test_any_binary_file_comes_back_from_any_spelling(spelling, data):
    assert unwrapped(SPELLINGS[spelling](b"\x89\xff" + data)) == b"\x89\xff" + data


@pytest.mark.parametrize("header", [b"", b"\x55\xaa" * 6, bytes(1078)])
@pytest.mark.parametrize("depth", ["8", "4", "4, low first", "<u2", ">u2", "8 in base64"])
def test_a_sensors_frame_is_read_with_its_size(header, depth):
    grey = pixels(1)
    left, right = grey[:, ::2] >> 4, grey[:, 1::2] >> 4
    deep = grey.astype(np.uint16) * 16
    data = {"4": left << 4 | right, "4, low first": right << 4 | left, "<u2": deep, ">u2": deep.byteswap()}
    frame = header + data.get(depth, grey).tobytes()
    (read,) = decoded(base64.b64encode(frame) if "base64" in depth else frame, None, (360, 420))
    assert np.abs(read.pixels.astype(int) - grey).max() < 16


def test_a_stated_size_leaves_other_files_alone():
    assert decoded(encode_image(pixels(1)), None, (256, 288))[0].pixels.shape == (420, 360)


@pytest.mark.parametrize(
    ("make", "code", "words"),
    [
        (lambda: ZKTECO, "proprietary-template", "ZKTeco"),
        (lambda: base64.urlsafe_b64encode(DIGITALPERSONA), "proprietary-template", "DigitalPersona"),
        (lambda: WRITERS[".iso 2005"]([view_of(1)])[28:-2], "bare-minutiae", "bare minutiae"),
        (lambda: bytes([90, 120, 0x55, 30, 40, 0x9F] * 12), "bare-minutiae", "bare minutiae"),
        (lambda: b"x,y,angle\n" + b"101,52,1.57\n" * 30, "bare-minutiae", "bare minutiae"),
        (lambda: json.dumps([{"x": 5, "y": 70, "angle": 3}] * 30).encode(), "bare-minutiae", "bare minutiae"),
        (lambda: np.random.default_rng(0).bytes(512), "unknown-format", "maker's own template"),
    ],
)
def test_what_only_its_maker_can_match_is_named_with_what_to_export(make, code, words):
    with pytest.raises(UnusablePrint, match=f"{words}.*Export the image, or an ISO") as refusal:
        decoded(make())
    assert refusal.value.code == code


def incits_381(positions, image, compression=0):
    iso = image_record(2005, positions, image, compression)
    return iso[:8] + (len(iso) + 4).to_bytes(6) + b"\x00\x33\x05\x02" + iso[14:]


@pytest.mark.parametrize("compression", [0, 2])
def test_an_incits_381_record_gives_its_images(compression):
    scans = decoded(incits_381([2, 7], pixels(1), compression))
    assert [(scan.pixels.shape, scan.tag) for scan in scans] == [((420, 360), (500, 500))] * 2


def test_a_records_packed_pixels_are_unpacked():
    grey = pixels(1) >> 4
    record = bytearray(image_record(2005, [2], grey[:, ::2] << 4 | grey[:, 1::2]))
    record[28:30], record[41:43] = b"\x04\x01", (360).to_bytes(2)
    assert np.array_equal(decoded(bytes(record))[0].pixels, grey * 17)


def test_views_are_written_in_order_of_finger_and_view():
    views = [MinutiaeView(position, 360, 420, view_of(1).minutiae[:0]) for position in (7, 2, 7, 1)]
    data = WRITERS[".ansi 2009"](views)
    assert [tuple(data[start : start + 2]) for start in range(21, len(data), 19)] == [(1, 0), (2, 0), (7, 0), (7, 1)]


def test_a_transactions_type_has_three_or_four_letters():
    (message := nistitl.Message()).parse(encode_transaction("1", "", [(Finger(2), date.today(), pixels(1))]))
    assert len(message[0].TOT) in (3, 4)


def test_a_type_4_image_has_the_transmitting_resolution_however_it_was_scanned():
    (message := nistitl.Message()).parse(encode_transaction("1", "", []))
    message[0].NSR, message[0].NTR = "39.37", "19.69"
    message += (record := nistitl.BinaryRecord(4))
    record.IDC = 1
    record.value = struct.pack(TYPE_4_HEADER, 1, b"\x02" + b"\xff" * 5, 1, 360, 420, 0) + pixels(1).tobytes()
    assert decoded(bytes(message.NIST))[0].tag == (500, 500)


@settings(max_examples=600)
@given(
    st.sampled_from(list(SPELLINGS)),
    st.sampled_from([ZKTECO, incits_381([2], pixels(1)[200:208, 200:208]), bytes(range(64))]),
    st.lists(st.tuples(st.integers(0, 120), st.integers(0, 255)), max_size=3),
    st.booleans(),
    st.none() | st.tuples(st.integers(0, 12), st.integers(0, 12)),
)
def test_altered_text_and_frames_give_prints_or_a_clear_error(spelling, file, changes, as_text, size):
    data = bytearray(SPELLINGS[spelling](file) if as_text else file)
    for place, value in changes:
        data[place % len(data)] = value
    with suppress(UnusablePrint):
        assert all(0 < found.pixels.size < 10**4 for found in decoded(bytes(data), None, size))
