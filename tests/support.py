"""Synthetic prints for the tests, and the real ones where they are to be had."""

import ctypes
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from fingerdesk import Finger, FingerPrints, Print, Sample
from fingerdesk.analysis.reading import to_print
from fingerdesk.files.images import decode_scan, encode_image
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.roles import Credentials
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press

PASSPHRASE = "correct horse battery"
ADMIN = Credentials("admin", PASSPHRASE)
ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))

both_engines = pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data in ../shared is absent")


@cache
def pixels(finger, touch=0, **how):
    return press(grow_finger(finger), touch, **how).pixels


@cache
def sample(finger, touch=0, **how):
    return Sample.of(press(grow_finger(finger), touch, **how), f"{finger}_{touch}")


def prints(finger, touches=(0, 1, 2), position=Finger.RIGHT_INDEX):
    return [FingerPrints(position, [sample(finger, touch) for touch in touches])]


def save(path, finger, touch=0, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_image(pixels(finger, touch, **how)))
    return path


def save_folder(folder, fingers, touches):
    """Finger 1 is person 101."""
    for finger in fingers:
        for touch in range(touches):
            save(folder / f"{100 + finger}_{touch + 1}.png", finger, touch)
    return folder


def is_private(path):
    if sys.platform != "win32":
        return path.stat().st_mode & 0o077 == 0
    advapi, descriptor, text = ctypes.WinDLL("advapi32"), ctypes.create_string_buffer(4096), ctypes.c_wchar_p()
    assert advapi.GetFileSecurityW(str(path), 4, descriptor, len(descriptor), ctypes.byref(ctypes.c_ulong()))
    assert advapi.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, 4, ctypes.byref(text), None)
    admitted = set(re.findall(r";([^;]+)\)", text.value)) - {"SY", "BA", "OW"}  # the system, administrators, its owner
    return len(admitted) <= 1 and all(who.startswith(("S-1-5-21-", "LA")) for who in admitted)


def pdf_text(path):
    return subprocess.check_output(["pdftotext", "-enc", "UTF-8", path, "-"], encoding="utf-8")


def decode_print(data, dpi=None):
    return to_print(decode_scan(data), dpi)


def ids(desk):
    return [person.id for person in desk.people()]


@contextmanager
def refused(code):
    with pytest.raises(FingerdeskError) as raised:
        yield raised
    assert raised.value.code == code, raised.value


def who(desk, finger):
    """The ID that a new touch of this finger is given, or else the decision."""
    verdict = desk.identify(sample(finger, 5), visit=False)
    return verdict.person.id if verdict.person else verdict.decision


@cache
def part_of(finger, touch, rows=(0, 420), columns=(0, 360)):
    """A touch that shows only so much."""
    image = np.full_like(pixels(finger, touch), 248)
    image[slice(*rows), slice(*columns)] = pixels(finger, touch)[slice(*rows), slice(*columns)]
    return Sample.of(Print(image), f"{finger}_{touch}")
