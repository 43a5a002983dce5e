"""Everyone in the registry, and the chosen person's impressions."""

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.directory import search
from fingerdesk.gui.jobs import Lane
from fingerdesk.gui.tables import Table
from fingerdesk.gui.thumbnails import Thumbnails
from fingerdesk.gui.widgets import column, field, label, row
from fingerdesk.gui.words import finger_name, moment_in_time, person_name
from fingerdesk.gui.workspace import Workspace
from fingerdesk.registry.records import Person


class PeopleTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self._search = field(self.tr("Search"), self.tr("Part of a name or an ID"))
        self._search.setClearButtonEnabled(True)
        columns = {
            self.tr("ID"): lambda person: person.id,
            self.tr("Name"): lambda person: person.name,
            self.tr("Fingers"): lambda person: len(person.fingers),
            self.tr("Impressions"): lambda person: len(person.impressions),
        }
        self.table = Table(self.tr("People"), columns, [16, 0, 8, 11])
        self._title = label(role="heading", wrap=True)
        self.thumbnails = Thumbnails(self.tr("Their impressions"), self.tr("Choose a person to see their impressions."))
        self.thumbnails.setFixedHeight(self.thumbnails.minimumHeight())
        searching = row(label(self.tr("&Search"), of=self._search), (self._search, 1))
        self.setLayout(column(searching, (self.table, 1), self._title, self.thumbnails, margin=12))

        self._search.textChanged.connect(self._filter)
        self.table.chosen.connect(self._show_person)
        workspace.people_changed.connect(self._filter)

    def _filter(self) -> None:
        nobody = self.tr("Nobody is enrolled yet. Use the Enroll tab, or File > Import folder.")
        self.table.hint = self.tr("Nobody has that name or ID.") if self._workspace.people else nobody
        self.table.set_rows(search(self._workspace.people, self._search.text()))
        self._show_person(None)

    def _show_person(self, person: Person | None) -> None:
        self._lane.forget()
        self.thumbnails.clear()
        self._title.setText(person_name(person) if person else "")
        if person:
            captions = [f"{finger_name(i.finger)}\n{moment_in_time(i.taken).split(',')[0]}" for i in person.impressions]
            self._lane.run(
                self.tr("Reading prints"),
                lambda _: [self._workspace.desk.stored_print(impression).pixels for impression in person.impressions],
                lambda pictures: self.thumbnails.set_pictures(zip(pictures, captions, strict=True)),
            )
