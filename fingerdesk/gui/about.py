"""The version, and the licences that the program ships."""

from pathlib import Path

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from fingerdesk import __version__
from fingerdesk.gui.widgets.parts import STRETCH, button, chooser, column, label, row
from fingerdesk.language import tr
from fingerdesk.runtime import resource


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("About fingerdesk"))
        what = tr("fingerdesk {0}\n\nEnrolls fingerprints and identifies people. Free software under the MIT licence.")
        qt = tr("It uses Qt {0}, © The Qt Company and others, under the GNU LGPL 3.").format(qVersion())
        self._files = chooser(tr("Licences"), dict(_licences()))
        self._text = QTextBrowser()
        self._text.setAccessibleName(tr("Licence"))
        self._text.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # the texts are in English
        self.setLayout(
            column(
                label(f"{what.format(__version__)}\n{qt}", wrap=True),
                row(label(tr("Licences"), of=self._files), (self._files, 1)),
                (self._text, 1),
                row(STRETCH, button(tr("Close"), self.reject)),
                margin=12,
            )
        )
        self.resize(720, 560)
        self._files.currentIndexChanged.connect(self._show_licence)
        self._show_licence()

    def _show_licence(self) -> None:
        self._text.setPlainText(self._files.currentData().read_text("utf-8", "replace"))


def _licences() -> dict[str, Path]:
    """The notice comes first. The executable has a folder for each library as well."""
    folder = resource("licences")
    named = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
    return {name: named[name] for name in sorted(named, key=lambda n: (n != "NOTICE.txt", "/" in n, n.lower()))}
