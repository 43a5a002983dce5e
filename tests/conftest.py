import ctypes
import json
import os
import sys
import threading
import time
from datetime import datetime
from typing import NamedTuple

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where Qt finds no fonts when it is offscreen
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["FINGERDESK_LANGUAGE"] = "en"

from fingerdesk import Desk
from fingerdesk.__main__ import main
from fingerdesk.language import language
from tests.capture.readers.simulated_usb import SimulatedBus
from tests.postgres import running_postgres
from tests.support import PASSPHRASE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test reads or writes the user's own settings, registry or log."""
    for kind in "CONFIG", "DATA", "STATE":
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "config"))
    for name in [name for name in os.environ if name.startswith("FINGERDESK_") and name != "FINGERDESK_LANGUAGE"]:
        monkeypatch.delenv(name)


@pytest.fixture
def speak(monkeypatch):
    """Changes the language, as a new start would."""

    def change(code):
        monkeypatch.setenv("FINGERDESK_LANGUAGE", code)
        language.cache_clear()

    yield change
    change("en")


@pytest.fixture(autouse=True)
def no_leaked_thread():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        if not isinstance(thread, threading._DummyThread):
            thread.join(2)
            assert not thread.is_alive(), f"{thread.name} is still running"


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def engine():
    """Tests marked `both_engines` replace this."""
    return "sqlite"


@pytest.fixture
def location(request, engine, tmp_path):
    return str(tmp_path / "registry.db") if engine == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture
def desk(location):
    with Desk.create(location, PASSPHRASE) as opened:
        yield opened


@pytest.fixture
def bus(monkeypatch):
    """An empty USB bus beneath the real pyusb, in place of this computer's."""
    simulated = SimulatedBus()
    monkeypatch.setattr("fingerdesk.capture.readers.usb_bus.backend", lambda: simulated)
    monkeypatch.setattr("fingerdesk.capture.readers.find_libfprint", lambda devices, driven: [])
    return simulated


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def fingerdesk(monkeypatch, capsys, location, tmp_path):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fingerdesk", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(int(ended.value.code or 0), *capsys.readouterr())

    monkeypatch.setenv("FINGERDESK_REGISTRY", location)
    monkeypatch.setenv("FINGERDESK_PASSPHRASE", PASSPHRASE)
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    monkeypatch.setattr("fingerdesk.cli.has_display", lambda: False)
    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def clock(monkeypatch):
    """Sets the time that records get, as the clocks of Paris show it."""

    class Clock(datetime):
        shown = datetime.now().astimezone()

        @classmethod
        def now(cls, tz=None):
            return cls.shown.astimezone(tz)

    def set_to(text):
        Clock.shown = datetime.fromisoformat(text).astimezone()

    tzset = getattr(time, "tzset", None) or ctypes.cdll.ucrtbase._tzset
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        patched.setattr("fingerdesk.model.records.datetime", Clock)
        tzset()
        yield set_to
    tzset()
