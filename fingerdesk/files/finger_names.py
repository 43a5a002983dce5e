"""Fingers as people write them, in file names, headings and cells."""

import re

from fingerdesk.files.positions import Slap
from fingerdesk.model.prints import Finger
from fingerdesk.model.text import fold

# In English, French, Spanish, Portuguese and German.
RIGHT = "right|droite?|derech[oa]|direit[oa]|recht(?:s|er)"
LEFT = "left|gauche|izquierd[oa]|esquerd[oa]|link(?:s|er)"
DIGITS = [
    "thumb|pouce|pulgar|polegar|daumen",
    "index|pointer|fore(?=.?finger)|[ií]ndice|indicador|zeige(?=finger)",
    "middle|majeur|m[eé]dio|mittel(?=finger)",
    "ring|annulaire|anular|anelar",
    "little|pink(?:y|ie)|small|auriculaire|me[nñ]ique|m[ií]nimo|kleiner",
]
SLAP = r"(?:four|4(?=.?finger))(?:.?fingers?)?|slap"

_GAP = r"[\W_]{0,3}"
_END = r"(?!(?-i:[a-z]))"
_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_HAND, _DIGIT = f"{RIGHT}|{LEFT}", "|".join(DIGITS)
_SIDE = rf"(?:{_HAND}|[rl][ht]?)(?:{_GAP}hand)?"
_NAMED = rf"(?:{_DIGIT}|{SLAP})(?:{_GAP}finger)?"
# Regular expressions, to be matched without regard to case.
SPELLED = rf"{_START}(?:{_SIDE}{_GAP}{_NAMED}|{_NAMED}{_GAP}{_SIDE}(?!{_GAP}(?:{_DIGIT}))|thumbs){_END}"
SHORTENED = rf"{_START}(?:(?-i:[RL][TIMRL])|[rl][1-5])(?![^\W\d_]|(?<=[0-9])[0-9]|[0-9]{{2}})"
HALF_SPELLED = rf"{_START}(?:{_HAND}|{_DIGIT}){_END}"
HAND_LETTER = r"(?:(?<=[0-9])|(?<=[0-9][\W_]))[rl](?![^\W_])"  # as in 101L
NUMBERED = r"(?<![0-9])(?:0?[0-9]|10)(?![0-9])"


def named_finger(text: str) -> Finger | Slap:
    """The finger or slap that is spelled out anywhere in the text."""
    if not (found := re.search(SPELLED, text, re.IGNORECASE)):
        return Finger.UNKNOWN
    if (words := found[0].lower()) == "thumbs":
        return Slap.THUMBS
    named = re.search(_NAMED, words)
    side = (words[: named.start()] or words[named.end() :].lstrip("-_ .,/(")) if named else ""
    left = bool(re.search(LEFT, side)) or side.startswith("l")
    for number, digit in enumerate(DIGITS, 1):
        if re.search(digit, words):
            return Finger(number + 5 * left)
    return Slap.LEFT_FOUR if left else Slap.RIGHT_FOUR


def finger_of(text: str) -> Finger | Slap | None:
    """Of a text that is meant to be a finger, which may then be its number or initials too. None if it is not."""
    if re.fullmatch(NUMBERED, text):
        return Finger(int(text))
    if re.fullmatch("[rl][timrl1-5]", short := fold(text)):
        return Finger("timrl12345".index(short[1]) % 5 + 1 + 5 * (short[0] == "l"))
    return named_finger(text) or (Finger.UNKNOWN if short in ("", Finger.UNKNOWN.slug) else None)
