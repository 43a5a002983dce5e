"""What `setup`, `run` and `test` do on every system. It needs only Python itself.

python scripts/tasks.py setup [dev]      makes .venv and installs what is missing; `dev` adds what the checks need
python scripts/tasks.py run ARGUMENTS    sets up, then runs fingerdesk, or the demo with no arguments
python scripts/tasks.py test ARGUMENTS   sets up, then runs every check; the arguments go to pytest
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).absolute().parent.parent
VENV = Path(os.environ.get("VENV", ROOT / ".venv"))
PINS = Path(os.environ.get("PINS", ROOT / "constraints.txt"))
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = 3, 11


def call(*command: object, **how: object) -> None:
    if status := subprocess.call([str(word) for word in command], **how):
        sys.exit(status)


def is_stale(stamp: Path, *sources: Path) -> bool:
    return not stamp.exists() or any(source.stat().st_mtime > stamp.stat().st_mtime for source in sources)


def setup(kind: str = "run") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("fingerdesk needs Python {}.{} or later. Install it, or name it in PYTHON.".format(*OLDEST_PYTHON))
    if not shutil.which("pip", path=PROGRAMS):
        call(sys.executable, "-m", "venv", VENV)
    if is_stale(installed := VENV / f"installed-{kind}", ROOT / "pyproject.toml", PINS):
        print(f"Installing fingerdesk into {VENV}", file=sys.stderr)
        wanted = "--constraint", PINS, "--editable", ".[dev]" if kind == "dev" else "."
        call(PROGRAMS / "python", "-m", "pip", "install", "--quiet", *wanted, cwd=ROOT, stdout=sys.stderr)
        installed.touch()
    # numba notices a change to a compiled function's own file, but not to the files of those that it calls.
    if is_stale(compiled := VENV / "compiled", *(ROOT / "fingerdesk" / "methods").rglob("*.py")):
        for cached in (ROOT / "fingerdesk").rglob("*.nb[ic]"):
            cached.unlink()
        compiled.touch()


def run(*arguments: str) -> None:
    setup()
    command = [PROGRAMS / "fingerdesk", *(arguments or ["demo"])]
    if os.name != "nt":
        os.execv(command[0], command)  # so that signals reach it
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the program
    call(*command)


def test(*arguments: str) -> None:
    setup("dev")
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    checks = ["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]
    for program, *options in (*checks, ["pytest", "--numprocesses", "2", *arguments]):
        call(PROGRAMS / program, *options, cwd=ROOT)


if __name__ == "__main__":
    tasks = {"setup": setup, "run": run, "test": test}
    if not sys.argv[1:] or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
