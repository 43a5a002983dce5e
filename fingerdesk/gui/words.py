"""The desk's terms as the operator reads them."""

from datetime import datetime

from PySide6.QtCore import QCoreApplication, QDateTime, QLocale

from fingerdesk.gui.widgets import isolated
from fingerdesk.prints import Finger, Pattern
from fingerdesk.registry.records import Person


def tr(text: str) -> str:
    """For text outside any widget."""
    return QCoreApplication.translate("fingerdesk", text)


def pattern_name(pattern: Pattern) -> str:
    return tr(pattern.replace("-", " ").capitalize())


def finger_name(finger: Finger) -> str:
    return tr("Unknown finger" if finger is Finger.UNKNOWN else finger.words.capitalize())


def person_name(person: Person) -> str:
    return f"{isolated(person.name)} ({isolated(person.id)})" if person.name else isolated(person.id)


def moment_in_time(iso: str) -> str:
    time = QDateTime.fromSecsSinceEpoch(int(datetime.fromisoformat(iso).timestamp()))
    return QLocale().toString(time, "d MMM yyyy, HH:mm")
