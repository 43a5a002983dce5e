"""The menus that the window has with or without a registry."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget, QWidget

from fingerdesk.gui.about import About
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.guide import open_guide
from fingerdesk.gui.language_menu import language_menu
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.form import Form, ignoring_progress
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.menu_items import menu_choices, menu_item
from fingerdesk.gui.widgets.parts import number
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.language import tr

RESOLUTIONS = 300, 500, 512, 569, 600, 1000, 1200  # dpi


def add_read_options(menu: QMenu, bench: Bench, window: QWidget) -> None:
    resolutions: dict[str, object] = {
        tr("As tagged or measured"): None,
        **{tr("{0} dpi").format(dpi): dpi for dpi in RESOLUTIONS},
    }
    menu_choices(menu.addMenu(tr("Image &resolution")), resolutions, None, lambda dpi: bench.state(dpi=dpi))
    menu_item(menu, tr("Ra&w image size…"), partial(_ask_raw_size, bench, Lane(bench.jobs), window))


def _ask_raw_size(bench: Bench, lane: Lane, parent: QWidget) -> None:
    sides = [number(side, 32, 6000, suffix=tr(" px")) for side in bench.read_options.raw_size or (300, 400)]
    for side, name in zip(sides, (tr("Width"), tr("Height")), strict=True):
        side.setAccessibleName(name)
    intro = tr("A file of no known format is then read as grey pixels of 4, 8 or 16 bits, row by row.")
    Form(
        parent,
        lane,
        tr("Use"),
        intro,
        sides,
        lambda: ignoring_progress(tuple, [s.value() for s in sides]),
        lambda size: bench.state(raw_size=size),
        title=tr("Raw image size"),
    )


def add_view_and_help(window: QMainWindow, tabs: QTabWidget, settings: QSettings) -> QMenu:
    """Returns the View menu."""

    def choose_theme(theme: object) -> None:
        settings.setValue("theme", theme)
        apply_theme(str(theme))

    view = window.menuBar().addMenu(tr("&View"))
    for index in range(tabs.count()):
        menu_item(view, tabs.tabText(index), partial(tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
    view.addSeparator()
    themes: dict[str, object] = {tr("As the system"): "system", tr("Light"): "light", tr("Dark"): "dark"}
    menu_choices(view.addMenu(tr("&Colours")), themes, settings.value("theme", "system"), choose_theme)

    window.menuBar().addMenu(language_menu(window))
    help_ = window.menuBar().addMenu(tr("&Help"))
    menu_item(help_, tr("Operator's &guide"), partial(open_guide, window), "F1")
    menu_item(help_, tr("&About fingerdesk"), lambda: show(About(window)))
    return view
