"""IDs and names as people type them."""

import re
import unicodedata
from collections.abc import Collection

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

INVISIBLE = dict.fromkeys(
    [0x061C, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF]
)  # pasted in
# Letters that keyboards and writers give in more than one way, and Arabic's mere stretching of a word.
SPELLINGS = str.maketrans(
    {
        "\u2019": "'",
        "\u02bc": "'",
        "œ": "oe",
        "æ": "ae",
        "\u0649": "\u064a",
        "\u06cc": "\u064a",
        "\u0629": "\u0647",
        "\u06a9": "\u0643",
        "\u0640": "",
    }
)
LONGEST_ID = 100
LONGEST_NAME = 200
LONGEST_NOTES = 2000
IGNORED_IN_IDS = re.compile(r"(?<!\d)0+(?=\d)|( \(\d+\))+$")  # leading zeros, and the numbering of a shared ID


def clean_id(text: str) -> str:
    if not (person_id := clean(text, tr("ID"), LONGEST_ID)):
        raise FingerdeskError("empty-id", tr("The ID is empty. Every person needs one."))
    return person_id


def clean_name(text: str) -> str:
    return clean(text, tr("name"), LONGEST_NAME)


def clean_operator(text: str) -> str:
    if not (name := clean(text, tr("operator's name"), LONGEST_ID)):
        raise FingerdeskError("empty-operator", tr("The operator's name is empty."))
    return name


def clean_reason(text: str) -> str:
    if not (reason := clean(text, tr("reason"), LONGEST_NOTES)):
        raise FingerdeskError("reason-needed", tr("Give a reason."))
    return reason


def clean_notes(text: str) -> str:
    return clean(text, tr("note"), LONGEST_NOTES)


def clean(text: str, what: str, longest: int) -> str:
    """One line, spelled one way whichever keyboard or file it came from."""
    text = unicodedata.normalize("NFC", " ".join(text.translate(INVISIBLE).split()))
    if len(text) > longest:
        raise FingerdeskError("text-too-long", tr("The {0} is longer than {1} characters.").format(what, longest))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise FingerdeskError(
            "bad-character", tr("The {0} holds a character that cannot be shown. Type it again.").format(what)
        )
    return text


def western_digits(text: str) -> str:
    """An Arabic keyboard types other digits for the same number."""
    return text if text.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def fold(text: str) -> str:
    """For comparing and searching without regard to case, accents, spellings or the script of digits."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", western_digits(text).casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(SPELLINGS)


def fold_id(person_id: str) -> str:
    """The same for IDs that are easily taken for each other: ab12 and AB12, 17 and 00017, 417 and 417 (2)."""
    return IGNORED_IN_IDS.sub("", unicodedata.normalize("NFKC", western_digits(person_id)).casefold())


def names_agree(name: str, other: str) -> bool:
    return not (name and other) or fold(name) == fold(other)


def some_of(ids: Collection[str], most: int = 10) -> str:
    """How many, and the first few."""
    return f"{len(ids)} ({', '.join(sorted(ids)[:most])}{'…' * (len(ids) > most)})" if ids else "0"
