import csv
from pathlib import Path

import pytest
from PIL import Image

from tests.support import pixels, save, save_folder


def test_inspect_reports_in_the_files_own_pixels(fingerdesk, tmp_path):
    Image.fromarray(pixels(2)).resize((720, 840)).save("large.png")
    (small,) = fingerdesk("inspect", save(tmp_path / "small.png", 2), "--json").lines
    (large,) = fingerdesk("inspect", "large.png", "--dpi", "1000", "--json").lines
    assert (small["dpi"], large["dpi"], small["pattern"], len(small["moments"])) == (500, 1000, "left-loop", 12)
    assert large["core"] == pytest.approx([2 * value for value in small["core"]], abs=10)
    assert set(small["minutiae"][0]) == {"x", "y", "angle", "type", "confidence"}


def test_evaluate_writes_every_pair(fingerdesk, tmp_path):
    ran = fingerdesk(
        "evaluate", save_folder(tmp_path / "set", range(3), 2), "--enroll", "1", "--scores", "s.csv", "--json"
    )
    assert (ran.lines[0]["eer"], ran.lines[0]["vote"]) == (0, 100)
    rows = list(csv.reader(Path("s.csv").read_text().splitlines()))
    assert (rows[0], rows[1][:2], len(rows)) == (["a", "b", "score"], ["100_1.png", "100_2.png"], 16)
