"""Small parts that the panels are built from. Every label is plain text, whatever users type."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QTabWidget,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from fingerdesk.gui.widgets.theme import ACCENT, GREY, TONES, icon
from fingerdesk.model.prints import Array

STRETCH = None  # in a row or column: take up the spare room
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # with a number, its share of that room


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def _fill(box: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def framed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def unmirrored(layout: QLayout) -> QFrame:
    """For what must stay on its own side in a right-to-left language."""
    frame = framed(layout)
    frame.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    return frame


def label(text: str = "", role: str = "", *, wrap: bool = False, of: QWidget | None = None) -> QLabel:
    """A wrapping label never widens its window. A label `of` a field names it, and its &-letter jumps there."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        widget.setSizePolicy(policy)
    if of:
        widget.setBuddy(of)
        of.setAccessibleName(text.replace("&", ""))
    return widget


def button(text: str, pressed: Callable[[], object], icon_name: str = "", *, primary: bool = False) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setProperty("role", "primary" if primary else "")
    if icon_name:
        widget.setIcon(icon(icon_name, "white" if primary else ACCENT))
    widget.clicked.connect(lambda: pressed())
    return widget


def field(name: str, hint: str = "", *, text: str = "", secret: bool = False) -> QLineEdit:
    widget = QLineEdit(
        text, placeholderText=hint, echoMode=QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal
    )
    widget.setAccessibleName(name)
    widget.setAcceptDrops(False)  # a dropped file is a print, not text
    return widget


def typed_path(entry: QLineEdit) -> str:
    """Windows' "Copy as path" adds quotation marks."""
    return entry.text().strip().strip('"')


def text_box(name: str) -> QTextEdit:
    """For reading. A QPlainTextEdit would not set Arabic against its right edge."""
    widget = QTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
    widget.setAccessibleName(name)
    return widget


def number(value: int, least: int, most: int, step: int = 1, suffix: str = "") -> QSpinBox:
    widget = QSpinBox(minimum=least, maximum=most, singleStep=step, suffix=suffix)
    widget.setKeyboardTracking(False)
    widget.setValue(value)
    return widget


def chooser(name: str, choices: dict[str, object]) -> QComboBox:
    widget = QComboBox()
    widget.setAccessibleName(name)
    for text, value in choices.items():
        widget.addItem(text, value)
    return widget


def pixmap(pixels: Array) -> QPixmap:
    """From 8-bit grey, RGB or RGBA."""
    pixels = np.ascontiguousarray(pixels)
    kinds = {
        (): QImage.Format.Format_Grayscale8,
        (3,): QImage.Format.Format_RGB888,
        (4,): QImage.Format.Format_RGBA8888,
    }
    kind = kinds[pixels.shape[2:]]
    return QPixmap.fromImage(QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind).copy())


def set_tone(widget: QWidget, tone: str) -> None:
    widget.setProperty("tone", tone)
    widget.style().polish(widget)


class Banner(QFrame):
    """An outcome in words, colour and icon."""

    def __init__(self, *, large: bool = False) -> None:
        super().__init__()
        self._large = large
        self._icon, self._icon_size = QLabel(), 110 if large else 44
        self.title = label(role="far-title" if large else "title", wrap=True)
        self.detail = label(role="far" if large else "", wrap=True)
        self.actions_row = row()
        words = column(STRETCH, self.title, self.detail, STRETCH, spacing=8 * large)
        self.setLayout(row(self._icon, (words, 1), self.actions_row, margin=10, spacing=12))

    def announce(self, tone: str, icon_name: str, title: str, detail: str = "") -> None:
        """A tone that begins with "solid-" fills the banner."""
        self._icon.setPixmap(icon(icon_name, TONES.get(tone, "white")).pixmap(self._icon_size))
        self.title.setText(title)
        if self._large:  # a long name is set smaller, so that it is whole
            size = max(len(title), 3 * max(map(len, title.split()), default=0))
            self.title.setProperty("role", "far-title" if size <= 45 else "far" if size <= 100 else "title")
        self.detail.setText(detail)
        self.setAccessibleName(f"{title}. {detail}")
        for part in self, self.title, self.detail:
            set_tone(part, tone if part is self else "" if tone in TONES else "on-solid")


class EmptyState(QWidget):
    """What an empty view shows: what to do next."""

    def __init__(self, icon_name: str, text: str) -> None:
        super().__init__()
        picture, self.words = QLabel(), label(text, "muted", wrap=True)
        picture.setPixmap(icon(icon_name, GREY).pixmap(56, 56))
        for part in picture, self.words:
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(STRETCH, picture, self.words, STRETCH, margin=16))


def pages(titled: dict[str, QWidget]) -> QTabWidget:
    """Tabs within a tab."""
    tabs = QTabWidget()
    tabs.setProperty("role", "inner")
    for title, page in titled.items():
        tabs.addTab(page, title)
    return tabs


def switch(text: str, on: bool, toggled: Callable[[bool], object] | None = None) -> QCheckBox:
    widget = QCheckBox(text)
    widget.setChecked(on)
    if toggled:
        widget.toggled.connect(toggled)
    return widget


class Notice(QFrame):
    """A line of trouble, hidden while there is none."""

    def __init__(self, name: str, tone: str) -> None:
        super().__init__()
        self.setProperty("tone", tone)
        self.words = label(wrap=True)
        self.words.setAccessibleName(name)
        self.setLayout(row((self.words, 1), margin=8))
        self.hide()

    def say(self, trouble: str) -> None:
        self.words.setText(trouble)
        self.setVisible(bool(trouble))
