"""The real drivers, on real libusb and libfprint, against recorded USB traffic."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT, SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.skipif(sys.platform != "linux", reason="umockdev is for Linux")]
RECORDINGS = SHARED / "readers" / "recordings"


def replay(name, traffic, out):
    command = [
        "umockdev-run",
        "--device",
        "device",
        *traffic,
        "--",
        sys.executable,
        ROOT / "tests/capture/readers/replay.py",
        out,
    ]
    environment = os.environ | {"FP_DEVICE_EMULATION": "1"}
    said = subprocess.check_output(command, cwd=RECORDINGS / name, env=environment, text=True, timeout=120)
    return said.strip(), np.load(out), np.asarray(Image.open(RECORDINGS / name / "capture.png").convert("L"))


def test_the_uareu_4500_gives_its_picture_pixel_for_pixel(tmp_path):
    traffic = ["--pcap", "/sys/devices/pci0000:00/0000:00:14.0/usb1/1-10=capture.pcapng"]
    said, picture, expected = replay("uru4000-4500", traffic, tmp_path / "picture.npy")
    assert said == "uareu 392 357"
    assert np.array_equal(picture[::-1, ::-1], expected)  # libfprint 1.94 turns every 4500's picture over


def test_the_nb1010_gives_its_picture_through_libfprint(tmp_path):
    said, picture, expected = replay(
        "nb1010", ["--ioctl", "/dev/bus/usb/001/003=capture.ioctl"], tmp_path / "picture.npy"
    )
    assert said == "libfprint-nb1010 234 332"
    assert np.array_equal(picture, expected)
