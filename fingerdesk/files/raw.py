"""Grey pixels with no format of their own, turned into image files."""

import numpy as np

from fingerdesk.files.images import MOST_PIXELS, encode_image, too_large
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array

LONGEST_HEADER = 2048  # bytes; a bitmap's, with its palette, has 1,078


def raw_to_file(data: bytes, width: int, height: int, depth: int = 8, packed: bool = False) -> bytes:
    """A record's pixels: a byte or two each or, if `packed`, just `depth` bits."""
    if width * height > MOST_PIXELS:
        raise too_large()
    bits = depth if packed else 8 if depth <= 8 else 16
    if not 1 <= depth <= 16 or not data or len(data) != (width * height * bits + 7) // 8:
        raise _wrong_size(data, width, height)
    return _as_file(_samples(data, width * height, bits).reshape(height, width), 2**depth - 1)


def dump_to_file(data: bytes, width: int, height: int) -> bytes:
    """A sensor's frame, whose depth and header follow from its length."""
    if width * height > MOST_PIXELS:
        raise too_large()
    for bits in 8, 4, 16:
        size = (width * height * bits + 7) // 8
        if size and 0 <= len(data) - size <= LONGEST_HEADER:
            grey = _samples(data[-size:], width * height, bits)
            if bits != 8:  # either half may come first; the right order is the smoother
                grey = min(grey, _samples(_halves_swapped(data[-size:], bits), width * height, bits), key=_roughness)
            return _as_file(grey.reshape(height, width), max(int(grey.max()), 1) if bits == 16 else 2**bits - 1)
    raise _wrong_size(data, width, height)


def _samples(data: bytes, count: int, bits: int) -> Array:
    """The most significant bit comes first."""
    if bits in (8, 16):
        return np.frombuffer(data, f">u{bits // 8}")
    samples: Array = np.zeros(count, np.uint16)
    for plane in np.unpackbits(np.frombuffer(data, np.uint8))[: count * bits].reshape(count, bits).T:
        samples = samples << 1 | plane
    return samples


def _halves_swapped(data: bytes, bits: int) -> bytes:
    values: Array = np.frombuffer(data, np.uint16 if bits == 16 else np.uint8)
    return (values.byteswap() if bits == 16 else values << 4 | values >> 4).tobytes()


def _roughness(samples: Array) -> float:
    return float(np.abs(np.diff(samples.astype(np.float32))).sum() / max(int(samples.max()), 1))


def _as_file(grey: Array, white: int) -> bytes:
    return encode_image(np.clip(np.rint(grey * (255 / white)), 0, 255).astype(np.uint8), tagged=False)


def _wrong_size(data: bytes, width: int, height: int) -> UnusablePrint:
    words = tr("The raw image has {0:,} bytes, which is not {1} x {2} pixels. Check its size.")
    return UnusablePrint("wrong-size", words.format(len(data), width, height))
