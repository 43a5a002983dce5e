"""Run under umockdev: takes one picture from a recorded reader and saves it with NumPy."""

import sys
from contextlib import closing
from threading import Event

import numpy as np

from fingerdesk.capture.readers import find_readers, libfprint, uareu
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.capture.readers.uareu import link, sensor


def before_geometry(module, name, out):
    correct = getattr(module, name)
    setattr(module, name, lambda picture, *rest: np.save(out, picture) or correct(picture, *rest))


if __name__ == "__main__":
    sensor.random_mask = lambda: 0x51EA2124  # the recording's
    link.EVENT_TIMEOUT = link.FRAME_TIMEOUT = 4000  # a replay cannot take a second try
    sensor.UNTOUCHED = 60  # nor was the empty glass recorded
    before_geometry(uareu, "to_print", sys.argv[1])
    before_geometry(libfprint, "resample", sys.argv[1])
    (reader,) = find_readers(ReaderSettings())
    with closing(reader.presses(Event())) as presses:
        print(reader.key, *next(next(presses)).pixels.shape)
        next(presses)
