from threading import Event, Timer

import numpy as np
import pytest

from fingerdesk import UnusablePrint
from fingerdesk.capture.readers import problem_with
from fingerdesk.capture.readers.watched import WatchedFolder
from fingerdesk.files.images import encode_image
from tests.support import pixels, save


def armed(folder, remove=False):
    return WatchedFolder(folder, remove).presses(Event())


def is_finger(press, finger):
    return np.array_equal(next(press).pixels, pixels(finger))


@pytest.mark.parametrize("remove", [False, True])
def test_only_a_file_that_arrives_after_arming_counts(tmp_path, remove):
    save(tmp_path / "leftover.png", 1)
    press = next(armed(tmp_path, remove))
    (tmp_path / "leftover.png").rename(tmp_path / "renamed.png")
    Timer(0.5, save, [tmp_path / "new.png", 2]).start()
    assert is_finger(press, 2)
    assert ((tmp_path / "renamed.png").exists(), (tmp_path / "new.png").exists()) == (True, not remove)


def test_a_program_may_keep_overwriting_one_file(tmp_path):
    save(tmp_path / "scan.png", 1)
    presses = armed(tmp_path)
    for finger in 2, 3:
        press = next(presses)
        save(tmp_path / "scan.png", finger)
        assert is_finger(press, finger)


def test_a_half_written_file_is_waited_for(tmp_path):
    press = next(armed(tmp_path))
    (tmp_path / "scan.png").write_bytes(encode_image(pixels(1))[:9000])
    Timer(0.6, save, [tmp_path / "scan.png", 1]).start()
    assert is_finger(press, 1)


def test_a_file_begun_before_arming_is_a_leftover(tmp_path):
    (tmp_path / "earlier.png").write_bytes(encode_image(pixels(1))[:9000])
    press = next(armed(tmp_path))
    save(tmp_path / "earlier.png", 1)
    Timer(0.6, save, [tmp_path / "later.png", 2]).start()
    assert is_finger(press, 2)


def test_a_file_that_stays_broken_is_reported_and_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("fingerdesk.capture.readers.watched.GIVE_UP", 0.3)
    press = next(armed(tmp_path, remove=True))
    (tmp_path / "scan.png").write_bytes(b"nothing")
    with pytest.raises(UnusablePrint):
        next(press)
    assert (tmp_path / "scan.png").exists()


def test_a_missing_folder_is_a_problem(tmp_path):
    assert "cannot be read" in str(problem_with(WatchedFolder(tmp_path / "gone", False)))
