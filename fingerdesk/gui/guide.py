"""The manual, read offline from the pages that the program ships."""

import re
from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from fingerdesk.gui.widgets.parts import STRETCH, button, column, row
from fingerdesk.language import tr

PICTURE_WIDTH = 900
MARKDOWN = QTextDocument.ResourceType.MarkdownResource


class Page(QTextBrowser):
    def doSetSource(self, name: QUrl | str, kind: QTextDocument.ResourceType = MARKDOWN) -> None:
        """Qt would take a link within a page, which has no ending, for HTML."""
        super().doSetSource(name, MARKDOWN)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures are made to fit."""
        data = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not data:
            return data
        picture, ratio = QImage.fromData(data), self.devicePixelRatio()
        width = round(min(picture.width(), PICTURE_WIDTH) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Guide(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Operator's guide"))
        self.page = Page(openExternalLinks=True)
        self.page.setAccessibleName(tr("Operator's guide"))
        self.page.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # the pages are in English
        self.page.document().setDocumentMargin(16)
        back = button(tr("Back"), self.page.backward)
        back.setEnabled(False)
        buttons = row(back, button(tr("First page"), self.page.home), STRETCH, button(tr("Close"), self.reject))
        self.setLayout(column((self.page, 1), buttons, margin=12))
        self.resize(PICTURE_WIDTH + 100, 660)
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
