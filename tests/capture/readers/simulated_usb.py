"""A USB bus with simulated U.are.U readers on it, as a backend of pyusb.

It follows the same written protocol as the driver, so it shows that the two agree, not that hardware does.
"""

import array
import errno
import queue
import threading
import time
from collections import deque
from functools import cache

import cv2
import numpy as np
import usb.backend
import usb.core

from fingerdesk.capture.readers.uareu.frames import key_stream

RECORDED_BANDS = (2, 72), (0, 1), (2, 49), (1, 1), (0, 1), (2, 49), (0, 1), (2, 116)
PLAIN_BANDS = ((0, 255), (0, 34))
BARE_GLASS = np.full((290, 384), 248, np.uint8)


def key_of(slot):
    return (0x9E3779B1 * (slot + 1)) & 0xFFFFFFFF


def on_the_sensor(pixels):
    """A 500-dpi print as the sensor's oblong pixels see it."""
    top = (len(pixels) - 392) // 2
    return np.pad(
        cv2.resize(pixels[top : top + 392, :357], (357, 290), interpolation=cv2.INTER_AREA),
        [(0, 0), (12, 15)],
        constant_values=248,
    )


def make_frame(picture, bands=RECORDED_BANDS, slot=0):
    """Scramble a picture of dark ridges."""
    raw, state, now, top, sent = 255 - picture, key_of(slot), slot, 0, []
    for flags, height in bands:
        rows, top = raw[top : top + height].ravel(), top + height
        if flags & 0x80:
            state = key_of(now := (now + 1) % 256)
        if not flags & 0x04:
            pads, state = key_stream(state, len(rows))
            rows = np.append(np.uint8(0x5A), rows[:-1] ^ pads[:-1]) if flags & 0x02 else rows
        if not flags & 0x01:
            sent.append(rows)
    body = np.concatenate(sent).tobytes()
    header = bytes([0x10, 0x40, 0x80, 0x01]) + (len(body) // 384).to_bytes(2, "little") + bytes([slot, *[0] * 9])
    return (header + bytes(value for band in bands for value in band)).ljust(64, b"\x07") + body


@cache
def blank_frame():
    return make_frame(BARE_GLASS)


class Descriptor:
    def __init__(self, **fields):
        vars(self).update(fields)

    def __getattr__(self, name):
        return 0


class SimulatedUareU:
    """`script` holds what the next bulk reads give: bytes, or None for a timeout."""

    def __init__(self, vendor=0x05BA, product=0x000A, firmware=0x0115, power=0x01, silent_power_ups=0, refusal=None):
        self.vendor, self.product, self.firmware = vendor, product, firmware
        self.power, self.silent_power_ups, self.refusal = power, silent_power_ups, refusal
        self.plugged, self.claimed, self.mode = True, False, 0x70
        self.events, self.script = queue.Queue(), deque()
        self.resting_frame = None  # sent once the script is used up, while the finger stays down
        self.empty_frame = blank_frame()
        self.finger_down = False
        self.answer = 0
        self.transfers, self.frame_time = 0, 0
        self.on_transfer = lambda count: None
        self._lock = threading.Lock()

    def put_down(self, *frames, stay=False):
        with self._lock:
            self.script, self.resting_frame, self.finger_down = deque(frames), frames[-1] if stay else None, True
            if self.mode == 0x10:
                self._signal(0x0101)

    def press(self, pixels):
        self.put_down(*[make_frame(on_the_sensor(pixels))] * 2)

    def lift(self):
        with self._lock:
            self.finger_down, self.resting_frame = False, None
            if self.mode == 0x12:
                self._signal(0x0200)

    def _signal(self, code):
        self.events.put(code.to_bytes(2, "big") + b"\x01\x01\x02\x00" * 15 + b"\x56\xaa")  # the rest is stale memory

    def check_plugged(self, counted=False):
        if counted:
            self.transfers += 1
            self.on_transfer(self.transfers)
        if not self.plugged:
            raise usb.core.USBError("No such device", errno=errno.ENODEV)

    def read_register(self, address):
        identity = bytes(4) + self.firmware.to_bytes(2, "big") + bytes(10)
        return {0x07: bytes([self.power]), 0x34: self.answer.to_bytes(4, "little"), 0xF0: identity}[address]

    def write_register(self, address, data):
        with self._lock:
            if address == 0x07 and self.power & 0x84 == 0x84:
                self.power = 0x81
            elif address == 0x07:
                if self.power & 0x80 and not data[0] & 0x80:
                    self.silent_power_ups -= 1
                    for _ in range(3 * (self.silent_power_ups < 0)):
                        self._signal(0x56AA)
                self.power = data[0]
            elif address == 0x33:
                assert self.mode == 0x20
                self.answer = key_of(data[0]) ^ int.from_bytes(data[1:], "little")
            else:
                assert address == 0x4E
                self.mode = data[0]
                if self.mode == 0x12 and self.resting_frame is None:
                    self.finger_down = False
                if (self.mode, self.finger_down) in ((0x10, True), (0x12, False)):
                    self._signal(0x0101 if self.finger_down else 0x0200)

    def next_frame(self):
        while self.mode != 0x20:
            self.check_plugged()
            time.sleep(0.002)
        time.sleep(self.frame_time)
        with self._lock:
            if self.script:
                return self.script.popleft()
            self.finger_down = self.resting_frame is not None
            return self.resting_frame or self.empty_frame


class SimulatedBus(usb.backend.IBackend):
    def __init__(self):
        super().__init__()
        self.devices = []

    def plug(self, **how):
        self.devices.append(device := SimulatedUareU(**how))
        return device

    def enumerate_devices(self):
        return [device for device in self.devices if device.plugged]

    def get_device_descriptor(self, device):
        return Descriptor(
            idVendor=device.vendor, idProduct=device.product, bNumConfigurations=1, address=self.devices.index(device)
        )

    def get_configuration_descriptor(self, device, configuration):
        return Descriptor(bNumInterfaces=2, bConfigurationValue=1)

    def get_interface_descriptor(self, device, interface, alternative, configuration):
        if alternative:
            raise IndexError
        kind = 255 if interface else 3  # a keyboard comes first
        return Descriptor(
            bInterfaceNumber=interface,
            bNumEndpoints=2 * interface,
            bInterfaceClass=kind,
            bInterfaceSubClass=kind,
            bInterfaceProtocol=kind,
        )

    def get_endpoint_descriptor(self, device, endpoint, interface, alternative, configuration):
        return Descriptor(bEndpointAddress=0x81 + endpoint, bmAttributes=3 - endpoint, wMaxPacketSize=64)

    def open_device(self, device):
        device.check_plugged()
        return device

    def close_device(self, device):
        device.claimed = False

    def get_configuration(self, device):
        return 1

    def claim_interface(self, device, interface):
        assert interface == 1
        if device.refusal or device.claimed:
            raise device.refusal or usb.core.USBError("Resource busy", errno=errno.EBUSY)
        device.claimed, device.events = True, queue.Queue()

    def release_interface(self, device, interface):
        device.check_plugged()

    def ctrl_transfer(self, device, request_type, request, value, index, data, timeout):
        device.check_plugged(counted=True)
        assert (request, index) == (4, 0)
        if request_type == 0xC0:
            return self._fill(data, device.read_register(value))
        device.write_register(value, bytes(data))
        return len(data)

    def intr_read(self, device, endpoint, interface, buffer, timeout):
        device.check_plugged()
        try:
            return self._fill(buffer, device.events.get(timeout=0.02))
        except queue.Empty:
            raise usb.core.USBTimeoutError("timeout", errno=errno.ETIMEDOUT) from None

    def bulk_read(self, device, endpoint, interface, buffer, timeout):
        device.check_plugged(counted=True)
        if (frame := device.next_frame()) is None:
            raise usb.core.USBTimeoutError("timeout", errno=errno.ETIMEDOUT)
        return self._fill(buffer, frame)

    @staticmethod
    def _fill(buffer, data):
        buffer[: len(data)] = array.array("B", data)
        return len(data)
