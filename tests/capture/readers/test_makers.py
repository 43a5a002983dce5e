"""Real helper processes and real ctypes calls, to stand-ins. No maker's own library is run."""

import json
import os
import platform
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from threading import Event, Timer

import libusb_package
import numpy as np
import pytest

from fingerdesk import helper as process
from fingerdesk.capture.native.driver import Frame, NoFrame
from fingerdesk.capture.native.libfprint import Listed
from fingerdesk.capture.readers import find_readers, libfprint, makers, problem_with
from fingerdesk.capture.readers.reader import EmptyGlass
from fingerdesk.capture.readers.settings import ReaderSettings
from tests.capture.readers.installed import Installed
from tests.capture.readers.stand_ins import GLASS, DigitalPersona, Futronic, SecuGen, ZKTeco
from tests.support import pixels, refused

every_maker = pytest.mark.parametrize("maker", [DigitalPersona, ZKTeco, SecuGen, Futronic])
CLOSING = {
    DigitalPersona: ["dpfpdd_close", "dpfpdd_exit"],
    ZKTeco: ["ZKFPM_CloseDevice", "ZKFPM_Terminate"],
    SecuGen: ["SGFPM_CloseDevice", "SGFPM_Terminate"],
    Futronic: ["ftrScanCloseDevice"],
}


@pytest.fixture
def maker():
    return SecuGen


@pytest.fixture
def installed(maker, tmp_path, bus, monkeypatch):
    monkeypatch.setattr(makers, "LIFTED_AFTER", 0.1)
    monkeypatch.setattr(makers, "BUS_CHECK", 0.1)
    return Installed(maker, tmp_path / "Zoé's kit", bus, monkeypatch)


@pytest.fixture
def helpers(monkeypatch):
    """The processes that are started."""
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


def armed(installed, stop=None):
    return closing(installed.reader.presses(stop or Event()))


def fingers(press):
    return (frame for frame in press if not isinstance(frame, EmptyGlass))


@every_maker
def test_each_touch_gives_its_picture_once_and_the_reader_is_released(installed, maker):
    with armed(installed) as presses:
        press, lifted = next(presses), Event()
        for finger in 1, 2:
            lifted.clear()
            installed.press(finger)
            assert np.array_equal(next(fingers(press)).pixels, pixels(finger))
            Timer(0.3, lambda: (lifted.set(), installed.become("empty"))).start()
            press = next(presses)
            assert lifted.is_set()
    assert installed.calls[-len(CLOSING[maker]) :] == CLOSING[maker]


@pytest.mark.parametrize("maker", [SecuGen, Futronic])
def test_a_live_reader_gives_frames_until_the_finger_lifts(installed):
    with armed(installed) as presses:
        press = fingers(next(presses))
        for touch in 0, 1:
            installed.press(1, touch)
            assert np.array_equal(next(press).pixels, pixels(1, touch))
        installed.become("empty")
        assert list(press) == []


@pytest.mark.parametrize("maker", [DigitalPersona, SecuGen, Futronic])
def test_the_glass_is_shown_unless_a_finger_came_soon_after(installed, monkeypatch):
    with armed(installed) as presses:
        glass = next(next(presses))
        assert (type(glass), glass.print.pixels.tobytes()) == (EmptyGlass, GLASS)
        monkeypatch.setattr(makers, "GLASS_SETTLED", 600)
        press = next(presses)
        Timer(0.2, installed.press, [1]).start()
        assert np.array_equal(next(press).pixels, pixels(1))


@pytest.mark.parametrize("maker", [DigitalPersona, SecuGen, Futronic])
def test_a_touch_with_no_image_is_refused_and_the_next_is_taken(installed, monkeypatch):
    ask = makers._Armed.ask

    def asking(self, method, seconds):
        if (answer := ask(self, method, seconds)) is NoFrame.BAD_TOUCH:
            installed.become("empty")
        return answer

    monkeypatch.setattr(makers._Armed, "ask", asking)
    with armed(installed) as presses:
        installed.become("moving")
        with refused("no-image-taken"):
            next(fingers(next(presses)))
        press = next(presses)
        installed.press(3)
        assert np.array_equal(next(fingers(press)).pixels, pixels(3))


@every_maker
def test_unplugging_is_noticed_while_waiting_and_when_opening(installed):
    reader = installed.reader
    with armed(installed) as presses, refused("reader-unplugged"):
        press = next(presses)
        installed.unplug()
        next(fingers(press))
    assert problem_with(reader).code == "reader-unplugged"


@pytest.mark.parametrize(
    ("maker", "busy", "detail"),
    [
        (DigitalPersona, "reader-busy", "dpfpdd_capture 96075807"),
        (ZKTeco, "reader-unreachable", "ZKFPM_AcquireFingerprintImage -17"),
        (SecuGen, "reader-busy", "SGFPM_GetImage 2"),
        (Futronic, "reader-unreachable", "ftrScanGetFrame 1460"),
    ],
)
def test_the_librarys_errors_are_explained(installed, busy, detail):
    for state, code in ("busy", busy), ("gone", "reader-unreachable"):
        installed.become(state)
        assert problem_with(installed.reader).code == code
    installed.become("broken")
    with armed(installed) as presses, refused("reader-failed") as raised:
        next(fingers(next(presses)))
    assert detail in str(raised.value)


@every_maker
def test_a_second_reader_is_the_librarys_second(installed, bus, maker):
    bus.plug(vendor=maker.vendor)
    first, second = find_readers(installed.settings)
    assert (second.key, second.index, problem_with(second)) == (f"{first.key}-2", 1, None)


@pytest.mark.parametrize(("state", "code"), [("crash", "reader-crashed"), ("hang", "reader-silent")])
def test_a_crash_or_a_hang_ends_only_the_helper(installed, helpers, monkeypatch, state, code):
    with armed(installed) as presses, refused(code):
        press = next(presses)
        if state == "hang":
            monkeypatch.setattr(makers, "LOOKING_WAIT", 0.2)
            monkeypatch.setattr(process, "GRACE", 0.2)
        installed.become(state)
        next(fingers(press))
    assert helpers[0].returncode
    installed.become("empty")
    assert problem_with(installed.reader) is None


@pytest.mark.parametrize("state", ["empty", "hang"])
def test_waiting_can_be_stopped(installed, helpers, monkeypatch, state):
    monkeypatch.setattr(process, "GRACE", 0.2)
    with armed(installed, stop := Event()) as presses:
        press = next(presses)
        installed.become(state)
        Timer(0.2, stop.set).start()
        assert (list(fingers(press)), list(presses)) == ([], [])
    assert helpers[0].returncode is not None


def test_a_hung_helper_ends_itself_once_the_program_is_gone(installed, helpers, maker):
    with process.Helper(maker, installed.file, 0) as helper:
        installed.become("hang")
        with pytest.raises(TimeoutError):
            helper.call("open", Event(), 0.1)
        helpers[0].stdin.close()
        assert helpers[0].wait(60) == 1


def test_a_frame_is_brought_to_500_dpi():
    sizes = [makers.to_print(Frame(200, 100, bytes(20_000), dpi)).pixels.shape for dpi in (1000, 0, 1)]
    assert sizes == [(50, 100), (100, 200), (100, 200)]


@pytest.mark.parametrize("real", [False, True])
def test_a_file_that_is_not_the_library_is_named(bus, tmp_path, real):
    file = tmp_path / ZKTeco.library.name
    shutil.copy(libusb_package.get_library_path() if real else __file__, file)
    bus.plug(vendor=ZKTeco.vendor)
    problem = problem_with(*find_readers(ReaderSettings(library_folder=str(tmp_path))))
    assert (problem.code, str(file) in str(problem), "no ZKFPM_Init" in str(problem)) == (
        "bad-reader-library",
        True,
        real,
    )


@pytest.mark.parametrize("chosen", ["", ".", "kit"])
def test_no_library_is_taken_from_the_current_folder_or_the_path(bus, tmp_path, monkeypatch, chosen):
    for folder in tmp_path, tmp_path / "kit":
        folder.mkdir(exist_ok=True)
        (folder / ZKTeco.library.name).touch()
    monkeypatch.chdir(tmp_path)
    for name in "PATH", "LD_LIBRARY_PATH":
        monkeypatch.setenv(name, str(tmp_path))
    found = ZKTeco.library.find(chosen)  # this computer may have the real one
    assert found is None or tmp_path not in found.absolute().parents


def test_the_helper_takes_nothing_from_the_current_folder(installed, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", os.pathsep.join(["", ".", "lib", str(tmp_path / "own")]))
    given, start = {}, subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: given.update(k["env"]) or start(*a, **k))
    assert problem_with(installed.reader) is None
    assert given["LD_LIBRARY_PATH"].split(os.pathsep) == [str(tmp_path / "own"), str(installed.file.parent)]


def test_windows_is_searched_where_makers_install(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path / "Windows"))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Programs"))
    assert DigitalPersona.library.find("") is None
    for folder in "Programs/DigitalPersona/U.are.U SDK/Windows/Lib/x64", "Windows/System32", "chosen":
        (tmp_path / folder).mkdir(parents=True)
        (file := tmp_path / folder / "dpfpdd.dll").touch()
        assert DigitalPersona.library.find(str(tmp_path / "chosen")) == file


@pytest.mark.skipif(sys.platform != "linux", reason="libfprint is for Linux")
@pytest.mark.parametrize(
    ("maker", "driver", "without"), [(DigitalPersona, "uru4000", "uareu"), (SecuGen, "secugen", "libfprint-secugen")]
)
def test_one_reader_is_listed_once(installed, monkeypatch, maker, driver, without):
    monkeypatch.setattr("fingerdesk.capture.readers.find_libfprint", libfprint.find_libfprint)
    monkeypatch.setattr(libfprint, "_listed", lambda _: [Listed(driver, f"{maker.maker} model")])
    assert installed.reader.key == maker.maker.lower()
    installed.file.unlink()
    assert installed.reader.key == without


def test_the_report_gives_codes_and_no_names(installed, bus, fingerdesk, tmp_path):
    installed.become("busy")
    (installed.file.parent / ZKTeco.library.name).write_text("not a library")
    bus.plug(vendor=ZKTeco.vendor)
    installed.settings.watched_folder = str(tmp_path / "Zoé's scans")
    installed.settings.save()
    said = fingerdesk("readers", "--report").out
    facts = json.loads(said)
    assert [(one["reader"], one["error"]) for one in facts["readers"]] == [
        ("zkteco", "bad-reader-library"),
        ("secugen", "reader-busy"),
        ("folder", "unreadable-folder"),
    ]
    assert (facts["readers"][1]["detail"], facts["usb"]) == ("SGFPM_OpenDevice 59", ["1162:000a", "1b55:000a"])
    assert facts["libraries"][SecuGen.library.name] == {"folder": "chosen", "bytes": 4}
    assert not [name for name in ("Zo", tmp_path.name, str(Path.home()), f'"{platform.node()}') if name in said]
