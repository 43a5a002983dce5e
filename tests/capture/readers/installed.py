"""A maker's reader on the simulated bus, with a stand-in for its library in the chosen folder."""

from contextlib import suppress

from fingerdesk.capture.readers import find_readers
from fingerdesk.capture.readers.makers import DRIVERS
from fingerdesk.capture.readers.settings import ReaderSettings
from tests.support import ROOT, pixels


class Installed:
    def __init__(self, stand_in, folder, bus, monkeypatch):
        monkeypatch.setitem(DRIVERS, stand_in.vendor, stand_in)
        monkeypatch.setenv("PYTHONPATH", str(ROOT))  # where the helper finds the stand-in
        self.settings, self.file = ReaderSettings(library_folder=str(folder)), folder / stand_in.library.name
        self.device = bus.plug(vendor=stand_in.vendor)
        folder.mkdir(parents=True, exist_ok=True)
        self.become("empty")

    @property
    def reader(self):
        (reader,) = find_readers(self.settings)
        return reader

    @property
    def calls(self):
        return self.file.with_name("calls").read_text().split()

    def become(self, state):
        self._write(self.file, state.encode())

    def press(self, finger, touch=0):
        self._write(self.file.with_name("finger"), pixels(finger, touch).tobytes())
        self.become("finger")

    def unplug(self):
        self.device.plugged = False
        self.become("gone")

    @staticmethod
    def _write(path, data):
        """Whole, since the helper may be reading it."""
        (draft := path.with_name("draft")).write_bytes(data)
        while draft.exists():
            with suppress(PermissionError):  # Windows replaces no file that is open
                draft.replace(path)
