"""A U.are.U's states: power-up, waiting for a finger, streaming, waiting for it to leave."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event
from time import sleep

import cv2
import numpy as np
import usb.core

from fingerdesk.analysis.contrast import local_deviation
from fingerdesk.capture.readers.troubles import silent
from fingerdesk.capture.readers.uareu.frames import BadFrame, decode_frame
from fingerdesk.capture.readers.uareu.link import Link
from fingerdesk.capture.readers.usb_bus import Device, explained
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Pixels

POWER, KEY_REQUEST, KEY_ANSWER, MODE, IDENTITY = 0x07, 0x33, 0x34, 0x4E, 0xF0  # registers
ASLEEP, STUCK, UNSTUCK, LOW_BITS = 0x80, 0x84, 0x01, 0x0F  # in POWER
AWAIT_FINGER, AWAIT_LIFT, STREAM, OFF = 0x10, 0x12, 0x20, 0x70  # modes
POWERED, FINGER_ARRIVED, FINGER_LEFT = 0x56AA, 0x0101, 0x0200  # events

POWER_TRIES, POWER_WAIT = 3, 0.3  # seconds for the event
POLLS, POLL_WAIT = 100, 0.01
FRAME_TRIES = 5
UNTOUCHED = 0.25  # seconds
NEWEST_FIRMWARE = 0x0119  # libfprint warns of later ones
NOISE_STEP = 60  # mean grey difference between neighbouring pixels; uniform noise has 85
BARE_GLASS = 5  # grey levels of local deviation
LIFTING_SHARE = 0.35  # of the press's strongest contrast

GARBLED = translatable("The reader sent only garbled frames. Try again; if it goes on, use another USB port or cable.")
NEW_FIRMWARE = translatable(
    "The reader's firmware, {:#06x}, is newer than this driver knows. Use its maker's program and a watched folder."
)


def random_mask() -> int:
    return secrets.randbits(31)


class Sensor:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._finger_down = False
        self._power_up()
        self.firmware = int.from_bytes(link.read(IDENTITY, 16)[4:6], "big")

    def _power_up(self) -> None:
        link = self._link
        for _ in range(POWER_TRIES):
            status = self._status()
            if status & STUCK == STUCK:
                link.write(POWER, status & LOW_BITS)
                status = self._poll(UNSTUCK, UNSTUCK)
            if not status & ASLEEP:
                link.write(POWER, status | ASLEEP)
            self._poll(ASLEEP, 0, writing=status & LOW_BITS)
            if link.wait_for(POWERED, POWER_WAIT) or link.stop.is_set():
                return
        raise silent()

    def _status(self) -> int:
        return self._link.read(POWER, 1)[0]

    def _poll(self, bits: int, wanted: int, writing: int | None = None) -> int:
        for _ in range(POLLS):
            if writing is not None:
                self._link.write(POWER, writing)
            if (status := self._status()) & bits == wanted:
                return status
            sleep(POLL_WAIT)
        raise silent()

    def wait_for_finger(self) -> Pixels | None:
        """Returns a picture of the empty glass, if no finger came for a while before and after it was taken."""
        link, empty = self._link, None
        with explained():
            if not self._finger_arrives(UNTOUCHED) and not link.stop.is_set():
                picture = self._decode(link.frame_after_writing(MODE, STREAM))
                if not self._finger_arrives(UNTOUCHED):
                    empty, self._finger_down = picture, link.wait_for(FINGER_ARRIVED)
        return empty

    def _finger_arrives(self, seconds: float) -> bool:
        self._link.write(MODE, AWAIT_FINGER)
        self._finger_down = self._link.wait_for(FINGER_ARRIVED, seconds)
        return self._finger_down

    def pictures(self) -> Iterator[Pixels]:
        """The raw pictures of the finger that has come, until it leaves."""
        link = self._link
        if not self._finger_down:
            return
        with explained():
            data, strongest, failures = link.frame_after_writing(MODE, STREAM), 0.0, 0
            while not link.stop.is_set():
                picture = self._decode(data)
                contrast = (
                    0.0 if picture is None else float(np.percentile(local_deviation(picture)[24:-24:4, 40:-40:4], 95))
                )
                if picture is not None and contrast > max(BARE_GLASS, LIFTING_SHARE * strongest):
                    strongest, failures = max(strongest, contrast), 0
                    yield picture
                elif picture is not None and (strongest or failures >= FRAME_TRIES - 1):
                    self._finger_down = False
                    return
                elif (failures := failures + 1) >= FRAME_TRIES:
                    raise UnusablePrint(
                        "reader-garbled",
                        tr(NEW_FIRMWARE).format(self.firmware) if self.firmware > NEWEST_FIRMWARE else tr(GARBLED),
                    )
                if link.wait_for(FINGER_LEFT, 0):
                    self._finger_down = False
                    return
                data = link.frame()

    def wait_for_lift(self) -> None:
        if self._finger_down and not self._link.stop.is_set():
            self._link.write(MODE, AWAIT_LIFT)
            self._link.wait_for(FINGER_LEFT)
            self._finger_down = False

    def _decode(self, data: bytes) -> Pixels | None:
        try:
            picture = decode_frame(data, self._fetch_key)
        except BadFrame:
            return None
        return picture if cv2.absdiff(picture[:, 1:], picture[:, :-1]).mean() < NOISE_STEP else None

    def _fetch_key(self, slot: int) -> int:
        mask = random_mask()
        self._link.write(KEY_REQUEST, slot, *mask.to_bytes(4, "little"))
        return int.from_bytes(self._link.read(KEY_ANSWER, 4), "little") ^ mask


@contextmanager
def powered(device: Device, stop: Event) -> Iterator[Sensor]:
    link = Link(device, stop)
    try:
        with explained():
            link.open()
            sensor = Sensor(link)
            try:
                yield sensor
            finally:
                with suppress(usb.core.USBError):  # it may be unplugged
                    link.write(MODE, OFF)
    finally:
        link.close()
