"""Sets an event up, or changes its terms."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fingerdesk.files.rosters.lists import read_ids
from fingerdesk.gui.details.condition import Condition
from fingerdesk.gui.widgets.dialogs import choose_file
from fingerdesk.gui.widgets.form import Form, Work
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, column, field, framed, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Event, Rule

CONDITIONS = 2  # that are offered


def ask_for_event(
    workspace: Workspace, parent: QWidget, then: Callable[[Event], object], known: Event | None = None
) -> None:
    def prepare() -> Work:
        where: dict[str, list[str]] = {}
        for key, values in (item for condition in conditions for item in condition.where.items()):
            if not values:
                raise FingerdeskError("no-value", tr("Choose a value for {0}.").format(definitions.field_name(key)))
            where.setdefault(key, []).extend(values)
        per = list(dict.fromkeys(filter(None, (box.currentData() for box in groupings))))
        ids = [line for line in listed.toPlainText().splitlines() if line.strip()]
        terms = name.text(), rule.currentData(), where, per, ids or None
        return lambda _: workspace.desk.events.add(*terms, replacing=known is not None)

    def load(path: Path) -> None:
        workspace.errands.run(tr("Reading"), lambda _: read_ids(path), lambda ids: listed.setPlainText("\n".join(ids)))

    definitions = workspace.definitions
    name = field(tr("Name"), text=known.name if known else "")
    rule = chooser(tr("Admit"), {one.words: one.value for one in ([known.rule] if known else Rule)})
    name.setReadOnly(known is not None)
    conditions = [Condition(workspace, tr("Anyone")) for _ in range(max(CONDITIONS, len(known.where) if known else 0))]
    for place, condition in enumerate(conditions):
        condition.name(tr("And") if place else tr("Eligible"))
    fields: dict[str, object] = {one.name: key for key, one in definitions.fields.items()}
    groupings = [chooser(tr("Count by"), {tr("Each person"): "", **fields})]
    groupings += [
        chooser(tr("Within"), {tr("The whole registry"): "", **fields})
        for _ in range(max(len(known.per) if known else 0, 2) - 1)
    ]
    listed = QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("Optional: one ID on each line"))
    listed.setAccessibleName(tr("IDs"))
    listed.setFixedHeight(84)
    loading = button(tr("From a file…"), lambda: choose_file(listed.window(), tr("Open a list of IDs"), "", load))
    (listing := framed(row((listed, 1), column(loading, STRETCH)))).setAccessibleName(tr("Only these"))
    if known:
        for condition, (key, values) in zip(conditions, known.where.items(), strict=False):
            condition.choose(key, values)
        for box, key in zip(groupings, known.per, strict=False):
            box.setCurrentIndex(max(box.findData(key), 0))
        people = (
            person
            for person in workspace.directory.people
            if not (known.listed or frozenset()).isdisjoint(person.records)
        )
        listed.setPlainText("\n".join(person.id for person in people))
    intro = tr("Desks that each set up an event of one name and rule have one event once they are merged.")
    entries: list[QWidget] = [name, rule, *(conditions if fields else ()), listing, *(groupings if fields else ())]
    Form(
        parent,
        workspace.errands,
        tr("Save") if known else tr("Add event"),
        intro,
        entries,
        prepare,
        then,
        title=tr("Event"),
    )
