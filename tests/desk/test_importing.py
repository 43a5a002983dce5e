from fingerdesk.desk.exchange.importing import Outcome, import_folder
from fingerdesk.runtime import no_progress
from tests.support import sample, save, save_folder


def test_importing_twice_changes_nothing(desk, tmp_path):
    folder = save_folder(tmp_path / "prints", [1, 2], 2)
    save(folder / "103_1.png", 1, 5)
    first = list(import_folder(desk, folder, progress=no_progress))
    assert [line.outcome for line in first] == [Outcome.ENROLLED] * 4 + [Outcome.REFUSED]
    assert "101" in first[-1].reason
    people = desk.people()
    assert [line.outcome for line in import_folder(desk, folder)] == [Outcome.UNCHANGED] * 4 + [Outcome.REFUSED]
    assert desk.people() == people


def test_a_persons_own_folder_may_hold_several_fingers(desk, tmp_path):
    for finger in 1, 2:
        save(tmp_path / "prints" / "Ana" / f"scan {finger}.png", finger)
    assert {line.outcome for line in import_folder(desk, tmp_path / "prints")} == {Outcome.ENROLLED}
    assert desk.identify(sample(2, 5)).person.id == "Ana"
