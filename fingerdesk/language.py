"""Translation, by one gettext catalogue for every layer. Keys, codes and stored data are never translated."""

import gettext
from functools import cache
from importlib.resources import files


@cache
def _catalogue() -> gettext.NullTranslations:
    return gettext.translation("fingerdesk", str(files("fingerdesk.resources") / "translations"), fallback=True)


def tr(text: str) -> str:
    """In the user's language. Values go in afterwards, by `format`."""
    return _catalogue().gettext(text) if text else ""


def translatable(text: str) -> str:
    """Marks a constant for the catalogue; it passes through `tr` where it is shown."""
    return text


def is_right_to_left() -> bool:
    return tr("LTR") == "RTL"  # Translators: RTL for a language that is written from right to left
