"""One real print as users bring it, in the window and on the command line."""

import csv

import pytest

from fingerdesk import Finger, FingerPrints, Sample
from tests.support import SHARED, needs_shared

pytestmark = needs_shared
FOLDER = SHARED / "awkward"
ALLOWED = {"not-match": {"no-match", "review", "unusable"}, "match-or-unusable": {"match", "unusable"}}
HEADLINES = {"Ana (1)": "match", "Not sure": "review", "Not enrolled": "no-match", "Unusable print": "unusable"}


@pytest.fixture
def expected(desk):
    desk.enroll("1", "Ana", [FingerPrints(Finger.UNKNOWN, [Sample.read(FOLDER / "enrolled.png")])])
    rows = csv.DictReader((FOLDER / "expected.csv").read_text(encoding="utf-8").splitlines())
    return {FOLDER / row["file"]: ALLOWED.get(row["expected"], {row["expected"]}) for row in rows}


def test_on_the_command_line(expected, fingerdesk):
    lines = dict(zip(expected, fingerdesk("identify", *expected, "--json").lines, strict=True))
    assert {path.name: line["reason"] for path, line in lines.items() if line["decision"] not in expected[path]} == {}
    assert "resolution" in lines[FOLDER / "1000dpi-untagged.png"]["reason"]


def test_in_the_window(expected, operator):
    for path, allowed in expected.items():
        operator.drop(path)
        assert HEADLINES[operator.headline] in allowed, path.name
