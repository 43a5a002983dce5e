"""A text file's encoding cannot be guessed, but a wrong one shows in its names."""

import codecs
import locale
import re
import sys
import unicodedata
from contextlib import suppress

from fingerdesk.files.encoded import as_text
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

UNICODE = "Unicode"
PUNCTUATION = "\u2018\u2019\u00b4\u201c\u201d\u201e\u00ab\u00bb\u2013\u2014\u00b7\u00aa\u00ba"  # that names do have
MISPLACED = re.compile(
    r"""[a-z][À-ÞŽŸŠŒ](?![a-z]{3}) | [a-z][ŽŸŠŒ] | \w[ŽŸŠŒ][a-z]  # a stray capital
    | \w[\u201c\u201d\u201e\u00ab\u00bb\u00aa\u00ba]\w | [a-z][\u2013\u2014][a-z]  # punctuation within a word
    | [a-z]þ(?![óor])  # Turkish; Icelandic has it within a name only in -þór and -þrúður
    | \b[À-ÿ]{4,}\b  # all accents, as another script comes out""",
    re.VERBOSE,
)


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding: the one named, or else Unicode or the computer's code page, as in Excel."""
    with suppress(UnicodeError):
        if encoding is None and "\0" not in (text := as_text(data, "strict")):
            return text, UNICODE
    encoding = encoding or (locale.getencoding() if sys.platform == "win32" else "cp1252")
    try:
        text = data.removeprefix(codecs.BOM_UTF8).decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise FingerdeskError(
            "unknown-encoding", tr("'{0}' is not an encoding. Name one such as cp1250.").format(encoding)
        ) from None
    if "\0" in text:
        raise FingerdeskError(
            "unknown-format",
            tr("The file is not a spreadsheet, and read as {0} it has NUL characters. Save it again.").format(encoding),
        )
    return text.removeprefix("\ufeff"), encoding


def is_misread(name: str) -> bool:
    """It has symbols for letters, or letters where no language puts them."""
    kinds = (unicodedata.category(c) for c in name if not c.isascii() and c not in PUNCTUATION)
    return any(kind[0] not in "LMZ" and kind != "Cf" for kind in kinds) or bool(MISPLACED.search(name))


def has_misread_word(text: str) -> bool:
    """For text that may rightly hold symbols, though not between letters."""
    return "\ufffd" in text or any(
        is_misread(middle) for middle in re.findall(r"(?<=[a-z])[^\x00-\x7f]+(?=[a-z])", text)
    )


def wrong_encoding(name: str, encoding: str) -> FingerdeskError:
    words = tr(
        "Read as {0}, a name comes out as '{1}', so the file has another encoding. "
        "Name it (cp1250 for Polish, cp1254 for Turkish, mac_roman for a Mac's), or save the file as CSV UTF-8."
    )
    return FingerdeskError("wrong-encoding", words.format(encoding, name))
