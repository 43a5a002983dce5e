"""Readers that are recognised but cannot be driven: each leads the operator to a library or the watched folder."""

import sys
from dataclasses import dataclass
from threading import Event

from fingerdesk.capture.readers.makers import DRIVERS
from fingerdesk.capture.readers.reader import Presses, ReaderError
from fingerdesk.capture.readers.usb_bus import Device
from fingerdesk.language import tr, translatable

MAKERS = {
    0x080B: "Cross Match",
    0x16D1: "Suprema",
    0x2C0F: "Mantra",
    **{vendor: driver.maker for vendor, driver in DRIVERS.items()},
}
MODELS = dict.fromkeys([(0x080B, 0x0010), (0x080B, 0x0002)], "Cross Match Verifier 300")
CURE = translatable(
    "fingerdesk has no driver for the {}. Capture with its maker's program, and set up a watched folder for it."
)
NO_LIBRARY = translatable(
    "The {0} needs its maker's 64-bit library, {1}. Install it, or choose its folder in Set up readers. "
    "Or capture with the maker's program, and set up a watched folder."
)


@dataclass(frozen=True)
class Undriven:
    key: str
    name: str
    problem: str

    def presses(self, stop: Event) -> Presses:
        raise ReaderError("no-driver", self.problem)


def find_undriven(devices: list[Device], driven: list[str]) -> list[Undriven]:
    """Of `devices`, which only libfprint may be driving. `driven` holds the names of the readers that it does."""
    found = []
    for device in devices:
        maker, ids = MAKERS.get(device.idVendor), (device.idVendor, device.idProduct)
        if maker and not any(maker.lower() in name.lower() for name in driven):
            name = MODELS.get(ids, tr("{0} reader").format(maker))
            driver = DRIVERS.get(device.idVendor) if sys.platform != "darwin" else None
            cure = tr(NO_LIBRARY).format(name, driver.library.name) if driver else tr(CURE).format(name)
            found.append(Undriven("usb-{:04x}:{:04x}".format(*ids), name, cure))
    return found
