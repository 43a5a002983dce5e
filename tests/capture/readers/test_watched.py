import os
from pathlib import Path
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


def test_a_file_that_is_overtaken_never_stands_for_the_next_person(tmp_path):
    presses = armed(tmp_path)
    press = next(presses)
    (tmp_path / "slow.png").write_bytes(encode_image(pixels(1))[:9000])
    Timer(0.3, save, [tmp_path / "next.png", 2]).start()
    assert is_finger(press, 2)
    save(tmp_path / "slow.png", 1)
    Timer(1, save, [tmp_path / "slow.png", 3]).start()
    assert is_finger(next(presses), 3)


def test_files_that_arrive_together_are_taken_oldest_first(tmp_path):
    presses = armed(tmp_path)
    press = next(presses)
    for finger, name in enumerate("bca", 1):
        os.utime(save(tmp_path / f"{name}.png", finger), (finger, finger))
    assert is_finger(press, 1) and is_finger(next(presses), 2) and is_finger(next(presses), 3)


def test_a_file_that_is_held_open_is_taken_and_removed_later(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Sharing violation")

    presses = armed(tmp_path, remove=True)
    press = next(presses)
    with monkeypatch.context() as held:
        held.setattr(Path, "unlink", refuse)
        save(tmp_path / "held.png", 1)
        assert is_finger(press, 1)
    save(tmp_path / "next.png", 2)
    assert is_finger(next(presses), 2)
    assert not list(tmp_path.glob("*.png"))

    monkeypatch.setattr("fingerdesk.capture.readers.watched.GIVE_UP", 0.3)
    monkeypatch.setattr(Path, "unlink", refuse)
    save(tmp_path / "stuck.png", 3)
    assert is_finger(next(presses), 3)
    with pytest.raises(UnusablePrint, match=r"stuck\.png cannot be removed"):
        next(next(presses))


def test_only_one_window_watches(tmp_path):
    next(first := armed(tmp_path))
    assert problem_with(WatchedFolder(tmp_path, False)).code == "reader-busy"
    first.close()
    assert problem_with(WatchedFolder(tmp_path, False)) is None


def test_the_name_of_an_abandoned_file_can_be_used_again(tmp_path):
    (scan := tmp_path / "scan.png").write_bytes(b"begun before arming")
    press = next(armed(tmp_path))
    scan.unlink()
    Timer(0.5, save, [scan, 2]).start()
    assert is_finger(press, 2)
