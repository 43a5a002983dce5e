"""The Windows program. On Windows each task runs as it is, and on Linux under Wine (see wine.py).

python3 -m scripts.windows build              dist/windows/fingerdesk/, its zip, and dist/fingerdesk-setup.exe
python3 -m scripts.windows check              installs it, works with it, upgrades over it and uninstalls it
python3 -m scripts.windows test [ARGUMENTS]   the test suite; the arguments go to pytest
python3 -m scripts.windows run COMMAND...     any Windows command
"""

import os
import shutil
import sys

from fingerdesk import __version__
from scripts import wine
from scripts.build import DIST, size_of
from scripts.tasks import PROGRAMS, ROOT, call, setup

NATIVE = os.name == "nt"
FOLDER, WORK = DIST / "windows" / "fingerdesk", ROOT / "build" / "win32"
PYTHON = PROGRAMS / "python" if NATIVE else wine.VENV / "Scripts" / "python.exe"


def run(*command: object, **how: object) -> None:
    call(*command if NATIVE else wine.command(*command, **how), cwd=ROOT)


def set_up() -> None:
    run("cmd", "/c", r"scripts\setup.cmd", "dev")


def contents() -> str:
    """An NSIS macro that applies one macro to each installed file, and another to each folder after all within it."""
    lines = ["!macro Contents file folder"]
    for path in sorted(FOLDER.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(FOLDER).parts).replace("$", "$$")
        lines.append(f'!insertmacro {"${folder}" if path.is_dir() else "${file}"} "$INSTDIR\\{name}"')
    return "\n".join([*lines, "!macroend\n"])


def build() -> None:
    run(sys.executable if NATIVE else "python", "scripts/build.py")
    (WORK / "contents.nsh").write_text(contents(), "utf-8-sig")
    defined = {
        "VERSION": __version__,
        "TARGET": "x86-unicode" if NATIVE else "amd64-unicode",  # NSIS's own build has the one, and Wine runs the other
        "FOLDER": FOLDER,
        "ICON": WORK / "fingerdesk" / "fingerdesk.ico",
        "CONTENTS": WORK / "contents.nsh",
        "KILOBYTES": size_of(FOLDER) // 1024,
        "OUT": (installer := DIST / "fingerdesk-setup.exe"),
    }
    options = "-V2", "-WX", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in defined.items())
    compiling = "makensis", *options, ROOT / "scripts" / "packaging" / "installer.nsi"
    call(*compiling if NATIVE else wine.in_debian(*compiling))
    print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB")


def check() -> None:
    """Under Wine it is a new user, with a name that is not ASCII."""
    set_up()
    shutil.rmtree(wine.prefix_of(user := "Prüfung 指纹"), ignore_errors=True)
    run(PYTHON, "-u", "-m", "scripts.check_executable", user=user)


def test(*arguments: str) -> None:
    """Under Wine, PostgreSQL runs on the Linux side."""
    set_up()
    suite = PYTHON, "-m", "pytest", "--numprocesses", "2", "-rsfE", *arguments
    if NATIVE:
        call(*suite, cwd=ROOT)
    else:
        setup("dev")
        call(PROGRAMS / "python", "-m", "tests.postgres", *wine.command(*suite, tools=True), cwd=ROOT)


if __name__ == "__main__":
    tasks = {"build": build, "check": check, "test": test, "run": run}
    if not sys.argv[1:] or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
