"""A tune for each outcome, so that the operator need not look."""

from collections.abc import Generator
from contextlib import suppress
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer

from fingerdesk.model.prints import Array

RATE = 22050  # samples a second
FADE = 0.008  # seconds at each end of a note, against clicks
TUNES = {  # notes, as hertz and seconds; 0 Hz is a rest
    "admitted": [(660, 0.09), (990, 0.16)],
    "leaving": [(990, 0.09), (660, 0.16)],
    "again": [(660, 0.05), (0, 0.05), (660, 0.05)],
    "repeat": [(311, 0.16), (0, 0.06), (311, 0.16), (0, 0.06), (311, 0.16)],
    "not-eligible": [(466, 0.2), (370, 0.2), (262, 0.35)],
    "unknown": [(247, 0.6)],
    "unsure": [(523, 0.14), (0, 0.04), (494, 0.14), (587, 0.2)],
    "unusable": [(440, 0.1)],
}


def waveform(tune: str) -> Array:
    """The overtone carries the low notes on a laptop's speaker."""
    notes = []
    for pitch, length in TUNES[tune]:
        time = np.arange(round(RATE * length)) / RATE
        phase, loudness = 2 * np.pi * pitch * time, np.minimum(np.minimum(time, length - time) / FADE, 1)
        notes.append(loudness * (np.sin(phase) + np.sin(3 * phase) / 3))
    return np.asarray(np.concatenate(notes) * 16000, np.int16)


class Speaker(QObject):
    """Silent on a computer that has none."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._device: Any = None
        self._ending = QTimer(self, singleShot=True, interval=1500)
        self._ending.timeout.connect(self.stop)

    def play(self, tune: str) -> None:
        import miniaudio  # slow to import

        self.stop()
        with suppress(miniaudio.MiniaudioError):
            self._device = miniaudio.PlaybackDevice(nchannels=1, sample_rate=RATE, buffersize_msec=40)
            next(stream := _stream(waveform(tune)))
            self._device.start(stream)
            self._ending.start()

    def stop(self) -> None:
        device, self._device = self._device, None
        if device:
            device.close()


def _stream(samples: Array) -> Generator[bytes, int, None]:
    """The device sends how many it wants."""
    wanted = yield b""
    while True:
        part, samples = samples[:wanted], samples[wanted:]
        wanted = yield part.tobytes().ljust(2 * wanted, b"\0")
