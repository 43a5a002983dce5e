"""The manual, read offline from the pages that the program ships."""

import re
from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from fingerdesk.gui.widgets.parts import STRETCH, button, column, row
from fingerdesk.language import tr


class Guide(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Operator's guide"))
        self.page = QTextBrowser(openExternalLinks=True)
        self.page.setAccessibleName(tr("Operator's guide"))
        self.page.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # the pages are in English
        self.page.document().setDocumentMargin(16)
        back = button(tr("Back"), self.page.backward)
        back.setEnabled(False)
        buttons = row(back, button(tr("First page"), self.page.home), STRETCH, button(tr("Close"), self.reject))
        self.setLayout(column((self.page, 1), buttons, margin=12))
        self.resize(1000, 660)
        self.page.backwardAvailable.connect(back.setEnabled)
        self.page.sourceChanged.connect(self._arrive)
        self.page.setSource(QUrl.fromLocalFile(str(files("fingerdesk.docs") / "guide.md")))

    def _arrive(self, address: QUrl) -> None:
        """Qt gives Markdown's headings no anchors, and no room."""
        block = self.page.document().begin()
        while block.isValid():
            if (layout := block.blockFormat()).headingLevel():
                layout.setTopMargin(16)
                layout.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(layout)
                if re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-") == address.fragment():
                    self.page.setTextCursor(QTextCursor(block))
                    top = self.page.document().documentLayout().blockBoundingRect(block).top()
                    self.page.verticalScrollBar().setValue(round(top))
            block = block.next()


def open_guide(window: QWidget) -> None:
    """Beside the window, which can still be used."""
    guide = window.findChild(Guide) or Guide(window)
    guide.show()
    guide.activateWindow()
