import errno
import re
from contextlib import closing
from threading import Event, Timer
from types import SimpleNamespace

import numpy as np
import pytest
import usb.core

from fingerdesk.capture.best_frame import Missed, Preview, Ready, Taken, capture
from fingerdesk.capture.readers import find_readers, problem_with, troubles
from fingerdesk.capture.readers.reader import ReaderError
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import threshold
from tests.capture.readers.simulated_usb import BARE_GLASS, PLAIN_BANDS, blank_frame, make_frame, on_the_sensor
from tests.support import pixels, sample

PICTURE = on_the_sensor(pixels(2))
GOOD = make_frame(PICTURE)
NOISE = make_frame(np.random.default_rng(0).integers(0, 256, BARE_GLASS.shape, np.uint8))


def the_reader():
    (reader,) = find_readers(ReaderSettings())
    return reader


def one_press(stop=None):
    """What a press comes to, and the previews on the way."""
    previews = []
    with closing(capture(the_reader(), stop or Event())) as events:
        for event in events:
            if isinstance(event, Taken | Missed):
                return event, previews
            previews += [event] * isinstance(event, Preview)
    return None, previews


def is_finger_2(outcome):
    return MATCHER.score(outcome.sample.template, sample(2, 1).template) > threshold(1000)


@pytest.mark.parametrize(
    "frames",
    [
        pytest.param([GOOD], id="clean"),
        pytest.param([make_frame(np.vstack([BARE_GLASS[:2], PICTURE[2:]]), PLAIN_BANDS)], id="plain"),
        pytest.param([b"", GOOD[:40], GOOD[:50_000], GOOD], id="short frames"),
        pytest.param([NOISE, NOISE, GOOD], id="noise"),
        pytest.param([None, None, GOOD], id="timeouts"),
        pytest.param([blank_frame(), GOOD], id="slow finger"),
        pytest.param([make_frame(PICTURE, [(2, 90), (1, 6), (2, 90), (3, 4), (2, 100)])], id="lost bands"),
        pytest.param([make_frame(PICTURE, [(2, 90), (0x82, 99), (4, 10), (0x82, 90)], slot=255)], id="key changes"),
    ],
)
def test_a_print_is_taken_despite(bus, frames):
    device = bus.plug()
    device.put_down(*frames)
    assert is_finger_2(one_press()[0])
    assert (device.mode, device.claimed) == (0x70, False)


@pytest.mark.parametrize(
    ("frame", "firmware", "words"), [(NOISE, 0x115, "garbled"), (None, 0x115, "garbled"), (NOISE, 0x120, "firmware")]
)
def test_nothing_but_bad_frames_is_a_miss(bus, frame, firmware, words):
    bus.plug(firmware=firmware).put_down(*[frame] * 9)
    assert words in one_press()[0].refusal.reason


def test_every_frame_is_previewed_and_the_best_is_taken(bus):
    bus.plug().put_down(*(make_frame(on_the_sensor(pixels(2, pressure=p))) for p in (0.05, 0.3, 0.9, 0.5, 0.1)))
    outcome, previews = one_press()
    assert len(previews) >= 3
    assert outcome.sample.analysis.quality == max(preview.quality for preview in previews) == previews[2].quality


def test_the_finger_must_lift_before_the_next(bus):
    device = bus.plug()
    device.put_down(GOOD, stay=True)
    with closing(capture(the_reader(), Event())) as events:
        next(event for event in events if isinstance(event, Taken))
        Timer(0.2, device.lift).start()
        assert isinstance(next(events), Ready)
        assert not device.finger_down


def test_early_firmware_is_turned_upright(bus):
    device = bus.plug()
    device.put_down(GOOD)
    later = one_press()[1][0].print.pixels
    device.firmware = 0x0110
    device.put_down(GOOD)
    assert later.shape == (392, 357)
    assert np.abs(one_press()[1][0].print.pixels[::-1, ::-1].astype(int) - later).max() <= 1


@pytest.mark.parametrize("how", [{"power": 0x80}, {"power": 0x84}, {"silent_power_ups": 2}])
def test_it_powers_up_from_any_state(bus, how):
    bus.plug(**how).put_down(GOOD)
    assert is_finger_2(one_press()[0])


def interrupted_session(bus, at, interrupt):
    """Two presses, with `interrupt` called at a transfer, or else once the reader is left waiting."""
    device, stop = bus.plug(), Event()
    device.on_transfer = lambda count: count == at and interrupt(device, stop)
    presses = [(GOOD, GOOD), (None, GOOD)]
    for event in capture(the_reader(), stop):
        if isinstance(event, Ready):
            device.put_down(*presses.pop()) if presses else Timer(0.05, interrupt, [device, stop]).start()
    return device


@pytest.mark.parametrize("at", range(1, 32))
def test_cancelling_at_any_transfer_releases_the_reader(bus, at):
    device = interrupted_session(bus, at, lambda _, stop: stop.set())
    assert (device.mode, device.claimed) == (0x70, False)


@pytest.mark.parametrize("at", range(1, 32))
def test_unplugging_at_any_transfer_is_reported(bus, at):
    with pytest.raises(ReaderError, match="unplugged"):
        interrupted_session(bus, at, lambda device, _: setattr(device, "plugged", False))


@pytest.mark.parametrize("unplug", [False, True])
def test_cancelling_or_unplugging_while_the_finger_stays_down(bus, unplug):
    device, stop = bus.plug(), Event()
    device.put_down(GOOD, stay=True)
    events = capture(the_reader(), stop)
    next(event for event in events if isinstance(event, Taken))
    Timer(0.1, lambda: setattr(device, "plugged", False) if unplug else stop.set()).start()
    with pytest.raises(ReaderError if unplug else StopIteration):
        next(events)


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ({"refusal": usb.core.USBError("", errno=errno.EACCES)}, "70-fingerdesk.rules"),
        ({"refusal": usb.core.USBError("", errno=errno.EBUSY)}, "fprintd"),
        ({"refusal": NotImplementedError()}, "WinUSB"),
        ({"silent_power_ups": 3}, "does not answer"),
        ({"vendor": 0x080B, "product": 0x0010}, "Verifier 300. Capture with its maker's program"),
        ({"vendor": 0x1B55}, "ZKTeco reader needs its maker's 64-bit library, libzkfp"),
        ({"product": 0x000B}, "watched folder"),
    ],
)
def test_each_situation_gets_its_own_cure(bus, monkeypatch, how, words):
    monkeypatch.setattr("fingerdesk.capture.readers.troubles.sys", SimpleNamespace(platform="linux"))
    bus.plug(**how)
    bus.plug(vendor=0x046D)  # a mouse
    assert words in str(problem_with(the_reader()))


@pytest.mark.parametrize("number", [errno.EACCES, errno.EBUSY])
def test_windows_gets_no_linux_advice(bus, monkeypatch, number):
    bus.plug(refusal=usb.core.USBError("", errno=number))
    reader = the_reader()
    monkeypatch.setattr("fingerdesk.capture.readers.troubles.sys", SimpleNamespace(platform="win32"))
    problem = problem_with(reader)
    assert problem.code == "reader-busy"
    assert not re.search("udev|sudo|fprintd", f"{problem} {troubles.unreachable()}")


def test_a_missing_libusb_is_named(bus, monkeypatch):
    monkeypatch.setattr("fingerdesk.capture.readers.usb_bus.backend", lambda: None)
    assert "libusb" in str(problem_with(the_reader()))


def test_the_empty_glass_is_looked_at_before_a_touch(bus):
    device = bus.plug()
    device.empty_frame = make_frame((248 - 0.02 * (248 - PICTURE.astype(int))).round().astype(np.uint8))

    def light_up_once_it_has_looked(_):
        if device.mode == 0x20:
            device.on_transfer = lambda _: None
            Timer(1, device.put_down, [GOOD]).start()

    device.on_transfer = light_up_once_it_has_looked
    assert one_press()[0].refusal.code == "trace-on-glass"
