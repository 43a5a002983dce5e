"""Choosing the language, and making Qt follow it."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from fingerdesk.gui.widgets.dialogs import tell
from fingerdesk.gui.widgets.menu_items import menu_choices
from fingerdesk.language import catalogue, choose_language, chosen_language, language, languages, tr, translatable

TITLE = translatable("Language")
NEXT_START = translatable("fingerdesk will be in this language when you next start it.")


def apply_language(app: QApplication) -> QTranslator:
    """To Qt's own words, dates and the layout's direction."""
    spoken = catalogue(language())
    QLocale.setDefault(QLocale(spoken.locale))
    translator = QTranslator(app)
    translator.load(QLocale(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(translator)
    app.setLayoutDirection(Qt.LayoutDirection.RightToLeft if spoken.right_to_left else Qt.LayoutDirection.LeftToRight)
    return translator


def language_menu(window: QWidget) -> QMenu:
    """It is filled when first opened, since the names are in the catalogues."""

    def fill() -> None:
        if menu.isEmpty():
            names: dict[str, object] = {catalogue(code).name: code for code in languages()}
            menu_choices(menu, {tr("As the system"): "", **names}, chosen_language(), lambda code: choose(str(code)))

    def choose(code: str) -> None:
        choose_language(code)
        chosen = catalogue(code or language())
        tell(window, chosen.translate(TITLE), chosen.translate(NEXT_START))

    menu = QMenu(tr("&Language"), window)
    menu.aboutToShow.connect(fill)
    return menu
