"""On X11, from a read-only folder with a non-ASCII path. Run as root, it runs the program as nobody."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.build import DIST
from scripts.check_executable import day
from scripts.check_executable.installed import Installed, wait_for

USER = "nobody" if os.geteuid() == 0 else None  # root would write to a read-only folder


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, check=False).stdout


class Unpacked(Installed):
    def __init__(self, scratch: Path) -> None:
        folder, home = scratch / "Prüfung 指纹", scratch / "home"
        shutil.copytree(DIST / "fingerdesk", folder, symlinks=True)
        bare = {"HOME": str(home), "PATH": "/nonexistent", "LANG": "C.UTF-8"}
        screen = {"DISPLAY": os.environ["DISPLAY"], "QT_QPA_PLATFORM": "xcb"}
        settings = home / ".config" / "fingerdesk"
        super().__init__(folder / "fingerdesk", home, settings, bare | screen, user=USER, cwd=folder)
        shutil.copy(os.environ.get("XAUTHORITY", os.devnull), home / ".Xauthority")
        subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)
        scratch.chmod(0o755)
        if USER:
            subprocess.run(["chown", "-R", USER, home], check=True)

    def focus_window(self) -> bool:
        for window in xdotool("search", "--onlyvisible", "--name", "^fingerdesk$").split():
            if "1300x" in xdotool("getwindowgeometry", window):
                xdotool("windowfocus", "--sync", window)
                return True
        return False

    def press(self, *keys: str) -> None:
        xdotool("key", *keys)

    def interrupt(self, server: subprocess.Popen[bytes]) -> None:
        server.terminate()
        wait_for("the server stops cleanly", lambda: server.poll() == 0)


def find_reader(installed: Installed, recording: Path) -> None:
    traffic = f"/sys/devices/pci0000:00/0000:00:14.0/usb1/1-10={recording / 'capture.pcapng'}"
    replay = shutil.which("umockdev-run"), "--device", recording / "device", "--pcap", traffic, "--"
    command = [*replay, "./fingerdesk", "readers", "--json"]  # it refuses arguments that are not ASCII
    found = map(json.loads, subprocess.check_output(command, **installed.how).splitlines())
    assert ("uareu", True) in [(reader["reader"], reader["ready"]) for reader in found]
    print("ok: found and powered the recorded U.are.U")


def main(recording: str = "") -> None:
    with TemporaryDirectory() as scratch:
        installed = Unpacked(Path(scratch))
        for step in day.enroll, day.identify, day.use_commands, day.serve:
            step(installed)
        if recording:
            find_reader(installed, Path(recording).absolute())
