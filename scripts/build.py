"""Builds this system's standalone executable and its archive in dist/, in an environment of its own.

python scripts/build.py
"""

import os
import platform
import shutil
import sys
import venv
from pathlib import Path

sys.path.insert(0, str(Path(__file__).absolute().parent.parent))  # it is run as a file

from scripts.tasks import PINS, PROGRAMS, ROOT, call

DIST = ROOT / "dist"
MOST_MEGABYTES = {"archive": 300, "unpacked": 800}


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*"))


def main() -> None:
    work, out = ROOT / "build" / sys.platform, DIST / "windows" if os.name == "nt" else DIST
    python = work / "venv" / PROGRAMS.name / "python"
    venv.create(work / "venv", with_pip=True)
    call(python, "-m", "pip", "install", "--quiet", "--constraint", PINS, "--editable", ROOT, "pyinstaller")
    options = "--noconfirm", "--clean", "--log-level", "WARN", "--distpath", out, "--workpath", work
    call(python, "-m", "PyInstaller", *options, ROOT / "fingerdesk.spec")
    folder = "fingerdesk.app" if sys.platform == "darwin" else "fingerdesk"
    name = DIST / f"fingerdesk-{platform.system()}-{platform.machine()}".lower()
    archive = Path(shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", out, folder))
    sizes = {"archive": archive.stat().st_size, "unpacked": size_of(out / folder)}
    for what, size in sizes.items():
        print(f"{what}: {size / 1e6:.0f} MB, of at most {MOST_MEGABYTES[what]}")
    print(archive)
    sys.exit(any(size / 1e6 > MOST_MEGABYTES[what] for what, size in sizes.items()))


if __name__ == "__main__":
    main()
