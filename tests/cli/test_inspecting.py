import csv
from pathlib import Path

import pytest
from PIL import Image

from fingerdesk.methods import METHODS
from fingerdesk.methods.moments import Moments
from tests.support import pixels, sample, save, save_folder


def test_inspect_reports_in_the_files_own_pixels(fingerdesk, tmp_path):
    Image.fromarray(pixels(2)).resize((720, 840)).save("large.png")
    (small,) = fingerdesk("inspect", save(tmp_path / "small.png", 2), "--json").lines
    (large,) = fingerdesk("inspect", "large.png", "--dpi", "1000", "--json").lines
    assert (small["dpi"], large["dpi"], small["pattern"], len(small["moments"])) == (500, 1000, "left-loop", 12)
    assert large["core"] == pytest.approx([2 * value for value in small["core"]], abs=10)
    assert set(small["minutiae"][0]) == {"x", "y", "angle", "type", "confidence"}


def test_inspect_gives_either_pictures_moments(fingerdesk, tmp_path):
    analysis, image = sample(2).analysis, save(tmp_path / "a.png", 2)
    for options, method in ((), Moments()), (("--set", "picture=grey", "--roi", 96), Moments(96, picture="grey")):
        assert fingerdesk("inspect", image, *options, "--json").lines[0]["moments"] == method.values(analysis).tolist()
    assert len(fingerdesk("inspect", image, "--set", "count=7", "--json").lines[0]["moments"]) == 7


def test_compare_needs_no_registry_and_only_the_matcher_decides(fingerdesk, tmp_path, monkeypatch):
    monkeypatch.delenv("FINGERDESK_PASSPHRASE")
    a, mate, stranger = save(tmp_path / "a.png", 2), save(tmp_path / "b.png", 2, 1), save(tmp_path / "c.png", 7)
    (same,) = fingerdesk("compare", a, mate, "--picture", "pair.png", "--json").lines
    (other,) = fingerdesk("compare", a, stranger, "--method", "moments", "--json").lines
    assert (same["decision"], other["decision"]) == ("match", "no-match")
    assert (same["score"], other["score"]) == (same["scores"]["minutiae"], other["scores"]["moments"])
    assert all(same["scores"][name] > other["scores"][name] for name in METHODS)
    assert Image.open("pair.png").convert("HSV").getextrema()[1][1] > 100  # the marks are in colour
    assert not (tmp_path / "registry.db").exists()


def test_compare_takes_templates_and_refuses_what_it_cannot_do(fingerdesk, tmp_path):
    a, b = save(tmp_path / "a.png", 2), save(tmp_path / "b.png", 2, 1)
    fingerdesk("convert", b, "b.iso")
    (found,) = fingerdesk("compare", a, "b.iso", "--json").lines
    assert (found["decision"], found["scores"]["moments"]) == ("match", None)
    before = b.read_bytes()
    for arguments in ("b.iso", "--method", "moments"), (b, "--picture", b), (b, "--picture", "x.gif"), ("gone.png",):
        assert fingerdesk("compare", a, *arguments).status == 1
    assert b.read_bytes() == before


def test_evaluate_names_suspects_and_writes_reports(fingerdesk, tmp_path, qapp):
    folder = save_folder(tmp_path / "set", range(3), 3)
    save(folder / "100_4.png", 1, 7)
    (found,) = fingerdesk("evaluate", folder, "--enroll", 2, "--report", "r.pdf", "--report", "r.csv", "--json").lines
    assert (found["suspects"], found["vote"], found["without_suspects"]["vote"]) == (["100_4.png"], 75, 100)
    assert found["intervals"]["vote"][0] < 75 < found["intervals"]["vote"][1]
    assert Path("r.pdf").read_bytes().startswith(b"%PDF")
    assert "minutiae,suspect,100_4.png" in Path("r.csv").read_text("utf-8-sig")


def test_evaluate_names_unusable_images_and_changed_settings(fingerdesk, tmp_path, qapp):
    folder = save_folder(tmp_path / "set", range(2), 2)
    (folder / "100_3.png").write_bytes(b"")
    options = "--method", "moments", "--set", "picture=grey", "--report", "r.csv", "--report", "r.pdf", "--json"
    (found,) = fingerdesk("evaluate", folder, *options).lines
    assert (found["method"], found["unusable"], found["unusable_images"]) == ("moments", 1, ["100_3.png"])
    assert "moments (picture=grey),unusable,100_3.png" in Path("r.csv").read_text("utf-8-sig")


def test_evaluate_writes_every_pair(fingerdesk, tmp_path):
    ran = fingerdesk(
        "evaluate", save_folder(tmp_path / "set", range(3), 2), "--enroll", "1", "--scores", "s.csv", "--json"
    )
    assert (ran.lines[0]["eer"], ran.lines[0]["vote"]) == (0, 100)
    rows = list(csv.reader(Path("s.csv").read_text().splitlines()))
    assert (rows[0], rows[1][:2], len(rows)) == (["a", "b", "score"], ["100_1.png", "100_2.png"], 16)
