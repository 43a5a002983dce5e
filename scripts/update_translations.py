"""Brings every catalogue into step with the source, and lists what is left to translate.

.venv/bin/python -m scripts.update_translations [CODE]   # a code starts a new language
"""

import sys
from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "resources" / "translations"


def marked() -> dict[str, str]:
    """Each string, and the first file that has it."""
    found: dict[str, str] = {}
    for file, _, text, _, _ in extract_from_dir(ROOT / "fingerdesk", keywords={"tr": None, "translatable": None}):
        found.setdefault(str(text), file)
    return found


def start(code: str) -> None:
    file = polib.POFile()
    file.metadata = {
        "Language": code,
        "Content-Type": "text/plain; charset=UTF-8",
        "X-Name": code,
        "X-Direction": "ltr",
        "X-Locale": code,
    }
    file.save(str(FOLDER / f"{code}.po"))


def update(path: Path, strings: dict[str, str]) -> list[str]:
    """Returns those with no translation."""
    file = polib.pofile(str(path), wrapwidth=0)
    known = {entry.msgid: entry for entry in file}
    file[:] = [known.get(text, polib.POEntry(msgid=text)) for text in strings]
    for entry in file:
        entry.occurrences = [(strings[entry.msgid], "")]
    file.save(newline="\n")
    return [entry.msgid for entry in file if not entry.translated()]


if __name__ == "__main__":
    for code in sys.argv[1:]:
        if not (FOLDER / f"{code}.po").exists():
            start(code)
    strings = marked()
    for path in sorted(FOLDER.glob("*.po")):
        for text in update(path, strings):
            print(f"{path.name}: {text!r}")
