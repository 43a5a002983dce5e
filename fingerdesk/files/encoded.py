"""Files written as text, in base64 or hex, as capture programs and databases give them."""

import binascii
import json
import re
from base64 import b64decode
from urllib.parse import unquote

SHORTEST = 48  # characters; a template of four minutiae takes more
LONGEST_PATH = 120
WRAPPINGS = re.compile(
    r"""^data:[^,]{0,200},  # a URI's header
    | ^b'  # Python's bytes
    | ^-----[A-Z ]{1,40}----- | -----[A-Z ]{1,40}-----$  # certutil's
    | ^<.{0,400}?<Bytes> | </Bytes>.{0,400}$  # DigitalPersona's XML
    | \\[rn] | \\(?=/)  # a JSON string's escapes""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
HEX_MARKS = re.compile(r"(?:^|(?<=[\s,]))0x|\\x|[\s,:-]", re.IGNORECASE)


def as_text(data: bytes, errors: str = "replace") -> str:
    return data.decode(json.detect_encoding(data), errors)


def decode_text(text: str) -> bytes | None:
    """The bytes that the text spells; None if it is neither base64 nor hex."""
    if len(text) < SHORTEST or not text[:SHORTEST].isascii():
        return None
    body = unquote(WRAPPINGS.sub("", text.strip().strip("\"'")))
    posted = body if re.search("[-+_]", body) else body.replace(" ", "+")  # a web form turns each plus into a space
    digits, letters = HEX_MARKS.sub("", body), "".join(posted.split()).rstrip("=")
    try:
        if re.fullmatch(r"[0-9A-Fa-f]+", digits):
            return bytes.fromhex(digits)
        return b64decode(letters + "=" * (-len(letters) % 4), b"-_", validate=True)
    except (binascii.Error, ValueError):
        return None


def decoded_cell(text: str) -> bytes | None:
    """The same, but a sentence or a path is not base64 merely for having no other letters."""
    prose = re.search(r"(^|\s)\S{3,20}\s", text) or (len(text) < LONGEST_PATH and re.search(r"[a-z]{5}/", text))
    return None if prose else decode_text(text)


def unwrapped(data: bytes) -> bytes:
    """The file itself, unless it is text that spells another. Some programs encode twice."""
    for _ in range(2):
        if "\ufffd" in as_text(data[:1024])[:200] or not (spelled := decode_text(as_text(data))):
            break
        data = spelled
    return data
