"""Who it is and, apart from that, whether they are admitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from fingerdesk.gui.details.photos import PhotoView
from fingerdesk.gui.events.admission import AdmissionBanner
from fingerdesk.gui.widgets.labels import fields_in_words, last_seen, person_name
from fingerdesk.gui.widgets.parts import Banner, column, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.concerns import better_capture
from fingerdesk.model.events import Event, Ruling
from fingerdesk.model.records import Person
from fingerdesk.model.verdict import Decision, Ground, Verdict
from fingerdesk.model.visits import Admission


@dataclass(frozen=True)
class Announcement:
    tone: str
    icon: str
    title: str
    detail: str = ""
    sound: str = ""  # one of sounds.py's; none while waiting
    brief: str | None = None  # in place of `detail`, where the queue can read it
    person: Person | None = None
    photo: bytes | None = None
    at_event: bool = False
    ruling: Ruling | None = None

    def overruled(self, ruling: Ruling | None) -> "Announcement":
        return replace(self, ruling=ruling, sound=_sound(ruling))

    def uncounted(self, event: Event, program: str) -> "Announcement":
        """A program's answer, which must not look or sound like an admission to the event on show."""
        words = tr("Not counted at {0}: this finger was for {1}.").format(event.label, program)
        detail, brief = ("\n".join(filter(None, [words, text])) for text in (self.detail, self.brief))
        sound = self.sound if self.at_event else "unsure"
        return replace(self, tone="warning", icon="account-alert", detail=detail, brief=brief, sound=sound)


def _sound(ruling: Ruling | None) -> str:
    if ruling is None or ruling.is_double_touch:
        return "again" if ruling else "unsure"
    return "leaving" if ruling.leaving and ruling.admission is Admission.ADMITTED else ruling.admission


def announcement_of(
    verdict: Verdict, fields: Mapping[str, str] | None = None, photo: bytes | None = None, *, at_event: bool = False
) -> Announcement:
    """At an event the name is never green: that is for the admission."""
    if not (person := verdict.person):
        return _without_a_name(verdict)
    shown = fields_in_words(fields or {})
    sentences = [verdict.reason, "" if at_event else last_seen(verdict.last_visit), verdict.unrecorded_words]
    detail = "\n".join(filter(None, [shown, " ".join(filter(None, [*sentences, better_capture(person)]))]))
    brief = "\n".join(filter(None, [shown, *sentences[1:]]))
    tone, icon_name = (
        ("warning", "content-save-alert")
        if verdict.unrecorded
        else ("neutral", "account-check")
        if at_event
        else ("good", "check-circle")
    )
    sound = _sound(verdict.ruling) if at_event or verdict.unrecorded else Admission.ADMITTED
    return Announcement(
        tone, icon_name, person_name(person), detail, sound, brief, person, photo, at_event, verdict.ruling
    )


def _without_a_name(verdict: Verdict) -> Announcement:
    tone, icon_name, title, sound = {
        Decision.REVIEW: ("warning", "help-circle", tr("Not sure"), "unsure"),
        Decision.NO_MATCH: ("bad", "account-cancel", tr("Not enrolled"), "unknown"),
        Decision.UNUSABLE: ("warning", "fingerprint-off", tr("Unusable print"), "unusable"),
    }[verdict.decision]
    sentences = [verdict.reason, verdict.unrecorded_words]
    if verdict.code in (Ground.NOT_CLAIMED, Ground.NEAR_CLAIM):
        title = tr("Not this person") if verdict.code == Ground.NOT_CLAIMED else title
        sentences.append(tr("Claimed: {0}.").format(person_name(verdict.poll.candidates[0].person)))
    return Announcement(tone, icon_name, title, " ".join(filter(None, sentences)), sound)


class OutcomePanel(QWidget):
    def __init__(self, workspace: Workspace, *, large: bool = False) -> None:
        super().__init__()
        self._large = large
        self.photo, self.identity = PhotoView(340 if large else 112), Banner(large=large)
        self.admission = AdmissionBanner(workspace, large=large)
        if large:
            self.setLayout(
                column((row(self.photo, (self.identity, 1), spacing=16), 1), (self.admission, 1), spacing=16)
            )
        else:
            self.setLayout(row(self.photo, (column((self.identity, 1), self.admission, spacing=4), 1)))

    def show_announcement(self, said: Announcement) -> None:
        detail = said.brief if self._large and said.brief is not None else said.detail
        self.identity.announce(said.tone, said.icon, said.title, detail)
        self.photo.set_photo(said.photo)
        if said.person and said.at_event:
            self.admission.show_ruling(said.person, said.ruling)
        else:
            self.admission.hide()
