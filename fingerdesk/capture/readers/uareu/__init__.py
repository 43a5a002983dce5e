"""DigitalPersona U.are.U 4000, 4000B and 4500, driven over USB. docs/readers.md has the protocol's sources."""

from dataclasses import dataclass
from threading import Event

import numpy as np

from fingerdesk.capture.readers.reader import EmptyGlass, Press, Presses
from fingerdesk.capture.readers.uareu.sensor import Sensor, powered
from fingerdesk.capture.readers.usb_bus import Device
from fingerdesk.files.resolution import resample
from fingerdesk.model.prints import Pixels, Print

VENDOR = 0x05BA
MODELS = {0x0007: "U.are.U 4000", 0x0008: "U.are.U 4000 keyboard", 0x000A: "U.are.U 4000B/4500"}
UPSIDE_DOWN_MODEL, UPRIGHT_FIRMWARE = 0x000A, 0x0115  # that model's sensor is turned over in earlier firmware
PICTURE_COLUMNS = slice(12, 369)  # the rest are blank margin
NOMINAL_DPI = 500, 370  # across and down; inferred from the maker's 357 x 392 image, never measured


def to_print(picture: Pixels, upside_down: bool) -> Print:
    picture = picture[:, PICTURE_COLUMNS]
    return Print(resample(np.ascontiguousarray(picture[::-1, ::-1] if upside_down else picture), *NOMINAL_DPI))


@dataclass(frozen=True)
class UareU:
    device: Device
    key: str
    name: str

    def presses(self, stop: Event) -> Presses:
        with powered(self.device, stop) as sensor:
            upside_down = self.device.idProduct == UPSIDE_DOWN_MODEL and sensor.firmware < UPRIGHT_FIRMWARE
            while not stop.is_set():
                yield _press(sensor, upside_down)
                sensor.wait_for_lift()


def _press(sensor: Sensor, upside_down: bool) -> Press:
    if (empty := sensor.wait_for_finger()) is not None:
        yield EmptyGlass(to_print(empty, upside_down))
    yield from (to_print(picture, upside_down) for picture in sensor.pictures())


def find_uareu(devices: list[Device]) -> list[UareU]:
    ours = [device for device in devices if device.idVendor == VENDOR and device.idProduct in MODELS]
    return [
        UareU(device, f"uareu-{n}" if n > 1 else "uareu", MODELS[device.idProduct] + (f" ({n})" if n > 1 else ""))
        for n, device in enumerate(ours, 1)
    ]
