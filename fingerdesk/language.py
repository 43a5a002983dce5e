"""Translation, by one .po file a language for every layer. Keys, codes and stored data are never translated."""

import locale
import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fingerdesk.runtime import resource

ENGLISH = "en"
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u202b\u202e\ufb1d-\ufdff\ufe70-\ufefc]")  # letters, and overrides


class Catalogue(NamedTuple):
    name: str  # in the language itself
    locale: str  # for dates
    right_to_left: bool
    words: dict[str, str]

    def translate(self, text: str) -> str:
        return self.words.get(text, text)


class Sentence(str):
    """Values that are put into it keep their own direction, and do not reorder it."""

    def format(self, *values: object, **named: object) -> str:
        return super().format(*map(_fenced, values), **{name: _fenced(value) for name, value in named.items()})


def tr(text: str) -> str:
    """In the user's language. Values go in afterwards, by `format`."""
    words = catalogue(language()).translate(text)
    return Sentence(words) if "{" in words else words


def translatable(text: str) -> str:
    """Marks a constant for the catalogue; it passes through `tr` where it is shown."""
    return text


def is_right_to_left() -> bool:
    return catalogue(language()).right_to_left


def isolated(text: str) -> str:
    """Users' text, fenced so that it and the words round it do not reorder each other."""
    if text and is_right_to_left():
        return f"\u200f\u2068{text}\u2069"
    return f"\u200e\u2068{text}\u2069" if RIGHT_TO_LEFT.search(text) else text


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def _fenced(value: object) -> object:
    return isolated(str(value)) if isinstance(value, str | Path) else value


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in resource("translations").glob("*.po"))]


@cache
def catalogue(code: str) -> Catalogue:
    if code == ENGLISH:
        return Catalogue("English", code, False, {})
    import polib

    file = polib.pofile(str(resource("translations") / f"{code}.po"))
    header, words = file.metadata, {entry.msgid: entry.msgstr for entry in file.translated_entries()}
    return Catalogue(header["X-Name"], header["X-Locale"], header["X-Direction"] == "rtl", words)


@cache
def language() -> str:
    """The first that there is of FINGERDESK_LANGUAGE, the one chosen and the system's. It holds until the exit."""
    system = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    wanted = os.environ.get("FINGERDESK_LANGUAGE", ""), chosen_language(), *(system or _windows_language()).split(":")
    codes = (code for name in wanted for code in (name.split(".")[0], re.split(r"[-_.@]", name)[0].lower()))
    return next(filter(languages().__contains__, codes), ENGLISH)


def _windows_language() -> str:
    """It sets no variable, and calls its locales such as French_France."""
    return locale.normalize(locale.setlocale(locale.LC_CTYPE).split("_")[0])


def chosen_language() -> str:
    """Empty for the system's."""
    return _choice_file().read_text("utf-8-sig", "replace").strip() if _choice_file().is_file() else ""


def choose_language(code: str) -> None:
    _choice_file().parent.mkdir(parents=True, exist_ok=True)
    _choice_file().write_text(code, "utf-8")


def _choice_file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("fingerdesk", appauthor=False) / "language.txt"
