import struct
import tracemalloc
from contextlib import suppress
from datetime import date
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fingerdesk import Finger, Sample, UnusablePrint
from fingerdesk.desk.exchange.converting import TEMPLATES
from fingerdesk.files.contents import ReadOptions, decode_contents, only_part
from fingerdesk.files.images import encode_image
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.transactions import encode_transaction
from fingerdesk.methods import MATCHER
from fingerdesk.model.prints import MINUTIA
from tests.support import pixels, sample

WRITERS = {
    f"{ending} {edition}": write for ending, editions in TEMPLATES.items() for edition, write in editions.items()
}
STANDARDS = [name for name in WRITERS if "xyt" not in name]

minutia = st.tuples(
    st.integers(0, 499),
    st.integers(0, 599),
    st.floats(-np.pi, np.pi),
    st.integers(1, 100).map(lambda q: q / 100),
    st.booleans(),
)
views = st.builds(
    MinutiaeView,
    st.integers(0, 10),
    st.just(500),
    st.just(600),
    st.lists(minutia, max_size=40).map(lambda rows: np.array(rows, MINUTIA)),
)


def decoded(data, *read_options):
    return [part.decode() for part in decode_contents(data, ReadOptions(*read_options)).parts]


def turn_between(a, b):
    return np.abs(np.angle(np.exp(1j * (a["angle"] - b["angle"])), deg=True)).max(initial=0)


def view_of(finger, touch=0):
    return MinutiaeView(2, 360, 420, sample(finger, touch).minutiae)


@given(st.sampled_from(STANDARDS), st.lists(views, min_size=1, max_size=4))
def test_a_template_round_trips(standard, written):
    data = WRITERS[standard](written)
    read = decoded(data)
    for before, after in zip(sorted(written, key=lambda view: view.position), read, strict=True):
        assert (before.position, before.width, before.height) == (after.position, after.width, after.height)
        assert (
            before.minutiae[["x", "y", "confidence", "bifurcation"]].tolist()
            == after.minutiae[["x", "y", "confidence", "bifurcation"]].tolist()
        )
        assert turn_between(before.minutiae, after.minutiae) <= 1.001
    assert WRITERS[standard](read) == data


@given(views.filter(lambda view: len(view.minutiae) and (np.sin(view.minutiae["angle"]) > 0.1).any()))
def test_xyt_round_trips_up_to_a_shift(view):
    (read,) = decoded(b"\xef\xbb\xbf" + WRITERS[".xyt None"]([view]).replace(b"\n", b"\r\n"))
    assert np.ptp(read.minutiae["y"] - view.minutiae["y"]) == np.abs(read.minutiae["x"] - view.minutiae["x"]).max() == 0
    assert turn_between(view.minutiae, read.minutiae) <= 0.501


def test_each_format_writes_its_own_angle_and_axis():
    pointing_up = [MinutiaeView(7, 100, 200, np.array([(10, 20, -np.pi / 2, 0.5, True)], MINUTIA))]
    assert WRITERS[".iso 2005"](pointing_up)[-8:-2] == bytes([0x80, 10, 0, 20, 64, 50])
    assert WRITERS[".ansi 2004"](pointing_up)[-8:-2] == bytes([0x80, 10, 0, 20, 45, 50])
    assert WRITERS[".xyt None"](pointing_up) == b"10 180 270 50\n"


def test_xyt_in_the_m1_convention_is_recognised():
    text = "".join(
        f"{x:.0f} {y:.0f} {int(-np.degrees(angle) % 360) // 2} 50\n" for x, y, angle, *_ in sample(1).minutiae
    )
    assert turn_between(decoded(text.encode())[0].minutiae, sample(1).minutiae) < 2.01


def test_a_template_at_another_resolution_is_scaled():
    data = WRITERS[".iso 2005"]([view_of(1)]).replace(struct.pack(">HH", 197, 197), struct.pack(">HH", 394, 394))
    assert decoded(data)[0].minutiae["x"] == pytest.approx(view_of(1).minutiae["x"] / 2, abs=0.5)


@given(
    st.text(min_size=1, max_size=20), st.text(max_size=20), st.lists(st.sampled_from(Finger), min_size=1, max_size=3)
)
def test_a_transaction_round_trips(person_id, name, fingers):
    image = pixels(1)[100:140, 100:150]
    contents = decode_contents(
        encode_transaction(person_id, name, [(finger, date(2027, 1, 2), image) for finger in fingers])
    )
    assert (contents.id, contents.name, [part.finger for part in contents.parts]) == (person_id, name, fingers)
    assert np.array_equal(contents.parts[-1].decode().pixels, image)


def image_record(edition, positions, image=None, compression=0):
    image = pixels(1) if image is None else image
    height, width = image.shape
    data = image.tobytes() if compression == 0 else encode_image(image, ".wsq")
    if edition == 2005:
        body = b"".join(
            struct.pack(">IBBBBBHHx", 14 + len(data), p, 1, 1, 50, 0, width, height) + data for p in positions
        )
        return (
            b"FIR\x00010\x00"
            + struct.pack(">2xI2xHBB4HBB2x", 32 + len(body), 31, len(positions), 2, *[197] * 4, 8, compression)
            + body
        )
    header = ">I14xBBxB4HBBxHHI"
    body = b"".join(
        struct.pack(header, 41 + len(data), 0, p, 1, *[500] * 4, 8, compression, width, height, len(data)) + data
        for p in positions
    )
    return b"FIR\x00020\x00" + struct.pack(">IHxB", 16 + len(body), len(positions), len(positions)) + body


@pytest.mark.parametrize("edition", [2005, 2011])
def test_an_image_record_gives_its_fingers_and_lists_the_rest(edition):
    contents = decode_contents(image_record(edition, [7, 13, 21]))
    assert (only_part(contents).finger, list(contents.skipped.values())) == (7, ["It is a palm."])
    assert [part.slap.value for part in contents.slaps] == ["right-four"]
    assert np.array_equal(only_part(contents).decode().pixels, pixels(1))
    assert (
        MATCHER.score(Sample.of(decoded(image_record(edition, [2], compression=2))[0]).template, sample(1).template)
        > 100
    )
    with pytest.raises(UnusablePrint, match="holds 2 prints"):
        only_part(decode_contents(image_record(edition, [2, 7])))


def test_raw_grey_needs_its_size():
    assert np.array_equal(decoded(pixels(1).tobytes(), None, (360, 420))[0].pixels, pixels(1))
    with pytest.raises(UnusablePrint, match="give its size"):
        decoded(pixels(1).tobytes())
    with pytest.raises(UnusablePrint, match="151,200 bytes, which is not 360 x 421"):
        decoded(pixels(1).tobytes(), None, (360, 421))


@cache
def specimens():
    small = pixels(1)[200:216, 200:216]
    records = [
        image_record(2005, [1, 2], small),
        image_record(2011, [1, 2], small),
        encode_transaction("1", "A", [(Finger(2), date.today(), small)]),
    ]
    return [write([view_of(1), view_of(2)]) for write in WRITERS.values()] + records


@settings(max_examples=1500)
@given(
    st.integers(0, 7),
    st.lists(st.tuples(st.integers(0, 80) | st.integers(0, 10**4), st.integers(0, 255)), max_size=3),
    st.none() | st.integers(0, 700),
)
def test_altered_or_cut_bytes_give_prints_or_a_clear_error_in_little_memory(specimen, changes, cut):
    data = bytearray(specimens()[specimen])
    for place, value in changes:
        data[place % len(data)] = value
    tracemalloc.start()
    try:
        with suppress(UnusablePrint):
            for found in decoded(bytes(data[:cut])):
                assert isinstance(found, MinutiaeView) or found.pixels.size < 10**4
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@given(views, st.integers(1, 1999))
def test_any_template_matches_or_is_refused(view, side):
    view.minutiae["x"], view.minutiae["y"] = view.minutiae["x"] % side, view.minutiae["y"] % side
    with suppress(UnusablePrint):
        assert 0 <= MATCHER.score(Sample.of(view).template, sample(1).template) < 50
