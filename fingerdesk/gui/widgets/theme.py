"""Colours, icons and the style sheet, light and dark."""

from string import Template
from typing import Any

import qtawesome
from PySide6 import __version_info__
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle

# These read on both backgrounds, and apart with red-green colour blindness.
ACCENT = "#2f74e0"
ORANGE = "#e8820c"
GREY = "#7b8594"
SERIES = [ACCENT, ORANGE, "#1a9e8f", "#c755b8", GREY]
TONES = {"good": "#1a9157", "warning": "#cc7f00", "bad": "#db4545", "neutral": GREY}

LIGHT = {
    "window": "#eef1f5",
    "card": "#ffffff",
    "inset": "#f5f7fa",
    "line": "#d3d9e2",
    "text": "#1b2330",
    "muted": "#5b6676",
}
DARK = {
    "window": "#15181e",
    "card": "#20252e",
    "inset": "#191d24",
    "line": "#39414f",
    "text": "#e8ebf0",
    "muted": "#a0aab9",
}

STYLE = Template("""
QFrame[role="card"], QTabWidget::pane { background: $card; border: 1px solid $line; border-radius: 8px; }
QFrame[role="inset"] { background: $inset; border: 1px solid $line; border-radius: 6px; }
QTabWidget[role="inner"]::pane { border: none; margin-top: 6px; }
QTabWidget::tab-bar { left: 8px; }
QTabBar::tab { padding: 7px 14px; border: none; border-bottom: 3px solid transparent; color: $muted; font-weight: 600; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QTabBar::tab:hover, QTabBar::tab:focus { color: $accent; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="title"] { font-size: 16pt; font-weight: 600; }
QLabel[role="far-title"] { font-size: 44pt; font-weight: 700; }
QLabel[role="far"] { font-size: 22pt; }
QLabel[tone="on-solid"] { color: white; }
QLabel[role="muted"], QStatusBar QLabel { color: $muted; }
QPushButton { padding: 5px 12px; background: $card; border: 1px solid $line; border-radius: 6px; }
QPushButton:hover, QPushButton:focus { border-color: $accent; }
QPushButton:pressed { background: $line; }
QPushButton[role="primary"] { background: $accent; border-color: $accent; color: white; font-weight: 600; }
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton:disabled { background: $inset; border-color: $line; color: $grey; }
QLineEdit { padding: 5px 7px; background: $inset; border: 1px solid $line; border-radius: 6px; }
QLineEdit:focus { border-color: $accent; }
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {
    width: 12px; height: 12px; background: $inset; border: 1px solid $grey; border-radius: 2px;
}
QRadioButton::indicator:unchecked { border-radius: 7px; }
QComboBox, QSpinBox, QDoubleSpinBox { min-height: 24px; }
QTableView, QListView, QGraphicsView, QPlainTextEdit, QTextEdit {
    background: $inset; border: 1px solid $line; border-radius: 6px;
}
QTableView:focus, QListView:focus, QGraphicsView:focus { border-color: $accent; }
QHeaderView { background: transparent; }
QHeaderView::section {
    padding: 3px 5px; background: transparent; color: $muted; border: none; border-bottom: 1px solid $line;
}
QProgressBar { max-height: 8px; background: $line; border: none; border-radius: 4px; }
QProgressBar::chunk { background: $accent; border-radius: 4px; }
QStatusBar::item { border: none; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
""")
TONE_STYLE = Template("""
QFrame[tone="$tone"] { background: $tint; border: 1px solid $colour; border-radius: 8px; }
QFrame[tone="solid-$tone"] { background: $deep; border-radius: 8px; }
QProgressBar[tone="$tone"]::chunk { background: $colour; }
""")
PALETTE_ROLES = {
    "window": ["Window"],
    "card": ["Button", "ToolTipBase"],
    "inset": ["Base", "AlternateBase"],
    "line": ["Mid"],
    "text": ["WindowText", "Text", "ButtonText", "ToolTipText"],
    "muted": ["PlaceholderText"],
}


class _NoUnderlines(QProxyStyle):
    """Earlier Qt breaks an Arabic word apart at an underlined letter."""

    def styleHint(self, hint: QStyle.StyleHint, *arguments: Any) -> int:
        return 0 if hint is QStyle.StyleHint.SH_UnderlineShortcut else super().styleHint(hint, *arguments)


def icon(name: str, colour: str = ACCENT) -> QIcon:
    """By its name in Material Design Icons."""
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=GREY))


def tinted(colour: str, opacity: int) -> QColor:
    tint = QColor(colour)
    tint.setAlpha(opacity)
    return tint


def apply_theme(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if choice == "dark" or (choice == "system" and system_dark) else LIGHT
    palette = QPalette(QColor(colours["card"]), QColor(colours["window"]))
    for name, roles in PALETTE_ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colours[name]))
    for role in PALETTE_ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(GREY))
    for role, colour in ("Highlight", ACCENT), ("Accent", ACCENT), ("Link", ACCENT), ("HighlightedText", "white"):
        palette.setColor(QPalette.ColorRole[role], QColor(colour))
    app.setStyle(_NoUnderlines("Fusion") if app.isRightToLeft() and __version_info__ < (6, 12) else "Fusion")
    app.setPalette(palette)
    tones = (
        TONE_STYLE.substitute(
            tone=tone,
            colour=colour,
            deep=QColor(colour).darker(125).name(),
            tint=tinted(colour, 30).name(QColor.NameFormat.HexArgb),
        )
        for tone, colour in TONES.items()
    )
    app.setStyleSheet(STYLE.substitute(colours, accent=ACCENT, grey=GREY) + "".join(tones))
