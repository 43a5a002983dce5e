"""Two sets of prints that may be one person's, side by side: merge them, or keep them apart with a reason."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.pairing import Pairing, closest_pairing
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.pairing_view import PairingView
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, field, label, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Doubt, Person


class ReviewDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        why: str,
        names: tuple[str, str],
        pairing: Pairing | None,
        merge: tuple[str, Callable[[], object]],
        keep_apart: Callable[[str], object] | None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("The same person?"))
        self.banner, view = Banner(), PairingView()
        self.banner.announce("warning", "account-question", tr("The same person?"), why)
        view.hint = tr("There are no prints to compare: one of the two has none.")
        reason = field(tr("Reason"), tr("Why they are two people"))
        apart = button(
            tr("Keep apart"), lambda: self._answer(lambda: keep_apart and keep_apart(reason.text())), "call-split"
        )
        apart.setEnabled(False)
        reason.textChanged.connect(lambda text: apart.setEnabled(bool(text.strip())))
        captions = row(
            *(
                (label(side.format(name), "heading", wrap=True), 1)
                for side, name in zip((tr("Left: {0}"), tr("Right: {0}")), names, strict=True)
            )
        )
        merging = button(merge[0], lambda: self._answer(merge[1]), "call-merge", primary=True)
        self.setLayout(
            column(
                self.banner,
                captions,
                (view, 1),
                row((reason, 3), apart, STRETCH, button(tr("Cancel"), self.reject), merging),
                margin=14,
            )
        )
        for part in reason, apart:
            part.setVisible(keep_apart is not None)
        self.resize(860, 580)
        show(self)
        view.show_pairing(pairing)

    def _answer(self, act: Callable[[], object]) -> None:
        self.accept()
        act()


def review_records(
    workspace: Workspace, parent: QWidget, person: Person, other: Person, doubt: Doubt | None = None
) -> None:
    def merge() -> None:
        workspace.errands.run(tr("Merging"), lambda _: desk.join(person.id, other.id), workspace.changed)

    def keep_apart(reason: str) -> None:
        workspace.errands.run(tr("Saving"), lambda _: desk.keep_apart(person.id, other.id, reason), workspace.changed)

    def ask(pairing: Pairing | None) -> None:
        why = tr("These two records came with {0}.").format(tr(doubt.why)) + " " if doubt else ""
        why += tr("Merging moves everything into the left one, and cannot be undone.")
        ReviewDialog(
            parent,
            why,
            (person_name(person), person_name(other)),
            pairing,
            (tr("Merge them"), merge),
            keep_apart if doubt else None,
        )

    desk = workspace.desk
    workspace.errands.run(tr("Comparing"), lambda _: closest_pairing(desk, person, other), ask)
