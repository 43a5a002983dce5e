"""Readers that are recognised but cannot be driven: each leads the operator to the watched folder."""

from dataclasses import dataclass
from threading import Event

from fingerdesk.capture.readers import uareu
from fingerdesk.capture.readers.reader import Presses, ReaderError
from fingerdesk.capture.readers.usb_bus import Device
from fingerdesk.language import tr, translatable

MAKERS = {
    0x080B: "Cross Match",
    0x1B55: "ZKTeco",
    0x1491: "Futronic",
    0x1162: "SecuGen",
    0x16D1: "Suprema",
    0x2C0F: "Mantra",
    uareu.VENDOR: "DigitalPersona",
}
MODELS = dict.fromkeys([(0x080B, 0x0010), (0x080B, 0x0002)], "Cross Match Verifier 300")
CURE = translatable(
    "fingerdesk has no driver for the {}. Capture with its maker's program, and set up a watched folder for it."
)


@dataclass(frozen=True)
class Undriven:
    key: str
    name: str
    problem: str

    def presses(self, stop: Event) -> Presses:
        raise ReaderError("no-driver", self.problem)


def find_undriven(devices: list[Device], driven: list[str]) -> list[Undriven]:
    """`driven` holds the names of the readers that libfprint drives."""
    found = []
    for device in devices:
        maker, ids = MAKERS.get(device.idVendor), (device.idVendor, device.idProduct)
        if maker and not uareu.find_uareu([device]) and not any(maker.lower() in name.lower() for name in driven):
            name = MODELS.get(ids, tr("{0} reader").format(maker))
            found.append(Undriven("usb-{:04x}:{:04x}".format(*ids), name, tr(CURE).format(name)))
    return found
