"""Two prints side by side, and what the operator can decide about them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from fingerdesk.desk.pairing import Pairing
from fingerdesk.gui.details.photos import PhotoView
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, field, framed, label, row, unmirrored
from fingerdesk.gui.widgets.views.pairing_view import PairingView
from fingerdesk.language import tr


class Answer(NamedTuple):
    text: str
    icon: str
    act: Callable[[str], object]  # with the reason
    needs_reason: bool = True


class ReviewDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        why: str,
        names: tuple[str, str],
        pairing: Pairing | None,
        answers: Sequence[Answer],
        photos: Sequence[bytes | None] = (None, None),
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("The same person?"))
        self.banner, view = Banner(), PairingView()
        self.banner.announce("warning", "account-question", tr("The same person?"), why)
        view.hint = tr("There are no prints to compare: one of the two has none.")
        self._reason = field(tr("Reason"), tr("Needed for the answers that are greyed out"))
        sides = zip((tr("Left: {0}"), tr("Right: {0}")), names, strict=True)
        headings = [label(side.format(name), "heading", wrap=True) for side, name in sides]
        for heading in headings:  # beside its own photo, in any script
            heading.setAlignment(heading.alignment() | Qt.AlignmentFlag.AlignAbsolute)
        named = zip(headings, photos, strict=True)
        captions = unmirrored(row(*((row(PhotoView(132, photo), (name, 1)), 1) for name, photo in named)))
        reasoning = framed(row(label(tr("&Reason"), of=self._reason), (self._reason, 1)))
        buttons = row(*map(self._button, answers), STRETCH, button(tr("Cancel"), self.reject))
        self.setLayout(column(self.banner, captions, (view, 1), reasoning, buttons, margin=14))
        reasoning.setVisible(any(answer.needs_reason for answer in answers))
        self.resize(860, 660 if any(photos) else 600)
        show(self)
        self._reason.setFocus()
        view.show_pairing(pairing)

    def _button(self, answer: Answer) -> QPushButton:
        def choose() -> None:
            self.accept()
            answer.act(self._reason.text())

        made = button(answer.text, choose, answer.icon)
        if answer.needs_reason:
            made.setEnabled(False)
            self._reason.textChanged.connect(lambda text: made.setEnabled(bool(text.strip())))
        return made
