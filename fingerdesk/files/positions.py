"""The position codes of ANSI/NIST-ITL and ISO/IEC 19794 beyond the ten fingers."""

from enum import Enum

from fingerdesk.language import tr, translatable
from fingerdesk.model.prints import Finger

PLAIN_THUMBS = {11: 1, 12: 6}  # the flat thumbs on a card
PALMS = range(20, 40)
OTHER_SLAPS = range(40, 60)  # of two or three fingers


class Slap(Enum):
    """Fingers that are in one picture."""

    RIGHT_FOUR = "right-four"
    LEFT_FOUR = "left-four"
    THUMBS = "thumbs"
    CARD = "card"

    @property
    def words(self) -> str:
        return tr(SLAP_WORDS[self])


SLAP_WORDS = {
    Slap.RIGHT_FOUR: translatable("right four fingers"),
    Slap.LEFT_FOUR: translatable("left four fingers"),
    Slap.THUMBS: translatable("both thumbs"),
    Slap.CARD: translatable("ten-print card"),
}
SLAPS = {13: Slap.RIGHT_FOUR, 14: Slap.LEFT_FOUR, 15: Slap.THUMBS}


def finger_at(position: int) -> Finger:
    """Unknown where the code is not one finger's."""
    return Finger(PLAIN_THUMBS.get(position, position if position <= 10 else 0))


def why_not_a_finger(position: int) -> str:
    if position <= 10 or position in PLAIN_THUMBS:
        return ""
    if position in SLAPS or position in OTHER_SLAPS:
        return tr("It is a slap, of several fingers at once.")
    if position in PALMS:
        return tr("It is a palm.")
    return tr("It is not one whole fingertip (position {0}).").format(position)
