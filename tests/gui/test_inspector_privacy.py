"""What the inspector shows of the registry is audited, and leaves the window only by an administrator's hand."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu

from fingerdesk.model.actions import Action
from tests.gui.test_compare_and_views import choose
from tests.support import PASSPHRASE, prints, save

VIEWS = {"Side by side": "Second print", "Overlaid": "The two prints overlaid", "Paired": "The two prints side by side"}


@pytest.fixture
def operator(desk, open_window):
    desk.accounts.add("clerk", PASSPHRASE)
    desk.enroll("002", "Bo", prints(2))
    return open_window()


def compare_with_bo(operator, tmp_path):
    operator.page("Compare")
    operator.drop(save(tmp_path / "a.png", 2, 5))
    choose(operator, operator.window.compare.slots[1], "From the registry…")
    operator.type("Person", "002")
    operator.click("Open")


def hand_over(operator, name):
    operator.menu("Lock")
    operator.type("Operator", name)
    operator.type("Passphrase", PASSPHRASE)
    operator.click("Unlock")


def done_to_bo(desk):
    return [entry.action for entry in desk.accounts.audit_trail().only(person_id="002")][1:]


def test_opening_an_enrolled_print_is_audited(operator, desk, tmp_path):
    compare_with_bo(operator, tmp_path)
    assert done_to_bo(desk) == [Action.VIEWED]


def test_showing_the_neighbours_and_a_persons_moments_is_audited(operator, desk, tmp_path):
    operator.menu("Features")
    operator.drop(save(tmp_path / "a.png", 2, 5))
    assert (desk.accounts.audit_trail().only()[-1].action, done_to_bo(desk)) == (Action.LISTED, [])
    operator.type("Compare with", "002")
    assert done_to_bo(desk) == [Action.VIEWED]


@pytest.mark.parametrize(("name", "allowed"), [("admin", True), ("clerk", False)])
def test_only_an_administrator_saves_an_enrolled_print(operator, desk, tmp_path, name, allowed):
    def saves(widget, item, file):
        choose(operator, widget, item)
        operator.choose_path(tmp_path / file)
        operator.click("OK")
        return (tmp_path / file).exists()

    hand_over(operator, name)
    compare_with_bo(operator, tmp_path)
    assert saves(operator.named("First print"), "Save as PNG…", "own.png")
    assert saves(operator.window.compare.slots[1], ".iso 2011", "bo.iso") is allowed
    for page, view in VIEWS.items():
        operator.page(page)
        assert saves(operator.named(view), "Save as PNG…", f"{page}.png") is allowed
    hand_over(operator, "admin")
    assert done_to_bo(desk).count(Action.EXPORTED) == 4 * allowed


def test_a_comparison_outlasts_the_lock_for_its_own_operator_alone(operator, tmp_path):
    compare_with_bo(operator, tmp_path)
    hand_over(operator, "admin")
    assert operator.headline == "The same finger"
    hand_over(operator, "clerk")
    assert [slot.view.sample for slot in operator.window.compare.slots] == [None, None]


def test_locking_closes_a_menu_that_was_left_open(operator, tmp_path):
    compare_with_bo(operator, tmp_path)
    operator.window.compare.slots[1].findChild(QMenu).popup(QPoint(500, 100))
    assert QApplication.activePopupWidget()
    operator.window.lock.last_used -= 301
    operator.wait(lambda: operator.window.lock.locked)
    assert QApplication.activePopupWidget() is None
