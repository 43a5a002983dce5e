from fingerdesk import Sample
from tests.support import is_private, pixels, prints


def test_readers_lists_and_diagnoses(fingerdesk, bus):
    assert "No reader is plugged in" in fingerdesk("readers").err
    bus.plug()
    bus.plug(vendor=0x080B, product=2)
    found = fingerdesk("readers", "--json").lines
    assert [(line["reader"], line["ready"]) for line in found] == [("uareu", True), ("usb-080b:0002", False)]


def test_capture_writes_a_private_file_that_identifies(fingerdesk, bus, desk, tmp_path):
    desk.enroll("1", "", prints(2))
    bus.plug().press(pixels(2, 5))
    assert fingerdesk("capture", "out.png", "--json").lines[0]["reader"] == "uareu"
    assert desk.identify(Sample.read("out.png")).person.id == "1"
    assert is_private(tmp_path / "out.png")


def test_capture_without_a_reader_or_a_finger_writes_nothing(fingerdesk, bus, tmp_path):
    assert "No reader" in fingerdesk("capture", "out.png").err
    bus.plug()
    ran = fingerdesk("capture", "out.png", "--timeout", "0.2")
    assert (ran.status, "No print was taken" in ran.err, (tmp_path / "out.png").exists()) == (1, True, False)
