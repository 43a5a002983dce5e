"""A person's photo, as it is kept: small, upright and without metadata."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Array

LONGEST_SIDE = 480  # px
MOST_BYTES, MOST_PIXELS = 50_000_000, 120_000_000
FORMATS = "JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF"

PhotoSource = str | Path | bytes | Array  # a file, its content, or RGB pixels


def to_photo(source: PhotoSource) -> bytes:
    """A JPEG file made afresh from the pixels alone."""
    name = str(source) if isinstance(source, str | Path) else tr("The photo")
    try:
        if isinstance(source, str | Path) and Path(source).stat().st_size > MOST_BYTES:
            raise Image.DecompressionBombError
        with _opened(source) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        words = tr("{0} is too large for a photo: the limits are 50 MB and 120 megapixels.")
        raise FingerdeskError("too-large", words.format(name)) from None
    except (OSError, ValueError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or tr("it is damaged, or not a JPEG, PNG or similar picture")
        raise FingerdeskError("bad-photo", tr("{0} cannot be read: {1}.").format(name, cause)) from error
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    (fresh := Image.new("RGB", upright.size, "white")).paste(upright, mask=upright)
    fresh.save(file := BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _opened(source: PhotoSource) -> Image.Image:
    if isinstance(source, str | Path | bytes):
        return Image.open(BytesIO(source) if isinstance(source, bytes) else source, formats=FORMATS)
    return Image.fromarray(source)
