"""Format 1 wrote its audit entries in English. The trail cannot be rewritten, so they are read as today's codes."""

from fingerdesk.model.actions import Action

PHRASES = {
    "merged two records": Action.JOINED,
    "kept two records apart": Action.KEPT_APART,
    "checked in without a print": Action.CHECKED_IN,
    "created the registry": Action.CREATED,
    "made a backup": Action.BACKED_UP,
    "restored a backup": Action.RESTORED,
    "merged another desk's registry": Action.MERGED,
    "rebuilt the templates": Action.REBUILT,
    "changed their passphrase": Action.PASSPHRASE_CHANGED,
    "made a new recovery key": Action.RECOVERY_KEY_MADE,
    "used the recovery key": Action.RECOVERY_KEY_USED,
}
EXPORTS = {"the moments": "moments", "the list of people": "people", "a day's visits": "visits", "a person's data": ""}


def upgraded_action(phrase: str) -> tuple[str, str]:
    """The action and its subject."""
    verb, _, rest = phrase.partition(" ")
    if verb in ("added", "reset", "removed"):  # then a role, and the operator's name
        return f"operator-{verb}", rest.partition(" ")[2]
    return (Action.EXPORTED, EXPORTS[rest]) if verb == "exported" else (PHRASES.get(phrase, phrase), "")
