"""A U.are.U's registers, events and frames over USB."""

import errno
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event
from time import monotonic

import usb.core
import usb.util

from fingerdesk.capture.readers.usb_bus import Device

EVENT_ENDPOINT, FRAME_ENDPOINT = 0x81, 0x82
EVENT_BYTES, FRAME_BYTES = 64, 111_424
READ, WRITE, REGISTER_REQUEST = 0xC0, 0x40, 0x04
REGISTER_TIMEOUT = 5000  # ms
FRAME_TIMEOUT = 1000  # ms; a frame takes about 135
EVENT_TIMEOUT = 250  # ms that a read of events lasts, and so the longest that closing waits
STOP_CHECK = 0.05  # seconds


class Link:
    """Claims the reader until it is closed. Failures are pyusb's."""

    def __init__(self, device: Device, stop: Event) -> None:
        self._device, self.stop = device, stop
        self._events: SimpleQueue[int | Exception] = SimpleQueue()
        self._closing = Event()
        self._threads = ThreadPoolExecutor(2, "uareu")

    def open(self) -> None:
        # A keyboard with a reader in it has other interfaces too.
        interface = usb.util.find_descriptor(
            self._device[0], bInterfaceClass=255, bInterfaceSubClass=255, bInterfaceProtocol=255
        )
        if interface is None:
            raise usb.core.USBError("no fingerprint interface", errno=errno.EIO)
        usb.util.claim_interface(self._device, interface)
        self._threads.submit(self._listen)  # a read of events is pending from before power-up until the end

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown()
        with suppress(usb.core.USBError):
            usb.util.dispose_resources(self._device)

    def read(self, address: int, size: int) -> bytes:
        answer = bytes(self._device.ctrl_transfer(READ, REGISTER_REQUEST, address, 0, size, REGISTER_TIMEOUT))
        if len(answer) != size:
            raise usb.core.USBError("short read", errno=errno.EIO)
        return answer

    def write(self, address: int, *values: int) -> None:
        if self._device.ctrl_transfer(WRITE, REGISTER_REQUEST, address, 0, bytes(values), REGISTER_TIMEOUT) != len(
            values
        ):
            raise usb.core.USBError("short write", errno=errno.EIO)

    def frame(self) -> bytes:
        """Empty, or short, after a timeout."""
        try:
            return bytes(self._device.read(FRAME_ENDPOINT, FRAME_BYTES, FRAME_TIMEOUT))
        except usb.core.USBTimeoutError:
            return b""

    def frame_after_writing(self, address: int, value: int) -> bytes:
        """The reader expects the read to be waiting when it is told to send."""
        reading = self._threads.submit(self.frame)
        self.write(address, value)
        return reading.result()

    def wait_for(self, code: int, seconds: float = float("inf")) -> bool:
        """False after `seconds`, or on being stopped. Other events are passed over."""
        deadline = monotonic() + seconds
        while not self.stop.is_set():
            try:
                event = self._events.get(timeout=min(max(deadline - monotonic(), 0), STOP_CHECK))
            except Empty:
                if monotonic() >= deadline:
                    break
                continue
            if isinstance(event, Exception):
                raise event
            if event == code:
                return True
        return False

    def _listen(self) -> None:
        while not self._closing.is_set():
            try:
                self._events.put(
                    int.from_bytes(self._device.read(EVENT_ENDPOINT, EVENT_BYTES, EVENT_TIMEOUT)[:2], "big")
                )
            except usb.core.USBTimeoutError:
                continue
            except Exception as error:
                self._events.put(error)
                return
