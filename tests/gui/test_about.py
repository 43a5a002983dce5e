import re

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QLabel

from fingerdesk import __version__


def test_about_shows_the_notice_and_every_licence_that_it_names(operator):
    operator.menu("About fingerdesk")
    said = " ".join(label.text() for label in operator.dialog.findChildren(QLabel))
    assert __version__ in said
    assert f"Qt {qVersion()}" in said
    notice = operator.named("Licence").toPlainText()
    assert "OFFER OF SOURCE" in notice
    titles = {}
    for name in re.findall(r"\((\S+\.txt)\)", notice):
        operator.select("Licences", name)
        titles[name] = " ".join(operator.named("Licence").toPlainText().split()[:3])
    assert titles == {
        "LGPL-3.0.txt": "GNU LESSER GENERAL",
        "GPL-3.0.txt": "GNU GENERAL PUBLIC",
        "CeCILL-C.txt": "CeCILL-C FREE SOFTWARE",
    }
    operator.click("Close")
