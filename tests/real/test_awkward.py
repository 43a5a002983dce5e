import csv

from fingerdesk import Finger, FingerPrints, Sample
from fingerdesk.desk.sample import Refusal, read_or_refuse
from tests.support import SHARED, needs_shared

FOLDER = SHARED / "awkward"
ALLOWED = {"not-match": {"no-match", "review", "unusable"}, "match-or-unusable": {"match", "unusable"}}


@needs_shared
def test_each_awkward_file_gives_its_expected_result(desk):
    desk.enroll("1", "", [FingerPrints(Finger.UNKNOWN, [Sample.read(FOLDER / "enrolled.png")])])
    wrong = {}
    for row in csv.DictReader((FOLDER / "expected.csv").read_text(encoding="utf-8").splitlines()):
        reading = read_or_refuse(FOLDER / row["file"])
        decision = "unusable" if isinstance(reading, Refusal) else desk.identify(reading).decision
        if decision not in ALLOWED.get(row["expected"], {row["expected"]}):
            wrong[row["file"]] = decision, reading
    assert wrong == {}
