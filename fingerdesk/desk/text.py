"""IDs and names as people type them."""

import unicodedata

from fingerdesk.prints import FingerdeskError

LONGEST_ID = 100
LONGEST_NAME = 200


def clean_id(text: str) -> str:
    if not (person_id := clean(text, "ID", LONGEST_ID)):
        raise FingerdeskError("The ID is empty. Every person needs one.")
    return person_id


def clean_name(text: str) -> str:
    return clean(text, "name", LONGEST_NAME)


def clean(text: str, what: str, longest: int) -> str:
    """One line, spelled one way whichever keyboard or file it came from."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(text) > longest:
        raise FingerdeskError(f"The {what} is longer than {longest} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise FingerdeskError(f"The {what} holds a character that cannot be shown. Type it again.")
    return text


def fold(text: str) -> str:
    """For comparing and searching without regard to case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
