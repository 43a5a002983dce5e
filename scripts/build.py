"""Builds the standalone executable and its archive in dist/, in an environment of its own.

python scripts/build.py
"""

import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).absolute().parent.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
MOST_MEGABYTES = {"archive": 300, "unpacked": 700}


def pins(path: Path) -> dict[str, str]:
    return {line.partition("==")[0].lower(): line for line in path.read_text().splitlines() if "==" in line}


def environment() -> Path:
    """Its Python."""
    venv.create(BUILD / "venv", with_pip=True)
    python = BUILD / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    constraints = pins(ROOT / "constraints.txt") | pins(ROOT / "scripts" / "constraints-executable.txt")
    (BUILD / "constraints.txt").write_text("\n".join(constraints.values()))
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "-c", BUILD / "constraints.txt", "-e", ROOT, "pyinstaller"], check=True
    )
    return python


def main() -> None:
    options = ["--noconfirm", "--clean", "--log-level", "WARN", "--distpath", DIST, "--workpath", BUILD / "work"]
    subprocess.run([environment(), "-m", "PyInstaller", *options, ROOT / "fingerdesk.spec"], check=True)
    folder = "fingerdesk.app" if sys.platform == "darwin" else "fingerdesk"
    name = DIST / f"fingerdesk-{platform.system()}-{platform.machine()}".lower()
    archive = Path(shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", DIST, folder))
    sizes = {
        "archive": archive.stat().st_size,
        "unpacked": sum(path.lstat().st_size for path in (DIST / folder).rglob("*")),
    }
    for what, size in sizes.items():
        print(f"{what}: {size / 1e6:.0f} MB, of at most {MOST_MEGABYTES[what]}")
    print(archive)
    sys.exit(any(size / 1e6 > MOST_MEGABYTES[what] for what, size in sizes.items()))


if __name__ == "__main__":
    main()
