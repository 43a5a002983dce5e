"""A condition on one of the registry's fields."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from fingerdesk.gui.widgets.parts import row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr

MOST_OFFERED = 300  # of a field's values
OR = "|"


class Condition(QWidget):
    """A field, and the values that it may have."""

    changed = Signal()

    def __init__(self, workspace: Workspace, nothing: str) -> None:
        super().__init__()
        self._workspace, self._nothing = workspace, nothing
        self._field, self._value = QComboBox(), QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        for box in self._field, self._value:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(11)
        self._value.setToolTip(tr("Put {0} between several values.").format(OR))
        self.setLayout(row((self._field, 1), (self._value, 1), spacing=4))
        self.setFocusProxy(self._field)
        self._field.activated.connect(self._offer_values)
        self._value.editTextChanged.connect(self.changed)
        self.list_fields()

    def name(self, text: str) -> None:
        self.setAccessibleName(text)
        self._field.setAccessibleName(tr("{0}: field").format(text))
        self._value.setAccessibleName(tr("{0}: value").format(text))

    def list_fields(self) -> None:
        chosen = self._field.currentData()
        self._field.clear()
        self._field.addItem(self._nothing, "")
        for key, one in self._workspace.definitions.fields.items():
            self._field.addItem(one.name, key)
        self._field.setCurrentIndex(max(self._field.findData(chosen), 0))
        self._value.setEnabled(bool(self._field.currentData()))

    def choose(self, key: str, values: Sequence[str]) -> None:
        self._field.setCurrentIndex(max(self._field.findData(key), 0))
        self._offer_values()
        self._value.setEditText(f" {OR} ".join(values))

    def _offer_values(self) -> None:
        key = self._field.currentData()
        self._value.clear()
        self._value.addItems(["", *filter(None, self._workspace.directory.values(key)[:MOST_OFFERED])] if key else [])
        self._value.setEnabled(bool(key))
        self.changed.emit()

    @property
    def where(self) -> dict[str, list[str]]:
        """By key. It is empty until a field is chosen."""
        values = [value.strip() for value in self._value.currentText().split(OR) if value.strip()]
        return {key: values} if (key := self._field.currentData()) else {}
