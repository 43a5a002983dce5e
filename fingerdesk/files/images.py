"""Image files, as people really save them, to and from prints."""

import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from fingerdesk.files.proprietary import unreadable
from fingerdesk.files.resolution import credible
from fingerdesk.files.wsq_decoder import decode_wsq
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import DPI, Array, Pixels

FORMATS = ["BMP", "GIF", "JPEG", "JPEG2000", "PNG", "PPM", "TIFF", "WEBP"]  # others can start outside programs
with suppress(ImportError):  # it has no wheel for macOS or ARM
    import wsq  # noqa: F401  (it registers itself with Pillow)

    FORMATS.append("WSQ")
ENDINGS = {
    ".bmp",
    ".gif",
    ".j2k",
    ".jp2",
    ".jpeg",
    ".jpg",
    ".pbm",
    ".pgm",
    ".png",
    ".ppm",
    ".tif",
    ".tiff",
    ".webp",
    ".wsq",
}
WRITTEN = {".png": "PNG", ".wsq": "WSQ", ".bmp": "BMP", ".tif": "TIFF", ".tiff": "TIFF"}
WSQ_START = b"\xff\xa0"
MOST_PIXELS = 40_000_000  # an A4 page at 600 dpi
MOST_BYTES = 128_000_000

warnings.filterwarnings("ignore", module=r"PIL\.")  # damage that matters is reported as an error


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise too_large()
        with path.open("rb") as file:
            return file.read(path.stat().st_size)
    except OSError as error:
        cause = tr("it is a folder") if os.path.isdir(path) else error.strerror  # noqa: PTH112  (it never raises)
        raise UnusablePrint("unreadable-file", tr("The file cannot be read: {0}.").format(cause)) from error


class Scan(NamedTuple):
    """An image as its file has it, before its resolution and polarity are judged."""

    pixels: Pixels
    tag: tuple[float, float] | None  # dpi across and down
    trusted: bool  # the format is made for fingerprints, so its tag and its polarity are believed
    file: bytes
    colours: Array | None = None  # red, green and blue, where the file has them
    by_camera: bool = False


def decode_scan(data: bytes, recorded: tuple[float, float] | None = None) -> Scan:
    """`recorded` is the resolution that an enclosing record gives."""
    scan = _decode(data)
    believed = credible(recorded) or (_wsq_resolution(data) if data.startswith(WSQ_START) else None)
    return scan._replace(tag=believed or scan.tag, trusted=believed is not None)


def is_image(data: bytes) -> bool:
    try:
        Image.open(BytesIO(data), formats=FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except Exception:  # text may begin as a format does: "BMI,ID"
        return data.startswith(WSQ_START) and "WSQ" not in FORMATS
    return True


def decode_grey(data: bytes) -> tuple[Pixels, tuple[float, float] | None]:
    """The picture as a viewer shows it, in 8-bit grey, and its dpi tag."""
    return _decode(data)[:2]


def _decode(data: bytes) -> Scan:
    if not data:
        raise UnusablePrint("empty-file", tr("The file is empty. Copy it again."))
    if data.startswith(WSQ_START):
        _require_wsq()
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large()
            if image.format != "MPO" and getattr(image, "is_animated", False):  # a camera's MPO adds only previews
                raise UnusablePrint(
                    "several-pages", tr("The file holds several pages. Save each print in a file of its own.")
                )
            if image.format == "WSQ":  # only its header has been read
                return Scan(_grey(Image.frombytes("L", image.size, decode_wsq(data))), None, False, data)
            ImageOps.exif_transpose(image, in_place=True)
            tag = image.info.get("dpi")
            colours = np.asarray(image)[..., :3] if image.mode in ("RGB", "RGBA") else None
            by_camera = ExifTags.Base.FocalLength in image.getexif().get_ifd(ExifTags.IFD.Exif)
            return Scan(_grey(image), (float(tag[0]), float(tag[1])) if tag else None, False, data, colours, by_camera)
    except UnusablePrint:
        raise
    except Image.DecompressionBombError as error:
        raise too_large() from error
    except UnidentifiedImageError as error:
        raise unreadable(data) from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise UnusablePrint("damaged-file", tr("The image file is damaged or cut short. Copy it again.")) from error


def encode_image(pixels: Pixels, ending: str = ".png", *, tagged: bool = True) -> bytes:
    if ending == ".wsq":
        _require_wsq()
    file = BytesIO()
    Image.fromarray(pixels).save(file, WRITTEN[ending], dpi=(DPI, DPI) if tagged else None)
    return file.getvalue()


def image_encoder(path: Path) -> Callable[[Pixels], bytes]:
    """By the path's ending."""
    if path.suffix.lower() not in WRITTEN:
        raise FingerdeskError(
            "unknown-format", tr("The file's name must end in one of {0}.").format(", ".join(WRITTEN))
        )
    return partial(encode_image, ending=path.suffix.lower())


def _require_wsq() -> None:
    if "WSQ" not in FORMATS:
        words = tr(
            "WSQ images cannot be read or written on this computer, since the 'wsq' package is not installed. "
            "Use PNG instead, or install that package, which needs a C compiler here."
        )
        raise UnusablePrint("no-wsq", words)


def _wsq_resolution(data: bytes) -> tuple[float, float]:
    """NIST's encoder notes the resolution in a comment."""
    noted = re.search(rb"NIST_COM.{0,200}?\nPPI (\d+)", data[:4096], re.DOTALL)
    return credible((int(noted[1]), int(noted[1])) if noted else None) or (DPI, DPI)


def _grey(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):  # deep samples seldom use their whole range
        deep = np.asarray(image).astype(np.float32)
        return np.asarray(cv2.normalize(deep, deep, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U), np.uint8)
    if image.has_transparency_data:
        image = image.convert("LA")
        paper = Image.new("L", image.size, 255)
        paper.paste(image, mask=image)
        return np.asarray(paper)
    return np.asarray(image.convert("L"))


def ending_of(data: bytes) -> str:
    """The usual ending for what the registry holds: an image file, or else an ISO template."""
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            return {"JPEG2000": ".jp2", "MPO": ".jpeg"}.get(image.format or "", f".{image.format}".lower())
    except UnidentifiedImageError:
        return ".wsq" if data.startswith(WSQ_START) else ".iso"


def too_large() -> UnusablePrint:
    words = tr("The image is larger than {0} megapixels or {1} MB. Crop it to the print.")
    return UnusablePrint("too-large", words.format(MOST_PIXELS // 10**6, MOST_BYTES // 10**6))
