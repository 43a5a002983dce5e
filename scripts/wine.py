"""Windows commands on Linux, under a Wine and a Python of their own, which are put in build/wine when first needed.

It needs root, mmdebstrap, micromamba and, with no display, xvfb-run.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from scripts.tasks import ROOT, call

HOME = ROOT / "build" / "wine"
DEBIAN, PYTHON, TOOLS, VENV = (HOME / name for name in ("debian", "python", "tools", "venv"))
WINE = "/usr/lib/wine/wine64"
QT = "6.8.3"  # later ones need Windows' own icuuc.dll, which Wine 10 lacks


def command(*words: object, user: str = "operator", tools: bool = False) -> list[object]:
    """The Linux command that runs these words. Each user has a Windows to themselves. `tools` are for the tests."""
    searched = [_from_conda(PYTHON, "python=3.11"), PYTHON / "Library" / "bin"]
    if tools:
        searched.append(_from_conda(TOOLS, "poppler") / "Library" / "bin")
    settings = {
        "USER": user,
        "WINEPREFIX": (prefix := prefix_of(user)),
        "WINEPATH": ";".join(map(on_windows, searched)),
        "WINEDEBUG": "-all",
        # Wine's own C runtime lacks some of NumPy's functions. And without a debugger, a crash ends the run.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
        "LANG": "C.UTF-8",
        "VENV": on_windows(VENV),
        "PINS": on_windows(_pins()),
    }
    screen = [] if os.environ.get("DISPLAY") else ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24"]
    shell = [*screen, *in_debian("env", *(f"{name}={value}" for name, value in settings.items()), "bash", "-c")]

    def boot() -> None:
        call(*shell, f"{WINE} wineboot --init && /usr/lib/wine/wineserver64 --wait", stderr=subprocess.DEVNULL)
        shutil.copy(PYTHON / "ucrtbase.dll", (windows := prefix / "drive_c" / "windows") / "system32")
        shutil.copytree(DEBIAN / "usr/share/fonts/truetype/dejavu", windows / "Fonts", dirs_exist_ok=True)

    _made(prefix, boot)
    # Through pipes: Python there takes a Linux file for no standard stream at all.
    piped = f'set -o pipefail; true | {WINE} "$@" 2> >(cat >&2) | cat'
    return [*shell, piped, "wine", *(on_windows(word) if isinstance(word, Path) else word for word in words)]


def in_debian(*words: object) -> list[object]:
    """Among Debian 13's programs, since 12's Wine cannot open the window. All other files stay where they are."""
    if os.geteuid():
        sys.exit("Run this as root: it mounts a Debian system's programs in a namespace of its own.")
    packages = "--include=wine,wine64,fonts-wine,fonts-dejavu-core,fonts-noto-core,nsis"
    _made(DEBIAN, lambda: call(_program("mmdebstrap"), "--quiet", "--variant=apt", packages, "trixie", DEBIAN))
    return ["unshare", "--mount", "sh", "-c", 'mount --bind "$0/usr" /usr && exec "$@"', DEBIAN, *words]


def on_windows(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


def prefix_of(user: str) -> Path:
    return HOME / "users" / user


def _from_conda(folder: Path, package: str) -> Path:
    where = "--platform", "win-64", "--prefix", folder, "--override-channels", "--channel", "conda-forge"
    return _made(folder, lambda: call(_program("micromamba"), "create", "--yes", *where, package, stdout=sys.stderr))


def _pins() -> Path:
    pins = re.sub(r"(?m)^((PySide6_Essentials|shiboken6)==).*", rf"\g<1>{QT}", (ROOT / "constraints.txt").read_text())
    if not (file := HOME / "constraints.txt").exists() or file.read_text() != pins:  # its age says when to install
        file.write_text(pins)
    return file


def _program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"Install {name} first.")


def _made(folder: Path, make: Callable[[], object]) -> Path:
    """Once. What an interrupted attempt left is begun again."""
    if not (stamp := folder / ".made").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        make()
        stamp.touch()
    return folder
