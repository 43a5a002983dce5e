"""What can be done at a desk, as a record's history and the audit trail name it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from fingerdesk.language import tr, translatable


class Action(StrEnum):
    """The codes are stored, so they never change."""

    phrase: str

    def __new__(cls, code: str, phrase: str = "") -> "Action":
        action = str.__new__(cls, code)
        action._value_, action.phrase = code, phrase
        return action

    ENROLLED = "enrolled", translatable("enrolled")
    RETAKEN = "retaken", translatable("retook a finger")
    EDITED = "edited", translatable("edited")
    CONSENTED = "consented", translatable("recorded consent")
    REFUSED = "refused", translatable("recorded a refusal of consent")
    WITHDRAWN = "withdrawn", translatable("withdrew consent")
    JOINED = "joined", translatable("joined two records")
    SEPARATED = "separated", translatable("separated two records")
    KEPT_APART = "kept-apart", translatable("kept two records apart")
    CONFIRMED = "confirmed", translatable("confirmed that the prints are one person's")
    OVERRIDDEN = "overridden", translatable("overrode differing fingers")
    PRINT_REMOVED = "print-removed", translatable("removed a print")
    DESTROYED = "destroyed", translatable("destroyed removed prints")
    EXPIRED = "expired", translatable("destroyed removed prints, whose days were up")
    RELEASED = "released", translatable("released a held record")
    UNDONE = "undone", translatable("undid a change")
    MIGRATED = "migrated", translatable("carried over from format 1")
    ERASED = "erased", translatable("erased")

    IDENTIFIED = "identified", translatable("identified")
    VERIFIED = "verified", translatable("verified")
    CHECKED_IN = "checked-in", translatable("checked in without a print")
    LOOKED_UP = "looked-up", translatable("looked up without a visit")
    DOUBTFUL = "doubtful", translatable("searched, with a doubtful result")
    NO_MATCH = "no-match", translatable("searched without a match")
    NOT_VERIFIED = "not-verified", translatable("failed to verify")
    TURNED_AWAY = "turned-away", translatable("turned away from an event")
    ADMITTED_ANYWAY = "admitted-anyway", translatable("admitted by override")
    VOIDED = "voided", translatable("voided a visit")
    VIEWED = "viewed", translatable("viewed a record")
    LISTED = "listed", translatable("listed the people")
    EXPORTED = "exported", translatable("exported")

    CREATED = "created", translatable("created the registry")
    UPGRADED = "upgraded", translatable("upgraded the registry")
    DEFINED = "defined", translatable("changed the fields, events or consent wording")
    BACKED_UP = "backed-up", translatable("made a backup")
    RESTORED = "restored", translatable("restored a backup")
    MERGED = "merged", translatable("merged another desk's registry")
    REBUILT = "rebuilt", translatable("rebuilt the templates")
    OPERATOR_ADDED = "operator-added", translatable("added an operator")
    OPERATOR_RESET = "operator-reset", translatable("reset an operator")
    OPERATOR_REMOVED = "operator-removed", translatable("removed an operator")
    PASSPHRASE_CHANGED = "passphrase-changed", translatable("changed their passphrase")
    RECOVERY_KEY_MADE = "recovery-key-made", translatable("made a new recovery key")
    RECOVERY_KEY_USED = "recovery-key-used", translatable("used the recovery key")
    TOKEN_ADDED = "token-added", translatable("gave a program a token")
    TOKEN_REMOVED = "token-removed", translatable("revoked a program's token")
    ORIGIN_ADDED = "origin-added", translatable("allowed a site's web pages")
    ORIGIN_REMOVED = "origin-removed", translatable("stopped allowing a site's web pages")
    SERVED = "served", translatable("began to answer other programs")
    ASKED = "asked", translatable("asked the desk to take a finger")
    UNLOCK_FAILED = "unlock-failed", translatable("failed to unlock the window")


def action_words(code: str) -> str:
    """A code from a later release is shown as it is."""
    return tr(Action(code).phrase) if code in Action._value2member_map_ else code


class AuditEntry(NamedTuple):
    """It names people by their records' random keys alone, so an erasure leaves nothing of them here."""

    serial: int
    time: str
    operator: str
    action: str  # an `Action`
    persons: Sequence[int]
    subject: str  # the account, token or origin that it changed, or what was exported

    @property
    def words(self) -> str:
        return action_words(self.action) + (f": {self.subject}" if self.subject else "")
