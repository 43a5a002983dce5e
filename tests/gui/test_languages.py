import re
from collections import Counter

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QSpinBox,
    QTabBar,
    QTableView,
    QTextBrowser,
    QTextEdit,
    QWidget,
)

from fingerdesk import language
from fingerdesk.capture.readers.makers import DRIVERS
from fingerdesk.gui.language_menu import apply_language
from fingerdesk.gui.widgets.labels import moment_in_time
from fingerdesk.gui.widgets.views.plots import Plot
from fingerdesk.methods import METHODS
from scripts.update_translations import marked
from tests.gui.tour import tour

NEVER_TRANSLATED = {
    "fingerdesk",
    "admin",
    "dev",
    "Unicode",
    "Name",
    "iso",
    "ansi",
    "xyt",
    "person",
    "finger",
    "impression",
    "name",
}
FILES_AND_MAKERS = "|".join([r"/\S+|\S+\.(db|png|csv|txt|so|dll)", *(driver.maker for driver in DRIVERS.values())])


@pytest.fixture
def start_in(speak, qapp, monkeypatch):
    def start(code):
        speak(code)
        translators.append(apply_language(qapp))

    monkeypatch.setenv("FINGERDESK_DESK", "1")
    translators = []
    yield start
    start("en")
    for translator in translators:
        qapp.removeTranslator(translator)


def texts(top):
    for widget in top, *top.findChildren(QWidget):
        yield from (widget.windowTitle(), widget.toolTip(), widget.accessibleName(), getattr(widget, "hint", ""))
        if isinstance(widget, QLabel | QAbstractButton | QSpinBox):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QPlainTextEdit | QTextEdit) and not isinstance(widget, QTextBrowser):
            yield from (widget.placeholderText(), widget.toPlainText())
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QAbstractItemView) and (model := widget.model()):
            for column in range(model.columnCount() if isinstance(widget, QTableView) else 1):
                yield str(model.headerData(column, Qt.Orientation.Horizontal) or "")
                yield from (model.index(row, column).data() or "" for row in range(model.rowCount()))
    yield from (action.text() for action in top.findChildren(QAction) if action.associatedObjects())


def rivals(top):
    """The groups of texts whose &-letters must differ."""
    parts = [w for w in top.findChildren(QWidget) if w.isVisible() and w.window() is top]
    bars = [action.text() for bar in top.findChildren(QMenuBar) for action in bar.actions()]
    ours = [
        w for w in parts if isinstance(w, QLabel | QAbstractButton) and not isinstance(w.parent(), QDialogButtonBox)
    ]
    yield [*bars, *(widget.text() for widget in ours)]
    yield from ([action.text() for action in menu.actions()] for menu in top.findChildren(QMenu))


def disguised(text):
    """In Cyrillic letters, but for its placeholders."""
    return re.sub(r"\{.*?\}|([A-Za-z])", lambda found: chr(0x3CF + ord(found[1])) if found[1] else found[0], text)


def test_no_text_bypasses_translation(start_in, open_window, monkeypatch, tmp_path):
    pseudo = language.Catalogue("", "ru", False, {text: disguised(text) for text in marked()})
    monkeypatch.setattr(language, "catalogue", lambda code: pseudo)
    monkeypatch.setattr("fingerdesk.gui.language_menu.catalogue", lambda code: pseudo)
    start_in("en")
    allowed, english = NEVER_TRANSLATED | set(METHODS), {}
    for name, shown in tour(open_window(demo=True), tmp_path):
        for text in texts(shown):
            if words := set(re.findall(r"[A-Za-z][a-z-]+[a-z]", re.sub(FILES_AND_MAKERS, "", text))) - allowed:
                english.setdefault(text, (name, words))
    monkeypatch.undo()
    assert not english, "\n".join(map(str, english.items()))


@pytest.mark.parametrize("code", language.languages())
def test_every_view_fits_and_has_a_title_and_its_own_keys(code, start_in, open_window, tmp_path):
    start_in(code)
    operator, faults = open_window(demo=True), []
    for name, shown in tour(operator, tmp_path):
        least = shown.minimumSizeHint()
        if least.width() > 1366 or least.height() > (768 if shown.isFullScreen() else 700):
            faults.append(f"{name} needs {least.toTuple()}")
        if shown.windowTitle() in ("", "fingerdesk"):
            faults.append(f"{name} has no title")
        for group in rivals(shown):
            keys = Counter(QKeySequence.mnemonic(text).toString() for text in group)
            faults += [f"{name} has {key} twice" for key, count in keys.items() if key and count > 1]
    assert not faults, "\n".join(faults)


def test_arabic_mirrors_the_window_but_not_the_prints(start_in, open_window):
    start_in("ar")
    window = open_window().window
    window.tabs.setCurrentWidget(window.compare)
    QApplication.processEvents()

    def across(widget):
        return widget.mapTo(window, widget.rect().center()).x()

    first, second = window.compare.slots
    assert across(window.tabs) < across(window.scanner)
    (plot := Plot("")).resize(400, 300)
    plot.grab()
    assert plot.getAxis("left").x() < plot.getViewBox().x()
    assert across(first) < across(second)
    assert across(first.view) < across(second.view)


@pytest.mark.parametrize("code", language.languages()[1:])
def test_dates_and_qts_buttons_follow_the_language_in_western_digits(code, start_in):
    start_in(code)
    assert QLocale().zeroDigit() == "0"
    assert re.fullmatch(r"25 \D+ 2031, 09:05", date := moment_in_time("2031-04-25T09:05:00"))
    assert "Apr" not in date
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert box.buttons()[0].text().replace("&", "") != "Cancel"


def test_a_language_is_chosen_for_the_next_start(operator, speak):
    (menu,) = (menu for menu in operator.window.findChildren(QMenu) if menu.title() == "&Language")
    menu.aboutToShow.emit()
    operator.menu("Français")
    assert "au prochain démarrage" in operator.dialog.text()
    operator.dialog.accept()
    assert language.tr("Name") == "Name"
    speak("")
    assert language.tr("Name") == "Nom"
