"""The registry as the inspector sees it. On a bare bench there is none, and nobody is enrolled."""

from collections.abc import Callable

from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample


class Enrolled:
    def __init__(self, bench: Bench) -> None:
        self.workspace = bench if isinstance(bench, Workspace) else None
        self.desk = self.workspace.desk if self.workspace else None

    def on_change(self, listener: Callable[[], object]) -> None:
        if self.workspace:
            self.workspace.people_changed.connect(listener)

    def name(self, person: int) -> str:
        """Empty for someone who has gone."""
        found = self.workspace and self.workspace.person(person)
        return person_name(found) if found else ""

    def source(self, person: int, impression: int) -> Source | None:
        desk, found = self.desk, self.workspace and self.workspace.person(person)
        keys = [stored.key for stored in found.impressions] if found else []
        if not (desk and found and impression in keys):
            return None
        stored = found.impressions[keys.index(impression)]
        title = tr("{0}, {1}, print {2}").format(person_name(found), stored.finger.words, keys.index(impression) + 1)
        return Source(title, lambda: Sample.of(desk.stored(stored)), (person, impression))
