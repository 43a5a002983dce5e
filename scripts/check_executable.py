"""Proves the built Linux executable: real X11, a read-only folder with a non-ASCII path, and no Python on PATH.

xvfb-run -s '-screen 0 1366x768x24' .venv/bin/python -m scripts.check_executable [RECORDING_FOLDER]

It needs xdotool, and umockdev for the U.are.U 4500 recording. Run as root, it runs the program as nobody.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import ImageColor, ImageGrab

from fingerdesk.files.images import encode_image
from fingerdesk.gui.widgets.theme import ACCENT, SERIES, TONES
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press

BUILT = Path(__file__).absolute().parent.parent / "dist" / "fingerdesk"
USER = "nobody" if os.geteuid() == 0 else None  # root would write to a read-only folder
PASSPHRASE = "only for this check"
TABS = 410, 60, 1300, 680  # the part of the screen that the tabs fill


def wait_for(what: str, condition: Callable[[], Any], seconds: float = 90) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            ImageGrab.grab().save(BUILT.parent / "failure.png")
            sys.exit(f"FAILED: {what}. The screen is in dist/failure.png.")
        time.sleep(0.02)
    return found


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, check=False).stdout


def pixels_of(colour: str) -> int:
    return int((np.asarray(ImageGrab.grab(TABS).convert("RGB")) == ImageColor.getrgb(colour)).all(axis=2).sum())


def main_window() -> str | None:
    windows = xdotool("search", "--onlyvisible", "--name", "^fingerdesk$").split()
    return next((window for window in windows if "1300x" in xdotool("getwindowgeometry", window)), None)


class Installed:
    def __init__(self, scratch: Path) -> None:
        self.program, self.home = scratch / "Prüfung 指纹" / "fingerdesk", scratch / "home"
        self.scans = self.home / "scans"
        shutil.copytree(BUILT, self.program.parent, symlinks=True)
        self.scans.mkdir(parents=True)
        (settings := self.home / ".config" / "fingerdesk").mkdir(parents=True)
        (settings / "readers.json").write_text(
            json.dumps({"watched_folder": str(self.scans), "remove_taken": True, "geometries": {}})
        )
        shutil.copy(os.environ.get("XAUTHORITY", os.devnull), self.home / ".Xauthority")
        subprocess.run(["chmod", "-R", "a+rX,a-w", self.program.parent], check=True)
        scratch.chmod(0o755)
        if USER:
            subprocess.run(["chown", "-R", USER, self.home], check=True)
        environment = {
            "HOME": str(self.home),
            "PATH": "/nonexistent",
            "DISPLAY": os.environ["DISPLAY"],
            "QT_QPA_PLATFORM": "xcb",
            "LANG": "C.UTF-8",
        }
        self._how: dict[str, Any] = {
            "env": environment | {"FINGERDESK_PASSPHRASE": PASSPHRASE},
            "user": USER,
            "cwd": self.program.parent,
        }

    def command(self, *arguments: object, under: tuple[object, ...] = ()) -> list[dict[str, Any]]:
        program = f"./{self.program.name}"  # umockdev-run refuses arguments that are not ASCII
        out = subprocess.check_output([*map(str, (*under, program, *arguments)), "--json"], text=True, **self._how)
        return [json.loads(line) for line in out.splitlines()]

    @contextmanager
    def window(self) -> Iterator[None]:
        started = time.monotonic()
        with subprocess.Popen([self.program], **self._how) as process:
            try:
                xdotool("windowfocus", "--sync", wait_for("the window shows", main_window))
                print(f"ok: the main window showed, signed in, after {time.monotonic() - started:.2f} s")
                time.sleep(2)  # for the watched folder to be armed
                yield
                xdotool("key", "ctrl+q")
                wait_for("it quits cleanly", lambda: process.poll() == 0)
            finally:
                process.kill()

    @contextmanager
    def server(self) -> Iterator[HTTPConnection]:
        command = [self.program, "serve", "--port", "0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, **self._how) as process:
            try:
                yield HTTPConnection(json.loads(process.stdout.readline())["url"].removeprefix("http://"))
                process.terminate()
                wait_for("the server stops cleanly", lambda: process.poll() == 0)
            finally:
                process.kill()

    def touch(self, finger: int, number: int) -> None:
        (scan := self.scans / f"{finger}-{number}.png").write_bytes(
            encode_image(press(grow_finger(finger), number).pixels)
        )
        wait_for("the scan is taken", lambda: not scan.exists())


def check(installed: Installed, recording: Path | None) -> None:
    installed.command("init")
    with installed.window():
        xdotool("key", "ctrl+1", "sleep", "0.3", "type", "00417")
        xdotool("key", "Return", "type", "Ana")
        xdotool("key", "Return", "space")
        for finger in 2, 3:
            for number in range(3):
                installed.touch(finger, number)
        wait_for("all six are taken", lambda: pixels_of(TONES["good"]) > 1500 and pixels_of(ACCENT) < 4000)
        xdotool("key", "Return")
        wait_for("the person is saved", lambda: installed.command("people"))
    assert [(p["id"], p["name"], p["impressions"]) for p in installed.command("people")] == [("00417", "Ana", 6)]
    print("ok: enrolled by keyboard")

    with installed.window():
        installed.touch(3, 9)
        wait_for("the verdict is green", lambda: pixels_of(TONES["good"]) > 1000)
        assert ["00417"] in [
            entry["persons"] for entry in installed.command("audit") if entry["action"] == "identified"
        ]
        xdotool("key", "ctrl+3")
        wait_for("the third neighbour's bars draw", lambda: pixels_of(SERIES[2]) > 600)
        ImageGrab.grab().save(BUILT.parent / "checked.png")
    print("ok: identified after a restart, and the plot drew")

    probe = installed.home / "probe.wsq"
    installed.command("capture", probe, "--reader", "simulated")
    installed.command("export", installed.home / "people.xlsx")
    installed.command("export", installed.home / "ana.an2", "--id", "00417")
    installed.command("event", "add", "Rice", "--rule", "once")
    assert (
        installed.command("check-in", "--id", "00417", "--reason", "seen", "--event", "Rice")[0]["admission"]
        == "admitted"
    )
    assert installed.command("report", "--event", "Rice", installed.home / "rice.pdf")[0]["admitted"] == 1
    installed.command("backup", installed.home / "backup")
    for method in "moments", "tiled-moments", "zernike", "roughsets":
        assert installed.command("identify", probe, "--method", method)[0]["candidates"][0]["person"] == "00417"
    print("ok: WSQ, xlsx, ANSI/NIST, an event's PDF, a backup and every method work")

    headers = {"Authorization": f"Bearer {installed.command('token', 'add', 'clinic')[0]['token']}"}
    with installed.server() as connection:
        body = {"print": b64encode(encode_image(press(grow_finger(3), 8).pixels)).decode()}
        connection.request("POST", "/v1/identify", json.dumps(body), headers)
        assert json.load(connection.getresponse())["person"] == "00417"
        connection.request("GET", "/openapi.json", headers=headers)
        assert "/v1/identify" in json.load(connection.getresponse())["paths"]
    print("ok: identified over HTTP")

    if recording:
        traffic = f"/sys/devices/pci0000:00/0000:00:14.0/usb1/1-10={recording / 'capture.pcapng'}"
        found = installed.command(
            "readers", under=(shutil.which("umockdev-run"), "--device", recording / "device", "--pcap", traffic, "--")
        )
        assert ("uareu", True) in [(reader["reader"], reader["ready"]) for reader in found]
        print("ok: found and powered the recorded U.are.U")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        check(Installed(Path(folder)), Path(sys.argv[1]).absolute() if sys.argv[1:] else None)
