"""From the installer, in this user's real folders: install, work, upgrade, uninstall."""

import ctypes
import os
import subprocess
import sys
import time
import winreg
from ctypes.wintypes import HWND, RECT
from pathlib import Path

import pefile

from scripts.build import DIST
from scripts.check_executable import day
from scripts.check_executable.installed import Installed, wait_for

DATA = Path(os.environ["LOCALAPPDATA"], "fingerdesk")
FOLDER = DATA.with_name("Programs") / "fingerdesk"
MENU = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\fingerdesk"
KEYS, SHIFT, KEY_UP = {"ctrl": 0x11, "Return": 0x0D, "space": 0x20}, 0x10, 2
WINDOWED, CONSOLE = 2, 3  # a program's subsystem
IN_USE = 3  # the installer's exit status

user32 = ctypes.WinDLL("user32")
user32.FindWindowW.restype = HWND


class SetUp(Installed):
    def __init__(self) -> None:
        home, environment = Path.home() / "Documents" / "desk", os.environ | {"PATH": ""}
        super().__init__(FOLDER / "fingerdesk.exe", home, DATA, environment, cwd=home)
        self.window_program = FOLDER / "fingerdesk-window.exe"

    def focus_window(self) -> bool:
        window = HWND(user32.FindWindowW(None, "fingerdesk"))
        user32.GetWindowRect(window, ctypes.byref(box := RECT()))
        if not user32.IsWindowVisible(window) or box.right - box.left < 1000:
            return False
        user32.SetForegroundWindow(window)
        return True

    def press(self, *keys: str) -> None:
        for key in keys:
            codes = [SHIFT] * key.isupper() + [KEYS.get(part) or ord(part.upper()) for part in key.split("+")]
            for code, how in [*((code, 0) for code in codes), *((code, KEY_UP) for code in reversed(codes))]:
                user32.keybd_event(code, user32.MapVirtualKeyW(code, 0), how, 0)
                time.sleep(0.02)

    def interrupt(self, server: subprocess.Popen[bytes]) -> None:
        server.terminate()  # Ctrl+C would reach this check too


def install() -> int:
    return subprocess.call([DIST / "fingerdesk-setup.exe", "/S"], timeout=900)


def is_listed() -> bool:
    try:
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, LISTING).Close()
    except FileNotFoundError:
        return False
    return True


def contents(*folders: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def check_programs(installed: Installed) -> None:
    kinds = [pefile.PE(data=path.read_bytes()).OPTIONAL_HEADER.Subsystem for path in sorted(FOLDER.glob("finger*.exe"))]
    assert kinds == [WINDOWED, CONSOLE]
    assert installed.window_program.name.encode("utf-16-le") in (MENU / "fingerdesk.lnk").read_bytes()
    assert is_listed()
    print("ok: installed, with a Start menu entry that has no console")


def main() -> None:
    if DATA.exists() or FOLDER.exists():
        sys.exit("This user has fingerdesk already. Run the check as one who has not.")
    installed = SetUp()
    assert install() == 0
    check_programs(installed)

    compiled = contents(DATA / "Cache")
    day.enroll(installed)
    day.identify(installed)
    assert contents(DATA / "Cache") == compiled != {}
    print("ok: nothing was left to compile")
    day.use_commands(installed)
    day.serve(installed)

    strays = [FOLDER / "stray.fdbackup", FOLDER / "_internal" / "stray.fdbackup"]
    for stray in strays:
        installed.command("backup", stray)
    with installed.window():
        assert install() == IN_USE
    with (FOLDER / "_internal" / "base_library.zip").open("r+b"):
        assert install() == IN_USE
    check_programs(installed)
    assert install() == 0
    day.identify(installed)
    print("ok: upgraded over it, but not while it was in use")

    kept = contents(DATA, installed.home) | {stray: stray.read_bytes() for stray in strays}
    subprocess.run([FOLDER / "uninstall.exe", "/S"], check=True)  # it goes on as a copy of itself
    wait_for("it is uninstalled", lambda: not is_listed())
    assert contents(DATA, installed.home, FOLDER) == kept and DATA / "registry.db" in kept
    assert not list(MENU.glob("fingerdesk*"))
    print("ok: uninstalled, and the registry and every backup are as they were")
