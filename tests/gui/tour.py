"""Goes through every tab, page and dialog of the demo, in whatever language it is in."""

from functools import partial

from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication, QTabWidget

from fingerdesk.demo import finger_seed
from fingerdesk.gui.admin.accounts import show_recovery_key
from fingerdesk.gui.admin.sign_in import SignIn
from fingerdesk.gui.exchange.roster_dialog import preview_roster
from fingerdesk.gui.guide import Guide
from fingerdesk.gui.widgets.dialogs import show_error
from fingerdesk.language import tr
from fingerdesk.model.errors import SignedOut
from fingerdesk.model.prints import Finger
from tests.gui.driver import Driver, plain
from tests.support import save, save_folder

MENU_ITEMS = (
    *("&Fields…", "&Operators…", "&Audit trail…", "New recovery &key…", "Desk &settings…", "&Change my passphrase…"),
    *("Set up rea&ders…", "Ra&w image size…", "&This print…", "&About fingerdesk", "Other &programs…"),
)
PERSON_ITEMS = (
    *("Record &consent…", "&Remove a finger…", "&Join with another record…", "E&xport…", "&Withdraw consent…"),
    "&Erase…",
)


def tour(operator, scratch):
    """Yields a name and the window or dialog that is on show."""
    window = operator.window

    def touch(person, *touches):
        seed = finger_seed(person, Finger.RIGHT_INDEX)
        operator.drop(*(save(scratch / f"{seed}-{number}.png", seed, number) for number in touches))

    def pages(name, widget):
        inner = [tabs for tabs in widget.findChildren(QTabWidget) if tabs.isVisible()]
        for index in range(inner[0].count() if inner else 1):
            for tabs in inner[:1]:
                tabs.setCurrentIndex(index)
            operator.settle()
            yield f"{name}-{index}", widget.window()

    def tab(text):
        operator.menu(tr(text))
        return window.tabs.currentWidget()

    def dialog(name, open_it):
        open_it()
        operator.settle()
        shown = operator.dialog
        assert shown, name
        yield from pages(plain(name).strip("…").replace(" ", "-"), shown)
        shown.reject()
        operator.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def dialogs(use, *texts):
        for text in texts:
            yield from dialog(text, partial(use, plain(tr(text))))

    for text in "Enroll", "Identify", "Features", "Evaluate", "Compare":
        yield from pages(f"{text}-empty", tab(text))
    tab("Identify")
    touch(4, 5)  # of a household that has collected
    yield "Identify", window
    yield from dialogs(operator.click, "&Override…")
    yield from pages("Features", tab("Features"))
    yield from dialogs(operator.menu, *MENU_ITEMS)
    tab("People")
    operator.named(tr("People")).selectRow(2)
    operator.settle()
    yield "People", window
    yield from dialogs(operator.click, "&Edit…", "Histor&y…")
    yield from dialogs(operator.menu, *PERSON_ITEMS)
    yield from pages("Events", tab("Events"))
    yield from dialogs(operator.click, "&New…", "Re&port…", "Cl&ose…")
    tab("Compare")
    touch(1, 0, 1)
    yield from pages("Compare", window.compare)
    tab("Evaluate")
    operator.type(plain(tr("F&older")), str(folder := save_folder(scratch / "1", range(3), 4)))
    operator.click(tr("Run"))
    yield from pages("Evaluate", window.tabs.currentWidget())
    yield from dialog("folder", partial(window.files.import_folder, folder))
    (roster := scratch / "2.csv").write_text("ID,Name\n1,É\n1,Ñ\n", "utf-8")
    yield from dialog("roster", partial(preview_roster, window.workspace, window, roster))
    yield from dialog("slap", partial(window.files.open_slap, folder / "100_1.png"))
    yield from dialog("error", partial(show_error, window, SignedOut()))
    yield from dialog("key", partial(show_recovery_key, window, "1234-5678"))

    operator.menu(plain(tr("&Desk view")))
    yield "desk-empty", window
    for name, person in ("desk-repeat", 4), ("desk-admitted", 5), ("desk-unknown", 10):
        touch(person, 6)
        yield name, window
    operator.menu(plain(tr("&Desk view")))
    tab("Enroll")
    operator.type(plain(tr("I&D")), "9")
    operator.click(plain(tr("&Agrees")))
    yield from dialogs(operator.click, "&Cannot scan…")
    touch(9, 0, 1)
    yield "Enroll", window
    yield from dialogs(operator.click, "Start &over")
    yield from dialog("duplicate", lambda: (operator.click(plain(tr("Re&take finger"))), touch(2, 7)))
    operator.menu(plain(tr("Operator's &guide")))
    yield "guide", window.findChild(Guide)
    operator.menu(plain(tr("&Lock")))
    yield "locked", window

    sign_in = SignIn(str(scratch / "3.db"), QSettings(str(scratch / "4.ini"), QSettings.Format.IniFormat))
    sign_in.show()
    Driver(sign_in, operator.qtbot)
    yield "sign-in", sign_in
    sign_in.reject()
