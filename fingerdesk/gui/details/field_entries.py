"""An entry for each of the registry's fields. Enter goes from one to the next."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCompleter, QFrame, QGridLayout, QLineEdit, QScrollArea, QWidget

from fingerdesk.gui.widgets.parts import field, label
from fingerdesk.language import tr
from fingerdesk.model.fields import Field, FieldKind, field_key

LONGEST_LABEL = 130  # px


class FieldEntries(QScrollArea):
    finished = Signal()  # Enter in the last

    def __init__(self, columns: int, rows: int) -> None:
        """Beyond so many rows, it scrolls."""
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget { background: transparent; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._columns, self._rows = columns, rows
        self._fields: list[Field] = []
        self.entries: dict[str, QLineEdit] = {}  # by key
        self._filled: Mapping[str, str] = {}
        self.setFixedHeight(0)

    def set_fields(self, fields: Mapping[str, Field]) -> None:
        """What has been typed is kept."""
        if list(fields.values()) == self._fields:
            return
        typed, self._fields = {key: entry.text() for key, entry in self.entries.items()}, list(fields.values())
        self.entries, grid = {}, QGridLayout(holder := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (key, one) in enumerate(fields.items()):
            hints = {FieldKind.DATE: tr("Year-month-day"), FieldKind.CHOICE: ", ".join(one.choices)}
            self.entries[key] = entry = field(
                one.name, hints.get(one.kind, ""), text=typed.get(key, self._filled.get(key, ""))
            )
            if one.choices:
                entry.setCompleter(completer := QCompleter(one.choices, entry))
                completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
                completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
            entry.returnPressed.connect(lambda place=place: self.go_to(place + 1))
            name = label(self.fontMetrics().elidedText(one.name, Qt.TextElideMode.ElideRight, LONGEST_LABEL))
            line, column = divmod(place, self._columns)
            grid.addWidget(name, line, 2 * column)
            grid.addWidget(entry, line, 2 * column + 1)
        self.setWidget(holder)
        lines = -(-len(fields) // self._columns)
        self.setFixedHeight(holder.sizeHint().height() * min(lines, self._rows) // max(lines, 1))

    def go_to(self, place: int) -> None:
        if entry := next(iter(list(self.entries.values())[place:]), None):
            entry.setFocus(Qt.FocusReason.TabFocusReason)
            self.ensureWidgetVisible(entry, 0, 0)
        else:
            self.finished.emit()

    def fill(self, values: Mapping[str, str], *, afresh: bool = False) -> None:
        """With a record's, where nothing else has been typed."""
        for key, entry in self.entries.items():
            if afresh or entry.text() == self._filled.get(key, ""):
                entry.setText(values.get(key, ""))
        self._filled = values

    def enter(self, values: Mapping[str, str]) -> None:
        """By name, as if they were typed."""
        for name, text in values.items():
            if entry := self.entries.get(field_key(name)):
                entry.setText(text)

    def without_entries(self, values: Mapping[str, str]) -> dict[str, str]:
        return {name: text for name, text in values.items() if field_key(name) not in self.entries}

    @property
    def changes(self) -> dict[str, str]:
        """By name, what differs from the record's."""
        texts = {one: self.entries[one.key].text() for one in self._fields}
        return {one.name: text for one, text in texts.items() if text != self._filled.get(one.key, "")}
