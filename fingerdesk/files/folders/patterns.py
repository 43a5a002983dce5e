"""Patterns such as `{person}_{finger}_{impression}`, which name the parts of a path."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from fingerdesk.files.contents import ENDINGS
from fingerdesk.files.finger_names import (
    HALF_SPELLED,
    HAND_LETTER,
    NUMBERED,
    SHORTENED,
    SPELLED,
    finger_of,
    named_finger,
)
from fingerdesk.files.positions import Slap
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger

PARTS = {
    "{person}": "(?P<person>[^/]+?)",
    "{name}": "(?P<name>[^/]+?)",
    "{finger}": f"(?P<finger>{SPELLED}|{SHORTENED}|{NUMBERED}|(?:{HALF_SPELLED}|{HAND_LETTER})(?!.*{SPELLED}))",
    "{impression}": "(?:(?<![0-9])[0-9]+(?![0-9])|(?<=[0-9])[a-z])",
    "*": ".*?",
    "[": "(?:",
    "]": ")?",
}
FINGER_FOLDER = rf"{SPELLED}|{HALF_SPELLED}|^(?:{SHORTENED}|[rl]|f(?:inger)?\W?[0-9]+)$"
MOST_STARS = 4  # each multiplies the time to find that a name does not fit


class Label(NamedTuple):
    person: str
    name: str = ""
    finger: Finger = Finger.UNKNOWN
    slap: Slap | None = None
    alone: bool = False  # it need not show the same finger as the person's other unnamed images


@dataclass(frozen=True)
class Pattern:
    """With no slash it describes the file's name; with one, the whole path or else its end."""

    text: str

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        text = self.text.strip().replace("\\", "/")
        text = text.removesuffix(ending) if (ending := PurePosixPath(text).suffix).lower() in ENDINGS else text
        pieces = re.split(r"(\{[^{}]*\}|[*\[\]])", text)
        known = set(pieces[1::2]) <= set(PARTS) and pieces.count("*") <= MOST_STARS
        if known and "{person}" in re.sub(r"\[.*\]", "", text):
            with suppress(re.error):
                return re.compile("".join(PARTS.get(p) or re.escape(p) for p in pieces), re.IGNORECASE | re.DOTALL)
        words = tr(
            "A pattern has {0} once, and may have {1}, up to {2} of * for any text, and [ ] round what some names lack."
        )
        raise FingerdeskError("bad-pattern", words.format("{person}", "{name}, {finger}, {impression}", MOST_STARS))

    def _match(self, path: str) -> re.Match[str] | None:
        starts = [0, *(slash.end() for slash in re.finditer("/", path))]
        starts = starts if re.search(r"[/\\]", self.text) else starts[-1:]
        return next(filter(None, (self._expression.fullmatch(path, start) for start in starts)), None)

    def place(self, path: str) -> str:
        """The folders above the person's name, without those for a hand or a finger. Two may hold namesakes."""
        above = path[: found.start("person")].split("/")[:-1] if (found := self._match(path)) else []
        return "/".join(name for name in above if not re.search(FINGER_FOLDER, name, re.IGNORECASE))

    def label(self, path: str) -> Label | None:
        """`path` is below the folder, with slashes and without its ending. None if it does not fit."""
        if not (found := self._match(path)) or not (person := found["person"].strip()):
            return None
        fields = found.groupdict("")
        finger = finger_of(fields.get("finger", ""))
        alone = finger is None or ("{impression}" not in self.text and not finger)
        if not finger and (spelled := named_finger(path.replace(found["person"], "/", 1))):
            finger, alone = spelled, False
        name = fields.get("name", "").replace("_", " ")
        if isinstance(finger, Slap):
            return Label(person, name, slap=finger, alone=True)
        return Label(person, name, finger or Finger.UNKNOWN, alone=alone)
