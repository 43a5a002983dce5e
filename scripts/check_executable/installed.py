"""The built program as its user has it: commands, the window, the server and a folder of scans."""

import json
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from PIL import ImageGrab

from fingerdesk.files.images import encode_image
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press
from scripts.build import DIST

PASSPHRASE = "only for this check"


def wait_for(what: str, condition: Callable[[], Any], seconds: float = 120) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            ImageGrab.grab().save(DIST / "failure.png")
            sys.exit(f"FAILED: {what}. The screen is in dist/failure.png.")
        time.sleep(0.05)
    return found


def scan(finger: int, touch: int, ending: str = ".png") -> bytes:
    return encode_image(press(grow_finger(finger), touch).pixels, ending)


class Installed(ABC):
    def __init__(self, program: Path, home: Path, settings: Path, environment: dict[str, str], **how: Any) -> None:
        """`how` is for `subprocess`."""
        self.program, self.window_program, self.home, self.scans = program, program, home, home / "scans"
        for folder in self.scans, settings:
            folder.mkdir(parents=True)
        watching = {"watched_folder": str(self.scans), "remove_taken": True, "geometries": {}}
        (settings / "readers.json").write_text(json.dumps(watching))
        self.how = how | {"env": environment | {"FINGERDESK_PASSPHRASE": PASSPHRASE, "FINGERDESK_LANGUAGE": "en"}}

    @abstractmethod
    def focus_window(self) -> bool:
        """False until the main window shows."""

    @abstractmethod
    def press(self, *keys: str) -> None:
        """Each is a character, or a name such as Return or ctrl+1."""

    @abstractmethod
    def interrupt(self, server: subprocess.Popen[bytes]) -> None: ...

    def command(self, *arguments: object) -> list[dict[str, Any]]:
        out = subprocess.check_output([self.program, *map(str, arguments), "--json"], timeout=300, **self.how)
        return [json.loads(line) for line in out.splitlines()]

    @contextmanager
    def window(self) -> Iterator[None]:
        started = time.monotonic()
        with subprocess.Popen([self.window_program], **self.how) as process:
            try:
                wait_for("the window shows", self.focus_window)
                print(f"ok: the main window showed, signed in, after {time.monotonic() - started:.2f} s")
                time.sleep(3)  # for the watched folder to be armed
                yield
                self.focus_window()
                self.press("ctrl+q")
                wait_for("it quits cleanly", lambda: process.poll() == 0)
            finally:
                process.kill()

    @contextmanager
    def server(self) -> Iterator[HTTPConnection]:
        command = [self.program, "serve", "--port", "0", "--json"]
        apart = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        with subprocess.Popen(command, stdout=subprocess.PIPE, creationflags=apart, **self.how) as process:
            try:
                yield HTTPConnection(json.loads(process.stdout.readline())["url"].removeprefix("http://"))
                self.interrupt(process)
            finally:
                process.kill()

    def touch(self, finger: int, number: int, ending: str = ".png") -> None:
        (file := self.scans / f"{finger}-{number}{ending}").write_bytes(scan(finger, number, ending))
        wait_for("the scan is taken", lambda: not file.exists())
