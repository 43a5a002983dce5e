"""The real libfprint, through its virtual image device."""

import socket
import struct
import sys
from contextlib import closing, contextmanager
from threading import Event, Timer

import numpy as np
import pytest

from fingerdesk import UnusablePrint
from fingerdesk.capture.native import libfprint as native
from fingerdesk.capture.readers import libfprint
from fingerdesk.capture.readers.reader import ReaderError, Resting
from tests.support import pixels

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="libfprint is for Linux")


@pytest.fixture
def virtual(monkeypatch, tmp_path_factory):
    @contextmanager
    def armed(stop=None):
        (reader,) = libfprint.find_libfprint([])
        with closing(reader.presses(stop or Event())) as presses, socket.socket(socket.AF_UNIX) as glass:
            first = next(presses)
            glass.connect(path)
            yield first, presses, lambda a, b, data=b"": glass.sendall(struct.pack("ii", a, b) + data)

    path = str(tmp_path_factory.mktemp("fp") / "socket")
    monkeypatch.setenv("FP_VIRTUAL_IMAGE", path)
    for name in "FP_DRIVERS_WHITELIST", "FP_DRIVERS_ALLOWLIST":
        monkeypatch.setenv(name, "virtual_image")
    libfprint._listed.cache_clear()
    yield armed
    libfprint._listed.cache_clear()


def test_it_captures_and_goes_on_after_a_retry(virtual):
    with virtual() as (press, presses, send):
        send(-1, 2)
        with pytest.raises(UnusablePrint, match="Centre it"):
            next(press)
        for finger in 1, 2:
            send(360, 420, pixels(finger).tobytes())
            assert np.array_equal(next(next(presses)).pixels, pixels(finger))


@pytest.mark.parametrize(("message", "words"), [((-5, 0), "unplugged"), ((-2, 5), "The reader failed")])
def test_a_device_error_is_explained(virtual, message, words):
    with virtual() as (press, _, send), pytest.raises(ReaderError, match=words):
        send(*message)
        next(press)


def test_waiting_can_be_cancelled(virtual):
    with virtual(stop := Event()) as (press, presses, _):
        Timer(0.1, stop.set).start()
        assert (list(press), list(presses)) == ([], [])


def test_it_rests_rather_than_overheat(virtual, monkeypatch):
    monkeypatch.setattr(libfprint, "LONGEST_WAIT", 0.1)
    with virtual() as (press, _, _), pytest.raises(Resting):
        next(press)


def test_without_the_library_nothing_is_offered(virtual, monkeypatch, tmp_path):
    (tmp_path / native.LIBRARY).touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert libfprint.find_libfprint([]) == []
