from PySide6.QtCore import Qt

from tests.support import prints, save


def export(operator, kind, path):
    operator.select("Format", kind)
    operator.click("Export")
    operator.choose_path(path)
    operator.click("OK")


def test_a_print_leaves_as_a_template_and_comes_back_without_an_image(desk, open_window, tmp_path):
    desk.enroll("1", "", prints(1))
    operator = open_window()
    operator.drop(save(tmp_path / "p.png", 1, 5))
    operator.menu("This print…")
    export(operator, "INCITS 378-2009", tmp_path / "p.ansi")
    operator.drop(tmp_path / "p.ansi")
    assert operator.headline == "1"
    assert "no image" in operator.named("The print, with its core and ROI").hint
    assert "needs an image" in operator.named("Nearest by the second method").hint
    operator.menu("Features")
    assert "no image" in operator.window.features.currentWidget().words.text()


def test_a_person_leaves_as_a_transaction_and_comes_back(desk, open_window, tmp_path):
    person = desk.enroll("007", "Ana", prints(1)).person
    operator = open_window()
    operator.menu("People")
    operator.press(Qt.Key.Key_Return)
    operator.menu("Export…")
    export(operator, "ANSI/NIST-ITL transaction", tmp_path / "p.an2")
    desk.erase("007")
    operator.drop(tmp_path / "p.an2")
    operator.click("Import")
    assert (desk.person("007").name, desk.person("007").fingers) == (person.name, person.fingers)
