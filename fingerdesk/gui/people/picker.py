"""A field for choosing one person out of many, by typing part of their name or ID."""

from PySide6.QtCore import QStringListModel, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit

from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Person

SUGGESTIONS = 12


class PersonPicker(QLineEdit):
    picked = Signal(object)  # a Person, or None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(clearButtonEnabled=True)
        self.setPlaceholderText(tr("Type a name or ID"))
        self._workspace = workspace
        self._offered: dict[str, Person] = {}
        self._labels = QStringListModel(self)
        self.person: Person | None = None
        self.setCompleter(
            QCompleter(self._labels, self, completionMode=QCompleter.CompletionMode.UnfilteredPopupCompletion)
        )
        self.textEdited.connect(self._suggest)
        self.textChanged.connect(self._resolve)
        workspace.people_changed.connect(self._check_still_enrolled)

    def pick(self, person: Person | None) -> None:
        self._offered = {person.label: person} if person else {}
        self.setText(person.label if person else "")

    def _suggest(self, text: str) -> None:
        found = self._workspace.directory.search(text)[:SUGGESTIONS]
        self._offered = {person.id: person for person in found} | {person.label: person for person in found}
        self._labels.setStringList([person.label for person in found])
        self._resolve(text)

    def _resolve(self, text: str) -> None:
        if (person := self._offered.get(text.strip())) is not self.person:
            self.person = person
            self.picked.emit(person)

    def _check_still_enrolled(self) -> None:
        if chosen := self.person:
            self.pick(self._workspace.person(chosen.key))
            self._resolve(self.text())
