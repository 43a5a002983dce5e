"""Reads big-endian records, never past their end."""

import struct

from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

UNKNOWN_TIME = b"\xff" * 9


class Cursor:
    def __init__(self, data: bytes, offset: int = 0) -> None:
        self.data, self.offset = data, offset

    def take(self, size: int) -> bytes:
        if size < 0 or self.offset + size > len(self.data):
            raise UnusablePrint(
                "damaged-file", tr("The record is cut short, or a length in it is wrong. Copy it again.")
            )
        self.offset += size
        return self.data[self.offset - size : self.offset]

    def read(self, layout: str) -> tuple[int, ...]:
        """`layout` is as for `struct`."""
        return struct.unpack(f">{layout}", self.take(struct.calcsize(f">{layout}")))

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size))

    def representation(self, certified: bool) -> "Cursor":
        """One finger's part of a 2011 ISO record, past the header that ISO/IEC 19794-1 gives them all."""
        part = Cursor(self.take(self.number(4) - 4))
        part.take(len(UNKNOWN_TIME) + 5)  # and the device's technology, vendor and type
        part.take(5 * part.number(1))  # quality blocks
        part.take(3 * part.number(1) if certified else 0)
        return part
