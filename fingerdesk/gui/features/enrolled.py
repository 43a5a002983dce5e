"""The registry as the inspector sees it. On a bare bench there is none, and nobody is enrolled."""

from collections.abc import Callable
from functools import partial

from fingerdesk.desk.inspection import enrolled_sample
from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr


class Enrolled:
    def __init__(self, bench: Bench) -> None:
        self.workspace = bench if isinstance(bench, Workspace) else None
        self.desk = self.workspace.desk if self.workspace else None

    def on_change(self, listener: Callable[[], object]) -> None:
        if self.workspace:
            self.workspace.people_changed.connect(listener)

    def on_handover(self, listener: Callable[[], object]) -> None:
        """When the lock is opened by another operator than the last."""
        last = self.desk.operator.name if self.desk else ""

        def check() -> None:
            nonlocal last
            if self.desk and self.desk.operator.name != last:
                last = self.desk.operator.name
                listener()

        if self.workspace:
            self.workspace.operator_changed.connect(check)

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
        permit = partial(desk.permit_export, "view", found)
        return Source(title, partial(enrolled_sample, desk, found, stored), (person, impression), (permit,))
