"""Items for menus."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu


def menu_item(menu: QMenu, text: str, chosen: Callable[[], object], shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: chosen())
    return action


def menu_choices(menu: QMenu, choices: dict[str, object], current: object, chosen: Callable[[object], object]) -> None:
    group = QActionGroup(menu)
    for text, value in choices.items():
        action = group.addAction(menu.addAction(text))
        action.setCheckable(True)
        action.setChecked(value == current)
    group.triggered.connect(lambda action: chosen(list(choices.values())[group.actions().index(action)]))
