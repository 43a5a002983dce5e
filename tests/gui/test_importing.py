import time

from fingerdesk.desk.exchange.importing import import_folder
from tests.support import save_folder


def test_import_a_folder_and_find_its_people(operator, tmp_path):
    folder = save_folder(tmp_path / "prints", [1, 2], 2)
    (folder / "103_1.png").write_bytes(b"")
    operator.menu("Import folder…")
    operator.choose_path(folder)
    assert operator.dialog.banner.detail.text() == "4 enrolled, 0 already there, 1 refused."
    assert operator.texts("What was refused") == [["103_1.png", "103", "The file is empty. Copy it again."]]
    operator.click("Close")
    operator.menu("People")
    operator.type("Search", "02")
    assert [row[0] for row in operator.texts("People")] == ["102"]
    operator.named("People").selectRow(0)
    operator.settle()
    assert operator.named("Their impressions").count() == 2


def test_cancelling_an_import_keeps_whole_people(operator, desk, tmp_path, monkeypatch):
    def import_and_wait_for_cancel(*arguments):
        for line in import_folder(*arguments):
            yield line
            while not any(job.cancelled for job in operator.window.workspace.jobs.jobs):
                time.sleep(0.01)

    monkeypatch.setattr("fingerdesk.gui.exchange.opening.import_folder", import_and_wait_for_cancel)
    operator.window.files.import_folder(save_folder(tmp_path / "prints", [1, 2, 3], 2))
    operator.wait(lambda: desk.people() and operator.window.job_bar.isVisible())
    operator.click("Cancel")
    assert operator.dialog.banner.title.text() == "Import stopped"
    assert [len(person.impressions) for person in desk.people()] == [2]
