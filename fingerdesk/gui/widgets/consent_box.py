"""The consent question, and the person's answer."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton

from fingerdesk.gui.widgets.parts import column, field, label, row
from fingerdesk.language import tr
from fingerdesk.model.records import Consent

AGREES, GUARDIAN, REFUSES = range(3)


class ConsentBox(QFrame):
    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "inset")
        self._wording = ""
        self._question = label(wrap=True)
        self._answers = QButtonGroup(self)
        for answer, text in enumerate([tr("&Agrees"), tr("A &guardian agrees"), tr("Ref&uses")]):
            self._answers.addButton(QRadioButton(text), answer)
        self._guardian = field(tr("Guardian"), tr("The guardian's name"))
        self._guardian.setMinimumWidth(self.fontMetrics().horizontalAdvance(self._guardian.placeholderText()) + 24)
        self.setLayout(
            column(self._question, row(*self._answers.buttons(), (self._guardian, 1), spacing=14), margin=8, spacing=4)
        )
        self.setFocusProxy(self._answers.button(AGREES))
        self._answers.idClicked.connect(self._answer)
        self._guardian.returnPressed.connect(self.answered)

    def ask(self, wording: str) -> None:
        """No answer is chosen for the person."""
        self._wording = wording
        self._question.setText(tr("Read out: “{0}”").format(wording))
        self._answers.setExclusive(False)
        for choice in self._answers.buttons():
            choice.setChecked(False)
        self._answers.setExclusive(True)
        self._guardian.clear()
        self._guardian.setEnabled(False)

    @property
    def consent(self) -> Consent | None:
        answer, guardian = self._answers.checkedId(), self._guardian.text().strip()
        if answer < 0 or (answer == GUARDIAN and not guardian):
            return None
        return Consent(answer != REFUSES, self._wording, guardian if answer == GUARDIAN else "")

    def _answer(self, answer: int) -> None:
        self._guardian.setEnabled(answer == GUARDIAN)
        if answer == GUARDIAN:
            self._guardian.setFocus()
        else:
            self.answered.emit()
