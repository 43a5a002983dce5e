import errno
import time

import pytest
import usb.core
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from fingerdesk.capture.readers.settings import ReaderSettings
from tests.capture.readers.installed import Installed
from tests.capture.readers.simulated_usb import make_frame, on_the_sensor
from tests.capture.readers.stand_ins import Futronic
from tests.support import pixels, prints, save


def touch(operator, device, finger, number):
    operator.wait(lambda: device.mode == 0x10 and operator.reader_is_ready)
    operator.touch(lambda: device.press(pixels(finger, number)))


def trouble(operator):
    return operator.window.scanner.readers.trouble.text()


def test_plug_in_enroll_unplug_and_identify(operator, bus):
    assert "No reader is plugged in" in trouble(operator)
    device = bus.plug()
    operator.menu("Enroll")
    operator.type("ID", "42")
    operator.click("Agrees")
    for finger in 2, 3:
        for number in range(3):
            touch(operator, device, finger, number)
    assert (operator.headline, trouble(operator)) == ("All taken", "")
    operator.click("Save")

    device.plugged = False
    operator.wait(lambda: trouble(operator))
    device = bus.plug()
    operator.menu("Identify")
    operator.wait(lambda: device.mode == 0x10)
    device.frame_time, started = 0.135, time.monotonic()  # as recorded
    touch(operator, device, 3, 7)
    print(f"finger down to verdict: {time.monotonic() - started:.2f} s")
    assert operator.headline == "42"
    touch(operator, device, 9, 0)
    assert operator.headline == "Not enrolled"


def test_a_new_finger_clears_the_last_verdict_and_gets_advice(desk, bus, open_window):
    desk.enroll("1", "", prints(2))
    device, operator = bus.plug(), open_window()
    touch(operator, device, 2, 5)
    assert operator.headline == "1"
    seen = set()
    operator.window.scanner.readers.captured.connect(
        lambda _: seen.add((operator.headline, operator.window.scanner.advice.text()))
    )
    operator.wait(lambda: device.mode == 0x10)
    operator.touch(lambda: device.put_down(make_frame(on_the_sensor(pixels(3, shift=170))), stay=True))
    assert ("Ready for a finger", "Move the finger left.") in seen


def test_the_panel_diagnoses_and_recovers(bus, open_window):
    device = bus.plug(refusal=usb.core.USBError("", errno=errno.EBUSY))
    operator = open_window()
    operator.wait(lambda: "Another program holds" in trouble(operator))
    device.refusal = None
    operator.wait(lambda: not trouble(operator))


def test_closing_the_window_releases_the_reader(bus, open_window):
    device, operator = bus.plug(), open_window()
    operator.wait(lambda: device.mode == 0x10)
    operator.window.close()
    assert (device.mode, device.claimed) == (0x70, False)


def test_a_watched_folder_is_set_up_used_and_remembered(desk, bus, open_window, tmp_path):
    desk.enroll("1", "", prints(2))
    bus.plug()
    leftover, operator = save(tmp_path / "scans" / "old.png", 9), open_window()
    operator.click("Set up…")
    operator.type("Folder", str(leftover.parent))
    operator.click("Save")
    assert "removed or left" in operator.dialog.text()
    operator.click("OK")
    operator.click("Remove each file once it is taken")
    operator.click("Save")
    operator.wait(lambda: operator.reader_is_ready)
    operator.touch(lambda: save(leftover.parent / "new.png", 2, 5))
    assert (operator.headline, list(leftover.parent.iterdir())) == ("1", [leftover])
    operator.window.close()
    assert open_window().named("Reader").currentText() == "Watched folder"


def test_a_makers_library_is_chosen_used_and_survived(desk, bus, open_window, tmp_path, monkeypatch):
    desk.enroll("1", "", prints(2))
    installed, operator = Installed(Futronic, tmp_path / "kit", bus, monkeypatch), open_window()
    operator.wait(lambda: "needs its maker's 64-bit library" in trouble(operator))
    operator.click("Set up…")
    operator.page("Makers' libraries")
    operator.type("Folder", "kit")
    operator.click("Save")
    assert "whole path" in operator.dialog.text()
    operator.click("OK")
    operator.type("Folder", str(installed.file.parent))
    assert str(installed.file) in [label.text() for label in operator.dialog.findChildren(QLabel)]
    operator.click("Save")
    operator.wait(lambda: operator.reader_is_ready)
    installed.become("crash")
    operator.wait(lambda: "crashed" in trouble(operator))
    installed.become("empty")
    operator.wait(lambda: operator.reader_is_ready)
    operator.touch(lambda: installed.press(2, 5))
    assert operator.headline == "1"


def test_calibration_rescales_the_reader(bus, open_window):
    device, operator = bus.plug(), open_window()
    operator.click("Set up…")
    operator.dialog.tabs.setCurrentIndex(1)
    view = operator.named("The reader's picture")
    device.press(pixels(2))
    operator.wait(lambda: not view.sceneRect().isEmpty() and device.mode == 0x10)
    operator.settle()
    start, end = (view.mapFromScene(QPointF(100, y)) for y in (50, 226))
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=end)
    operator.click("Calibrate")
    operator.click("Save")
    assert ReaderSettings.load().geometries["uareu"].down == pytest.approx(196.85 / 176, abs=0.02)
    touch(operator, device, 2, 0)
    assert operator.window.workspace.sample.analysis.print.pixels.shape == (pytest.approx(438, abs=8), 357)
