import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from fingerdesk.gui.guide import Guide


@pytest.fixture
def page(operator):
    operator.wait(operator.window.isActiveWindow)
    QTest.keyClick(operator.window, Qt.Key.Key_F1)
    guide = operator.window.findChild(Guide)
    assert guide.isVisible()
    yield guide.page
    guide.close()


def test_every_page_picture_and_heading_that_the_guide_leads_to_is_there(page):
    folder, pages = Path(page.source().toLocalFile()).parent, ["guide.md"]
    for name in pages:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", (folder / name).read_text("utf-8")):
            page.setSource(QUrl(name))
            if link.endswith(".png"):
                assert page.loadResource(QTextDocument.ResourceType.ImageResource.value, QUrl(link)), link
                continue
            page.setSource(QUrl(link))
            target, _, heading = link.partition("#")
            assert (folder / (target or name)).resolve().parent == folder.resolve(), link
            assert page.toPlainText().strip(), link
            if heading:
                assert page.textCursor().block().text().lower().replace(" ", "-")[:3] == heading[:3], link
            pages += {target or name} - set(pages)
    assert {"distribution.md", "exam.md", "shifts.md", "events.md"} < set(pages)


def test_a_link_is_followed_by_keyboard_and_back(page):
    first = page.toPlainText()
    QTest.keyClick(page, Qt.Key.Key_Tab)
    QTest.keyClick(page, Qt.Key.Key_Return)
    assert page.toPlainText() not in ("", first)
    page.backward()
    assert page.toPlainText() == first
