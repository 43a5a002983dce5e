import hashlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk.capture.readers.uareu.frames import BadFrame, decode_frame, key_stream
from tests.capture.readers.simulated_usb import BARE_GLASS, PLAIN_BANDS, key_of, make_frame, on_the_sensor
from tests.support import pixels

PICTURE = on_the_sensor(pixels(1))


def test_the_key_stream_gives_the_recorded_pads():
    pads, state = key_stream(0x544409D6, 8)
    assert (pads.tobytes().hex(), state) == ("17a04103d9a04025", 0x26544409)


@given(
    st.lists(st.tuples(st.sampled_from([0, 2, 4, 6, 0x80, 0x82]), st.integers(1, 19)), max_size=14), st.integers(0, 255)
)
def test_any_mix_of_bands_and_key_changes_is_restored(bands, slot):
    bands = [(2, 20), *bands]
    decoded = decode_frame(make_frame(PICTURE, bands, slot), key_of)
    rows = sum(height for _, height in bands)
    assert np.array_equal(decoded[:rows, :-1], PICTURE[:rows, :-1])  # a scrambled band loses its last byte
    assert (decoded[rows:] == 255).all()


@pytest.mark.parametrize("lost", [1, 3])
def test_a_lost_band_shows_the_rows_after_it(lost):
    decoded = decode_frame(make_frame(PICTURE, [(2, 100), (lost, 10), (2, 180)]), key_of)
    assert np.array_equal(decoded[100:, :-1], np.vstack([PICTURE[110:120], PICTURE[110:]])[:, :-1])


def test_a_plain_frame_asks_for_no_key():
    assert np.array_equal(decode_frame(make_frame(BARE_GLASS, PLAIN_BANDS), None)[:289], BARE_GLASS[:289])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame: frame[:63],
        lambda frame: frame[:-1],
        lambda frame: frame[:4] + bytes(2) + frame[6:],
        lambda frame: frame[:4] + (290).to_bytes(2, "little") + frame[6:] + bytes(384),
        lambda frame: frame[:17] + b"\xff" + frame[18:],
    ],
)
def test_a_bad_frame_is_rejected(spoil):
    with pytest.raises(BadFrame):
        decode_frame(spoil(make_frame(PICTURE)), key_of)


@given(st.binary(max_size=2000))
def test_arbitrary_bytes_give_a_picture_or_a_rejection(data):
    with suppress(BadFrame):
        assert decode_frame(data, key_of).shape == (290, 384)


@given(st.integers(0, 300), st.binary(min_size=58, max_size=58), st.integers(0, 63))
def test_arbitrary_headers_on_a_whole_body_do_too(rows, header, tallest):
    header = bytes(value % (tallest + 1) if place % 2 else value for place, value in enumerate(header))
    with suppress(BadFrame):
        frame = bytes(4) + rows.to_bytes(2, "little") + header + hashlib.shake_128(header).digest(290 * 384)
        assert decode_frame(frame, key_of).shape == (290, 384)
